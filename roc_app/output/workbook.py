"""Long tables as an xlsx workbook, with the prediction as a live formula."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import BinaryIO

from roc_app.core.analysis import Analysis
from roc_app.data.measurements import SPREADSHEET_DIGITS, is_plain_measurement, plain_numbers
from roc_app.data.table import Column
from roc_app.errors import InputError
from roc_app.output.live_prediction import FormulaOfRow, LivePrediction
from roc_app.output.long_tables import FIRST_USER_COLUMN, LongTable
from roc_app.output.xlsx import Cell, FixedNumber, Formula, Package
from roc_app.progress import Progress

SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384
MAX_CELLS, HUGE_CELLS = 100_000_000, 10_000_000
# The rows that decide the columns' widths, and the limits of those in characters.
SAMPLE_ROWS, NARROWEST, WIDEST = 200, 9, 44
# From here on, a spreadsheet shows a whole number as 1.23E+11 unless it is told otherwise.
LONG_NUMBER = 1e11


@dataclass(frozen=True)
class _Content:
    """A table, and the positions of its columns that are not written as they are."""

    table: LongTable
    formulas: Mapping[int, FormulaOfRow] = field(default_factory=dict)
    # A text file's measurements, which become numbers.
    measurements: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return self.table.length * len(self.table.headings)


def write_workbook(
    tables: list[LongTable],
    rows: LongTable | None,
    analysis: Analysis,
    file: BinaryIO,
    progress: Progress,
) -> None:
    """`rows` is the table of the user's own rows, which gets the formulas."""
    contents = [_Content(table) for table in tables]
    if rows:
        live = LivePrediction(analysis, rows)
        contents.append(_Content(live.inputs()))
        contents.append(_Content(live.rows(), live.formulas, _measurements(analysis, progress)))
    cells = sum(content.size for content in contents)
    if cells > MAX_CELLS or any(len(c.table.headings) > SHEET_COLUMNS for c in contents):
        raise InputError(
            f"That is too much for a workbook (the limits are {MAX_CELLS:,} cells and "
            f"{SHEET_COLUMNS:,} columns). Save each table as CSV."
        )
    with closing(Package(is_huge=cells > HUGE_CELLS)) as package:
        done = 0
        for content in contents:
            _add_sheets(package, content, _part_of(progress, done / cells, content.size / cells))
            done += content.size
        # In one go at the end, so that a kill leaves no rows in a half-written file either.
        file.write(package.finish())


def _measurements(analysis: Analysis, progress: Progress) -> frozenset[int]:
    table = analysis.table
    scores = {score.column for score in analysis.spec.scores}
    positions = set()
    for position, column in enumerate(table.columns, FIRST_USER_COLUMN):
        progress(0)
        if is_plain_measurement(table, column, is_score=column.name in scores):
            positions.add(position)
    return frozenset(positions)


def _part_of(progress: Progress, start: float, share: float) -> Progress:
    return lambda done: progress(start + done * share)


def _add_sheets(package: Package, content: _Content, progress: Progress) -> None:
    """A table too long for one sheet goes on in the next."""
    table = content.table
    rows = _rows(content, progress)
    sample = list(islice(rows, SAMPLE_ROWS))
    widths = [_width(cells) for cells in zip(table.headings, *sample, strict=True)]
    rows = chain(sample, rows)
    for page, start in enumerate(range(0, table.length, SHEET_ROWS), 1):
        title = table.title if page == 1 else f"{table.title} {page}"
        length = min(SHEET_ROWS, table.length - start)
        package.add_sheet(title, table.headings, widths, length, islice(rows, length))


def _rows(content: _Content, progress: Progress) -> Iterator[Sequence[Cell]]:
    for start, columns in content.table.blocks():
        progress(start / content.table.length)
        block = []
        for position, column in enumerate(columns):
            if position in content.formulas:
                block.append(_formula_cells(column, content.formulas[position], start))
            elif position in content.measurements:
                block.append(_measurement_cells(column))
            else:
                block.append(_stored_cells(column))
        yield from zip(*block, strict=True)


def _formula_cells(results: Column, formula: FormulaOfRow, start: int) -> list[Cell]:
    cells: list[Cell] = []
    for row, result in enumerate(results.values(), start):
        # Spreadsheets count from 1, and the headings come first.
        row_in_sheet = row % SHEET_ROWS + 2
        cells.append(Formula(formula(row, row_in_sheet), "" if result is None else result))
    return cells


def _measurement_cells(column: Column) -> list[Cell]:
    numbers, decimals = plain_numbers(column.texts)
    return [
        text if number is None else FixedNumber(number, places)
        for text, number, places in zip(column.texts.to_pylist(), numbers, decimals, strict=True)
    ]


def _stored_cells(column: Column) -> list[Cell]:
    return [
        _large_number(cell) if isinstance(cell, float) and abs(cell) >= LONG_NUMBER else cell
        for cell in column.values()
    ]


def _large_number(number: float) -> Cell:
    if math.isinf(number):
        return str(number)
    if number.is_integer() and abs(number) < 10**SPREADSHEET_DIGITS:
        return FixedNumber(number, 0)
    return number


def _width(cells: Sequence[Cell]) -> int:
    longest = max(len(_shown(cell)) for cell in cells)
    return min(max(longest + 2, NARROWEST), WIDEST)


def _shown(cell: Cell) -> str:
    if isinstance(cell, FixedNumber):
        return f"{cell.value:.{cell.decimals}f}"
    if isinstance(cell, Formula):
        return str(cell.result)
    return "" if cell is None else str(cell)
