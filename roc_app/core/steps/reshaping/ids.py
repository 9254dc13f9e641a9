"""Ids, compared as people mean them: 7 is 7.0 and "7", and p3 is "P3 ". But 007 is not 7."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Ints
from roc_app.core.kinds import ColumnName
from roc_app.core.options import Option
from roc_app.core.steps.reshaping.cells import (
    NO_ROW,
    TEXT,
    as_texts,
    says_missing,
    starts_with,
)
from roc_app.data.cells.measurements import SPREADSHEET_DIGITS
from roc_app.data.pieces import PIECE_ROWS, bytes_of
from roc_app.data.table import Column, Table
from roc_app.data.words import level_key, quoted
from roc_app.errors import InputError

ON = Option[str](
    "on",
    ColumnName(),
    "the id that --join or --widen matches on; write COL=COL if two files name it differently",
    repeats=True,
)
# The most digits that always fit a 64-bit integer.
_INTEGER_DIGITS = 18
# Whole-number ids index an array directly if that is at most this many times as long as they are.
_SPARSEST = 8
_EXAMPLES = 3
_COMPARED_AT_ONCE = 200


def id_keys(table: Table, column: Column) -> Any:
    """An Arrow array of integers or of texts, which are equal for one id. A blank id is null."""
    if column.numbers is not None:
        _check_digits(table, column)
        numbers = column.numbers
        is_blank = np.isnan(numbers)
        if column.texts is None and ((numbers == np.rint(numbers)) | is_blank).all():
            return pa.array(np.where(is_blank, 0, numbers).astype(np.int64), mask=is_blank)
    texts = as_texts(column)
    if _are_plain_integers(texts):
        return texts.cast(pa.int64())
    return _text_keys(texts)


def _check_digits(table: Table, column: Column) -> None:
    assert column.numbers is not None
    limit = 2**53 if table.found.sheet is None else 10**SPREADSHEET_DIGITS
    if (abs(column.numbers) >= limit).any():
        raise InputError(
            f"“{table.name}” stores the ids in “{column.name}” as numbers, and they are too long "
            "for that: their last digits may be lost. Export them again as text."
        )


def _are_plain_integers(texts: Any) -> bool:
    characters, starts = bytes_of(texts)
    if not len(characters) or characters.min() < ord("0") or characters.max() > ord("9"):
        return False
    lengths = np.diff(starts)
    is_padded = starts_with(texts, "0") & (lengths > 1)
    has_empty_text = np.count_nonzero(lengths == 0) != texts.null_count
    return not (is_padded.any() or has_empty_text or lengths.max() > _INTEGER_DIGITS)


def _text_keys(texts: Any) -> Any:
    """Each kind of tidying is done only if some character calls for it."""
    characters, _ = bytes_of(texts)
    if characters.max(initial=0) > 127:
        keys = pc.utf8_trim_whitespace(pc.utf8_lower(pc.utf8_normalize(texts, "NFKC")))
    else:
        # ascii_lower garbles a slice that was cast, unless its bytes are copied out first.
        keys = pc.ascii_lower(pa.concat_arrays([texts]))
        if characters.min(initial=127) <= ord(" "):
            keys = pc.ascii_trim_whitespace(keys)
    if (characters == ord(".")).any() or (characters == ord(",")).any():
        # Three zeros may be thousands.
        keys = pc.replace_substring_regex(keys, r"^(-?\d+)[.,]00?$", r"\1")
    is_blank = says_missing(keys) | np.asarray(pc.equal(keys, "").fill_null(False))
    return pc.if_else(is_blank, None, keys) if is_blank.any() else keys


def in_common_form(first: Any, second: Any) -> Any:
    """Two arrays of keys as one."""
    if first.type != second.type:
        first, second = first.cast(TEXT), second.cast(TEXT)
    return pa.concat_arrays([first, second])


def as_codes(keys: Any) -> tuple[Ints, int]:
    """A small number for each id, or NO_ROW for a blank one, and a bound above all of them."""
    if pa.types.is_integer(keys.type) and keys.null_count < len(keys):
        low, high = (end.as_py() for end in pc.min_max(keys).values())
        if high - low < _SPARSEST * len(keys):
            return np.asarray(keys.fill_null(low + NO_ROW)) - low, high - low + 1
    encoded = pc.dictionary_encode(keys)
    codes = np.asarray(encoded.indices.fill_null(NO_ROW), dtype=np.int64)
    return codes, len(encoded.dictionary)


def first_rows(codes: Ints, bound: int) -> Ints:
    """For each code, the first row that has it. One more entry gives NO_ROW for a blank id."""
    none = len(codes)
    first = np.full(bound + 1, none)
    np.minimum.at(first, codes, np.arange(len(codes)))
    first[first == none] = NO_ROW
    first[NO_ROW] = NO_ROW
    return first


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows by their id, in the order in which the ids first occur."""

    # Each row's group. Rows with a blank id have none, and are not counted here.
    of_row: Ints
    first: Ints

    @classmethod
    def by_id(cls, table: Table, name: str) -> tuple[Table, Self]:
        """With the table less its rows that have no id."""
        column = table.column(name)
        keys = id_keys(table, column)
        if keys.null_count == len(keys):
            raise InputError(f"“{column.name}” is empty. Choose the column with the ids.")
        table = table.leaving_out(np.asarray(keys.is_null()), f"no id in “{column.name}”")
        return table, cls.of_codes(*as_codes(keys.drop_null()))

    @classmethod
    def of_codes(cls, codes: Ints, bound: int) -> Self:
        first = first_rows(codes, bound)
        first = np.sort(first[first != NO_ROW])
        group_of_code = np.empty(bound, dtype=np.int64)
        group_of_code[codes[first]] = np.arange(len(first))
        return cls(group_of_code.take(codes), first)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def last(self) -> Ints:
        return self.last_among(np.arange(len(self.of_row)))

    def first_among(self, rows: Ints) -> Ints:
        """Each group's first of these rows, or NO_ROW."""
        none = len(self.of_row)
        found = np.full(len(self), none)
        np.minimum.at(found, self.of_row.take(rows), rows)
        found[found == none] = NO_ROW
        return found

    def last_among(self, rows: Ints) -> Ints:
        found = np.full(len(self), NO_ROW)
        np.maximum.at(found, self.of_row.take(rows), rows)
        return found

    def choose(self, has_value: Bools, *, last: bool = False) -> Ints:
        """Each group's first row with a value. A group with none keeps its first row."""
        if has_value.all():
            return self.last if last else self.first
        rows = np.flatnonzero(has_value)
        found = self.last_among(rows) if last else self.first_among(rows)
        return np.where(found == NO_ROW, self.first, found)

    def disagreeing(self, column: Column, has_value: Bools, chosen: Ints) -> list[int]:
        """A few of the rows whose value is not that of their group's chosen row."""
        for start in range(0, len(column), PIECE_ROWS):
            rows = start + np.flatnonzero(has_value[start : start + PIECE_ROWS])
            if found := differing(column, rows, chosen.take(self.of_row.take(rows))):
                return found
        return []


