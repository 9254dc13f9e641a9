"""Harrell's and Uno's C: how often the one who has the event first had the riskier score.

A pair is a row with the event and a row that lasted longer, or was censored at that time. A
competing event rules the event out, so such a row makes a pair whenever it ended (Wolbers 2014).
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats.auc_interval import Spread, auc_with_interval
from roc_app.stats.cross_validated_auc import UNFOLDED, Folding
from roc_app.stats.design.follow_up import COMPETING, EVENT, FollowUp
from roc_app.stats.design.rows import sum_by_cell
from roc_app.stats.design.units import count_distinct
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.inference import difference_estimate
from roc_app.stats.ordered_pairs import sum_pairs
from roc_app.stats.paired import NO_TEST, Comparison, with_holm
from roc_app.stats.settings import Settings

NO_PAIRS = "no event has a follow-up to be compared with"
TOO_FEW = "it needs two independent events"


class Concordance(NamedTuple):
    value: float
    # Its derivative by each row's frequency, with the censoring curve held fixed.
    influence: Floats
    # The rows whose events count, and the pairs' whole weight.
    has_event: Bools
    pairs: float


def concordance(follow_up: FollowUp, risks: Floats, limit: float | None) -> Concordance:
    """Harrell's without a limit. With one, Uno's for the events up to and at that time."""
    _, positions = follow_up.ranked
    has_event = follow_up.endings == EVENT
    weights = np.ones(len(risks))
    if limit is not None:
        has_event &= follow_up.times <= limit
        weights = 1 / follow_up.uncensored[positions]
    if not has_event.any():
        return Concordance(math.nan, np.zeros(len(risks)), has_event, 0)
    _, ranks = np.unique(risks, return_inverse=True)
    stages = 2 * positions + (follow_up.endings != EVENT)
    every, concordant = sum_pairs(stages, ranks, has_event * weights**2, np.ones(len(risks)))
    if follow_up.has_competing:
        is_competing = follow_up.endings == COMPETING
        # In reversed time, an event comes before the competing events that preceded it.
        rows = np.flatnonzero(has_event | is_competing)
        as_event, as_competing = (has_event * weights)[rows], (is_competing * weights)[rows]
        further = sum_pairs(stages.max() - stages[rows], ranks[rows], as_event, as_competing)
        every[rows] += further.every
        concordant[rows] += further.falling
    # Each pair is in the sums of both its rows.
    pairs = float(every.sum()) / 2
    if pairs == 0:
        return Concordance(math.nan, every, has_event, 0)
    # Weighted sums carry rounding errors, which must not pass for a variance.
    value = round(max(0.0, float(concordant.sum())) / (2 * pairs), 12)
    influence = ((concordant - value * every) / pairs).round(12)
    return Concordance(value, influence, has_event, pairs)


class Concordances(NamedTuple):
    estimates: list[Estimate]
    comparisons: list[Comparison]


@dataclass(frozen=True, eq=False)
class FollowedScores:
    """Scores of the same rows, with NaN where one is missing.

    Two are equal where their numbers are, so that a result outlasts a change of horizon.
    """

    follow_up: FollowUp
    scores: Sequence[Floats]
    lower: tuple[bool, ...]
    clusters: Ints | None
    settings: Settings
    # One for each score, or none where all were measured.
    foldings: tuple[Folding, ...] = ()

    @property
    def _outline(self) -> Hashable:
        rows = len(self.follow_up.times)
        return rows, self.lower, self.clusters is None, self.settings, self.foldings

    @property
    def _arrays(self) -> list[Floats | Ints]:
        clusters = [] if self.clusters is None else [self.clusters]
        return [*self.scores, self.follow_up.times, self.follow_up.endings, *clusters]

    def __hash__(self) -> int:
        return hash(self._outline)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FollowedScores) or self._outline != other._outline:
            return False
        arrays = zip(self._arrays, other._arrays, strict=True)
        return all(a is b or np.array_equal(a, b, equal_nan=True) for a, b in arrays)

    def judge(
        self, limit: float | None, pairs: Sequence[tuple[int, int]], progress: Progress = unwatched
    ) -> Concordances:
        """Each score on its own rows, and each of the pairs on the rows that have both."""
        has_score = [~np.isnan(scores) for scores in self.scores]
        steps = len(self.scores) + len(pairs)
        alone: list[Concordance] = []
        for index, rows in enumerate(has_score):
            progress(index / steps)
            alone.append(self._on(rows, index, limit))
        comparisons: list[Comparison] = []
        for a, b in pairs:
            progress((len(alone) + len(comparisons)) / steps)
            shared = has_score[a] & has_score[b]
            first, second = (
                alone[at] if np.array_equal(shared, has_score[at]) else self._on(shared, at, limit)
                for at in (a, b)
            )
            gap = self._difference(first, second, shared)
            values = defined(first.value), defined(second.value)
            comparisons.append(Comparison(a, b, int(shared.sum()), *values, gap, gap.p))
        foldings = self.foldings or [UNFOLDED] * len(alone)
        estimates = list(map(self._estimate, alone, has_score, foldings))
        return Concordances(estimates, with_holm(comparisons))

    def _on(self, rows: Bools, index: int, limit: float | None) -> Concordance:
        scores = self.scores[index][rows]
        risks = -scores if self.lower[index] else scores
        return concordance(self.follow_up.take(rows), risks, limit)

    def _estimate(self, found: Concordance, rows: Bools, folding: Folding) -> Estimate:
        if not found.pairs:
            return Estimate(None, reason=NO_PAIRS)
        se, df = self._error(found.influence, found.has_event, rows)
        events = int(found.has_event.sum())
        # An event is compared with about this many rows, as a positive is with the negatives.
        others = min(found.pairs / events, len(found.influence))
        if self.clusters is not None:
            events = count_distinct(self.clusters[rows][found.has_event])
            others = min(others, df + 1)
        spread = Spread(se, events, others, df)
        estimate = auc_with_interval(found.value, spread, self.settings, TOO_FEW)
        return estimate if math.isnan(se) else folding.allowed_for(estimate, spread, self.settings)

    def _difference(self, first: Concordance, second: Concordance, rows: Bools) -> Estimate:
        if not first.pairs:
            return Estimate(None, reason=NO_PAIRS)
        gap = first.value - second.value
        se, df = self._error(first.influence - second.influence, first.has_event, rows)
        if math.isnan(se):
            return Estimate(gap, reason=TOO_FEW)
        if se > 0:
            return difference_estimate(gap, se, df, self.settings)
        if gap == 0:
            return Estimate(0.0, p=1.0, reason="the two order every pair alike")
        return Estimate(gap, reason=NO_TEST)

    def _error(self, influence: Floats, has_event: Bools, rows: Bools) -> tuple[float, float]:
        """The standard error and its degrees of freedom."""
        events, df = int(has_event.sum()), math.inf
        if self.clusters is not None:
            clusters = self.clusters[rows]
            influence = sum_by_cell(clusters, influence)
            events = count_distinct(clusters[has_event])
            df = count_distinct(clusters) - 1
        return (float(np.linalg.norm(influence)), df) if events > 1 else (math.nan, math.inf)
