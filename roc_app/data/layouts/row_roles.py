"""What each of a file's first rows looks like: a heading, an observation, units, or none of these.

Rows are judged against their columns. Most rows are observations, so together they show which
columns hold numbers and which hold a few repeated levels, such as yes and no. A row that fits those
columns is an observation. A row with a word where a number or a level belongs is a heading.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.words import is_missing, level_key

# Columns past this many are not looked at.
HEAD_COLUMNS = 40
# A column of numbers with no more different values than this holds codes, such as 0 and 1.
MOST_CODES = 6
# The rows of titles, export details and headings that may well stand above a table.
MOST_ROWS_ABOVE = 8
_UNIT = re.compile(r"[(\[].*[)\]]|%|[^\s/]{1,5}/[^\s/]{1,6}|(?i:years?|days?|units?|kg|cm|mmhg)")
# A line drawn with characters, as under the header of a printed table.
_DRAWN_LINE = re.compile(r"[-=_:+ ]{3,}")


@dataclass(frozen=True)
class Row:
    # The number of filled cells, counting those such as NA, which are neither numbers nor words.
    size: int
    # Each by its column's position.
    numbers: dict[int, str]
    words: dict[int, str]
    # How many of the words are units.
    units: int
    is_heading: bool = False
    is_observation: bool = False

    @property
    def cells(self) -> list[tuple[int, str]]:
        return [*self.numbers.items(), *self.words.items()]

    @property
    def columns(self) -> set[int]:
        """Those that hold a number or a word."""
        return {*self.numbers, *self.words}

    @property
    def is_units(self) -> bool:
        return not self.is_observation and not self.numbers and 2 * self.units >= self.size


def judge_rows(head: Sequence[Sequence[str]]) -> list[Row]:
    rows = [_read_row(cells) for cells in head]
    columns = _Columns(rows)
    judged = []
    widest_above = 0
    data_has_begun = False
    for index, row in enumerate(rows):
        has_level = columns.has_known_level(index)
        odd_words = columns.words_out_of_place(index)
        has_odd_word = bool(odd_words)
        # The names are in the first row that is as wide as the table.
        looks_like_names = has_odd_word and row.size > widest_above
        if row.numbers:
            # Names may be numbers, such as years, but codes that the data also hold
            # are taken for names only among plenty of other names.
            numbers_are_names = (
                not has_level or _counts_up(row) or len(odd_words) > len(row.numbers)
            )
            is_heading = looks_like_names and numbers_are_names and not data_has_begun
        elif has_level:
            # A column may be named after one of its levels, as "Cancer" is.
            is_heading = looks_like_names
        else:
            is_heading = has_odd_word or (bool(row.words) and not columns.numeric)
        fits_the_columns = has_level or (bool(row.numbers) and not has_odd_word)
        is_observation = fits_the_columns and row.size > 1 and not is_heading
        judged.append(replace(row, is_heading=is_heading, is_observation=is_observation))
        # The first row with several cells may be an export detail, such as "Rows, 120".
        if is_observation and widest_above > 1:
            data_has_begun = True
        widest_above = max(widest_above, row.size)
    return judged


def _read_row(cells: Sequence[str]) -> Row:
    filled = {column: cell for column, cell in enumerate(cells[:HEAD_COLUMNS]) if cell}
    if all(_DRAWN_LINE.fullmatch(cell) for cell in filled.values()):
        filled = {}
    numbers = {}
    words = {}
    for column, cell in filled.items():
        if looks_like_number(cell):
            numbers[column] = cell
        elif not is_missing(cell):
            words[column] = level_key(cell)
    units = sum(1 for column in words if _UNIT.fullmatch(filled[column]))
    return Row(len(filled), numbers, words, units)


class _Columns:
    """What the columns hold, going by a sample of rows that are likely to be observations."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._sampled = set(_likely_observations(rows))
        sample = [rows[index] for index in self._sampled]
        numbers_in = Counter(column for row in sample for column in row.numbers)
        words_in = Counter(column for row in sample for column in row.words)
        self.numeric = {column for column in numbers_in if numbers_in[column] >= words_in[column]}
        # By (column, cell).
        self._times_seen = Counter(cell for row in sample for cell in row.cells)
        self._repeated_values_in = Counter(
            column for (column, _), times in self._times_seen.items() if times > 1
        )
        values_in = Counter(column for column, _ in self._times_seen)
        # Measurements repeat too, by chance, so numbers count as levels only where they are few.
        self._with_levels = {
            column
            for column in self._repeated_values_in
            if column not in self.numeric or values_in[column] - words_in[column] <= MOST_CODES
        }

    def has_known_level(self, index: int) -> bool:
        """Whether the row shares a level with another row."""
        times_in_this_row = 1 if index in self._sampled else 0
        return any(
            column in self._with_levels and self._times_seen[column, cell] > times_in_this_row
            for column, cell in self._rows[index].cells
        )

    def words_out_of_place(self, index: int) -> set[str]:
        """The row's words among numbers, and its one-off words among repeated levels."""
        return {
            word
            for column, word in self._rows[index].words.items()
            if column in self.numeric
            or (self._repeated_values_in[column] > 1 and self._times_seen[column, word] < 2)
        }


def _likely_observations(rows: Sequence[Row]) -> list[int]:
    """Titles fill one cell and headings hold no numbers, so such rows are left out if possible."""
    wide = [index for index, row in enumerate(rows) if row.size > 1] or list(range(len(rows)))
    with_numbers = [index for index in wide if rows[index].numbers]
    table_has_numbers = with_numbers and 3 * len(with_numbers) >= len(wide) - MOST_ROWS_ABOVE
    return with_numbers if table_has_numbers else wide


def _counts_up(row: Row) -> bool:
    """Whether its numbers go 0, 1, 2, as the names of numbered columns do."""
    numbers = row.numbers.values()
    if len(numbers) < 3 or not all(cell.isdecimal() for cell in numbers):
        return False
    return all(int(second) - int(first) == 1 for first, second in pairwise(numbers))
