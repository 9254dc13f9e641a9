"""Scores measured on the same people: DeLong's tests and bootstrap differences."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, part_of, unwatched
from roc_app.stats import areas
from roc_app.stats.counts import ROUNDING, is_fractional
from roc_app.stats.curve import Curve, has_both_classes, rank_scores
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import difference_estimate, holm_of_tests, upper_tail, wald_p
from roc_app.stats.paired_areas import JointCurves, Pair, shared_cells
from roc_app.stats.paired_guard import PairGuard
from roc_app.stats.ranked_score import RankedScore
from roc_app.stats.resampling import CurveStatistic
from roc_app.stats.settings import Settings, check_margin
from roc_app.stats.summaries import TOO_FEW_NEGATIVES, lacks_negatives

NO_TEST = "no test available: the difference has no variance"
# The area of a yes/no call has one corner, so it would lose even to the score that it was cut from.
YES_NO_AGAINST_GRADED = "no test of a yes/no call’s area against a graded score’s"
NO_SHARED_CLASS = "the rows that have both scores lack a class"
# A difference's variance, as a share of what its two terms have, under which they cancel.
NEARLY_ALIKE = 1e-4
RANKED_ALIKE = Estimate(0.0, p=1.0, reason="the two rank everyone alike")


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


@dataclass(frozen=True, eq=False, repr=False)
class Paired:
    """Scores of the same rows, with NaN where one is missing."""

    positive: Bools
    scores: Sequence[Floats]
    lower: Sequence[bool]
    design: Design
    settings: Settings
    _ranked: dict[int, RankedScore] = field(default_factory=dict, init=False)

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
        wanted: Sequence[Pair],
        margin: float | None,
        progress: Progress = unwatched,
    ) -> list[Comparison]:
        check_margin(margin)
        found: dict[Pair, Comparison] = {}
        for pairs in self.by_shared_rows(wanted):
            progress(len(found) / len(wanted))
            found.update(zip(pairs, self._compare_on_shared_rows(pairs), strict=True))
        return with_holm([self._with_margin(found[pair], margin) for pair in wanted])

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
            p = wald_p(statistic, df, first.design.degrees_of_freedom)
            return OverallTest(rows, statistic, df, p)
        if all(first.ranks_like(other) for other in others):
            return OverallTest(rows, 0.0, df, 1.0)
        return OverallTest(rows, None, df, None)

    def area_difference(self, a: int, b: int, span: areas.Span | None = None) -> Estimate:
        return self.area_differences([(a, b)], span)[a, b]

    def area_differences(
        self, wanted: Sequence[Pair], span: areas.Span | None, progress: Progress = unwatched
    ) -> dict[Pair, Estimate]:
        """In the partial AUC over a span, or with no span in average precision."""
        found: dict[Pair, Estimate] = {}
        groups = self.by_shared_rows(wanted)
        for done, pairs in enumerate(groups):
            found |= self._area_differences(pairs, span, part_of(progress, done, len(groups)))
        return found

    def by_shared_rows(self, wanted: Sequence[Pair]) -> list[list[Pair]]:
        """The pairs, in groups that are judged on the same rows. Without gaps there is one."""
        groups: dict[frozenset[int], list[Pair]] = {}
        for a, b in wanted:
            groups.setdefault(self._gaps[a] | self._gaps[b], []).append((a, b))
        return list(groups.values())

    def _scored_on_rows_of(self, pair: Pair) -> list[int]:
        left_out = self._gaps[pair[0]] | self._gaps[pair[1]]
        return [index for index, gaps in enumerate(self._gaps) if gaps <= left_out]

    @cached_property
    def _gaps(self) -> list[frozenset[int]]:
        """For each score, the first score that lacks the same rows, unless it lacks none."""
        firsts: dict[bytes, int] = {}
        gaps = []
        for index, scores in enumerate(self.scores):
            missing = np.isnan(scores)
            first = firsts.setdefault(np.packbits(missing).tobytes(), index)
            gaps.append(frozenset([first] if missing.any() else []))
        return gaps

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

    def _rank(self, index: int, shared: Bools) -> RankedScore:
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
        ranked = RankedScore(curve, [steps.compress(positive), steps.compress(~positive)])
        if is_reusable:
            self._ranked[index] = ranked
        return ranked

    def compare(self, a: int, b: int) -> Comparison:
        return self._compare_on_shared_rows([(a, b)])[0]

    def _compare_on_shared_rows(self, pairs: Sequence[Pair]) -> list[Comparison]:
        shared = self.shared_rows(pairs[0])
        rows = self.design.observations(shared)
        if not self._has_both_classes(shared):
            lacking = Estimate(None, reason=NO_SHARED_CLASS)
            return [Comparison(a, b, rows, None, None, lacking) for a, b in pairs]
        ranked = {index: self._rank(index, shared) for index in scores_in(pairs)}

        def covariance_of_gaps(base: int, others: list[int]) -> Floats:
            return self._covariance_of_gaps(ranked[base], [ranked[at] for at in others], shared)

        comparisons = []
        for (a, b), variance in zip(pairs, gap_variances(pairs, covariance_of_gaps), strict=True):
            gap = self._difference(ranked[a], ranked[b], variance)
            comparisons.append(Comparison(a, b, rows, ranked[a].auc, ranked[b].auc, gap, gap.p))
        return comparisons

    def _difference(self, first: RankedScore, second: RankedScore, variance: float) -> Estimate:
        if first.ranks_like(second):
            return RANKED_ALIKE
        if not first.is_of_a_kind_with(second):
            return Estimate(first.auc - second.auc, reason=YES_NO_AGAINST_GRADED)
        difference = paired_estimate(first.auc - second.auc, variance, first.design, self.settings)
        if self.settings.is_guarded:
            return _guard(first, second).widen(difference, self.settings)
        return difference

    def _covariance_of_gaps(
        self, base: RankedScore, others: list[RankedScore], shared: Bools
    ) -> Floats:
        """DeLong's covariance of each other AUC less the base one."""
        design = base.design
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
        pair = (comparison.a, comparison.b)
        shared = self.shared_rows(pair)
        first, second = (self._rank(index, shared) for index in pair)
        p = float(upper_tail((gap.value + margin) / gap.se, first.design.degrees_of_freedom))
        if self.settings.is_guarded:
            p = max(p, _guard(first, second).p_of_exceeding(-margin))
        return replace(comparison, p_noninferior=p, noninferior=gap.low > -margin)

    def _area_differences(
        self, pairs: Sequence[Pair], span: areas.Span | None, progress: Progress
    ) -> dict[Pair, Estimate]:
        """Of pairs that share their rows."""
        shared = self.shared_rows(pairs[0])
        if not self._has_both_classes(shared):
            return dict.fromkeys(pairs, Estimate(None, reason=NO_SHARED_CLASS))
        ranked = {index: self._rank(index, shared) for index in scores_in(pairs)}
        curves = {index: score.curve.corners for index, score in ranked.items()}
        if span is None and lacks_negatives(curves[pairs[0][0]], self.settings):
            return dict.fromkeys(pairs, Estimate(None, reason=TOO_FEW_NEGATIVES))
        area: CurveStatistic = partial(areas.average_precision, prevalence=self.settings.prevalence)
        if span is not None:
            area = partial(areas.partial_area, span=span)
        found = {}
        for a, b in pairs:
            if ranked[a].ranks_like(ranked[b]):
                found[a, b] = RANKED_ALIKE
            elif not ranked[a].is_of_a_kind_with(ranked[b]):
                gap = area(curves[a].tp, curves[a].fp) - area(curves[b].tp, curves[b].fp)
                found[a, b] = Estimate(float(gap), reason=YES_NO_AGAINST_GRADED)
        if tested := [pair for pair in pairs if pair not in found]:
            indexes = scores_in(tested)
            # With every score's cells, a pair's result is the same whichever others are wanted.
            everyone = self._scored_on_rows_of(pairs[0])
            cells = shared_cells(ranked.get(at) or self._rank(at, shared) for at in everyone)
            joint = JointCurves([ranked[at] for at in indexes], self._classes(shared), cells)
            places = [(indexes.index(a), indexes.index(b)) for a, b in tested]
            differences = joint.differences(area, places, self.settings, progress)
            found.update(zip(tested, differences, strict=True))
        return found


