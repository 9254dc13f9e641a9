"""Rows that were drawn with unequal chances, within strata or in clusters, as in a survey."""

from collections.abc import Sequence
from functools import cached_property, partial, reduce
from typing import Any, Self

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.design.base import Resampler, SampledCounts
from roc_app.stats.design.in_units import kish_size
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
from roc_app.stats.design.weighted import Weighted
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

# With fewer effective units than this, a share's linearised variance is often far too low.
SMALL_SAMPLE = 50


class SamplingWeights(Weighted):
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
