"""Where the header and the observations lie among a file's first rows.

    Lab export, March            a title, which is skipped
              Visit 1  Visit 2   an extra header
    Outcome   CRP      CRP       the header
              mg/L     mg/L      an extra header
    yes       4.5      3.1       the first row of data

row_roles.py says what each row looks like. This module picks the header among those that look like
headings, and then its extent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.row_roles import MOST_ROWS_ABOVE, Row, judge_rows
from roc_app.data.options import NO_HEADER, ReadOptions
from roc_app.errors import Answer, InputError, Question

# The rows that decide the layout.
HEAD_ROWS = 100
# The most rows of group titles that can stand on top of the names.
MOST_GROUP_ROWS = 2

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    """Positions count from 0."""

    header: int | None
    # The other rows of a tall header: group titles above the names, units below.
    extra_headers: tuple[int, ...]
    first_data: int
    # Those below the names that are not plainly units. They may be observations with no values.
    doubtful: tuple[int, ...] = ()
    # The file's rows above the first that is read.
    top: int = 0

    def row_number(self, position: int) -> int:
        """As a spreadsheet shows it."""
        return self.top + position + 1


def find_layout(head: Rows, options: ReadOptions) -> Layout:
    """`head` starts at the top of the range of cells that is read."""
    top = CellRange.parse(options.cell_range).top
    if options.header_row == NO_HEADER:
        return Layout(None, (), 0, top=top)
    rows = judge_rows(head)
    if options.header_row is None and options.samples_in_columns:
        header = None
    elif options.header_row is None:
        header = _numbered_header(head, rows, top, options)
        if header is None:
            header = _find_header(rows)
    elif top < options.header_row <= top + len(head):
        header = options.header_row - top - 1
    else:
        where = "" if options.cell_range is None else f" in the range {options.cell_range}"
        raise InputError(
            f"There is no row {options.header_row}{where} to take as the header.",
            choice="header_row",
        )
    if header is None:
        first_wide_row = next((index for index, row in enumerate(rows) if row.size > 1), 0)
        return Layout(None, (), first_wide_row, top=top)
    if options.samples_in_columns:
        return Layout(header, (), header + 1, top=top)
    first_data = _first_data_row(head, rows, header)
    below = [index for index in range(header + 1, first_data) if rows[index].size]
    doubtful = tuple(index for index in below if not rows[index].is_units)
    return Layout(header, (*_group_titles(rows, header), *below), first_data, doubtful, top)


def rows_in_head(options: ReadOptions) -> int:
    """How many of the file's first rows `find_layout` needs."""
    return HEAD_ROWS + max(options.header_row or 0, CellRange.parse(options.cell_range).top)


def _numbered_header(head: Rows, rows: Sequence[Row], top: int, options: ReadOptions) -> int | None:
    """pandas heads columns that have no names 0, 1, 2, and leaves the cell over its index empty."""
    if len(rows) < 3:
        return None
    first = rows[0]
    counts_from_zero = list(first.numbers.values()) == [str(n) for n in range(first.size)]
    if first.size < 2 or not counts_from_zero:
        return None
    below = [row for row in rows[1:] if row.size]
    has_index = head[0][0] == "" and all(0 in row.numbers or 0 in row.words for row in below)
    stands_out = any(
        not any(row.numbers.get(column, "").isdecimal() for row in below)
        for column in first.numbers
    )
    if has_index or stands_out:
        return 0
    if first.size > 2 and not options.asks_nothing:
        raise Question(
            f"Row {top + 1} counts 0, 1, 2 and so on. Is it the header, or an observation?",
            [
                Answer.of("The header", header_row=str(top + 1)),
                Answer.of("An observation", header_row=str(NO_HEADER)),
            ],
            choice="header_row",
        )
    return None


def _find_header(rows: Sequence[Row]) -> int | None:
    """The fullest heading above the observations."""
    candidates = _headings_above_the_data(rows)
    candidates = [index for index in candidates if not rows[index].is_units] or candidates
    if not candidates:
        return None
    size = max(rows[index].size for index in candidates)
    fullest = [index for index in candidates if rows[index].size == size]
    if not _has_numbers(rows):
        # With no numbers to go by, a later row of new words may well be an observation.
        return fullest[0]
    if size <= 2:
        # Export details such as "Operator, Smith" are as full as this header, and come before it.
        return fullest[-1]
    # Of full headings right under one another, the first has the names and the rest explain them.
    block_starts = [index for index in fullest if index - 1 not in fullest]
    return block_starts[-1]


def _headings_above_the_data(rows: Sequence[Row]) -> list[int]:
    """The headings that could be the header.

    Export details such as "Rows, 120" can pass for observations. So a heading under a few
    observations still counts, if it is fuller than they are and than the headings above them.
    """
    all_observations = sum(row.is_observation for row in rows)
    widest = max((row.size for row in rows), default=0)
    # A lone cell is a title, unless the table has only one column.
    least_size = min(2, widest)
    headings: list[int] = []
    observations_above = 0
    for index, row in enumerate(rows):
        if row.is_observation:
            observations_above += 1
            if observations_above > MOST_ROWS_ABOVE:
                break
            fullest_above = max(rows[above].size for above in (*headings, index))
            least_size = max(least_size, fullest_above + 1)
        elif row.is_heading and row.size >= least_size:
            most_data_is_below = 2 * observations_above < all_observations
            if observations_above == 0 or most_data_is_below:
                headings.append(index)
    return headings


def _group_titles(rows: Sequence[Row], header: int) -> range:
    """The headings right on top of the header."""
    top = header
    while top > 0 and header - top < MOST_GROUP_ROWS:
        above = rows[top - 1]
        # A lone cell over the first column is the title of the whole table.
        is_title = above.size < 2 and min(above.columns, default=0) <= min(
            rows[header].columns, default=0
        )
        if is_title or not above.is_heading:
            break
        top -= 1
    return range(top, header)


def _first_data_row(head: Rows, rows: Sequence[Row], header: int) -> int:
    # In a table of words alone, an observation can look like a heading.
    can_tell_headings = _has_numbers(rows)
    for index in range(header + 1, len(rows)):
        row = rows[index]
        is_second_header = can_tell_headings and row.is_heading and row.size >= rows[header].size
        if index == header + 1 and _divides_headings(head, rows, header):
            continue
        if row.size and not row.is_units and not is_second_header:
            return index
    return len(rows)


def _divides_headings(head: Rows, rows: Sequence[Row], header: int) -> bool:
    """Whether the next row names the parts of wide headings, as Day 1 and Day 3 do under CRP."""
    names, parts = head[header], rows[header + 1]
    following = rows[header + 2 : header + 2 + MOST_ROWS_ABOVE]
    used = sorted({column for row in (parts, *following) for column in row.columns})
    under_wide: set[int] = set()
    for left, column in pairwise(used):
        is_continued = column >= len(names) or names[column] in ("", names[left])
        if is_continued and (left in under_wide or left in rows[header].columns):
            under_wide |= {left, column}
    if not under_wide or not under_wide <= parts.columns or not following:
        return False
    if not parts.numbers:
        return parts.is_heading and _has_numbers(rows)
    # Parts may be numbers, such as hours. Unlike an observation, they leave the rest empty.
    others = rows[header].columns - under_wide
    others_are_filled = all(others <= row.columns for row in following[:2])
    return bool(others) and parts.columns == under_wide and others_are_filled


def _has_numbers(rows: Sequence[Row]) -> bool:
    return any(row.numbers for row in rows)
