"""The AUCs of many markers under a study design, a block of markers at a time."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import build_curve
from roc_app.stats.delong import Spread, aucs_with_intervals, effective_sizes
from roc_app.stats.design import Design
from roc_app.stats.inference import two_sided_p
from roc_app.stats.settings import Settings

# A design works out the covariance of every pair in a block, so blocks stay small.
MOST_IN_BLOCK = 128


def summarize_by_design(
    positive: Bools, markers: Iterator[Floats], design: Design, settings: Settings, block_size: int
) -> Iterator[Floats]:
    """Neighbouring markers that lack the same rows share their design, and so a block."""
    for _, alike in groupby(markers, key=lambda scores: np.isnan(scores).tobytes()):
        rows = None
        while block := list(islice(alike, min(block_size, MOST_IN_BLOCK))):
            scored = ~np.isnan(block[0])
            rows = rows or _ScoredRows(positive[scored], design.take(scored))
            yield rows.summarize(np.array(block)[:, scored], settings)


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
    def summarize(self, block: Floats, settings: Settings) -> Floats:
        """The class sizes, AUC, low, high, se and p, with a column for each marker."""
        summary = np.full((7, len(block)), np.nan)
        summary[:2] = np.array(self.sizes)[:, None]
        if not all(self.sizes):
            return summary
        positives, negatives = self.classes
        df = self.design.degrees_of_freedom
        of_positives, of_negatives = self._weight_below(block)
        placements = [
            of_negatives[:, positives.rows] / negatives.totals.sum(),
            1 - of_positives[:, negatives.rows] / positives.totals.sum(),
        ]
        auc = np.average(placements[0], axis=1, weights=positives.totals).round(14)
        has_flat_class = (np.ptp(placements[0], axis=1) == 0) | (np.ptp(placements[1], axis=1) == 0)
        positive_size, negative_size = self.effective_sizes
        spread = Spread(self._se(placements), positive_size, negative_size, df, has_flat_class)
        aucs = aucs_with_intervals(auc, spread, settings)
        p = self._rank_test(of_positives + of_negatives)
        summary[2:] = [aucs.value, aucs.low, aucs.high, aucs.se, p]
        return summary

    def _weight_below(self, block: Floats) -> list[Floats]:
        """For each class, its weight under each score, with ties counting one half."""
        order = block.argsort(axis=1)
        in_order = np.take_along_axis(block, order, axis=1)
        # Each run of tied scores gets a number, and each marker numbers of its own.
        starts_run = np.ones(block.shape, dtype=bool)
        starts_run[:, 1:] = in_order[:, 1:] != in_order[:, :-1]
        run_of = np.empty(block.shape, dtype=np.int64)
        np.put_along_axis(run_of, order, starts_run.cumsum(axis=1) - 1, axis=1)
        run_of += np.arange(0, block.size, block.shape[1])[:, None]
        below = []
        for group in self.classes:
            weights = np.tile(group.totals, len(block))
            in_runs = np.bincount(run_of[:, group.rows].ravel(), weights, block.size)
            totals = cumulative(in_runs.reshape(block.shape))
            below.append(((totals[:, 1:] + totals[:, :-1]) / 2).take(run_of))
        return below

    def _rank_test(self, ranks: Floats) -> Floats:
        """Lumley and Scott's (2013): whether the classes differ in their mean rank."""
        positives, negatives = self.classes
        ranks = ranks / (positives.totals.sum() + negatives.totals.sum())
        signed = [ranks[:, positives.rows], -ranks[:, negatives.rows]]
        gap = np.average(signed[0], axis=1, weights=positives.totals)
        gap += np.average(signed[1], axis=1, weights=negatives.totals)
        se = self._se(signed)
        return two_sided_p(np.where(se > 1e-12, gap / se, np.nan), self.design.degrees_of_freedom)

    def _se(self, by_class: list[Floats]) -> Floats:
        """Of each marker's sum of the two classes' means."""
        deviations = []
        for values, group in zip(by_class, self.classes, strict=True):
            # Shifted first, so that a value that is the same for everyone has no variance at all.
            shifted = values - values[:, :1]
            shifted -= np.average(shifted, axis=1, weights=group.totals, keepdims=True)
            deviations.append(shifted)
        return np.sqrt(self.design.covariance(self.classes, deviations).diagonal())
