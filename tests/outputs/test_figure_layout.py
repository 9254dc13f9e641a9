"""Figures that nobody edited are fit to print. FIGURE_SEEDS=600 tries more of them."""

import math
import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.core.charts.description import Dots, Line, Mark
from roc_app.core.charts.notes import leader_to
from roc_app.core.charts.parts import LEGENDS
from roc_app.core.charts.placement import as_shares
from roc_app.core.charts.scene import Scene
from roc_app.core.examples import EXAMPLES
from roc_app.core.figure_edits import Kind, Part, Place
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.core.steps.naming.columns import Rename
from roc_app.data.reading import read_table
from roc_app.features import FEATURES
from roc_app.output.figure import preview_figure
from roc_app.output.panel_labels import Labels
from tests.outputs.art_editor import review
from tests.outputs.seeded_figures import seeded_figure, study
from tests.outputs.studies import TABLE
from tests.outputs.test_figure_edits import ROC, part, scene, text
from tests.outputs.test_figure_edits import study as small_study


@pytest.mark.parametrize("seed", range(int(os.environ.get("FIGURE_SEEDS", "18"))))
def test_a_seeded_figure_has_no_fault(seed):
    faults, _ = review(*seeded_figure(seed))
    assert faults == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.path.stem)
def test_an_examples_first_figure_has_no_fault(example):
    project = Project.of(read_table(example.path), replace(example.spec, resampling="never"))
    faults, _ = review(Scene(Findings.of(project, FEATURES)), FigureSpec())
    assert faults == []


# With seed 51, the nearest free room is beside the second score's ring.
@pytest.mark.parametrize("seed", [0, 51])
def test_a_cutoffs_label_is_nearer_its_mark_than_another_scores(seed, monkeypatch):
    gaps, write = [], Labels.write

    def measure(labels, axes, placed):
        chart = labels.edited.chart
        if placed.note.mark is Mark.CUTOFF_LABEL and placed.leader is None:
            rings = [one for one in chart.layers if isinstance(one, Dots) and one.hollow]
            points = np.hstack(
                [
                    as_shares(one.x, one.y, chart.x.padded, chart.y.padded)
                    for one in (placed.note, *rings)
                ]
            ).T * (labels.width, labels.height)
            gaps.append([math.dist(*leader_to(point, placed.box)) for point in points])
        return write(labels, axes, placed)

    monkeypatch.setattr(Labels, "write", measure)
    random = np.random.default_rng(seed)
    ill = np.arange(400) < 110
    shifts = {"a": 2, "b": 1.1, "c": 0.9}
    scores = {name: random.normal(shift * ill).round(2) for name, shift in shifts.items()}
    table = pd.DataFrame({"ill": ill.astype(int), **scores})
    result = roc_app.analyze(table, outcome="ill", score=list(scores), replicates=100)
    preview_figure(Scene(result._findings), FigureSpec(), (900, 900))
    assert gaps
    assert all(to_its_mark <= min(to_others) for to_its_mark, *to_others in gaps)


def test_the_review_finds_a_legend_that_was_put_on_the_curve():
    figure = ROC.edited(Part(Kind.LEGEND, "roc"), place=Place.UPPER_LEFT)
    assert ("on the data", "legend") in review(scene(), figure)[0]


@pytest.fixture(scope="module")
def ten():
    return Scene(study("plain", 10, has_long_names=False, seed=1))


def test_panels_share_one_legend_until_one_is_given_a_place(ten):
    figure = FigureSpec(caption=False)
    (entry,) = (line for line in text(ten, figure).splitlines() if line.startswith("m7"))
    assert "AUC" in entry
    assert "; AP" in entry
    assert " to " not in text(ten, figure.edited(LEGENDS, interval=False))
    apart = figure.edited(Part(Kind.LEGEND, "pr"), place=Place.BELOW)
    assert text(ten, apart).count("m7: ") == 2


def test_the_shared_legend_goes_where_it_is_dragged(ten):
    def region(figure):
        regions = preview_figure(ten, figure, (900, 900)).regions
        return next(one for one in regions if one.part == LEGENDS)

    before = region(FigureSpec())
    after = region(FigureSpec().edited(LEGENDS, position=before.movable.moved(-4, -30)))
    assert after.points - before.points == pytest.approx(np.array([[-4, -30]] * 2), abs=0.3)


