"""Intervals for 2x2 tables that were not observed, but lie near one that was."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Totals
from roc_app.stats import shares
from roc_app.stats.counts import Counts
from roc_app.stats.design import Design, SampledCounts
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class AsAtCutoff(Design):
    """Gives any table the design effects and the correlations of an observed one."""

    def __init__(self, observed: SampledCounts) -> None:
        self.observed = observed
        self.why_no_interval = observed.design.why_no_interval

    @property
    def weights(self) -> Totals | None:
        return self.observed.design.weights

    def size_for_interval(self, counts: Counts, share: Share, settings: Settings) -> Any:
        _hits, total = share(counts)
        return total / weight_of_one(self.observed, share, settings)

    def correlation(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        design = self.observed.design
        # Of independent people, the two rates and the prevalence are uncorrelated.
        return 0.0 if design.independent else design.correlation(self.observed, first, second)


class Spanning(AsAtCutoff):
    """A share's interval spans those that it has in the observed table and in some others."""

    def __init__(self, observed: SampledCounts, others: Sequence[tuple[Any, Any]]) -> None:
        """Each of the others is its TP and its FP."""
        super().__init__(observed)
        self.others = others

    def table(self, tp: Any, fp: Any) -> SampledCounts:
        positives, negatives = self.observed.positives, self.observed.negatives
        return SampledCounts(
            np.clip(tp, 0, positives), np.clip(fp, 0, negatives), positives, negatives, self
        )

    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        low, high = self.observed.design.share_interval(self.observed, share, settings)
        for tp, fp in self.others:
            other_low, other_high = super().share_interval(self.table(tp, fp), share, settings)
            low, high = np.minimum(low, other_low), np.maximum(high, other_high)
        return low, high


def weight_of_one(counts: SampledCounts, share: Share, settings: Settings) -> Any:
    """How much of the share's total tells as much as one independent person does."""
    _hits, total = share(counts)
    return total / counts.design.size_for_interval(counts, share, settings)


def allowing_for_choice(observed: SampledCounts, settings: Settings) -> SampledCounts:
    """The same table, with intervals that allow for one more error in each class.

    A rule puts the cutoff just where it takes in one more positive and leaves out a negative.
    """
    tp = observed.tp - weight_of_one(observed, shares.sensitivity, settings)
    fp = observed.fp + weight_of_one(observed, shares.specificity, settings)
    return Spanning(observed, [(tp, fp)]).table(observed.tp, observed.fp)
