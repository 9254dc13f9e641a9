"""The Study design section, filled in as a user would."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import roc_app
from roc_app.core.charts.placement import legend_entries
from roc_app.core.cohort import NEGATIVE, POSITIVE
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.formats import fixed
from roc_app.core.spec import Score, Spec
from roc_app.core.study_design import NO_CLUSTERS, StudyDesign
from roc_app.gui.panels.outcome import COMPETES
from roc_app.output.figure import render_figure
from tests.outputs.reading import read_figure

ROWS = 120


@pytest.fixture
def study(tmp_path):
    random = np.random.default_rng(3)
    ill = random.random(ROWS) < 0.4
    frame = pd.DataFrame(
        {
            "ill": ill.astype(int),
            "marker": (random.normal(size=ROWS) + ill).round(2),
            "clinic": random.integers(15, size=ROWS),
            "years": random.exponential(4, ROWS).round(2),
            "ending": np.where(ill, "relapse", random.choice(["alive", "died"], ROWS)),
            "share": random.uniform(1, 4, ROWS).round(2),
            "part": np.arange(ROWS) % 3,
            "ann": (random.normal(size=ROWS) + ill).round(),
            "bob": (random.normal(size=ROWS) + ill).round(),
        }
    )
    frame.to_csv(tmp_path / "study.csv", index=False)
    return tmp_path / "study.csv"


def open_section(app, path, outcome="ill", score="marker"):
    app.open(path, Spec(outcome=outcome, scores=(Score(score),)))
    section = app.space.data.design
    assert section.choices is None
    app.click(section.heading)
    return section.choices


def fill_in(app, kind, *columns):
    app.click(kind.tick)
    for field, name in zip(kind.fields, columns, strict=False):
        app.choose(field.choice, name)


def shown_auc(app):
    assert app.state.is_current, app.state.problem
    auc = app.state.analysis.markers[0].result.auc
    return [auc.value, auc.se]


def auc_by_python(path, **options):
    auc = roc_app.analyze(path, **{"outcome": "ill", "score": "marker"} | options).to_dict()
    return pytest.approx([auc["markers"][0]["auc"][key] for key in ("value", "se")])


def test_clusters_and_weights_combine_and_each_is_a_step_of_undo(app, study):
    choices = open_section(app, study)
    plain = shown_auc(app)
    fill_in(app, choices.clusters, "clinic")
    assert shown_auc(app) == auc_by_python(study, cluster="clinic") != plain
    fill_in(app, choices.survey, "share")
    assert shown_auc(app) == auc_by_python(study, cluster="clinic", sampling_weight="share")
    app.click(choices.clusters.tick)
    assert shown_auc(app) == auc_by_python(study, sampling_weight="share")
    app.act("Undo")
    assert choices.clusters.tick.isChecked()
    assert choices.clusters.fields[0].choice.currentText() == "clinic"
    app.click(app.space.data.design.heading)
    assert "Rows grouped by “clinic”. Sampling weights in “share”." in app.texts()


def test_a_tick_alone_changes_nothing(app, study):
    choices = open_section(app, study)
    before = app.state.spec
    app.click(choices.folds.tick)
    assert app.state.spec == before
    app.tick_score("ann")
    assert choices.folds.body.isVisible()
    app.choose(choices.folds.fields[0].choice, "part")
    assert "part" in app.state.spec.columns


def test_follow_up_with_a_competing_event(app, study):
    choices = open_section(app, study, outcome="ending")
    fill_in(app, choices.follow_up, "years")
    sides = {level.name: choice for level, choice in app.space.data.outcome.sides.items()}
    for name, side in (("relapse", POSITIVE), ("alive", NEGATIVE), ("died", COMPETES)):
        app.choose(sides[name], side)
    assert [sides[name].currentText() for name in ("relapse", "alive", "died")] == [
        "event",
        "censored",
        "competing",
    ]
    horizons = choices.follow_up.fields[1]
    app.type(horizons.line, "1,5")
    assert "spaces between" in app.texts()
    app.type(horizons.line, "3, 1.5")
    options = {"outcome": "ending", "positive": "relapse", "negative": "alive"}
    options |= {"competing": "died", "time": "years", "horizon": [3, 1.5]}
    assert shown_auc(app) == auc_by_python(study, **options)
    app.click(choices.controls.tick)
    assert shown_auc(app) == auc_by_python(study, **options, event_free_controls=True)
    app.click(choices.follow_up.tick)
    assert app.state.spec.design == Spec().design
    assert sides["died"].currentText() == "left out"


def test_readers_in_columns(app, study):
    choices = open_section(app, study)
    app.click(choices.readers.tick)
    ticks = choices.readers.fields[0].ticks
    for name in ("ann", "bob"):
        (item,) = ticks.list.findItems(name, Qt.MatchFlag.MatchExactly)
        ticks.list.setCurrentItem(item)
        app.key(ticks.list, Qt.Key.Key_Space)
    assert app.state.is_current, app.state.problem
    assert app.state.spec.columns == ["ill", "marker", "ann", "bob"]


def test_readers_in_rows_wait_for_the_case_column(app, study, tmp_path):
    wide = pd.read_csv(study).reset_index(names="film")
    long = wide.melt(["film", "ill"], ["ann", "bob"], var_name="who", value_name="rating")
    long.to_csv(path := tmp_path / "long.csv", index=False)
    choices = open_section(app, path, score="rating")
    fill_in(app, choices.readings, "who")
    assert app.state.spec.design.reader is None
    app.choose(choices.readings.fields[1].choice, "film")
    assert shown_auc(app) == auc_by_python(path, score="rating", reader="who", cluster="film")
    assert not choices.clusters.isVisible()


def test_a_competing_level_follows_its_new_name(study):
    options = {"outcome": "ending", "positive": "relapse", "negative": "alive", "score": "marker"}
    before = roc_app.analyze(study, **options, competing="died", time="years", horizon=3)
    before.save(project := study.with_suffix(".rocproj"))
    after = roc_app.analyze(project, rename_level="ending:died=dead")
    assert after.to_dict()["markers"][0]["auc"] == before.to_dict()["markers"][0]["auc"]


def test_the_rest_are_not_taken_for_censored_unasked(app, study):
    choices = open_section(app, study, outcome="ending")
    app.press("relapse, against the rest")
    fill_in(app, choices.follow_up, "years")
    for label in ("alive", "A competing event", "By 3"):
        app.press(label)
    options = {"outcome": "ending", "positive": "relapse", "negative": "alive"}
    assert shown_auc(app) == auc_by_python(
        study, **options, competing="died", time="years", horizon=3
    )
    assert app.space.data.rows.classes.text().startswith("By 3 years: ")


def test_a_survey_has_its_clusters_beside_its_weights(app, study):
    choices = open_section(app, study)
    fill_in(app, choices.survey, "share", None, "clinic")
    assert shown_auc(app) == auc_by_python(study, cluster="clinic", sampling_weight="share")
    assert app.space.data.rows.used.text() == "120 rows in 15 clusters used"
    app.click(choices.survey.tick)
    assert shown_auc(app) == auc_by_python(study, cluster="clinic")


def test_weights_leave_the_answer_that_rows_are_independent(app, study):
    choices = open_section(app, study)
    app.state.change(app.state.spec.with_design(cluster=NO_CLUSTERS))
    app.settle()
    fill_in(app, choices.survey, "share")
    assert app.state.spec.design.cluster == NO_CLUSTERS


def test_ticked_fields_come_into_sight_and_leave_the_notices_there(app, study):
    app.window.resize(1366, 600)
    choices = open_section(app, study)
    for kind in (choices.follow_up, choices.readers, choices.covariate):
        app.click(kind.tick)
        assert kind.body.visibleRegion().boundingRect() == kind.body.rect()
    notices = app.space.data.notices
    assert notices.visibleRegion().boundingRect() == notices.rect()


def test_the_main_legend_calls_the_auc_of_all_folds_pooled(app, study):
    fill_in(app, open_section(app, study).folds, "part")
    scene = app.state.scene()
    ((_, entry),) = legend_entries(scene.chart_kinds["roc"].build(scene).layers)
    assert entry.text.startswith("marker: pooled AUC 0.")


def test_the_figure_and_the_paragraph_of_several_horizons(app, study):
    design = StudyDesign(time="years", horizons=(1, 3), cluster="clinic")
    app.open(study, Spec(outcome="ill", scores=(Score("marker"), Score("ann")), design=design))
    figure = FigureSpec(panels=("horizons",), caption=True)
    caption = read_figure(render_figure(app.state.scene(), figure, "svg"))[-1]
    assert "120 rows in 15 clusters in all" in caption
    assert "at 1 year: sensitivity" in caption
    assert "Open circles" not in caption

    options = {"outcome": "ill", "score": ["marker", "ann"], "time": "years", "cluster": "clinic"}
    (pair,) = roc_app.analyze(study, **options, horizon=3).to_dict()["comparisons"]
    app.act("Copy text for a paper")
    difference = fixed(pair["difference"]["value"])
    sentence = f"At 3 years, the AUC of marker minus that of ann was {difference} ("
    assert sentence in QApplication.clipboard().text()
