"""Finding, by the values alone, a table that has several rows for each person.

Each search starts from a sample of the rows, so that a large tidy table costs next to nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from roc_app.arrays import Bools
from roc_app.core.identifiers import columns_at_edges, is_identifier
from roc_app.core.steps.reshaping.cells import has_value
from roc_app.core.steps.reshaping.ids import Groups
from roc_app.data.levels import Levels, read_levels
from roc_app.data.table import Column, Table
from roc_app.data.words import is_missing, level_key
from roc_app.errors import InputError

# The sample is this many runs of rows, spread over the table.
_RUNS, _RUN_ROWS = 10, 30
# So many columns from each end of a wide table are looked at.
_EDGE_COLUMNS = 10
_MOST_ID_COLUMNS = 3
_MOST_PAIRED = 5
_MOST_LEVELS = 200
# With fewer ids than this, a column whose name does not say "id" may fit by chance.
_FEWEST_UNNAMED_IDS = 8
_FEWEST_ROWS_IN_ORDER = 10
# The share of the ids whose outcome may differ between their rows, as a slip.
_SLIPS = 0.02


@dataclass(frozen=True, eq=False)
class LongTable:
    # What tells a person's rows apart, such as the analyte or the model.
    levels: Levels
    # Empty where each level lists the same people in the same order.
    ids: str
    # The first score that differs between a person's rows.
    values: str | None
    # False where it takes a second column too, as with analytes at several visits.
    can_widen: bool = True


@dataclass(frozen=True, eq=False)
class Search:
    table: Table
    outcome: Column
    scores: Sequence[Column]

    @cached_property
    def _samples(self) -> dict[Column, list[str]]:
        """The same rows of each column."""
        table = self.table
        rows = np.arange(min(len(table), _RUNS * _RUN_ROWS))
        if len(table) > len(rows):
            starts = np.linspace(0, len(table) - _RUN_ROWS, _RUNS).astype(int)
            rows = (starts[:, np.newaxis] + np.arange(_RUN_ROWS)).ravel()
        edges = columns_at_edges(table, _EDGE_COLUMNS)
        columns = dict.fromkeys([*edges, self.outcome, *self.scores])
        return {column: _cells_at(column, rows.tolist()) for column in columns}

    @cached_property
    def _free(self) -> list[Column]:
        """Those that have no role, and are filled on nearly every row."""
        used = (self.outcome, *self.scores)
        return [
            column
            for column, cells in self._samples.items()
            if column not in used and 10 * cells.count("") < len(cells)
        ]

    @cached_property
    def _may_be_ids(self) -> list[Column]:
        columns = [
            column
            for column in self._free
            if is_identifier(column.name) or _may_hold_ids(self._samples[column])
        ]
        return sorted(columns, key=lambda column: not is_identifier(column.name))

    @cached_property
    def _may_be_levels(self) -> list[Column]:
        def has_few(cells: list[str]) -> bool:
            return 2 <= len(set(cells)) <= min(_MOST_LEVELS, len(cells) * 2 / 3)

        columns = [column for column in self._free if has_few(self._samples[column])]
        return sorted(columns, key=lambda column: len(set(self._samples[column])))

    def _repeated_ids(self, columns: list[Column]) -> Iterator[tuple[str, Table, Groups]]:
        for column in columns[:_MOST_ID_COLUMNS]:
            if _may_repeat_people(column, self.outcome):
                try:
                    table, groups = Groups.by_id(self.table, column.name)
                except InputError:
                    continue
                if len(groups) >= (2 if is_identifier(column.name) else _FEWEST_UNNAMED_IDS):
                    yield column.name, table, groups

    def split_records(self) -> tuple[str, str] | None:
        """An id and a score, where most ids have that score and the outcome on different rows."""
        has_outcome = np.array([not is_missing(cell) for cell in self._samples[self.outcome]])
        if has_outcome.all():
            return None
        for score in self.scores:
            has_score = np.array([not is_missing(cell) for cell in self._samples[score]])
            if not (has_score & ~has_outcome).any() or not (has_outcome & ~has_score).any():
                continue
            for ids, table, groups in self._repeated_ids(self._may_be_ids):
                outcomes, scores = (_filled(table, column) for column in (self.outcome, score))
                have_each = _any_row(groups, outcomes) & _any_row(groups, scores)
                split = have_each & ~_any_row(groups, outcomes & scores)
                if 2 * np.count_nonzero(split) > np.count_nonzero(have_each):
                    return ids, score.name
        return None

    def long_tables(self) -> Iterator[LongTable]:
        """Each id keeps its outcome, and occurs once for each level of one or two columns."""
        singles = list(combinations(self._may_be_levels, 1))
        pairs = list(combinations(self._may_be_levels[:_MOST_PAIRED], 2))
        for choices in (singles, pairs):
            partners = {
                ids: [columns for columns in choices if self._tell_rows_apart(ids, columns)]
                for ids in self._may_be_ids
            }
            for ids, table, groups in self._repeated_ids([c for c in partners if partners[c]]):
                if not self._pools_people(table, groups):
                    continue
                for columns in partners[self.table.column(ids)]:
                    factors = [one for column in columns if (one := _levels(table, column))]
                    if factors and _make_a_grid(groups, factors, is_identifier(ids)):
                        fewest = min(factors, key=lambda one: len(one.levels))
                        values = self._varying_score(table, groups)
                        yield LongTable(fewest, ids, values, can_widen=len(factors) == 1)

    def _tell_rows_apart(self, ids: Column, columns: Sequence[Column]) -> bool:
        rows = list(zip(*(self._samples[column] for column in (ids, *columns)), strict=True))
        return ids not in columns and len(set(rows)) >= 0.9 * len(rows)

    def _pools_people(self, table: Table, groups: Groups) -> bool:
        """Whether most ids would be counted more than once, with one outcome."""
        in_use = _filled(table, self.outcome)
        in_use &= np.any([_filled(table, score) for score in self.scores], axis=0)
        rows_each = np.bincount(groups.of_row[in_use], minlength=len(groups))
        most_repeat = 2 * np.count_nonzero(rows_each > 1) >= np.count_nonzero(rows_each) > 0
        return bool(most_repeat) and self._keeps_outcome(table, groups, in_use)

    def _keeps_outcome(self, table: Table, groups: Groups, in_use: Bools) -> bool:
        """Two eyes may differ in their outcome. Two analytes of one person cannot."""
        levels = _levels(table, self.outcome)
        if levels is None:
            return False
        first = levels.codes.take(groups.choose(in_use))
        differs = in_use & (levels.codes != first.take(groups.of_row))
        return bool(np.count_nonzero(_any_row(groups, differs)) <= _SLIPS * len(groups))

    def _varying_score(self, table: Table, groups: Groups) -> str | None:
        for score in self.scores:
            filled = _filled(table, score)
            if groups.disagreeing(table.column(score.name), filled, groups.choose(filled)):
                return score.name
        return None

    def lists_in_one_order(self) -> Iterator[LongTable]:
        """With no id: each level of a column has the very same run of outcomes."""
        for column in self._may_be_levels:
            levels = _levels(self.table, column) if self._starts_alike(column) else None
            outcomes = _levels(self.table, self.outcome) if levels else None
            if not levels or not outcomes or len({level.rows for level in levels.levels}) > 1:
                continue
            lists = [outcomes.codes[levels.codes == code] for code in range(len(levels.levels))]
            # Outcomes that are sorted, or take turns, would be the same for any people.
            run_lengths = np.diff(np.flatnonzero(np.diff(lists[0])))
            is_irregular = len(np.unique(run_lengths)) > 2
            if is_irregular and all(np.array_equal(lists[0], other) for other in lists):
                yield LongTable(levels, "", self.scores[0].name)

    def _starts_alike(self, column: Column) -> bool:
        """Whether the first two levels do, if the levels come in blocks or take turns."""
        count = len(set(self._samples[column]))
        size, rest = divmod(len(self.table), count)
        if rest or size < _FEWEST_ROWS_IN_ORDER:
            return False
        length = min(size, _RUN_ROWS)
        in_blocks = (range(length), range(size, size + length))
        in_turns = (range(0, length * count, count), range(1, length * count, count))
        return any(
            _cells_at(self.outcome, first) == _cells_at(self.outcome, second)
            for first, second in (in_blocks, in_turns)
        )


def _cells_at(column: Column, rows: Sequence[int]) -> list[str]:
    """Arrow's `take` would first copy a column that is in several pieces."""
    runs = np.split(np.array(rows), np.flatnonzero(np.diff(rows) != 1) + 1)
    return [cell for run in runs for cell in column.slice(run[0], run[-1] + 1).cells()]


