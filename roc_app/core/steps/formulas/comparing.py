"""Comparing numbers, words and dates."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from roc_app.core.steps.formulas.matching import check_present, find_words, same_words
from roc_app.core.steps.formulas.operands import Operands
from roc_app.core.steps.formulas.reading import holds_dates, holds_numbers, is_date
from roc_app.core.steps.formulas.values import Plain, Truth, Value
from roc_app.data.table import Column
from roc_app.data.words import level_key, number_text
from roc_app.errors import InputError

_TESTS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def compare(operands: Operands, sign: str, left: Value, right: Value) -> Truth:
    if sign == "!=":
        return ~compare(operands, "=", left, right)
    if _is_date(left) or _is_date(right):
        return _numbers(sign, operands.days(left), operands.days(right))
    if sign == "=" and (words := _same_words(operands, left, right)):
        return words
    lowest_left, highest_left = _range(operands, left)
    lowest_right, highest_right = _range(operands, right)
    if lowest_left is highest_left and lowest_right is highest_right:
        return _numbers(sign, lowest_left, lowest_right)
    # A limit settles a comparison if both ends of its range give the same answer.
    if sign == "=":
        possible = (lowest_left <= highest_right) & (highest_left >= lowest_right)
        certain = (lowest_left == highest_right) & (highest_left == lowest_right)
    else:
        one_end = _TESTS[sign](lowest_left, highest_right)
        other_end = _TESTS[sign](highest_left, lowest_right)
        possible = one_end | other_end
        certain = one_end & other_end
    unsettled = possible & ~certain
    stand_ins = _numbers(sign, *(_stand_ins(operands, side, unsettled) for side in (left, right)))
    settled = Truth.of(certain, np.isnan(lowest_left) | np.isnan(lowest_right))
    return Truth(np.where(unsettled, stand_ins.answers, settled.answers))


def _stand_ins(operands: Operands, value: Value, unsettled: Any) -> Any:
    """The numbers for the rows that a limit does not settle."""
    if not isinstance(value, Column):
        return operands.numbers(value)
    measured = operands.measured(value)
    if measured.limits is not None:
        operands.unsettled(value, unsettled & measured.limits.rows)
    return measured.numbers.values


def among(operands: Operands, value: Value, choices: Sequence[Value]) -> Truth:
    words = [choice for choice in choices if isinstance(choice, str) and not is_date(choice)]
    if isinstance(value, Column) and len(words) == len(choices):
        return _holds_word(operands, value, words)
    return reduce(operator.or_, (compare(operands, "=", value, choice) for choice in choices))


def _numbers(sign: str, left: Any, right: Any) -> Truth:
    unknown = np.isnan(left)
    if np.ndim(right) or np.isnan(right):
        unknown = unknown | np.isnan(right)
    return Truth.of(_TESTS[sign](left, right), unknown)


def _range(operands: Operands, value: Value) -> tuple[Any, Any]:
    if isinstance(value, Column) and (limits := operands.measured(value).limits):
        return limits.lowest, limits.highest
    numbers = operands.numbers(value)
    return numbers, numbers


def _is_date(value: Value) -> bool:
    if isinstance(value, Column):
        return holds_dates(value)
    return isinstance(value, str) and is_date(value)


def _same_words(operands: Operands, left: Value, right: Value) -> Truth | None:
    """None where the two are to be compared as numbers."""
    if isinstance(right, Column) and not isinstance(left, Column):
        left, right = right, left
    if isinstance(left, str) and isinstance(right, str):
        raise InputError(
            f"“{left}” and “{right}” are both in quotes, so both are words. A column’s name goes "
            "in square brackets."
        )
    if not isinstance(left, Column):
        return None
    if isinstance(right, str):
        return _holds_word(operands, left, [right])
    if isinstance(right, Plain) and np.ndim(right.values) == 0 and not holds_numbers(left):
        word = number_text(right.values)
        # Yes counts as 1, and <LOD as a number, though no cell is spelled so.
        if not find_words(operands.table, left, [word]).absent:
            return _holds_word(operands, left, [word])
    if isinstance(right, Column) and not holds_numbers(left) and not holds_numbers(right):
        return Truth.of(*same_words(operands.table, left, right))
    return None


def _holds_word(operands: Operands, column: Column, words: Sequence[str]) -> Truth:
    if any(not level_key(word) for word in words):
        raise InputError("To find the rows that have no value, write missing(column).")
    matches = find_words(operands.table, column, words)
    check_present(operands.table, column, matches.absent, replayed=operands.replayed)
    return Truth.of(matches.rows, matches.unknown)
