"""The forms in which a statistic shows its rows to a design."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats.counts import cumulative, is_fractional

NO_ROWS = np.empty(0, dtype=np.int64)


class Cells(NamedTuple):
    """A group of rows, such as the positives, in cells whose rows a statistic treats alike."""

    # The weight in each cell.
    totals: Totals
    # The group's positions among the design's rows, and the cell of each. Both are left empty
    # for independent rows, which need only the totals.
    rows: Ints = NO_ROWS
    cell_of: Ints = NO_ROWS


class Draw(NamedTuple):
    """A batch of bootstrap replicates of one group. Each array has a row for each replicate."""

    # The weight drawn from the first 0, 1, 2, … cells: a curve's TP or FP.
    running: Totals
    # Each cell's weight that was not drawn. Few statistics need it, so it is made on call.
    undrawn: Callable[[], Floats]

    @property
    def totals(self) -> Totals:
        """The weight drawn from each cell."""
        return np.diff(self.running)


class RankedRows:
    """Each row's class, and its step on a curve. Step s lies between the rows s and s + 1."""

    def __init__(self, positive: Bools, steps: Ints, step_count: int) -> None:
        self.positive = positive
        self.steps = steps
        self.step_count = step_count
        # For the design to keep what it has worked out about these rows.
        self.cache: dict[str, Any] = {}

    def running_totals(self, by_row: Totals | None) -> tuple[Totals, Totals]:
        """A quantity summed along the curve, in positives and in negatives. None counts rows."""
        sums = sum_by_cell(self.steps * 2 + self.positive, by_row, 2 * self.step_count)
        return cumulative(sums[1::2]), cumulative(sums[::2])


def sum_by_cell(cell_of: Ints, weights: Totals | None, cell_count: int = 0) -> Totals:
    """Whole weights give whole sums."""
    sums = np.bincount(cell_of, weights, cell_count)
    if weights is not None and is_fractional(weights):
        return sums
    return sums.astype(np.int64, copy=False)
