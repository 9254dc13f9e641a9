"""What clustered rows and survey samples have in common: influences are totalled by unit."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats.design.base import Design, SampledCounts
from roc_app.stats.design.rows import Cells
from roc_app.stats.design.unit_tables import at_cutoffs, running_products
from roc_app.stats.design.units import Units
from roc_app.stats.estimate import CLASS_OF_ONE
from roc_app.stats.shares import Share

CLASS_IN_ONE_CLUSTER = "all of a class is in one cluster"


class InUnits(Design, ABC):
    units: Units

    def __init__(self, units: Units) -> None:
        self.units = units
        self.why_no_interval = CLASS_IN_ONE_CLUSTER if units.are_clusters else CLASS_OF_ONE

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

    def _products(self, counts: SampledCounts) -> Floats:
        of_row = self.units.of_row
        products: Floats = at_cutoffs(
            counts, "products", lambda ranked: running_products(ranked, of_row, self.weights)
        )
        return products
