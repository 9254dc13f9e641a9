"""What calamine does not tell of a sheet: hidden rows, formulas with no result, and merges in ods.

Parsing the XML a second time would take longer than reading the cells did. So its bytes are
searched, and only the rows that hold a mark are looked into.
"""

import html
import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from xml.etree import ElementTree

from roc_app.data.layouts.cell_range import CellRange, column_number

PIECE_BYTES = 1 << 19

_XLSX_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_XLSX_HIDDEN = re.compile(rb"""\bhidden=["'](?:1|true)""")
_XLSX_ROW_NUMBER = re.compile(rb"""\br=["'](\d+)""")
_XLSX_FORMULA = re.compile(
    rb'<c r="(?P<column>[A-Z]+)(?P<row>\d+)"(?P<attributes>[^>]*)><f\b[^>]*(?:/>|>[^<]*</f>)'
    rb"\s*(?:<v>(?P<result>[^<]*))?"
)
_XLSX_NO_RESULT = re.compile(rb"<f\b[^>]*(?:/>|>[^<]*</f>)(?!<v>[^<])")
_ODS_TABLE_OR_ROW = re.compile(rb"<table:table(-row)?(?=[\s/>])([^>]*)>")
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell\b([^>]*)>")


@dataclass
class SheetMarks:
    """Positions count from 0."""

    # None where the format does not tell.
    hidden_rows: list[range] | None = None
    # The rows of formulas that were never calculated, by their column.
    uncalculated: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    merged: list[CellRange] = field(default_factory=list)


def marks_reader(path: Path) -> Callable[[str], SheetMarks]:
    """What gives a sheet's marks from its name."""
    if not zipfile.is_zipfile(path):
        return partial(_xls_marks, path)
    # In ods all sheets are in one part, which is searched once.
    ods_marks = cache(partial(_ods_marks, path))

    def read(sheet: str) -> SheetMarks:
        with zipfile.ZipFile(path) as package:
            if "content.xml" in package.namelist():
                return ods_marks().get(sheet, SheetMarks([]))
            if "xl/workbook.xml" in package.namelist():
                return _xlsx_marks(package, sheet)
        return SheetMarks()

    return read


def _xls_marks(path: Path, sheet: str) -> SheetMarks:
    import xlrd

    try:
        # Its warnings would otherwise go to standard output.
        with xlrd.open_workbook(
            str(path), logfile=io.StringIO(), formatting_info=True, on_demand=True
        ) as book:
            rows = book.sheet_by_name(sheet).rowinfo_map
    except Exception:
        # xlrd refuses, with errors of any kind, some files whose cells calamine reads well.
        return SheetMarks()
    return SheetMarks([range(row, row + 1) for row, info in rows.items() if info.hidden])


def _pieces(package: zipfile.ZipFile, part: str, row_end: bytes) -> Iterator[bytes]:
    """The part's bytes, cut only where a row ends."""
    with package.open(part) as file:
        rest = b""
        while more := file.read(PIECE_BYTES):
            rows, end, rest = (rest + more).rpartition(row_end)
            yield rows + end
        yield rest


def _xlsx_marks(package: zipfile.ZipFile, sheet: str) -> SheetMarks:
    book = ElementTree.fromstring(package.read("xl/workbook.xml"))
    hidden: list[range] = []
    marks = SheetMarks(hidden)
    # A library that cannot calculate asks the spreadsheet program to do so on opening.
    awaits_calculation = any(
        settings.get("fullCalcOnLoad") in ("1", "true") for settings in book.iterfind("{*}calcPr")
    )
    zeros: dict[int, list[int]] = defaultdict(list)
    columns_with_results = set()
    rows_passed = 0
    for piece in _pieces(package, _xlsx_part(package, book, sheet), b"row>"):
        # Rows need not state their numbers, and then they have to be counted.
        if _holds(piece, b"hidden=") or b"row r=" not in piece:
            for row in _XLSX_ROW.finditer(piece):
                stated = _XLSX_ROW_NUMBER.search(row[1])
                rows_passed = int(stated[1]) if stated else rows_passed + 1
                if _XLSX_HIDDEN.search(row[1]):
                    hidden.append(range(rows_passed - 1, rows_passed))
        if _holds(piece, b"<f") and (awaits_calculation or _XLSX_NO_RESULT.search(piece)):
            for column, position, result in _xlsx_formulas(piece):
                if result is None:
                    marks.uncalculated[column].append(position)
                elif result == b"0":
                    zeros[column].append(position)
                else:
                    columns_with_results.add(column)
    if awaits_calculation:
        # Some libraries write 0 for every result.
        for column in zeros.keys() - columns_with_results:
            marks.uncalculated[column] += zeros[column]
    return marks


