"""Finding the rows that hold a word, as levels are matched: by label or code, in any case."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools
from roc_app.core.identifiers import is_identifier
from roc_app.core.steps.reshaping.cells import TEXT, as_texts, has_value, holds_code
from roc_app.core.steps.reshaping.ids import id_keys
from roc_app.data.cells.meanings import is_settled
from roc_app.data.levels import BLANK, Levels, missing_keys, read_levels
from roc_app.data.limits import MAX_LEVELS
from roc_app.data.table import Column, Table
from roc_app.data.words import level_key, quoted
from roc_app.errors import Answer, InputError, Question

# How many of a column's values are searched for one that is near a mistyped word.
_NAMES_SEARCHED = 20_000


@dataclass(frozen=True, eq=False)
class Matches:
    rows: Bools
    # The rows that have no value to match.
    unknown: Bools
    # The words that the column does not know.
    absent: list[str]


def find_words(table: Table, column: Column, words: Sequence[str]) -> Matches:
    levels = _levels_if_few(table, column)
    if levels is None:
        return _among_ids(table, column, words)
    found = {word: levels.find(word) for word in words}
    rows = np.zeros(len(column), dtype=bool)
    unknown = levels.codes < 0
    for code, level in enumerate(levels.levels):
        if level in found.values():
            rows |= levels.codes == code
        elif level.name == BLANK:
            unknown |= levels.codes == code
    # A label is no slip of the pen, even if nobody has it.
    labels = {level_key(label) for label in (*column.labels.values(), BLANK)}
    absent = [word for word in words if not found[word] and level_key(word) not in labels]
    return Matches(rows, unknown, absent)


def find_ids(table: Table, column: Column, words: Sequence[str]) -> Matches:
    """Unlike levels, the ids 007 and 7 differ."""
    if column.labels or column.renamings:
        return find_words(table, column, words)
    return _among_ids(table, column, words)


def _levels_if_few(table: Table, column: Column) -> Levels | None:
    try:
        return read_levels(table, column)
    except Question:
        raise
    except InputError:
        return None


def _among_ids(table: Table, column: Column, words: Sequence[str]) -> Matches:
    codes = {level_key(label): code for code, label in column.labels.items()}
    typed = pa.array([codes.get(level_key(word), word) for word in words], TEXT)
    keys = id_keys(table, column)
    wanted = id_keys(table, Column(texts=typed))
    if keys.type != wanted.type:
        keys = keys.cast(TEXT)
        wanted = wanted.cast(TEXT)
    rows = np.asarray(pc.is_in(keys, wanted, skip_nulls=True))
    is_present = pc.is_in(wanted, keys.filter(rows)).to_pylist()
    absent = [word for word, present in zip(words, is_present, strict=True) if not present]
    unknown = np.asarray(keys.is_null()) | holds_code(column, missing_keys(table, column))
    return Matches(rows, unknown, absent)


def as_words(table: Table, column: Column) -> Any:
    """Each row's level under its name, and null where it has none."""
    levels = _levels_if_few(table, column)
    if levels is None:
        return pc.if_else(has_value(table, column), as_texts(column), None)
    names = [None if level.name == BLANK else level.name for level in levels.levels]
    return pa.array(names, TEXT).take(pa.array(levels.codes, mask=levels.codes < 0))


def same_words(table: Table, first: Column, second: Column) -> tuple[Bools, Bools]:
    """The rows in which two columns agree, and those in which either is missing."""
    words = (Column(texts=as_words(table, column)) for column in (first, second))
    same = pc.equal(*(id_keys(table, column).cast(TEXT) for column in words))
    return np.asarray(same.fill_null(False)), np.asarray(same.is_null())


def check_present(table: Table, column: Column, absent: Sequence[str], *, replayed: bool) -> None:
    """A mistyped word would keep everybody, or nobody. Other people have other ids, though."""
    for removed in table.removed:
        # An earlier step may have left out the only rows that held the word.
        source = removed.source
        if absent and source is not None and (earlier := source.find(column.name)) is not None:
            absent = find_ids(source, earlier, absent).absent
    if not absent or (replayed and is_settled(table, column)):
        return
    names = pc.unique(as_words(table, column)).drop_null()
    is_id = is_identifier(column.name) or len(names) > min(len(column) / 2, MAX_LEVELS)
    if replayed and is_id:
        return
    by_key = {level_key(name): name for name in names[:_NAMES_SEARCHED].to_pylist()}
    near = [by_key[key] for key in difflib.get_close_matches(level_key(absent[0]), by_key, 3)]
    held = f"It holds {quoted(by_key.values())}." if 0 < len(names) <= MAX_LEVELS else ""
    problem = f"“{column.name}” has no “{absent[0]}”."
    if not replayed:
        hint = f"Did you mean {quoted(near)}?" if near else ""
        raise InputError(" ".join(filter(None, (problem, hint, held))))
    answer = Answer.of(f"Nobody there is “{absent[0]}”", as_is=column.name)
    raise Question(
        f"In “{table.name}”, {problem} {held} If it is spelled otherwise there, spell it alike in "
        "both files.",
        [answer],
    )
