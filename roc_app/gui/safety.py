"""What keeps the app alive through unexpected errors and garbage collection."""

import gc
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from roc_app import __version__

MOST_LOG_BYTES = 1_000_000


class GarbageCollector(QObject):
    """Collects garbage on the GUI thread only: freeing a Qt object on a worker would crash.

    A search of all objects takes some tenths of a second. So those that last are frozen, and are
    searched only when the user has turned to another program.
    """

    def __init__(self, parent: QObject, is_working: Callable[[], bool]) -> None:
        super().__init__(parent)
        gc.disable()
        self._is_working = is_working
        self._rounds = 0
        self._has_survivors = False
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self.collect)
        QTimer.singleShot(2000, self, self._begin)

    def _begin(self) -> None:
        # All that has been imported.
        gc.freeze()
        self._timer.start()

    def collect(self) -> None:
        is_due = gc.get_count()[0] > 700
        if self._is_at_rest() and (is_due or self._has_survivors):
            self._freeze_survivors()
        elif is_due:
            self._rounds += 1
            self._has_survivors = True
            gc.collect(self._generation())

    def follow_application(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive and self._is_at_rest():
            gc.unfreeze()
            self._freeze_survivors()

    def _is_at_rest(self) -> bool:
        """A figure that is being drawn, or an open dialog, will soon be garbage."""
        return not self._is_working() and QApplication.activeModalWidget() is None

    def _freeze_survivors(self) -> None:
        self._has_survivors = False
        gc.collect()
        gc.freeze()

    def _generation(self) -> int:
        """Older objects take longer to check, so they are checked less often."""
        if self._rounds % 50 == 0:
            return 2
        return 1 if self._rounds % 5 == 0 else 0


class ErrorReporter(QObject):
    _caught = Signal(str)

    def __init__(self, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self.window = window
        self.log = log
        self._showing = False
        # Queued, because the error may come from within a paint.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        # An error's message may quote the user's data, so the log gets only where it happened.
        where = "".join(traceback.format_tb(trace))
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            is_full = self.log.exists() and self.log.stat().st_size > MOST_LOG_BYTES
            with self.log.open("w" if is_full else "a", encoding="utf-8") as file:
                file.write(
                    f"{time.strftime('%Y-%m-%d %H:%M:%S')} {__version__} {kind.__name__}\n{where}\n"
                )
        self._caught.emit(f"{where}{kind.__name__}: {error}")

    def _show(self, details: str) -> None:
        if self._showing:
            return
        self._showing = True
        text = (
            "Something went wrong in the app, and that step was not done. Your choices are "
            f"kept.\n\nIt is logged in {self.log}."
        )
        box = QMessageBox(QMessageBox.Icon.Warning, "ROC Workbench", text, parent=self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDetailedText(details)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.finished.connect(lambda: setattr(self, "_showing", False))
        box.open()
