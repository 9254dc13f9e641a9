"""One sheet of a workbook, from its cells to a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain, islice

import numpy as np
from python_calamine import CalamineSheet

from roc_app.arrays import Floats
from roc_app.data import limits
from roc_app.data.formats.sheet_marks import SheetMarks
from roc_app.data.layouts.assembly import assemble
from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.layout import Rows, find_layout, rows_in_head
from roc_app.data.layouts.other_rows import only_observations
from roc_app.data.options import KEEP, SKIP, ReadOptions
from roc_app.data.table import Column, Table
from roc_app.data.words import UNCALCULATED, count_of
from roc_app.errors import Answer, InputError, Question
from roc_app.progress import Progress

# Cells turned into Python values between two looks at Cancel.
BLOCK_CELLS = 100_000
# The significant digits that a spreadsheet shows and compares.
DIGITS = 15
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(-8, DIGITS + 1)])
# What gives a number from each of those powers on DIGITS digits before the point. Each is exact.
_SCALES = np.array([float(10**power) for power in range(DIGITS + 7, -1, -1)])
_ODS_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")

# A list of cells for each column.
Grid = list[list[object]]


@dataclass(frozen=True)
class Sheet:
    # With every row under the header.
    table: Table
    above_header: Rows
    extent: CellRange
    hidden_rows: Sequence[range] | None

    def observations(self, options: ReadOptions) -> Table:
        table = only_observations(self.table, self.above_header, self.extent, options)
        if self.hidden_rows is None and options.hidden_rows == SKIP:
            raise InputError("Hidden rows cannot be told in this format. Save it as xlsx.")
        return _settle_hidden(table, self.hidden_rows or (), options)


def read_sheet(
    sheet: CalamineSheet, marks: SheetMarks, is_ods: bool, options: ReadOptions, progress: Progress
) -> Sheet:
    cells = CellRange.parse(options.cell_range)
    grid = _read_grid(sheet, is_ods, progress)
    _mark_uncalculated(grid, marks.uncalculated)
    merged = marks.merged if is_ods else _merged_ranges(sheet)
    head_end = min(rows_in_head(options), cells.bottom or limits.MAX_ROWS)
    top = [_column(column[cells.top : head_end]) for column in grid[cells.columns]]
    head = list(zip(*(column.cells() for column in top), strict=True))
    layout = find_layout(head, options if head else ReadOptions())
    first_data = cells.top + layout.first_data
    if options.fills_merged:
        _fill_merged(grid, merged, first_data)
    body = [_column(column[first_data : cells.bottom]) for column in grid[cells.columns]]
    in_head = [block.within(cells) for block in merged if block.top < first_data]
    table = assemble(head, layout, body, replace(options, sheet=sheet.name), in_head)
    extent = replace(cells, right=cells.right or len(grid))
    return Sheet(table, head[: layout.header or 0], extent, marks.hidden_rows)


def _read_grid(sheet: CalamineSheet, is_ods: bool, progress: Progress) -> Grid:
    """From the cell A1 on."""
    if sheet.start is None or sheet.end is None:
        return []
    height = sheet.end[0] + 1
    # iter_rows begins at the sheet's first row, but at its first column that is in use.
    stream = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    columns: Grid = [[] for _ in range(sheet.width)]
    # Flattened, as a list kept for each row would keep the garbage collector busy.
    while block := list(chain.from_iterable(islice(stream, BLOCK_CELLS // sheet.width + 1))):
        for position, column in enumerate(columns):
            cells = block[position :: sheet.width]
            column += map(_with_long_duration, cells) if is_ods else cells
        progress(0.5 + 0.4 * len(columns[0]) / height)
    unused: Grid = [[None] * height for _ in range(sheet.start[1])]
    return unused + columns


def _with_long_duration(cell: object) -> object:
    """calamine leaves an OpenDocument time of over 24 hours as it is stored: PT26H30M00S."""
    if not isinstance(cell, str) or not (match := _ODS_DURATION.fullmatch(cell)):
        return cell
    sign, hours, minutes, seconds = match.groups()
    duration = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    return -duration if sign else duration


def _mark_uncalculated(grid: Grid, rows_by_column: dict[int, list[int]]) -> None:
    if not rows_by_column:
        return
    # calamine takes these cells for empty, so they may lie past its last row or column.
    height = max(*map(len, grid), *(max(rows) + 1 for rows in rows_by_column.values()), 0)
    width = max(len(grid), max(rows_by_column) + 1)
    limits.check_shape(height, width)
    grid += [[] for _ in range(width - len(grid))]
    for position, column in enumerate(grid):
        column += [None] * (height - len(column))
        for row in rows_by_column.get(position, ()):
            column[row] = UNCALCULATED


def _merged_ranges(sheet: CalamineSheet) -> list[CellRange]:
    return [
        CellRange(top, last_row + 1, left, last_column + 1)
        for (top, left), (last_row, last_column) in sheet.merged_cell_ranges
    ]


def _fill_merged(grid: Grid, merged: Sequence[CellRange], first_row: int) -> None:
    """A label that is merged down a column stands for each row that it spans."""
    for block in merged:
        if block.top >= first_row and block.left < len(grid):
            column = grid[block.left]
            if spanned := column[block.rows]:
                column[block.rows] = [spanned[0]] * len(spanned)


def _column(cells: Sequence[object]) -> Column:
    column = Column.from_cells(cells)
    if column.numbers is None:
        return column
    return replace(column, numbers=as_shown(column.numbers))


def as_shown(numbers: Floats) -> Floats:
    """To DIGITS digits. The file holds 0.3 - 0.1 as 0.19999999999999998, which is not 0.2."""
    rounded = numbers.copy()
    fractions = np.flatnonzero(np.abs(numbers - np.rint(numbers)) > 0)
    values = numbers[fractions]
    magnitude = np.searchsorted(_POWERS_OF_TEN, np.abs(values), side="right") - 1
    scale = _SCALES[magnitude.clip(0, len(_SCALES) - 1)]
    scaled = values * scale
    whole = np.rint(scaled)
    rounded[fractions] = whole / scale
    # The product is rounded itself, so where it lands on a half, only the digits can tell.
    unsure = (np.abs(scaled - whole) == 0.5) | (magnitude < 0) | (magnitude >= len(_SCALES))
    rounded[fractions[unsure]] = [float(f"{value:.{DIGITS}g}") for value in values[unsure].tolist()]
    return rounded


def _settle_hidden(table: Table, hidden_rows: Sequence[range], options: ReadOptions) -> Table:
    if not hidden_rows or not len(table):
        return table
    in_sheet = np.zeros(table.row_numbers[-1], dtype=bool)
    for rows in hidden_rows:
        in_sheet[rows.start : rows.stop] = True
    hidden = in_sheet[table.row_numbers - 1]
    count = int(hidden.sum())
    if not count:
        return table
    if options.hidden_rows is None and not options.asks_nothing:
        raise Question(
            f"The sheet “{table.found.sheet}” has {count_of(count, 'hidden row')} among its "
            f"{len(table):,}, from row {table.row_numbers[hidden.argmax()]} on, as a filter leaves "
            "them. Do they count?",
            [
                Answer.of("Only the visible rows", hidden_rows=SKIP),
                Answer.of("All rows", hidden_rows=KEEP),
            ],
            choice="hidden_rows",
        )
    is_skipped = options.hidden_rows == SKIP
    if is_skipped and count == len(table):
        raise InputError("All its rows are hidden. Keep them, or clear the filter.")
    described = f"{count_of(count, 'hidden row')} {'left out' if is_skipped else 'included'}"
    table = replace(table, description=(*table.description, described))
    return table.leaving_out(hidden, "hidden in the workbook") if is_skipped else table
