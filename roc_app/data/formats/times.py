"""Dates and times, which statistics packages store as counts from a day of their choosing."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from roc_app.arrays import Floats
from roc_app.data.table import Column

MILLISECOND, SECOND, DAY = timedelta(milliseconds=1), timedelta(seconds=1), timedelta(days=1)
IMPOSSIBLE = "impossible date"


@dataclass(frozen=True)
class Clock:
    unit: timedelta
    # None where the counts are durations.
    start: datetime | None = None
    shows_time: bool = True

    def column(self, counts: Floats) -> Column:
        distinct, positions = np.unique(counts, return_inverse=True)
        return Column.from_cells([self._cell(count) for count in distinct.tolist()]).take(positions)

    def _cell(self, count: float) -> object:
        if math.isnan(count):
            return None
        try:
            if self.start is None:
                return count * self.unit
            moment = self.start + count * self.unit
        except OverflowError:
            return IMPOSSIBLE
        return moment if self.shows_time else moment.date()
