"""Long tables as an xlsx workbook, with the prediction as a live formula."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from roc_app.core.analysis import Analysis
from roc_app.core.tables import ResultTable
from roc_app.data.cells.measurements import is_plain_measurement
from roc_app.data.table import Column
from roc_app.errors import InputError
from roc_app.output.live_prediction import FormulaOfRow, LivePrediction
from roc_app.output.long_tables import FIRST_USER_COLUMN, LongTable
from roc_app.output.paper_sheet import add_paper_sheet
from roc_app.output.sheet_cells import (
    Cell,
    FixedNumber,
    Formula,
    column_width,
    measurement_cells,
    stored_cells,
)
from roc_app.progress import Progress
from roc_app.storage.drafts import draft_in

SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384
MAX_CELLS = 100_000_000
# A larger workbook keeps its sheets in scratch files while it is written.
IN_MEMORY_CELLS = 250_000
# The rows that decide the columns' widths.
SAMPLE_ROWS = 200
# The most that a spreadsheet's number format can show.
MOST_DECIMALS = 30
# What XlsxWriter returns when it has cut a text short.
_TRUNCATED = -2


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
    leading: Mapping[str, ResultTable],
    tables: list[LongTable],
    rows: LongTable | None,
    analysis: Analysis,
    file: BinaryIO,
    progress: Progress,
) -> None:
    """`leading` are by their sheets' names. `rows` are the user's own, which get the formulas."""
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
    # The scratch files hold the user's rows, so they go where the user chose to put those.
    with draft_in(Path(file.name).parent) as scratch:
        packed = _pack(leading, contents, scratch, progress)
    file.write(packed)


def _pack(
    leading: Mapping[str, ResultTable], contents: list[_Content], scratch: Path, progress: Progress
) -> memoryview:
    cells = sum(content.size for content in contents)
    if cells <= IN_MEMORY_CELLS:
        options: dict[str, object] = {"in_memory": True}
    else:
        scratch.mkdir()
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
    packed = io.BytesIO()
    book = Workbook(packed, options)
    try:
        for name, table in leading.items():
            add_paper_sheet(book, name, table)
        done = 0
        for content in contents:
            _add_sheets(book, content, _part_of(progress, done / cells, content.size / cells))
            done += content.size
        book.close()
    except FileCreateError as error:
        # The OSError inside it says why.
        raise error.args[0] from None
    finally:
        _close_scratch_files(book)
    return packed.getbuffer()


def _close_scratch_files(book: Workbook) -> None:
    """XlsxWriter leaves them open when a save stops early, and Windows removes no open file."""
    for sheet in book.worksheets():
        if sheet.row_data_fh:
            with suppress(OSError):
                sheet.row_data_fh.close()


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


def _add_sheets(book: Workbook, content: _Content, progress: Progress) -> None:
    """A table too long for one sheet goes on in the next."""
    table = content.table
    rows = _rows(content, progress)
    sample = list(islice(rows, SAMPLE_ROWS))
    widths = [column_width(cells) for cells in zip(table.headings, *sample, strict=True)]
    rows = chain(sample, rows)
    bold = book.add_format({"bold": True})
    decimal_formats = [
        book.add_format({"num_format": f"{0:.{decimals}f}"})
        for decimals in range(MOST_DECIMALS + 1)
    ]
    for page in range(1, math.ceil(table.length / SHEET_ROWS) + 1):
        sheet = book.add_worksheet(table.title if page == 1 else f"{table.title} {page}")
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(table.headings):
            sheet.set_column(column, column, widths[column])
            _write_text(sheet, 0, column, heading, bold)
        for row, cells in enumerate(islice(rows, SHEET_ROWS), 1):
            _write_row(sheet, row, cells, decimal_formats)


def _write_row(
    sheet: Worksheet, row: int, cells: Sequence[Cell], decimal_formats: Sequence[Format]
) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, float):
            sheet.write_number(row, column, cell)
        elif isinstance(cell, FixedNumber):
            sheet.write_number(row, column, cell.value, decimal_formats[cell.decimals])
        elif isinstance(cell, str):
            _write_text(sheet, row, column, cell)
        elif isinstance(cell, Formula):
            sheet.write_formula(row, column, cell.text, None, cell.result)


def _write_text(
    sheet: Worksheet, row: int, column: int, text: str, style: Format | None = None
) -> None:
    if sheet.write_string(row, column, text, style) == _TRUNCATED:
        raise InputError(
            "A cell is longer than a workbook allows (32,767 characters). Save as CSV."
        )


def _rows(content: _Content, progress: Progress) -> Iterator[Sequence[Cell]]:
    for start, columns in content.table.blocks():
        progress(start / content.table.length)
        block = []
        for position, column in enumerate(columns):
            if position in content.formulas:
                block.append(_formula_cells(column, content.formulas[position], start))
            elif position in content.measurements:
                block.append(measurement_cells(column))
            else:
                block.append(stored_cells(column))
        yield from zip(*block, strict=True)


def _formula_cells(results: Column, formula: FormulaOfRow, start: int) -> list[Cell]:
    cells: list[Cell] = []
    for row, result in enumerate(results.values(), start):
        # Spreadsheets count from 1, and the headings come first.
        row_in_sheet = row % SHEET_ROWS + 2
        cells.append(Formula(formula(row, row_in_sheet), "" if result is None else result))
    return cells
