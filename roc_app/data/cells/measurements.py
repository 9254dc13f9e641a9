"""Telling measurements from codes that only look like numbers, such as 007 or 250.10.

A text file does not say which is which, and one cell cannot tell, so the whole column decides.
"""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Floats, Ints
from roc_app.data.cells.numbers import Notation, read_numbers
from roc_app.data.pieces import in_one_piece, matches
from roc_app.data.table import Column, Table
from roc_app.errors import InputError

# The digits that a spreadsheet keeps of a number.
SPREADSHEET_DIGITS = 15
# Written for both Arrow's and Python's regular expressions.
_NUMERAL = r"^[+-]?[.,]?[0-9][0-9.,' ]*([eE][+-]?[0-9]+)?$"
_PLAIN_NUMERAL = r"^-?(0|[1-9][0-9]*)([.,][0-9]{1,30})?$"
_LEADING_ZERO = r"^[+-]?0[0-9]"
_MINUS_ZERO = r"^-[0.,]*$"
_THOUSANDS_MARKS = {".": ",' ", ",": ".' "}
is_numeral = re.compile(_NUMERAL).match


def with_decimal_mark(numeral: str, written: str, wanted: str) -> str:
    """For a spreadsheet that expects the mark `wanted`. Thousands marks go, as locales differ."""
    for mark in _THOUSANDS_MARKS[written]:
        numeral = numeral.replace(mark, "")
    return numeral.replace(written, wanted)


def measurement_mark(table: Table, column: Column, *, is_score: bool) -> str | None:
    """The decimal mark of the measurements among a column's texts, or None if they are not that."""
    # Other formats store a number as a number, so their text is meant as text.
    if column.texts is None or not (table.is_from_text or is_score):
        return None
    return _mark_of_measurements(_numerals(column), table.notation, is_score)


def is_plain_measurement(table: Table, column: Column, *, is_score: bool) -> bool:
    """Whether it is a text file's measurement, all of which a spreadsheet can show as typed."""
    if column.texts is None or not table.is_from_text:
        return False
    numerals = _numerals(column)
    mark = _mark_of_measurements(numerals, table.notation, is_score)
    if mark is None:
        return False
    return bool(
        matches(numerals, _PLAIN_NUMERAL).all()
        and not matches(numerals, f"[{_THOUSANDS_MARKS[mark]}]|{_MINUS_ZERO}").any()
        and _significant_digits(numerals).max() <= SPREADSHEET_DIGITS
    )


def plain_numbers(texts: Any) -> tuple[Floats, Ints]:
    """For cells of a plain measurement: each one's number, or NaN, and its count of decimals."""
    texts = pc.utf8_trim_whitespace(texts)
    numerals = pc.if_else(pc.match_substring_regex(texts, _PLAIN_NUMERAL), texts, None)
    numerals = pc.replace_substring(numerals, ",", ".")
    return np.asarray(numerals.cast(pa.float64())), _decimals(numerals.fill_null(""))


def _numerals(column: Column) -> Any:
    """The distinct cells that are made of digits and marks alone."""
    texts = pc.utf8_trim_whitespace(in_one_piece(pc.unique(column.texts)))
    return texts.filter(pc.match_substring_regex(texts, _NUMERAL))


def _mark_of_measurements(numerals: Any, notation: Notation, is_score: bool) -> str | None:
    if not len(numerals):
        return None
    try:
        values = read_numbers(numerals, notation).values
    except InputError:
        return None
    if is_score:
        # A score may have a stray cell, such as a date, which the analysis leaves out.
        is_number = ~np.isnan(values)
        numerals = numerals.filter(is_number)
        values = values[is_number]
    # The column's mark is the one that gives the numbers that the app reads.
    for mark, thousands in _THOUSANDS_MARKS.items():
        ungrouped = pc.replace_substring_regex(numerals, f"[{thousands}]", "")
        with_points = pc.replace_substring(ungrouped, mark, ".")
        with suppress(pa.ArrowInvalid):
            if len(values) and np.array_equal(with_points.cast(pa.float64()), values):
                return mark if is_score or not _are_codes(with_points) else None
    return None


def _are_codes(numerals: Any) -> bool:
    """Measurements are padded with zeros by one rule, or not at all. A code's zeros follow none."""
    if matches(numerals, _LEADING_ZERO).any():
        return True
    numerals = numerals.filter(~matches(numerals, "[eE]"))
    is_padded = matches(numerals, r"\.[0-9]*0$")
    if not is_padded.any():
        return False
    decimals = _decimals(numerals)
    digits = _significant_digits(numerals)
    same_decimals = len(np.unique(decimals)) == 1
    same_digits = len(np.unique(digits[digits > 0])) == 1
    # Python writes 2.0 beside 2.25.
    at_least_one_decimal = decimals.min() == 1 and decimals[is_padded].max() == 1
    return not (same_decimals or same_digits or at_least_one_decimal)


def _decimals(numerals: Any) -> Any:
    point = np.asarray(pc.find_substring(numerals, "."))
    return np.where(point < 0, 0, np.asarray(pc.binary_length(numerals)) - point - 1)


def _significant_digits(numerals: Any) -> Any:
    digits = pc.replace_substring_regex(numerals, "[^0-9]", "")
    return np.asarray(pc.binary_length(pc.ascii_ltrim(digits, "0")))
