"""A column as a few named levels: an outcome, subgroups or ordered words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from roc_app.data.cells.meanings import Meaning, meanings_of
from roc_app.data.cells.uncalculated import ask_if_uncalculated
from roc_app.data.limits import MAX_LEVELS
from roc_app.data.pieces import by_piece, joined
from roc_app.data.table import Column, Table, as_texts
from roc_app.data.words import (
    UNCALCULATED,
    is_missing,
    level_key,
    mean_the_same,
    quoted,
    yes_no_order,
)
from roc_app.errors import InputError

# The level of the empty cells. It is left out unless the user names it.
BLANK = "(blank)"
_SYNONYMS = {"1": "true", "0": "false", "true": "1", "false": "0"}
_PLUS_GRADE = re.compile(r"\(?([1-4] ?\+|\++|±|\+/?-)\)?")


@dataclass(frozen=True)
class Level:
    # As the user sees it: its value label, or its commonest spelling.
    name: str
    key: str
    rows: int
    # The keys of the names that it had before the user renamed it, the latest first.
    former_keys: tuple[str, ...] = ()
    # The keys of the cells that it stands for.
    cell_keys: frozenset[str] = frozenset()
    # False where the file gives it a label that need not mean what its code does.
    is_as_coded: bool = True

    @property
    def is_renamed(self) -> bool:
        return bool(self.former_keys)

    @property
    def first_key(self) -> str:
        """Of the name that the file gives it. A merged level has only its own."""
        is_merged = len(self.cell_keys) > 1
        return self.former_keys[-1] if self.is_renamed and not is_merged else level_key(self.name)


@dataclass(frozen=True, eq=False)
class Levels:
    column: str
    # In sorted order, with BLANK last where there is one.
    levels: tuple[Level, ...]
    # Each row's position in `levels`, or -1 where it is missing.
    codes: NDArray[np.int16]

    @property
    def named(self) -> list[Level]:
        return [level for level in self.levels if level.name != BLANK]

    @property
    def names(self) -> list[str]:
        return [level.name for level in self.named]

    def find(self, text: str) -> Level | None:
        """By its name, its code, or a name that it had."""
        return self._by_key.get(level_key(text))

    @cached_property
    def _by_key(self) -> dict[str, Level]:
        return _by_key(self.levels)

    def level(self, text: str) -> Level:
        level = self.find(text)
        if level is None:
            raise InputError(
                f"“{self.column}” has no level “{text}”. Its levels are {quoted(self.names)}."
            )
        return level

    def by_row(self, values: dict[Level, Any], default: Any) -> Any:
        """Each row's value, from its level's."""
        return np.array([*(values.get(level, default) for level in self.levels), default])[
            self.codes
        ]

    def yes_no(self) -> tuple[Level, Level] | None:
        """(negative, positive), where there are two levels and their meaning is plain."""
        if len(self.named) != 2:
            return None
        by_label = {level_key(level.name): level for level in self.named}
        by_first_label = {level.first_key: level for level in self.named}
        # A code counts only where its label bears it out: 0 may be labelled "Tumour".
        by_code = {level.key: level for level in self.named if level.is_as_coded}
        for levels in (by_label, by_first_label, by_code):
            if pair := yes_no_order(levels):
                return levels[pair[0]], levels[pair[1]]
        return None


def _by_key(levels: Sequence[Level]) -> dict[str, Level]:
    """Where a key fits several, a name comes before a code, and that before a former name."""
    pairs = (
        *((level_key(level.name), level) for level in levels),
        *((key, level) for level in levels for key in level.cell_keys),
        *((key, level) for level in levels for key in level.former_keys),
        *(
            (_SYNONYMS[key], level)
            for level in levels
            for key in level.cell_keys & _SYNONYMS.keys()
        ),
    )
    return dict(reversed(pairs))


def _renamed(levels: Sequence[Level], names: Sequence[tuple[str, str]]) -> tuple[Level, ...]:
    """Levels that get one name become one, in the place of the first."""
    by_key = _by_key(levels)
    new_names = {by_key.get(level_key(old)): new for old, new in names}
    groups: dict[str, list[Level]] = {}
    for level in levels:
        groups.setdefault(level_key(new_names.get(level, level.name)), []).append(level)
    renamed = []
    for key, members in groups.items():
        first = members[0]
        if not any(member in new_names for member in members):
            renamed.append(first)
            continue
        former = (old for m in members for old in (level_key(m.name), *m.former_keys))
        renamed.append(
            Level(
                new_names.get(first, first.name),
                first.key if len(members) == 1 else key,
                sum(member.rows for member in members),
                tuple(former),
                frozenset().union(*(member.cell_keys for member in members)),
                first.is_as_coded,
            )
        )
    return tuple(renamed)


def missing_keys(table: Table, column: Column) -> set[str]:
    meanings = meanings_of(table, column)
    return {key for key in meanings if meanings[key] is Meaning.MISSING}


def read_levels(table: Table, column: Column, grades: Iterable[str] = ()) -> Levels:
    """A word among `grades` is a level, even one that would else mean missing."""
    pieces = list(_encode(column))
    rows_with: Counter[str] = Counter()
    for piece in pieces:
        for text, count in zip(piece.spellings, piece.counts, strict=True):
            rows_with[text] += count
        _check_few(column, len(rows_with))
    if rows_with[UNCALCULATED]:
        ask_if_uncalculated(table, column)
    spellings = list(rows_with)
    counts = rows_with.values()
    keys = [level_key(text) if text else BLANK for text in spellings]
    coded = missing_keys(table, column)
    meant = {BLANK, *map(level_key, grades), *(meanings_of(table, column).keys() - coded)}
    # A dash usually marks a missing value, but beside "+" or "2+" it means negative.
    if any(map(_PLUS_GRADE.fullmatch, keys)):
        meant.add("-")
    found: dict[str, list[tuple[int, str]]] = {}
    for key, text, count in zip(keys, spellings, counts, strict=True):
        if count and key not in coded and (key in meant or not is_missing(text)):
            found.setdefault(key, []).append((count, text))
    labels = {level_key(code): label for code, label in column.labels.items()}
    names = {key: labels.get(key) or _name(key, seen) for key, seen in found.items()}
    repeated = _repeated(map(level_key, names.values()))
    levels = tuple(
        Level(
            f"{names[key]} ({key})" if level_key(names[key]) in repeated else names[key],
            key,
            sum(count for count, _ in found[key]),
            cell_keys=frozenset([key]),
            is_as_coded=key not in labels or mean_the_same(key, level_key(labels[key])),
        )
        for key in sorted(found, key=_natural_order)
    )
    for renaming in column.renamings:
        levels = _renamed(levels, renaming)
    position = {key: index for index, level in enumerate(levels) for key in level.cell_keys}
    code_of = {text: position.get(key, -1) for text, key in zip(spellings, keys, strict=True)}
    codes = (
        np.array([code_of[text] for text in piece.spellings], dtype=np.int16).take(piece.chosen)
        for piece in pieces
    )
    return Levels(column.name, levels, joined(codes, len(column), np.int16))


@dataclass(frozen=True, eq=False)
class _Piece:
    """Some rows as their distinct cells, how often each occurs, and which one each row holds."""

    spellings: list[str]
    counts: list[int]
    chosen: NDArray[np.int16]


def _encode(column: Column) -> Iterator[_Piece]:
    def encode(cells: Any) -> _Piece:
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        _check_few(column, len(encoded.dictionary))
        spellings = as_texts(encoded.dictionary.to_pylist())
        chosen = np.asarray(encoded.indices)
        return _Piece(spellings, np.bincount(chosen).tolist(), chosen.astype(np.int16))

    if column.numbers is None:
        return by_piece(encode, column.texts)
    numbers = pa.array(column.numbers, from_pandas=True)
    mixed = column.texts is not None
    return by_piece(
        encode, pc.coalesce(numbers.cast(pa.large_string()), column.texts) if mixed else numbers
    )


def _check_few(column: Column, count: int) -> None:
    if count > MAX_LEVELS:
        raise InputError(
            f"“{column.name}” has more than {MAX_LEVELS:,} different values, so it cannot sort "
            "rows into classes. Choose a column with a few levels, such as yes and no."
        )


def _name(key: str, spellings: list[tuple[int, str]]) -> str:
    if key == BLANK or _is_number(key):
        return key
    return max(spellings, key=lambda seen: seen[0])[1]


def _repeated(keys: Iterable[str]) -> set[str]:
    return {key for key, count in Counter(keys).items() if count > 1}


def _is_number(key: str) -> bool:
    try:
        float(key)
    except ValueError:
        return False
    return True


def _natural_order(key: str) -> tuple[int, float, str]:
    """Numbers by their size, then words, and then the blank."""
    if _is_number(key):
        return 0, float(key), key
    return 2 if key == BLANK else 1, 0, key
