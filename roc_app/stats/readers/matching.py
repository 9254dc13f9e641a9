"""A graded score's sensitivity at the specificity of a yes/no call on the same cases."""

import math
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.counts import ROUNDING
from roc_app.stats.curve import Curve
from roc_app.stats.readers.figures import Error
from roc_app.stats.readers.panel import Reader, class_mean

# The curve's slope is measured over this many standard errors of the specificity on each side.
SLOPE_REACH = 2


class Match(NamedTuple):
    # The score's sensitivity less the call's, and how far that falls without each case.
    gap: float
    falls: Floats
    # That of one more disagreement in each class, which keeps an interval open where there are few.
    added_variance: float

    @property
    def error(self) -> Error:
        return Error(float(np.square(self.falls).sum()) + self.added_variance, math.inf)


def match(graded: Reader, calls: Bools) -> Match:
    """The specificity to be matched is itself an estimate, and so is the cutoff that meets it.

    Both move the sensitivity by the curve's slope, so the negatives add to the variance too.
    """
    curve, positive = graded.curve, graded.positive
    false_calls = int(np.count_nonzero(calls & ~positive))
    flagged = _flagged_share_of_steps(curve, false_calls)[graded.steps]
    leads = flagged - calls
    gap, by_positives = class_mean(leads, positive)
    _, by_negatives = class_mean(leads, ~positive)
    slope = _slope(curve, false_calls)
    falls = by_positives - slope * by_negatives
    return Match(gap, falls, 1 / curve.positives**2 + (slope / curve.negatives) ** 2)


def _flagged_share_of_steps(curve: Curve, false_positives: float) -> Floats:
    """A step of tied scores is flagged in part. A vertical step is read at its top."""
    room, negatives = false_positives - curve.fp[:-1], np.diff(curve.fp)
    in_part = (room / np.maximum(negatives, 1)).clip(0, 1)
    return np.where(negatives == 0, room > -ROUNDING, in_part)


def _slope(curve: Curve, false_positives: int) -> float:
    size = curve.negatives
    rate = (false_positives + 1) / (size + 2)
    reach = SLOPE_REACH * math.sqrt(size * rate * (1 - rate))
    low, high = max(false_positives - reach, 0), min(false_positives + reach, size)
    passed = _flagged_share_of_steps(curve, high) - _flagged_share_of_steps(curve, low)
    return float(passed @ np.diff(curve.tp) / curve.positives / ((high - low) / size))
