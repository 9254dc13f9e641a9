"""What became of each row of a file: used, or left out for a reason."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from roc_app.arrays import Bools, Ints
from roc_app.core.cohort import Cohort
from roc_app.core.marker import Marker
from roc_app.data.table import Removed, Table

USED = 0
KEPT_BACK = "held out for validation"


def _rows_of(marker: Marker) -> Bools:
    """Which of the table's rows are in its cohort."""
    cohort = marker.cohort.all_modalities or marker.cohort
    is_in = np.zeros(len(cohort.table), dtype=bool)
    is_in[slice(None) if cohort.rows is None else cohort.rows] = True
    return is_in


@dataclass(frozen=True, eq=False)
class Fates:
    """A row is known by its position in the table. -1 is the first row outside it, -2 the next."""

    table: Table
    # For each of the table's rows, a position in `reasons`.
    codes: NDArray[np.uint8]
    reasons: Sequence[str]
    used: int
    # For each of the table's rows, where some of them are held out for validation.
    held_out: Bools | None = None

    @classmethod
    def of(
        cls, table: Table, markers: Sequence[Marker] = (), kept_back: Cohort | None = None
    ) -> "Fates":
        """`markers` are one score, judged on each part of this table. With none, all is used.

        Of two parts, the first is the development data and the second is held out.
        """
        codes = np.zeros(len(table), dtype=np.uint8)
        if not markers:
            return cls(table, codes, [""], len(table))
        # Only such a row is in no cohort and has no reason on record.
        reasons = ["", "a count of zero"]
        codes[:] = 1
        for marker in markers:
            codes[_rows_of(marker)] = USED
            for group in marker.left_out:
                if group.in_words not in reasons:
                    reasons.append(group.in_words)
                codes[group.rows] = reasons.index(group.in_words)
        if kept_back is not None:
            codes[kept_back.every_row] = len(reasons)
            reasons.append(KEPT_BACK)
        held_out = _rows_of(markers[1]) if len(markers) == 2 else None
        return cls(table, codes, reasons, len(table) - int(np.count_nonzero(codes)), held_out)

    @property
    def total(self) -> int:
        return len(self.table) + self.table.rows_outside

    @property
    def left_out(self) -> int:
        return self.total - self.used

    @property
    def every_reason(self) -> list[str]:
        """With only the first few of those that were set aside."""
        aside = (self.reason(~index) for index in range(min(len(self.table.set_aside), 20)))
        return [*self.reasons, *aside, *(removed.reason for removed in self.table.removed)]

    def is_used(self, row: int) -> bool:
        return row >= 0 and self.codes[row] == USED

    def side(self, row: int) -> str:
        """Of the hold-out. A row that is left out is on neither."""
        if self.held_out is None or not self.is_used(row):
            return ""
        return "validation" if self.held_out[row] else "development"

    def number(self, row: int) -> int:
        """As the file numbers it."""
        return int(
            self.table.row_numbers[row] if row >= 0 else self.table.row_numbers_outside[~row]
        )

    def reason(self, row: int) -> str:
        if row >= 0:
            return self.reasons[int(self.codes[row])]
        if removal := self._removal(row):
            return removal[0].reason
        aside = self.table.set_aside[~row]
        # Where its cells are not at hand, its first one says which row this is.
        is_quoted = aside.cell and self.cells_of(row) is None
        return f"{aside.reason}: {aside.cell}" if is_quoted else aside.reason

    def cells_of(self, row: int) -> tuple[Table, int] | None:
        """The table that holds its cells, if any does, and its position there."""
        if row >= 0:
            return self.table, row
        if removal := self._removal(row):
            removed, place = removal
            if removed.source is None or removed.positions is None:
                return None
            return removed.source, int(removed.positions[place])
        return self.table.cells_aside.get(self.table.set_aside[~row])

    def _removal(self, row: int) -> tuple[Removed, int] | None:
        """For a row outside the table that a step removed: its group, and its place in that."""
        group = int(np.searchsorted(self._group_starts, ~row, side="right")) - 1
        if group < 0:
            return None
        return self.table.removed[group], ~row - int(self._group_starts[group])

    @cached_property
    def _group_starts(self) -> Ints:
        sizes = [len(removed.row_numbers) for removed in self.table.removed]
        return np.cumsum([len(self.table.set_aside), *sizes])

    def with_rows_outside(self, rows: Ints) -> Ints:
        """Each in its place in the file. They come last where the rows are in another order."""
        outside = self.table.row_numbers_outside
        if not len(outside):
            return rows
        order = np.argsort(outside, kind="stable")
        numbers = self.table.row_numbers[rows]
        if (numbers[1:] < numbers[:-1]).any():
            return np.concatenate([rows, ~order])
        return np.insert(rows, np.searchsorted(numbers, outside[order]), ~order)
