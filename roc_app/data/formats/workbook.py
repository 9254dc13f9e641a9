"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from roc_app.data import limits
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.formats.sheet_marks import marks_reader
from roc_app.data.formats.sheets import find_sheet
from roc_app.data.formats.worksheet import Sheet, read_sheet
from roc_app.data.layouts.cell_range import column_number
from roc_app.data.options import ReadOptions
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress

# Empty cells that a sheet may span, however few are filled.
SPARSE_CELLS = 10_000_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError)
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
            candidates: list[Sheet] = []
            read_marks = marks_reader(path)
            for name in names if options.sheet is None else [find_sheet(names, options.sheet)]:
                progress(0.05)
                with ThreadPoolExecutor(1) as meanwhile:
                    marks = meanwhile.submit(read_marks, name)
                    cells = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                candidates.append(read_sheet(cells, marks.result(), is_ods, options, progress))
                if all(_merit(candidates[-1].table, wanted)):
                    break
    except _DAMAGE as error:
        raise InputError(_explain(path, error)) from None
    if not candidates:
        raise InputError("It has no worksheet.")
    chosen = max(candidates, key=lambda sheet: _merit(sheet.table, wanted))
    # Only now, so that no question is asked about a sheet that is not used.
    table = chosen.observations(options)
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
        columns = (column_number(letters.decode()) for letters, _ in references)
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


def _merit(table: Table, wanted: Sequence[str]) -> tuple[bool, bool, bool]:
    """Signs that this is the sheet with the data, the weightiest first."""
    is_table = len(table.columns) > 1 and len(table) > 1
    samples = (column.slice(0, 20).cells() for column in table.columns[:50])
    # A cover sheet may have two columns, but it is short and has few numbers.
    has_data = len(table) > 30 or any(
        sum(map(looks_like_number, cells)) > max(len(cells) / 2, 2) for cells in samples
    )
    try:
        has_wanted = table.has(wanted)
    except InputError:
        # A name fits several of its columns, which is said when the name is used.
        has_wanted = True
    return has_wanted, is_table, has_data or (is_table and bool(wanted))
