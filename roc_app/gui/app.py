"""Starting the window."""

import importlib
import os
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from roc_app.bundled import bundled
from roc_app.command.choices import open_study
from roc_app.command.given import Given
from roc_app.command.reading import DATA
from roc_app.core.study import Study
from roc_app.data.options import ReadOptions
from roc_app.gui.preferences import Preferences, default_home
from roc_app.gui.safety import ErrorReporter, GarbageCollector
from roc_app.gui.theme import apply_theme
from roc_app.gui.window import TITLE, Window
from roc_app.progress import Progress
from roc_app.storage.reconnecting import reconnect


class _OpenRequests(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        window = self.parent()
        if isinstance(event, QFileOpenEvent) and isinstance(window, Window):
            window.open(Path(event.file()))
        return False


def start(file: Path | None, given: Given, home: Path | None = None) -> tuple[QApplication, Window]:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("roc-workbench")
    app.setDesktopFileName("roc-workbench")
    app.setWindowIcon(QIcon(str(bundled("resources") / "icon.png")))
    GarbageCollector(app)
    home = home or default_home()
    if getattr(sys, "frozen", False):
        # PyInstaller would have matplotlib list the system's fonts anew in each run.
        os.environ["MPLCONFIGDIR"] = str(home / "fonts")
    apply_theme(app, Preferences(home).theme)
    window = Window(home)
    ErrorReporter(window, home / "errors.log").install()
    app.styleHints().colorSchemeChanged.connect(lambda: window.set_theme(window.preferences.theme))
    if sys.platform == "darwin":
        app.installEventFilter(_OpenRequests(window))
    if file is not None:
        opener = partial(_open_as_told, file, given)
        window.state.open_with(file, opener, ReadOptions(), saved=DATA not in given)
    window.show()
    QTimer.singleShot(0 if file else 200, window, partial(_warm_up, window))
    return app, window


def _open_as_told(file: Path, given: Given, progress: Progress) -> tuple[Study, str]:
    study, assumed = open_study(file, given, progress)
    return reconnect(study, progress), assumed


def _warm_up(window: Window) -> None:
    """Get ready for a file while the user looks for one, or while it is read."""

    def load_libraries(_progress: Progress) -> None:
        for module in ("roc_app.data.delimited", "roc_app.storage.saved_form"):
            importlib.import_module(module)

    window.state.tasks.start("warm up", "Starting", load_libraries, lambda _: None)
    _ = window.workspace


def run_window(file: Path | None, given: Given) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(
        os.environ
    ):
        print(
            f"roc-app: {TITLE} needs a display. `roc-app analyze` and `roc-app report` work "
            "without one.",
            file=sys.stderr,
        )
        return 1
    app, _window = start(file, given)
    return app.exec()
