"""Moving the horizon on the chart of the AUC over time."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from roc_app.core.charts.description import Line
from roc_app.core.formats import cutoff_text
from roc_app.core.spec import Score, Spec
from roc_app.core.study_design import StudyDesign
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.horizons import judging
from tests.features.test_horizons import AUCS, DATA
from tests.gui.driver import LEFT

SPEC = Spec(
    outcome="status",
    positive=("Relapse",),
    negative=("Alive",),
    scores=(Score("a"),),
    design=StudyDesign(time="os_years", competing=("Died",), horizons=(5.0, 2.0)),
    resampling="never",
)


@pytest.fixture
def plot(app, tmp_path):
    DATA.to_csv(tmp_path / "relapse.csv", index=False)
    app.open(tmp_path / "relapse.csv", SPEC)
    return app.plot("auc-over-time", page="auc-over-time")


def line_at(plot):
    (line,) = [layer for layer in plot.marks if isinstance(layer, Line)]
    return line.x[0]


def test_the_line_leads_the_views_follow_and_a_drag_is_one_step(app, plot, monkeypatch):
    # The AUC at the other times is at hand, and a drag must not work it out again.
    monkeypatch.delattr(judging, "round_times")
    QTest.mousePress(plot.viewport(), LEFT, pos=plot.to_widget(5, 0.55).toPoint())
    for x, stop in ((2.2, 2), (6.8, 7), (9.3, 9)):
        place = plot.to_widget(x, 0.55).toPoint()
        QTest.mouseMove(plot.viewport(), place)
        assert line_at(plot) == stop
        app.settle()
        assert f"Relapse by {stop} years when a ≥" in app.texts(app.inspector)
    QTest.mouseRelease(plot.viewport(), LEFT, pos=place)
    app.settle()
    assert app.state.spec.design.horizons == (9, 2)
    assert app.state.analysis.markers[0].result.auc.value == pytest.approx(AUCS[9])
    app.act("Undo")
    assert app.state.spec.design.horizons == (5, 2)
    assert line_at(plot) == 5


def test_the_views_wait_for_the_result_of_a_dragged_horizon(app, plot):
    was_calculating = []
    app.state.changed.connect(lambda: was_calculating.append(app.state.calculator.is_running))
    QTest.mouseClick(plot.viewport(), LEFT, pos=plot.to_widget(7, 0.55).toPoint())
    app.settle()
    assert (was_calculating, line_at(plot)) == ([False], 7)


def test_resampling_waits_until_the_drag_rests(app, plot):
    def interval():
        return CutoffChoice(app.state.scene().findings, 0).interval_span(cutoff_text)

    app.state.change(replace(SPEC, resampling="auto").with_settings(replicates=100))
    app.settle()
    timer = app.state.background._held
    timer.setInterval(60_000)
    QTest.mouseClick(plot.viewport(), LEFT, pos=plot.to_widget(7, 0.55).toPoint())
    app.wait_until(lambda: not app.state.tasks.running)
    assert (app.state.analysis.spec.design.horizons[0], bool(interval())) == (7, False)
    timer.start(0)
    app.settle()
    assert interval()


def test_keys_pass_over_another_horizon_and_stop_at_the_first_event(app, plot):
    seen = []
    for _ in range(5):
        app.key(plot, Qt.Key.Key_Left)
        seen.append(app.state.spec.design.horizons)
    assert seen == [(4, 2), (3, 2), (2, 5), (1, 2), (1, 2)]
