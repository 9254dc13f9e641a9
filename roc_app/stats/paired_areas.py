"""The difference between two curves of the same people in an area that needs the bootstrap."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.progress import Progress
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import Curve
from roc_app.stats.design import Draw
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, two_sided_p
from roc_app.stats.resampling import NO_RESAMPLES, CurveStatistic, percentile_estimate, resample
from roc_app.stats.settings import Settings
from roc_app.stats.unseen import Unseen, guarded_area, resample_with_unseen, three_ways_of_area


class PairOfCurves:
    """A cell holds the people of one class who share their step on both curves."""

    def __init__(
        self, curves: Sequence[Curve], steps: Sequence[Sequence[Ints]], classes: Sequence[Bools]
    ) -> None:
        """`steps` has each person's step: for each curve, the positives' and the negatives'."""
        first, second = self.curves = curves
        self.design = first.design
        first_steps = len(first.corners.keys)
        second_steps = len(second.corners.keys)
        self.classes = []
        self._on_first = []
        self._on_second = []
        for members, on_first, on_second in zip(classes, *steps, strict=True):
            step_pairs = first.corner_steps(on_first) * second_steps
            step_pairs += second.corner_steps(on_second)
            cells, cell_of = np.unique(step_pairs, return_inverse=True)
            self.classes.append(self.design.cells(members, cell_of))
            self._on_first.append(_accumulator(cells // second_steps, first_steps))
            self._on_second.append(_accumulator(cells % second_steps, second_steps))

    def areas(self, area: CurveStatistic) -> list[float]:
        return [float(area(curve.corners.tp, curve.corners.fp)) for curve in self.curves]

    def _counts(self, positives: Totals, negatives: Totals) -> list[tuple[Totals, Totals]]:
        """Each curve's TP and FP, from replicates' totals by cell."""
        return [(tp(positives), fp(negatives)) for tp, fp in (self._on_first, self._on_second)]

    def percentile_difference(
        self, area: CurveStatistic, settings: Settings, progress: Progress
    ) -> Estimate:
        def of_draws(positives: Draw, negatives: Draw) -> Floats:
            first, second = self._counts(positives.totals, negatives.totals)
            return area(*first) - area(*second)

        df = self.design.degrees_of_freedom
        first, second = self.areas(area)
        replicates = resample(self.design, self.classes, of_draws, settings, progress)
        estimate = percentile_estimate(first - second, replicates, settings, df)
        if estimate.se is None:
            return estimate
        return replace(estimate, p=float(two_sided_p((first - second) / estimate.se, df)))

    def guarded_difference(
        self, area: CurveStatistic, settings: Settings, progress: Progress
    ) -> Estimate:
        """From each area's guarded interval and their correlation (Zou and Donner 2008)."""
        judges = [three_ways_of_area(area, curve.corners) for curve in self.curves]

        def of_draws(positives: Totals, negatives: Totals, unseen: Unseen) -> Floats:
            curves = zip(judges, self._counts(positives, negatives), strict=True)
            return np.stack([judge(tp, fp, unseen) for judge, (tp, fp) in curves], axis=-1)

        df = self.design.degrees_of_freedom
        values = self.areas(area)
        gap = values[0] - values[1]
        three_ways = resample_with_unseen(
            self.curves[0], self.classes, of_draws, settings, progress
        )
        if three_ways is None:
            return Estimate(gap, reason=NO_RESAMPLES)
        falls, rises = [], []
        for index, value in enumerate(values):
            guarded = guarded_area(value, three_ways[..., index], settings, df)
            assert guarded.low is not None
            assert guarded.high is not None
            falls.append(value - guarded.low)
            rises.append(guarded.high - value)
        first, second = three_ways[:, 0].T
        correlation = _correlation(first, second)
        below = _combined(falls[0], rises[1], correlation)
        above = _combined(rises[0], falls[1], correlation)
        # The test takes its standard error from the side that faces zero, so the two agree.
        se = (below if gap > 0 else above) / critical_value(settings, df)
        p = two_sided_p(gap / se, df) if se > 0 else np.nan
        return Estimate.of(gap, gap - below, gap + above, np.std(first - second, ddof=1), p)


def _correlation(first: Floats, second: Floats) -> float:
    if min(np.ptp(first), np.ptp(second)) < 1e-12:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])


def _combined(first: float, second: float, correlation: float) -> float:
    return float(np.sqrt((first - second) ** 2 + 2 * (1 - correlation) * first * second))


def _accumulator(step_of_cell: Ints, step_count: int) -> Callable[[Totals], Totals]:
    """A function from totals by cell to a curve's cumulative counts, for each replicate."""
    order = np.argsort(step_of_cell, kind="stable")
    cells_flagged = step_of_cell[order].searchsorted(np.arange(step_count + 1))
    return lambda totals: cumulative(totals.take(order, axis=1)).take(cells_flagged, axis=1)
