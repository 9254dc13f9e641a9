"""Slow work, off the GUI thread. In each slot the latest task wins."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from roc_app.core.cache import Pace
from roc_app.errors import InputError
from roc_app.progress import Cancelled, Progress

T = TypeVar("T")
# In seconds: how long slow work waits for the event loop, which may have ended.
LONGEST_TURN = 0.2


@dataclass(eq=False)
class Task:
    slot: Hashable
    label: str
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]
    on_cancel: Callable[[], object]
    pace: Pace
    # Whether the user's Cancel stops it.
    can_stop: bool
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
        self._futures: dict[Task, Future[Any]] = {}
        # Each pace has its own queue, so that none delays what the user has just asked for.
        self._pools = {
            Pace.QUICK: ThreadPoolExecutor(4, "task"),
            Pace.SLOW: ThreadPoolExecutor(2, "slow"),
            Pace.RESAMPLING: ThreadPoolExecutor(1, "resampling"),
        }
        self._closed = False
        # Tasks start and end by the hundred, and those of one turn make one `changed`.
        self._just_changed = QTimer(self, singleShot=True, interval=0)
        self._just_changed.timeout.connect(self._end_turn)
        # Slow work would slow down the refresh that has asked for it, so it begins afterwards.
        self._turn_ended = Event()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_user_waiting(self) -> bool:
        """For a file, a result or a figure, as against what fills in the views."""
        return any(task.pace is Pace.QUICK and task.can_stop for task in self.running.values())

    def start(
        self,
        slot: Hashable,
        label: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object] | None = None,
        *,
        on_cancel: Callable[[], object] = lambda: None,
        pace: Pace = Pace.QUICK,
        can_stop: bool = True,
    ) -> None:
        if self._closed:
            return
        self.drop(slot)
        task = Task(slot, label, done, failed or self.failed.emit, on_cancel, pace, can_stop)
        self.running[slot] = task

        self._turn_ended.clear()

        def run() -> T:
            if pace is not Pace.QUICK:
                self._turn_ended.wait(LONGEST_TURN)
            task.progress(0)
            return work(task.progress)

        future = self._futures[task] = self._pools[pace].submit(run)
        future.add_done_callback(lambda _: self._finished.emit(task))
        self._just_changed.start()

    def wait_for(self, slot: Hashable, seconds: float) -> None:
        """Delivers its result now, if that comes within so long."""
        if (task := self.running.get(slot)) and wait([self._futures[task]], seconds).done:
            self._deliver(task)

    def drop(self, slot: Hashable) -> None:
        if task := self.running.pop(slot, None):
            task.cancelled = True
            del self._futures[task]
            self._just_changed.start()

    def cancel_all(self) -> None:
        """The user's Cancel."""
        for task in [task for task in self.running.values() if task.can_stop]:
            self.drop(task.slot)
            task.on_cancel()

    def close(self) -> None:
        self._closed = True
        for slot in list(self.running):
            self.drop(slot)
        self._turn_ended.set()
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)

    def _end_turn(self) -> None:
        self._turn_ended.set()
        self.changed.emit()

    def _deliver(self, task: Task) -> None:
        if (future := self._futures.pop(task, None)) is None:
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
            self._just_changed.start()
