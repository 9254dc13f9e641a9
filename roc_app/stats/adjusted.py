"""The covariate-adjusted ROC curve (Janes and Pepe 2009).

Each positive is ranked among the negatives of its own category, or, for a covariate that is a
number, after the negatives' straight line has been taken off every score.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.progress import Progress, unwatched
from roc_app.stats.areas import TINY, roc_area, weighted_sum
from roc_app.stats.auc_interval import Spread, auc_with_interval
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import Curve, as_keys, build_curve, rank_scores
from roc_app.stats.delong import effective_sizes
from roc_app.stats.design import Cells, Design, Draw
from roc_app.stats.design.units import rows_of_each
from roc_app.stats.estimate import CLASS_OF_ONE, Estimate
from roc_app.stats.folds import heights_on_grid
from roc_app.stats.resampling import NO_RESAMPLES, resample
from roc_app.stats.settings import Settings

# Residuals that agree to this many digits of the scores' range are ties but for rounding errors.
_DIGITS = 12


class Trend(NamedTuple):
    """The negatives' least-squares line of score on covariate."""

    intercept: float
    slope: float


class _Bootstrap(NamedTuple):
    groups: list[Cells]
    # From one Draw for each group to the AUC of each replicate.
    aucs: Callable[..., Floats]


@dataclass(frozen=True, eq=False)
class Adjusted:
    # Of the same rows, with no adjustment.
    crude: Curve
    # One for each category, which may lack positives. For a number, the one of the residuals.
    curves: tuple[Curve, ...]
    # Only for a number.
    trend: Trend | None
    bootstrap: _Bootstrap

    def _over_positives(self, of_curve: Callable[[Curve], Floats]) -> Floats:
        curves = [curve for curve in self.curves if curve.positives]
        weights = [curve.positives for curve in curves]
        return np.asarray(np.average([of_curve(curve) for curve in curves], 0, weights))

    @cached_property
    def auc(self) -> float:
        return float(self._over_positives(area_of))

    @cached_property
    def crude_auc(self) -> float:
        return float(area_of(self.crude))

    @cached_property
    def heights(self) -> Floats:
        """Its sensitivity at each rate of RATE_GRID."""
        return self._over_positives(heights_on_grid)

    @cached_property
    def cells(self) -> int:
        """The work of one replicate."""
        return sum(int(np.count_nonzero(group.totals)) for group in self.bootstrap.groups)


def area_of(curve: Curve) -> Floats:
    return roc_area(curve.tp, curve.fp)


def by_categories(
    positive: Bools, scores: Floats, categories: Ints, design: Design, lower: bool
) -> Adjusted:
    """`categories` count from 0, and each holds a negative. No score is NaN."""
    parts = rows_of_each(categories)
    curves, starts = [], [0]
    # The categories' steps, laid end to end.
    step_of_row = np.empty(len(scores), dtype=np.int64)
    for rows in parts:
        curve, steps = rank_scores(positive[rows], scores[rows], design.take(rows), lower=lower)
        step_of_row[rows] = starts[-1] + steps
        starts.append(starts[-1] + len(curve.keys))
        curves.append(curve)

    def cells(members: Bools, start: int, stop: int) -> Cells:
        group = design.cells(members, step_of_row[members] - start)
        return group._replace(totals=np.pad(group.totals, (0, stop - start - len(group.totals))))

    groups = [cells(positive, 0, starts[-1])]
    if design.independent:
        for category in range(len(parts)):
            negatives = ~positive & (categories == category)
            groups.append(cells(negatives, starts[category], starts[category + 1]))
    else:
        # A cluster may span categories, and is drawn whole.
        groups.append(cells(~positive, 0, starts[-1]))
    # Only the steps that hold a positive add to the area.
    steps = np.flatnonzero(groups[0].totals)
    categories_so_far = np.searchsorted(starts, steps, "right")
    firsts, lasts = np.take(starts, [categories_so_far - 1, categories_so_far])
    places = np.array([firsts, steps, steps + 1, lasts])

    def aucs(positives: Draw, *negatives: Draw) -> Floats:
        flagged = cumulative(np.hstack([draw.totals for draw in negatives]))
        first, before, after, last = flagged.take(places, axis=1).swapaxes(0, 1)
        in_category = last - first
        beaten = last - (before + after) / 2
        # A replicate leaves out the positives of a category in which it drew no negative.
        weights = np.where(in_category > 0, positives.totals.take(steps, axis=1), 0)
        with np.errstate(invalid="ignore"):
            placed = weighted_sum(weights, beaten / np.maximum(in_category, TINY))
            return np.asarray(placed / weights.sum(axis=1))

    crude = build_curve(positive, scores, design, lower=lower)
    return Adjusted(crude, tuple(curves), None, _Bootstrap(groups, aucs))


