"""The one table of coverage. The least of many noisy figures reads too low, so the grid is only
screened, and each interval's worst cells are run again with fresh seeds and more samples.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.coverage.shapes import GRID
from roc_app.arrays import Floats
from roc_app.stats.estimate import Estimate

COLUMNS = ("interval", "worst coverage", "where", "mean coverage", "mean width", "samples")
CELLS_RUN_AGAIN = 3


@dataclass(frozen=True)
class Tally:
    """What one interval did in the samples of one cell."""

    coverage: float
    width: float = np.nan

    @classmethod
    def of_limits(cls, low: Floats, high: Floats, truth: Any) -> "Tally":
        """The truth is one number, or one for each sample. A missing interval is a miss."""
        widths = (high - low)[np.isfinite(high - low)]
        covered = (low <= truth) & (truth <= high)
        return cls(float(covered.mean()), float(widths.mean()) if len(widths) else np.nan)

    @classmethod
    def of(cls, estimates: Iterable[Estimate], truth: Any) -> "Tally":
        low, high = np.array([(each.low, each.high) for each in estimates], dtype=float).T
        return cls.of_limits(low, high, np.asarray(truth))


@dataclass(frozen=True)
class Simulation:
    """Rows of the table: one for each name that `measure` gives a tally under.

    `measure(setting, random, samples)` is a module's own function, so that another process can run
    it. A setting is a cell of the grid, or any other object whose `str` says where it is.
    """

    measure: Callable[[Any, np.random.Generator, int], Mapping[str, Tally]]
    screening_samples: int
    samples: int
    settings: Sequence[Any] = GRID

    def rows(self) -> list[tuple[str, ...]]:
        screened = [
            self._run(cell, 0, self.screening_samples) for cell in range(len(self.settings))
        ]
        again: dict[int, Mapping[str, Tally]] = {}
        rows: list[tuple[str, ...]] = []
        for name in dict.fromkeys(name for tallies in screened for name in tallies):
            by_cell = {cell: found[name] for cell, found in enumerate(screened) if name in found}
            suspects = sorted(by_cell, key=lambda cell: by_cell[cell].coverage)[:CELLS_RUN_AGAIN]
            for cell in set(suspects) - set(again):
                again[cell] = self._run(cell, 1, self.samples)
            coverage, worst = min((again[cell][name].coverage, cell) for cell in suspects)
            widths = [tally.width for tally in by_cell.values() if np.isfinite(tally.width)]
            rows.append(
                (
                    name,
                    f"{coverage:.1%}",
                    str(self.settings[worst]),
                    f"{np.mean([tally.coverage for tally in by_cell.values()]):.1%}",
                    f"{np.mean(widths):.3f}" if widths else "",
                    f"{self.samples:,}",
                )
            )
        return rows

    def _run(self, cell: int, stage: int, samples: int) -> Mapping[str, Tally]:
        return self.measure(self.settings[cell], np.random.default_rng([cell, stage]), samples)
