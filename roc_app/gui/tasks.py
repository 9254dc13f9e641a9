"""Slow work, off the GUI thread. In each slot the latest task wins."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from roc_app.errors import InputError
from roc_app.progress import Cancelled, Progress

T = TypeVar("T")


@dataclass(eq=False)
class Task:
    slot: Hashable
    label: str
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]
    on_cancel: Callable[[], object]
    share: float = 0
    cancelled: bool = False

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Tasks(QObject):
    """Workers get plain data and return plain data, which one queued signal brings back."""

    changed = Signal()
    failed = Signal(object)
    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[Hashable, Task] = {}
        # Resampling has its own queue, so that it never delays what the user has just asked for.
        self._urgent_pool = ThreadPoolExecutor(4, "task")
        self._patient_pool = ThreadPoolExecutor(1, "resampling")
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        slot: Hashable,
        label: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object] | None = None,
        *,
        on_cancel: Callable[[], object] = lambda: None,
        can_wait: bool = False,
    ) -> None:
        if self._closed:
            return
        self.drop(slot)
        task = self.running[slot] = Task(slot, label, done, failed or self.failed.emit, on_cancel)

        def run() -> T:
            task.progress(0)
            return work(task.progress)

        pool = self._patient_pool if can_wait else self._urgent_pool
        future = pool.submit(run)
        future.add_done_callback(lambda result: self._finished.emit((task, result)))
        self.changed.emit()

    def drop(self, slot: Hashable) -> None:
        if task := self.running.pop(slot, None):
            task.cancelled = True
            self.changed.emit()

    def cancel_all(self) -> None:
        """The user's Cancel."""
        for task in list(self.running.values()):
            self.drop(task.slot)
            task.on_cancel()

    def close(self) -> None:
        self._closed = True
        for slot in list(self.running):
            self.drop(slot)
        for pool in (self._urgent_pool, self._patient_pool):
            pool.shutdown(cancel_futures=True)

    def _deliver(self, outcome: tuple[Task, Future[Any]]) -> None:
        task, future = outcome
        if task.cancelled:
            return
        del self.running[task.slot]
        try:
            error = future.exception()
            if error is None:
                task.done(future.result())
            elif isinstance(error, MemoryError):
                task.failed(InputError("There is not enough memory. Use fewer rows or scores."))
            elif isinstance(error, InputError):
                task.failed(error)
            else:
                task.on_cancel()
                raise error
        finally:
            self.changed.emit()
