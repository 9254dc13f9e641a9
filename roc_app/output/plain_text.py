"""Tables of results for a terminal or the clipboard."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from roc_app.core import wording
from roc_app.core.findings import Findings
from roc_app.core.tables import ResultTable
from roc_app.output.page_style import clean, text_width

# Written for both Arrow's and Python's regular expressions.
LIKE_FORMULA, HARMLESS = r"^\s*[=@+-]", r"^[+-]([\d.,]+([eE][+-]?\d+)?%?|inf)?$"

INDENT = "  "


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    return f"'{text}" if re.match(LIKE_FORMULA, text) and not re.match(HARMLESS, text) else text


def tab_separated(rows: Iterable[Sequence[str]]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    writer.writerows([as_text_cell(cell) for cell in row] for row in rows)
    return output.getvalue()


def as_text(findings: Findings) -> str:
    cohort = findings.analysis.cohort
    about = f"Positive: {wording.positive_class(cohort)}; negative: {cohort.negative_name}."
    if headline := findings.leading.headline:
        about = f"{headline.title}.\n\n{headline.summary}"
    heading = clean(f"{findings.analysis.table.name}. {about}\n")
    return "\n".join([heading, *map(aligned, findings.tables())])


def aligned(table: ResultTable) -> str:
    # A cell of several lines takes several rows.
    rows = [
        line
        for row in (table.headings, *table.texts)
        for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    ]
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    lines = [table.title]
    for row in rows:
        cells = (_padded(cell, width) for cell, width in zip(row, widths, strict=True))
        lines.append(INDENT + "  ".join(cells).rstrip())
    for note in table.notes:
        lines.append(textwrap.fill(note, 100, initial_indent=INDENT, subsequent_indent=INDENT))
    return clean("\n".join(lines) + "\n")


def _padded(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))
