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

from roc_app.data.options import NO_HEADER
from roc_app.data.row_roles import MOST_ROWS_ABOVE, Row, judge_rows
from roc_app.errors import InputError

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


def find_layout(head: Rows, header_row: int | None) -> Layout:
    """`header_row` is the user's override, counted from 1."""
    if header_row == NO_HEADER:
        return Layout(None, (), 0)
    if header_row is not None and not 0 < header_row <= len(head):
        raise InputError(
            f"There is no row {header_row} to take as the header.", choice="header_row"
        )
    rows = judge_rows(head)
    header = _find_header(rows) if header_row is None else header_row - 1
    if header is None:
        first_wide_row = next((index for index, row in enumerate(rows) if row.size > 1), 0)
        return Layout(None, (), first_wide_row)
    first_data = _first_data_row(rows, header)
    below = [index for index in range(header + 1, first_data) if rows[index].size]
    doubtful = tuple(index for index in below if not rows[index].is_units)
    return Layout(header, (*_group_titles(rows, header), *below), first_data, doubtful)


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
        if not above.is_heading or above.size < 2:
            break
        top -= 1
    return range(top, header)


def _first_data_row(rows: Sequence[Row], header: int) -> int:
    # In a table of words alone, an observation can look like a heading.
    can_tell_headings = _has_numbers(rows)
    for index in range(header + 1, len(rows)):
        row = rows[index]
        is_second_header = can_tell_headings and row.is_heading and row.size >= rows[header].size
        if row.size and not row.is_units and not is_second_header:
            return index
    return len(rows)


def _has_numbers(rows: Sequence[Row]) -> bool:
    return any(row.numbers for row in rows)
