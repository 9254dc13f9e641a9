"""Tables of results for a terminal or the clipboard."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from roc_app.core import wording
from roc_app.core.findings import Findings
from roc_app.core.tables import ResultTable
from roc_app.output.bands import even_bands
from roc_app.output.page_style import clean, column_width, text_width

# Written for both Arrow's and Python's regular expressions.
LIKE_FORMULA, HARMLESS = r"^\s*[=@+-]", r"^[+-]([\d.,]+([eE][+-]?\d+)?%?|inf)?$"

INDENT = GAP = "  "
# In characters.
LINE, WIDEST_CELL = 100, 34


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
    about = (
        f"Positive: {wording.positive_class(cohort)}; negative: {wording.negative_class(cohort)}."
    )
    if headline := findings.leading.headline:
        about = f"{headline.title}.\n\n{headline.summary}"
    heading = clean(f"{findings.analysis.table.name}. {about}\n")
    leading = (band for table in findings.leading_tables() for band in _in_bands(table))
    return "\n".join([heading, *map(aligned, [*leading, *findings.tables()])])


def _in_bands(table: ResultTable) -> list[ResultTable]:
    """In parts that fit a terminal, with the notes under the last."""
    rows = [[_wrapped(text) for text in row] for row in (table.headings, *table.texts)]
    widths = [len(GAP) + column_width(column) for column in zip(*rows, strict=True)]
    bands = even_bands(widths, LINE)
    return [
        replace(
            table,
            title=table.title if band == bands[0] else f"{table.title} (continued)",
            headings=[rows[0][at] for at in band],
            rows=[[row[at] for at in band] for row in rows[1:]],
            notes=table.notes if band == bands[-1] else [],
        )
        for band in bands
    ]


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, WIDEST_CELL) for line in text.split("\n"))


def aligned(table: ResultTable) -> str:
    rows = table.texts
    widths = [column_width(column) for column in zip(table.headings, *rows, strict=True)]
    lines = [table.title, *_lines(table.headings, widths)]
    for position, row in enumerate(rows):
        if heading := table.block_headings.get(position):
            lines.append(f"{INDENT}[{heading}]")
        lines += _lines(row, widths)
    for note in table.notes:
        lines.append(textwrap.fill(note, LINE, initial_indent=INDENT, subsequent_indent=INDENT))
    return clean("\n".join(lines) + "\n")


def _lines(row: Sequence[str], widths: Sequence[int]) -> list[str]:
    """A cell of several lines takes several rows."""
    lines = zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    return [INDENT + GAP.join(map(_padded, line, widths)).rstrip() for line in lines]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))
