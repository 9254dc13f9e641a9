"""Rows of the user's file: those in a cell of the 2x2 table, or all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from roc_app.arrays import Ints
from roc_app.core.marker import Marker
from roc_app.data.cells.level_names import new_names
from roc_app.data.cells.measurements import is_numeral, measurement_mark, with_decimal_mark
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text

# The significant digits that are shown of a number that a step worked out.
SHOWN_DIGITS = 7


@dataclass(frozen=True, eq=False)
class RowList:
    table: Table
    # The columns to show after the row's number.
    columns: Sequence[Column]
    # Rows of the table, or None for all.
    rows: Ints | None = None
    # The name of the column that is known to hold scores.
    score: str | None = None
    # What measurement_mark gave for each column so far. It reads the whole column.
    _marks: dict[Column, str | None] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    @property
    def headings(self) -> list[str]:
        return ["Row", *(column.heading for column in self.columns)]

    def cells(self, index: int, positions: Ints) -> list[str]:
        return self._cells(index, positions, _shown)

    def whole_cells(self, index: int, positions: Ints) -> list[str]:
        """With every digit of a number that a step worked out."""
        return self._cells(index, positions, _in_full)

    def pasted_cells(self, index: int, positions: Ints, decimal_mark: str) -> list[str]:
        """The user's cells as they are, but for the decimal mark of those that are numbers."""

        def pasted(column: Column, rows: Ints) -> list[str]:
            return [paste(column, cell) for cell in column.take(rows).values()]

        def paste(column: Column, cell: float | str | None) -> str:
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

    def _cells(
        self, index: int, positions: Ints, write: Callable[[Column, Ints], list[str]]
    ) -> list[str]:
        rows = positions if self.rows is None else self.rows[positions]
        if index == 0:
            return [str(self.table.row_numbers[row]) for row in rows]
        column = self.columns[index - 1]
        cells = write(column, rows)
        if not column.renamings or not cells:
            return cells
        names = new_names(self.table, column.take(rows)).to_pylist()
        return [name or cell for name, cell in zip(names, cells, strict=True)]


def shortened(number: float) -> float:
    """A ratio's 17 digits would hide the columns beside it. No digit before the point is lost."""
    if abs(number) >= 10**SHOWN_DIGITS:
        return round(number, 0)
    return float(f"{number:.{SHOWN_DIGITS}g}")


def _shown(column: Column, rows: Ints) -> list[str]:
    """A cell that the file stored stays as it is."""
    if column.is_derived and not column.labels:
        return [
            number_text(shortened(cell)) if isinstance(cell, float) else cell or ""
            for cell in column.take(rows).values()
        ]
    return _in_full(column, rows)


def _in_full(column: Column, rows: Ints) -> list[str]:
    labels, cells = column.labels, column.take(rows).cells()
    return [f"{cell} ({labels[cell]})" if cell in labels else cell for cell in cells]


def list_rows(marker: Marker, cell: str, cutoff: float | None) -> RowList:
    """Those in a cell of the 2x2 table, with the outcome and the score first."""
    table = marker.cohort.table
    in_use = (marker.cohort.outcome, marker.column.name)
    columns = sorted(table.columns, key=lambda column: column.name not in in_use)
    return RowList(table, columns, marker.rows_in_cell(cell, cutoff), score=marker.column.name)
