"""The quantiles of a score in each class, read from the curve's running totals."""

from collections.abc import Sequence

import numpy as np

from roc_app.arrays import Totals
from roc_app.stats.curve import Curve

QUARTILES = (0.25, 0.5, 0.75)
# Running totals of weights are only this exact, as a share of their sum.
_ROUNDING = 1e-12


def scores_around(
    curve: Curve, totals: Totals, shares: Sequence[float]
) -> list[tuple[float, float]]:
    """For each share: the lowest and the highest score at which the class's distribution has it.

    `totals` are the curve's TP or FP. The two scores differ only where the share falls exactly
    between them. Their mean is definition 2 of Hyndman and Fan (Am Stat 1996;50:361-5).
    """
    # A curve runs from the strictest cutoff, which is usually the highest score.
    along_curve = np.array(shares) if curve.lower else 1 - np.array(shares)
    rows = totals.searchsorted(np.add.outer(along_curve, [-_ROUNDING, _ROUNDING]) * totals[-1])
    return [(min(pair), max(pair)) for pair in curve.thresholds(rows).tolist()]
