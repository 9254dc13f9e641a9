"""What the statistics may ask of a design."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats import binomial
from roc_app.stats.counts import Counts
from roc_app.stats.design.rows import Cells, Draw, RankedRows, sum_by_cell
from roc_app.stats.design.units import Units
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class Resampler(NamedTuple):
    # From a random stream and a number of replicates, one Draw for each group.
    draw: Callable[[np.random.Generator, int], list[Draw]]
    # The array entries that one replicate takes, which sets the size of a batch.
    cost: int


class Design:
    """How the rows were sampled.

    This base knows nothing of its rows, and refuses every question about uncertainty with NaN or
    None. A design overrides what it can answer, and a result that needs more has no interval.
    """

    # True for `Independent` alone. It unlocks the formulas that need nothing but counts.
    independent: ClassVar[bool] = False
    # The reason shown where the design answers with NaN.
    why_no_interval: str = "no interval for this study design"
    # Each row's cluster and stratum, where the rows were sampled in that way.
    units: Units | None = None

    @property
    def weights(self) -> Totals | None:
        """How many people each row stands for, above zero if counted. None means one each."""
        return None

    @property
    def counted(self) -> Bools | None:
        """The rows that are in a class. Any other only informs the weights. None means all."""
        return None

    @property
    def clusters(self) -> Ints | None:
        """A number for each row's cluster. None where each row was drawn by itself."""
        return self.units.of_row if self.units is not None and self.units.are_clusters else None

    def take(self, rows: Ints | Bools) -> Design:
        """The design of some of the rows, given by position or by a mask."""
        return self

    @property
    def degrees_of_freedom(self) -> float:
        """Of the t distribution for intervals and tests. Infinity gives the normal one."""
        return math.inf

    @property
    def usual_degrees_of_freedom(self) -> float:
        """With no allowance for units of unequal size, for a method that makes one itself."""
        return self.degrees_of_freedom

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        """The covariance matrix of some statistics, each a sum of one weighted mean per group.

        Each group has a (statistics, cells) array of its cells' values less the group's mean.
        For an AUC the groups are the two classes, and the values are DeLong's placements.
        """
        statistics = len(deviations[0])
        return np.full((statistics, statistics), np.nan)

    def effective_size(self, counts: SampledCounts, share: Share) -> Any:
        """How many independent people would give this share as precisely, even at 0 or 1."""
        return np.nan

    def correlation(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        """Between the errors of two shares of the same table."""
        return np.nan

    def size_for_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Any:
        """The effective size, less any allowance for its being known only roughly."""
        return self.effective_size(counts, share)

    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        """By default, the binomial interval at that size."""
        size = self.size_for_interval(counts, share, settings)
        return binomial.proportion(np.divide(*share(counts)) * size, size, settings)

    def resampler(self, groups: Sequence[Cells]) -> Resampler | None:
        """Draws bootstrap replicates, each of which holds some of every group."""
        return None

    def is_apart_from(self, other: Design) -> bool:
        """Whether results from these rows and from the other's different rows are uncorrelated."""
        return False

    # The rest follows from the above, and is the same for every design.

    def observations(self, chosen: Bools) -> int:
        """The sample size among the chosen rows. Only frequency counts add to it."""
        if self.independent and self.weights is not None:
            return int(self.weights[chosen].sum())
        return int(np.count_nonzero(self.counted_among(chosen)))

    def counted_among(self, chosen: Bools) -> Bools:
        return chosen if self.counted is None else chosen & self.counted

    def cells(self, chosen: Bools, cell_of: Ints | None = None) -> Cells:
        """The chosen rows as a group: in the given cells, or else each in a cell by itself."""
        weights = None if self.weights is None else self.weights[chosen]
        if cell_of is not None:
            totals = sum_by_cell(cell_of, weights)
        elif weights is not None:
            totals = weights
        else:
            totals = np.ones(np.count_nonzero(chosen))
        if self.independent:
            return Cells(totals)
        rows = np.flatnonzero(chosen)
        return Cells(totals, rows, np.arange(len(rows)) if cell_of is None else cell_of)


@dataclass(frozen=True, repr=False)
class SampledCounts(Counts):
    """A 2x2 table that knows how it was sampled. No other kind can give an interval."""

    design: Design
    # The table flags the steps from `start` up to `stop`. Independent rows need none of this.
    ranked: RankedRows | None = None
    start: Any = 0
    stop: Any = 0

    def __repr__(self) -> str:
        return f"SampledCounts(under {type(self.design).__name__})"
