"""Puts a section's tables together on a worker, since a long one takes a second or so."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from roc_app.core.cache import Job
from roc_app.core.charts.scene import Scene
from roc_app.gui.tasks import Tasks
from roc_app.progress import Progress

T = TypeVar("T")
# In seconds. Most tables are ready within it, and so appear at once.
PATIENCE = 0.025


class Assembly(Generic[T]):
    """One task runs at a time. The changes that come meanwhile make one further task."""

    def __init__(
        self, tasks: Tasks, assemble: Callable[[Scene], T], on_ready: Callable[[], object]
    ) -> None:
        self._tasks = tasks
        self._assemble = assemble
        self._on_ready = on_ready
        self.latest: T | None = None
        # What `latest` was made of, and the slow jobs whose results it lacks.
        self._basis: object = None
        self._lacking: list[Job] = []

    def is_of(self, scene: Scene) -> bool:
        """Whether the numbers in `latest` hold for this scene, though some may be missing."""
        return self._basis == _basis_of(scene)

    def follow(self, scene: Scene) -> None:
        if self in self._tasks.running:
            return
        if not self._is_complete(scene):
            self._tasks.start(
                self,
                "Filling in the tables",
                partial(self._work, scene),
                partial(self._take, scene),
                can_stop=False,
            )
            # Tables that only lack some results can stay on show meanwhile.
            if not self.is_of(scene):
                self._tasks.wait_for(self, PATIENCE)
        if self.is_of(scene):
            for job in self._lacking:
                if job not in scene.whole.cache:
                    scene.whole.defer(job)

    def _is_complete(self, scene: Scene) -> bool:
        """Whether it has all that is known so far."""
        return self.is_of(scene) and not any(job in scene.whole.cache for job in self._lacking)

    def _work(self, scene: Scene, progress: Progress) -> tuple[T, list[Job]]:
        lacking: dict[Job, None] = {}

        def put_off(job: Job) -> bool:
            lacking[job] = None
            return True

        made = self._assemble(replace(scene, whole=replace(scene.whole, defer=put_off)))
        return made, list(lacking)

    def _take(self, scene: Scene, outcome: tuple[T, list[Job]]) -> None:
        self.latest, self._lacking = outcome
        self._basis = _basis_of(scene)
        self._on_ready()


def _basis_of(scene: Scene) -> object:
    findings = scene.whole
    return findings.analysis, findings.terms, findings.stopped, scene.active
