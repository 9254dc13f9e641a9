"""Printed results, as a spreadsheet or a word processor pastes them, in the user's decimal mark."""

import html
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from roc_app.core.tables import Cell, ResultTable
from roc_app.data.cells.measurements import with_decimal_mark
from roc_app.output.page_style import clean
from roc_app.output.plain_text import tab_separated

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[−+-]\d+)?"
_LONE_NUMBER = re.compile(
    r"(?P<digits>[+-]?\d+(?:\.(?P<decimals>\d+))?)(?P<exponent>e[+-]?\d+)?(?P<percent>%)?"
)
# A leading zero, or more digits than a spreadsheet keeps, marks an id.
_LIKE_AN_ID = re.compile(r"0\d|\d{16}")
_RULE = "1px solid black"
_RULE_UNDER = f"border-bottom: {_RULE};"
Rows = Sequence[Sequence[Cell]]


def pasted_numbers(text: str, decimal_mark: str) -> str:
    """All or part of a cell of numbers."""
    if decimal_mark == ",":
        text = text.replace(", ", "; ")
    text = re.sub(_NUMBER, lambda number: with_decimal_mark(number[0], ".", decimal_mark), text)
    # A spreadsheet takes a lone number for text if it has a true minus sign.
    return text if len(text.split()) > 1 else text.replace("−", "-")


def pasted_cell(cell: Cell, decimal_mark: str) -> str:
    """Text is left alone: it may be a name such as the dose 2.5."""
    return cell if isinstance(cell, str) else pasted_numbers(str(cell), decimal_mark)


def pasted_text(rows: Rows, decimal_mark: str) -> str:
    return tab_separated([pasted_cell(cell, decimal_mark) for cell in row] for row in rows)


def table_as_text(table: ResultTable, decimal_mark: str) -> str:
    notes = [[note] for note in table.notes]
    return pasted_text([[table.title], table.headings, *table.printed_rows, *notes], decimal_mark)


def table_as_html(table: ResultTable, decimal_mark: str) -> str:
    """Title and notes are cells too, since a spreadsheet would interpret a paragraph."""
    across = f' colspan="{len(table.headings)}"'
    lines = [_row([table.title], decimal_mark, "font-weight: bold;", across)]
    lines.append(_row(table.headings, decimal_mark, f"border-top: {_RULE}; {_RULE_UNDER}"))
    for position, cells in enumerate(table.rows):
        if heading := table.block_headings.get(position):
            lines.append(_row([heading], decimal_mark, "font-weight: bold;", across))
        is_last = position == len(table.rows) - 1
        lines.append(_row(cells, decimal_mark, _RULE_UNDER if is_last else ""))
    lines += [_row([note], decimal_mark, "font-size: 9pt;", across) for note in table.notes]
    return _document(lines)


def pasted_html(rows: Rows, decimal_mark: str) -> str:
    return _document(_row(cells, decimal_mark) for cells in rows)


def listing_as_html(
    headings: Sequence[str], rows: Iterable[Sequence[str]], decimal_mark: str
) -> str:
    """For cells that are written already, whose numbers have this decimal mark."""

    def cell(text: str) -> str:
        with_point = text.replace(decimal_mark, ".")
        has_other_mark = decimal_mark != "." and "." in text
        is_text = has_other_mark or _LIKE_AN_ID.match(text)
        lone = None if is_text else _LONE_NUMBER.fullmatch(with_point)
        return _typed_cell(text, lone, decimal_mark)

    lines = [_row(headings, decimal_mark, f"border-top: {_RULE}; {_RULE_UNDER}")]
    lines += [f"<tr>{''.join(map(cell, cells))}</tr>" for cells in rows]
    return _document(lines)


def _document(rows: Iterable[str]) -> str:
    return (
        '<html><head><meta http-equiv="Content-Type" content="text/html; charset=utf-8"></head>'
        '<body><table cellspacing="0" cellpadding="3" style="border-collapse: collapse">'
        f"{''.join(rows)}</table></body></html>"
    )


def _row(cells: Sequence[Cell], decimal_mark: str, style: str = "", attributes: str = "") -> str:
    return f"<tr>{''.join(_cell(cell, decimal_mark, style, attributes) for cell in cells)}</tr>"


def _cell(cell: Cell, decimal_mark: str, style: str, attributes: str) -> str:
    lone = None if isinstance(cell, str) else _LONE_NUMBER.fullmatch(pasted_cell(cell, "."))
    return _typed_cell(pasted_cell(cell, decimal_mark), lone, decimal_mark, style, attributes)


def _typed_cell(
    shown: str, lone: re.Match[str] | None, decimal_mark: str, style: str = "", attributes: str = ""
) -> str:
    """It says whether it is a number or text: to LibreOffice by sdnum, and to Excel by style."""
    if lone is None:
        attributes += ' sdnum="1033;0;@"'
        style += r" mso-number-format: '\@';"
    else:
        value = Decimal(lone["digits"] + (lone["exponent"] or ""))
        pattern = "0." + "0" * len(lone["decimals"]) if lone["decimals"] else "0"
        if lone["exponent"]:
            pattern += "E+00"
        if lone["percent"]:
            value /= 100
            pattern += "%"
        # LibreOffice writes a number in the language of its format: German has a decimal comma.
        local = f"1031;{pattern.replace('.', ',')}" if decimal_mark == "," else f"1033;{pattern}"
        attributes += f' sdval="{value}" sdnum="1033;{local}"'
        style += f" mso-number-format: '{pattern}';"
    lines = (html.escape(clean(line)) for line in shown.split("\n"))
    text = '<br style="mso-data-placement: same-cell">'.join(lines)
    return f'<td align="left"{attributes} style="{style.strip()}">{text}</td>'
