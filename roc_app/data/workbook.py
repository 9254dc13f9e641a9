"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from roc_app.data import limits
from roc_app.data.assembly import assemble
from roc_app.data.layout import HEAD_ROWS, find_layout
from roc_app.data.numbers import looks_like_number
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.data.words import fold, quoted
from roc_app.errors import InputError
from roc_app.progress import Progress

# Cells turned into Python values between two looks at Cancel.
BLOCK_CELLS = 100_000
# Empty cells that a sheet may span, however few are filled.
SPARSE_CELLS = 10_000_000
_ODS_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")
_LOCKED = "It is password-protected. Save a copy without the password."


def read_workbook(
    path: Path, options: ReadOptions, wanted: Sequence[str], progress: Progress
) -> Table:
    """Without a sheet's name, the first that has the wanted columns, or else that has a table."""
    try:
        is_ods = _check_package(path)
        # Given a path, calamine would trust the file's extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            names = tuple(sheet.name for sheet in sheets)
            tables = []
            for name in names if options.sheet is None else [_find_sheet(names, options.sheet)]:
                progress(0.05)
                sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                tables.append(_read_sheet(sheet, is_ods, options, progress))
                if all(_merit(tables[-1], wanted)):
                    break
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(_explain(path, error)) from None
    if not tables:
        raise InputError("It has no worksheet.")
    table = max(tables, key=lambda table: _merit(table, wanted))
    notices = list(table.notices)
    if options.sheet is None and len(names) > 1:
        notices.append(f"Read the sheet “{table.found.sheet}”, one of {len(names)}.")
    described = f"Workbook, sheet “{table.found.sheet}”"
    return replace(
        table,
        sheets=names,
        description=(described, *table.description),
        notices=tuple(notices),
    )


def _explain(path: Path, error: Exception) -> str:
    if "limit exceeded" in str(error):
        return (
            "A sheet spans more than the limit of 100,000,000 cells. Delete any stray cell far "
            "from the table, or save the table as CSV."
        )
    try:
        # Only given a path does calamine tell a password from damage.
        CalamineWorkbook.from_path(path).close()
    except PasswordError:
        return _LOCKED
    except CalamineError:
        pass
    return (
        "It is a damaged or truncated workbook, or another kind of document under a workbook’s "
        "name. Save it again as xlsx or CSV."
    )


def _check_package(path: Path) -> bool:
    """Refuse a workbook that unpacks to too much. Returns whether it is OpenDocument."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as package:
        unpacked = sum(part.file_size for part in package.infolist())
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "It unpacks to")
        if "encrypted-package" in package.namelist():
            raise InputError(_LOCKED)
        for part in package.infolist():
            if part.filename.startswith("xl/worksheets/sheet") and part.filename.endswith(".xml"):
                _check_stray_cells(package, part)
        return "content.xml" in package.namelist()


def _check_stray_cells(package: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """calamine holds every cell up to the farthest one, so one stray cell can cost gigabytes."""

    def span(references: list[tuple[bytes, bytes]]) -> int:
        columns = (_column_number(letters) for letters, _ in references)
        return max(columns, default=0) * max((int(number) for _, number in references), default=0)

    with package.open(part) as file:
        start = file.read(2000)
        # The stated size also counts cells that are only formatted, so it is only a first look.
        room = max(SPARSE_CELLS, 2 * part.file_size)
        if span(re.findall(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', start)) > room:
            filled = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*[^/]>', start + file.read())
            if span(filled) > room:
                far = b"".join(max(filled, key=lambda cell: span([cell]))).decode()
                raise InputError(
                    f"A sheet has a stray cell far from its table, at {far}. Delete it, or save "
                    "the table as CSV."
                )


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _find_sheet(names: Sequence[str], wanted: str) -> str:
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    known = by_position | {fold(name): name for name in names}
    if fold(wanted) not in known:
        raise InputError(
            f"It has no sheet “{wanted}”. Its sheets are {quoted(names)}.", choice="sheet"
        )
    return known[fold(wanted)]


def _merit(table: Table, wanted: Sequence[str]) -> tuple[bool, bool, bool]:
    """Signs that this is the sheet with the data, the weightiest first."""
    is_table = len(table.columns) > 1 and len(table) > 1
    samples = (column.slice(0, 20).cells() for column in table.columns[:50])
    # A cover sheet may have two columns, but it is short and has few numbers.
    has_data = len(table) > 30 or any(
        sum(map(looks_like_number, cells)) > max(len(cells) / 2, 2) for cells in samples
    )
    return table.has(wanted), is_table, has_data or (is_table and bool(wanted))


def _with_long_duration(cell: object) -> object:
    """calamine leaves an OpenDocument time of over 24 hours as it is stored: PT26H30M00S."""
    if not isinstance(cell, str) or not (match := _ODS_DURATION.fullmatch(cell)):
        return cell
    sign, hours, minutes, seconds = match.groups()
    duration = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    return -duration if sign else duration


def _read_sheet(
    sheet: CalamineSheet, is_ods: bool, options: ReadOptions, progress: Progress
) -> Table:
    # iter_rows begins at the sheet's first row, but at its first column that is in use.
    height = sheet.end[0] + 1 if sheet.end else 0
    left = sheet.start[1] if sheet.start else 0
    stream = sheet.iter_rows(preserve_errors=True, empty_as_none=True) if height else iter(())
    columns: list[list[object]] = [[] for _ in range(sheet.width)]
    while block := list(islice(stream, BLOCK_CELLS // max(sheet.width, 1) + 1)):
        for column, cells in zip(columns, zip(*block, strict=True), strict=True):
            column += map(_with_long_duration, cells) if is_ods else cells
        progress(0.5 + 0.4 * len(columns[0]) / height)
    top = [Column.from_cells(c[: HEAD_ROWS + (options.header_row or 0)]).cells() for c in columns]
    head = list(zip(*top, strict=True))
    layout = find_layout(head, options.header_row) if head else find_layout([], None)
    merged = None if is_ods else sheet.merged_cell_ranges
    for (first, column_index), (last, _) in merged or ():
        # A label that is merged down a column stands for each row that it spans.
        if (
            options.fills_merged
            and layout.first_data <= first < last < height
            and 0 <= column_index - left < len(columns)
        ):
            column = columns[column_index - left]
            column[first : last + 1] = [column[first]] * (last + 1 - first)
    body = [Column.from_cells(column[layout.first_data :]) for column in columns]
    return assemble(head, layout, body, replace(options, sheet=sheet.name))
