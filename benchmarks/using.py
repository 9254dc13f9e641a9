"""Using the real window, and timing it from within. probe.py calls this."""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import Score, Spec
from roc_app.features.subgroups import GROUP
from roc_app.gui.app import start
from roc_app.gui.canvas.pages import ChartPage
from roc_app.gui.dialogs import files
from roc_app.gui.state.pages import MainPage
from roc_app.gui.tables.roc_table import RocTable
from roc_app.stats.rules import Goal

SPEC = Spec(outcome="outcome", positive=("1",), scores=(Score("score"),))
MODEL = ModelSpec("Model", ("score", "other", "site"))


def _fail(*error: Any) -> None:
    sys.__excepthook__(*error)
    os._exit(1)


class User:
    def __init__(self) -> None:
        self.app, self.window = start(None, {})
        sys.excepthook = _fail
        self.state = self.window.state
        self.window.resize(1366, 740)
        self.wait(lambda: None, at_least=1.5)

    def wait(
        self, action: Callable[[], object], at_least: float = 0, at_most: float = 600
    ) -> tuple[float, float]:
        """The time until all is done and painted, and the longest stall of the event loop."""
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        turns = [time.perf_counter()]

        def turn() -> None:
            turns.append(time.perf_counter())
            if turns[-1] - turns[0] > at_most:
                self.state.tasks.cancel_all()
            if not self.state.is_busy and turns[-1] - turns[0] >= at_least:
                self.app.processEvents()
                if not self.state.is_busy:
                    loop.quit()

        timer.timeout.connect(turn)
        timer.start()
        action()
        loop.exec()
        timer.stop()
        turns.append(time.perf_counter())
        assert not self.window.banner.isVisible(), self.window.banner.text.text()
        assert self.state.problem is None, self.state.problem
        return turns[-1] - turns[0], max(b - a for a, b in pairwise(turns))

    def drag_step(self) -> float:
        page = self.window.workspace.charts.built["roc"]
        assert isinstance(page, ChartPage)
        plot, times, rows = page.views["roc"].plot, [], set()
        QTest.mousePress(
            plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.to_widget(0.1, 0.5).toPoint()
        )
        for step in range(120):
            x = 0.1 + step / 150
            begin = time.perf_counter()
            QTest.mouseMove(plot.viewport(), plot.to_widget(x, x**0.3).toPoint())
            for _ in range(3):
                self.app.processEvents()
            times.append(time.perf_counter() - begin)
            rows.add(self.window.workspace.inspector.field.text())
        QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
        assert len(rows) > 20, "the drag did not move the cutoff"
        return statistics.median(times)

    def sort(self) -> None:
        table = self.window.workspace.tables.built["table"]
        assert isinstance(table, RocTable)
        table.sort_by(3)

    def save(self, path: Path) -> None:
        files.ask_save = lambda *_: path
        saving = self.window.saving
        if path.suffix in (".csv", ".xlsx"):
            saving.save_tables(["roc"], self.window)
        elif path.suffix == ".rocproj":
            saving.project.save_to(path, "used")
        elif path.suffix in (".pdf", ".docx"):
            saving.save_report(self.window)
        else:
            saving.save_figure()


def _peak_memory() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    if sys.platform == "linux":
        # getrusage would count the parent process's peak too.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def use(arguments: list[str]) -> None:
    user, path = User(), Path(arguments[0])
    stalls = {"loading": user.wait(partial(user.state.open, path, SPEC))[1]}
    drag, memory = user.drag_step(), _peak_memory()
    stalls["sorting the table"] = user.wait(user.sort)[1]
    names = ("a.png", "a.csv", "a.rocproj", "a.pdf")
    stalls["exporting"] = max(
        user.wait(partial(user.save, path.with_name(name)))[1] for name in names
    )
    stalls["resampling"] = user.wait(user.state.resample, at_most=6)[1]
    print(json.dumps({"drag": drag, "memory": memory, "stalls": stalls}), flush=True)
    os._exit(0)


def features(arguments: list[str]) -> None:
    """Prints each step's time and its longest stall."""
    user, path = User(), Path(arguments[0])
    state, space = user.state, user.window.workspace

    steps: dict[str, Callable[[], object]] = {
        "open": partial(state.open, path, SPEC),
        "sort the table": user.sort,
        "another rule": lambda: state.change_score(cutoff=Goal("sensitivity", 0.9)),
        "another prevalence": lambda: state.change(state.spec.with_settings(prevalence=0.01)),
        **{
            f"{key} tab": partial(space.charts.open, key)
            for key in ("metrics", "calibration", "decision", "gains")
        },
        "list false positives": partial(state.selection.list_rows, "fp"),
        "markers tab": partial(space.tables.open, "markers"),
        **{
            f"save {name}": partial(user.save, path.with_name(f"out.{name}"))
            for name in ("png", "pdf", "csv", "rocproj")
        },
        "second score": partial(state.use_score, "other", True),
        "comparisons": partial(state.selection.show_requested.emit, "comparisons"),
        "back to the curves": partial(state.pages.choose, MainPage.CURVES),
        "subgroups": lambda: state.change(state.spec.with_option(GROUP, "site")),
        "fit a model": lambda: state.change(state.spec.with_model(MODEL)),
        "open the project": partial(state.open, path.with_name("out.rocproj")),
    }
    print(json.dumps({name: user.wait(step) for name, step in steps.items()}), flush=True)
    os._exit(0)
