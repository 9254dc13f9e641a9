"""Printed results, as a spreadsheet with the user's decimal mark needs them."""

import re
from collections.abc import Container, Iterable

from roc_app.analysis.analysis import Analysis
from roc_app.analysis.sheets import Sheet
from roc_app.data.measurements import with_decimal_mark

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[−+-]\d+)?"
_SIGNED_NUMBER = rf"[−-]?{_NUMBER}%?"
# What joins the numbers of one cell, as in "0.71 (0.65 to 0.77), p < 0.001" or "277 / 3,706".
_JOINT = r"(?:[ ()/<>≤≥=p]|, |to|and)"
_ONLY_NUMBERS = re.compile(rf"{_JOINT}*{_SIGNED_NUMBER}(?:{_JOINT}+{_SIGNED_NUMBER})*\)?")


def pasted_result(cell: str, decimal_mark: str) -> str:
    """A cell that holds words is left alone: it pastes as text, and may quote the user's names."""
    if not _ONLY_NUMBERS.fullmatch(cell):
        return cell
    if re.fullmatch(_SIGNED_NUMBER, cell):
        cell = cell.replace("−", "-")
    if decimal_mark == ",":
        cell = cell.replace(", ", "; ")
    return re.sub(_NUMBER, lambda number: with_decimal_mark(number[0], ".", decimal_mark), cell)


def users_names(analysis: Analysis) -> set[str]:
    """The names that can fill a cell of a result table."""
    groups = (group.name for groups in analysis.groups for group in groups)
    return {*analysis.table.names, *groups}


def result_columns(sheet: Sheet, names: Container[str]) -> set[int]:
    """The positions of the columns whose numbers are results, and not names such as a dose 2.5."""
    return {
        position
        for position, cells in enumerate(zip(*sheet.rows, strict=True))
        if any(_ONLY_NUMBERS.fullmatch(cell) and cell not in names for cell in cells)
    }


def pasted_sheets(
    sheets: Iterable[Sheet], names: Container[str], decimal_mark: str
) -> list[list[str]]:
    lines: list[list[str]] = []
    for sheet in sheets:
        results = result_columns(sheet, names)
        lines += [[sheet.title], sheet.headings]
        for row in sheet.rows:
            lines.append(
                [
                    pasted_result(cell, decimal_mark) if position in results else cell
                    for position, cell in enumerate(row)
                ]
            )
        lines += [[note] for note in sheet.notes]
        lines.append([])
    return lines
