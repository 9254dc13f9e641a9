"""Rows that were drawn with unequal chances, within strata or in clusters, as in a survey."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.design.base import Resampler, SampledCounts
from roc_app.stats.design.in_units import InUnits
from roc_app.stats.design.redrawing import unit_resampler
from roc_app.stats.design.rows import Cells, RankedRows
from roc_app.stats.design.unit_tables import (
    at_cutoffs,
    denominator,
    influence,
    running_products,
    sum_of_products,
)
from roc_app.stats.design.units import Units
from roc_app.stats.inference import Bounds, critical_value, logit_interval
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class SamplingWeights(InUnits):
    """Each row stands for `weights` people in the population. None gives all the same weight.

    Variances are by linearisation, for sampling with replacement (Binder 1983). A subset keeps
    the whole sample's units: the others are there, with no influence.
    """

    def __init__(self, weights: Floats | None, units: Units | None = None) -> None:
        if units is None:
            assert weights is not None
            units = Units.of(len(weights))
        super().__init__(units)
        self._weights = weights

    @property
    def weights(self) -> Floats | None:
        return self._weights

    def take(self, rows: Ints | Bools) -> "SamplingWeights":
        weights = None if self.weights is None else self.weights[rows]
        return SamplingWeights(weights, self.units.take(rows))

    @property
    def degrees_of_freedom(self) -> float:
        return self.units.degrees_of_freedom

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        if self._has_group_in_one_unit(groups):
            return super().covariance(groups, deviations)
        return self.units.covariance(np.sum(self.influences(groups, deviations), axis=0))

    @np.errstate(divide="ignore", invalid="ignore")
    def effective_size(self, counts: SampledCounts, share: Share) -> Any:
        hits, total = share(counts)
        rate = hits / total
        variance = self._share_covariance(counts, share, share)
        # Where no variance shows, Kish's size stands in: the units' weights alone set it.
        terms = denominator(share)
        by_weights = total**2 / sum_of_products(self._products(counts), terms, terms)
        shows_variance = (rate > 0) & (rate < 1) & (variance > 1e-14)
        return np.where(shows_variance, rate * (1 - rate) / variance, by_weights)

    @np.errstate(divide="ignore", invalid="ignore")
    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        """On the logit scale. A share of 0 or 1 has no logit, and gets the binomial interval."""
        low, high = super().share_interval(counts, share, settings)
        if settings.proportion_interval == "exact":
            return low, high
        rate = np.divide(*share(counts))
        logit_se = 1 / np.sqrt(self.effective_size(counts, share) * rate * (1 - rate))
        half_width = critical_value(settings, self.degrees_of_freedom) * logit_se
        logit_low, logit_high = logit_interval(rate, half_width)
        has_logit = (rate > 0) & (rate < 1)
        return np.where(has_logit, logit_low, low), np.where(has_logit, logit_high, high)

    def resampler(self, groups: Sequence[Cells]) -> Resampler | None:
        if self._has_group_in_one_unit(groups):
            return None
        return unit_resampler(self.units, self.weights, groups)

    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        if len(self.units.stratum_sizes) == 1:
            # The influences sum to zero, so there is no mean to take off.
            products = self._products(counts)
            factor = len(self.units) / self.degrees_of_freedom
        else:
            products = at_cutoffs(counts, "products within strata", self._products_within_strata)
            factor = 1
        return factor * sum_of_products(
            products, influence(counts, first), influence(counts, second)
        )

    def _products_within_strata(self, ranked: RankedRows) -> Floats:
        """n / (n - 1) times the units' products, less 1 / (n - 1) times their stratum's."""
        strata = self.units.stratum_of_row
        sizes = self.units.stratum_sizes[strata]
        of_units = running_products(ranked, self.units.of_row, self.weights, sizes / (sizes - 1))
        of_units -= running_products(ranked, strata, self.weights, 1 / (sizes - 1))
        return of_units
