"""What clustered rows and survey samples have in common: influences are totalled by unit."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats.design.base import Design, SampledCounts
from roc_app.stats.design.rows import Cells
from roc_app.stats.design.unit_tables import (
    at_cutoffs,
    denominator,
    running_products,
    sum_of_products,
)
from roc_app.stats.design.units import Units
from roc_app.stats.estimate import CLASS_OF_ONE
from roc_app.stats.inference import critical_value
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

CLASS_IN_ONE_CLUSTER = "all of a class is in one cluster"
# With fewer effective units than this, the usual intervals cover too seldom, and are widened.
FEW_UNITS = 20


class InUnits(Design, ABC):
    units: Units

    def __init__(self, units: Units) -> None:
        self.units = units
        self.why_no_interval = CLASS_IN_ONE_CLUSTER if units.are_clusters else CLASS_OF_ONE

    @property
    @abstractmethod
    def usual_degrees_of_freedom(self) -> float:
        """From the number of units, whatever their sizes."""

    @cached_property
    def effective_units(self) -> float:
        """Kish's count: so many units of one size would share the rows' weight as evenly."""
        totals = np.bincount(self.units.of_row, self.weights).astype(float)
        return float(totals.sum() ** 2 / (totals @ totals))

    @property
    def degrees_of_freedom(self) -> float:
        """Where a few large units carry the result, they alone tell how much it varies."""
        if self.effective_units >= FEW_UNITS:
            return self.usual_degrees_of_freedom
        return min(self.usual_degrees_of_freedom, max(round(self.effective_units) - 1, 1))

    def influences(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> list[Floats]:
        """For each group, each unit's influence on each statistic: a (statistics, units) array.

        For the covariance of statistics from two subsets of one sample, sum each subset's list,
        stack the sums, and give that to `units.covariance`.
        """
        totals = []
        for group, values in zip(groups, deviations, strict=True):
            weights = 1 if self.weights is None else self.weights[group.rows]
            by_row = values[:, group.cell_of] * (weights / group.totals.sum())
            totals.append(self.units.totals(by_row, group.rows))
        return totals

    @np.errstate(divide="ignore", invalid="ignore")
    def correlation(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        spread = np.sqrt(
            self._share_covariance(counts, first, first)
            * self._share_covariance(counts, second, second)
        )
        together = self._share_covariance(counts, first, second)
        return np.where(spread > 0, np.clip(together / spread, -1, 1), 0.0)

    def is_apart_from(self, other: Design) -> bool:
        if other.units is None or other.units.strata is not self.units.strata:
            # Another sample altogether.
            return True
        if len(self.units.stratum_sizes) > 1:
            # Within a stratum, one more unit of these is one fewer of the others.
            return not np.isin(self.units.stratum_of_row, other.units.stratum_of_row).any()
        return not (self.units.held_by() & other.units.held_by()).any()

    @abstractmethod
    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any: ...

    def _has_group_in_one_unit(self, groups: Sequence[Cells]) -> bool:
        return any(self.units.count(group.rows) < 2 for group in groups)

    @np.errstate(divide="ignore", invalid="ignore")
    def _effective_units_in(self, counts: SampledCounts, share: Share) -> Any:
        """Kish's count of the units in the share's denominator."""
        _hits, total = share(counts)
        terms = denominator(share)
        return total**2 / sum_of_products(self._products(counts), terms, terms)

    def _allowing_for_few(self, size: Any, units: Any, settings: Settings) -> Any:
        """The size at which z reaches as far as t does at `size` (Korn and Graubard 1998).

        It stops at one person for each effective unit, which is as alike as rows can be.
        """
        is_few = units < FEW_UNITS
        if not np.any(is_few):
            return size
        t_by_df = np.array([critical_value(settings, df) for df in range(1, FEW_UNITS)])
        df = np.clip(np.rint(np.where(is_few, units, 0)).astype(np.int64) - 1, 1, None)
        reduced = np.maximum(size * (settings.z / t_by_df[df - 1]) ** 2, units)
        return np.where(is_few, np.minimum(size, reduced), size)

    def _products(self, counts: SampledCounts) -> Floats:
        of_row = self.units.of_row
        products: Floats = at_cutoffs(
            counts, "products", lambda ranked: running_products(ranked, of_row, self.weights)
        )
        return products
