"""The rows that the Data page lists, in their order, and their cells. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from roc_app.arrays import Bools, Ints
from roc_app.core.fates import USED, Fates
from roc_app.core.row_lists import RowList
from roc_app.data.table import Column, Table
from roc_app.gui.data_page.facts import rows_in_order

# One of RowList's ways to write a column's cells: as they are shown, whole or pasted.
Writer = Callable[[RowList, int, Ints], list[str]]


class Which(Enum):
    ALL = "All"
    USED = "Used"
    DEVELOPMENT = "Development"
    VALIDATION = "Validation"
    LEFT_OUT = "Left out"


class Remark(Enum):
    """A column that the app puts before the user's own."""

    SIDE = "Used for"
    WHY = "Why left out"


def counts_of(fates: Fates) -> dict[Which, int]:
    """The ways to choose among these rows, each with the number that it lists."""
    used = {Which.USED: fates.used}
    if fates.held_out is not None:
        held_out = int(np.count_nonzero(_is_listed(fates, Which.VALIDATION)))
        used = {Which.DEVELOPMENT: fates.used - held_out, Which.VALIDATION: held_out}
    return {Which.ALL: fates.total, **used, Which.LEFT_OUT: fates.left_out}


def _is_listed(fates: Fates, which: Which) -> Bools:
    """For each of the table's rows, and a choice among those that are used."""
    is_used: Bools = fates.codes == USED
    if fates.held_out is None or which is Which.USED:
        return is_used
    return is_used & (fates.held_out if which is Which.VALIDATION else ~fates.held_out)


@dataclass(frozen=True)
class Sorting:
    column: str
    descending: bool


class _Cells:
    """One table's cells, by the name of their column."""

    def __init__(self, table: Table, prepared: Table) -> None:
        # The rows that a step left out show the names that later steps gave to their levels.
        renamings = {
            name: column.renamings
            for column in prepared.columns
            for name in (*column.former_names, column.name)
        }
        columns = list(table.columns)
        for at, column in enumerate(columns):
            if (wanted := renamings.get(column.name, ())) != column.renamings:
                columns[at] = replace(column, renamings=wanted)
        self._rows = RowList(table, columns)
        # A RowList's first column is the row's number.
        self._index_of = {name: index for index, name in enumerate(table.names, 1)}

    def texts(self, column: Column, rows: Ints, write: Writer) -> list[str]:
        """Empty for a column that a later step made."""
        names = (name for name in (column.name, *column.former_names) if name in self._index_of)
        if (name := next(names, None)) is None:
            return [""] * len(rows)
        return write(self._rows, self._index_of[name], rows)


@dataclass(frozen=True, eq=False)
class Listing:
    fates: Fates
    # As Fates knows them. None is all of the table's, in its order.
    rows: Ints | None = None
    _cells: dict[Table, _Cells] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, fates: Fates, which: Which, sorting: Sorting | None) -> "Listing":
        table = fates.table
        if sorting:
            rows = rows_in_order(table, table.column(sorting.column), sorting.descending)
        elif which is Which.ALL and not table.rows_outside:
            return cls(fates)
        else:
            rows = np.arange(len(table))
        if which not in (Which.ALL, Which.LEFT_OUT):
            return cls(fates, rows[_is_listed(fates, which)[rows]])
        if which is Which.LEFT_OUT:
            rows = rows[fates.codes[rows] != USED]
        if sorting:
            return cls(fates, np.concatenate([rows, ~np.arange(table.rows_outside)]))
        return cls(fates, fates.with_rows_outside(rows))

    @property
    def table(self) -> Table:
        return self.fates.table

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    def row(self, position: int) -> int:
        return position if self.rows is None else int(self.rows[position])

    def rows_at(self, positions: Ints) -> Ints:
        return positions if self.rows is None else self.rows[positions]

    def numbers(self, positions: Ints) -> list[str]:
        return [str(self.fates.number(row)) for row in self.rows_at(positions).tolist()]

    def _remarks(self, remark: Remark, positions: Ints) -> list[str]:
        of_row = self.fates.side if remark is Remark.SIDE else self.fates.reason
        return [of_row(row) for row in self.rows_at(positions).tolist()]

    def cells(self, column: Column | Remark, positions: Ints, write: Writer) -> list[str]:
        if isinstance(column, Remark):
            return self._remarks(column, positions)
        texts = [""] * len(positions)
        # By the table that holds a row: its places among the texts, and its positions there.
        wanted: dict[Table, dict[int, int]] = {}
        for place, row in enumerate(self.rows_at(positions).tolist()):
            if found := self.fates.cells_of(row):
                wanted.setdefault(found[0], {})[place] = found[1]
        for source, rows in wanted.items():
            if source not in self._cells:
                self._cells[source] = _Cells(source, self.table)
            read = self._cells[source].texts(column, np.array(list(rows.values())), write)
            for place, text in zip(rows, read, strict=True):
                texts[place] = text
        return texts
