"""From an AUC and its standard error to an interval and a test against 0.5."""

import math
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import boundary, critical_value, logit_interval, two_sided_p
from roc_app.stats.settings import Settings

# Of the placement of someone who scores at chance, which is uniform from 0 to 1.
CHANCE_VARIANCE = 1 / 12


class Spread(NamedTuple):
    """What an AUC's interval needs to know of its sample: numbers, or arrays of them."""

    se: Any
    # The classes' effective sizes.
    positives: Any
    negatives: Any
    degrees_of_freedom: float = math.inf
    # Where all the members of a class have the same placement.
    has_flat_class: Any = False

    @property
    def smaller_class(self) -> Any:
        return np.minimum(self.positives, self.negatives)


class Aucs(NamedTuple):
    """One entry for each curve, with NaN where it is undefined."""

    value: Floats
    low: Floats
    high: Floats
    se: Floats
    p: Floats
    # Where the score interval stands in for DeLong's, or widens it.
    by_score: Bools

    def as_estimate(self, settings: Settings, reason: str) -> Estimate:
        """Of a single curve. `reason` is given where it has no interval."""
        method = "score" if self.by_score else settings.auc_interval
        return Estimate.of(
            self.value, self.low, self.high, self.se, self.p, reason=reason, method=method
        )


class _Interval(NamedTuple):
    low: Floats
    high: Floats
    # How many standard errors lie between the AUC and 0.5, on this interval's scale.
    z: Floats


def auc_with_interval(auc: Any, spread: Spread, settings: Settings, reason: str = "") -> Estimate:
    """For any statistic on the AUC's scale. `reason` is given where it has no interval."""
    return aucs_with_intervals(np.asarray(auc), spread, settings).as_estimate(settings, reason)


@np.errstate(divide="ignore", invalid="ignore")
def aucs_with_intervals(auc: Floats, spread: Spread, settings: Settings) -> Aucs:
    se = np.asarray(spread.se)
    critical = critical_value(settings, spread.degrees_of_freedom)
    by_score = se == 0
    if settings.auc_interval == "wald":
        interval = _plain(auc, se, critical)
    else:
        interval = _on_logit_scale(auc, se, critical)
        # A class whose members all tie adds no variance, however few they are.
        by_score |= (se > 0) & spread.has_flat_class
    if settings.is_guarded:
        interval = _guarded(interval, auc, se, spread.smaller_class, critical)
    if by_score.any():
        widened = _with_score_interval(interval, auc, spread, critical)
        interval = _Interval(*np.where(by_score, widened, interval))
    p = two_sided_p(interval.z, spread.degrees_of_freedom)
    return Aucs(auc, interval.low, interval.high, se, p, by_score)


def _plain(auc: Floats, se: Floats, critical: float) -> _Interval:
    reach = critical * se
    return _Interval(np.maximum(auc - reach, 0), np.minimum(auc + reach, 1), np.abs(auc - 0.5) / se)


def _on_logit_scale(auc: Floats, se: Floats, critical: float) -> _Interval:
    logit_se = se / (auc * (1 - auc))
    low, high = logit_interval(auc, critical * logit_se)
    return _Interval(low, high, np.abs(np.log(auc / (1 - auc))) / logit_se)


def _guarded(interval: _Interval, auc: Floats, se: Floats, size: Any, critical: float) -> _Interval:
    gap = np.abs(auc - 0.5)
    reach = reach_towards_chance(gap, se, size, critical)
    return _Interval(
        np.where(auc >= 0.5, np.minimum(interval.low, auc - reach).clip(min=0), interval.low),
        np.where(auc <= 0.5, np.maximum(interval.high, auc + reach).clip(max=1), interval.high),
        np.minimum(interval.z, gap / np.sqrt(CHANCE_VARIANCE / size)),
    )


def reach_towards_chance(gap: Any, se: Any, size: Any, critical: float) -> Floats:
    """How far a score test lets an AUC fall that lies `gap` above 0.5.

    A small class often holds none of its rare members who score like the other class, and the
    standard error then knows nothing of them. If they are a share s of the class, the AUC is lower
    by s·gap, and its variance is (1 − s)·se² + (s/12 + s·(1 − s)·gap²) / size. The test's limit,
    (s·gap)² = critical²·variance, is a quadratic in s.
    """
    square = gap**2 * (1 / critical**2 + 1 / size)
    linear = (CHANCE_VARIANCE + gap**2) / size - se**2
    share = (linear + np.sqrt(linear**2 + 4 * square * se**2)) / (2 * square)
    # Past the point where the whole class scores at chance, the variance grows no more.
    at_most = critical * np.sqrt(CHANCE_VARIANCE / size)
    return np.asarray(np.where(share < 1, share * gap, at_most))


def _with_score_interval(
    interval: _Interval, auc: Floats, spread: Spread, critical: float
) -> _Interval:
    """Widened to Newcombe's (2006) method 5, for where DeLong's variance fails."""

    def plausible(true_auc: Floats) -> Bools:
        return np.asarray((true_auc - auc) ** 2 <= critical**2 * _score_variance(true_auc, spread))

    widened = (
        np.fmin(interval.low, boundary(plausible, auc, 0.0)),
        np.fmax(interval.high, boundary(plausible, auc, 1.0)),
        np.fmin(interval.z, np.abs(auc - 0.5) / np.sqrt(_score_variance(0.5, spread))),
    )
    # A design that gives no effective sizes has no score interval.
    return _Interval(*np.where(np.isnan(spread.smaller_class), np.nan, widened))


def _score_variance(auc: Any, spread: Spread) -> Any:
    m, n = spread.positives, spread.negatives
    shape = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((m + n) / 2 - 1) * shape) / (m * n)
