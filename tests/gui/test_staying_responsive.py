"""What keeps the window answering: batches, tables made on workers, and short collections."""

import gc
import threading
import weakref
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from roc_app.core.findings import Findings
from roc_app.core.tables import ResultTable, number
from roc_app.gui.results.assembly import Assembly
from roc_app.gui.results.columns import Fitter
from roc_app.gui.results.lettering import LetteredTable
from roc_app.gui.safety import GarbageCollector
from roc_app.gui.turns import Turns


@pytest.fixture
def assemblies(monkeypatch):
    """The threads on which the Summary was put together. Each waits for `gate`."""
    original = Findings.leading_tables

    class Threads(list):
        gate = threading.Event()

    threads = Threads()
    threads.gate.set()

    def leading_tables(findings):
        threads.append(threading.current_thread())
        threads.gate.wait(60)
        return original(findings)

    monkeypatch.setattr(Findings, "leading_tables", leading_tables)
    yield threads
    threads.gate.set()


@pytest.fixture
def summary(pad):
    pad.state.change(replace(pad.state.spec, resampling="never"))
    pad.settle()
    return pad.table("summary")


def test_many_arrivals_make_one_refresh(pad):
    background, refreshes = pad.state.background, []
    background._batch.setInterval(60_000)
    background.arrived.connect(lambda: refreshes.append(None))
    findings = pad.state.scene().whole
    assert [findings.later("Counting", abs, -count) for count in range(200)] == [None] * 200
    pad.settle()
    assert len(refreshes) == 1
    assert [findings.later("Counting", abs, -count) for count in range(200)] == list(range(200))


def test_a_long_job_does_not_hold_back_the_results_beside_it(pad):
    gate, refreshes = threading.Event(), []
    pad.state.background.arrived.connect(lambda: refreshes.append(None))
    findings = pad.state.scene().whole
    findings.later("Waiting", gate.wait, 60)
    findings.later("Counting", abs, -1)
    pad.wait_until(lambda: refreshes)
    assert len(pad.state.tasks.running) == 1
    gate.set()


def test_tables_are_made_on_a_worker_and_only_when_their_results_change(pad, summary, assemblies):
    pad.state.change_look(shade_area=True)
    pad.state.background.arrived.emit()
    pad.settle()
    assert assemblies == []
    pad.state.change(pad.state.spec.with_settings(level=0.9))
    pad.settle()
    assert assemblies
    assert threading.main_thread() not in assemblies


def test_an_outdated_table_cannot_be_copied_and_outlasts_a_cancel(pad, summary, assemblies):
    block = summary.leading.blocks[0]
    assemblies.gate.clear()
    for level in (0.9, 0.8, 0.7):
        pad.state.change(pad.state.spec.with_settings(level=level))
        pad.wait_until(lambda: not pad.state.calculator.is_running and not summary.is_stale)
    assert (len(assemblies), block.cells.is_outdated, block.copy.isEnabled()) == (1, True, False)
    pad.state.tasks.cancel_all()
    assemblies.gate.set()
    pad.settle()
    assert block.copy.isEnabled()
    assert "70%" in " ".join(block.table.notes)


def test_tables_that_only_lack_a_result_are_not_waited_for(pad, monkeypatch):
    waits = []
    monkeypatch.setattr(pad.state.tasks, "wait_for", lambda *_: waits.append(None))

    def assemble(scene):
        return [scene.whole.later("Counting", abs, -1)]

    assembly = Assembly(pad.state.tasks, assemble, lambda: None)
    seen = []
    for _ in range(3):
        assembly.follow(pad.state.scene())
        pad.settle()
        seen += assembly.latest
    assert seen == [None, None, 1]
    assert len(waits) == 1


def test_a_long_table_is_measured_by_the_shapes_of_its_cells(app):
    rows = [{"Pair": f"a{at} − b{at}", "Gap": number(at / 1000 - 1)} for at in range(2000)]
    metrics = app.window.fontMetrics()
    columns = Fitter(LetteredTable(ResultTable.of_rows("Gaps", rows)), metrics).fit(800).columns
    for column in columns:
        assert len(column.specimens) < 10
        assert column.wanted > max(map(metrics.horizontalAdvance, column.texts))


def test_what_lasts_is_collected_only_when_the_user_turns_away(app):
    class Ring:
        def __init__(self):
            self.itself = self

    is_working = [True]
    collector = GarbageCollector(app.window, lambda: is_working[0])
    try:
        of_worker = [Ring() for _ in range(1000)]
        lasting = Ring()
        alive = [weakref.ref(of_worker[0]), weakref.ref(lasting)]
        collector.collect()
        del of_worker
        is_working[0] = False
        collector.collect()
        del lasting
        gc.collect()
        assert [ring() is not None for ring in alive] == [False, True]
        collector.follow_application(Qt.ApplicationState.ApplicationInactive)
        assert alive[1]() is None
    finally:
        gc.unfreeze()


def test_views_that_take_turns_catch_up_before_a_click(pad, monkeypatch):
    monkeypatch.setattr("roc_app.gui.scene_view.MOST_AT_ONCE", 0)
    refreshes = []
    monkeypatch.setattr(pad.inspector, "refresh", refreshes.append)
    for _ in range(3):
        pad.state.background.arrived.emit()
    assert refreshes == []
    QTest.keyClick(pad.window.windowHandle(), Qt.Key.Key_Shift)
    assert len(refreshes) == 1
    assert not pad.state.turns.waiting


def test_work_and_its_painting_have_separate_turns(app, qtbot):
    passes = [[]]

    class View(QWidget):
        def paintEvent(self, event):
            passes[-1].append("paint")

    def work():
        passes[-1].append("work")
        view.update()

    view = View(app.window)
    view.show()
    qtbot.waitUntil(lambda: "paint" in passes[0])
    turns = Turns(view)
    for _ in range(3):
        # Each a new object, since the same work waits only once.
        turns.add(view, partial(work))
    while turns.waiting:
        passes.append([])
        QApplication.processEvents()
    busy = [done for done in passes[1:] if done]
    assert busy == [["work"], ["paint"], ["work"], ["paint"], ["work"]]
