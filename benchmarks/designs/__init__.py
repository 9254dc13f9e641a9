"""The study designs: whether their intervals cover, and how fast they are."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.designs import calculators, curves, fitting, horizons, readers, sampling, survival

COVERAGE: tuple[Callable[[], None], ...] = (
    calculators.coverage,
    curves.coverage,
    fitting.coverage,
    horizons.coverage,
    readers.coverage,
    sampling.coverage,
    survival.coverage,
)
SPEED: tuple[Callable[[], None], ...] = (fitting.speed, horizons.speed)


def run_coverage(_folder: Path) -> None:
    for simulate in COVERAGE:
        simulate()


def run_speed(_folder: Path) -> None:
    for measure in SPEED:
        measure()
