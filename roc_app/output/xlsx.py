"""The xlsx format (ECMA-376), packed a block of rows at a time.

XlsxWriter and openpyxl bound their memory by keeping each sheet in a named temporary file, where a
killed program would leave the user's rows. They also round numbers to 16 digits.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from roc_app.data.words import number_text
from roc_app.errors import InputError

CELL_CHARACTERS = 32_767
# The most that a spreadsheet's number format can show.
MOST_DECIMALS = 30
# Positions in the list of styles. The last is followed by one for each number of decimals.
_BOLD_STYLE, _NO_DECIMALS_STYLE = 1, 2
_FIRST_CUSTOM_FORMAT = 164
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# Characters that XML loses are written as _x000D_, so a text of that shape needs escaping too.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@dataclass(slots=True)
class FixedNumber:
    """A number that shows this many decimals."""

    value: float
    decimals: int


@dataclass(slots=True)
class Formula:
    # Without the leading "=".
    text: str
    # For programs that read a workbook without calculating it.
    result: float | str


Cell = float | str | FixedNumber | Formula | None


def column_letters(index: int) -> str:
    """0 is A, and 26 is AA."""
    before, last = divmod(index, 26)
    letter = chr(ord("A") + last)
    return column_letters(before - 1) + letter if before else letter


class Package:
    """A workbook, which is held in memory in its compressed form only."""

    def __init__(self, *, is_huge: bool) -> None:
        """`is_huge` allows a sheet of over 2 GB, in a form of zip that older programs refuse."""
        self._is_huge = is_huge
        self._packed = io.BytesIO()
        self._zip = zipfile.ZipFile(self._packed, "w", zipfile.ZIP_DEFLATED)
        self._titles: list[str] = []

    def add_sheet(
        self,
        title: str,
        headings: Sequence[str],
        widths: Sequence[int],
        length: int,
        rows: Iterable[Sequence[Cell]],
    ) -> None:
        """`length` is the number of `rows`. The headings stay in view above them."""
        self._titles.append(title)
        letters = [column_letters(index) for index in range(len(headings))]
        columns = "".join(
            f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
            for number, width in enumerate(widths, 1)
        )
        heading_cells = "".join(
            _text_cell(f"{letter}1", heading, _BOLD_STYLE)
            for letter, heading in zip(letters, headings, strict=True)
        )
        name = f"xl/worksheets/sheet{len(self._titles)}.xml"
        part = self._zip.open(name, "w", force_zip64=self._is_huge)
        with io.TextIOWrapper(part, "utf-8", newline="") as sheet:
            sheet.write(
                f'{_DECLARATION}<worksheet xmlns="{_MAIN}">'
                f'<dimension ref="A1:{letters[-1]}{length + 1}"/>'
                '<sheetViews><sheetView workbookViewId="0">'
                '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
                f"</sheetView></sheetViews><cols>{columns}</cols>"
                f'<sheetData><row r="1">{heading_cells}</row>'
            )
            for number, row in enumerate(rows, 2):
                cells = [
                    _cell(f"{letter}{number}", cell)
                    for letter, cell in zip(letters, row, strict=True)
                ]
                sheet.write(f'<row r="{number}">{"".join(cells)}</row>')
            sheet.write("</sheetData></worksheet>")

    def finish(self) -> memoryview:
        """The bytes of the file."""
        sheets = [f"worksheets/sheet{number}.xml" for number in range(1, len(self._titles) + 1)]
        contents = [*(("worksheet", sheet) for sheet in sheets), ("styles", "styles.xml")]
        parts = {
            "[Content_Types].xml": _content_types([("sheet.main", "workbook.xml"), *contents]),
            "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
            "xl/_rels/workbook.xml.rels": _relationships(contents),
            "xl/workbook.xml": _workbook(self._titles),
            "xl/styles.xml": _styles(),
        }
        for name, xml in parts.items():
            self._zip.writestr(name, _DECLARATION + xml)
        self._zip.close()
        return self._packed.getbuffer()

    def close(self) -> None:
        self._zip.close()


def _cell(place: str, cell: Cell) -> str:
    if isinstance(cell, float):
        return f'<c r="{place}"><v>{number_text(cell)}</v></c>'
    if isinstance(cell, str):
        return _text_cell(place, cell)
    if isinstance(cell, FixedNumber):
        style = _NO_DECIMALS_STYLE + cell.decimals
        return f'<c r="{place}" s="{style}"><v>{number_text(cell.value)}</v></c>'
    if cell is None:
        return ""
    formula = f"<f>{escape(cell.text)}</f>"
    if isinstance(cell.result, str):
        return f'<c r="{place}" t="str">{formula}<v>{_escaped(cell.result)}</v></c>'
    return f'<c r="{place}">{formula}<v>{number_text(cell.result)}</v></c>'


def _text_cell(place: str, text: str, style: int = 0) -> str:
    content = f'<is><t xml:space="preserve">{_escaped(text)}</t></is>'
    return f'<c r="{place}" s="{style}" t="inlineStr">{content}</c>'


def _escaped(text: str) -> str:
    if len(text) > CELL_CHARACTERS:
        raise InputError(
            f"A cell is longer than a workbook allows ({CELL_CHARACTERS:,} characters). Save as "
            "CSV."
        )
    return _NEEDS_CODE.sub(_character_code, escape(text))


def _character_code(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


def _content_types(parts: Sequence[tuple[str, str]]) -> str:
    """Each part is (its kind, its path)."""
    family = "application/vnd.openxmlformats"
    overrides = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="{family}-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in parts
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{family}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
    )


def _relationships(parts: Sequence[tuple[str, str]]) -> str:
    """Each part is (its kind, its path)."""
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for number, (kind, path) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _workbook(titles: Sequence[str]) -> str:
    sheets = "".join(
        f'<sheet name={quoteattr(title)} sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(titles, 1)
    )
    return (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f'<sheets>{sheets}</sheets><calcPr fullCalcOnLoad="1"/></workbook>'
    )


def _styles() -> str:
    def listed(tag: str, items: Sequence[str]) -> str:
        return f'<{tag} count="{len(items)}">{"".join(items)}</{tag}>'

    def style(number_format: int = 0, font: int = 0) -> str:
        return (
            f'<xf numFmtId="{number_format}" fontId="{font}" fillId="0" borderId="0" xfId="0" '
            'applyNumberFormat="1" applyFont="1"/>'
        )

    codes = {
        _FIRST_CUSTOM_FORMAT + decimals: f"{0:.{decimals}f}"
        for decimals in range(MOST_DECIMALS + 1)
    }
    formats = [f'<numFmt numFmtId="{key}" formatCode="{code}"/>' for key, code in codes.items()]
    face = '<sz val="11"/><name val="Calibri"/>'
    # Excel reserves the first two fills, and expects both.
    fills = [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")]
    lists = [
        listed("numFmts", formats),
        listed("fonts", [f"<font>{face}</font>", f"<font><b/>{face}</font>"]),
        listed("fills", fills),
        listed("borders", ["<border><left/><right/><top/><bottom/><diagonal/></border>"]),
        listed("cellStyleXfs", ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
        listed("cellXfs", [style(), style(font=1), *map(style, codes)]),
        listed("cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    ]
    return f'<styleSheet xmlns="{_MAIN}">{"".join(lists)}</styleSheet>'
