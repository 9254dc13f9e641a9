"""Rows that are the mean, the total or another statistic of the rows above them.

Their values tell, whatever their label. But an observation can equal a mean too, as 2 does under
1 and 3. So each match comes with the chance that observations would have fitted as well.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Floats, Ints
from roc_app.data.layouts.row_roles import HEAD_COLUMNS, MOST_CODES
from roc_app.data.table import Column, Table

# No one types a mean under a longer table without a label, and adding it up would take time.
MOST_ROWS = 20_000
MOST_COLUMNS = 12
LEAST_GROUP = 3
# The most rows of a group that are looked into for fitting a running mean or total.
MOST_TRIES = 40
# The most rows in a block of summaries.
SUMMARY_ROWS = 8
# A block whose chance is below the first is a summary, and one below the second may be.
PLAIN, DOUBTFUL = 1e-5, 5e-4
# How often an observation is the first to stand apart, or to leave a cell empty, or to have a word
# where the others have a number or nothing.
AFTER_GAP, WITH_BLANK, WITH_LABEL = 0.01, 0.1, 1e-4

_MARKED_NUMBER = r"^[<>≤≥]?=? ?(?P<number>-?[0-9.,]+)(?:[ (*%↑↓][^0-9]*)?$"

_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "mean": lambda values: float(values.mean()),
    "total": lambda values: float(values.sum()),
    "count": len,
    "median": lambda values: float(np.median(values)),
    "SD": lambda values: float(values.std(ddof=1)),
    "population SD": lambda values: float(values.std()),
    "SE": lambda values: float(values.std(ddof=1) / np.sqrt(len(values))),
    "minimum": lambda values: float(values.min()),
    "maximum": lambda values: float(values.max()),
}


@dataclass(frozen=True)
class Summary:
    """Rows under one another, each with the statistic that it holds, where that is known."""

    statistics: dict[int, str]
    chance: float
    # Those with an outcome and no label. A value that was filled in with the mean looks the same.
    may_be_observations: frozenset[int]

    @property
    def end(self) -> int:
        return max(self.statistics) + 1

    @property
    def is_plain(self) -> bool:
        return self.chance < PLAIN


def find_summaries(table: Table) -> list[Summary]:
    """At the foot of the table, and under each group of rows."""
    if not LEAST_GROUP < len(table) <= MOST_ROWS:
        return []
    columns = table.columns[:MOST_COLUMNS]
    plain = [_numbers(column) for column in columns]
    found = _summaries_in(_Grid(table, plain))
    # A spreadsheet's formula skips cells such as "91 H" and "<5", but a person counts them.
    marked = list(map(_with_marked_numbers, columns, plain))
    if np.array_equal(plain, marked, equal_nan=True):
        return found
    known = {row for summary in found for row in summary.statistics}
    further = _summaries_in(_Grid(table, marked))
    return found + [summary for summary in further if known.isdisjoint(summary.statistics)]


def _summaries_in(grid: "_Grid") -> list[Summary]:
    found: list[Summary] = []
    is_observation = np.ones(len(grid.values), dtype=bool)
    start = 0
    while grid.values.size and (summary := grid.first_summary(start, expected=bool(found))):
        found.append(summary)
        is_observation[list(summary.statistics)] = False
        # A grand total may follow the last group's own.
        all_above = np.flatnonzero(is_observation[: summary.end])
        overall = grid.summary_at(summary.end, all_above, expected=True) if start else None
        if overall:
            found.append(overall)
            is_observation[list(overall.statistics)] = False
        start = found[-1].end
    return found


class _Grid:
    """The table's first columns of numbers, and the ways in which a row can stand out."""

    def __init__(self, table: Table, numbers: list[Floats]) -> None:
        columns = table.columns[:MOST_COLUMNS]
        self._columns = table.columns[:HEAD_COLUMNS]
        is_number = np.array([~np.isnan(values) for values in numbers]).T
        is_empty = np.array([column.empty() for column in columns]).T
        is_word = ~is_number & ~is_empty
        # The labels of summaries may well fill a third of a column of ids.
        is_numeric = is_number.sum(axis=0) > is_word.sum(axis=0)
        self.values = np.array(numbers).T[:, is_numeric]
        self.places = _decimal_places(self.values)
        # Among thousandths, 0 is no rounded 0.4.
        shown_places = np.maximum(self.places, np.median(self.places, axis=0) - 1)
        self.rounding = np.maximum(0.5 * 10.0**-shown_places, 1e-9 * np.abs(self.values))
        self.word_columns = [
            c for c, numeric in zip(columns, is_numeric, strict=True) if not numeric
        ]
        self.labelled = is_word[:, 0] & _may_be_ids(numbers[0])
        self.follows_gap = np.diff(table.row_numbers, prepend=table.row_numbers[0]) > 1
        self.marks: list[tuple[Bools, float]] = [
            (self.follows_gap, AFTER_GAP),
            (self.labelled, WITH_LABEL),
            *((blank, WITH_BLANK) for blank in is_empty.T),
        ]

    @cached_property
    def has_level(self) -> Bools:
        return np.asarray(np.any([rows_with_level(column) for column in self._columns], axis=0))

    def first_summary(self, start: int, *, expected: bool) -> Summary | None:
        """Of the rows from `start` on. One is `expected` if the group before had one."""
        # Groups are mostly short, so that a look at the next rows is enough.
        for stop in sorted({min(start + 200, len(self.values)), len(self.values)}):
            for row in self._candidates(start, stop):
                if summary := self.summary_at(row, np.arange(start, row), expected=expected):
                    # An observation that equals the mean leaves it as it is, and so fits as well.
                    lower = self.summary_at(row + 1, np.arange(start, row + 1), expected=expected)
                    return lower if lower and lower.chance < summary.chance else summary
        return None

    def _candidates(self, start: int, stop: int) -> list[int]:
        """Rows near the foot, the first to stand out in each way, and running means and totals."""
        rows = set(range(len(self.values) - SUMMARY_ROWS, stop))
        for mark, _ in self.marks:
            rows.update((start + 1 + np.flatnonzero(mark[start + 1 : stop])[:1]).tolist())
        values, places = self.values[start:stop], self.places[start:stop]
        totals = np.nancumsum(values, axis=0)[:-1]
        means = totals / np.maximum(np.cumsum(~np.isnan(values), axis=0)[:-1], 1)
        rounding = self.rounding[start + 1 : stop]
        # Whole numbers and tenths hit a running mean all the time.
        is_fine = (places[1:] > 1) | (places[1:] > np.maximum.accumulate(places)[:-1])
        is_mean = is_fine & (np.abs(values[1:] - means) <= rounding)
        is_total = (np.abs(values[1:] - totals) <= rounding) & (totals > 2 * means) & (means > 0)
        filled = np.count_nonzero(~np.isnan(values[1:]), axis=1)
        fits = 2 * np.count_nonzero(is_mean | is_total, axis=1) >= np.maximum(filled - 1, 1)
        rows |= set((start + 1 + np.flatnonzero(fits)[:MOST_TRIES]).tolist())
        return sorted(row for row in rows if row >= start + LEAST_GROUP)

    def summary_at(self, first: int, group: Ints, *, expected: bool) -> Summary | None:
        """The block that starts at this row, unless it is likely to fit the group by chance."""
        statistics: dict[int, str] = {}
        chance = 1.0
        for row in range(first, min(first + SUMMARY_ROWS, len(self.values))):
            if match := self._match(row, group, set(statistics.values())):
                statistics[row] = match[0]
                chance *= match[1]
            elif statistics and self.labelled[row] and not self.labelled[group].any():
                # Such as a p value.
                statistics[row] = ""
            else:
                break
        if not statistics:
            return None
        is_ordinary = self._is_ordinary(first, group)
        marks = [rarity for mark, rarity in self.marks if mark[first] and not mark[group[1:]].any()]
        if is_ordinary and not marks and "mean" not in statistics.values():
            return None
        is_amid_rows = max(statistics) + 1 < len(self.values)
        if is_amid_rows and not marks and self._running_columns(first, group).any():
            return None
        has_label = self.labelled[first] and not self.labelled[group].any()
        if not (has_label or self.follows_gap[first] or self._has_new_centre(statistics, group)):
            return None
        chance *= min(marks, default=1)
        if expected and not is_ordinary:
            chance *= AFTER_GAP
        elif is_amid_rows:
            # The foot is one place, but a match among the rows could have been anywhere.
            chance *= len(self.values)
        if chance >= DOUBTFUL:
            return None
        # One odd id, such as 17b, is no sure label.
        are_labelled = has_label and len(statistics) > 1
        may_be_observations = frozenset(
            row
            for row in statistics
            if (self.has_level[row] or self._is_ordinary(row, group))
            and not (are_labelled and self.labelled[row])
        )
        return Summary(statistics, chance, may_be_observations)

    def _has_new_centre(self, statistics: dict[int, str], group: Ints) -> bool:
        """No one gives just a maximum or an SE without a label, and sorted rows tie at the end."""
        return any(
            name in ("mean", "median", "total")
            and not np.isin(self.values[row, column], self.values[group, column])
            for row, name in statistics.items()
            for column in np.flatnonzero(~np.isnan(self.values[row]))
        )

    def _match(self, row: int, group: Ints, taken: set[str]) -> tuple[str, float] | None:
        """The statistic of the group that all the row's numbers equal, and the chance of that."""
        names = [name for name in _STATISTICS if name not in taken]
        compared = []
        for column, above in self._telling_columns(row, group):
            value, rounding = self.values[row, column], self.rounding[row, column]
            # A little more than the rounding, as a half may have gone either way.
            names = [
                name
                for name in names
                if len(above) > 1 and abs(_STATISTICS[name](above) - value) <= rounding * 1.000001
            ]
            if not names:
                return None
            compared.append(column)
        if not compared:
            return None
        chance = self._chance(row, group, compared, names[0])
        if names[0] not in ("mean", "total"):
            # Those two are to be expected. Of the others, any might have fitted.
            chance = min(1, chance * len(_STATISTICS))
        return names[0], chance

    def _telling_columns(self, row: int, group: Ints) -> Iterator[tuple[int, Floats]]:
        """With the group's numbers in each. A group's code or a running number tells nothing."""
        is_measured = ~np.isnan(self.values[row]) & ~self._running_columns(row, group)
        for column in np.flatnonzero(is_measured).tolist():
            above = self._filled(group, column)
            if not len(above) or (above != self.values[row, column]).any():
                yield column, above

    def _running_columns(self, row: int, group: Ints) -> Bools:
        """Those that count up by one, from the group's last rows to this one."""
        counted = self.values[group[-LEAST_GROUP] : row + 1]
        return np.asarray((np.diff(counted, axis=0) == 1).all(axis=0))

    def _chance(self, row: int, group: Ints, columns: list[int], statistic: str) -> float:
        """That an observation would come as near to the statistic, in each of these columns."""
        chance = 1.0
        as_common = 1.0
        counted: list[int] = []
        for column in columns:
            value = self.values[row, column]
            above = self._filled(group, column)
            if equal := np.count_nonzero(np.isclose(above, value, rtol=1e-9, atol=0)):
                # Ratings agree across columns, so values that are nothing new count only once.
                as_common = min(as_common, (equal + 1) / len(above))
                continue
            if statistic != "total" and any(self._are_tied(column, c, group) for c in counted):
                continue
            counted.append(column)
            chance *= min(1, 2 * self.rounding[row, column] * _density(above, value))
            if self.places[row, column] > self.places[group, column].max():
                # An observation seems to have fewer decimals only if it ends in a zero.
                chance *= max(0.2 ** len(above), 1e-3)
        return chance if counted else as_common

    def _filled(self, rows: Ints, column: int) -> Floats:
        values = self.values[rows, column]
        return np.asarray(values[~np.isnan(values)])

    def _are_tied(self, column: int, other: int, group: Ints) -> bool:
        """Whether one follows from the other, as p and 1 - p do, and so fits when that does."""
        pairs = self.values[group][:, [column, other]]
        pairs = pairs[~np.isnan(pairs).any(axis=1)]
        if len(pairs) < 2 or not pairs.std(axis=0).all():
            return False
        return bool(abs(np.asarray(np.corrcoef(pairs.T))[0, 1]) > 0.99)

    def _is_ordinary(self, row: int, group: Ints) -> bool:
        """Whether the row has one of the group's several levels, or goes on with its numbering."""
        if self._running_columns(row, group).any():
            return True
        for position, value in enumerate(self.values[row]):
            codes = set(self._filled(group, position).tolist())
            if codes == {0, 1} and value in codes:
                return True
        for column in self.word_columns:
            levels = set(column.take(group[-200:]).cells()) - {""}
            if len(levels) > 1 and column.cell(row) in levels:
                return True
        return False


