"""Two yes/no calls on the same people."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats import sandwich
from roc_app.stats.curve import flags
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import boundary
from roc_app.stats.paired import NO_SHARED_CLASS, Paired, paired_estimate
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class AtCutoffs:
    """Score a less score b, each at its cutoff. For independent rows, each p is McNemar's."""

    sensitivity: Estimate
    specificity: Estimate


class _Disagreement(NamedTuple):
    """How many of a class's people only one of the two calls gets right."""

    only_a: float
    only_b: float
    people: float
    # From the study design's own variance, where the rows are not independent.
    by_design: Estimate | None = None


Cutoffs = tuple[float | None, float | None]


def compare_at_cutoffs(paired: Paired, a: int, b: int, cutoffs: Cutoffs) -> AtCutoffs:
    return compare_each_at_cutoffs([(paired, a, b, cutoffs)], paired.settings)[0]


def compare_each_at_cutoffs(
    wanted: Iterable[tuple[Paired, int, int, Cutoffs]], settings: Settings
) -> list[AtCutoffs]:
    """One search finds the ends of all their intervals."""
    classes = [side for pair in wanted for side in _in_each_class(*pair)]
    counted = [side for side in classes if isinstance(side, _Disagreement)]
    tested = iter(_tango_and_mcnemar(counted, settings))
    gaps = [
        side if isinstance(side, Estimate) else _wider_of(side.by_design, next(tested))
        for side in classes
    ]
    of_positives, of_negatives = gaps[::2], gaps[1::2]
    return list(map(AtCutoffs, of_positives, of_negatives))


def _in_each_class(
    paired: Paired, a: int, b: int, cutoffs: Cutoffs
) -> list[Estimate | _Disagreement]:
    shared = paired.shared_rows((a, b))
    # As for their AUCs, the design is that of the rows that have both scores.
    design = paired.design.take(shared)
    positive = paired.positive[shared]
    a_is_right = flags(paired.scores[a], cutoffs[0], paired.lower[a])[shared] == positive
    b_is_right = flags(paired.scores[b], cutoffs[1], paired.lower[b])[shared] == positive
    return [
        _difference(a_is_right, b_is_right, design.counted_among(members), design, paired.settings)
        for members in (positive, ~positive)
    ]


def _difference(
    a_is_right: Bools, b_is_right: Bools, members: Bools, design: Design, settings: Settings
) -> Estimate | _Disagreement:
    """The share of one class that a calls rightly, less the share that b does."""
    if not members.any():
        return Estimate(None, reason=NO_SHARED_CLASS)
    if design.independent:
        only_a = design.observations(members & a_is_right & ~b_is_right)
        only_b = design.observations(members & b_is_right & ~a_is_right)
        return _Disagreement(only_a, only_b, design.observations(members))
    group = design.cells(members)
    leads = a_is_right[members].astype(float) - b_is_right[members]
    gap = float(np.average(leads, weights=group.totals))
    # Shifted first, so that a lead that is the same for everyone has no variance at all.
    shifted = leads - leads[0]
    deviations = shifted - np.average(shifted, weights=group.totals)
    plain, corrected = sandwich.of_means(design, [group], [deviations[None]])
    estimate = paired_estimate(gap, corrected[0, 0], design, settings)
    if estimate.se is None:
        return estimate
    # Where the calls seldom disagree, that variance is often far too low. So the result is no
    # surer than that from the independent people who would give the same variance.
    spread = np.average(deviations**2, weights=group.totals)
    people = min(float(spread / plain[0, 0]), len(leads))
    wins, losses = (people * np.average(leads == lead, weights=group.totals) for lead in (1, -1))
    return _Disagreement(wins, losses, people, replace(estimate, se=float(plain[0, 0] ** 0.5)))


def _wider_of(first: Estimate | None, second: Estimate) -> Estimate:
    if first is None:
        return second
    lows, highs, ps = np.array([(each.low, each.high, each.p) for each in (first, second)]).T
    return replace(first, low=float(lows.min()), high=float(highs.max()), p=float(ps.max()))


def _tango_and_mcnemar(classes: list[_Disagreement], settings: Settings) -> list[Estimate]:
    """Tango's (1998) interval and the exact test."""
    from scipy.special import betainc

    tables = [(side.only_a, side.only_b, side.people) for side in classes]
    only_a, only_b, people = np.array(tables, dtype=float).reshape(-1, 3).T
    a, b = only_a / people, only_b / people

    def plausible(gap: Floats) -> Bools:
        # The most likely variance, were this the true gap, is the root of a quadratic.
        linear = (2 - a + b) * gap - a - b
        root = np.sqrt(np.maximum(linear**2 + 8 * b * gap * (1 - gap), 0))
        variance = (root - linear) / 2 + gap * (1 - gap)
        return np.asarray(people * (a - b - gap) ** 2 <= settings.z**2 * variance)

    fewer, more = np.minimum(only_a, only_b), np.maximum(only_a, only_b)
    p = np.where(fewer == more, 1.0, np.minimum(1.0, 2 * betainc(more, fewer + 1, 0.5)))
    lows, highs = boundary(plausible, a - b, np.array([[-1.0], [1.0]]))
    found = np.column_stack([a - b, lows, highs, p]).tolist()
    return [Estimate(gap, low, high, p=p) for gap, low, high, p in found]
