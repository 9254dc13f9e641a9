"""What clustered rows and survey samples have in common: influences are totalled by unit."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats.design.base import Design, SampledCounts
from roc_app.stats.design.rows import Cells
from roc_app.stats.design.unit_tables import (
    denominator,
    products_at,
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

    def take(self, rows: Ints | Bools) -> Self:
        # With all of its rows, it keeps what it has worked out about them.
        return self if rows.dtype == bool and rows.all() else self._part(rows)

    @abstractmethod
    def _part(self, rows: Ints | Bools) -> Self: ...

    @property
    @abstractmethod
    def usual_degrees_of_freedom(self) -> float:
        """From the number of units, whatever their sizes."""

    @cached_property
    def effective_units(self) -> float:
        """Kish's count: so many units of one size would share the rows' weight as evenly."""
        return float(kish_size(np.bincount(self.units.present.of_row, self.weights)))

    @property
    def degrees_of_freedom(self) -> float:
        """Where a few large units carry the result, they alone tell how much it varies."""
        if self.effective_units >= FEW_UNITS:
            return self.usual_degrees_of_freedom
        return min(self.usual_degrees_of_freedom, max(round(self.effective_units) - 1, 1))

    def _influences(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> list[Floats]:
        """For each group, a (statistics, units) array of the influences of the units present."""
        totals = []
        for group, values in zip(groups, deviations, strict=True):
            weights = 1 if self.weights is None else self.weights[group.rows]
            by_row = values.take(group.cell_of, axis=1)
            by_row *= weights / group.totals.sum()
            totals.append(self.units.present.totals(by_row, group.rows))
        return totals

    def effective_size(self, counts: SampledCounts, share: Share) -> Any:
        hits, total = share(counts)
        if np.ndim(counts.stop) or counts.stop != 0 or hits or not total:
            return self._size_at_cutoffs(counts, share)
        # All that an AUC asks is the size of a class, which needs no sums along the curve.
        assert counts.ranked is not None
        _, _, of_positives, of_negatives = denominator(share)
        positive = counts.ranked.positive
        return self._size_of((positive & bool(of_positives)) | (~positive & bool(of_negatives)))

    @abstractmethod
    def _size_at_cutoffs(self, counts: SampledCounts, share: Share) -> Any: ...

    @abstractmethod
    def _size_of(self, members: Bools) -> Any:
        """The effective size of these rows, where no variance shows."""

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
            return not (self.units.strata_held & other.units.strata_held).any()
        return not other.units.held[self.units.of_row].any()

    @abstractmethod
    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any: ...

    def _has_group_in_one_unit(self, groups: Sequence[Cells]) -> bool:
        of_groups = (self.units.of_row[group.rows] for group in groups)
        return any((units == units[:1]).all() for units in of_groups)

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
        units = self.units.present.of_row
        of_rows = partial(running_products, unit_of_row=units, weights=self.weights)
        return products_at(counts, "products", of_rows)


def kish_size(weights: Totals) -> Any:
    weights = weights.astype(float, copy=False)
    return weights.sum() ** 2 / (weights @ weights)