def by_number(
    positive: Bools, scores: Floats, covariate: Floats, design: Design, lower: bool
) -> Adjusted:
    """All values are finite, and the covariate varies among the negatives."""
    groups, points = [], []
    for members in (positive, ~positive):
        # Rows with the same covariate and score share a cell. As complex numbers, pairs sort fast.
        pairs, cell_of = np.unique(covariate[members] + 1j * scores[members], return_inverse=True)
        groups.append(design.cells(members, cell_of))
        points.append((pairs.real.copy(), pairs.imag.copy()))
    of_positives, of_negatives = points
    decimals = _DIGITS - int(np.log10(np.ptp(scores) or 1))

    def residuals(x: Floats, y: Floats, trend: Trend) -> Floats:
        return np.round(y - trend.slope * x - trend.intercept, decimals)

    fitted = _least_squares(*of_negatives, groups[1].totals)
    # A replicate's order is close to this one, and a search is far quicker for keys in order.
    by_residual = as_keys(residuals(*of_positives, fitted), lower).argsort()
    positives_in_order = of_positives[0][by_residual], of_positives[1][by_residual]

    def refitted_auc(positives: Totals, negatives: Totals) -> float:
        trend = _least_squares(*of_negatives, negatives)
        keys = as_keys(residuals(*of_negatives, trend), lower)
        order = keys.argsort()
        in_order, flagged = keys[order], cumulative(negatives[order])
        placed = as_keys(residuals(*positives_in_order, trend), lower)
        places = in_order.searchsorted(placed)
        ahead = flagged[places]
        is_tied = in_order.take(places, mode="clip") == placed
        places[is_tied] = in_order.searchsorted(placed[is_tied], "right")
        ahead_or_tied = flagged[places]
        lost = weighted_sum(positives[by_residual], ahead + ahead_or_tied) / 2
        return float(1 - lost / positives.sum() / flagged[-1])

    def aucs(positives: Draw, negatives: Draw) -> Floats:
        return np.array(list(map(refitted_auc, positives.totals, negatives.totals)))

    curve = build_curve(positive, residuals(covariate, scores, fitted), design, lower=lower)
    crude = build_curve(positive, scores, design, lower=lower)
    return Adjusted(crude, (curve,), fitted, _Bootstrap(groups, aucs))


def _least_squares(x: Floats, y: Floats, weights: Totals) -> Trend:
    total = weights.sum()
    mean_x, mean_y = weighted_sum(weights, x) / total, weighted_sum(weights, y) / total
    across = x - mean_x
    spread = weighted_sum(weights, across * across)
    # A replicate may draw one value of the covariate only.
    varies = spread > total * (1e-14 * mean_x) ** 2
    slope = weighted_sum(weights, across * (y - mean_y)) / spread if varies else 0.0
    return Trend(float(mean_y - slope * mean_x), float(slope))


def bootstrap_adjusted_auc(
    adjusted: Adjusted, settings: Settings, progress: Progress = unwatched
) -> Estimate:
    """Each replicate adjusts afresh. Their standard deviation gives the interval."""
    design, sizes = adjusted.crude.design, effective_sizes(adjusted.crude)
    if min(sizes) < 2:
        return Estimate(adjusted.auc, reason=CLASS_OF_ONE)
    replicates = resample(design, *adjusted.bootstrap, settings, progress)
    if replicates is None:
        return Estimate(adjusted.auc, reason=NO_RESAMPLES)
    se = round(float(np.nanstd(replicates, ddof=1)), _DIGITS)
    spread = Spread(se, *sizes, design.degrees_of_freedom)
    return auc_with_interval(adjusted.auc, spread, settings, design.why_no_interval)
