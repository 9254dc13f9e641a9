"""Runs `roc-app`, and ends it as soon as the user has something to see. window.py starts it.

Given a file, that is both curves with the cutoff and the AUC. Otherwise it is the start screen.
With `stall`, it lets the start screen warm up, and prints the event loop's longest stall.
"""

import os
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from roc_app import cli

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from roc_app.gui.window import Window

WARM_UP_MS = 1500


def end_when_painted(window: "Window", widgets: set["QWidget"]) -> None:
    from PySide6.QtCore import QEvent, QObject, QTimer

    class Watcher(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint:
                widgets.difference_update({watched})
                if not widgets:
                    # By then Qt has painted the rest of the window, and shown it.
                    QTimer.singleShot(0, lambda: os._exit(0))
            return False

    watcher = Watcher(window)
    for widget in widgets:
        widget.installEventFilter(watcher)


def watch_start_screen(window: "Window") -> None:
    end_when_painted(window, {window.start.open, *window.start.examples})


def watch_curves(window: "Window") -> None:
    def watch() -> None:
        from roc_app.gui.canvas.pages import ChartPage

        page, inspector = window.workspace.charts.built["roc"], window.workspace.inspector
        assert isinstance(page, ChartPage)
        plots = [page.views[key].plot for key in ("roc", "pr")]
        assert all(plot.chart and plot.chart.layers for plot in plots)
        assert inspector.auc.value.text()
        assert inspector.field.text()
        curves = [plot.viewport() for plot in plots]
        end_when_painted(window, {*curves, inspector.auc.value, inspector.field})

    window.state.opened.connect(watch)
    window.state.opening.failed.connect(lambda: os._exit(1))


def watch_stalls(window: "Window") -> None:
    from PySide6.QtCore import QTimer

    def end() -> None:
        print(max(later - turn for turn, later in pairwise(turns)), flush=True)
        os._exit(0)

    turns = [time.perf_counter()]
    timer = QTimer(window, interval=1)
    timer.timeout.connect(lambda: turns.append(time.perf_counter()))
    timer.start()
    QTimer.singleShot(WARM_UP_MS, end)


def launch(watch: Callable[["Window"], None]) -> None:
    # `main` begins with this, and the next import must not come before it.
    cli.spare_garbage_collections()
    from roc_app.gui import app

    def fail(*error: Any) -> None:
        sys.__excepthook__(*error)
        os._exit(1)

    def start_watched(*arguments: Any, **options: Any) -> Any:
        application, window = start(*arguments, **options)
        sys.excepthook = fail
        watch(window)
        return application, window

    start = app.start
    app.start = start_watched
    sys.exit(cli.main())


if __name__ == "__main__":
    mode = sys.argv.pop(1)
    launch({"start": watch_start_screen, "curves": watch_curves, "stall": watch_stalls}[mode])
