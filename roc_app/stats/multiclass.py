"""AUCs for three or more classes, each of which has its probability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats import sandwich
from roc_app.stats.counts import cumulative
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, logit_interval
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
    members = [classes == index for index in range(count)]
    groups = [design.cells(rows) for rows in members]
    sizes = np.array([group.totals.sum() for group in groups], dtype=float)
    # Each of these has the macro average first, and Hand and Till's second.
    areas = np.zeros(2)
    placed = [np.zeros((2, len(group.totals))) for group in groups]
    # At [i, j]: the AUC of class i against class j, and its weight in the macro average.
    pair_aucs, in_macro = np.zeros((2, count, count))
    for i, values in enumerate(scores):
        distinct, all_steps = np.unique(values, return_inverse=True)
        steps = [all_steps[rows] for rows in members]
        share_below = [
            _share_below(steps[k], groups[k].totals, len(distinct)) for k in range(count)
        ]
        for j in range(count):
            if j == i:
                continue
            pair_weights = np.array([sizes[j] / (sizes.sum() - sizes[i]), 1 / (count - 1)]) / count
            wins = share_below[j][steps[i]]
            pair_aucs[i, j] = np.average(wins, weights=groups[i].totals)
            in_macro[i, j] = pair_weights[0]
            areas += pair_weights * pair_aucs[i, j]
            placed[i] += np.outer(pair_weights, wins)
            placed[j] += np.outer(pair_weights, 1 - share_below[i][steps[j]])
    deviations = [
        values - np.average(values, axis=1, weights=group.totals, keepdims=True)
        for values, group in zip(placed, groups, strict=True)
    ]
    if not design.independent:
        # A design does not fix the classes' sizes, so the mix of each class's rest varies too.
        against_rest = np.average(pair_aucs, axis=1, weights=in_macro, keepdims=True)
        by_mix = (in_macro * (pair_aucs - against_rest)).sum(axis=0)
        for values, effect in zip(deviations, by_mix, strict=True):
            values[0] += effect
    se, corrected_se = (
        np.sqrt(covariance.diagonal())
        for covariance in sandwich.of_means(design, groups, deviations)
    )
    return MulticlassAuc(
        macro=_estimate(areas[0], se[0], corrected_se[0], design, settings),
        hand_till=_estimate(areas[1], se[1], corrected_se[1], design, settings),
    )


def _share_below(steps: Ints, weights: Floats, step_count: int) -> Floats:
    """The share of one class that scores under each step, with ties counting one half."""
    totals = cumulative(np.bincount(steps, weights, step_count))
    return np.asarray((totals[:-1] + totals[1:]) / (2 * totals[-1]))


def _estimate(
    area: float, se: float, corrected_se: float, design: Design, settings: Settings
) -> Estimate:
    if not se > 1e-12:
        reason = design.why_no_interval if np.isnan(se) else "no variance"
        return Estimate(min(float(area), 1), reason=reason)
    logit_se = corrected_se / (area * (1 - area))
    half_width = critical_value(settings, design.degrees_of_freedom) * logit_se
    return Estimate.of(area, *logit_interval(area, half_width), se)
