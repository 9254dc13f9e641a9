"""Scores measured on the same people: DeLong's tests and bootstrap differences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats import areas
from roc_app.stats.curve import Curve, cumulative, rank_scores
from roc_app.stats.delong import CLASS_OF_ONE, placements
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.inference import chi_square_p, holm, two_sided_p, upper_tail
from roc_app.stats.resampling import percentile_estimate, resample
from roc_app.stats.settings import Settings, check_margin
from roc_app.stats.summaries import TOO_FEW_NEGATIVES, lacks_negatives

NO_TEST = "no test available: the difference has no variance"
NO_SHARED_CLASS = "the rows that have both scores lack a class"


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


@dataclass(frozen=True, eq=False)
class _Ranked:
    curve: Curve
    # For positives, then for negatives: each person's step on the curve.
    steps: tuple[Ints, Ints]

    @cached_property
    def auc(self) -> float:
        return float(areas.roc_area(self.curve.tp, self.curve.fp))

    @cached_property
    def placements(self) -> list[Ints]:
        by_step = placements(self.curve.tp, self.curve.fp)
        return [placed[steps] for placed, steps in zip(by_step, self.steps, strict=True)]


@dataclass(frozen=True, eq=False)
class Paired:
    """Scores of the same rows, with NaN where one is missing. Every weight is above zero."""

    positive: Bools
    scores: Sequence[Floats]
    lower: Sequence[bool]
    design: Design
    settings: Settings
    _ranked: dict[int, _Ranked] = field(default_factory=dict, init=False)

    def pairs(
        self,
        reference: int | None = None,
        margin: float | None = None,
        progress: Progress = unwatched,
    ) -> list[Comparison]:
        """Each pair, or each score against the reference, with Holm's adjustment."""
        check_margin(margin)
        indexes = range(len(self.scores))
        if reference is None:
            wanted = list(combinations(indexes, 2))
        else:
            wanted = [(index, reference) for index in indexes if index != reference]
        results: list[Comparison] = []
        for a, b in wanted:
            progress(len(results) / len(wanted))
            results.append(_with_margin(self._compare(a, b), margin))
        return with_holm(results)

    def overall(self) -> OverallTest:
        indexes = range(len(self.scores))
        shared = self.shared_rows(indexes)
        weights, sizes = self._classes(shared)
        if min(sizes) < 2:
            return OverallTest(sum(sizes), None, len(indexes) - 1, None)
        first, *others = (self._rank(index, shared) for index in indexes)
        gaps = np.array([other.auc - first.auc for other in others])
        covariance = _covariance(first, others, weights, sizes)
        # A score that repeats another's ranking adds no degree of freedom.
        df = int(np.linalg.matrix_rank(covariance, hermitian=True, rtol=1e-10))
        solved = np.linalg.pinv(covariance, hermitian=True, rtol=1e-10) @ gaps
        if not df or not np.allclose(covariance @ solved, gaps, atol=1e-9):
            same = all(_same_ranking(first, other) for other in others)
            return OverallTest(sum(sizes), 0.0 if same else None, df, 1.0 if same else None)
        statistic = float(gaps @ solved)
        return OverallTest(sum(sizes), statistic, df, chi_square_p(statistic, df))

    def average_precision_difference(
        self, a: int, b: int, progress: Progress = unwatched
    ) -> Estimate:
        positives, negatives = self._classes(self.shared_rows((a, b)))[1]
        if negatives and lacks_negatives(positives, negatives, self.settings.prevalence):
            return Estimate(None, reason=TOO_FEW_NEGATIVES)

        def statistic(tp: Ints, fp: Ints) -> Floats:
            weight = areas.false_alarm_weight(tp[0, -1], fp[0, -1], self.settings.prevalence)
            return areas.average_precision(tp, fp, weight)

        return self._bootstrap_difference(a, b, statistic, progress)

    def partial_auc_difference(
        self, a: int, b: int, span: areas.Span, progress: Progress = unwatched
    ) -> Estimate:
        return self._bootstrap_difference(a, b, partial(areas.partial_area, span=span), progress)

    def _bootstrap_difference(
        self, a: int, b: int, statistic: Callable[[Ints, Ints], Floats], progress: Progress
    ) -> Estimate:
        """A statistic of a's curve less the same of b's, resampling people with both scores."""
        shared = self.shared_rows((a, b))
        weights, sizes = self._classes(shared)
        if not min(sizes):
            return Estimate(None, reason=NO_SHARED_CLASS)
        both = [self._rank(index, shared) for index in (a, b)]
        curves = [ranked.curve.corners for ranked in both]
        # A cell holds the people of one class who share their corner on both curves.
        strata, tallies = [], []
        for side, counts in enumerate(weights):
            first, second = (r.curve.corner_rows.searchsorted(r.steps[side], "right") for r in both)
            cells, cell_of = np.unique(first * len(curves[1]) + second, return_inverse=True)
            strata.append(np.bincount(cell_of, counts).astype(np.int64))
            corners = zip(np.divmod(cells, len(curves[1])), curves, strict=True)
            tallies.append([_tally(rows, len(curve)) for rows, curve in corners])

        def difference(positives: Ints, negatives: Ints) -> Floats:
            of_a, of_b = (
                statistic(tp(positives), fp(negatives)) for tp, fp in zip(*tallies, strict=True)
            )
            return of_a - of_b

        value = float(difference(*(counts[None] for counts in strata))[0])
        replicates = resample(strata, difference, self.settings, progress)
        estimate = percentile_estimate(value, replicates, self.settings)
        if estimate.se is None:
            return replace(estimate, p=1.0 if _same_ranking(*both) else None)
        return replace(estimate, p=float(two_sided_p(value / estimate.se)))

    def shared_rows(self, indexes: Sequence[int]) -> Bools:
        return np.asarray(~np.any([np.isnan(self.scores[index]) for index in indexes], axis=0))

    def _classes(self, shared: Bools) -> tuple[list[Ints | None], list[int]]:
        """The weights and the size of each class, among the shared rows."""
        masks = (shared & self.positive, shared & ~self.positive)
        if self.design.weights is None:
            return [None, None], [int(np.count_nonzero(mask)) for mask in masks]
        weights = [self.design.weights[mask] for mask in masks]
        return [*weights], [int(counts.sum()) for counts in weights]

    def _rank(self, index: int, shared: Bools) -> _Ranked:
        whole = np.count_nonzero(shared) == np.count_nonzero(~np.isnan(self.scores[index]))
        if whole and index in self._ranked:
            return self._ranked[index]
        positive, scores = self.positive[shared], self.scores[index][shared]
        curve, steps = rank_scores(
            positive, scores, self.design.take(shared), lower=self.lower[index]
        )
        ranked = _Ranked(curve, (steps.compress(positive), steps.compress(~positive)))
        if whole:
            self._ranked[index] = ranked
        return ranked

    def _compare(self, a: int, b: int) -> Comparison:
        shared = self.shared_rows((a, b))
        weights, sizes = self._classes(shared)
        if not min(sizes):
            return Comparison(a, b, sum(sizes), None, None, Estimate(None, reason=NO_SHARED_CLASS))
        first, second = self._rank(a, shared), self._rank(b, shared)
        gap = first.auc - second.auc
        if _same_ranking(first, second):
            difference = Estimate(0.0, p=1.0, reason="the two rank everyone alike")
        elif min(sizes) < 2:
            difference = Estimate(gap, reason=CLASS_OF_ONE)
        else:
            variance = _covariance(second, [first], weights, sizes)[0, 0]
            difference = _normal_difference(gap, variance**0.5, self.settings)
        return Comparison(a, b, sum(sizes), first.auc, second.auc, difference, difference.p)


