"""A score keeps its colour, and every series says what it stands for."""

from dataclasses import replace

import numpy as np
import pytest

from roc_app.core.charts.description import Role, Series
from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import GROUP, Score, Spec
from roc_app.core.steps.naming.columns import Rename
from tests.support import write


@pytest.fixture
def study(app, tmp_path):
    """In the first site, nobody who is ill has a value of b."""
    random = np.random.default_rng(1)
    lines = ["y,site,a,b,c,d"]
    for row in range(120):
        ill, site = row % 2, row % 3
        values = [f"{value:.3f}" for value in random.normal(ill, 1, 4)]
        if ill and site == 0:
            values[1] = ""
        lines.append(f"{ill},{site},{','.join(values)}")
    spec = Spec(outcome="y", positive=("1",), scores=tuple(map(Score, "abc")), resampling="never")
    app.open(write(tmp_path, "\n".join(lines)), spec)
    return app


def colours(app, key="roc", page="roc"):
    app.settle()
    return {curve.ink.name: curve.ink.number for curve in app.plot(key, page).chart.curves}


def test_a_score_keeps_its_colour_and_a_new_one_takes_the_first_free(study):
    assert colours(study) == {"a": 0, "b": 1, "c": 2}
    curve = study.state.analysis.markers[2].curve
    study.state.use_score("a", False)
    assert colours(study) == {"b": 1, "c": 2}
    assert study.state.analysis.markers[1].curve is curve
    study.state.use_score("d", True)
    study.state.use_score("a", True)
    assert colours(study, "pr") == {"b": 1, "c": 2, "d": 0, "a": 3}
    for _ in range(2):
        study.state.document.undo()
    assert colours(study) == {"b": 1, "c": 2}
    study.state.document.undo()
    assert colours(study) == {"a": 0, "b": 1, "c": 2}


def test_colours_last_through_a_rename_and_a_saved_project(study, project, new_window):
    study.state.use_score("a", False)
    study.settle()
    study.state.edit(lambda work: work.with_steps([Rename("c", "CRP")]))
    assert colours(study) == {"b": 1, "CRP": 2}
    study.save_project()
    other = new_window()
    other.open(project)
    assert colours(other) == {"b": 1, "CRP": 2}


def test_results_that_are_used_again_take_the_new_colour(study):
    for name in "acb":
        study.state.use_score(name, False)
        study.settle()
    study.state.use_score("b", True)
    assert colours(study) == {"b": 0}


def test_scores_made_from_one_do_not_share_its_colour():
    kept = Score("a", colour=1)
    assert Spec(scores=(kept, replace(kept, column="b"), Score("c"))).colours == [1, 0, 2]


def test_a_subgroup_keeps_its_colour_when_another_has_no_curve(study):
    study.state.change(study.state.spec.with_option(GROUP, "site"))
    study.settle()
    assert colours(study, "subgroups", "subgroups") == {f"site = {n}": n for n in (0, 1, 2)}
    study.state.activate("b")
    assert colours(study, "subgroups", "subgroups") == {"site = 1": 1, "site = 2": 2}
    curves = study.plot("subgroups", "subgroups").chart.curves
    assert [curve.name for curve in curves] == ["site = 1", "site = 2"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_every_ink_is_a_series_or_a_named_colour(app, example):
    app.open(example.path, replace(example.spec, resampling="never"))
    scene = app.state.scene()
    kinds = scene.chart_kinds.values()
    inks = {layer.ink for kind in kinds for layer in kind.build(scene).layers + kind.marks(scene)}
    assert all(isinstance(ink, Series | str) for ink in inks)
    of_scores = {ink.name for ink in inks if isinstance(ink, Series) and ink.role is Role.SCORE}
    assert of_scores == {score.column for score in app.state.spec.scores}
    app.settle()
