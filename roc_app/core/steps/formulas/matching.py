"""Finding the rows that hold a word, as levels are matched: by label or code, in any case."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools
from roc_app.data.levels import BLANK, missing_keys, read_levels
from roc_app.data.limits import MAX_LEVELS
from roc_app.data.pieces import in_one_piece
from roc_app.data.table import Column, Table
from roc_app.data.words import MISSING, is_missing, level_key, quoted
from roc_app.errors import Answer, InputError, Question

_TEXT = pa.large_string()
# Cells whose level key is simply their lower case: plain words and ids, and whole numbers.
_SIMPLE = r"^([A-Za-z][\w-]*|[1-9][0-9]{0,14})$"
_NAMES_SEARCHED = 20_000


@dataclass(frozen=True, eq=False)
class Matches:
    rows: Bools
    # The rows that have no value to match.
    unknown: Bools
    # The words that no row holds.
    absent: list[str]


def find_words(table: Table, column: Column, words: Sequence[str]) -> Matches:
    try:
        levels = read_levels(table, column)
    except Question:
        raise
    except InputError:
        return _among_many(table, column, words)
    found = {word: levels.find(word or BLANK) for word in words}
    wanted = {level: True for level in found.values() if level}
    known = dict.fromkeys(levels.named, False) | dict.fromkeys(wanted, False)
    absent = [word for word, level in found.items() if level is None]
    return Matches(levels.by_row(wanted, False), levels.by_row(known, True), absent)


def _among_many(table: Table, column: Column, words: Sequence[str]) -> Matches:
    """For a column such as an id, with too many values to have levels."""
    keys = keys_of(table, column)
    codes = {level_key(label): level_key(code) for code, label in column.labels.items()}
    wanted = {word: codes.get(level_key(word), level_key(word)) for word in words}
    rows = pc.is_in(keys, pa.array(wanted.values(), _TEXT))
    present = set(pc.unique(keys.filter(rows)).to_pylist())
    absent = [word for word, key in wanted.items() if key not in present]
    return Matches(np.asarray(rows), np.asarray(keys.is_null()), absent)


def keys_of(table: Table, column: Column) -> Any:
    """Each cell's level key, or null where it is missing."""
    texts = texts_of(column)
    keys = pc.ascii_lower(texts)
    unusual = pc.invert(pc.match_substring_regex(texts, _SIMPLE)).fill_null(False)
    if pc.any(unusual).as_py():
        cells = pc.dictionary_encode(texts.filter(unusual))
        distinct = [None if is_missing(c) else level_key(c) for c in cells.dictionary.to_pylist()]
        keys = pc.replace_with_mask(keys, unusual, pa.array(distinct, _TEXT).take(cells.indices))
    no_value = pc.is_in(keys, pa.array(MISSING | missing_keys(table, column), _TEXT))
    return pc.if_else(no_value, None, keys)


def texts_of(column: Column) -> Any:
    """Every cell as text, with null for an empty one."""
    parts = []
    if column.numbers is not None:
        parts.append(pa.array(column.numbers, from_pandas=True).cast(_TEXT))
    if column.texts is not None:
        parts.append(in_one_piece(column.texts).cast(_TEXT))
    return pc.coalesce(*parts)


def check_present(table: Table, column: Column, absent: Sequence[str], *, replayed: bool) -> None:
    """A mistyped word would keep everybody, or nobody. Other people have other ids, though."""
    if not absent or (replayed and table.options.is_settled(column.name)):
        return
    cells = pc.unique(texts_of(column)).drop_null()
    names = [*column.labels.values(), *cells[:_NAMES_SEARCHED].to_pylist()]
    by_key = {level_key(name): name for name in names}
    near = difflib.get_close_matches(level_key(absent[0]), by_key, 3)
    hint = f"Did you mean {quoted(by_key[key] for key in near)}? " if near else ""
    held = f"It holds {quoted(by_key.values())}." if len(cells) <= MAX_LEVELS else ""
    problem = f"“{column.name}” has no “{absent[0]}”. {hint}{held}".strip()
    if not replayed:
        raise InputError(problem)
    is_id = len(cells) > min(len(column) / 2, MAX_LEVELS)
    if not is_id:
        answer = Answer.of(f"Nobody there has “{absent[0]}”", as_is=column.name)
        raise Question(f"In “{table.name}”, {problem} Is it spelled otherwise there?", [answer])
