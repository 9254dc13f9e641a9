"""Folds, smoothing and adjustment in the window, and in a saved project."""

import pytest

import roc_app
from roc_app.core.spec import Score, Spec
from roc_app.features.adjusted import ADJUST_FOR
from roc_app.features.folds import FOLD
from tests.features.derived import people

DATA = people()


@pytest.fixture
def opened(app, tmp_path):
    DATA.to_csv(tmp_path / "data.csv", index=False)
    app.open(tmp_path / "data.csv", Spec(outcome="y", positive=("1",), scores=(Score("s"),)))
    return app


def choose(app, option, value):
    app.state.change(option.set_in(app.state.spec, value))
    app.settle()


def test_the_folds_come_to_the_front_and_a_click_moves_the_cutoff(opened):
    choose(opened, FOLD, "fold")
    charts = opened.space.charts
    assert charts.pages[charts.currentIndex()].key == "folds"
    flagged = (DATA.s >= 5).groupby([DATA.y, DATA.fold]).mean().groupby("y").mean()
    opened.click_plot(opened.plot("folds", "folds"), *flagged)
    assert opened.cutoff.tp == (DATA.s[DATA.y == 1] >= 5).sum()


def test_the_answer_about_codes_ends_with_its_covariate(opened):
    choose(opened, ADJUST_FOR, "site")
    opened.press("Categories")
    assert "categories" in dict(opened.state.spec.options.pairs).values()
    choose(opened, ADJUST_FOR, "age")
    assert "categories" not in dict(opened.state.spec.options.pairs).values()


def test_a_project_keeps_all_three_under_new_names(tmp_path):
    options = {"fold": "fold", "smooth": True, "adjust_for": "site", "adjust_as": "categories"}
    study = roc_app.analyze(DATA, outcome="y", score="s", replicates=100, **options)
    study.save(tmp_path / "study.rocproj")
    before = study.to_dict()["markers"][0]
    renamed = roc_app.analyze(tmp_path / "study.rocproj", rename=["fold=part", "site=centre"])
    after = renamed.to_dict()["markers"][0]
    assert after["adjustment"]["covariate"] == "centre"
    for key in ("folds", "binormal", "adjusted_auc"):
        assert after[key] == before[key]
