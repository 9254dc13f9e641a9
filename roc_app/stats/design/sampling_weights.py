"""Rows that were drawn with unequal chances, within strata or in clusters, as in a survey."""

from collections.abc import Sequence
from functools import cached_property, partial, reduce
from typing import Any, Self

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats import binomial
from roc_app.stats.design.base import Resampler, SampledCounts
from roc_app.stats.design.in_units import InUnits, kish_size
from roc_app.stats.design.redrawing import unit_resampler
from roc_app.stats.design.rows import Cells, RankedRows
from roc_app.stats.design.unit_tables import (
    denominator,
    influence,
    products_at,
    running_products,
    sum_of_products,
)
from roc_app.stats.design.units import Units
from roc_app.stats.inference import Bounds, critical_value, logit_interval
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

# With fewer effective units than this, a share's linearised variance is often far too low.
SMALL_SAMPLE = 50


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

    def _part(self, rows: Ints | Bools) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return type(self)(weights, self.units.take(rows))

    @cached_property
    def usual_degrees_of_freedom(self) -> float:
        """A subgroup's variance is known only from the clusters that it has rows in."""
        if not self.units.are_clusters:
            return self.units.degrees_of_freedom
        return min(self.units.degrees_of_freedom, max(self.units.count() - 1, 1))

    @cached_property
    def effective_units(self) -> float:
        """Among single rows, each adds to a variance by its squared weight (Satterthwaite 1946)."""
        if self.units.are_clusters or self.weights is None:
            return super().effective_units
        return float(kish_size(self.weights**2))

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        if self._has_group_in_one_unit(groups):
            return super().covariance(groups, deviations)
        return self.units.present.covariance(reduce(np.add, self._influences(groups, deviations)))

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

    @np.errstate(divide="ignore", invalid="ignore")
    def _most_size(self, counts: SampledCounts, share: Share, settings: Settings) -> Any:
        """What the weights alone allow: Kish's size of the rows. NaN for a large sample.

        A small one often lacks the few heavy rows that would show how much its share varies.
        """
        units = self._effective_units_in(counts, share)
        by_weights = units
        if not np.any(units < SMALL_SAMPLE):
            return np.full_like(units, np.nan)
        if self.units.are_clusters:
            of_rows = partial(running_products, unit_of_row=None, weights=self.weights)
            products = products_at(counts, "row products", of_rows)
            terms = denominator(share)
            by_weights = share(counts)[1] ** 2 / sum_of_products(products, terms, terms)
        limit = self._allowing_for_few(by_weights, units, settings)
        return np.where(units < SMALL_SAMPLE, limit, np.nan)

    def resampler(self, groups: Sequence[Cells]) -> Resampler | None:
        if self._has_group_in_one_unit(groups):
            return None
        return unit_resampler(self.units, self.weights, groups)

    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        if len(self.units.stratum_sizes) == 1:
            # The influences sum to zero, so there is no mean to take off.
            products = self._products(counts)
            factor = len(self.units) / self.units.degrees_of_freedom
        else:
            products = products_at(counts, "products within strata", self._products_within_strata)
            factor = 1
        return factor * sum_of_products(
            products, influence(counts, first), influence(counts, second)
        )

    def _products_within_strata(self, ranked: RankedRows, rows: Ints | slice) -> Floats:
        """n / (n - 1) times the units' products, less 1 / (n - 1) times their stratum's."""
        units, strata = self.units.present.of_row, self.units.stratum_of_row
        sizes = self.units.stratum_sizes[strata[rows]]
        of_units = running_products(ranked, rows, units, self.weights, sizes / (sizes - 1))
        of_units -= running_products(ranked, rows, strata, self.weights, 1 / (sizes - 1))
        return of_units