def rows_with_level(column: Column) -> Bools:
    """The rows that share a value with others, if the column has few values, as an outcome does."""
    cells = column.cells()
    counts = Counter(filter(None, cells))
    levels = {cell: count for cell, count in counts.items() if count > 1}
    if len(levels) > MOST_CODES or 2 * sum(levels.values()) <= counts.total():
        return np.zeros(len(cells), dtype=bool)
    return np.array([cell in levels for cell in cells])


def _may_be_ids(values: Floats) -> bool:
    """A word among ids is a label, but one among measurements is a result such as ND."""
    numbers = values[~np.isnan(values)]
    steps = np.diff(numbers)
    return bool((numbers % 1 == 0).all() and 4 * np.count_nonzero(steps <= 0) <= len(steps))


def _density(observations: Floats, value: float) -> float:
    """How thickly such observations lie around a value that is none of them."""
    distances = np.sort(np.abs(observations - value))
    spread = np.ptp(observations)
    if 0 < spread < distances[-1]:
        # Outside their range, as if the tail were as heavy as that of a very skewed marker.
        return float(spread / distances[-1] ** 2 / (len(observations) + 1))
    neighbours = min(5, len(observations))
    return float(neighbours / len(observations) / (2 * distances[neighbours - 1]))


def _numbers(column: Column) -> Floats:
    """NaN for a cell that is no plain number. Either mark is taken for the decimal one."""
    values = np.full(len(column), np.nan) if column.numbers is None else column.numbers
    if column.texts is not None:
        texts = pc.replace_substring(pc.utf8_trim_whitespace(column.texts), ",", ".")
        is_plain = pc.match_substring_regex(texts, r"^-?[0-9]*\.?[0-9]+([eE][+-]?[0-9]{1,2})?$")
        written = pc.cast(pc.if_else(is_plain, texts, None), pa.float64())
        values = np.where(np.isnan(values), np.asarray(written.fill_null(np.nan)), values)
    # Past this, squares overflow.
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _with_marked_numbers(column: Column, plain: Floats) -> Floats:
    """With the numbers of the cells that have a limit, a flag or a unit."""
    others = np.flatnonzero(np.isnan(plain))
    if column.texts is None or len(others) in (0, len(plain)):
        return plain
    parts = pc.extract_regex(column.texts.take(others), _MARKED_NUMBER)
    values = plain.copy()
    values[others] = _numbers(Column(texts=pc.struct_field(parts, "number")))
    return values


def _decimal_places(values: Floats) -> Ints:
    """0 for an empty cell."""
    places = np.zeros(values.shape, dtype=np.int64)
    for digits in range(15):
        has_more = np.abs(np.round(values, digits) - values) > 1e-14 * np.abs(values)
        if not has_more.any():
            break
        places += has_more
    return places
