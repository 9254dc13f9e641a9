"""Differences between curves of the same people, in an area that needs the bootstrap.

One set of replicates serves all the curves, so the work grows with the curves and not with
their pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.progress import Progress
from roc_app.stats.counts import cumulative
from roc_app.stats.design import Draw
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, two_sided_p
from roc_app.stats.ranked_score import RankedScore
from roc_app.stats.resampling import NO_RESAMPLES, CurveStatistic, percentile_estimate, resample
from roc_app.stats.settings import Settings
from roc_app.stats.unseen import Unseen, guarded_area, resample_with_unseen, three_ways_of_area

# The positions of two scores.
Pair = tuple[int, int]


class _Ordering(NamedTuple):
    """One class's cells along one curve."""

    cells: Ints
    # For each row of the curve, how many of those cells it flags.
    cells_flagged: Ints

    @classmethod
    def of(cls, step_of_cell: Ints, step_count: int) -> "_Ordering":
        cells = np.argsort(step_of_cell, kind="stable")
        return cls(cells, step_of_cell[cells].searchsorted(np.arange(step_count + 1)))

    def flagged(self, totals: Totals) -> Totals:
        """The curve's cumulative counts in each replicate, from the totals by cell."""
        return cumulative(totals.take(self.cells, axis=1)).take(self.cells_flagged, axis=1)


class JointCurves:
    """Curves of the same people, whose replicates all hold the same of them."""

    def __init__(
        self, scores: Sequence[RankedScore], classes: Sequence[Bools], cells: Sequence[Ints]
    ) -> None:
        """`cells` are those of `shared_cells`, for these scores or for more."""
        self.curves = [score.curve for score in scores]
        self.design = self.curves[0].design
        self.classes = list(map(self.design.cells, classes, cells))
        someone_in_each = [np.unique(cell_of, return_index=True)[1] for cell_of in cells]
        # For each curve, the positives' and the negatives'.
        self._orderings = [
            [
                _Ordering.of(steps[people], len(score.curve.corners.keys))
                for steps, people in zip(score.corner_steps, someone_in_each, strict=True)
            ]
            for score in scores
        ]

    def differences(
        self, area: CurveStatistic, pairs: Sequence[Pair], settings: Settings, progress: Progress
    ) -> list[Estimate]:
        """For each pair, the first curve's area less the second's."""
        values = [float(area(curve.corners.tp, curve.corners.fp)) for curve in self.curves]
        df = self.design.degrees_of_freedom
        resample_areas = self._three_ways if settings.is_guarded else self._as_drawn
        replicates = resample_areas(area, settings, progress)
        if replicates is None:
            return [Estimate(values[a] - values[b], reason=NO_RESAMPLES) for a, b in pairs]
        if settings.is_guarded:
            return _guarded_differences(values, replicates, pairs, settings, df)
        return [
            _percentile_difference(
                values[a] - values[b], replicates[:, a] - replicates[:, b], settings, df
            )
            for a, b in pairs
        ]

    def _as_drawn(
        self, area: CurveStatistic, settings: Settings, progress: Progress
    ) -> Floats | None:
        """A (replicates, curves) array."""

        def of_draws(positives: Draw, negatives: Draw) -> Floats:
            hits, errors = positives.totals, negatives.totals
            found = [area(tp.flagged(hits), fp.flagged(errors)) for tp, fp in self._orderings]
            return np.stack(found, axis=-1)

        return resample(self.design, self.classes, of_draws, settings, progress)

    def _three_ways(
        self, area: CurveStatistic, settings: Settings, progress: Progress
    ) -> Floats | None:
        """A (replicates, ways, curves) array."""
        judges = [three_ways_of_area(area, curve.corners) for curve in self.curves]

        def of_draws(positives: Draw, negatives: Draw, unseen: Unseen) -> Floats:
            hits, errors = positives.totals, negatives.totals
            found = [
                judge(tp.flagged(hits), fp.flagged(errors), unseen)
                for judge, (tp, fp) in zip(judges, self._orderings, strict=True)
            ]
            return np.stack(found, axis=-1)

        return resample_with_unseen(self.curves[0], self.classes, of_draws, settings, progress)


def shared_cells(scores: Iterator[RankedScore]) -> list[Ints]:
    """Each positive's and each negative's cell, whatever the order of the rows.

    A cell holds the people who share their step on every curve.
    """
    cells = next(scores).corner_steps
    for score in scores:
        cells = [
            np.unique(cell_of * len(score.curve.corners) + steps, return_inverse=True)[1]
            for cell_of, steps in zip(cells, score.corner_steps, strict=True)
        ]
        if all(cell_of.max() + 1 == len(cell_of) for cell_of in cells):
            break
    return cells


def _percentile_difference(
    gap: float, replicates: Floats, settings: Settings, df: float
) -> Estimate:
    estimate = percentile_estimate(gap, replicates, settings, df)
    if estimate.se is None:
        return estimate
    return replace(estimate, p=float(two_sided_p(gap / estimate.se, df)))


def _guarded_differences(
    values: Sequence[float],
    three_ways: Floats,
    pairs: Sequence[Pair],
    settings: Settings,
    df: float,
) -> list[Estimate]:
    """From each area's guarded interval and their correlation (Zou and Donner 2008)."""
    falls, rises = [], []
    for index, value in enumerate(values):
        guarded = guarded_area(value, three_ways[..., index], settings, df)
        assert guarded.low is not None
        assert guarded.high is not None
        falls.append(value - guarded.low)
        rises.append(guarded.high - value)
    as_drawn = np.ascontiguousarray(three_ways[:, 0].T)
    correlations = _correlations(as_drawn)
    critical = critical_value(settings, df)
    differences = []
    for a, b in pairs:
        gap = values[a] - values[b]
        below = _combined(falls[a], rises[b], correlations[a, b])
        above = _combined(rises[a], falls[b], correlations[a, b])
        # The test takes its standard error from the side that faces zero, so the two agree.
        se = (below if gap > 0 else above) / critical
        p = two_sided_p(gap / se, df) if se > 0 else np.nan
        spread = np.std(as_drawn[a] - as_drawn[b], ddof=1)
        differences.append(Estimate.of(gap, gap - below, gap + above, spread, p))
    return differences


@np.errstate(divide="ignore", invalid="ignore")
def _correlations(areas: Floats) -> Floats:
    """Zero for an area that does not vary."""
    varies = np.ptp(areas, axis=1) >= 1e-12
    return np.where(np.outer(varies, varies), np.corrcoef(areas), 0.0)


def _combined(first: float, second: float, correlation: float) -> float:
    return float(np.sqrt((first - second) ** 2 + 2 * (1 - correlation) * first * second))
