"""Printed results, as a spreadsheet with the user's decimal mark needs them."""

import re
from collections.abc import Iterable

from roc_app.core.tables import Cell, ResultTable
from roc_app.data.cells.measurements import with_decimal_mark

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[−+-]\d+)?"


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


def pasted_tables(tables: Iterable[ResultTable], decimal_mark: str) -> list[list[str]]:
    lines: list[list[str]] = []
    for table in tables:
        lines += [[table.title], table.headings]
        lines += [[pasted_cell(cell, decimal_mark) for cell in row] for row in table.rows]
        lines += [[note] for note in table.notes]
        lines.append([])
    return lines
