"""Two yes/no calls on the same people."""

from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import boundary
from roc_app.stats.paired import NO_SHARED_CLASS, Paired
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class AtCutoffs:
    """Score a less score b, each at its own cutoff. Each estimate's p is McNemar's."""

    sensitivity: Estimate
    specificity: Estimate


def compare_at_cutoffs(
    paired: Paired, a: int, b: int, cutoffs: tuple[float | None, float | None]
) -> AtCutoffs:
    shared = paired.shared_rows((a, b))
    right_a, right_b = (
        flags(paired.scores[index], cutoff, paired.lower[index]) == paired.positive
        for index, cutoff in zip((a, b), cutoffs, strict=True)
    )

    def people(rows: Bools) -> int:
        weights = paired.design.weights
        return int(np.count_nonzero(rows) if weights is None else weights[rows].sum())

    sensitivity, specificity = (
        paired_difference(
            people(side & right_a & ~right_b),
            people(side & right_b & ~right_a),
            people(side),
            paired.settings,
        )
        for side in (shared & paired.positive, shared & ~paired.positive)
    )
    return AtCutoffs(sensitivity, specificity)


def flags(scores: Floats, cutoff: float | None, lower: bool) -> Bools:
    if cutoff is None:
        return np.zeros(len(scores), dtype=bool)
    return scores <= cutoff if lower else scores >= cutoff


def paired_difference(only_a: int, only_b: int, people: int, settings: Settings) -> Estimate:
    """A difference of paired proportions, with Tango's (1998) interval and the exact test."""
    from scipy.special import betainc

    if not people:
        return Estimate(None, reason=NO_SHARED_CLASS)
    a, b = only_a / people, only_b / people

    def plausible(gap: Floats) -> Bools:
        linear = (2 - a + b) * gap - a - b
        root = np.sqrt(np.maximum(linear**2 + 8 * b * gap * (1 - gap), 0))
        variance = (root - linear) / 2 + gap * (1 - gap)
        return np.asarray(people * (a - b - gap) ** 2 <= settings.z**2 * variance)

    fewer, more = sorted((only_a, only_b))
    p = 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))
    low, high = boundary(plausible, a - b, np.array([-1.0, 1.0]))
    return Estimate(a - b, float(low), float(high), p=p)
