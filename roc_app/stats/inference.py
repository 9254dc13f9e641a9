"""Tail probabilities, adjustments for many tests, and root finding."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.settings import Settings

# The lower and the upper end of an interval, or arrays of them.
Bounds = tuple[Any, Any]

# math.erfc spares the first result scipy's import time.
_erfc = np.frompyfunc(math.erfc, 1, 1)


def critical_value(settings: Settings, df: float) -> float:
    """How many standard errors an interval reaches: by Student's t, or normal at infinite df."""
    if math.isinf(df):
        return settings.z
    from scipy.special import stdtrit

    return float(-stdtrit(df, settings.tail))


def upper_tail(z: Any, df: float = math.inf) -> Floats:
    if math.isinf(df):
        return np.asarray(_erfc(np.divide(z, math.sqrt(2))) / 2, dtype=float)
    from scipy.special import stdtr

    return np.asarray(stdtr(df, np.negative(z)))


def two_sided_p(z: Any, df: float = math.inf) -> Floats:
    return 2 * upper_tail(np.abs(z), df)


def wald_p(chi_square: float, df: int, design_df: float) -> float | None:
    """Of a joint test. A design with finite df gets Korn and Graubard's (1990) F form."""
    from scipy.special import chdtrc, fdtrc

    if math.isinf(design_df):
        return float(chdtrc(df, chi_square))
    denominator_df = design_df - df + 1
    if denominator_df < 1:
        return None
    return float(fdtrc(df, denominator_df, chi_square * denominator_df / (df * design_df)))


def difference_estimate(gap: float, se: float, df: float, settings: Settings) -> Estimate:
    """A difference of two shares or AUCs, with its interval and its test against zero."""
    reach = critical_value(settings, df) * se
    low, high = max(gap - reach, -1), min(gap + reach, 1)
    return Estimate.of(gap, low, high, se, two_sided_p(gap / se, df))


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment. NaN stands for a test that was not made."""
    order = _smallest_first(p)
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def holm_of_tests(p_values: Sequence[float | None]) -> list[float | None]:
    """As `holm`, with None for a test that was not made."""
    return [defined(p) for p in holm(np.array(p_values, dtype=float))]


def false_discovery(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment. NaN stands for a test that was not made."""
    order = _smallest_first(p)[::-1]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum.accumulate(p[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted


def _smallest_first(p: Floats) -> Ints:
    """The positions of the tests that were made. NaN sorts last, and is cut off."""
    return np.argsort(p)[: np.count_nonzero(~np.isnan(p))]


def boundary(is_inside: Callable[[Floats], Bools], inside: Any, outside: Any) -> Floats:
    """Where a condition stops holding between two points, by bisection, for whole arrays."""
    # Enough halvings to use up a float's 53 bits.
    for _ in range(54):
        middle = np.add(inside, outside) / 2
        holds = is_inside(middle)
        inside = np.where(holds, middle, inside)
        outside = np.where(holds, outside, middle)
    return np.asarray(inside)


def logit_interval(value: Any, half_width: Any) -> tuple[Floats, Floats]:
    """An interval for a share, given its half width on the logit scale."""
    # The cap keeps the exponential from overflowing.
    factor = np.exp(np.minimum(half_width, 700))
    return value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)
