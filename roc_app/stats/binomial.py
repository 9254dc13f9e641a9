"""Intervals that hold for counts of independent people, and for no other design.

Each works on whole arrays, with NaN for undefined. Results reach them through `intervals`.
"""

from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.counts import Counts
from roc_app.stats.inference import Bounds, boundary
from roc_app.stats.settings import Settings


def proportion(hits: Any, total: Any, settings: Settings) -> Bounds:
    """Wilson's score interval, or Clopper and Pearson's exact one."""
    if settings.proportion_interval == "exact":
        from scipy.special import betaincinv

        low = betaincinv(hits, total - hits + 1, settings.tail)
        high = betaincinv(hits + 1, total - hits, 1 - settings.tail)
    else:
        z = settings.z
        centre = hits + z**2 / 2
        spread = z * np.sqrt(hits * (total - hits) / total + z**2 / 4)
        low, high = (centre - spread) / (total + z**2), (centre + spread) / (total + z**2)
    return np.where(hits == 0, 0.0, low), np.where(hits == total, 1.0, high)


def rate_ratio(a: Any, m: Any, b: Any, n: Any, settings: Settings) -> Bounds:
    """For (a/m) / (b/n): the log method, or Koopman's score interval where a cell is empty."""
    ratio = (a / m) / (b / n)
    factor = np.exp(settings.z * np.sqrt(1 / a - 1 / m + 1 / b - 1 / n))
    low, high = np.array(ratio / factor), np.array(ratio * factor)
    has_empty_cell = (a == 0) | (a == m) | (b == 0) | (b == n)
    sparse = np.asarray(has_empty_cell & (a + b > 0))
    if sparse.any():
        a, m, b, n = (counts[sparse] for counts in np.broadcast_arrays(a, m, b, n))
        low[sparse], high[sparse] = _koopman(a, m, b, n, settings.z)
    return low, high


def _koopman(a: Floats, m: Floats, b: Floats, n: Floats, z: float) -> Bounds:
    def plausible(log_ratio: Floats) -> Bools:
        ratio = np.exp(log_ratio)
        # The most likely pair of rates with this ratio is the root of a quadratic.
        linear = ratio * (m + b) + a + n
        root = np.sqrt(np.maximum(linear**2 - 4 * ratio * (m + n) * (a + b), 0))
        rate_b = 2 * (a + b) / (linear + root)
        rate_a = ratio * rate_b
        variance = rate_a * (1 - rate_a) / m + ratio**2 * rate_b * (1 - rate_b) / n
        return np.asarray((a / m - ratio * b / n) ** 2 <= z**2 * variance)

    largest_log = 45.0
    start = np.clip(np.log((a / m) / (b / n)), -largest_log, largest_log)
    low = np.exp(boundary(plausible, start, -largest_log))
    high = np.exp(boundary(plausible, start, largest_log))
    return np.where(a == 0, 0.0, low), np.where(b == 0, np.inf, high)


def odds_ratio(counts: Counts, settings: Settings) -> Bounds:
    """Woolf's log method, with a half added to each cell where one is empty."""
    right = counts.tp * counts.tn
    wrong = counts.fp * counts.fn
    added = np.where(right * wrong == 0, 0.5, 0.0)
    tp, fp, tn, fn = (cell + added for cell in (counts.tp, counts.fp, counts.tn, counts.fn))
    ratio = tp * tn / (fp * fn)
    factor = np.exp(settings.z * np.sqrt(1 / tp + 1 / fp + 1 / tn + 1 / fn))
    return np.where(right == 0, 0.0, ratio / factor), np.where(wrong == 0, np.inf, ratio * factor)
