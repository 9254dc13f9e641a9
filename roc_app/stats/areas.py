"""Areas and heights of curves.

Each function takes cumulative TP and FP counts along the last axis, so that one formula serves a
single curve, a batch of bootstrap replicates and a block of markers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.errors import InputError
from roc_app.stats.counts import ROUNDING, is_fractional

AXES = ("specificity", "sensitivity")
# Stands in for a zero divisor where the quotient will not be used. No weight is this small.
TINY = 1e-100
# The steps of a long curve that are worked on together: few enough to stay in the cache.
STRETCH = 1 << 15


def stretches(tp: Totals, fp: Totals) -> Iterator[tuple[Floats, Floats]]:
    """The counts as floats, a stretch at a time. Each starts at the row where the last ended."""
    for start in range(0, tp.shape[-1] - 1, STRETCH):
        rows = np.s_[..., start : start + STRETCH + 1]
        yield tp[rows].astype(float, copy=False), fp[rows].astype(float, copy=False)


def gains(totals: Totals) -> Totals:
    """What each step adds."""
    return totals[..., 1:] - totals[..., :-1]


def weighted_sum(weights: Totals, values: Totals) -> Floats:
    total: Floats = np.einsum("...i,...i->...", weights, values, dtype=np.float64)
    return total


def roc_area(tp: Totals, fp: Totals) -> Floats:
    """The chance that a positive outranks a negative, with ties counting one half."""
    twice_won = sum(
        weighted_sum(gains(wrong), found[..., 1:] + found[..., :-1])
        for found, wrong in stretches(tp, fp)
    )
    return np.minimum(twice_won / (2.0 * tp[..., -1] * fp[..., -1]), 1)


def false_alarm_weight(positives: Any, negatives: Any, prevalence: float | None) -> Any:
    """How many false positives each one in the sample stands for, at another prevalence."""
    return 1.0 if prevalence is None else (1 - prevalence) / prevalence * positives / negatives


def average_precision(tp: Totals, fp: Totals, prevalence: float | None = None) -> Floats:
    """The step sum: each gain in recall, times the precision at which it is reached."""
    fp_weight = false_alarm_weight(tp[..., -1:], fp[..., -1:], prevalence)
    total: Any = 0
    for found, wrong in stretches(tp, fp):
        flagged = fp_weight * wrong[..., 1:]
        flagged += found[..., 1:]
        # A replicate's first rows may flag nobody. They gain no recall, so any precision will do.
        flagged += TINY
        total += weighted_sum(gains(found), found[..., 1:] / flagged)
    area: Floats = np.minimum(total / tp[..., -1], 1)
    return area


def davis_goadrich_area(tp: Ints, fp: Ints, prevalence: float | None = None) -> float:
    """The PR area of one curve of whole counts, after Davis and Goadrich (2006).

    Tied scores are split into one point for each true positive, with the false positives shared
    evenly among them, and the points are joined by straight lines.
    """
    from scipy.special import digamma

    fp_weight = false_alarm_weight(int(tp[-1]), int(fp[-1]), prevalence)
    rises = np.flatnonzero(np.diff(tp))
    tp_from, tp_to = tp[rises].astype(float), tp[rises + 1].astype(float)
    fp_from, fp_to = fp[rises] * fp_weight, fp[rises + 1] * fp_weight
    gained = tp_to - tp_from
    flagged = tp_from + fp_from
    last_precision = tp_to / (tp_to + fp_to)
    first_precision = np.divide(tp_from, flagged, out=last_precision.copy(), where=flagged > 0)
    # The sum over j of (tp + j) / (flagged + stride * j), in closed form: counts may be billions.
    stride = 1 + (fp_to - fp_from) / gained
    offset = flagged / stride
    harmonic = digamma(offset + gained + 1) - digamma(offset + 1)
    summed = (gained + (tp_from - offset) * harmonic) / stride
    precisions = np.where(gained == 1, last_precision, summed)
    return float(np.sum(precisions + (first_precision - last_precision) / 2) / tp[-1])


def hits_and_errors(axis: str, tp: Totals, fp: Totals) -> tuple[Totals, Totals]:
    """The curve, turned so that the measure `axis` falls as the errors rise.

    For specificity that is TP against FP. For sensitivity it is TN against FN, laxest first.
    """
    if axis == "specificity":
        return tp, fp
    tn = fp[..., -1:] - fp
    fn = tp[..., -1:] - tp
    return tn[..., ::-1], fn[..., ::-1]


@dataclass(frozen=True)
class Span:
    """A range of specificity or of sensitivity."""

    axis: str
    low: float
    high: float = 1.0

    def __post_init__(self) -> None:
        if self.axis not in AXES or not 0 <= self.low < self.high <= 1:
            raise InputError("A partial AUC needs a range within 0 to 1, such as 0.9 to 1.")

    def standardize(self, area: float) -> float:
        """McClish's (1989) scale, on which chance is 0.5 and a perfect score is 1."""
        perfect = self.high - self.low
        chance = ((1 - self.low) ** 2 - (1 - self.high) ** 2) / 2
        return (1 + (area - chance) / (perfect - chance)) / 2


