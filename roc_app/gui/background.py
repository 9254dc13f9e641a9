"""Runs the window's slow jobs on workers, and tells the views when a result has arrived."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from roc_app.core.cache import Cache, Job, Pace
from roc_app.core.findings import Findings
from roc_app.errors import InputError
from roc_app.gui.tasks import Tasks

# While more results of the same pace are on their way, the views hear of them only this often.
BATCH_MS = 300
# A drag counts as resting once it has made no step for this long.
REST_MS = 200


class Background(QObject):
    arrived = Signal()
    stopped = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._given_up: set[Job] = set()
        # By the job's slot.
        self._started: dict[Hashable, Job] = {}
        self._batch = QTimer(self, singleShot=True, interval=BATCH_MS)
        self._batch.timeout.connect(self.arrived)
        self._held = QTimer(self, singleShot=True, interval=REST_MS)
        self._held.timeout.connect(self.arrived)
        # Cancel stops many jobs at once.
        self._just_stopped = QTimer(self, singleShot=True, interval=0)
        self._just_stopped.timeout.connect(self.stopped)

    @property
    def is_stopped(self) -> bool:
        return bool(self._given_up)

    @property
    def is_holding(self) -> bool:
        return self._held.isActive()

    def hold_resampling(self) -> None:
        """Until a drag rests. Its next step would throw the work away."""
        self._held.start()

    def deferring(self, findings: Findings) -> Findings:
        """For the views: a slow result that is not ready is started, and not waited for."""
        defer = partial(self._start, findings.cache)
        return replace(findings, defer=defer, stopped=self.is_stopped)

    def _start(self, cache: Cache, job: Job) -> bool:
        is_running = job.slot in self._tasks.running and self._started.get(job.slot) == job
        is_held = self.is_holding and job.pace is Pace.RESAMPLING
        if not is_running and not is_held and job not in self._given_up:
            self._started[job.slot] = job
            self._tasks.start(
                job.slot,
                job.label,
                job.run,
                partial(self._store, cache, job),
                partial(self._give_up, job),
                on_cancel=partial(self._give_up, job),
                pace=job.pace,
            )
        return True

    def _store(self, cache: Cache, job: Job, result: Any) -> None:
        self._started.pop(job.slot, None)
        cache.store(job, result)
        if not any(other.pace is job.pace for other in self._started.values()):
            self._batch.stop()
            self.arrived.emit()
        elif not self._batch.isActive():
            self._batch.start()

    def _give_up(self, job: Job, error: InputError | None = None) -> None:
        if error:
            self._tasks.failed.emit(error)
        self._started.pop(job.slot, None)
        self._given_up.add(job)
        self._just_stopped.start()

    def resume(self) -> None:
        self._given_up.clear()
        self.arrived.emit()

    def start_afresh(self) -> None:
        """Drops the jobs of the last analysis."""
        for slot in self._started:
            self._tasks.drop(slot)
        self._batch.stop()
        self._started = {}
        self._given_up = set()
