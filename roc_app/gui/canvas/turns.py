"""Spreads the work on charts of many curves over turns of the event loop."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

# With fewer curves, all the charts of a tab are described and drawn in one go.
MANY_CURVES = 16


class Turns(QObject):
    """One piece of work in each turn, so that the window answers in between."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.waiting: list[Callable[[], None]] = []
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._take_turn)

    def add(self, work: Callable[[], None]) -> None:
        if work not in self.waiting:
            self.waiting.append(work)
            self._timer.start()

    def finish(self, work: Callable[[], None]) -> None:
        """At once, if it is waiting."""
        if work in self.waiting:
            self.waiting.remove(work)
            work()

    def _take_turn(self) -> None:
        try:
            if self.waiting:
                self.finish(self.waiting[0])
        finally:
            if self.waiting:
                self._timer.start()
