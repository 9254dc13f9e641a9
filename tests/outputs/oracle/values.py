"""Expected values that are more than a plain number, and what it takes to agree with one."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

APP_REPLICATES, REPLICATES = 2000, 6000
# How far the app's bootstrap may lie from this one, in standard deviations of one replicate.
MONTE_CARLO = 4 * math.sqrt(1 / APP_REPLICATES + 1 / REPLICATES)


@dataclass(frozen=True)
class Settings:
    level: float = 0.95
    auc_interval: str = "guarded"
    proportion_interval: str = "wilson"
    prevalence: float | None = None
    replicates: int = APP_REPLICATES
    seed: int = 1

    @property
    def tail(self):
        return (1 - self.level) / 2

    @property
    def z(self):
        return stats.norm.isf(self.tail)


@dataclass(frozen=True)
class Between:
    """A bootstrap result, which is known only to within its Monte Carlo error."""

    low: float
    high: float

    def map(self, monotone):
        return Between(*sorted([monotone(self.low), monotone(self.high)]))


@dataclass(frozen=True)
class Cutoff:
    """An observed score. In print, any number short of the next score flags the same people."""

    value: float
    next_score: float
    word: str | None = None


class InScoreUnits(float):
    """A number on the score's scale, where a percent sign is its unit."""


@dataclass(frozen=True)
class AnyOf:
    choices: list


def estimate(value, low=None, high=None, **extras):
    return {"value": value, "low": low, "high": high, **extras}


def percentile(replicates, share):
    reach = MONTE_CARLO * math.sqrt(share * (1 - share))
    shares = np.clip([share - reach, share + reach], 0, 1)
    return Between(*np.quantile(replicates, shares, method="nearest"))


def standard_error(replicates):
    spread, reach = np.std(replicates, ddof=1), MONTE_CARLO / math.sqrt(2)
    return Between(spread * (1 - reach), spread * (1 + reach))


def percentile_estimate(value, replicates, settings):
    low, high = (percentile(replicates, share) for share in (settings.tail, 1 - settings.tail))
    return estimate(value, low, high)


def agrees(expected, actual, *, rounded_to=None):
    """`rounded_to` is the unit of the last digit, for a number that was printed."""
    if isinstance(expected, AnyOf):
        return any(agrees(choice, actual, rounded_to=rounded_to) for choice in expected.choices)
    if isinstance(expected, Cutoff):
        if expected.word is not None:
            return actual == expected.word
        if rounded_to and min(expected.value, expected.next_score) < actual < max(
            expected.value, expected.next_score
        ):
            return True
        return agrees(expected.value, actual)
    if expected is None or actual is None or isinstance(expected, str) or isinstance(actual, str):
        return actual == expected
    low, high = (expected.low, expected.high) if isinstance(expected, Between) else [expected] * 2
    noise = 1e-7 * abs(actual) if actual else 1e-12
    slack = noise + (rounded_to or 0) / 2
    return low - slack <= actual <= high + slack
