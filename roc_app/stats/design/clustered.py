"""Several rows for each patient, such as eyes or lesions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.design.base import Resampler, SampledCounts
from roc_app.stats.design.in_units import InUnits
from roc_app.stats.design.redrawing import unit_resampler
from roc_app.stats.design.rows import Cells
from roc_app.stats.design.unit_tables import influence, sum_of_products, units_at
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class Clustered(InUnits):
    """Clusters are independent, and the rows of one may be alike in any way (Obuchowski 1997).

    A subset is judged by the clusters that it has rows in, as if the others were never there.
    """

    def _part(self, rows: Ints | Bools) -> Self:
        return type(self)(self.units.take(rows))

    @cached_property
    def usual_degrees_of_freedom(self) -> int:
        return self.units.count() - 1

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        """Squares within a group have the factor of its clusters, and cross terms that of all."""
        if self._has_group_in_one_unit(groups):
            return super().covariance(groups, deviations)
        influences = self._influences(groups, deviations)
        factors = [_factor(self.units.count(group.rows)) for group in groups]
        if len(groups) == 1:
            return np.asarray(factors[0] * (influences[0] @ influences[0].T))
        of_all = _factor(self.units.count(np.concatenate([group.rows for group in groups])))
        together = np.sum(influences, axis=0)
        covariance = of_all * (together @ together.T)
        for factor, totals in zip(factors, influences, strict=True):
            covariance += (factor - of_all) * (totals @ totals.T)
        return np.asarray(covariance)

    def _size_of(self, members: Bools) -> int:
        return self.units.count(members)

    @np.errstate(divide="ignore", invalid="ignore")
    def _size_at_cutoffs(self, counts: SampledCounts, share: Share) -> Any:
        """Never more than the rows. Where no variance shows, each cluster counts as one."""
        hits, total = share(counts)
        rate = hits / total
        clusters = units_at(counts, self.units.present.of_row, share)
        variance = _factor(clusters) * np.maximum(self._share_covariance(counts, share, share), 0)
        by_variance = np.minimum(total, rate * (1 - rate) / variance)
        return np.where((rate > 0) & (rate < 1) & (clusters > 1), by_variance, clusters)

    def size_for_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Any:
        hits, total = share(counts)
        size = self.effective_size(counts, share)
        reduced = self._allowing_for_few(size, self._effective_units_in(counts, share), settings)
        # A share of 0 or 1 counts each cluster once already.
        return np.where((hits > 0) & (hits < total), reduced, size)

    def resampler(self, groups: Sequence[Cells]) -> Resampler | None:
        if self._has_group_in_one_unit(groups):
            return None
        return unit_resampler(self.units.as_a_sample(), None, groups)

    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        """Without the factor for the number of clusters."""
        products = self._products(counts)
        return sum_of_products(products, influence(counts, first), influence(counts, second))


def _factor(clusters: Any) -> Any:
    return clusters / (clusters - 1)
