"""How much work a drag step, or a change that touches little, sets off on the Curves page."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from roc_app.core.charts import curves, thinning
from roc_app.core.spec import GROUP, Score, Spec
from roc_app.features.subgroups.groups import OfSubgroups
from roc_app.gui.canvas import chart_view, legend
from roc_app.gui.canvas import plot as plot_module
from roc_app.gui.canvas.drawing import Backdrop
from roc_app.gui.tables.long_table import LongTableView
from roc_app.stats.evaluation import Evaluation

NAMES = [f"score{number}" for number in range(6)]
SPEC = Spec(outcome="ill", positive=("1",), scores=tuple(map(Score, NAMES)), resampling="never")


@pytest.fixture
def study(app, tmp_path):
    ill = np.arange(200) % 2
    values = np.random.default_rng(1).normal(size=(200, len(NAMES))) + ill[:, None]
    frame = pd.DataFrame(values.round(3), columns=NAMES)
    frame.assign(ill=ill, site=np.repeat(list("ABCD"), 50)).to_csv(tmp_path / "a.csv", index=False)
    app.open(tmp_path / "a.csv", SPEC)
    return app


@pytest.fixture
def calls(monkeypatch):
    """Gives the list that the arguments of each later call of a function go into."""

    def watch(owner, name):
        made, function = [], getattr(owner, name)

        def watched(*arguments):
            made.append(arguments)
            return function(*arguments)

        monkeypatch.setattr(owner, name, watched)
        return made

    return watch


def step(app, rows=20):
    app.state.step(rows)
    app.settle()


def places(marks):
    return [(mark.x, mark.y, mark.ink) for mark in marks]


def test_a_step_works_on_the_selected_score_alone(study, calls):
    marker, before = study.state.scene().marker, study.cutoff.row
    cutoffs, points = calls(Evaluation, "cutoff"), calls(curves, "point")
    step(study)
    assert study.cutoff.row == before + 20
    assert [result for result, _ in cutoffs] == [marker.result]
    assert {of for _, of, _ in points} == {marker}


def test_a_ring_follows_a_cutoff_that_moved_while_its_score_was_selected(study):
    for name in NAMES[:2]:
        study.state.activate(name)
        step(study)
    study.state.activate(NAMES[2])
    analysis = study.state.analysis
    rings = [mark for mark in study.plot("roc").marks if getattr(mark, "hollow", False)]
    for ring, marker, cutoff in zip(rings[:2], analysis.markers, analysis.cutoffs, strict=False):
        is_flagged, ill = marker.values >= cutoff.value, marker.cohort.positive
        assert (ring.x, ring.y) == ([is_flagged[~ill].mean()], [is_flagged[ill].mean()])


def test_a_change_that_leaves_the_charts_alike_draws_none_again(study, calls):
    work = calls(thinning, "_rows_between"), calls(legend, "_inked"), calls(Backdrop, "paint")
    study.state.changed.emit()
    study.settle()
    assert work == ([], [], [])
    study.state.change(study.state.spec.with_settings(prevalence=0.01))
    study.settle()
    assert all(work[1:])


def test_a_step_marks_the_subgroups_curves_that_are_on_show(study, calls):
    study.state.change(replace(SPEC, scores=SPEC.scores[:1]).with_option(GROUP, "site"))
    study.settle()
    view = study.tab(study.space.charts, "subgroups").views["subgroups"]
    before, named = places(view.plot.marks), calls(OfSubgroups, "legend_name")
    step(study)
    assert named == []
    assert before != places(view.plot.marks) == places(view.kind.marks(study.state.scene()))


def test_listed_rows_follow_each_step_at_once_and_their_columns_keep_still(study, calls):
    view = study.table("rows").view
    study.state.selection.list_rows("fn")
    fitted = calls(LongTableView, "_spread")
    for rows in (-30, 60):
        study.state.step(rows)
        marker = study.state.scene().marker
        missed = marker.values[marker.cohort.positive & (marker.values < study.cutoff.value)]
        column = view.cells.headings.index(NAMES[0])
        shown = [float(view.cells.text(row, column)) for row in range(view.model().rowCount())]
        assert shown == missed.tolist()
    assert fitted == []
    study.wait_until(lambda: fitted)


def test_charts_of_many_curves_take_turns_and_end_as_if_drawn_at_once(study, monkeypatch):
    plots = [study.plot(key) for key in ("roc", "pr")]
    at_once = [plot.grab().toImage() for plot in plots]
    for module in (chart_view, plot_module):
        monkeypatch.setattr(module, "MANY_CURVES", len(NAMES))
    for name in NAMES[1::-1]:
        charts = [plot.chart for plot in plots]
        study.state.activate(name)
        assert all(plot.chart is chart for plot, chart in zip(plots, charts, strict=True))
        study.settle()
        pictures = [plot.grab().toImage() for plot in plots]
        assert (pictures == at_once) == (name == NAMES[0])


def test_a_click_does_not_act_on_a_chart_that_waits_for_its_turn(study, monkeypatch):
    plot = study.plot("roc")
    monkeypatch.setattr(chart_view, "MANY_CURVES", 1)
    study.state.turns._next_turn.blockSignals(True)
    study.state.change(replace(SPEC, scores=SPEC.scores[-1:]))
    study.wait_until(lambda: not study.state.tasks.running)
    assert len(plot.chart.tracks) == len(NAMES)
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.rect().center())
    assert [track.marker.name for track in plot.chart.tracks] == NAMES[-1:]
    assert study.state.spec.scores[0].cutoff.by_hand
