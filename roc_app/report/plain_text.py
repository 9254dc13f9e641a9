"""Tables of results for a terminal or the clipboard."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from roc_app.analysis.sheets import Sheet
from roc_app.report.page_style import clean, text_width

# Written for both Arrow's and Python's regular expressions.
LIKE_FORMULA, HARMLESS = r"^\s*[=@+-]", r"^[+-]([\d.,]+([eE][+-]?\d+)?%?|inf)?$"


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return f"'{text}" if re.match(LIKE_FORMULA, text) and not re.match(HARMLESS, text) else text


def tab_separated(rows: Iterable[Sequence[str]]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    writer.writerows([as_text_cell(cell) for cell in row] for row in rows)
    return output.getvalue()


def aligned(sheet: Sheet) -> str:
    rows = [
        line
        for row in (sheet.headings, *sheet.rows)
        for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    ]
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  "
        + "  ".join(
            cell + " " * (w - text_width(cell)) for cell, w in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    notes = [
        textwrap.fill(note, 100, initial_indent="  ", subsequent_indent="  ")
        for note in sheet.notes
    ]
    return clean("\n".join([sheet.title, *lines, *notes]) + "\n")
