"""An id's rows merged into one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.kinds import Kind
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.reshaping.cells import has_value, unchunked
from roc_app.core.steps.reshaping.ids import Groups, named
from roc_app.core.steps.step import ColumnStep
from roc_app.data.scores import read_score
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of, quoted
from roc_app.errors import InputError

# Each way to merge, with what it keeps of a column.
HOWS = {
    "first": "first value",
    "last": "last value",
    "mean": "mean",
    "min": "lowest value",
    "max": "highest value",
}
ONE_ROW_PER = Option[str](
    "one_row_per",
    Kind("COL[=HOW]"),
    f"merge the rows of each id into one. HOW is one of {', '.join(HOWS)} (default first)",
    repeats=True,
)
# Sums are off in their last digits, which would part means that are equal.
_MEAN_DIGITS = 14


@dataclass(frozen=True)
class OneRowPer(ColumnStep):
    how: str = "first"

    kind = "one_row_per"
    options = (ONE_ROW_PER,)

    def __post_init__(self) -> None:
        if self.how not in HOWS:
            raise InputError(f"Rows are merged by {', '.join(HOWS)}, and not by “{self.how}”.")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        (text,) = given[ONE_ROW_PER]
        column, equals, how = text.rpartition("=")
        return cls(column, how.strip().lower()) if equals else cls(text)

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        is_plain = self.how == "first" and "=" not in self.column
        yield ONE_ROW_PER, self.column if is_plain else f"{self.column}={self.how}"

    @property
    def narrative(self) -> str:
        return f"The rows of each “{self.column}” were merged, with each column’s {HOWS[self.how]}"

    @property
    def sentence(self) -> str:
        return f"One row for each “{self.column}”, with each column’s {HOWS[self.how]}"

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        table, groups = Groups.by_id(table, self.column)
        ids = table.column(self.column)
        columns, unmerged = [], {}
        for column in table.columns:
            try:
                is_id = column is ids
                columns.append(
                    ids.take(groups.first) if is_id else self._merged(table, column, groups)
                )
            except InputError as error:
                # That matters only if the column is used.
                unmerged[column.name] = error.with_traceback(None)
        merged = f"{count_of(len(table), 'row')} merged into {len(groups):,}"
        if unmerged:
            merged += f", without {quoted(unmerged)}, for which there is no {HOWS[self.how]}"
        return replace(
            table.without(unmerged),
            columns=tuple(columns),
            row_numbers=table.row_numbers[groups.first],
            description=(*table.description, merged),
        )

    def _merged(self, table: Table, column: Column, groups: Groups) -> Column:
        column = unchunked(column)
        filled = has_value(table, column)
        chosen = groups.choose(filled, last=self.how == "last")
        disagreeing = groups.disagreeing(column, filled, chosen)
        if not disagreeing:
            return column.take(chosen)
        column = replace(column, merged_by=self.how)
        if self.how in ("first", "last"):
            return column.take(chosen)
        values = self._numbers(table, column, disagreeing)
        if self.how == "mean":
            # A mean is no code, even where it equals one.
            means = _means(groups, values)
            return replace(
                column, texts=None, numbers=means, missing=(), labels={}, is_derived=True
            )
        extremes = np.full(len(groups), np.nan)
        (np.fmin if self.how == "min" else np.fmax).at(extremes, groups.of_row, values)
        # The cell itself is taken, so that a limit such as <0.5 stays one.
        return column.take(groups.choose(values == extremes.take(groups.of_row)))

    def _numbers(self, table: Table, column: Column, disagreeing: list[int]) -> Floats:
        who = named(table.column(self.column), disagreeing)
        problem = f"The rows of {who} disagree on “{column.name}”, and there is no {HOWS[self.how]}"
        of_words = InputError(f"{problem} of words. Take the first or the last value.")
        try:
            score = read_score(table, column)
        except InputError as error:
            raise (of_words if error.choice == "order" else error) from None
        if self.how == "mean" and score.scale.words:
            raise of_words
        if self.how == "mean" and score.scale.labels:
            limits = quoted(score.scale.labels.values(), 2)
            raise InputError(f"{problem} of results such as {limits}. Merge them in another way.")
        return score.values


def _means(groups: Groups, values: Floats) -> Floats:
    is_known = ~np.isnan(values)
    sums = np.bincount(groups.of_row, np.where(is_known, values, 0))
    with np.errstate(all="ignore"):
        means = sums / np.bincount(groups.of_row, is_known)
        scale = 10 ** (_MEAN_DIGITS - np.ceil(np.log10(abs(means))))
        rounded = np.rint(means * scale) / scale
    return np.where(np.isfinite(rounded), rounded, means)
