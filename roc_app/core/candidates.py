"""Which columns could be the outcome or a score, by their names and their values."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from roc_app.arrays import Floats, has_fractions
from roc_app.core.identifiers import (
    columns_at_edges,
    holds_identifiers,
    is_count,
    is_identifier,
    spaced,
)
from roc_app.core.likely_levels import CONTROLS
from roc_app.core.spec import Spec
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.levels import Levels, read_levels
from roc_app.data.options import EVERY_COLUMN
from roc_app.data.scores import read_score
from roc_app.data.table import Column, Table
from roc_app.data.words import is_missing, level_key
from roc_app.errors import InputError

HEAD_ROWS = 60
# A score of grades has no more than this many. So many rows show whether a column has more.
MOST_GRADES = 10
ROWS_FOR_GRADES = 5000
# Only this many columns are looked at from each end of a wide table.
EDGE_COLUMNS = 40
# An outcome has no more levels than this, unless each has a column of probabilities.
FEW_LEVELS = 6
# A class is tested for being a split of a score on this many of its rows, and of the scores.
ROWS_OF_A_CLASS = 100
SCORES_TESTED = 10

_OUTCOME = re.compile(
    r"\b(outcome|status|disease|diagnos\w*|dx|class|label|target|event|truth|true|actual|case|gold"
    r"|gt|reference|response|y|befund)\b"
)
_PREDICTION = re.compile(r"\b(preds?|predict\w*|y ?hat|ypred)\b")
_SCORE = re.compile(r"(scores?|risk|prob[as]?)\b|\b(probabilit\w*|preds?|predict\w*)\b")
_BACKGROUND = re.compile(
    r"\b(age|sex[eo]?|gender|geschlecht|male|female|site|cent(er|re)|split|set|cohort"
    r"|(k|cv)?fold(s|id)?|resample|repeat|visit|time ?point|event name)\b"
    # Who read the case, and how. "Reader 1" would hold that reader's ratings.
    r"|^(reader|rater|observer|modality)$"
    # A follow-up time.
    r"|^(time|futime|(follow ?up|fu|os|pfs|dfs|surv\w*) (time|days|months|years))$"
)


@dataclass(frozen=True, eq=False)
class Candidate:
    table: Table
    column: Column

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def _words(self) -> str:
        """`riskScore2` as `risk score 2`."""
        return spaced(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", self.name))

    @property
    def is_named_as_outcome(self) -> bool:
        return bool(_OUTCOME.search(self._words)) and not self.is_named_as_prediction

    @property
    def is_named_as_prediction(self) -> bool:
        return bool(_PREDICTION.search(self._words))

    @property
    def is_named_as_score(self) -> bool:
        return bool(_SCORE.search(self._words))

    @property
    def is_named_as_controls(self) -> bool:
        return bool(CONTROLS.search(self._words))

    @property
    def is_background(self) -> bool:
        """Such as age or site, which describe a row and are seldom what is studied."""
        return bool(_BACKGROUND.search(self._words))

    @cached_property
    def _head(self) -> list[str]:
        return [cell for cell in self.column.slice(0, HEAD_ROWS).cells() if not is_missing(cell)]

    @cached_property
    def distinct(self) -> int:
        """Among its first rows."""
        return len(set(map(level_key, self._head)))

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * sum(map(looks_like_number, self._head)) > len(self._head)

    @property
    def is_measurement(self) -> bool:
        return self.is_numeric and self.distinct > 2 and not self.holds_counts

    @property
    def holds_counts(self) -> bool:
        return is_count(self.name) and not has_fractions(self.first_values)

    @cached_property
    def first_values(self) -> Floats:
        values = self.values_of(self.column.slice(0, HEAD_ROWS))
        return values[~np.isnan(values)]

    @property
    def counts_rows(self) -> bool:
        if self._words == "case" and self._has_many_numbers:
            return True
        # In a table of counts, the grades also rise by one in each class.
        may_be_grades = self.distinct <= MOST_GRADES and self.distinct < len(self._head)
        if may_be_grades or not self.is_measurement:
            return False
        return self._words == "case" or holds_identifiers(self.name, self.first_values)

    @cached_property
    def may_number_cases(self) -> bool:
        """As 1, 1, 1, 2, 2, 2 does, where each case has as many rows. So may a sorted score."""
        if not self.is_measurement or has_fractions(self.first_values):
            return False
        steps = np.diff(self.first_values)
        run_lengths = np.diff(np.flatnonzero(steps), prepend=-1)
        if (steps < 0).any() or len(set(run_lengths)) != 1:
            return False
        return bool(run_lengths[0] > 1) and self._has_many_numbers

    @cached_property
    def _has_many_numbers(self) -> bool:
        """More than grades have. Its first rows may all be those of a few cases."""
        values = self.values_of(self.column.slice(0, ROWS_FOR_GRADES))
        return len(np.unique(values[~np.isnan(values)])) > MOST_GRADES

    @property
    def is_probability(self) -> bool:
        values = self.first_values if self.is_measurement else np.empty(0)
        return bool(len(values) and values.min() >= 0 and values.max() <= 1)

    @cached_property
    def levels(self) -> Levels | None:
        try:
            return read_levels(self.table, self.column)
        except InputError:
            return None

    @property
    def level_count(self) -> int:
        return len(self.levels.named) if self.levels else 0

    def values_of(self, part: Column) -> Floats:
        """Some of its cells as numbers, with no question asked. NaN where they are none."""
        options = replace(self.table.options, as_is=(EVERY_COLUMN,))
        numbers = self.table.row_numbers[: len(part)]
        sample = replace(self.table, columns=(part,), row_numbers=numbers, options=options)
        try:
            return read_score(sample, part).values
        except InputError:
            return np.full(len(part), np.nan)


def _edge_columns(table: Table) -> list[Candidate]:
    return [Candidate(table, column) for column in columns_at_edges(table, EDGE_COLUMNS)]


def free_columns(table: Table, spec: Spec) -> list[Candidate]:
    """Those that have no role yet, and do not just tell the rows apart."""
    taken = {table.column(name).name for name in spec.columns}
    free = [one for one in _edge_columns(table) if one.name not in taken]
    free = [one for one in free if not is_identifier(one.name)]
    # A short file that is sorted by its one score looks like a count of rows.
    columns_wanted = 0 if spec.scores else 1
    if spec.outcome is None:
        columns_wanted += 1
    if len(free) <= columns_wanted:
        return free
    return [one for one in free if not one.counts_rows]


def likely_scores(free: list[Candidate]) -> list[Candidate]:
    """The likeliest first. How well a column separates the classes must play no part."""

    def doubts(one: Candidate) -> tuple[bool, ...]:
        return (
            one.may_number_cases and not one.is_named_as_score,
            one.is_background,
            not one.is_measurement,
            not one.is_named_as_score,
            not one.is_probability,
        )

    graded = [one for one in free if one.is_numeric or 1 < one.distinct <= FEW_LEVELS]
    return sorted((one for one in graded if not one.holds_counts), key=doubts)


def possible_outcomes(free: list[Candidate]) -> list[Candidate]:
    def has_few_levels(one: Candidate) -> bool:
        if one.distinct <= FEW_LEVELS and one.levels and 0 < one.level_count <= FEW_LEVELS:
            # A short column of measurements has few values too, but none of them twice.
            return one.level_count <= 2 or any(level.rows > 1 for level in one.levels.named)
        return one.is_named_as_outcome and bool(one.levels and class_columns(one.levels, one.table))

    return [one for one in free if has_few_levels(one)]


def is_made_by_a_score(outcome: Candidate, free: list[Candidate]) -> bool:
    """Whether it is a predicted class or a split: a cutoff of some score gives it exactly."""
    if outcome.is_named_as_prediction:
        return True
    if outcome.levels is None or outcome.level_count < 2:
        return False
    classes = []
    for position in range(outcome.level_count):
        rows = np.flatnonzero(outcome.levels.codes == position)
        classes.append(rows[:: max(len(rows) // ROWS_OF_A_CLASS, 1)])
    sampled = np.concatenate(classes)
    ends = np.cumsum([len(rows) for rows in classes])
    scores = [one for one in likely_scores(free) if one.is_measurement and one is not outcome]
    for score in scores[:SCORES_TESTED]:
        values = score.values_of(score.column.take(sampled))
        if _do_not_overlap(np.split(values, ends[:-1])):
            return True
    return False


def _do_not_overlap(groups: list[Floats]) -> bool:
    known = [values[~np.isnan(values)] for values in groups]
    if not all(len(values) for values in known):
        return False
    known.sort(key=np.min)
    # Rounding can put one value on both sides of the cutoff.
    in_order = all(low.max() <= high.min() for low, high in pairwise(known))
    return in_order and len(np.unique(np.concatenate(known))) > len(known)


def column_for_class(level: str, names: list[str]) -> str | None:
    def words(name: str) -> str:
        return f" {spaced(re.sub(r'(?<=[a-z])(?=[0-9])|[()]', ' ', name))} "

    matches = [name for name in names if words(level) in words(name)]
    return matches[0] if len(matches) == 1 else None


def class_columns(levels: Levels, table: Table) -> dict[str, str]:
    """A column of numbers named for each level, or nothing if any level lacks one."""
    others = [one for one in _edge_columns(table) if one.name != levels.column]
    names = [one.name for one in others if one.is_measurement]
    if not 1 < len(levels.names) <= len(names):
        return {}
    found = {level: name for level in levels.names if (name := column_for_class(level, names))}
    return found if len(set(found.values())) == len(levels.names) else {}


def class_it_is_sure_of(score: Candidate, outcome: Levels, free: list[Candidate]) -> str | None:
    """The column of predicted classes, if the score may be the confidence in them."""
    if not score.is_probability or score.first_values.min() < 0.5 or len(outcome.named) != 2:
        return None
    if (score.values_of(score.column) < 0.5).any():
        return None
    keys = [level.key for level in outcome.named]
    alike = [
        one
        for one in free
        if one.distinct <= 2 and one.levels and [level.key for level in one.levels.named] == keys
    ]
    alike.sort(key=lambda one: not one.is_named_as_prediction)
    return next((one.name for one in alike if not one.is_background), None)
