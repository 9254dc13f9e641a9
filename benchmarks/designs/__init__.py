"""The study designs: whether their intervals cover, and how fast they are."""

from collections.abc import Callable
from pathlib import Path

COVERAGE: tuple[Callable[[], None], ...] = ()
SPEED: tuple[Callable[[], None], ...] = ()


def run_coverage(_folder: Path) -> None:
    for simulate in COVERAGE:
        simulate()


def run_speed(_folder: Path) -> None:
    for measure in SPEED:
        measure()