def partial_area(tp: Totals, fp: Totals, span: Span) -> Floats:
    """Each step's width within the span, times its height at the middle of that width."""
    hits, errors = hits_and_errors(span.axis, tp, fp)
    total = errors[..., -1:]
    inside = np.clip(errors, (1 - span.high) * total, (1 - span.low) * total)
    middle = (inside[..., 1:] + inside[..., :-1]) / 2
    slope = np.diff(hits) / np.maximum(np.diff(errors), TINY)
    height = hits[..., :-1] + slope * (middle - errors[..., :-1])
    return weighted_sum(np.diff(inside), height) / total[..., 0] / hits[..., -1]


def roc_height(tp: Totals, fp: Totals, axis: str, targets: Floats) -> Floats:
    """Sensitivity at fixed specificities (or the reverse), read off the drawn curve."""
    hits, errors = hits_and_errors(axis, np.atleast_2d(tp), np.atleast_2d(fp))
    before = last_rows_within(errors, 1 - targets)
    after = np.minimum(before + 1, errors.shape[1] - 1)
    x0, x1 = np.take_along_axis(errors, before, 1), np.take_along_axis(errors, after, 1)
    y0, y1 = np.take_along_axis(hits, before, 1), np.take_along_axis(hits, after, 1)
    beyond = np.maximum(_amounts(errors, 1 - targets) - x0, 0)
    height: Floats = (y0 + (y1 - y0) * beyond / np.maximum(x1 - x0, TINY)) / hits[:, -1:]
    return height.reshape(*tp.shape[:-1], -1)


def pr_height(tp: Totals, fp: Totals, recalls: Floats, prevalence: float | None = None) -> Floats:
    """Precision at the strictest cutoff that reaches each recall."""
    hits, errors = np.atleast_2d(tp), np.atleast_2d(fp)
    fp_weight = false_alarm_weight(hits[:, -1:], errors[:, -1:], prevalence)
    rows = first_rows_reaching(hits, recalls)
    found, wrong = np.take_along_axis(hits, rows, 1), np.take_along_axis(errors, rows, 1)
    height: Floats = found / (found + fp_weight * wrong)
    return height.reshape(*tp.shape[:-1], -1)


def precision_from_roc(tp: Totals, fp: Totals, recalls: Floats, prevalence: float) -> Floats:
    """Precision at exactly these recalls, which are above zero."""
    found = prevalence * recalls
    wrong = (1 - prevalence) * (1 - roc_height(tp, fp, "sensitivity", recalls))
    return found / (found + wrong)


def last_rows_within(curves: Totals, shares: Floats) -> Ints:
    """For each curve of cumulative counts, the last row that flags at most each share."""
    if is_fractional(curves):
        allowed = _amounts(curves, shares + ROUNDING)
    else:
        allowed = np.floor(_amounts(curves, shares)).astype(np.int64)
    return _search_each(curves, allowed, "right") - 1


def first_rows_reaching(curves: Totals, shares: Floats) -> Ints:
    """For each curve, the first row that flags at least each share, and somebody."""
    if is_fractional(curves):
        needed = np.maximum(_amounts(curves, shares - ROUNDING), TINY)
    else:
        needed = np.maximum(np.ceil(_amounts(curves, shares)), 1).astype(np.int64)
    return _search_each(curves, needed, "left")


def _amounts(curves: Totals, shares: Floats) -> Totals:
    """These shares of each curve's total."""
    totals = curves[:, -1:]
    # Replicates often share their total, and one row of amounts then serves them all.
    amounts: Floats = shares * (totals[:1] if (totals == totals[0]).all() else totals)
    # Rounding keeps 10% of 100 people at 10, where a float would fall just short.
    return amounts if is_fractional(curves) else np.round(amounts, 6)


def _search_each(curves: Totals, amounts: Totals, side: Literal["left", "right"]) -> Ints:
    pairs = zip(curves, np.broadcast_to(amounts, (len(curves), amounts.shape[1])), strict=True)
    return np.array([curve.searchsorted(sought, side) for curve, sought in pairs])
