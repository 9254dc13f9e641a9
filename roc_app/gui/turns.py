"""Work on the views that takes turns, so that the window answers in between."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

Work = Callable[[], object]
_INPUT = (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress)


class Turns(QObject):
    """One piece in every other turn of the event loop. A click or a key first finishes them all."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: list[Work] = []
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._take_turn)
        # Qt paints and then runs timers in the same turn, so one turn is left to painting alone.
        self._pause = QTimer(self, singleShot=True, interval=0)
        self._pause.timeout.connect(self._next_turn.start)

    def add(self, view: QWidget, work: Work) -> None:
        """Work that is waiting already keeps its place."""
        if work not in self.waiting:
            self.waiting.append(work)
        self._pause.start()
        if window := view.window().windowHandle():
            window.installEventFilter(self)

    def drop(self, work: Work) -> None:
        if work in self.waiting:
            self.waiting.remove(work)

    def finish(self, work: Work) -> None:
        """At once, if it is waiting."""
        if work in self.waiting:
            self.waiting.remove(work)
            work()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self.waiting:
            watched.removeEventFilter(self)
        elif event.type() in _INPUT:
            while self.waiting:
                self._take_turn()
        return False

    def _take_turn(self) -> None:
        if self.waiting:
            self._pause.start()
            self.finish(self.waiting[0])
