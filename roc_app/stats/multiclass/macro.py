"""The two means of the classes' AUCs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.stats import sandwich
from roc_app.stats.counts import cumulative
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.multiclass.sorting import SortedScore
from roc_app.stats.multiclass.uncertainty import (
    averaged_auc,
    class_sizes,
    cluster_effect,
    row_weights,
)
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class MulticlassAuc:
    # The mean of the one-against-the-rest AUCs.
    macro: Estimate
    # Hand and Till's (2001) mean over all pairs of classes.
    hand_till: Estimate


def multiclass_auc(
    classes: Ints, scores: Sequence[SortedScore], design: Design, settings: Settings
) -> MulticlassAuc:
    """Both areas are weighted sums of the AUCs of class i against class j on score i.

    So each person's placements, summed with the same weights, give a variance as DeLong's do.
    """
    count = len(scores)
    weights = row_weights(design, len(classes))
    totals = np.bincount(classes, weights).astype(float)
    share_of_class = weights / totals[classes]
    # These have the macro average first, and Hand and Till's second.
    pair_weights = _pair_weights(totals)
    placed = np.zeros((2, len(classes)))
    pair_aucs = np.zeros((count, count))
    members = [classes == index for index in range(count)]
    for i, (distinct, steps) in enumerate(scores):
        own = np.flatnonzero(members[i])
        of_own = np.bincount(steps[own], share_of_class[own], len(distinct))
        outranked = 1 - _weight_below(of_own).take(steps)
        pair_aucs[i] = np.bincount(classes, share_of_class * outranked)
        for placements, of_pairs in zip(placed, pair_weights, strict=True):
            # It is 0 in the class's own rows.
            as_rival = of_pairs[i].take(classes)
            placements += as_rival * outranked
            of_rivals = np.bincount(steps, as_rival * share_of_class)
            placements[own] += _weight_below(of_rivals).take(steps[own])
    groups = [design.cells(rows) for rows in members]
    deviations = [
        placed[:, rows] - np.average(placed[:, rows], axis=1, weights=group.totals, keepdims=True)
        for rows, group in zip(members, groups, strict=True)
    ]
    if not design.independent:
        # A design does not fix the classes' sizes, so the mix of each class's rest varies too.
        in_macro = pair_weights[0]
        against_rest = np.average(pair_aucs, axis=1, weights=in_macro, keepdims=True)
        by_mix = (in_macro * (pair_aucs - against_rest)).sum(axis=0)
        for values, effect in zip(deviations, by_mix, strict=True):
            values[0] += effect
    errors = np.sqrt([each.diagonal() for each in sandwich.of_means(design, groups, deviations)])
    sizes = class_sizes(classes, design)
    estimates = []
    for average, of_pairs in enumerate(pair_weights):
        by_row = np.zeros(len(classes))
        for rows, values, total in zip(members, deviations, totals, strict=True):
            by_row[rows] = values[average] * totals.sum() / total
        # A class sways the area through the pairs that it is in, on either side.
        sway = of_pairs.sum(axis=0) + of_pairs.sum(axis=1)
        area = float(np.sum(of_pairs * pair_aucs))
        size = float(np.min(sizes / sway)) / cluster_effect(by_row, design)
        estimates.append(averaged_auc(area, errors[:, average].tolist(), size, design, settings))
    return MulticlassAuc(*estimates)


def _pair_weights(totals: Floats) -> Floats:
    """At [average, i, j]: the weight in that average of class i against class j."""
    rivals = 1 - np.eye(len(totals))
    unscaled = np.array([rivals * totals, rivals])
    return np.asarray(unscaled / unscaled.sum(axis=2, keepdims=True) / len(totals))


def _weight_below(by_step: Totals) -> Floats:
    """The weight that scores under each step, with ties counting one half."""
    totals = cumulative(by_step)
    return np.asarray((totals[:-1] + totals[1:]) / 2)
