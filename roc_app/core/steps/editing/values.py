"""What a column holds, as far as an editor must know to offer the right choices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from roc_app.core.steps.formulas.reading import is_date
from roc_app.core.steps.reshaping.cells import as_texts
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.levels import Level, read_levels
from roc_app.data.table import Column, Table
from roc_app.data.words import is_missing, quoted
from roc_app.errors import InputError

SAMPLE_RUNS = 20
RUN_ROWS = 20
MOST_LISTED = 300
MOST_RENAMED = 100
# Tried in turn, as a value may itself hold a comma or a space.
_SEPARATORS = (r"\n", r"[\n,;]", r"[\s,;]")
# Numbers that take no more values than this are codes, such as 0 and 1.
MOST_CODES = 2


class Holds(Enum):
    NUMBERS = auto()
    CODES = auto()
    WORDS = auto()
    DATES = auto()


def sample_of(column: Column) -> list[str]:
    """Cells from its whole length. They are few, so this is instant."""
    # In runs, as single rows at even steps could miss a pattern that repeats.
    starts = range(0, len(column), max(len(column) // SAMPLE_RUNS, RUN_ROWS))
    return [cell for start in starts for cell in column.slice(start, start + RUN_ROWS).cells()]


def what_it_holds(column: Column) -> Holds:
    cells = [cell for cell in sample_of(column) if not is_missing(cell)]
    if any(map(is_date, cells)):
        return Holds.DATES
    if 2 * sum(map(looks_like_number, cells)) < len(cells):
        return Holds.WORDS
    is_coded = bool(column.labels) or 0 < len(set(cells)) <= MOST_CODES
    return Holds.CODES if is_coded else Holds.NUMBERS


def example_of(column: Column) -> str:
    """One of its cells, to show what a value looks like."""
    return next((cell for cell in sample_of(column) if not is_missing(cell)), "")[:10]


def levels_to_rename(table: Table, name: str) -> list[Level]:
    levels = read_levels(table, table.column(name)).named
    if len(levels) > MOST_RENAMED:
        raise InputError(
            f"“{name}” has {len(levels):,} different values. Choose a column with a few levels."
        )
    return levels


@dataclass(frozen=True, eq=False)
class Texts:
    """Texts to choose from. There may be millions, so search them off the GUI thread."""

    array: Any

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        return cls(pa.array(texts, pa.large_string()))

    def matching(self, wanted: str) -> tuple[list[str], int]:
        """The first that contain it, with any exact match in front, and how many there are."""
        found = self.array
        exact = []
        if wanted:
            found = found.filter(pc.match_substring(found, wanted, ignore_case=True))
            exact = found.filter(pc.equal(pc.utf8_length(found), len(wanted))).to_pylist()
        return list(dict.fromkeys([*exact, *found[:MOST_LISTED].to_pylist()])), len(found)

    def named_in(self, typed: str) -> list[str]:
        """The one that was typed, or each of a list. A part of one never stands for the whole."""
        lowered = pc.utf8_lower(self.array)
        for pattern in _SEPARATORS:
            parts = [part.strip() for part in re.split(pattern, typed) if part.strip()]
            wanted = pc.utf8_lower(pa.array(parts, pa.large_string()))
            found = self.array.take(pc.index_in(wanted, lowered)).to_pylist()
            if None not in found:
                return list(found)
        absent = (part for part, text in zip(parts, found, strict=True) if text is None)
        raise InputError(f"There is no {quoted(absent, 3)}, so nothing was ticked.")


def values_of(table: Table, name: str) -> Texts:
    """A column's levels, or its different cells if they are too many."""
    column = table.column(name)
    try:
        return Texts.of(read_levels(table, column).names)
    except InputError:
        return _cells_of(column)


def ids_of(table: Table, name: str | None) -> Texts:
    """In the order of the rows. None gives their numbers."""
    if name is None:
        return Texts(pa.array(table.row_numbers).cast(pa.large_string()))
    column = table.column(name)
    return values_of(table, name) if column.labels or column.renamings else _cells_of(column)


def _cells_of(column: Column) -> Texts:
    return Texts(pc.unique(as_texts(column)).drop_null())
