"""What sampling weights and censoring weights have in common: the intervals of shares."""

from typing import Any

import numpy as np

from roc_app.arrays import Bools
from roc_app.stats import binomial
from roc_app.stats.design.base import SampledCounts
from roc_app.stats.design.in_units import InUnits, kish_size
from roc_app.stats.inference import Bounds, critical_value, logit_interval
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class Weighted(InUnits):
    """A share is a ratio of weighted sums, with the variance that a subclass gives it."""

    def _size_of(self, members: Bools) -> Any:
        weights = members if self.weights is None else self.weights * members
        return kish_size(np.bincount(self.units.present.of_row, weights))

    @np.errstate(divide="ignore", invalid="ignore")
    def _size_at_cutoffs(self, counts: SampledCounts, share: Share) -> Any:
        hits, total = share(counts)
        rate = hits / total
        variance = self._share_covariance(counts, share, share)
        # Where no variance shows, Kish's size stands in: the units' weights alone set it.
        by_weights = self._effective_units_in(counts, share)
        shows_variance = (rate > 0) & (rate < 1) & (variance > 1e-14)
        return np.where(shows_variance, rate * (1 - rate) / variance, by_weights)

    def size_for_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Any:
        return np.fmin(self.effective_size(counts, share), self._most_size(counts, share, settings))

    @np.errstate(divide="ignore", invalid="ignore")
    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        """On the logit scale. A share of 0 or 1 has no logit, and gets the binomial interval."""
        if settings.proportion_interval == "exact":
            return super().share_interval(counts, share, settings)
        rate = np.divide(*share(counts))
        has_logit = (rate > 0) & (rate < 1)
        size = self.effective_size(counts, share)
        critical = critical_value(settings, self.usual_degrees_of_freedom)
        low, high = logit_interval(rate, critical / np.sqrt(size * rate * (1 - rate)))
        size = np.where(has_logit, self._most_size(counts, share, settings), size)
        least_low, least_high = binomial.proportion(rate * size, size, settings)
        return (
            np.where(has_logit, np.fmin(low, least_low), least_low),
            np.where(has_logit, np.fmax(high, least_high), least_high),
        )

    def _most_size(self, counts: SampledCounts, share: Share, settings: Settings) -> Any:
        """A limit on the effective size, for rows that the sample may have missed. NaN for none."""
        return np.nan
