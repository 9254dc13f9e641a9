"""Text to numbers, in the notations that people and programs write."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Floats, Ints
from roc_app.data.cells.compounds import TITRE
from roc_app.data.cells.spellings import plain_text, plain_texts
from roc_app.data.pieces import by_piece, distinct, joined, matches
from roc_app.data.words import worded_limit
from roc_app.errors import InputError

# Written for both Arrow's and Python's regular expressions.
_NUMBER = (
    r"""^(?:'|=?")?(?P<limit>[<>]?)=?\s*(?P<open>\(?)(?P<sign>[+-]?)(?P<currency>[$€£¥]?) ?"""
    r"""(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.])?)(?P<exponent>(?:[eE][+-]?\d+)?)"""
    r"""(?:(?P<close>[-)])|\s*(?P<unit>[^\s\d.,:;/+=<>()"'~–-][^\s"]*(?: [^\s\d"]+)?))?"?$"""
)
_NUMBER_PATTERN = re.compile(_NUMBER, re.ASCII)
_WITH_MARK = {
    ".": r"^(\d*|[1-9]\d{0,2}((,\d{3})+|([ ']\d{3})+)|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$",
    ",": r"^(\d*|[1-9]\d{0,2}((\.\d{3})+|([ ']\d{3})+))(,\d+)?$",
}
_INFINITY = r"^[+-]?(?i:inf|infinity|∞)$"


@dataclass(frozen=True)
class Notation:
    """What is known of the decimal mark before a column is read."""

    chosen: str | None = None
    # The one mark that the file's first rows leave no doubt of.
    shown: str | None = None
    separator: str | None = None
    # Other columns have decimal commas, or the column also stores whole numbers as numbers.
    points_may_group: bool = False


@dataclass(frozen=True, eq=False)
class Numbers:
    # NaN where the cell is no number.
    values: Floats
    # The rows that hold more than a bare number, each with its limit ("<", ">" or "") and unit.
    marked: Ints
    limits: Any
    units: Any
    # Cells that might have been meant otherwise, each as (what it is, an example, its value).
    assumed: tuple[tuple[str, str, float], ...] = ()

    def only_marked(self, kept: Bools) -> "Numbers":
        """With only some of the marked rows still marked."""
        limits, units = self.limits.filter(kept), self.units.filter(kept)
        return replace(self, marked=self.marked[kept], limits=limits, units=units)


def looks_like_number(text: str) -> bool:
    if text.isascii() and text.replace(".", "", 1).isdecimal():
        return True
    plain = plain_text(text)
    match = _NUMBER_PATTERN.match(plain)
    if match is None:
        return bool(re.match(_INFINITY, plain) or re.match(TITRE, plain) or worded_limit(text))
    return any(re.match(pattern, match["digits"]) for pattern in _WITH_MARK.values())


def marks_in(texts: Any) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    return _marks_in_parts(pc.extract_regex(plain_texts(texts), _NUMBER))


def _marks_in_parts(parts: Any) -> set[str]:
    if parts.null_count == len(parts):
        return set()
    digits = pc.struct_field(parts, "digits")
    return _evidence(*(matches(digits, pattern) for pattern in _WITH_MARK.values()))


def read_numbers(texts: Any, notation: Notation) -> Numbers:
    """Raises InputError where the decimal mark is in doubt and changes a value."""
    mark = notation.chosen or notation.shown
    if mark is None and len(marks := marks_in(texts[:200])) == 1:
        mark = marks.pop()
    # A comma-separated file can hardly use points to group thousands.
    presumed = mark or ("." if notation.separator == "," else None)
    values = joined(by_piece(lambda piece: _read_bare(piece, presumed), texts), len(texts), float)
    unread = np.isnan(values)
    if np.count_nonzero(unread) == texts.null_count:
        return _unmarked(values, texts)
    filled = np.asarray(texts.is_valid())
    others = _Decorated.of(texts.filter(unread & filled))
    if presumed and not notation.chosen:
        if mark:
            uses_other_mark = bool(_marks_in_parts(others.parts) - {mark})
        else:
            uses_other_mark = bool(matches(others.texts, r"\d,\d").any())
        if uses_other_mark:
            # Some cells use the other mark, so read every cell again without presuming one.
            presumed = None
            unread[:] = True
            others = _Decorated.of(texts.filter(filled))
    rest = np.flatnonzero(unread & filled)
    read = _read_decorated(others, presumed, notation, has_whole_numbers=not unread.all())
    values[rest] = read.values
    return Numbers(values, rest[read.marked], read.limits, read.units, read.assumed)


@dataclass(frozen=True, eq=False)
class _Decorated:
    """Cells that are no bare numbers. Taking one apart is slow, so each text is there once."""

    texts: Any
    parts: Any
    # Each row's position among them.
    text_of: Ints

    @classmethod
    def of(cls, cells: Any) -> "_Decorated":
        texts, text_of = distinct(cells)
        texts = plain_texts(texts)
        parts = by_piece(lambda piece: pc.extract_regex(piece, _NUMBER), texts)
        return cls(texts, pa.concat_arrays(list(parts)), text_of)


def _unmarked(values: Floats, texts: Any) -> Numbers:
    no_texts = pa.nulls(0, texts.type)
    return Numbers(values, np.empty(0, dtype=np.int64), no_texts, no_texts)


def _evidence(as_point: Bools, as_comma: Bools) -> set[str]:
    only = {".": as_point & ~as_comma, ",": as_comma & ~as_point}
    return {mark for mark, cells in only.items() if cells.any()}


