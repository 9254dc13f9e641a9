"""Getting ready for a file while the user looks for one, or while it is read."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QTimer

from roc_app.gui.window import Window
from roc_app.progress import Progress

Step = Callable[[], object]


def warm_up(window: Window) -> None:
    """The reader first: reading needs little of the GIL, so the workspace is built meanwhile."""
    steps: list[Step] = [
        # PySide makes each class on first use, and importing pyqtgraph would make all at one go.
        *(partial(inspect.getmembers, module) for module in (QtCore, QtGui, QtWidgets)),
        partial(import_module, "roc_app.gui.workspace"),
        lambda: window.workspace,
    ]
    window.state.tasks.start(
        "warm up", "Starting", _import_reader, lambda _: _take_in_turn(window, steps)
    )


def _import_reader(_progress: Progress) -> None:
    import_module("roc_app.data.formats.delimited")


def _take_in_turn(window: Window, steps: Sequence[Step]) -> None:
    """Qt needs them on the GUI thread, so the window gets to answer between one and the next."""
    if steps:
        steps[0]()
        QTimer.singleShot(0, window, partial(_take_in_turn, window, steps[1:]))
