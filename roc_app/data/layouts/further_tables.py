"""Tables under the first one: each has a header of its own, or the same under a new title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.layout import Rows
from roc_app.data.layouts.row_roles import HEAD_COLUMNS
from roc_app.data.options import NO_HEADER, ReadOptions
from roc_app.data.table import Table
from roc_app.data.words import fold, is_missing, quoted
from roc_app.errors import Answer, Question

# The most repeats of the header, and the most blank rows, that are looked into.
MOST_PLACES = 30
MOST_TITLES = 3
# Past this length, a table is not searched for blank rows.
MOST_ROWS = 200_000
_PAGE_NUMBER = re.compile(r"\b(page|p\.|seite|p[aá]gina) ?\d+( ?(/|\w{2,3}) ?\d+)?|^\W*\d+\W*$")


@dataclass(frozen=True)
class Heading:
    # Its titles' rows in the table, and then its header's.
    rows: range
    title: str


def further_headers(table: Table, above_header: Rows, repeats: Sequence[int]) -> list[Heading]:
    """`repeats` start as the header does. Those that a printed page would have are left out."""
    known_titles = {_without_page(" ".join(filter(None, row))) for row in above_header} | {""}
    headings = []
    for row in sorted({*repeats[:MOST_PLACES], *_new_headers(table)}):
        above = range(row - 1, max(row - 1 - MOST_TITLES, 0), -1)
        titles = list(takewhile(bool, (_title(table, other) for other in above)))
        new_titles = [title for title in titles if _without_page(title) not in known_titles]
        cells = _cells(table, row)
        has_new_name = any(
            cell and fold(cell) not in map(fold, (column.name, *column.aliases))
            for column, cell in zip(table.columns, cells, strict=False)
        )
        if new_titles or has_new_name:
            title = new_titles[0] if new_titles else ", ".join(filter(None, cells))
            headings.append(Heading(range(row - len(titles), row + 1), title))
    return headings


def which_table(
    table: Table,
    above_header: Rows,
    headings: Sequence[Heading],
    extent: CellRange,
    options: ReadOptions,
) -> Question:
    numbers = table.row_numbers.tolist()
    first_titles = [" ".join(filter(None, row)) for row in above_header if any(row)]
    titles = [first_titles[-1] if first_titles else "", *(heading.title for heading in headings)]
    tops = [extent.top, *(numbers[heading.rows[-1]] - 1 for heading in headings)]
    bottoms = [*(numbers[heading.rows[0] - 1] for heading in headings), extent.bottom]
    answers = []
    for position, (title, top, bottom) in enumerate(zip(titles, tops, bottoms, strict=True)):
        chosen = {"range": str(replace(extent, top=top, bottom=bottom))}
        if position and options.header_row not in (None, NO_HEADER):
            chosen["header_row"] = str(top + 1)
        if table.found.sheet is not None:
            chosen["sheet"] = table.found.sheet
        label = f"Table {position + 1}: {quoted([title])}" if title else f"Table {position + 1}"
        answers.append(Answer.of(label, **chosen))
    return Question(
        f"Another table starts in row {numbers[headings[0].rows[0]]}. Which table do you mean?",
        [*answers, Answer.of("All of them, pooled", pool_tables="")],
        choice="range",
    )


def _cells(table: Table, row: int) -> list[str]:
    return [column.cell(row) for column in table.columns[:HEAD_COLUMNS]]


def _is_word(cell: str) -> bool:
    return not looks_like_number(cell) and not is_missing(cell)


def _title(table: Table, row: int) -> str:
    """Empty unless the row is a lone word or sentence that no row just above has, as an outcome."""
    filled = [cell for cell in _cells(table, row) if cell]
    if len(filled) != 1 or not _is_word(filled[0]):
        return ""
    above = table.take(np.arange(max(row - 10, 0), row))
    is_level = any(filled[0] in column.cells() for column in above.columns[:HEAD_COLUMNS])
    return "" if is_level else filled[0]


def _without_page(title: str) -> str:
    return _PAGE_NUMBER.sub("", fold(title)).strip(" ,-–()")


def _new_headers(table: Table) -> list[int]:
    """Rows of new words that follow a blank row, or a title under one, and have numbers below."""
    numbers = table.row_numbers
    if not 3 < len(table) <= MOST_ROWS or numbers[-1] - numbers[0] == len(table) - 1:
        return []
    gaps = 1 + np.flatnonzero(np.diff(numbers) > 1)[:MOST_PLACES]
    headers = []
    for gap in gaps.tolist():
        rows = range(gap, min(gap + MOST_TITLES + 1, len(table) - 2))
        row = next((row for row in rows if not _title(table, row)), None)
        if row is not None and _is_header(table, row, gap):
            headers.append(row)
    return headers


def _is_header(table: Table, row: int, gap: int) -> bool:
    cells = _cells(table, row)
    names = [cell for cell in cells if cell]
    if len(set(names)) < 2 or not all(map(_is_word, names)):
        return False
    has_numbers_below = False
    for column, cell in zip(table.columns, cells, strict=False):
        below = column.slice(row + 1, row + 3).cells()
        if cell and cell in (*column.slice(max(gap - 20, 0), gap).cells(), *below):
            return False
        has_numbers_below |= bool(cell) and all(map(looks_like_number, below))
    return has_numbers_below
