"""How many people a study needs. Class sizes may be fractions here; the caller rounds them."""

import math
from bisect import bisect_left
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats

MOST_PEOPLE = 10**8
_NORMAL = NormalDist()


class Variances(NamedTuple):
    """Of the difference that a test looks at."""

    if_no_difference: float
    as_expected: float


def power(difference: float, variances: Variances, alpha: float) -> float:
    """Of a two-sided test. The chance of a finding in the wrong direction does not count."""
    needed = -_NORMAL.inv_cdf(alpha / 2) * math.sqrt(variances.if_no_difference)
    return _NORMAL.cdf((difference - needed) / math.sqrt(variances.as_expected))


def least_size(is_enough: Callable[[int], bool], smallest: int) -> int | None:
    """None where not even `MOST_PEOPLE` are enough."""
    size = bisect_left(range(MOST_PEOPLE + 1), True, lo=min(smallest, MOST_PEOPLE), key=is_enough)
    return size if size <= MOST_PEOPLE else None


def hanley_mcneil_variance(auc: float, positives: float, negatives: float) -> float:
    """Of an AUC, after Hanley and McNeil (1982)."""
    by_positives = (positives - 1) * (auc / (2 - auc) - auc**2)
    by_negatives = (negatives - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    return (auc * (1 - auc) + by_positives + by_negatives) / (positives * negatives)


def newcombe_variance(auc: float, positives: float, negatives: float) -> float:
    """Newcombe (2006) puts the mean class size in the numerator of Hanley and McNeil's."""
    mean = (positives + negatives) / 2
    return hanley_mcneil_variance(auc, mean, mean) * mean**2 / (positives * negatives)


def one_auc_obuchowski(auc: float, positives: float, negatives: float) -> Variances:
    """Obuchowski, Lieber and Wians (2004), with their rounded constants."""
    a = 1.414 * _NORMAL.inv_cdf(auc)
    return Variances(
        0.0792 * (1 / positives + 1 / negatives),
        0.0099 * math.exp(-(a**2) / 2) * _binormal_terms(a, positives, negatives),
    )


def one_auc_hanley_mcneil(auc: float, positives: float, negatives: float) -> Variances:
    return Variances(
        hanley_mcneil_variance(0.5, positives, negatives),
        hanley_mcneil_variance(auc, positives, negatives),
    )


def two_aucs_delong(
    lower: float, higher: float, correlation: float, positives: float, negatives: float
) -> Variances:
    """DeLong's variance, for scores that are binormal with equal variances."""
    per_person = (
        _placement_covariance(lower, lower, 1)
        + _placement_covariance(higher, higher, 1)
        - 2 * _placement_covariance(lower, higher, correlation)
    )
    variance = per_person * (1 / positives + 1 / negatives)
    return Variances(variance, variance)


def two_aucs_obuchowski(
    lower: float, higher: float, correlation: float, positives: float, negatives: float
) -> Variances:
    """Obuchowski and McClish (1997), which is for ratings fitted by a binormal curve."""
    a = [math.sqrt(2) * _NORMAL.inv_cdf(auc) for auc in (lower, higher)]
    f = [math.exp(-(each**2) / 4) / math.sqrt(4 * math.pi) for each in a]
    v = [f[i] ** 2 * _binormal_terms(a[i], positives, negatives) / 8 for i in (0, 1)]
    together = correlation + correlation**2 * a[0] * a[1] / 8
    covariance = f[0] * f[1] * together * (1 / positives + 1 / negatives)
    return Variances(2 * v[0] - 2 * covariance, v[0] + v[1] - 2 * covariance)


def two_aucs_hanley_mcneil(
    lower: float, higher: float, correlation: float, positives: float, negatives: float
) -> Variances:
    """For two groups of these sizes. It has no term for a correlation."""
    first, second = (hanley_mcneil_variance(auc, positives, negatives) for auc in (lower, higher))
    return Variances(2 * first, first + second)


def _binormal_terms(a: float, positives: float, negatives: float) -> float:
    return (5 * a**2 + 8) / positives + (a**2 + 8) / negatives


_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(16)


def _placement_covariance(first_auc: float, second_auc: float, correlation: float) -> float:
    """Φ₂(h, k; r/2) − Φ(h)Φ(k), which is the bivariate density's integral from 0 to r/2."""
    h, k = _NORMAL.inv_cdf(first_auc), _NORMAL.inv_cdf(second_auc)
    half_range = correlation / 4
    rho = half_range * (_NODES + 1)
    exponent = (2 * rho * h * k - h**2 - k**2) / (2 * (1 - rho**2))
    density = np.exp(exponent) / (2 * math.pi * np.sqrt(1 - rho**2))
    return float(half_range * (_NODE_WEIGHTS @ density))


def normal_scores(values: Floats, weights: Floats) -> Floats:
    """Each value's mid-rank, as a standard normal quantile times the root of its weight."""
    from scipy.special import ndtri

    _, level_of = np.unique(values, return_inverse=True)
    totals = np.bincount(level_of, weights)
    scores = ndtri((np.cumsum(totals) - totals / 2) / totals.sum())[level_of]
    return np.asarray((scores - np.average(scores, weights=weights)) * np.sqrt(weights))


def correlation_within(classes: list[tuple[Floats, Floats, Floats]]) -> float | None:
    """Of two scores on the binormal model's scale. Each class has both scores, and weights.

    The classes count alike, whatever their sizes. None where a score never varies within a class.
    """
    correlations = []
    for first, second, weights in classes:
        if len(weights) and first.min() < first.max() and second.min() < second.max():
            x, y = normal_scores(first, weights), normal_scores(second, weights)
            correlations.append(x @ y / math.sqrt((x @ x) * (y @ y)))
    return float(np.mean(correlations)) if correlations else None
