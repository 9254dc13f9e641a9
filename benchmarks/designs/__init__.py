"""The study designs: whether their intervals cover, and how fast they are."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.designs import calculators, readers

COVERAGE: tuple[Callable[[], None], ...] = (
    calculators.coverage,
    readers.coverage,
)
SPEED: tuple[Callable[[], None], ...] = (readers.speed,)


def run_coverage(_folder: Path) -> None:
    for simulate in COVERAGE:
        simulate()


def run_speed(_folder: Path) -> None:
    for measure in SPEED:
        measure()
