"""A bootstrap that redraws both the readers and the cases."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.design.redrawing import InCellOrder
from roc_app.stats.design.rows import Cells, Draw
from roc_app.stats.design.shared_draws import times_drawn
from roc_app.stats.design.units import renumbered


class Readings:
    """Those of one class. Each counts as often as its reader was drawn, times its case."""

    def __init__(self, group: Cells, reader: Ints, case: Ints, weights: Floats | None) -> None:
        self.group = InCellOrder(group)
        self.reader = reader[self.group.rows]
        self.case = renumbered(case[self.group.rows])
        self.case_count = int(self.case.max(initial=-1)) + 1
        self.weights = None if weights is None else weights[self.group.rows]

    def draw(self, random: np.random.Generator, readers: Ints) -> Draw:
        """`readers` has how often each replicate drew each reader."""
        by_reader = readers.take(self.reader, axis=1)
        by_case = self._draw_cases(random, len(readers))
        running = self.group.running(by_reader * by_case, self.weights)
        # Where readings are missing, the drawn readers may have read none of the drawn cases.
        while len(empty := np.flatnonzero(running[:, -1] == 0)):
            by_case[empty] = self._draw_cases(random, len(empty))
            running[empty] = self.group.running(by_reader[empty] * by_case[empty], self.weights)
        has_several = readers.shape[1] > 1
        return Draw(running, partial(self._undrawn, by_reader if has_several else 0, by_case))

    def _draw_cases(self, random: np.random.Generator, replicates: int) -> Ints:
        """How often each replicate drew each reading's case."""
        return times_drawn(random, replicates, self.case_count).take(self.case, axis=1)

    def _undrawn(self, by_reader: Ints | int, by_case: Ints) -> Floats:
        """New cases read by new readers, unless there is only one reader."""
        return self.group.totals((by_case == 0) & (by_reader == 0), self.weights)


def redraw(
    classes: Sequence[Readings], reader_count: int, random: np.random.Generator, replicates: int
) -> list[Draw]:
    readers = times_drawn(random, replicates, reader_count)
    return [readings.draw(random, readers) for readings in classes]
