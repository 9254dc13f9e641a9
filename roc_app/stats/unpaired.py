"""AUCs from different rows, such as subgroups."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import TINY, roc_area
from roc_app.stats.counts import ROUNDING
from roc_app.stats.curve import Curve
from roc_app.stats.delong import placements
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.inference import difference_estimate, wald_p
from roc_app.stats.paired import NO_TEST, Comparison, OverallTest, with_holm

NOT_APART = "no test available: under this study design the groups may not be independent"


class Dependence(NamedTuple):
    """How the errors of several statistics go together."""

    # NaN for a pair where it is unknown.
    correlations: Floats
    # Of the sample that they all came from. No test between them has more.
    degrees_of_freedom: float = math.inf

    def chi_square(self, values: Floats, ses: Floats) -> float | None:
        """Wald's statistic, that the values are all equal. None where it cannot be formed."""
        if np.isnan(self.correlations).any():
            return None
        contrasts = np.diff(np.eye(len(values)), axis=0)
        covariance = contrasts @ (self.correlations * np.outer(ses, ses)) @ contrasts.T
        rank = np.linalg.matrix_rank(covariance, ROUNDING * np.max(ses) ** 2, hermitian=True)
        if rank < len(contrasts):
            return None
        gaps = contrasts @ values
        return float(gaps @ np.linalg.solve(covariance, gaps))


def within_one_sample(
    results: Sequence[Evaluation], rows: Iterable[Ints], positive: Bools, design: Design
) -> Dependence:
    """For subgroups, which may share clusters or strata. `rows` has each one's, in the design."""
    correlations = _of_separate_samples(results).correlations
    if not np.isnan(correlations).any():
        return Dependence(correlations, design.degrees_of_freedom)
    effects = [auc_effects(result.curve) for result in results]
    return joint_dependence(effects, list(rows), (positive, ~positive), design)


def auc_effects(curve: Curve) -> Floats:
    """What each of a study design's rows adds to the error of the AUC."""
    assert curve.ranked is not None
    effects = np.zeros(len(curve.ranked.positive))
    auc = roc_area(curve.tp, curve.fp)
    other_class_sizes = (curve.negatives, curve.positives)
    by_step = placements(curve.tp, curve.fp)
    for side, members in enumerate(curve.classes()):
        placed = by_step[side][members.cell_of] / (2 * other_class_sizes[side])
        # A subgroup may weigh its rows afresh, as it does for censoring.
        weights = 1 if curve.design.weights is None else curve.design.weights[members.rows]
        effects[members.rows] = (placed - auc) * weights / members.totals.sum()
    return effects


def joint_dependence(
    effects: Sequence[Floats], rows: Sequence[Ints], classes: Sequence[Bools], design: Design
) -> Dependence:
    """Each subgroup's statistic, written as a mean over all the sample's rows in these classes.

    For each subgroup, `effects` has what each of its `rows` adds to the statistic's error.
    """
    groups = [design.cells(members) for members in classes]
    deviations = []
    for members, group in zip(classes, groups, strict=True):
        shares = np.maximum(group.totals / group.totals.sum(), TINY)
        values = np.zeros((len(effects), len(group.rows)))
        for index, subgroup in enumerate(rows):
            is_member = members[subgroup]
            cells = group.rows.searchsorted(subgroup[is_member])
            values[index, cells] = effects[index][is_member] / shares[cells]
        deviations.append(values)
    covariance = design.covariance(groups, deviations)
    # A statistic that shows no variance, or only rounding errors, goes with no other.
    se = np.sqrt(covariance.diagonal().clip(min=ROUNDING))
    correlations = covariance / np.outer(se, se)
    np.fill_diagonal(correlations, 1)
    return Dependence(correlations, design.degrees_of_freedom)


def spread_of(first: float, second: float, correlation: float) -> float:
    """Of the difference of two statistics with these spreads."""
    return math.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0))


def compare_unpaired(
    results: Sequence[Evaluation], dependence: Dependence | None = None
) -> list[Comparison]:
    """Each pair, with Welch's degrees of freedom. For independent rows this is DeLong's test."""
    correlations, most_df = dependence or _of_separate_samples(results)
    comparisons = []
    for (a, first), (b, second) in combinations(enumerate(results), 2):
        gap = _difference(first, second, correlations[a, b], most_df)
        rows = _observations(first) + _observations(second)
        comparisons.append(Comparison(a, b, rows, first.auc.value, second.auc.value, gap, gap.p))
    return with_holm(comparisons)


def heterogeneity(
    results: Sequence[Evaluation], dependence: Dependence | None = None
) -> OverallTest:
    """Wald's test that the AUCs are all equal, which for independent ones is Cochran's Q.

    It is formed on the logit scale, where its rate of false alarms stays as stated.
    """
    dependence = dependence or _of_separate_samples(results)
    rows = sum(map(_observations, results))
    df = len(results) - 1
    untested = OverallTest(rows, None, df, None)
    if not all(result.auc.se for result in results):
        return untested
    aucs = np.array([result.auc.value for result in results], dtype=float)
    logits = np.log(aucs / (1 - aucs))
    logit_ses = np.array([result.auc.se for result in results], dtype=float) / (aucs * (1 - aucs))
    statistic = dependence.chi_square(logits, logit_ses)
    if statistic is None:
        return untested
    of_each = (result.curve.design.degrees_of_freedom for result in results)
    p = wald_p(statistic, df, min(dependence.degrees_of_freedom, *of_each))
    return untested if p is None else OverallTest(rows, statistic, df, p)


def _of_separate_samples(results: Sequence[Evaluation]) -> Dependence:
    """Without their common design, results can be compared only where they are apart."""
    correlations = np.eye(len(results))
    for (a, first), (b, second) in combinations(enumerate(results), 2):
        one, other = first.curve.design, second.curve.design
        if not (one.is_apart_from(other) and other.is_apart_from(one)):
            correlations[a, b] = correlations[b, a] = np.nan
    return Dependence(correlations)


def _observations(result: Evaluation) -> int:
    return sum(result.curve.sizes)


def _degrees_of_freedom(result: Evaluation) -> float:
    return min(_observations(result) - 1, result.curve.design.degrees_of_freedom)


def _difference(
    first: Evaluation, second: Evaluation, correlation: float, most_df: float
) -> Estimate:
    gap = float(first.auc) - float(second.auc)
    if first.auc.se is None or second.auc.se is None:
        return Estimate(gap, reason=first.auc.reason or second.auc.reason)
    # A small group that happens to separate perfectly would pass for a known AUC.
    if not (first.auc.se and second.auc.se):
        return Estimate(gap, reason="no test available: an AUC has no variance")
    if math.isnan(correlation):
        return Estimate(gap, reason=NOT_APART)
    first_variance, second_variance = first.auc.se**2, second.auc.se**2
    if_apart = first_variance + second_variance
    variance = if_apart - 2 * correlation * first.auc.se * second.auc.se
    if variance <= ROUNDING * if_apart:
        return Estimate(gap, reason=NO_TEST)
    welch_df = if_apart**2 / (
        first_variance**2 / _degrees_of_freedom(first)
        + second_variance**2 / _degrees_of_freedom(second)
    )
    return difference_estimate(gap, variance**0.5, min(welch_df, most_df), first.settings)
