"""The one cache. Every result that takes time is a job, which is run once."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar

from roc_app.progress import Progress, unwatched

T = TypeVar("T")


class Pace(Enum):
    # Part of the first result, which everything waits for.
    QUICK = auto()
    # The window shows the rest first.
    SLOW = auto()
    # It waits its turn behind all else, and may wait to be asked for.
    RESAMPLING = auto()


@dataclass(frozen=True)
class Job:
    """A function with its inputs. Equal jobs give equal results."""

    function: Callable[..., Any]
    inputs: tuple[Hashable, ...]
    _: KW_ONLY
    pace: Pace = field(default=Pace.QUICK, compare=False)
    # For the status bar.
    label: str = field(default="", compare=False)
    # Whether the function takes `progress`.
    watched: bool = field(default=False, compare=False)
    # How many scores it works on, which is its share of a progress bar.
    size: int = field(default=1, compare=False)
    # How many of the last inputs follow the cutoff. A job with newer ones supersedes this one.
    changing: int = field(default=0, compare=False)

    @property
    def slot(self) -> Hashable:
        return self.function, self.inputs[: len(self.inputs) - self.changing]

    def run(self, progress: Progress) -> Any:
        if self.watched:
            return self.function(*self.inputs, progress=progress)
        return self.function(*self.inputs)


class Cache:
    """The results of one analysis. It takes over those of the last one that it is asked for."""

    def __init__(self, earlier: "Cache | None" = None, progress: Progress = unwatched) -> None:
        self.progress = progress
        self._results: dict[Job, Any] = {}
        self._earlier = earlier._results if earlier else {}
        self._in_slot: dict[Hashable, Job] = {}

    def __contains__(self, job: Job) -> bool:
        return job in self._results or job in self._earlier

    def run(self, job: Job) -> Any:
        # One lookup, as another thread may supersede the job between two.
        with suppress(KeyError):
            return self._results[job]
        if job in self._earlier:
            result = self._earlier[job]
        else:
            if job.pace is Pace.QUICK:
                # How many quick jobs will follow is not known, so the bar only nears its end.
                self.progress(1 - 0.8 ** len(self._results))
            result = job.run(self.progress)
        self.store(job, result)
        return result

    def now(self, function: Callable[..., T], *inputs: Hashable, watched: bool = False) -> T:
        result: T = self.run(Job(function, inputs, watched=watched))
        return result

    def store(self, job: Job, result: Any) -> None:
        if job.changing:
            # A drag would otherwise leave a result behind at every step.
            self._results.pop(self._in_slot.get(job.slot, job), None)
            self._in_slot[job.slot] = job
        self._results[job] = result

    def let_go(self, *, keeps_slow: bool) -> None:
        """Once the first result stands, frees the data that only the last analysis used."""
        self.progress = unwatched
        earlier = self._earlier.copy().items() if keeps_slow else ()
        self._earlier = {job: result for job, result in earlier if job.pace is not Pace.QUICK}

    def copy(self, progress: Progress) -> "Cache":
        """For a worker, which starts from all that is known now."""
        copy = Cache(progress=progress)
        # A merge compares jobs, and meanwhile another thread may store one.
        copy._results = self._earlier | self._results.copy()
        return copy

    def take_results(self, copy: "Cache") -> None:
        """What a worker has added to its copy."""
        for job, result in copy._results.items():
            if job not in self:
                self.store(job, result)
