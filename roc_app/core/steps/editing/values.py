"""What a column holds, as far as an editor must know to offer the right choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.data.levels import Level, read_levels
from roc_app.data.numbers import looks_like_number
from roc_app.data.table import Column, Table
from roc_app.data.words import is_missing
from roc_app.errors import InputError

SAMPLE_ROWS = 200
MOST_LISTED = 300
MOST_RENAMED = 100
# Numbers that take no more values than this are codes, such as 0 and 1.
MOST_CODES = 2


class Holds(Enum):
    NUMBERS = auto()
    CODES = auto()
    WORDS = auto()


def sample_of(column: Column) -> list[str]:
    """Cells from its whole length. They are few, so this is instant."""
    count = min(len(column), SAMPLE_ROWS)
    # Not evenly spaced, as rows often repeat in a pattern.
    rows = np.sort(np.random.default_rng(0).choice(len(column), count, replace=False))
    return [column.cell(row) for row in rows.tolist()]


def what_it_holds(column: Column) -> Holds:
    cells = [cell for cell in sample_of(column) if not is_missing(cell)]
    if 2 * sum(map(looks_like_number, cells)) < len(cells):
        return Holds.WORDS
    is_coded = bool(column.labels) or 0 < len(set(cells)) <= MOST_CODES
    return Holds.CODES if is_coded else Holds.NUMBERS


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
