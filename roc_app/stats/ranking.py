"""The AUCs of many markers at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import weighted_sum
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import Curve, build_curve
from roc_app.stats.delong import auc_estimate, independent_aucs
from roc_app.stats.design import Design
from roc_app.stats.inference import false_discovery, two_sided_p
from roc_app.stats.settings import Settings

# Cells ranked together: enough to spread numpy's overhead, few enough to stay in the cache.
BLOCK_CELLS = 1 << 16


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
        return np.argsort(-np.abs(self.auc - 0.5), kind="stable")

    def __repr__(self) -> str:
        return f"Ranking({len(self.auc):,} markers)"


def rank_markers(
    positive: Bools, markers: Iterable[Floats], design: Design, settings: Settings
) -> Ranking:
    """Higher means positive for every marker, and NaN is a missing score."""
    summarize = _summarize_in_blocks if design.independent else _summarize_each
    # Each summary has a row for each name unpacked below, and a column for each marker.
    summaries = [np.empty((7, 0)), *summarize(positive, iter(markers), design, settings)]
    positives, negatives, auc, low, high, se, p = np.concatenate(summaries, axis=1)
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


def _summarize_each(
    positive: Bools, markers: Iterator[Floats], design: Design, settings: Settings
) -> Iterator[Floats]:
    for scores in markers:
        scored = ~np.isnan(scores)
        sizes = [design.observations(scored & positive), design.observations(scored & ~positive)]
        summary = np.full((7, 1), np.nan)
        summary[:2, 0] = sizes
        if all(sizes):
            curve = build_curve(positive[scored], scores[scored], design.take(scored))
            auc = auc_estimate(curve, settings)
            summary[2:, 0] = [auc.value, auc.low, auc.high, auc.se, _rank_test_by_design(curve)]
        yield summary


def _rank_test_by_design(curve: Curve) -> float:
    """Lumley and Scott's (2013): whether the classes differ in their mean rank among everyone."""
    flagged = curve.tp + curve.fp
    ranks = (flagged[1:] + flagged[:-1]) / (2 * flagged[-1])
    positives, negatives = curve.classes()
    of_positives = np.average(ranks, weights=positives.totals)
    of_negatives = np.average(ranks, weights=negatives.totals)
    deviations = [ranks[None] - of_positives, of_negatives - ranks[None]]
    se = np.sqrt(curve.design.covariance([positives, negatives], deviations)[0, 0])
    if not se > 1e-12:
        return np.nan
    return float(two_sided_p((of_positives - of_negatives) / se, curve.design.degrees_of_freedom))


def _summarize_in_blocks(
    positive: Bools, markers: Iterator[Floats], design: Design, settings: Settings
) -> Iterator[Floats]:
    """For independent rows, where many markers can be sorted and summed together."""
    block_size = max(1, BLOCK_CELLS // len(positive))
    while block := list(islice(markers, block_size)):
        tp, fp = _block_curves(positive, np.array(block), design)
        aucs = independent_aucs(tp, fp, settings)
        p = _mann_whitney_p(tp, fp, aucs.value)
        yield np.array([tp[:, -1], fp[:, -1], aucs.value, aucs.low, aucs.high, aucs.se, p])


@np.errstate(divide="ignore", invalid="ignore")
def _mann_whitney_p(tp: Ints, fp: Ints, auc: Floats) -> Floats:
    """Corrected for ties. Unlike DeLong's test, it holds far into the tails."""
    positives = tp[..., -1].astype(float)
    negatives = fp[..., -1].astype(float)
    total = positives + negatives
    tied = np.diff(np.add(tp, fp, dtype=float))
    untied = (total**3 - weighted_sum(tied, tied * tied)) / (total * (total - 1))
    z = np.where(auc == 0.5, 0, (auc - 0.5) / np.sqrt(untied / (12 * positives * negatives)))
    return two_sided_p(z)


def _block_curves(positive: Bools, block: Floats, design: Design) -> tuple[Ints, Ints]:
    """Cumulative counts for each marker. Ties and missing scores leave empty steps."""
    missing = np.isnan(block)
    if len(block) == 1 and design.weights is None:
        # A marker that fills a block is faster through the sort of a single curve.
        classes, scores = positive, block[0]
        if missing.any():
            classes, scores = classes[~missing[0]], scores[~missing[0]]
        if classes.any() and not classes.all():
            curve = build_curve(classes, scores, design)
            return curve.tp[None], curve.fp[None]
    # numpy's fast sort gives up on NaN. A missing score has no weight, so it may go anywhere.
    keys = np.where(missing, 0.0, -block)
    order = keys.argsort(axis=1)
    flat_order = order + np.arange(0, keys.size, keys.shape[1])[:, None]
    keys = keys.take(flat_order)
    present = ~missing.take(flat_order)
    is_positive = positive[order]
    if design.weights is None:
        tp = cumulative(present & is_positive)
        fp = cumulative(present & ~is_positive)
    else:
        people = design.weights[order]
        tp = cumulative(np.where(present & is_positive, people, 0))
        fp = cumulative(np.where(present & ~is_positive, people, 0))
    tied = keys[:, 1:] == keys[:, :-1]
    if tied.any():
        # No cutoff falls inside a tie, so the rows there repeat the row before it.
        for totals in (tp, fp):
            totals[:, 1:-1][tied] = 0
            np.maximum.accumulate(totals, axis=1, out=totals)
    return tp, fp
