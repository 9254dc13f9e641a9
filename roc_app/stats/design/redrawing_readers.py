"""A bootstrap that redraws both the readers and the cases."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.stats.counts import cumulative
from roc_app.stats.design.redrawing import sum_in_each
from roc_app.stats.design.rows import Cells, Draw
from roc_app.stats.design.units import renumbered


class Readings:
    """Those of one class. Each counts as often as its reader was drawn, times its case."""

    def __init__(self, group: Cells, reader: Ints, case: Ints, weights: Floats | None) -> None:
        self.group = group
        self.reader = reader[group.rows]
        self.case = renumbered(case[group.rows])
        self.weights = 1 if weights is None else weights[group.rows]

    def draw(self, random: np.random.Generator, readers: Ints) -> Draw:
        """`readers` has how often each replicate drew each reader."""
        case_count = int(self.case.max()) + 1
        cases = np.zeros((len(readers), case_count), dtype=np.int64)
        times = np.zeros((len(readers), len(self.case)), dtype=np.int64)
        # Where readings are missing, the drawn readers may have read none of the drawn cases.
        while len(empty := np.flatnonzero(~times.any(axis=1))):
            cases[empty] = _times_drawn(random, len(empty), case_count)
            times[empty] = readers[empty][:, self.reader] * cases[empty][:, self.case]
        return Draw(cumulative(self._totals(times)), partial(self._undrawn, readers, cases))

    def _undrawn(self, readers: Ints, cases: Ints) -> Floats:
        """New cases read by new readers, unless there is only one reader."""
        is_new = cases[:, self.case] == 0
        if readers.shape[1] > 1:
            is_new &= readers[:, self.reader] == 0
        return self._totals(is_new.astype(np.int64)).astype(float)

    def _totals(self, times: Ints) -> Totals:
        cell_of = np.broadcast_to(self.group.cell_of, times.shape)
        return sum_in_each(cell_of, (times * self.weights).ravel(), len(self.group.totals))


def redraw(
    classes: Sequence[Readings], reader_count: int, random: np.random.Generator, replicates: int
) -> list[Draw]:
    readers = _times_drawn(random, replicates, reader_count)
    return [readings.draw(random, readers) for readings in classes]


def _times_drawn(random: np.random.Generator, replicates: int, count: int) -> Ints:
    return sum_in_each(random.integers(count, size=(replicates, count)), None, count)
