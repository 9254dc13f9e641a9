"""A formula's values as numbers, dates or conditions, with the reason for each gap that arises."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from roc_app.arrays import Bools
from roc_app.core.steps.formulas.exact import Fractions
from roc_app.core.steps.formulas.matching import find_words
from roc_app.core.steps.formulas.reading import (
    Measured,
    day_of,
    holds_numbers,
    read_days,
    read_measured,
)
from roc_app.core.steps.formulas.values import Plain, Truth, Value
from roc_app.data.levels import read_levels
from roc_app.data.options import AS_MISSING, AT_HALF, AT_LIMIT
from roc_app.data.table import Column, Table
from roc_app.data.words import ROW
from roc_app.errors import Answer, InputError, Question

# For each way to treat a limit: its button, and how Methods state it.
_LIMITS_AS = {
    AT_LIMIT: ("Take the limit itself", "taken at that limit"),
    AT_HALF: ("Take half of a lower limit", "taken at half of a lower limit, or at an upper one"),
    AS_MISSING: ("Treat them as missing", "treated as missing"),
}
_FOR_WORDS = "Where a word names no limit, the nearest measured result serves as the limit"


@dataclass(frozen=True)
class Remarks:
    """What there is to say of a formula's result."""

    # For Methods, with no full stop.
    details: tuple[str, ...]
    notices: tuple[str, ...]
    # Those that quote cells.
    private_notices: tuple[str, ...]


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
            if measured.limits is not None:
                self.unsettled(value, measured.limits.rows)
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
        # A limit is a result.
        return np.isnan(measured.limits.lowest if measured.limits else measured.numbers.values)

    def undefined(self, numbers: Any, rows: Any, reason: str) -> Any:
        """The numbers, with none in these rows."""
        if not np.any(rows):
            return numbers
        self._undefined[reason] = self._undefined.get(reason, False) | rows
        return np.where(rows, np.nan, numbers)

    def unsettled(self, column: Column, rows: Any) -> None:
        """These rows need a number, where the column gives only a limit."""
        self._unsettled[column] = self._unsettled.get(column, False) | rows

    def account_for(self, find_gaps: Callable[[], Bools]) -> Remarks:
        """Asks if a limit is why a row has no result."""
        of_cells = tuple(notice for read in self._measured.values() for notice in read.notices)
        if not self._undefined and not self._unsettled:
            return Remarks((), (), of_cells)
        gaps = find_gaps()
        self._ask_of_limits(gaps)
        noun = self.table.row_noun or ROW
        notices = tuple(
            f"no value for {noun.counted(count)}, because of {reason}."
            for reason, rows in self._undefined.items()
            if (count := int(np.count_nonzero(rows & gaps)))
        )
        return Remarks(tuple(self._limits_in_words()), notices, of_cells)

    def _limits_in_words(self) -> Iterator[str]:
        if (limits_as := self.table.options.limits_as) is None:
            return
        _, treated = _LIMITS_AS[limits_as]
        for column, rows in self._unsettled.items():
            if count := np.count_nonzero(rows):
                yield f"Results of “{column.name}” beyond a limit (n = {count:,}) were {treated}"
                if limits_as != AS_MISSING and self._has_words(column, rows):
                    yield _FOR_WORDS

    def _has_words(self, column: Column, rows: Bools) -> bool:
        limits = self.measured(column).limits
        return limits is not None and bool(np.any(limits.words & rows))

    def _ask_of_limits(self, gaps: Bools) -> None:
        if self.table.options.limits_as is not None:
            return
        for column, rows in self._unsettled.items():
            if np.any(rows & gaps):
                example = column.cell(int(np.argmax(rows & gaps)))
                note = f" {_FOR_WORDS}." if self._has_words(column, rows & gaps) else ""
                raise Question(
                    f"The formula needs a number where “{column.name}” gives only a limit, such "
                    f"as “{example}”. What should stand in for such results?{note}",
                    [Answer.of(label, limits_as=way) for way, (label, _) in _LIMITS_AS.items()],
                )
