"""Each row given to its highest-scoring class, and how often that is right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats.curve import build_curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design import Design
from roc_app.stats.design.rows import sum_by_cell
from roc_app.stats.estimate import Estimate
from roc_app.stats.multiclass.uncertainty import as_share, class_sizes, exact_if_few, size_of_mean
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share, flagged, jaccard, ppv, sensitivity, specificity

CLASS_MEASURES = ("sensitivity", "specificity", "ppv", "f1")
# The proportion on which each measure's interval rests.
_SHARES: dict[str, Share] = {
    "sensitivity": sensitivity,
    "specificity": specificity,
    "ppv": ppv,
    "f1": jaccard,
    "flagged": flagged,
}


@dataclass(frozen=True, eq=False)
class Confusion:
    # At [actual, predicted]: people, or sums of sampling weights.
    matrix: Totals
    # The observations whose highest score several classes share.
    tied: int
    # Each class against the rest, by the keys in CLASS_MEASURES.
    by_class: list[dict[str, Estimate]]
    accuracy: Estimate
    balanced_accuracy: Estimate
    kappa: Estimate


def confusion(
    classes: Ints, scores: Sequence[Floats], design: Design, settings: Settings
) -> Confusion:
    """A tie goes to the first of the tied classes. The scores must be on one scale."""
    count = len(scores)
    predicted, is_tied = highest(scores)
    matrix = sum_by_cell(classes * count + predicted, design.weights, count**2).reshape(count, -1)
    by_class = []
    for index in range(count):
        table = _two_by_two(classes == index, predicted == index, design, settings)
        by_class.append({key: _measure(table, key) for key in CLASS_MEASURES})
    # The share that a table flags is the same whichever rows are called positive.
    flags_right = _two_by_two(classes == 0, predicted == classes, design, settings)
    shares = matrix / matrix.sum()
    return Confusion(
        matrix,
        design.observations(is_tied),
        by_class,
        _measure(flags_right, "flagged"),
        _balanced_accuracy(shares, classes, predicted, design, settings),
        _kappa(shares, classes, predicted, design, settings),
    )


def highest(scores: Sequence[Floats]) -> tuple[Ints, Bools]:
    """Each row's first class with its highest score, and whether a later one has that too."""
    best = scores[0]
    predicted = np.zeros(len(best), dtype=np.int64)
    is_tied = np.zeros(len(best), dtype=bool)
    for index, values in enumerate(scores[1:], 1):
        is_higher = values > best
        predicted[is_higher] = index
        is_tied = (is_tied & ~is_higher) | (values == best)
        best = np.maximum(best, values)
    return predicted, is_tied


def _two_by_two(positive: Bools, calls: Bools, design: Design, settings: Settings) -> Cutoff:
    return Cutoff(build_curve(positive, calls.astype(float), design), settings, 1.0)


def _measure(table: Cutoff, key: str) -> Estimate:
    settings = exact_if_few(*_SHARES[key](table.observed), table.settings)
    return replace(table, settings=settings).estimate(key)


def _balanced_accuracy(
    shares: Floats, classes: Ints, predicted: Ints, design: Design, settings: Settings
) -> Estimate:
    actual = shares.sum(axis=1)
    sensitivities = shares.diagonal() / actual
    influence = ((predicted == classes) - sensitivities[classes]) / (actual[classes] * len(actual))
    size = size_of_mean(class_sizes(classes, design))
    return as_share(float(sensitivities.mean()), influence, size, design, settings)


def _kappa(
    shares: Floats, classes: Ints, predicted: Ints, design: Design, settings: Settings
) -> Estimate:
    """Its variance is that of Fleiss, Cohen and Everitt (1969).

    The interval is formed for the agreement that kappa rescales, which is a share.
    """
    actual, called = shares.sum(axis=1), shares.sum(axis=0)
    agreement = float(shares.trace())
    by_chance = float(actual @ called)

    def rescaled(share: float) -> float:
        return max((share - by_chance) / (1 - by_chance), -1)

    kappa = rescaled(agreement)
    influence = (predicted == classes) - (1 - kappa) * (called[classes] + actual[predicted])
    size = class_sizes(np.zeros_like(classes), design).item()
    found = as_share(agreement, influence, size, design, settings)
    if found.low is None or found.high is None:
        return Estimate(kappa, reason=found.reason)
    return Estimate.of(kappa, rescaled(found.low), rescaled(found.high))
