"""The AUCs of many markers under a study design, a block of markers at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.auc_interval import Spread, aucs_with_intervals
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import build_curve
from roc_app.stats.delong import effective_sizes, sizes_in_clusters
from roc_app.stats.design import Cells, Design
from roc_app.stats.inference import two_sided_p
from roc_app.stats.sandwich import corrected_of_means
from roc_app.stats.settings import Settings

# A design works out the covariance of every pair in a block, so blocks stay small.
MOST_IN_BLOCK = 128


class _Block(NamedTuple):
    """An entry for each of some markers."""

    positives: Floats
    negatives: Floats
    auc: Floats
    p: Floats
    spread: Spread


def summarize_by_design(
    positive: Bools, markers: Iterator[Floats], design: Design, settings: Settings, block_size: int
) -> Iterator[Floats]:
    """The class sizes, AUC, low, high, se and p, with a column for each marker."""
    blocks = list(_blocks(positive, markers, design, min(block_size, MOST_IN_BLOCK)))
    if not blocks:
        return
    positives, negatives, auc, p = np.hstack([block[:-1] for block in blocks])
    spreads = np.hstack([np.broadcast_arrays(*block.spread) for block in blocks])
    of_all = Spread._make(spreads)
    low, high = np.full((2, len(auc)), np.nan)
    # An interval takes a search, which costs little more for all markers than for one.
    for df in np.unique(of_all.degrees_of_freedom):
        same_df = of_all.degrees_of_freedom == df
        spread = Spread._make(spreads[:, same_df])
        spread = spread._replace(degrees_of_freedom=df, has_flat_class=spread.has_flat_class > 0)
        aucs = aucs_with_intervals(auc[same_df], spread, settings)
        low[same_df], high[same_df] = aucs.low, aucs.high
    yield np.array([positives, negatives, auc, low, high, of_all.se, p])


def _blocks(
    positive: Bools, markers: Iterator[Floats], design: Design, size: int
) -> Iterator[_Block]:
    """Neighbouring markers that lack the same rows share their design, and so a block."""
    for _, alike in groupby(markers, key=lambda scores: np.isnan(scores).tobytes()):
        rows = None
        while block := list(islice(alike, size)):
            scored = ~np.isnan(block[0])
            rows = rows or _ScoredRows(positive[scored], design.take(scored))
            yield rows.judge(np.array(block)[:, scored])


class _ScoredRows:
    """What all the markers of the same rows have in common."""

    def __init__(self, positive: Bools, design: Design) -> None:
        self.design = design
        members = (design.counted_among(positive), design.counted_among(~positive))
        self.classes = [design.cells(chosen) for chosen in members]
        self.sizes = [len(group.rows) for group in self.classes]
        if all(self.sizes):
            tied = build_curve(positive, np.zeros(len(positive)), design)
            self.effective_sizes = effective_sizes(tied)

    @np.errstate(divide="ignore", invalid="ignore")
    def judge(self, block: Floats) -> _Block:
        positive_rows, negative_rows = (np.full(len(block), size) for size in self.sizes)
        if not all(self.sizes):
            undefined = np.full(len(block), np.nan)
            spread = Spread(undefined, np.nan, np.nan)
            return _Block(positive_rows, negative_rows, undefined, undefined, spread)
        positives, negatives = self.classes
        of_positives, of_negatives = weight_below(block, self.classes)
        placements = [
            of_negatives[:, positives.rows] / negatives.totals.sum(),
            1 - of_positives[:, negatives.rows] / positives.totals.sum(),
        ]
        # Rounded, so that a perfect marker's AUC is exactly 1.
        auc = _mean(placements[0], positives).round(14)
        deviations = self._deviations(placements)
        covariance = self.design.covariance(self.classes, deviations)
        spread = Spread(
            np.sqrt(covariance.diagonal()),
            *sizes_in_clusters(self.design, self.classes, deviations, self.effective_sizes),
            self.design.degrees_of_freedom,
            has_flat_class=np.minimum(*(np.ptp(placed, axis=1) for placed in placements)) == 0,
        )
        p = self._rank_test(of_positives + of_negatives)
        return _Block(positive_rows, negative_rows, auc, p, spread)

    def _rank_test(self, ranks: Floats) -> Floats:
        """Lumley and Scott's (2013): whether the classes differ in their mean rank."""
        positives, negatives = self.classes
        ranks = ranks / (positives.totals.sum() + negatives.totals.sum())
        signed = [ranks[:, positives.rows], -ranks[:, negatives.rows]]
        gap = _mean(signed[0], positives) + _mean(signed[1], negatives)
        covariance = corrected_of_means(self.design, self.classes, self._deviations(signed))
        se = np.sqrt(covariance.diagonal())
        return two_sided_p(np.where(se > 1e-12, gap / se, np.nan), self.design.degrees_of_freedom)

    def _deviations(self, by_class: list[Floats]) -> list[Floats]:
        deviations = []
        for values, group in zip(by_class, self.classes, strict=True):
            # Shifted first, so that a value that is the same for everyone has no variance at all.
            shifted = values - values[:, :1]
            deviations.append(shifted - _mean(shifted, group)[:, None])
        return deviations


def weight_below(block: Floats, groups: Sequence[Cells]) -> list[Floats]:
    """For each group of rows, its weight under each score, with ties counting one half."""
    order = block.argsort(axis=1)
    in_order = np.take_along_axis(block, order, axis=1)
    # Each run of tied scores gets a number, and each marker numbers of its own.
    starts_run = np.ones(block.shape, dtype=bool)
    starts_run[:, 1:] = in_order[:, 1:] != in_order[:, :-1]
    run_of = np.empty(block.shape, dtype=np.int64)
    np.put_along_axis(run_of, order, starts_run.cumsum(axis=1) - 1, axis=1)
    run_of += np.arange(0, block.size, block.shape[1])[:, None]
    below = []
    for group in groups:
        weights = np.tile(group.totals, len(block))
        in_runs = np.bincount(run_of[:, group.rows].ravel(), weights, block.size)
        totals = cumulative(in_runs.reshape(block.shape))
        below.append(((totals[:, 1:] + totals[:, :-1]) / 2).take(run_of))
    return below


def _mean(values: Floats, group: Cells) -> Floats:
    return np.asarray(values @ group.totals / group.totals.sum())
