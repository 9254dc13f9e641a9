"""Work for a widget that asks for it at every key press."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from roc_app.errors import InputError
from roc_app.gui.tasks import Tasks
from roc_app.progress import Progress

T = TypeVar("T")


class Worker:
    """It runs one task at a time, and reports only the latest that was asked for.

    A step cannot be interrupted, so a task for each key press would take up every thread.
    """

    def __init__(self, owner: QObject, tasks: Tasks, label: str) -> None:
        self._tasks = tasks
        self._label = label
        self._is_wanted = False
        self._start_next: Callable[[], None] | None = None
        owner.destroyed.connect(lambda: self.stop())

    def run(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
    ) -> None:
        if self in self._tasks.running:
            self._start_next = partial(self.run, work, done, failed)
            return
        self._start_next = None
        self._is_wanted = True
        self._tasks.start(
            self, self._label, work, partial(self._finish, done), partial(self._finish, failed)
        )

    def stop(self) -> None:
        self._start_next = None
        self._is_wanted = False

    def _finish(self, report: Callable[[Any], object], outcome: object) -> None:
        if self._start_next is not None:
            self._start_next()
        elif self._is_wanted:
            report(outcome)
