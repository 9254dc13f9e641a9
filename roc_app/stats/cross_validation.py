"""Risks for rows that a fit has not seen."""

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats.logistic import expit, fit_logistic
from roc_app.stats.regression import Outcomes, Regression

FOLDS = 10


def stratified_folds(outcomes: Outcomes, seed: int) -> Ints:
    """Each row's fold. A cluster stays whole, and both classes are spread as evenly as that allows.

    Clusters with the same numbers of positives and negatives are dealt out in turn, in a seeded
    order. The largest go first, and start with the folds that have the least of what they bring.
    """
    by_class = outcomes.by_class
    count = min(FOLDS, outcomes.clusters_with_events)
    class_sizes = by_class.sum(axis=1)
    in_folds = np.zeros((2, count), dtype=np.int64)
    folds = np.empty(by_class.shape[1], dtype=np.int64)
    for clusters in _alike_clusters(by_class, seed):
        brought = by_class[:, clusters[0]]
        fullness = (brought / class_sizes**2) @ in_folds
        emptiest_first = np.lexsort((in_folds.sum(axis=0), fullness))
        dealt = emptiest_first[np.arange(len(clusters)) % count]
        folds[clusters] = dealt
        in_folds += np.outer(brought, np.bincount(dealt, minlength=count))
    return folds[outcomes.clusters]


def _alike_clusters(by_class: Ints, seed: int) -> list[Ints]:
    """Shuffled lists of the clusters that have the same numbers, from the largest down."""
    positives, sizes = by_class[0], by_class.sum(axis=0)
    kinds = (sizes.max() - sizes) * (positives.max() + 1) + positives
    # numpy sorts small types in linear time.
    kinds = kinds.astype(np.min_scalar_type(kinds.max()))
    shuffled = np.random.default_rng(seed).permutation(len(kinds))
    order = shuffled[np.argsort(kinds[shuffled], kind="stable")]
    return np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1)


def cross_validate(
    whole: Regression, folds: Ints, progress: Progress = unwatched
) -> tuple[Floats, int]:
    """Each row's risk from a fit that never saw it, and how many folds had no finite fit."""
    matrix, outcomes = whole.matrix, whole.outcomes
    risks = np.empty(len(matrix))
    unstable = 0
    count = int(folds.max()) + 1
    for fold in range(count):
        progress(fold / count)
        held_out = folds == fold
        # A held-out row counts as nobody, which spares copying the matrix.
        people = np.where(held_out, 0.0, outcomes.weights)
        events = np.where(outcomes.positive, people, 0.0)
        fit = fit_logistic(matrix, events, people, start=whole.fit.coefficients)
        if not fit.converged:
            # With no maximum to reach, the start would leak the held-out rows into the result.
            fit = fit_logistic(matrix, events, people)
            unstable += 1
        risks[held_out] = expit(matrix[held_out] @ fit.coefficients)
    return risks, unstable
