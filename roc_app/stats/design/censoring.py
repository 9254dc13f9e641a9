"""An outcome that is an event by some time, where some follow-ups end before that."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.design.base import Resampler, SampledCounts
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from roc_app.stats.design.redrawing import on_first_draw
from roc_app.stats.design.rows import Cells, RankedRows
from roc_app.stats.design.through_g import (
    RedrawingWithG,
    influence_through_g,
    running_products_with_g,
)
from roc_app.stats.design.unit_tables import (
    influence,
    products_at,
    products_of,
    sum_of_products,
)
from roc_app.stats.design.units import Units
from roc_app.stats.design.weighted import Weighted
from roc_app.stats.shares import Share

# In clusters, the influence through G takes a pass over the rows for each cutoff. With more rows
# than this, the intervals of proportions hold G fixed.
MOST_CLUSTERED_ROWS = 5_000


class Censoring(Weighted):
    """Each row whose class is known at the horizon weighs 1 / G, its chance of being uncensored.

    The others weigh nothing, and serve only to estimate G. Variances come from each row's
    influence, through G too (Blanche, Dartigues and Jacqmin-Gadda 2013).
    """

    def __init__(
        self,
        follow_up: FollowUp,
        horizon: float,
        event_free_controls: bool = False,
        units: Units | None = None,
    ) -> None:
        """`event_free_controls` leaves out those who had a competing event by the horizon."""
        super().__init__(Units.of(len(follow_up.times)) if units is None else units)
        self.follow_up = follow_up
        self.horizon = horizon
        self.event_free_controls = event_free_controls

    def at(self, horizon: float) -> "Censoring":
        return Censoring(self.follow_up, horizon, self.event_free_controls, self.units)

    def _part(self, rows: Ints | Bools) -> Self:
        """G is estimated again, from these rows alone."""
        follow_up = self.follow_up.take(rows)
        return type(self)(follow_up, self.horizon, self.event_free_controls, self.units.take(rows))

    @cached_property
    def positive(self) -> Bools:
        """The rows that had the event by the horizon."""
        follow_up = self.follow_up
        return np.asarray((follow_up.endings == EVENT) & (follow_up.times <= self.horizon))

    @cached_property
    def counted(self) -> Bools:
        controls = self.follow_up.times > self.horizon
        # With nobody followed so far, competing events alone would misrepresent the controls.
        if controls.any() and not self.event_free_controls:
            controls |= self.follow_up.endings == COMPETING
        return self.positive | controls

    @cached_property
    def times_passed(self) -> Ints:
        """For each row, how many of the distinct times it had to stay uncensored through."""
        return np.minimum(self.follow_up.ranked[1], self.follow_up.times_up_to(self.horizon))

    @cached_property
    def weights(self) -> Floats:
        weights = np.zeros(len(self.counted))
        uncensored = self.follow_up.uncensored[self.times_passed]
        return np.divide(1, uncensored, out=weights, where=self.counted)

    @cached_property
    def usual_degrees_of_freedom(self) -> float:
        return math.inf if self.clusters is None else self.units.count() - 1

    @property
    def degrees_of_freedom(self) -> float:
        return math.inf if self.clusters is None else super().degrees_of_freedom

    @property
    def shares_hold_g_fixed(self) -> bool:
        return self.clusters is not None and len(self.clusters) > MOST_CLUSTERED_ROWS

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        if self._has_group_in_one_unit(self._counted_of(groups)):
            return super().covariance(groups, deviations)
        totals = self._whole_influences(self._effects(groups, deviations))
        return np.asarray(self._factor * (totals @ totals.T))

    def resampler(self, groups: Sequence[Cells]) -> Resampler | None:
        groups = self._counted_of(groups)
        if self._has_group_in_one_unit(groups):
            return None
        rows = len(self.weights)

        def redrawing() -> RedrawingWithG:
            present = self.units.as_a_sample()
            is_censored = self.follow_up.endings == CENSORED
            return RedrawingWithG(present, self.weights, groups, self.times_passed, is_censored)

        return on_first_draw(redrawing, max(rows, 2 * self.follow_up.times_up_to(self.horizon)))

    @property
    def _factor(self) -> float:
        return self.units.count() / max(self.units.count() - 1, 1)

    def _counted_of(self, groups: Sequence[Cells]) -> list[Cells]:
        kept = [self.counted[group.rows] for group in groups]
        return [
            Cells(group.totals, group.rows[is_kept], group.cell_of[is_kept])
            for group, is_kept in zip(groups, kept, strict=True)
        ]

    def _effects(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        """A (statistics, rows) array of influences while G is held fixed."""
        effects = np.zeros((len(deviations[0]), len(self.weights)))
        for group, values in zip(groups, deviations, strict=True):
            shares = self.weights[group.rows] / group.totals.sum()
            for of_statistic, by_cell in zip(effects, values, strict=True):
                of_statistic[group.rows] += by_cell[group.cell_of] * shares
        return effects

    def _whole_influences(self, effects: Floats) -> Floats:
        """A (statistics, units) array."""
        through_g = [influence_through_g(self.follow_up, self.times_passed, e) for e in effects]
        return self.units.present.totals(effects + through_g)

    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        if self.clusters is None:
            products = products_at(counts, "products with G", self._running_products)
        elif self.shares_hold_g_fixed:
            products = self._products(counts)
        else:
            products = self._products_cutoff_by_cutoff(counts)
        terms = (influence(counts, first), influence(counts, second))
        return self._factor * sum_of_products(products, *terms)

    def _running_products(self, ranked: RankedRows, rows: Ints | slice) -> Floats:
        times_passed, weights = self.times_passed[rows], self.weights[rows]
        return running_products_with_g(ranked, self.follow_up, times_passed, weights)

    def _products_cutoff_by_cutoff(self, counts: SampledCounts) -> Floats:
        ranked = counts.ranked
        assert ranked is not None
        known = ranked.cache.setdefault("products with G by stretch", {})
        by_class = np.array([self.weights * ranked.positive, self.weights * ~ranked.positive])
        of_classes = self._whole_influences(by_class)
        stretches = np.broadcast(counts.start, np.arange(ranked.step_count + 1)[counts.stop])
        found = np.empty((stretches.size, len(products_of(np.zeros((4, 1))))))
        for place, (start, stop) in enumerate(stretches):
            if (start, stop) not in known:
                flagged = (start <= ranked.steps) & (ranked.steps < stop)
                terms = np.vstack([self._whole_influences(by_class * flagged), of_classes])
                known[start, stop] = products_of(terms)
            found[place] = known[start, stop]
        return found.T.reshape(found.shape[1], *stretches.shape)
