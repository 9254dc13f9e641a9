"""One job, and the size that is varied."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import Job


@dataclass(frozen=True)
class Case:
    job: str
    # What grows, in the plural: "subgroups".
    varied: str
    usual: int
    # Given a size and an empty folder, it makes the input and returns the work to time.
    prepare: Callable[[int, Path], Job]