def _normal_difference(gap: float, se: float, settings: Settings) -> Estimate:
    if not se:
        return Estimate(gap, reason=NO_TEST)
    low, high = max(gap - settings.z * se, -1), min(gap + settings.z * se, 1)
    return Estimate.of(gap, low, high, se, two_sided_p(gap / se))


def with_holm(comparisons: list[Comparison]) -> list[Comparison]:
    adjusted = holm(np.array([comparison.p for comparison in comparisons], dtype=float))
    return [replace(c, p_holm=defined(p)) for c, p in zip(comparisons, adjusted, strict=True)]


def _with_margin(comparison: Comparison, margin: float | None) -> Comparison:
    gap = comparison.difference
    if margin is None or gap.value is None or gap.se is None or gap.low is None:
        return comparison
    p = float(upper_tail((gap.value + margin) / gap.se))
    return replace(comparison, p_noninferior=p, noninferior=gap.low > -margin)


def _same_ranking(first: _Ranked, second: _Ranked) -> bool:
    return all(map(np.array_equal, first.steps, second.steps))


def _covariance(
    base: _Ranked, others: list[_Ranked], weights: list[Ints | None], sizes: list[int]
) -> Floats:
    """DeLong's covariance of each other AUC less the base one."""
    covariance = np.zeros((len(others), len(others)))
    for side, counts in enumerate(weights):
        gaps = np.array([other.placements[side] - base.placements[side] for other in others])
        # Shifting whole numbers first makes a constant gap give a variance of exactly zero.
        shifted = (gaps - gaps[:, :1]) / (2 * sizes[1 - side])
        centred = shifted - np.average(shifted, axis=1, weights=counts)[:, None]
        weighted = centred if counts is None else centred * counts
        covariance += np.einsum("ik,jk->ij", weighted, centred) / (
            sizes[side] * (sizes[side] - 1.0)
        )
    return covariance


def _tally(rows: Ints, length: int) -> Callable[[Ints], Ints]:
    """Turns counts by cell into cumulative counts by row, given the row of each cell."""
    order = np.argsort(rows, kind="stable")
    ends = rows[order].searchsorted(np.arange(length), "right")
    return lambda counts: cumulative(counts.take(order, axis=1)).take(ends, axis=1)
