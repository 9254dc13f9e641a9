"""Summaries of a whole curve that get their intervals from the bootstrap."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats import areas, intervals
from roc_app.stats.areas import Span
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import logit_interval
from roc_app.stats.measures import MEASURES
from roc_app.stats.resampling import percentile_estimate, percentiles, resample_curve
from roc_app.stats.settings import Settings, check_target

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


@dataclass(frozen=True, eq=False)
class Band:
    """Pointwise intervals along a curve."""

    x: Floats
    low: Floats
    high: Floats


def fp_weight(curve: Curve, settings: Settings) -> float:
    return areas.false_alarm_weight(curve.positives, curve.negatives, settings.prevalence)


def lacks_negatives(positives: int, negatives: int, prevalence: float | None) -> bool:
    """Whether each negative stands for so many that any area under the PR curve reads too high."""
    weight = areas.false_alarm_weight(positives, negatives, prevalence)
    return weight > 1.5 and weight > 0.05 * positives


def bootstrap_auc(curve: Curve, settings: Settings, progress: Progress = unwatched) -> Estimate:
    curve = curve.corners
    replicates = resample_curve(curve, areas.roc_area, settings, progress)
    return percentile_estimate(float(areas.roc_area(curve.tp, curve.fp)), replicates, settings)


def bootstrap_average_precision(
    curve: Curve, settings: Settings, progress: Progress = unwatched
) -> Estimate:
    """The bootstrap standard error on the logit scale, which covers better than percentiles."""
    curve = curve.corners

    def statistic(tp: Ints, fp: Ints) -> Floats:
        return areas.average_precision(tp, fp, fp_weight(curve, settings))

    if lacks_negatives(curve.positives, curve.negatives, settings.prevalence):
        return Estimate(None, reason=TOO_FEW_NEGATIVES)
    value = float(statistic(curve.tp, curve.fp))
    replicates = resample_curve(curve, statistic, settings, progress)
    plain = percentile_estimate(value, replicates, settings)
    if plain.se is None:
        return plain
    half_width = settings.z * plain.se / (value * (1 - value))
    return Estimate.of(value, *logit_interval(value, half_width), plain.se)


def partial_auc(curve: Curve, span: Span) -> PartialAuc:
    area = areas.partial_area(curve.corners.tp, curve.corners.fp, span)
    return PartialAuc.from_raw(Estimate(float(area)), span)


def bootstrap_partial_auc(
    curve: Curve, span: Span, settings: Settings, progress: Progress = unwatched
) -> PartialAuc:
    def statistic(tp: Ints, fp: Ints) -> Floats:
        return areas.partial_area(tp, fp, span)

    curve = curve.corners
    replicates = resample_curve(curve, statistic, settings, progress)
    value = float(statistic(curve.tp, curve.fp))
    return PartialAuc.from_raw(percentile_estimate(value, replicates, settings), span)


def height_at(curve: Curve, axis: str, target: float) -> Estimate:
    """Sensitivity where `axis` is specificity and equals the target, or the reverse."""
    check_target(target)
    curve = curve.corners
    return Estimate(float(areas.roc_height(curve.tp, curve.fp, axis, np.array([target]))[0]))


def bootstrap_height_at(
    curve: Curve, axis: str, target: float, settings: Settings, progress: Progress = unwatched
) -> Estimate:
    value = height_at(curve, axis, target)
    low, high = _height_bounds(curve, axis, np.array([target]), settings, progress)
    return replace(value, low=float(low[0]), high=float(high[0]))


def roc_band(curve: Curve, settings: Settings, progress: Progress = unwatched) -> Band:
    low, high = _height_bounds(curve, "specificity", 1 - BAND_GRID, settings, progress)
    # Flagging everybody finds every positive, whatever the sample.
    low[-1] = 1
    return Band(BAND_GRID, low, high)


def pr_band(curve: Curve, settings: Settings, progress: Progress = unwatched) -> Band:
    curve, weight = curve.corners, fp_weight(curve, settings)
    replicates = resample_curve(
        curve, lambda tp, fp: areas.pr_height(tp, fp, BAND_GRID, weight), settings, progress
    )
    low, high = percentiles(replicates, settings)
    # Where no false positive has turned up yet, no replicate can hold one. The interval of the
    # precision at that cutoff still says how few people that rests on.
    rows = curve.tp.searchsorted(np.maximum(np.ceil(np.round(BAND_GRID * curve.positives, 6)), 1))
    plain_low, _ = MEASURES["ppv"].bounds(curve.counts(rows), settings)
    return Band(BAND_GRID, np.where(curve.fp[rows] == 0, np.minimum(low, plain_low), low), high)


def _height_bounds(
    curve: Curve, axis: str, targets: Floats, settings: Settings, progress: Progress
) -> tuple[Floats, Floats]:
    """Percentiles, widened to the binomial interval: alone they shrink to nothing at 0 and 1."""

    def statistic(tp: Ints, fp: Ints) -> Floats:
        return areas.roc_height(tp, fp, axis, targets)

    curve = curve.corners
    low, high = percentiles(resample_curve(curve, statistic, settings, progress), settings)
    people = curve.positives if axis == "specificity" else curve.negatives
    hits = statistic(curve.tp, curve.fp) * people
    plain_low, plain_high = intervals.proportion(hits, people, settings)
    return np.minimum(low, plain_low), np.maximum(high, plain_high)
