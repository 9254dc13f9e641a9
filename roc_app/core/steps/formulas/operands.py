"""A formula's values as numbers, dates or conditions, with the reason for each gap that arises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roc_app.arrays import Bools
from roc_app.core.steps.formulas.exact import Fractions
from roc_app.core.steps.formulas.matching import find_words
from roc_app.core.steps.formulas.reading import (
    Measured,
    day_of,
    holds_numbers,
    limit_question,
    read_days,
    read_measured,
)
from roc_app.core.steps.formulas.values import Plain, Truth, Value
from roc_app.data.levels import read_levels
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of
from roc_app.errors import InputError


class Operands:
    def __init__(self, table: Table, replayed: bool) -> None:
        self.table = table
        self.replayed = replayed
        self._measured: dict[Column, Measured] = {}
        # Rows that were given no value, by the reason. They count only if the result lacks one too.
        self._undefined: dict[str, Any] = {}
        self._unsettled: dict[Column, Any] = {}

    def measured(self, column: Column) -> Measured:
        if column not in self._measured:
            self._measured[column] = read_measured(self.table, column)
        return self._measured[column]

    def numbers(self, value: Value) -> Any:
        return self._numeric(value).values

    def fractions(self, value: Value) -> Fractions:
        numeric = self._numeric(value)
        return numeric.fractions if isinstance(numeric, Plain) else numeric.bounded()

    def _numeric(self, value: Value) -> Plain | Fractions:
        if isinstance(value, Truth):
            return Fractions(value.as_numbers())
        if isinstance(value, Column):
            measured = self.measured(value)
            if measured.is_limit is not None:
                self.unsettled(value, measured.is_limit)
            return measured.numbers
        if value == "":
            return Plain(np.float64("nan"))
        if isinstance(value, str):
            raise InputError(
                f"“{value}” is in quotes, so it is a word, but a number is needed there. A number "
                "takes no quotes, and a column’s name goes in square brackets."
            )
        return value

    def days(self, value: Value) -> Any:
        if isinstance(value, Column):
            return read_days(self.table, value)
        if isinstance(value, str):
            return day_of(value)
        raise InputError('A date is compared with a date in quotes, such as "2020-01-31".')

    def truth(self, value: Value) -> Truth | None:
        """None where it is not yes or no."""
        if isinstance(value, Truth):
            return value
        if not isinstance(value, Column):
            return None
        if holds_numbers(value):
            numbers = self.numbers(value)
            unknown = np.isnan(numbers)
            is_binary = (unknown | (numbers == 0) | (numbers == 1)).all()
            if is_binary:
                return Truth.of(numbers == 1, unknown)
            if not value.labels:
                return None
        pair = read_levels(self.table, value).yes_no()
        if pair is None:
            return None
        matches = find_words(self.table, value, [pair[1].name])
        return Truth.of(matches.rows, matches.unknown)

    def missing(self, value: Value) -> Any:
        if not isinstance(value, Column):
            lacking = np.isnan(self.numbers(value))
            self._ask_of_limits(lacking)
            return lacking
        if not holds_numbers(value):
            return find_words(self.table, value, []).unknown
        measured = self.measured(value)
        return np.isnan(measured.numbers.values if measured.lowest is None else measured.lowest)

    def undefined(self, numbers: Any, rows: Any, reason: str) -> Any:
        """The numbers, with none in these rows."""
        if not np.any(rows):
            return numbers
        self._undefined[reason] = self._undefined.get(reason, False) | rows
        return np.where(rows, np.nan, numbers)

    def unsettled(self, column: Column, rows: Any) -> None:
        """These rows have no value, as the column gives only a limit."""
        self._unsettled[column] = self._unsettled.get(column, False) | rows

    def account_for(self, find_gaps: Callable[[], Bools]) -> tuple[str, ...]:
        """The notices on a result. Asks if a limit is why a row has none."""
        notices = [notice for read in self._measured.values() for notice in read.notices]
        if self._undefined or self._unsettled:
            gaps = find_gaps()
            self._ask_of_limits(gaps)
            for reason, rows in self._undefined.items():
                if count := np.count_nonzero(rows & gaps):
                    notices.append(f"No value in {count_of(int(count), 'row')}, for {reason}.")
        return tuple(notices)

    def _ask_of_limits(self, gaps: Bools) -> None:
        for column, rows in self._unsettled.items():
            if np.any(rows & gaps):
                raise limit_question(self.table, column, rows & gaps)