def _cast(texts: Any, mark: str | None) -> Floats:
    return np.asarray(pc.cast(_swap_marks(texts) if mark == "," else texts, pa.float64()))


def _swap_marks(texts: Any) -> Any:
    """Commas to points and back, so that a cast takes the first and refuses the second."""
    # Joining copies a slice's own bytes out of the buffer that it shares.
    validity, offsets, data = pa.concat_arrays([texts]).buffers()
    characters = np.frombuffer(data or b"", np.uint8)
    # The codes of "," and "." differ only in the bit of value 2, so flipping that bit swaps them.
    is_mark = (characters | 2) == ord(".")
    swapped = characters ^ (is_mark.view(np.uint8) * np.uint8(2))
    return pa.Array.from_buffers(texts.type, len(texts), [validity, offsets, pa.py_buffer(swapped)])


def _read_bare(texts: Any, mark: str | None) -> Floats:
    """The cells that are bare numbers, and NaN for the rest. With no mark, only whole numbers."""
    if mark:
        # A cast is slow to fail on many bad cells, so it is tried on a few cells first.
        with suppress(pa.ArrowInvalid):
            _cast(texts[:8], mark)
            return _cast(texts, mark)
        # Try again without the cells that start with a letter, "<" or ">". Those sort after ":".
        with suppress(pa.ArrowInvalid):
            starts_well = pc.if_else(pc.less(texts, ":"), texts, None)
            _cast(starts_well[:8], mark)
            return _cast(starts_well, mark)
    fraction = rf"(\{mark}\d*)?" if mark else ""
    bare = pc.match_substring_regex(texts, rf"^[+-]?\d+{fraction}([eE][+-]?\d+)?$")
    return _cast(pc.if_else(bare, texts, None), mark)


def _read_decorated(
    cells: _Decorated, mark: str | None, notation: Notation, *, has_whole_numbers: bool
) -> Numbers:
    """Cells with a limit, a unit, grouped digits or an unusual sign."""
    texts = cells.texts
    infinite = matches(texts, _INFINITY)
    if cells.parts.null_count == len(texts) and not infinite.any():
        return _unmarked(np.full(len(cells.text_of), np.nan), texts)
    parts = {
        field.name: part.fill_null("")
        for field, part in zip(cells.parts.type, cells.parts.flatten(), strict=True)
    }

    def has(name: str) -> Bools:
        return np.asarray(pc.binary_length(parts[name])) > 0

    def part_is(name: str, text: str) -> Bools:
        return np.asarray(pc.equal(parts[name], text))

    digits = parts["digits"]
    bracketed = has("open")
    paired = has("digits") & (bracketed == part_is("close", ")"))
    as_point, as_comma = (matches(digits, pattern) & paired for pattern in _WITH_MARK.values())
    doubtful = as_point & as_comma & matches(digits, "[.,]")
    if mark is None and doubtful.any():
        has_whole_numbers |= bool((as_point & as_comma & ~doubtful).any())
        evidence = _evidence(as_point, as_comma)
        mark = _settle_mark(texts.filter(doubtful), evidence, notation, has_whole_numbers)
    with_comma = as_comma & (~as_point | (mark == ","))
    values = np.full(len(texts), np.nan)
    for decimal_mark, rows in ((",", with_comma), (".", as_point & ~with_comma)):
        if not rows.any():
            continue
        bare = pc.replace_substring_regex(digits.filter(rows), rf"[^\d\{decimal_mark}]", "")
        nothing = pa.scalar("", bare.type)
        values[rows] = _cast(
            pc.binary_join_element_wise(bare, parts["exponent"].filter(rows), nothing), decimal_mark
        )
    values[infinite] = np.inf
    trailing = part_is("close", "-")
    values[part_is("sign", "-") | bracketed | trailing | infinite & matches(texts, "^-")] *= -1

    number = ~np.isnan(values)
    units = pc.if_else(has("unit"), parts["unit"], parts["currency"])
    is_marked = number & (has("limit") | has("unit") | has("currency"))
    guesses = {
        "a thousands separator": doubtful & (with_comma != matches(digits, ",")),
        "brackets": bracketed & number,
        "a trailing minus": trailing & number,
    }
    assumed = tuple(
        (what, texts[rows.argmax()].as_py(), float(values[rows.argmax()]))
        for what, rows in guesses.items()
        if rows.any()
    )
    marked = np.flatnonzero(is_marked[cells.text_of])
    chosen = cells.text_of[marked]
    limits = parts["limit"].take(chosen)
    return Numbers(values[cells.text_of], marked, limits, units.take(chosen), assumed)


def _settle_mark(doubtful: Any, evidence: set[str], notation: Notation, whole_numbers: bool) -> str:
    if len(evidence) == 1:
        return evidence.pop()
    with_comma = doubtful.filter(pc.match_substring(doubtful, ","))
    # If every cell is like 1.234, both readings put them in the same order. Beside a whole number
    # such as 999, they do not.
    may_group = whole_numbers or notation.points_may_group or notation.separator == ";"
    points_are_plain = notation.separator == "," or not may_group
    if not evidence and not len(with_comma) and points_are_plain:
        return "."
    cell = (with_comma if len(with_comma) else doubtful)[0].as_py()
    mark = "comma" if "," in cell else "point"
    raise InputError(
        f"In “{cell}” the {mark} may be a decimal mark or a thousands separator, and the other "
        "cells do not tell. Say which decimal mark the file uses.",
        choice="decimal",
    )
