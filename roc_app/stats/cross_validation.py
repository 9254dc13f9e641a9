"""The folds of a cross-validation."""

import numpy as np

from roc_app.arrays import Ints
from roc_app.stats.regression import Outcomes

FOLDS = 10


def stratified_folds(outcomes: Outcomes, seed: int, most: int = FOLDS) -> Ints:
    """Each row's fold. A cluster stays whole, and both classes are spread as evenly as that allows.

    Clusters with the same numbers of positives and negatives are dealt out in turn, in a seeded
    order. The largest go first, and start with the folds that have the least of what they bring.
    """
    by_class = outcomes.by_class
    count = min(most, outcomes.clusters_with_events)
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
