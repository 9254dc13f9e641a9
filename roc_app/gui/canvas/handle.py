"""Moving a chart's handle with the mouse and the keys."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent

from roc_app.core.charts.description import Handle, Layer
from roc_app.core.spec import Spec
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.state import State


class HandleMover(QObject):
    """The handle is drawn at the pointer at once. The results follow as fast as they can."""

    moved = Signal()

    def __init__(self, state: State, plot: Plot) -> None:
        super().__init__(plot)
        self._state = state
        self._plot = plot
        # Stands for one press of the mouse, which is one step of undo.
        self._drag: object | None = None
        # Where the handle is held, until the state has been told.
        self._held_at: float | None = None
        # A drag, or a run of keys, starts from one spec. What it only passes over leaves no trace.
        self._start = Spec()
        self._latest: Spec | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._tell_state_if_idle)
        state.calculator.finished.connect(self._timer.start)

    @property
    def handle(self) -> Handle | None:
        return self._plot.chart.handle if self._plot.chart else None

    def marks(self) -> list[Layer]:
        place = self._place()
        return [] if self.handle is None or place is None else self.handle.marks(place)

    def on_mouse(self, event: QMouseEvent) -> bool:
        """Whether it has used the event."""
        if event.type() == QEvent.Type.MouseMove:
            if self._drag is not None:
                self._follow(event.position())
            return self._drag is not None
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            was_dragging = self._drag is not None
            self._tell_state()
            self._drag = None
            return was_dragging
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or self._place() is None:
            return False
        if self._plot.is_on_data(event.position()):
            self._plot.setFocus()
            self._drag = object()
            self._latest = None
            self._follow(event.position())
        return True

    def step(self, stops: int) -> None:
        """To the right, or to the left for a negative number."""
        place = self._place()
        if self.handle is not None and place is not None:
            self._held_at = self.handle.stepped(place, stops)
            self._tell_state()

    def _place(self) -> float | None:
        if self.handle is None or self._state.calculator.shows_other_analysis:
            return None
        return self.handle.place_in(self._state.spec) if self._held_at is None else self._held_at

    def _follow(self, pointer: QPointF) -> None:
        if self.handle is None:
            return
        x, _ = self._plot.to_chart(pointer)
        stop = self.handle.nearest(x)
        if stop != self._place():
            self._held_at = stop
            self.moved.emit()
            self._plot.viewport().repaint()
            self._timer.start()

    def _tell_state_if_idle(self) -> None:
        """A new calculation would end the one under way, and a steady drag would show none."""
        if not self._state.calculator.is_running:
            self._tell_state()

    def _tell_state(self) -> None:
        place, self._held_at = self._held_at, None
        if place is None or self.handle is None:
            return
        if self._state.spec != self._latest:
            self._start = self._state.spec
        self._latest = self.handle.moved(self._start, place)
        self._state.change(self._latest, self._drag)
