"""The AUCs of many markers at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import gains, stretches, weighted_sum
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import build_curve
from roc_app.stats.delong import independent_aucs
from roc_app.stats.design import Design
from roc_app.stats.inference import false_discovery, two_sided_p
from roc_app.stats.ranking_by_design import summarize_by_design
from roc_app.stats.settings import Settings
from roc_app.stats.sorting import sort_with_order

# Cells ranked together: enough to spread numpy's overhead, few enough to stay in the cache.
BLOCK_CELLS = 1 << 16
# With fewer scores in a class, noise often separates the classes perfectly.
FEW_SCORES = 10


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """One entry for each marker, in the order given, with NaN where it is undefined."""

    positives: Ints
    negatives: Ints
    auc: Floats
    low: Floats
    high: Floats
    se: Floats
    # Of the rank test.
    p: Floats
    # Benjamini and Hochberg's false discovery rate.
    q: Floats
    # Why some AUCs have no interval, if any has none.
    reason: str = ""

    @property
    def order(self) -> Ints:
        """The markers that separate the classes best, in either direction, first."""
        return best_first(self.auc - 0.5, self.is_sparse)

    @property
    def is_sparse(self) -> Bools:
        return are_sparse(np.array([self.positives, self.negatives]))

    def __repr__(self) -> str:
        return f"Ranking({len(self.auc):,} markers)"


def are_sparse(sizes: Ints) -> Bools:
    """Whether a marker has few scores in a class, and under half as many as the fullest has.

    `sizes` has a row for each class, and a column for each marker.
    """
    fullest = sizes.max(axis=1, keepdims=True, initial=0)
    return np.asarray((sizes < np.minimum(FEW_SCORES, fullest / 2)).any(axis=0))


def merit(leads: Floats, is_sparse: Bools) -> Floats:
    """From each AUC less 0.5. A sparse marker has less than any other."""
    return np.asarray(np.abs(leads) - np.where(is_sparse, 1, 0))


def best_first(leads: Floats, is_sparse: Bools) -> Ints:
    """Equals keep their order, whatever their rounding errors."""
    return np.argsort(-merit(leads, is_sparse).round(12), kind="stable")


def rank_markers(
    positive: Bools, markers: Iterable[Floats], design: Design, settings: Settings
) -> Ranking:
    """Higher means positive for every marker, and NaN is a missing score."""
    summarize = _summarize_independent if design.independent else summarize_by_design
    block_size = max(1, BLOCK_CELLS // len(positive))
    # Each summary has a row for each name unpacked below, and a column for each marker.
    summaries = summarize(positive, iter(markers), design, settings, block_size)
    positives, negatives, auc, low, high, se, p = np.hstack([np.empty((7, 0)), *summaries])
    lacks_interval = np.isnan(low) & ~np.isnan(auc)
    return Ranking(
        positives=positives.astype(np.int64),
        negatives=negatives.astype(np.int64),
        auc=auc,
        low=low,
        high=high,
        se=se,
        p=p,
        q=false_discovery(p),
        reason=design.why_no_interval if lacks_interval.any() else "",
    )


def _summarize_independent(
    positive: Bools, markers: Iterator[Floats], design: Design, settings: Settings, block_size: int
) -> Iterator[Floats]:
    """Independent rows need only each marker's running counts."""
    while block := list(islice(markers, block_size)):
        tp, fp = _block_curves(positive, block, design)
        aucs = independent_aucs(tp, fp, settings)
        p = _mann_whitney_p(tp, fp, aucs.value)
        yield np.array([tp[:, -1], fp[:, -1], aucs.value, aucs.low, aucs.high, aucs.se, p])


@np.errstate(divide="ignore", invalid="ignore")
def _mann_whitney_p(tp: Ints, fp: Ints, auc: Floats) -> Floats:
    """Corrected for ties. Unlike DeLong's test, it holds far into the tails."""
    positives = tp[..., -1].astype(float)
    negatives = fp[..., -1].astype(float)
    total = positives + negatives
    tied = (gains(found + wrong) for found, wrong in stretches(tp, fp))
    cubes = sum(weighted_sum(people, people * people) for people in tied)
    untied = (total**3 - cubes) / (total * (total - 1))
    z = np.where(auc == 0.5, 0, (auc - 0.5) / np.sqrt(untied / (12 * positives * negatives)))
    return two_sided_p(z)


def _block_curves(positive: Bools, block: list[Floats], design: Design) -> tuple[Ints, Ints]:
    """Cumulative counts for each marker. Ties and missing scores leave empty steps."""
    if len(block) == 1 and design.weights is None:
        # A marker that fills a block is faster through the sort of a single curve.
        classes, scores = positive, block[0]
        if (missing := np.isnan(scores)).any():
            classes, scores = classes[~missing], scores[~missing]
        if classes.any() and not classes.all():
            curve = build_curve(classes, scores, design)
            return curve.tp[None], curve.fp[None]
    keys = np.array(block, dtype=float)
    present = ~np.isnan(keys)
    keys, order = sort_with_order(np.negative(keys, out=keys))
    people = present if design.weights is None else present * design.weights
    tp = cumulative((people * positive).take(order))
    fp = cumulative((people * ~positive).take(order))
    tied = keys[:, 1:] == keys[:, :-1]
    if tied.any():
        # No cutoff falls inside a tie, so the rows there repeat the row before it.
        for totals in (tp, fp):
            totals[:, 1:-1][tied] = 0
            np.maximum.accumulate(totals, axis=1, out=totals)
    return tp, fp
