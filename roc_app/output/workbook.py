"""Long tables as an xlsx workbook, with the prediction as a live formula.

XlsxWriter takes microseconds over each cell. So it makes only the workbook's frame: the styles,
the leading tables, and each long sheet down to its headings. The rows go in as the frame is copied.
"""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_range

from roc_app.core.analysis import Analysis
from roc_app.core.tables import ResultTable
from roc_app.data.cells.measurements import is_plain_measurement
from roc_app.data.table import Column
from roc_app.errors import InputError
from roc_app.output.live_prediction import LivePrediction
from roc_app.output.long_tables import FIRST_USER_COLUMN, LongTable
from roc_app.output.paper_sheet import add_paper_sheet
from roc_app.output.sheet_cells import Cells, Formula, column_width, measurement_cells, stored_cells
from roc_app.output.sheet_xml import RowWriter, SharedTexts, check_length
from roc_app.progress import Progress

SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384
MAX_CELLS = 100_000_000
# Up to this size a workbook is packed in memory, so that a killed program leaves no rows behind.
IN_MEMORY_CELLS = 250_000
# The rows that decide the columns' widths.
SAMPLE_ROWS = 200
# The most that a spreadsheet's number format can show.
MOST_DECIMALS = 30
# zlib's usual level takes three times as long, for a file that is an eighth smaller.
COMPRESSION = 2
# A larger part needs the zip format's 64-bit extension, which some programs cannot read.
PLAIN_ZIP_BYTES = 2**31 - 1
# The most XML that a number or a text takes in its sheet.
CELL_BYTES = 60
_TEXTS_PART = "xl/sharedStrings.xml"


@dataclass(frozen=True)
class _Content:
    """A table, and the positions of its columns that are not written as they are."""

    table: LongTable
    formulas: Mapping[int, Formula] = field(default_factory=dict)
    # A text file's measurements, which become numbers.
    measurements: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return self.table.length * len(self.table.headings)

    def cells(self, columns: list[Column]) -> list[Cells]:
        return [
            measurement_cells(column) if position in self.measurements else stored_cells(column)
            for position, column in enumerate(columns)
        ]


@dataclass(frozen=True)
class _Sheet:
    content: _Content
    # Which of the table's rows it holds.
    rows: range

    @property
    def most_bytes(self) -> int:
        # Escapes, row numbers and the result lengthen a formula.
        formulas = sum(4 * max(map(len, f.variants)) for f in self.content.formulas.values())
        return len(self.rows) * (CELL_BYTES * (len(self.content.table.headings) + 1) + formulas)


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
    frame = io.BytesIO()
    with Workbook(frame, {"in_memory": True}) as book:
        for name, table in leading.items():
            add_paper_sheet(book, name, table)
        sheets: dict[str, _Sheet] = {}
        number_formats = _number_formats(book)
        for content in contents:
            progress(0)
            sheets |= _add_sheets(book, content, number_formats)
    if cells > IN_MEMORY_CELLS:
        _fill(frame, sheets, file, progress)
    else:
        _fill(frame, sheets, packed := io.BytesIO(), progress)
        file.write(packed.getbuffer())


def _measurements(analysis: Analysis, progress: Progress) -> frozenset[int]:
    table = analysis.table
    scores = {score.column for score in analysis.spec.scores}
    positions = set()
    for position, column in enumerate(table.columns, FIRST_USER_COLUMN):
        progress(0)
        if is_plain_measurement(table, column, is_score=column.name in scores):
            positions.add(position)
    return frozenset(positions)