def differing(column: Column, rows: Ints, partners: Ints) -> list[int]:
    """A few of the rows whose cell means something else than their partner's does."""
    is_other = rows != partners
    rows, partners = rows[is_other], partners[is_other]
    left, right = column.take(rows), column.take(partners)
    is_same = left.empty() & right.empty()
    if left.numbers is not None:
        is_same |= left.numbers == right.numbers
    if left.texts is not None:
        is_same |= np.asarray(pc.equal(left.texts, right.texts).fill_null(False))
    rows, partners = rows[~is_same], partners[~is_same]
    key = cache(level_key)
    found: list[int] = []
    for start in range(0, len(rows), _COMPARED_AT_ONCE):
        part = slice(start, start + _COMPARED_AT_ONCE)
        cells = (column.take(side[part]).cells() for side in (rows, partners))
        pairs = zip(rows[part].tolist(), *cells, strict=True)
        differ = (row for row, cell, partner in pairs if key(cell) != key(partner))
        found += islice(differ, _EXAMPLES - len(found))
        if len(found) == _EXAMPLES:
            break
    return found


def named(ids: Column, rows: Any) -> str:
    """The ids of a few of these rows, for a message."""
    return quoted(dict.fromkeys(ids.cell(row) for row in rows[:_EXAMPLES]))