def _may_hold_ids(cells: list[str]) -> bool:
    keys = [level_key(cell) for cell in cells[:_RUN_ROWS]]
    has_fractions = any("." in key and key.lstrip("-")[:1].isdigit() for key in keys)
    return len(set(cells)) >= _FEWEST_UNNAMED_IDS and not has_fractions


def _may_repeat_people(ids: Column, outcome: Column) -> bool:
    """In a large table, whether one of a few cells occurs again, and always with one outcome."""
    if len(ids) <= 10 * _RUNS * _RUN_ROWS:
        return True
    for row in (len(ids) // 4, len(ids) // 2, len(ids) * 3 // 4):
        (cell,) = ids.slice(row, row + 1).values()
        if isinstance(cell, str):
            rows = np.asarray(pc.indices_nonzero(pc.equal(ids.texts, cell)), dtype=np.int64)
        else:
            rows = np.flatnonzero(cell is not None and ids.numbers == cell)
        if 1 < len(rows) <= _MOST_LEVELS:
            cells = _cells_at(outcome, rows.tolist())
            if len({level_key(one) for one in cells if not is_missing(one)}) <= 1:
                return True
    return False


def _filled(table: Table, column: Column) -> Bools:
    """`table` may have fewer rows than the one that the column is from."""
    return has_value(table, table.column(column.name))


def _any_row(groups: Groups, chosen: Bools) -> Bools:
    return np.bincount(groups.of_row[chosen], minlength=len(groups)) > 0


def _levels(table: Table, column: Column) -> Levels | None:
    try:
        return read_levels(table, table.column(column.name))
    except InputError:
        return None


def _make_a_grid(groups: Groups, factors: Sequence[Levels], is_named_as_id: bool) -> bool:
    """Whether the ids and the levels do, with few places empty and fewer taken twice."""
    places, size = groups.of_row, len(groups)
    for factor in factors:
        places = places * len(factor.levels) + factor.codes
        size *= len(factor.levels)
    places = places[np.all([factor.codes >= 0 for factor in factors], axis=0)]
    if len(places) < size * (0.3 if is_named_as_id else 0.8):
        return False
    taken_twice = len(places) - np.count_nonzero(np.bincount(places))
    return bool(taken_twice <= _SLIPS * len(places))
