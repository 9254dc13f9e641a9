"""AUCs from different people, such as subgroups."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.inference import difference_estimate, wald_p
from roc_app.stats.paired import Comparison, OverallTest, with_holm

NOT_APART = "no test available: under this study design the groups may not be independent"


def compare_unpaired(results: Sequence[Evaluation]) -> list[Comparison]:
    """Each pair of independent results, by DeLong's test with Welch's degrees of freedom."""
    comparisons = []
    for (a, first), (b, second) in combinations(enumerate(results), 2):
        gap = _difference(first, second)
        rows = _observations(first) + _observations(second)
        comparisons.append(Comparison(a, b, rows, first.auc.value, second.auc.value, gap, gap.p))
    return with_holm(comparisons)


def heterogeneity(results: Sequence[Evaluation]) -> OverallTest:
    """Cochran's Q: whether independent AUCs are all equal.

    It is formed on the logit scale, where its rate of false alarms stays as stated.
    """
    rows = sum(map(_observations, results))
    df = len(results) - 1
    all_apart = all(_are_apart(first, second) for first, second in combinations(results, 2))
    if not all_apart or not all(result.auc.se for result in results):
        return OverallTest(rows, None, df, None)
    aucs = np.array([result.auc.value for result in results], dtype=float)
    ses = np.array([result.auc.se for result in results], dtype=float)
    logits = np.log(aucs / (1 - aucs))
    precisions = (aucs * (1 - aucs) / ses) ** 2
    statistic = float(precisions @ (logits - np.average(logits, weights=precisions)) ** 2)
    design_df = min(result.curve.design.degrees_of_freedom for result in results)
    return OverallTest(rows, statistic, df, wald_p(statistic, df, design_df))


def _observations(result: Evaluation) -> int:
    observed = result.curve.unweighted
    return int(observed.positives + observed.negatives)


def _are_apart(first: Evaluation, second: Evaluation) -> bool:
    one, other = first.curve.design, second.curve.design
    return one.is_apart_from(other) and other.is_apart_from(one)


def _degrees_of_freedom(result: Evaluation) -> float:
    return min(_observations(result) - 1, result.curve.design.degrees_of_freedom)


def _difference(first: Evaluation, second: Evaluation) -> Estimate:
    gap = float(first.auc) - float(second.auc)
    if first.auc.se is None or second.auc.se is None:
        return Estimate(gap, reason=first.auc.reason or second.auc.reason)
    if not _are_apart(first, second):
        return Estimate(gap, reason=NOT_APART)
    # A small group that happens to separate perfectly would pass for a known AUC.
    if not (first.auc.se and second.auc.se):
        return Estimate(gap, reason="no test available: an AUC has no variance")
    first_variance, second_variance = first.auc.se**2, second.auc.se**2
    variance = first_variance + second_variance
    welch_df = variance**2 / (
        first_variance**2 / _degrees_of_freedom(first)
        + second_variance**2 / _degrees_of_freedom(second)
    )
    return difference_estimate(gap, variance**0.5, welch_df, first.settings)
