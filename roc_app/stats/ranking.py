"""The AUCs of many markers at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.curve import build_curve, cumulative
from roc_app.stats.delong import auc_arrays, rank_test_p
from roc_app.stats.design import Design, Independent
from roc_app.stats.inference import false_discovery
from roc_app.stats.settings import Settings

# Cells ranked together: enough to spread numpy's overhead, few enough to stay in the cache.
BLOCK_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Ranking:
    """One entry for each marker, in the order given, with NaN where it is undefined."""

    positives: Ints
    negatives: Ints
    auc: Floats
    low: Floats
    high: Floats
    se: Floats
    # Mann and Whitney's.
    p: Floats
    # Benjamini and Hochberg's false discovery rate.
    q: Floats

    @property
    def order(self) -> Ints:
        """The markers that separate the classes best, in either direction, first."""
        return np.argsort(-np.abs(self.auc - 0.5), kind="stable")


def rank_markers(
    positive: Bools, markers: Iterable[Floats], design: Design, settings: Settings
) -> Ranking:
    """Higher means positive for every marker, and NaN is a missing score."""
    size = max(1, BLOCK_CELLS // len(positive))
    remaining = iter(markers)
    parts = [np.empty((7, 0))]
    while block := list(islice(remaining, size)):
        tp, fp = _curves(positive, np.array(block), design.weights)
        aucs = auc_arrays(tp, fp, settings)
        parts.append(np.array([tp[:, -1], fp[:, -1], *aucs[:4], rank_test_p(tp, fp, aucs.value)]))
    positives, negatives, auc, low, high, se, p = np.concatenate(parts, axis=1)
    sizes = positives.astype(np.int64), negatives.astype(np.int64)
    return Ranking(*sizes, auc, low, high, se, p, false_discovery(p))


def _curves(positive: Bools, block: Floats, weights: Ints | None) -> tuple[Ints, Ints]:
    """Cumulative counts for each row of the block. Ties and missing scores leave empty steps."""
    missing = np.isnan(block)
    if len(block) == 1 and weights is None:
        classes = positive[~missing[0]]
        if classes.any() and not classes.all():
            curve = build_curve(classes, block[0, ~missing[0]], Independent())
            return curve.tp[None], curve.fp[None]
    # numpy's fast sort gives up on NaN. A missing score has no weight, so it may go anywhere.
    keys = np.where(missing, 0.0, -block)
    order = keys.argsort(axis=1)
    flat = order + np.arange(0, keys.size, keys.shape[1])[:, None]
    keys, present = keys.take(flat), ~missing.take(flat)
    people = present if weights is None else present * weights[order]
    is_positive = positive[order]
    tp, fp = cumulative(people * is_positive), cumulative(people * ~is_positive)
    tied = keys[:, 1:] == keys[:, :-1]
    if tied.any():
        for totals in (tp, fp):
            totals[:, 1:-1][tied] = 0
            np.maximum.accumulate(totals, axis=1, out=totals)
    return tp, fp
