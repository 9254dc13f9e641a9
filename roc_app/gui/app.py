"""Starting the window. Qt's widgets are imported late, so that a file can be read meanwhile."""

import builtins
import gc
import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from roc_app.command import terms
from roc_app.command.given import Given
from roc_app.command.reading import DATA
from roc_app.core.assumptions import Assumptions
from roc_app.core.project import Project
from roc_app.data.options import ReadOptions
from roc_app.errors import InputError
from roc_app.gui.early_reading import EarlyReading
from roc_app.storage.reconnecting import reconnect

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from roc_app.gui.window import Window

# In seconds. Each call from Qt into Python waits so long for a busy worker, and a paint makes many.
SWITCH_INTERVAL = 0.00002


def start(
    file: Path | None, given: Given, home: Path | None = None
) -> tuple["QApplication", "Window"]:
    # Before any worker runs. The window's GarbageCollector takes over.
    gc.disable()
    sys.setswitchinterval(SWITCH_INTERVAL)
    # PySide aborts the process if another thread imports anything while it sets itself up.
    _import_qt()
    reading = None if file is None else EarlyReading(file, given)

    from roc_app.gui.application import set_up
    from roc_app.gui.warm_up import warm_up

    app, window = set_up(home, awaits_file=reading is not None)
    state = window.state
    state.change_terms(terms.given_or(state.terms, given))
    if reading is not None:
        opener = partial(reading.finish, state.terms)
        state.opening.open_with(reading.file, opener, ReadOptions(), saved=DATA not in given)
    window.show()
    warm_up(window, at_once=reading is not None)
    return app, window


def _import_qt() -> None:
    """Without the hook that PySide puts on every later import.

    The hook reads each module's source, which takes a tenth of a start. It serves only
    `from __feature__ import …`. A program that has imported PySide already keeps it.
    """
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


def _check_display() -> None:
    has_display = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ)
    if sys.platform == "linux" and not has_display:
        raise InputError(
            "ROC Workbench needs a display. `roc-app analyze` and `roc-app report` work without "
            "one."
        )


def run_window(file: Path | None, given: Given) -> int:
    _check_display()
    app, _window = start(file, given)
    return app.exec()


def show_window(project: Project, assumed: Assumptions) -> None:
    """For a Python program, which goes on as it was once the window has closed."""
    _check_display()
    from PySide6.QtCore import QEventLoop, Qt

    excepthook = sys.excepthook
    was_collecting = gc.isenabled()
    switch_interval = sys.getswitchinterval()
    try:
        _app, window = start(None, {})
        source = project.file.path or project.data.readable
        assert source is not None
        window.state.opening.open_with(
            source, lambda p: (reconnect(project, p), assumed), project.reading
        )
        closed = QEventLoop()
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.destroyed.connect(closed.quit)
        closed.exec()
    finally:
        sys.excepthook = excepthook
        sys.setswitchinterval(switch_interval)
        gc.unfreeze()
        if was_collecting:
            gc.enable()
