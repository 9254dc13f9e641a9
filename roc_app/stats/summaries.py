"""Summaries of a whole curve that get their intervals from the bootstrap."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Totals
from roc_app.progress import Progress, unwatched
from roc_app.stats import areas, intervals, shares
from roc_app.stats.areas import Span
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import Bounds, critical_value, logit_interval
from roc_app.stats.measures import MEASURES
from roc_app.stats.resampling import (
    NO_RESAMPLES,
    CurveStatistic,
    percentile_estimate,
    percentiles,
    resample_curve,
)
from roc_app.stats.settings import Settings, check_target
from roc_app.stats.unseen import (
    guarded_area,
    guarded_limits,
    resample_three_ways,
    three_ways_of,
    three_ways_of_area,
)

TOO_FEW_NEGATIVES = "too few negatives for this prevalence"
BAND_GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class PartialAuc:
    raw: Estimate
    standardized: Estimate

    @classmethod
    def from_raw(cls, raw: Estimate, span: Span) -> "PartialAuc":
        value, low, high = (
            None if area is None else span.standardize(area)
            for area in (raw.value, raw.low, raw.high)
        )
        return cls(raw, Estimate(value, low, high, reason=raw.reason))


@dataclass(frozen=True, eq=False, repr=False)
class Band:
    """Pointwise intervals along a curve. Where the design gives none, it is empty and says why."""

    x: Floats
    low: Floats
    high: Floats
    reason: str = ""

    @classmethod
    def refused(cls, reason: str) -> "Band":
        return cls(np.empty(0), np.empty(0), np.empty(0), reason)

    def __repr__(self) -> str:
        return f"Band({self.reason or f'x, low and high at {len(self.x)} points'})"


def lacks_negatives(curve: Curve, settings: Settings) -> bool:
    """Whether each negative stands for so many that any area under the PR curve reads too high."""
    observed = curve.unweighted
    prevalence = settings.prevalence or curve.prevalence
    weight = areas.false_alarm_weight(observed.positives, observed.negatives, prevalence)
    return bool(weight > 1.5 and weight > 0.05 * observed.positives)


def average_precision(curve: Curve, settings: Settings) -> Estimate:
    if lacks_negatives(curve, settings):
        return Estimate(None, reason=TOO_FEW_NEGATIVES)
    area = areas.average_precision(curve.corners.tp, curve.corners.fp, settings.prevalence)
    return Estimate(float(area))


def bootstrap_auc(curve: Curve, settings: Settings, progress: Progress = unwatched) -> Estimate:
    curve = curve.corners
    replicates = resample_curve(curve, areas.roc_area, settings, progress)
    value = float(areas.roc_area(curve.tp, curve.fp))
    return percentile_estimate(value, replicates, settings, curve.design.degrees_of_freedom)


def bootstrap_average_precision(
    curve: Curve, settings: Settings, progress: Progress = unwatched
) -> Estimate:
    """Unguarded, it has the bootstrap standard error on the logit scale."""
    point = average_precision(curve, settings)
    if point.value is None:
        return point
    statistic = partial(areas.average_precision, prevalence=settings.prevalence)
    if settings.is_guarded:
        return _guarded_area(curve.corners, statistic, settings, progress)
    replicates = resample_curve(curve.corners, statistic, settings, progress)
    plain = percentile_estimate(point.value, replicates, settings)
    if plain.se is None:
        return plain
    critical = critical_value(settings, curve.design.degrees_of_freedom)
    half_width = critical * plain.se / (point.value * (1 - point.value))
    return Estimate.of(point.value, *logit_interval(point.value, half_width), plain.se)


def _guarded_area(
    curve: Curve, area: CurveStatistic, settings: Settings, progress: Progress
) -> Estimate:
    value = float(area(curve.tp, curve.fp))
    three_ways = resample_three_ways(curve, three_ways_of_area(area, curve), settings, progress)
    if three_ways is None:
        return Estimate(value, reason=NO_RESAMPLES)
    return guarded_area(value, three_ways, settings, curve.design.degrees_of_freedom)


def partial_auc(curve: Curve, span: Span) -> PartialAuc:
    area = areas.partial_area(curve.corners.tp, curve.corners.fp, span)
    return PartialAuc.from_raw(Estimate(float(area)), span)


def bootstrap_partial_auc(
    curve: Curve, span: Span, settings: Settings, progress: Progress = unwatched
) -> PartialAuc:
    curve = curve.corners
    statistic = partial(areas.partial_area, span=span)
    if settings.is_guarded:
        return PartialAuc.from_raw(_guarded_area(curve, statistic, settings, progress), span)
    replicates = resample_curve(curve, statistic, settings, progress)
    value = float(statistic(curve.tp, curve.fp))
    raw = percentile_estimate(value, replicates, settings, curve.design.degrees_of_freedom)
    return PartialAuc.from_raw(raw, span)


def height_at(curve: Curve, axis: str, target: float) -> Estimate:
    """Sensitivity where `axis` is specificity and equals the target, or the reverse."""
    check_target(target)
    curve = curve.corners
    return Estimate(float(areas.roc_height(curve.tp, curve.fp, axis, np.array([target]))[0]))


def bootstrap_height_at(
    curve: Curve, axis: str, target: float, settings: Settings, progress: Progress = unwatched
) -> Estimate:
    value = height_at(curve, axis, target).value
    assert value is not None
    band = _height_band(curve, axis, np.array([target]), settings, progress)
    if band.reason:
        return Estimate(value, reason=band.reason)
    return Estimate.of(value, band.low[0], band.high[0])


def roc_band(curve: Curve, settings: Settings, progress: Progress = unwatched) -> Band:
    band = _height_band(curve, "specificity", 1 - BAND_GRID, settings, progress)
    if band.reason:
        return band
    # Flagging everybody finds every positive, whatever the sample.
    band.low[-1] = 1
    return Band(BAND_GRID, band.low, band.high)


def pr_band(curve: Curve, settings: Settings, progress: Progress = unwatched) -> Band:
    curve = curve.corners
    heights = partial(areas.pr_height, recalls=BAND_GRID, prevalence=settings.prevalence)
    if settings.is_guarded:
        limits = _guarded_precisions(curve, heights, settings, progress)
    else:
        limits = _limits(curve, heights, settings, progress)
    if limits is None:
        return Band.refused(NO_RESAMPLES)
    low, high = limits
    # Where no false positive has turned up yet, no replicate can hold one. The interval of the
    # precision at that cutoff still says how few people that rests on.
    rows = areas.first_rows_reaching(curve.tp[None], BAND_GRID)[0]
    plain_low, _ = MEASURES["ppv"].bounds(curve.counts(rows), settings)
    low = np.where(curve.fp[rows] == 0, np.minimum(low, plain_low), low)
    return _whole_band(curve, BAND_GRID, low, high)


def _guarded_precisions(
    curve: Curve, on_steps: CurveStatistic, settings: Settings, progress: Progress
) -> Bounds | None:
    """A step overshoots its recall, which flatters the precision. So the ROC curve is read too."""
    recalls = BAND_GRID.clip(min=BAND_GRID[1])
    # An unseen positive must not raise the precision by raising the prevalence.
    prevalence = settings.prevalence or curve.prevalence

    def both_readings(tp: Totals, fp: Totals) -> Floats:
        between_steps = areas.precision_from_roc(tp, fp, recalls, prevalence)
        return np.stack([on_steps(tp, fp), between_steps], axis=-2)

    limits = _limits(curve, both_readings, settings, progress)
    if limits is None:
        return None
    low, high = limits
    return low.min(axis=0), high[0]


def _limits(
    curve: Curve, heights: CurveStatistic, settings: Settings, progress: Progress
) -> Bounds | None:
    df = curve.design.degrees_of_freedom
    if not settings.is_guarded:
        replicates = resample_curve(curve, heights, settings, progress)
        return None if replicates is None else tuple(percentiles(replicates, settings, df))
    three_ways = resample_three_ways(curve, three_ways_of(heights), settings, progress)
    if three_ways is None:
        return None
    low, high = guarded_limits(three_ways, settings, df)
    observed = heights(curve.tp, curve.fp)
    return np.minimum(low, observed), np.maximum(high, observed)


def _whole_band(curve: Curve, x: Floats, low: Floats, high: Floats) -> Band:
    """A band with gaps is no band."""
    if np.isnan(low + high).any():
        return Band.refused(curve.design.why_no_interval)
    return Band(x, low, high)


def _height_band(
    curve: Curve, axis: str, targets: Floats, settings: Settings, progress: Progress
) -> Band:
    """Never narrower than the binomial interval: percentiles can shrink to nothing at 0 and 1."""
    statistic = partial(areas.roc_height, axis=axis, targets=targets)
    limits = _limits(curve.corners, statistic, settings, progress)
    if limits is None:
        return Band.refused(NO_RESAMPLES)
    low, high = limits
    heights = statistic(curve.corners.tp, curve.corners.fp)
    if axis == "specificity":
        share = shares.sensitivity
        nearest_rows = areas.last_rows_within(curve.fp[None], 1 - targets)[0]
    else:
        share = shares.specificity
        nearest_rows = areas.first_rows_reaching(curve.tp[None], targets)[0]
    plain_low, plain_high = intervals.proportion_around(
        heights, curve.counts(nearest_rows), share, settings
    )
    return _whole_band(curve, targets, np.minimum(low, plain_low), np.maximum(high, plain_high))
