"""The guard of the bootstrap's intervals: people of a kind that the sample happens to lack.

No replicate holds a negative above the highest one observed, or a positive below the lowest, so
percentiles alone are too sure of a curve's ends. For a lower limit, each class of each replicate
therefore gains someone at the wrong end of the scale, and for an upper limit at the right end.
That person's weight is gamma distributed with a mean of one half, as in Jeffreys's prior.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Totals
from roc_app.progress import Progress
from roc_app.stats.curve import Curve
from roc_app.stats.delong import effective_sizes
from roc_app.stats.design import Cells, Draw
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import Bounds
from roc_app.stats.resampling import CurveStatistic, in_batches, percentiles
from roc_app.stats.settings import Settings

MEAN_WEIGHT = 0.5
LARGE_CLASS = 200


class Unseen(NamedTuple):
    """The weight that each class gains, as a column with a row for each replicate."""

    positive: Floats
    negative: Floats

    def at_worst(self, tp: Totals, fp: Totals) -> tuple[Floats, Floats]:
        return _flagged_last(tp, self.positive), _flagged_first(fp, self.negative)

    def at_best(self, tp: Totals, fp: Totals) -> tuple[Floats, Floats]:
        return _flagged_first(tp, self.positive), _flagged_last(fp, self.negative)


# From replicates' TP and FP: a statistic of each as drawn, at worst and at best, along axis 1.
ThreeWays = Callable[[Totals, Totals, Unseen], Floats]


def three_ways_of(statistic: CurveStatistic) -> ThreeWays:
    def judge(tp: Totals, fp: Totals, unseen: Unseen) -> Floats:
        curves = ((tp, fp), unseen.at_worst(tp, fp), unseen.at_best(tp, fp))
        return np.stack([statistic(*curve) for curve in curves], axis=1)

    return judge


def three_ways_of_area(area: CurveStatistic, curve: Curve) -> ThreeWays:
    """In large classes one more person moves every replicate alike, which saves two passes."""
    if min(curve.sizes) < LARGE_CLASS:
        return three_ways_of(area)
    one_person = _weights_of_one_person(curve)
    one_class_at_a_time = Unseen(*np.hsplit(np.diag(one_person), 2))
    twice = (np.tile(curve.tp, (2, 1)), np.tile(curve.fp, (2, 1)))
    moved = three_ways_of(area)(*twice, one_class_at_a_time)
    effects = (moved - moved[:, :1]) / one_person[:, None]
    perfect = area(np.array([0, 1, 1]), np.array([0, 0, 1]))

    def judge(tp: Totals, fp: Totals, unseen: Unseen) -> Floats:
        shifts = unseen.positive * effects[0] + unseen.negative * effects[1]
        return np.asarray(np.clip(area(tp, fp)[:, None] + shifts, 0, perfect))

    return judge


def _flagged_first(flagged: Totals, weight: Floats) -> Floats:
    """Cumulative counts with one more step at each end, the first of which holds the weight."""
    return np.hstack([np.zeros_like(weight), flagged + weight, flagged[:, -1:] + weight])


def _flagged_last(flagged: Totals, weight: Floats) -> Floats:
    return np.hstack([np.zeros_like(weight), flagged, flagged[:, -1:] + weight])


def _weights_of_one_person(curve: Curve) -> Floats:
    """In each class: its total over its effective size, which is 1 for independent rows."""
    sizes = np.fmin(effective_sizes(curve), curve.sizes)
    return np.asarray(np.divide([curve.positives, curve.negatives], sizes))


def resample_with_unseen(
    curve: Curve,
    classes: Sequence[Cells],
    statistic: Callable[[Draw, Draw, Unseen], Floats],
    settings: Settings,
    progress: Progress,
) -> Floats | None:
    """As `resample`. The statistic gets each class's draw, and the unseen weights."""
    resampler = curve.design.resampler(classes)
    if resampler is None:
        return None
    one_person = _weights_of_one_person(curve)

    def run_batch(random: np.random.Generator, replicates: int) -> Floats:
        positives, negatives = resampler.draw(random, replicates)
        weights = random.gamma(MEAN_WEIGHT, one_person, size=(replicates, 2))
        return statistic(positives, negatives, Unseen(weights[:, :1], weights[:, 1:]))

    return in_batches(run_batch, resampler.cost, settings, progress)


def resample_three_ways(
    curve: Curve, judge: ThreeWays, settings: Settings, progress: Progress
) -> Floats | None:
    def of_draws(positives: Draw, negatives: Draw, unseen: Unseen) -> Floats:
        return judge(positives.running, negatives.running, unseen)

    return resample_with_unseen(curve, curve.classes(), of_draws, settings, progress)


def guarded_limits(three_ways: Floats, settings: Settings, df: float) -> Bounds:
    _as_drawn, at_worst, at_best = three_ways.swapaxes(0, 1)
    return percentiles(at_worst, settings, df)[0], percentiles(at_best, settings, df)[1]


def guarded_area(value: float, three_ways: Floats, settings: Settings, df: float) -> Estimate:
    """Small samples overrate an area, and their replicates do so again, which is taken off."""
    as_drawn = three_ways[:, 0]
    bias = as_drawn.mean() - value
    low, high = guarded_limits(three_ways, settings, df)
    low = np.clip(low - max(bias, 0), 0, value)
    return Estimate.of(value, low, max(high, value), as_drawn.std(ddof=1))
