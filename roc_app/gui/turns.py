"""Refreshes that take turns, so that the window answers between them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

Refresh = Callable[[], object]
_INPUT = (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress)


class Turns(QObject):
    """One refresh in each turn of the event loop. A click or a key first finishes them all."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: dict[QWidget, Refresh] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._take_turn)

    def add(self, view: QWidget, refresh: Refresh) -> None:
        self.waiting[view] = refresh
        self._timer.start()
        if window := view.window().windowHandle():
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self.waiting:
            watched.removeEventFilter(self)
        elif event.type() in _INPUT:
            while self.waiting:
                self._take_turn()
        return False

    def _take_turn(self) -> None:
        if self.waiting:
            self._timer.start()
            self.waiting.pop(next(iter(self.waiting)))()
