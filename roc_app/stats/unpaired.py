"""AUCs from different rows, such as subgroups."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import TINY, roc_area
from roc_app.stats.counts import ROUNDING
from roc_app.stats.curve import Curve
from roc_app.stats.delong import placements
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.inference import holm, wald_p
from roc_app.stats.paired import NO_TEST, Comparison, OverallTest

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
    if all(_are_apart(*pair) for pair in combinations(results, 2)):
        return Dependence(np.eye(len(results)), design.degrees_of_freedom)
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


def spread_of(first: Any, second: Any, correlation: Any) -> Any:
    """Of the difference of two statistics with these spreads. Each may be an array."""
    return np.sqrt(np.maximum(first**2 + second**2 - 2 * correlation * first * second, 0))


@np.errstate(divide="ignore", invalid="ignore")
def compare_unpaired(
    results: Sequence[Evaluation], dependence: Dependence | None = None
) -> list[Comparison]:
    """Each pair, with Welch's degrees of freedom. For independent rows this is DeLong's test."""
    from scipy.special import stdtr, stdtrit

    correlations, most_df = dependence or _of_separate_samples(results)
    aucs = [result.auc for result in results]
    values = np.array([auc.value for auc in aucs], dtype=float)
    ses = np.array([auc.se for auc in aucs], dtype=float)
    tails = np.array([result.settings.tail for result in results])
    roughness = ses**4 / [_degrees_of_freedom(result) for result in results]
    a, b = np.triu_indices(len(results), 1)
    gap, se = values[a] - values[b], spread_of(ses[a], ses[b], correlations[a, b])
    if_apart = ses[a] ** 2 + ses[b] ** 2
    df = np.minimum(if_apart**2 / (roughness[a] + roughness[b]), most_df)
    faults = {
        # A small group that happens to separate perfectly would pass for a known AUC.
        "no test available: an AUC has no variance": ses[a] * ses[b] == 0,
        NOT_APART: np.isnan(se),
        NO_TEST: se**2 <= ROUNDING * if_apart,
    }
    reasons = np.select(list(faults.values()), list(faults), "")
    se[reasons != ""] = np.nan
    reach, p = -stdtrit(df, tails[a]) * se, 2 * stdtr(df, -np.abs(gap / se))
    numbers = np.array([gap, np.maximum(gap - reach, -1), np.minimum(gap + reach, 1), se, p])
    sizes, comparisons = list(map(_observations, results)), []
    columns = (column.tolist() for column in (a, b, numbers.T, reasons, holm(p)))
    for first, second, of_pair, reason, p_holm in zip(*columns, strict=True):
        one, other = aucs[first], aucs[second]
        if one.se is None or other.se is None:
            reason = one.reason or other.reason
        difference, rows = Estimate.of(*of_pair, reason=reason), sizes[first] + sizes[second]
        tests = difference, difference.p, defined(p_holm)
        comparisons.append(Comparison(first, second, rows, one.value, other.value, *tests))
    return comparisons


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
        if not _are_apart(first, second):
            correlations[a, b] = correlations[b, a] = np.nan
    return Dependence(correlations)


def _are_apart(first: Evaluation, second: Evaluation) -> bool:
    one, other = first.curve.design, second.curve.design
    return one.is_apart_from(other) and other.is_apart_from(one)


def _observations(result: Evaluation) -> int:
    return sum(result.curve.sizes)


def _degrees_of_freedom(result: Evaluation) -> float:
    return min(_observations(result) - 1, result.curve.design.degrees_of_freedom)
