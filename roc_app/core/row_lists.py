"""Rows of the user's file: those in a cell of the 2x2 table, those left out, or all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.marker import Marker
from roc_app.data.measurements import is_numeral, measurement_mark, with_decimal_mark
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text

LEFT_OUT = "left out"


@dataclass(frozen=True, eq=False)
class RowList:
    table: Table
    # The columns to show after the row's number.
    columns: Sequence[Column]
    # Rows of the table, or None for all. -1 stands for the first row outside it, -2 for the next.
    rows: Ints | None = None
    # For rows left out: each one's position in `reasons`, which holds (reason, column).
    reason_of: Ints | None = None
    reasons: Sequence[tuple[str, str]] = ()
    # The name of the column that is known to hold scores.
    score: str | None = None
    # What measurement_mark gave for each column so far. It reads the whole column.
    _marks: dict[Column, str | None] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    @property
    def headings(self) -> list[str]:
        why = [] if self.reason_of is None else ["Why", "Column", "Cell"]
        return ["Row", *why, *(column.name for column in self.columns)]

    def cells(self, index: int, positions: Ints) -> list[str]:
        return self._cells(index, positions, _shown)

    def pasted_cells(self, index: int, positions: Ints, decimal_mark: str) -> list[str]:
        """The user's cells as they are, but for the decimal mark of those that are numbers."""

        def pasted(column: Column, row: int) -> str:
            cell = column.slice(row, row + 1).values()[0]
            if isinstance(cell, float):
                return with_decimal_mark(number_text(cell), ".", decimal_mark)
            text = (cell or "").strip()
            written = self._mark_of(column) if is_numeral(text) else None
            if written is None or written == decimal_mark:
                return text
            return with_decimal_mark(text, written, decimal_mark)

        return self._cells(index, positions, pasted)

    def _mark_of(self, column: Column) -> str | None:
        if column not in self._marks:
            is_score = column.name == self.score
            self._marks[column] = measurement_mark(self.table, column, is_score=is_score)
        return self._marks[column]

    def _cells(self, index: int, positions: Ints, write: Callable[[Column, int], str]) -> list[str]:
        table = self.table
        rows = (positions if self.rows is None else self.rows[positions]).tolist()
        first = 1 if self.reason_of is None else 4
        if index >= first:
            column = self.columns[index - first]
            return ["" if row < 0 else write(column, row) for row in rows]
        if index == 0:
            return [
                str(table.row_numbers_outside[~row] if row < 0 else table.row_numbers[row])
                for row in rows
            ]
        assert self.reason_of is not None
        reasons = [self.reasons[reason] for reason in self.reason_of[positions].tolist()]
        if index < 3:
            return [reason[index - 1] for reason in reasons]

        def cell_at_fault(row: int, name: str) -> str:
            if row < 0:
                return table.set_aside[~row].cell if ~row < len(table.set_aside) else ""
            at_fault = table.find(name)
            return "" if at_fault is None else write(at_fault, row)

        return [cell_at_fault(row, name) for row, (_, name) in zip(rows, reasons, strict=True)]


def _shown(column: Column, row: int) -> str:
    cell = column.cell(row)
    return f"{cell} ({column.labels[cell]})" if cell in column.labels else cell


def list_rows(marker: Marker, which: str, cutoff: float | None) -> RowList:
    """`which` is LEFT_OUT or a cell of the 2x2 table."""
    table, in_use = marker.cohort.table, (marker.cohort.outcome, marker.name)
    columns = sorted(table.columns, key=lambda column: column.name not in in_use)
    if which != LEFT_OUT:
        return RowList(table, columns, marker.rows_in_cell(which, cutoff), score=marker.name)
    groups = [(g.reason, g.column, g.rows) for g in marker.left_out]
    groups += [(row.reason, "", np.array([~index])) for index, row in enumerate(table.set_aside)]
    first = len(table.set_aside)
    for removed in table.removed:
        end = first + len(removed.row_numbers)
        groups.append((removed.reason, "", ~np.arange(first, end)))
        first = end
    rows = np.concatenate([np.empty(0, dtype=np.int64), *(members for _, _, members in groups)])
    reason_of = np.arange(len(groups)).repeat([len(members) for _, _, members in groups] or 0)
    order = np.argsort(np.where(rows < 0, len(table) + ~rows, rows), kind="stable")
    reasons = [group[:2] for group in groups]
    return RowList(table, columns, rows[order], reason_of[order], reasons, score=marker.name)
