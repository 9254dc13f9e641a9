"""Qt's application, with the window in it."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from roc_app.bundled import bundled
from roc_app.gui.preferences import Preferences, default_home
from roc_app.gui.safety import ErrorReporter, GarbageCollector
from roc_app.gui.theme import apply_theme
from roc_app.gui.window import Window


class _OpenRequests(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        window = self.parent()
        if isinstance(event, QFileOpenEvent) and isinstance(window, Window):
            window.open(Path(event.file()))
        return False


def _arguments_for_qt() -> list[str]:
    """macOS also sends the command line's words as files to open, which would drop its choices.

    Qt withholds those that are among its own arguments. Elsewhere it gets none, since it would take
    a Python program's --style or --display for its own.
    """
    return sys.argv if sys.platform == "darwin" else sys.argv[:1]


def set_up(home: Path | None, *, awaits_file: bool) -> tuple[QApplication, Window]:
    running = QApplication.instance()
    # A Python program may open the window more than once.
    app = running if isinstance(running, QApplication) else QApplication(_arguments_for_qt())
    app.setApplicationName("roc-workbench")
    app.setDesktopFileName("roc-workbench")
    app.setWindowIcon(QIcon(str(bundled("resources") / "icon.png")))
    home = home or default_home()
    if getattr(sys, "frozen", False):
        # PyInstaller would have matplotlib list the system's fonts anew in each run.
        os.environ["MPLCONFIGDIR"] = str(home / "fonts")
    apply_theme(app, Preferences(home).theme)
    window = Window(home, awaits_file=awaits_file)
    collector = GarbageCollector(window, lambda: window.state.tasks.is_user_waiting)
    app.applicationStateChanged.connect(collector.follow_application)
    ErrorReporter(window, home / "errors.log").install()
    app.styleHints().colorSchemeChanged.connect(window.follow_system_theme)
    if sys.platform == "darwin":
        app.installEventFilter(_OpenRequests(window))
    return app, window