def test_a_bare_name_is_not_said_again():
    lines = text(scene(), FigureSpec(panels=("lift", "roc"), caption=False)).splitlines()
    assert [line.split(":")[0] for line in lines if line.startswith("risk")] == ["risk"]


def test_a_subgroup_legend_names_its_column():
    assert "part = 0: AUC" in text(scene(group="part"), FigureSpec(panels=("subgroups",)))


@pytest.mark.parametrize(
    ("choices", "is_apparent"),
    [({}, True), ({"cutoff": "0.45"}, False), ({"validate_rows": "site=South"}, False)],
)
def test_figures_at_a_cutoff_from_the_same_data_are_called_apparent(choices, is_apparent):
    *drawn, caption = text(scene(**choices), FigureSpec(panels=("dots",))).splitlines()
    assert ("(apparent, not corrected for optimism)" in caption) == is_apparent
    assert ("(apparent)" in " ".join(drawn)) == is_apparent


def test_the_dot_plot_is_upright_with_the_rates_at_its_cutoff():
    ill, flagged = TABLE.ill == "yes", TABLE.risk >= 0.45
    lines = text(scene(cutoff="0.45"), FigureSpec(panels=("dots",))).splitlines()
    assert lines[0] == "yes | no | ill"
    assert f"sens. {flagged[ill].mean():.1%} spec. {(~flagged)[~ill].mean():.1%}" in lines


@pytest.mark.parametrize("key", ["decision", "avoided"])
def test_the_decision_curve_spans_the_chosen_thresholds(key):
    chosen = scene(net_benefit="0.1,0.2,0.3", cutoff="0.45")
    kind = chosen.chart_kinds[key]
    chart = kind.build(chosen)
    assert (chart.x.low, chart.x.high) == (0.1, 0.3)
    for line in (layer for layer in chart.layers if isinstance(layer, Line)):
        assert (line.x[0], line.x[-1]) == pytest.approx((0.1, 0.3))
    assert kind.marks(chosen) == []
    assert kind.marks(scene(net_benefit="0.1,0.5", cutoff="0.45"))
    assert kind.build(scene(net_benefit="0.1")).x == kind.build(scene()).x


def test_the_decision_curve_fills_an_axis_that_was_widened():
    chosen, figure = scene(net_benefit="0.1,0.2"), FigureSpec(panels=("decision",))
    figure = figure.edited(part(chosen, figure, "X axis"), high=0.6)
    regions = preview_figure(chosen, figure, (400, 400)).regions
    curve = next(one.points for one in regions if one.part.is_score)
    axis = next(one.points for one in regions if one.part.kind is Kind.AXIS)
    assert np.ptp(curve[np.isfinite(curve[:, 0]), 0]) > 0.85 * np.ptp(axis[:, 0])


def test_a_figure_keeps_its_score_while_the_analysis_has_it():
    both = scene(score=["risk", "big"])
    figure = FigureSpec(panels=("distribution",), score="big")
    assert text(both, figure) == text(replace(both, active=1), replace(figure, score=""))
    assert "At big" in text(both, figure)
    assert "At risk" in text(scene(), figure)


def test_every_edit_survives_the_renaming_of_its_column():
    choices = {"score": ["risk", "big"], "group": "site"}
    figure = FigureSpec(panels=("roc", "distribution", "subgroups"), score="risk")
    figure = replace(figure, look=replace(figure.look, label_cutoffs=True))
    for listed in preview_figure(scene(**choices), figure, (200, 200)).parts:
        figure = figure.edited(listed.part, colour="#123456")
    project = small_study(**choices)._project.with_figure(figure)
    renamed = project.with_steps([Rename("risk", "a/b, c"), Rename("site", "centre")])
    after = Scene(Findings.of(renamed, FEATURES))
    parts = {listed.part for listed in preview_figure(after, renamed.figure, (200, 200)).parts}
    assert {edit.part for edit in renamed.figure.edits} == parts
    assert renamed.figure.score == "a/b, c"
