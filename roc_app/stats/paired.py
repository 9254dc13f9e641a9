"""Scores measured on the same people: DeLong's tests and bootstrap differences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.progress import Progress, unwatched
from roc_app.stats import areas
from roc_app.stats.counts import ROUNDING, is_fractional
from roc_app.stats.curve import Curve, has_both_classes, rank_scores
from roc_app.stats.delong import effective_sizes, placements
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.inference import difference_estimate, holm, upper_tail, wald_p
from roc_app.stats.paired_areas import PairOfCurves
from roc_app.stats.paired_guard import PairGuard
from roc_app.stats.resampling import CurveStatistic
from roc_app.stats.settings import Settings, check_margin
from roc_app.stats.summaries import TOO_FEW_NEGATIVES, lacks_negatives

NO_TEST = "no test available: the difference has no variance"
# The area of a yes/no call has one corner, so it would lose even to the score that it was cut from.
YES_NO_AGAINST_GRADED = "no test of a yes/no call’s area against a graded score’s"
NO_SHARED_CLASS = "the rows that have both scores lack a class"
_ALIKE = Estimate(0.0, p=1.0, reason="the two rank everyone alike")


@dataclass(frozen=True)
class Comparison:
    """Score `a` against score `b`, which are positions in the list of scores."""

    a: int
    b: int
    rows: int
    auc_a: float | None
    auc_b: float | None
    difference: Estimate
    p: float | None = None
    p_holm: float | None = None
    # One-sided, that a is worse than b by less than the margin.
    p_noninferior: float | None = None
    noninferior: bool | None = None


@dataclass(frozen=True)
class OverallTest:
    """Whether three or more AUCs are all equal."""

    rows: int
    chi_square: float | None
    df: int
    p: float | None


class _RankedScore:
    """One score on the shared rows. Its lists have the positives first, then the negatives."""

    def __init__(self, curve: Curve, steps: list[Ints]) -> None:
        self.curve = curve
        # Each person's step on the curve.
        self.steps = steps

    @cached_property
    def auc(self) -> float:
        return float(areas.roc_area(self.curve.tp, self.curve.fp))

    @cached_property
    def placements(self) -> list[Totals]:
        by_step = placements(self.curve.tp, self.curve.fp)
        return [placed[steps] for placed, steps in zip(by_step, self.steps, strict=True)]

    def is_of_a_kind_with(self, other: "_RankedScore") -> bool:
        """False for a yes/no call beside a graded score."""
        curves = (self.curve, other.curve)
        return not (any(c.is_yes_no for c in curves) and any(c.is_graded for c in curves))

    def ranks_like(self, other: "_RankedScore") -> bool:
        return all(map(np.array_equal, self.steps, other.steps))


@dataclass(frozen=True, eq=False, repr=False)
class Paired:
    """Scores of the same rows, with NaN where one is missing."""

    positive: Bools
    scores: Sequence[Floats]
    lower: Sequence[bool]
    design: Design
    settings: Settings
    _ranked: dict[int, _RankedScore] = field(default_factory=dict, init=False)

    def pairs(
        self,
        reference: int | None = None,
        margin: float | None = None,
        progress: Progress = unwatched,
    ) -> list[Comparison]:
        """Each pair, or each score against the reference, with Holm's adjustment."""
        return self.compare_each(wanted_pairs(len(self.scores), reference), margin, progress)

    def compare_each(
        self,
        wanted: Sequence[tuple[int, int]],
        margin: float | None,
        progress: Progress = unwatched,
    ) -> list[Comparison]:
        check_margin(margin)
        results: list[Comparison] = []
        for a, b in wanted:
            progress(len(results) / len(wanted))
            results.append(self._with_margin(self.compare(a, b), margin))
        return with_holm(results)

    def overall(self) -> OverallTest:
        indexes = range(len(self.scores))
        shared = self.shared_rows(indexes)
        rows = self.design.observations(shared)
        untested = OverallTest(rows, None, len(indexes) - 1, None)
        if not self._has_both_classes(shared):
            return untested
        first, *others = (self._rank(index, shared) for index in indexes)
        if not all(first.is_of_a_kind_with(other) for other in others):
            return untested
        covariance = self._covariance_of_gaps(first, others, shared)
        if np.isnan(covariance).any():
            return untested
        gaps = np.array([other.auc - first.auc for other in others])
        # A score that repeats another's ranking adds no degree of freedom.
        df = int(np.linalg.matrix_rank(covariance, hermitian=True, rtol=1e-10))
        solved = np.linalg.pinv(covariance, hermitian=True, rtol=1e-10) @ gaps
        if df and np.allclose(covariance @ solved, gaps, atol=1e-9):
            statistic = float(gaps @ solved)
            p = wald_p(statistic, df, self.design.degrees_of_freedom)
            return OverallTest(rows, statistic, df, p)
        if all(first.ranks_like(other) for other in others):
            return OverallTest(rows, 0.0, df, 1.0)
        return OverallTest(rows, None, df, None)

    def average_precision_difference(
        self, a: int, b: int, progress: Progress = unwatched
    ) -> Estimate:
        shared = self.shared_rows((a, b))
        if not self._has_both_classes(shared):
            return Estimate(None, reason=NO_SHARED_CLASS)
        first, second = self._rank(a, shared), self._rank(b, shared)
        if lacks_negatives(first.curve, self.settings):
            return Estimate(None, reason=TOO_FEW_NEGATIVES)
        statistic = partial(areas.average_precision, prevalence=self.settings.prevalence)
        return self._bootstrap_difference(first, second, shared, statistic, progress)

    def partial_auc_difference(
        self, a: int, b: int, span: areas.Span, progress: Progress = unwatched
    ) -> Estimate:
        shared = self.shared_rows((a, b))
        if not self._has_both_classes(shared):
            return Estimate(None, reason=NO_SHARED_CLASS)
        first, second = self._rank(a, shared), self._rank(b, shared)
        statistic = partial(areas.partial_area, span=span)
        return self._bootstrap_difference(first, second, shared, statistic, progress)

    def shared_rows(self, indexes: Sequence[int]) -> Bools:
        missing = np.zeros(len(self.positive), dtype=bool)
        for index in indexes:
            missing |= np.isnan(self.scores[index])
        return ~missing

    def ranked(
        self, index: int, shared: Bools, positive: Bools, design: Design
    ) -> tuple[Curve, Ints]:
        """A score on the shared rows, which have these classes and this design."""
        scores = self.scores[index] if shared.all() else self.scores[index][shared]
        return rank_scores(positive, scores, design, lower=self.lower[index])

    def _classes(self, shared: Bools) -> tuple[Bools, Bools]:
        """Among the shared rows, whose own design a ranked score's curve has."""
        positive = self.positive[shared]
        return positive, ~positive

    def _has_both_classes(self, shared: Bools) -> bool:
        return has_both_classes(self.positive, self.design, shared)

    def _rank(self, index: int, shared: Bools) -> _RankedScore:
        scores = self.scores[index]
        # Only a ranking of all the score's rows can serve its other pairs.
        rows = np.count_nonzero(shared)
        is_reusable = rows == len(scores) or rows == np.count_nonzero(~np.isnan(scores))
        if is_reusable and index in self._ranked:
            return self._ranked[index]
        positive = self.positive
        design = self.design
        if rows < len(scores):
            positive = positive[shared]
            design = design.take(shared)
        curve, steps = self.ranked(index, shared, positive, design)
        ranked = _RankedScore(curve, [steps.compress(positive), steps.compress(~positive)])
        if is_reusable:
            self._ranked[index] = ranked
        return ranked

    def compare(self, a: int, b: int) -> Comparison:
        shared = self.shared_rows((a, b))
        rows = self.design.observations(shared)
        if not self._has_both_classes(shared):
            return Comparison(a, b, rows, None, None, Estimate(None, reason=NO_SHARED_CLASS))
        first, second = self._rank(a, shared), self._rank(b, shared)
        if first.ranks_like(second):
            difference = _ALIKE
        elif not first.is_of_a_kind_with(second):
            difference = Estimate(first.auc - second.auc, reason=YES_NO_AGAINST_GRADED)
        else:
            variance = self._covariance_of_gaps(second, [first], shared)[0, 0]
            gap = first.auc - second.auc
            difference = paired_estimate(gap, variance, self.design, self.settings)
            if self.settings.is_guarded:
                difference = self._guard(first, second).widen(difference, self.settings)
        return Comparison(a, b, rows, first.auc, second.auc, difference, difference.p)

    def _guard(self, first: _RankedScore, second: _RankedScore) -> PairGuard:
        size = float(np.min(effective_sizes(first.curve)))
        return PairGuard(first.auc, second.auc, size, self.design.degrees_of_freedom)

    def _covariance_of_gaps(
        self, base: _RankedScore, others: list[_RankedScore], shared: Bools
    ) -> Floats:
        """DeLong's covariance of each other AUC less the base one."""
        design = base.curve.design
        classes = [design.cells(members) for members in self._classes(shared)]
        sizes = (base.curve.positives, base.curve.negatives)
        deviations = []
        for side, group in enumerate(classes):
            gaps = np.array([other.placements[side] - base.placements[side] for other in others])
            # A gap that is the same for everyone must give a variance of exactly zero.
            gaps -= gaps[:, :1].copy()
            shifted = gaps / (2 * sizes[1 - side])
            if is_fractional(gaps):
                shifted[np.abs(shifted) < ROUNDING] = 0
            shifted -= areas.weighted_sum(group.totals, shifted)[:, None] / sizes[side]
            deviations.append(shifted)
        return design.covariance(classes, deviations)

    def _with_margin(self, comparison: Comparison, margin: float | None) -> Comparison:
        gap = comparison.difference
        if margin is None or gap.value is None or gap.se is None or gap.low is None:
            return comparison
        p = float(upper_tail((gap.value + margin) / gap.se, self.design.degrees_of_freedom))
        if self.settings.is_guarded:
            pair = (comparison.a, comparison.b)
            shared = self.shared_rows(pair)
            guard = self._guard(*(self._rank(index, shared) for index in pair))
            p = max(p, guard.p_of_exceeding(-margin))
        return replace(comparison, p_noninferior=p, noninferior=gap.low > -margin)

    def _bootstrap_difference(
        self,
        first: _RankedScore,
        second: _RankedScore,
        shared: Bools,
        statistic: CurveStatistic,
        progress: Progress,
    ) -> Estimate:
        """A statistic of the first curve less the same of the second, resampling people."""
        pair = PairOfCurves(
            (first.curve, second.curve), (first.steps, second.steps), self._classes(shared)
        )
        if first.ranks_like(second):
            return _ALIKE
        if not first.is_of_a_kind_with(second):
            of_first, of_second = pair.areas(statistic)
            return Estimate(of_first - of_second, reason=YES_NO_AGAINST_GRADED)
        if self.settings.is_guarded:
            return pair.guarded_difference(statistic, self.settings, progress)
        return pair.percentile_difference(statistic, self.settings, progress)


def wanted_pairs(scores: int, reference: int | None) -> list[tuple[int, int]]:
    if reference is None:
        return list(combinations(range(scores), 2))
    return [(index, reference) for index in range(scores) if index != reference]


def paired_estimate(gap: float, variance: float, design: Design, settings: Settings) -> Estimate:
    """A difference with its interval and test, from the variance that the design gave."""
    if math.isnan(variance):
        return Estimate(gap, reason=design.why_no_interval)
    if variance <= 0:
        return Estimate(gap, reason=NO_TEST)
    return difference_estimate(gap, variance**0.5, design.degrees_of_freedom, settings)


def with_holm(comparisons: list[Comparison]) -> list[Comparison]:
    adjusted = holm(np.array([comparison.p for comparison in comparisons], dtype=float))
    return [
        replace(comparison, p_holm=defined(p))
        for comparison, p in zip(comparisons, adjusted, strict=True)
    ]
