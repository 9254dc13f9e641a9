"""Starting the window."""

import gc
import os
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from roc_app.bundled import bundled
from roc_app.command import terms
from roc_app.command.choices import open_with_choices
from roc_app.command.given import Given
from roc_app.command.reading import DATA
from roc_app.core.assumptions import Assumptions
from roc_app.core.project import Project
from roc_app.data.options import ReadOptions
from roc_app.errors import InputError
from roc_app.gui.preferences import Preferences, default_home
from roc_app.gui.safety import ErrorReporter, GarbageCollector
from roc_app.gui.theme import apply_theme
from roc_app.gui.warm_up import warm_up
from roc_app.gui.window import TITLE, Window
from roc_app.progress import Progress
from roc_app.storage.project import is_project
from roc_app.storage.reconnecting import reconnect

# In seconds. Each call from Qt into Python waits so long for a busy worker, and a paint makes many.
SWITCH_INTERVAL = 0.0002


class _OpenRequests(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        window = self.parent()
        if isinstance(event, QFileOpenEvent) and isinstance(window, Window):
            window.open(Path(event.file()))
        return False


def start(file: Path | None, given: Given, home: Path | None = None) -> tuple[QApplication, Window]:
    running = QApplication.instance()
    # A Python program may open the window more than once.
    app = running if isinstance(running, QApplication) else QApplication(sys.argv[:1])
    app.setApplicationName("roc-workbench")
    app.setDesktopFileName("roc-workbench")
    app.setWindowIcon(QIcon(str(bundled("resources") / "icon.png")))
    home = home or default_home()
    if getattr(sys, "frozen", False):
        # PyInstaller would have matplotlib list the system's fonts anew in each run.
        os.environ["MPLCONFIGDIR"] = str(home / "fonts")
    apply_theme(app, Preferences(home).theme)
    window = Window(home, awaits_file=file is not None)
    collector = GarbageCollector(window, lambda: window.state.tasks.is_user_waiting)
    app.applicationStateChanged.connect(collector.follow_application)
    sys.setswitchinterval(SWITCH_INTERVAL)
    ErrorReporter(window, home / "errors.log").install()
    app.styleHints().colorSchemeChanged.connect(window.follow_system_theme)
    if sys.platform == "darwin":
        app.installEventFilter(_OpenRequests(window))
    window.state.change_terms(terms.given_or(window.state.terms, given))
    if file is not None:
        if not is_project(file):
            given = {**given, terms.OPTION: [window.state.terms.key]}
        opener = partial(_open_as_told, file, given)
        window.state.opening.open_with(file, opener, ReadOptions(), saved=DATA not in given)
    window.show()
    QTimer.singleShot(0 if file else 200, window, partial(warm_up, window))
    return app, window


def _open_as_told(file: Path, given: Given, progress: Progress) -> tuple[Project, Assumptions]:
    project, assumed = open_with_choices(file, given, progress)
    return reconnect(project, progress), assumed


def _check_display() -> None:
    has_display = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ)
    if sys.platform == "linux" and not has_display:
        raise InputError(
            f"{TITLE} needs a display. `roc-app analyze` and `roc-app report` work without one."
        )


def run_window(file: Path | None, given: Given) -> int:
    _check_display()
    app, _window = start(file, given)
    return app.exec()


def show_window(project: Project, assumed: Assumptions) -> None:
    """For a Python program, which goes on as it was once the window has closed."""
    _check_display()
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
