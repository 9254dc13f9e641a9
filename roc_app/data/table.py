"""A file's cells as they were stored, before any is taken for a score or a level."""

import difflib
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from roc_app.arrays import Bools, Floats, Ints
from roc_app.data.cells.numbers import Notation
from roc_app.data.options import ReadOptions
from roc_app.data.origin import Origin
from roc_app.data.pieces import joined
from roc_app.data.words import (
    Noun,
    duration_text,
    fold,
    level_key,
    name_with_unit,
    number_text,
    quoted,
)
from roc_app.errors import InputError

BLOCK_CELLS = 100_000
_NUMBERS = {float, int}


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    """Each cell is a text, a number or empty. A column may lack either array."""

    name: str = ""
    # An Arrow string array, null where the cell holds no text.
    texts: Any = None
    # NaN where the cell holds no number.
    numbers: Floats | None = None
    # Other names that it answers to: the rest of a tall header, or a variable's label.
    aliases: tuple[str, ...] = ()
    # The variable's label, where the file has one.
    description: str = ""
    unit: str = ""
    # Value labels, by the cell's text.
    labels: Mapping[str, str] = field(default_factory=dict)
    # What it was called before the user renamed it. These are among its aliases.
    former_names: tuple[str, ...] = ()
    # The user's names for its levels: for each step in turn, pairs of an old and a new name.
    renamings: tuple[tuple[tuple[str, str], ...], ...] = ()
    # The cells that the file itself declares missing.
    missing: tuple[str, ...] = ()
    # A formula worked out its numbers, so none is a code for missing. Labels name them in order.
    is_derived: bool = False
    # How an id's rows were made one, such as "mean", where some of them disagreed.
    merged_by: str = ""
    # The long table's column that it is a part of.
    widened_from: str = ""
    # Whether the file weights its rows by it, as SPSS's WEIGHT BY does.
    is_weight: bool = False

    @classmethod
    def from_cells(cls, cells: Sequence[object]) -> Self:
        """From the Python values of a spreadsheet's column."""
        # In blocks, as one long conversion would hold the GIL and stall the window.
        blocks = [cells[start : start + BLOCK_CELLS] for start in range(0, len(cells), BLOCK_CELLS)]
        kinds = {kind for block in blocks for kind in set(map(type, block))} - {type(None)}
        texts = numbers = None
        if not kinds <= _NUMBERS:
            written = blocks if kinds == {str} else (map(_as_text, block) for block in blocks)
            texts = pa.concat_arrays([_trimmed(block) for block in written])
            blocks = [
                [c if type(c) in _NUMBERS else None for c in block]
                for block in blocks
                if kinds & _NUMBERS
            ]
        if blocks or texts is None:
            numbers = joined((np.array(block, dtype=float) for block in blocks), len(cells), float)
        return cls(texts=texts, numbers=numbers)

    def __len__(self) -> int:
        return len(self.texts if self.numbers is None else self.numbers)

    @property
    def heading(self) -> str:
        return name_with_unit(self.name, self.unit)

    def level_now(self, name: str) -> str:
        """What the user calls the level that the file calls so."""
        for renaming in self.renamings:
            name = dict(renaming).get(name, name)
        return name

    @property
    def merged_levels(self) -> list[tuple[list[str], str]]:
        """Each set of levels that the user gave one name, with that name."""
        return [
            (olds, new)
            for renaming in self.renamings
            for new, olds in by_new_name(renaming).items()
            if len(olds) > 1
        ]

    def cell(self, row: int) -> str:
        return self.slice(row, row + 1).cells()[0]

    def cells(self) -> list[str]:
        return as_texts(self.values())

    def values(self) -> list[float | str | None]:
        """Each cell as it is stored, with None for an empty one."""
        texts = [None] * len(self) if self.texts is None else self.texts.to_pylist()
        if self.numbers is None:
            return list(texts)
        return [
            text if math.isnan(number) else number
            for text, number in zip(texts, self.numbers.tolist(), strict=True)
        ]

    def empty(self) -> Bools:
        no_text = True if self.texts is None else np.asarray(self.texts.is_null())
        return np.asarray(no_text if self.numbers is None else no_text & np.isnan(self.numbers))

    @property
    def is_blank(self) -> bool:
        return bool(
            self.texts.null_count == len(self) if self.numbers is None else self.empty().all()
        )

    def slice(self, start: int, stop: int) -> Self:
        texts = None if self.texts is None else self.texts[start:stop]
        numbers = None if self.numbers is None else self.numbers[start:stop]
        return replace(self, texts=texts, numbers=numbers)

    def take(self, rows: Ints) -> Self:
        texts = None if self.texts is None else self.texts.take(rows)
        return replace(
            self, texts=texts, numbers=None if self.numbers is None else self.numbers[rows]
        )