def _holds(piece: bytes, text: bytes) -> bool:
    """A single byte is searched for many times faster, and plain rows have no f and no h."""
    return all(byte in piece for byte in text) and text in piece


def _xlsx_formulas(piece: bytes) -> Iterator[tuple[int, int, bytes | None]]:
    """Each formula's column, row and stored result."""
    for cell in _XLSX_FORMULA.finditer(piece):
        # A formula may well give an empty text.
        is_text = b't="str"' in cell["attributes"]
        result = (cell["result"] or b"") if is_text else (cell["result"] or None)
        yield column_number(cell["column"].decode()) - 1, int(cell["row"]) - 1, result


def _xlsx_part(package: zipfile.ZipFile, book: ElementTree.Element, sheet: str) -> str:
    """The name in the package of the sheet's XML."""
    entry = next(entry for entry in book.iterfind("{*}sheets/*") if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    target = next(other.attrib["Target"] for other in links if other.get("Id") == link)
    name = posixpath.normpath(posixpath.join("/xl", target)).removeprefix("/")
    return next(part for part in package.namelist() if part.lower() == name.lower())


def _ods_marks(path: Path) -> dict[str, SheetMarks]:
    """By the sheet's name."""
    found: dict[str, SheetMarks] = {}
    with zipfile.ZipFile(path) as package:
        if not any(map(_has_ods_marks, _ods_pieces(package))):
            return found
        for sheet, rows in groupby(_ods_rows(package), key=itemgetter(0)):
            hidden: list[range] = []
            marks = found[sheet] = SheetMarks(hidden)
            row = 0
            for _, attributes, cells in rows:
                count = _ods_count(attributes, b"rows-repeated")
                if re.search(rb'table:visibility="(?:collapse|filter)"', attributes):
                    hidden.append(range(row, row + count))
                if _has_ods_marks(cells):
                    _mark_ods_cells(marks, row, cells)
                row += count
    return found


def _ods_pieces(package: zipfile.ZipFile) -> Iterator[bytes]:
    return _pieces(package, "content.xml", b"</table:table-row>")


def _has_ods_marks(xml: bytes) -> bool:
    return b"table:visibility=" in xml or b"-spanned=" in xml or b"table:formula=" in xml


def _ods_rows(package: zipfile.ZipFile) -> Iterator[tuple[str, bytes, bytes]]:
    """Each row's sheet, its attributes, and the XML of its cells."""
    sheet = ""
    for piece in _ods_pieces(package):
        parts = _ODS_TABLE_OR_ROW.split(piece)
        for is_row, attributes, content in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if is_row:
                yield sheet, attributes, content
            else:
                name = re.search(rb'table:name="([^"]*)"', attributes)
                sheet = html.unescape(name[1].decode()) if name else ""


def _mark_ods_cells(marks: SheetMarks, row: int, cells: bytes) -> None:
    column = 0
    for attributes in _ODS_CELL.findall(cells):
        if b"-spanned=" in attributes:
            bottom = row + _ods_count(attributes, b"rows-spanned")
            right = column + _ods_count(attributes, b"columns-spanned")
            marks.merged.append(CellRange(row, bottom, column, right))
        # LibreOffice gives no type to a result that is an empty text, but does give it a paragraph.
        is_bare = attributes.endswith(b"/") and b"value-type=" not in attributes
        if b"table:formula=" in attributes and is_bare:
            marks.uncalculated[column].append(row)
        column += _ods_count(attributes, b"columns-repeated")


def _ods_count(attributes: bytes, what: bytes) -> int:
    _, stated, rest = attributes.partition(b"table:number-" + what + b'="')
    return int(rest.partition(b'"')[0]) if stated else 1