def _add_sheets(
    book: Workbook, content: _Content, number_formats: list[Format]
) -> dict[str, _Sheet]:
    """By their parts of the archive. A table too long for one sheet goes on in the next."""
    table = content.table
    if not table.length:
        return {}
    check_length(max(map(len, table.headings)))
    sample = content.cells(table.block(np.arange(min(SAMPLE_ROWS, table.length))))
    widths = list(map(column_width, table.headings, sample))
    bold = book.add_format({"bold": True})
    sheets = {}
    for page, start in enumerate(range(0, table.length, SHEET_ROWS), 1):
        sheet = book.add_worksheet(table.title if page == 1 else f"{table.title} {page}")
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(table.headings):
            sheet.set_column(column, column, widths[column])
            sheet.write_string(0, column, heading, bold)
        # XlsxWriter saves only the formats in use, so an empty cell under the headings uses each.
        for column, number_format in enumerate(number_formats):
            sheet.write_blank(1, column, None, number_format)
        rows = range(start, min(start + SHEET_ROWS, table.length))
        sheets[f"xl/worksheets/sheet{len(book.worksheets())}.xml"] = _Sheet(content, rows)
    return sheets


def _number_formats(book: Workbook) -> list[Format]:
    """One for each count of decimals, from 0."""
    patterns = (f"{0:.{decimals}f}" for decimals in range(MOST_DECIMALS + 1))
    return [book.add_format({"num_format": pattern}) for pattern in patterns]


def _take_number_formats(xml: bytes) -> tuple[bytes, list[int]]:
    """The sheet without the empty cells under its headings, and the style that each of them had."""
    before, cells, after = re.split(rb'(<row r="2".*</row>)', xml)
    return before + after, [int(style) for style in re.findall(rb' s="(\d+)"', cells)]


def _fill(
    frame: BinaryIO, sheets: Mapping[str, _Sheet], file: BinaryIO, progress: Progress
) -> None:
    with ZipFile(frame) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    listed = parts.pop(_TEXTS_PART)
    shared_texts = SharedTexts(listed.count(b"<si>"))
    cells = sum(len(sheet.rows) * len(sheet.content.table.headings) for sheet in sheets.values())
    done = 0

    def blocks(sheet: _Sheet, writer: RowWriter) -> Iterator[bytes]:
        nonlocal done
        content = sheet.content
        for start, columns in content.table.blocks(sheet.rows):
            progress(done / cells)
            rows = np.arange(start, start + len(columns[0]))
            # Spreadsheets count from 1, and the headings come first.
            top = start - sheet.rows.start + 2
            yield writer.xml(content.cells(columns), content.formulas, rows, top)
            done += len(rows) * len(columns)

    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=COMPRESSION) as archive:
        for name, xml in parts.items():
            if sheet := sheets.get(name):
                empty, styles = _take_number_formats(_with_extent(xml, sheet))
                rows = blocks(sheet, RowWriter(shared_texts, styles))
                pieces = _inserted(rows, empty, b"</sheetData>")
                _add_part(archive, name, pieces, len(xml) + sheet.most_bytes)
            else:
                archive.writestr(name, xml)
        # The counts are optional, and would be wrong.
        listed = re.sub(rb' count="\d+" uniqueCount="\d+"', b"", listed, count=1)
        texts = list(_inserted(shared_texts.pieces, listed, b"</sst>"))
        _add_part(archive, _TEXTS_PART, texts, sum(map(len, texts)))


def _with_extent(xml: bytes, sheet: _Sheet) -> bytes:
    extent = xl_range(0, 0, len(sheet.rows), len(sheet.content.table.headings) - 1)
    return re.sub(rb'(?<=<dimension ref=")[^"]*', extent.encode(), xml, count=1)


def _inserted(pieces: Iterable[bytes], xml: bytes, before: bytes) -> Iterator[bytes]:
    position = xml.rindex(before)
    return chain([xml[:position]], pieces, [xml[position:]])


def _add_part(archive: ZipFile, name: str, pieces: Iterable[bytes], most_bytes: int) -> None:
    with archive.open(name, "w", force_zip64=most_bytes > PLAIN_ZIP_BYTES) as part:
        _write_behind(pieces, part)


def _write_behind(pieces: Iterable[bytes], part: IO[bytes]) -> None:
    """One piece is compressed while the next is made. Both jobs release the GIL."""
    with ThreadPoolExecutor(1) as compressor:
        writing = compressor.submit(part.write, b"")
        for piece in pieces:
            writing.result()
            writing = compressor.submit(part.write, piece)
        writing.result()
