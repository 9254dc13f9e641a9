"""Draws the figure on a worker. Changes that come meanwhile make one further drawing."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Signal

from roc_app.core.cache import Job, Pace
from roc_app.errors import InputError
from roc_app.gui.state import State
from roc_app.progress import Progress

if TYPE_CHECKING:
    from roc_app.output.preview import Preview

SLOT = "figure preview"
STOPPED = "The drawing was stopped, so this picture is out of date. Any change draws it again."


class Drawer(QObject):
    drawn = Signal(object)
    failed = Signal(object)

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._pixels = QSize()
        self._is_outdated = False

    def draw(self, pixels: QSize) -> None:
        """As large as fits in so many pixels."""
        self._pixels = pixels
        self._is_outdated = True
        if SLOT not in self._state.tasks.running:
            self._start()

    def _start(self) -> None:
        scene = self._state.scene()
        if scene is None or not self._is_outdated:
            return
        self._is_outdated = False
        figure = self._state.figures.shown
        room = (self._pixels.width(), self._pixels.height())
        put_off: list[Job] = []

        def defer(job: Job) -> bool:
            """No edit waits for resampling. The figure is drawn again when that arrives."""
            if job.pace is Pace.RESAMPLING:
                put_off.append(job)
            return job.pace is Pace.RESAMPLING

        def work(progress: Progress) -> "Preview":
            from roc_app.output.figure import preview_figure

            findings = replace(scene.whole.for_worker(progress), defer=defer)
            return preview_figure(replace(scene, whole=findings), figure, room)

        def done(preview: "Preview") -> None:
            if not self._is_outdated:
                self._is_outdated = any(job in scene.whole.cache for job in put_off)
            if not self._is_outdated:
                for job in put_off:
                    scene.whole.defer(job)
            self.drawn.emit(preview)
            self._start()

        def failed(error: InputError) -> None:
            self.failed.emit(error)
            self._start()

        def stopped() -> None:
            self.failed.emit(InputError(STOPPED))

        self._state.tasks.start(SLOT, "Drawing the figure", work, done, failed, on_cancel=stopped)