def as_texts(cells: Iterable[float | str | None]) -> list[str]:
    return [
        number_text(cell) if isinstance(cell, float) else (cell or "").strip() for cell in cells
    ]


def by_new_name(renaming: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The old names of levels under each new one, as that is first spelt."""
    spellings: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    for old, new in renaming:
        groups.setdefault(spellings.setdefault(level_key(new), new), []).append(old)
    return groups


def _trimmed(cells: Iterable[object]) -> Any:
    texts = pc.utf8_trim_whitespace(pa.array(cells, pa.large_string()))
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _as_text(cell: object) -> str | None:
    if type(cell) is str:
        return cell
    if cell is None or type(cell) in _NUMBERS:
        return None
    if isinstance(cell, timedelta):
        return duration_text(cell)
    # An error cell keeps its text in `value`.
    return str(cell).upper() if type(cell) is bool else str(getattr(cell, "value", cell))


@dataclass(frozen=True)
class SetAside:
    """A row under the header that is no observation."""

    number: int
    cell: str
    reason: str


@dataclass(frozen=True, eq=False)
class Removed:
    """Rows that a step left out for one reason."""

    reason: str
    row_numbers: NDArray[np.integer]
    # The table that still held them, and their positions in it, so that they can be shown.
    source: "Table | None" = None
    positions: Ints | None = None


@dataclass(frozen=True)
class Applied:
    """What a step did to a table, as reports state it."""

    kind: str
    sentence: str
    # The same as a whole sentence in the past tense, for Methods. It has no full stop.
    narrative: str
    # What else the step had to say.
    details: tuple[str, ...]
    rows_before: int
    rows_after: int
    # Each reason for leaving rows out, with their count.
    reasons: tuple[tuple[str, int], ...]
    # How many rows that are no observations came with it, as an appended file's totals do.
    set_aside: int = 0

    @property
    def left_out(self) -> int:
        return sum(rows for _, rows in self.reasons)


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    name: str = ""
    origin: Origin = field(default_factory=Origin)
    columns: tuple[Column, ...]
    # Each row's number in the file, as a spreadsheet would show it.
    row_numbers: NDArray[np.integer]
    set_aside: tuple[SetAside, ...] = ()
    # For those whose cells can be shown: a small table with the cells, and the position in it.
    cells_aside: Mapping[SetAside, tuple["Table", int]] = field(default_factory=dict)
    removed: tuple[Removed, ...] = ()
    applied: tuple[Applied, ...] = ()
    # The columns that a step could not make, each with what to raise if it is asked for.
    unavailable: Mapping[str, InputError] = field(default_factory=dict)
    # The overrides that were asked for, and the same with what was worked out filled in.
    options: ReadOptions = field(default_factory=ReadOptions)
    found: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    # How it was read, and what the user should know of that.
    description: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    # The steps' notices that quote cells, which a report must not hold.
    private_notices: tuple[str, ...] = ()
    # False where a project kept only some of the file's columns.
    has_all_columns: bool = True
    # True where those include every column that markers are ranked among.
    kept_all_numeric: bool = False
    # What the user calls one row and several, such as "patient" and "patients".
    row_noun: Noun | None = None
    # Where it has a row for each person that a table of counts holds: that table.
    expanded_from: "Table | None" = None

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def has_all_numeric(self) -> bool:
        return self.has_all_columns or self.kept_all_numeric

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def is_from_text(self) -> bool:
        """Whether its source holds every cell as text, as CSV does."""
        return self.found.separator is not None

    @property
    def decimal_mark(self) -> str | None:
        return self.options.decimal or self.found.decimal

    @property
    def notation(self) -> Notation:
        mark, separator = self.found.decimal, self.found.separator
        # Decimal commas go with semicolons, and points with other separators. A mark found in
        # another pairing may come from codes such as 250.1, so it is not taken for the file's.
        usual = (mark == ",") == (separator == ";")
        return Notation(self.options.decimal, mark if usual else None, separator, mark == ",")

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_loose_name(self) -> dict[str, list[Column]]:
        """A name comes before another column's alias."""
        named: dict[str, list[Column]] = {}
        aliased: dict[str, list[Column]] = {}
        for column in self.columns:
            named.setdefault(_loosely(column.name), []).append(column)
            for alias in set(map(_loosely, column.aliases)):
                aliased.setdefault(alias, []).append(column)
        return aliased | named

    def find(self, name: str) -> Column | None:
        """By name, ignoring case and outer spaces; else by position, from 1."""
        if name in self._by_name:
            return self._by_name[name]
        wanted = _loosely(name)
        matches = self._by_loose_name.get(wanted, [])
        if len(matches) > 1:
            raise InputError(
                f"More than one column is named “{name}”. "
                f"Choose among {quoted(c.name for c in matches)}."
            )
        if matches:
            return matches[0]
        position = int(wanted) if wanted.isdecimal() else 0
        return self.columns[position - 1] if 1 <= position <= len(self.columns) else None

    def column(self, name: str) -> Column:
        column = self.find(name)
        if column is None:
            if reason := self.unavailable.get(_loosely(name)):
                raise reason
            folded = {fold(known): known for known in self.names}
            near = difflib.get_close_matches(fold(name), folded, 1) or [
                known for known in folded if fold(name) in known
            ]
            hint = f"Did you mean “{folded[near[0]]}”? " if near else ""
            sheet = f" in the sheet “{self.found.sheet}”" if len(self.sheets) > 1 else ""
            raise InputError(
                f"There is no column “{name}”{sheet}. {hint}"
                f"The columns are {quoted(self.names, 12)}."
            )
        return column

    def has(self, names: Iterable[str]) -> bool:
        return all(self.find(name) is not None for name in names)

    def take(self, rows: Ints) -> Self:
        unbroken = len(rows) and (np.diff(rows) == 1).all()
        columns = (
            c.slice(rows[0], rows[-1] + 1) if unbroken else c.take(rows) for c in self.columns
        )
        return replace(self, columns=tuple(columns), row_numbers=self.row_numbers[rows])

    def only(self, names: Collection[str]) -> Self:
        columns = tuple(column for column in self.columns if column.name in names)
        is_whole = self.has_all_columns and len(columns) == len(self.columns)
        return replace(self, columns=columns, has_all_columns=is_whole)

    def without(self, reasons: Mapping[str, InputError]) -> Self:
        """Without these columns, but with the reason for each."""
        columns = tuple(column for column in self.columns if column.name not in reasons)
        unavailable = {_loosely(name): reason for name, reason in reasons.items()}
        return replace(self, columns=columns, unavailable={**self.unavailable, **unavailable})

    def leaving_out(self, unwanted: Bools, reason: str) -> Self:
        """Without these rows, but with a record of them."""
        if not unwanted.any():
            return self
        positions = np.flatnonzero(unwanted)
        removed = Removed(reason, self.row_numbers[positions], self, positions)
        return replace(self.take(np.flatnonzero(~unwanted)), removed=(*self.removed, removed))

    @property
    def rows_outside(self) -> int:
        """How many of the file's rows were set aside or removed."""
        return len(self.set_aside) + sum(len(group.row_numbers) for group in self.removed)

    @cached_property
    def row_numbers_outside(self) -> NDArray[np.integer]:
        """Those set aside, and then those removed."""
        set_aside = np.array([row.number for row in self.set_aside], dtype=np.int64)
        return np.concatenate([set_aside, *(group.row_numbers for group in self.removed)])


def _loosely(name: str) -> str:
    return fold(name.replace("_", " "))