def _guard(first: RankedScore, second: RankedScore) -> PairGuard:
    return PairGuard(first.auc, second.auc, first.smaller_class, first.design.degrees_of_freedom)


def scores_in(pairs: Sequence[Pair]) -> list[int]:
    return sorted({index for pair in pairs for index in pair})


def gap_variances(
    pairs: Sequence[Pair], covariance_of_gaps: Callable[[int, list[int]], Floats]
) -> list[float]:
    """Of each pair's difference, from one covariance matrix of all the scores.

    `covariance_of_gaps(base, others)` is that of each other score's statistic less the base's.
    """
    base = pairs[0][1]
    others = [index for index in scores_in(pairs) if index != base] or [base]
    place_of = {index: place for place, index in enumerate([base, *others])}
    covariance = np.pad(covariance_of_gaps(base, others), (1, 0))
    variances = []
    for a, b in pairs:
        i, j = place_of[a], place_of[b]
        if_apart = covariance[i, i] + covariance[j, j]
        variance = if_apart - 2 * covariance[i, j]
        # For two that are nearly alike, that subtraction leaves too few digits.
        is_rough = variance < NEARLY_ALIKE * if_apart
        variances.append(float(covariance_of_gaps(b, [a])[0, 0] if is_rough else variance))
    return variances


def wanted_pairs(scores: int, reference: int | None) -> list[Pair]:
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
    adjusted = holm_of_tests([comparison.p for comparison in comparisons])
    return [
        replace(comparison, p_holm=p) for comparison, p in zip(comparisons, adjusted, strict=True)
    ]
