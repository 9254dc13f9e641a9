"""Getting ready for a file while the user looks for one, or while it is read."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QTimer

from roc_app.gui.early_reading import import_reader
from roc_app.gui.window import Window

Step = Callable[[], object]
# So that the start screen is painted first.
DELAY_MS = 200


def warm_up(window: Window, *, at_once: bool) -> None:
    steps: list[Step] = [
        partial(import_module, "roc_app.features"),
        # PySide makes each class on first use, and importing pyqtgraph would make all at one go.
        *(partial(inspect.getmembers, module) for module in (QtCore, QtGui, QtWidgets)),
        partial(import_module, "pyqtgraph"),
        partial(import_module, "roc_app.gui.workspace"),
        lambda: window.workspace,
        lambda: window.toolbar,
    ]
    if not at_once:
        # A named file's curves would have to wait for it.
        steps.append(lambda: window.workspace.data_page)

    def begin() -> None:
        window.state.tasks.start(
            "warm up", "Starting", lambda _: import_reader(), lambda _: _take_in_turn(window, steps)
        )

    QTimer.singleShot(0 if at_once else DELAY_MS, window, begin)


def _take_in_turn(window: Window, steps: Sequence[Step]) -> None:
    """Qt needs them on the GUI thread, so the window gets to answer between one and the next."""
    if steps:
        steps[0]()
        # With no wait at all, the next step would go ahead of the timers that are due.
        QTimer.singleShot(1, window, partial(_take_in_turn, window, steps[1:]))
