"""Each job at a usual size and at ten times it. Linear growth is a ratio of 10 at most."""

import tempfile
from pathlib import Path

from benchmarks.growth import designs, models, reading, saving
from benchmarks.growth.case import Case
from benchmarks.measuring import heading, line, ms, seconds

CASES = (*reading.CASES, *models.CASES, *designs.CASES, *saving.CASES)


def run(folder: Path) -> None:
    heading("Growth", ("job", "usual size", "time", "at ten times the size", "ratio"))
    for case in CASES:
        measure(case, folder)


def measure(case: Case, folder: Path) -> None:
    usual, tenfold = (
        case.prepare(size, Path(tempfile.mkdtemp(dir=folder)))
        for size in (case.usual, 10 * case.usual)
    )
    # The first round pays for imports.
    [short], [long] = seconds(usual, rounds=2), seconds(tenfold, rounds=1)
    line(case.job, f"{case.usual:,} {case.varied}", ms(short), ms(long), f"{long / short:.1f}")
