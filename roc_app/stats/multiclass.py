"""AUCs for three or more classes, each of which has a probability of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.curve import cumulative
from roc_app.stats.delong import CLASS_OF_ONE
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import logit_interval
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class MulticlassAuc:
    # The mean of the one-against-the-rest AUCs.
    macro: Estimate
    # Hand and Till's (2001) mean over all pairs of classes.
    hand_till: Estimate


def multiclass_auc(
    classes: Ints, scores: Sequence[Floats], design: Design, settings: Settings
) -> MulticlassAuc:
    """`classes` holds positions in `scores`. Each class is present, and no score is missing.

    Both areas are weighted sums of the AUCs of class i against class j on score i, so each
    person's placements, summed with the same weights, give a variance as DeLong's do.
    """
    count = len(scores)
    people = np.ones(len(classes)) if design.weights is None else design.weights.astype(float)
    sizes = np.bincount(classes, people, count)
    members = [np.flatnonzero(classes == index) for index in range(count)]
    influence, areas = np.zeros((2, len(classes))), np.zeros(2)
    for i, values in enumerate(scores):
        distinct, steps = np.unique(values, return_inverse=True)

        def share_below(
            own: Ints, other: Ints, steps: Ints = steps, length: int = len(distinct)
        ) -> Floats:
            totals = cumulative(np.bincount(steps[other], people[other], length).astype(np.int64))
            return np.asarray((totals[steps[own]] + totals[steps[own] + 1]) / (2 * totals[-1]))

        for j in (j for j in range(count) if j != i):
            shares = np.array([sizes[j] / (sizes.sum() - sizes[i]), 1 / (count - 1)]) / count
            wins = share_below(members[i], members[j])
            areas += shares * np.average(wins, weights=people[members[i]])
            influence[:, members[i]] += np.outer(shares, wins)
            influence[:, members[j]] += np.outer(shares, 1 - share_below(members[j], members[i]))
    variances = np.zeros(2)
    for rows, size in zip(members, sizes, strict=True):
        centred = influence[:, rows] - np.average(influence[:, rows], 1, people[rows])[:, None]
        variances += centred**2 @ people[rows] / (size * (size - 1)) if size > 1 else np.nan
    macro, hand_till = (
        _estimate(a, v**0.5, settings) for a, v in zip(areas, variances, strict=True)
    )
    return MulticlassAuc(macro, hand_till)


def _estimate(area: float, se: float, settings: Settings) -> Estimate:
    if not se > 1e-12:
        return Estimate(min(float(area), 1), reason=CLASS_OF_ONE if np.isnan(se) else "no variance")
    return Estimate.of(area, *logit_interval(area, settings.z * se / (area * (1 - area))), se)
