"""A bootstrap of whole units, after Rao and Wu (1988)."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.stats.counts import cumulative
from roc_app.stats.design.base import Resampler
from roc_app.stats.design.rows import Cells, Draw, sum_by_cell
from roc_app.stats.design.units import Units


def unit_resampler(units: Units, weights: Totals | None, groups: Sequence[Cells]) -> Resampler:
    rows = sum(len(group.rows) for group in groups)
    cost = max(rows, len(units), *(len(group.totals) for group in groups))
    # Made at the first draw, since a caller may only be asking whether there is a resampler.
    redrawing = cache(partial(Redrawing, units, weights, groups))
    return Resampler(lambda random, replicates: redrawing().draw(random, replicates), cost)


class Redrawing:
    """Each stratum draws one unit fewer than it has. With all n, the variance would run low."""

    def __init__(
        self,
        units: Units,
        weights: Totals | None,
        groups: Sequence[Cells],
        traits: Sequence[Ints] = (),
    ) -> None:
        """`traits` are whatever else of each row a replicate depends on."""
        self.groups = groups
        self.weights = [None if weights is None else weights[group.rows] for group in groups]
        # Strata, and the units of each, are put in order by what they hold, so that the order of
        # the input does not change the replicates.
        contents = [
            np.bincount(units.of_row[group.rows], by_row, len(units))
            for group, group_weights in zip(groups, self.weights, strict=True)
            for by_row in (group_weights, group.cell_of, group.cell_of**2)
        ]
        contents += [np.bincount(units.of_row, trait, len(units)) for trait in traits]
        strata_in_order = np.lexsort([np.bincount(units.strata, each) for each in contents])
        order = np.lexsort((*contents, np.argsort(strata_in_order)[units.strata]))
        self.place_of_unit = np.argsort(order)
        self.places = [self.place_of_unit[units.of_row[group.rows]] for group in groups]
        self.unit_count = len(units)
        sizes = units.stratum_sizes[strata_in_order]
        # For each draw of a replicate: its stratum's first place, and its number of places.
        self.firsts = np.repeat(np.cumsum(sizes) - sizes, sizes - 1)
        self.choices = np.repeat(sizes, sizes - 1)
        # One factor for all changes no share, and leaving it out keeps whole counts whole.
        self.scale = np.repeat(sizes / (sizes - 1), sizes) if np.ptp(sizes) else 1

    def draw(self, random: np.random.Generator, replicates: int) -> list[Draw]:
        times = self._times_drawn(random, replicates)
        # A replicate with none of some group has no curve, and is drawn again.
        lacking = self._lacking_a_group(times)
        while len(lacking):
            times[lacking] = self._times_drawn(random, len(lacking))
            lacking = lacking[self._lacking_a_group(times[lacking])]
        scaled = times * self.scale
        draws = []
        for index, weights in enumerate(self.weights_in(times)):
            running = cumulative(self._totals(index, scaled, weights))
            draws.append(Draw(running, partial(self._undrawn, index, times)))
        return draws

    def weights_in(self, times: Ints) -> Sequence[Totals | None]:
        """Of each group's rows, in replicates that draw each place so many times."""
        return self.weights

    def _times_drawn(self, random: np.random.Generator, replicates: int) -> Ints:
        within = random.random((replicates, len(self.choices))) * self.choices
        return sum_in_each(self.firsts + within.astype(np.int64), None, self.unit_count)

    def _lacking_a_group(self, times: Ints) -> Ints:
        has_group = [times.take(places, axis=1).any(axis=1) for places in self.places]
        return np.flatnonzero(~np.all(has_group, axis=0))

    def _undrawn(self, index: int, times: Ints) -> Floats:
        return self._totals(index, times == 0, self.weights[index]).astype(float)

    def _totals(self, index: int, by_place: Totals, weights: Totals | None) -> Totals:
        group = self.groups[index]
        by_row = by_place.take(self.places[index], axis=1)
        if weights is not None:
            by_row = by_row * weights
        cell_of = np.broadcast_to(group.cell_of, by_row.shape)
        return sum_in_each(cell_of, by_row.ravel(), len(group.totals))


def sum_in_each(cell_of: Ints, weights: Totals | None, cell_count: int) -> Totals:
    """A bincount of each replicate, all in one call."""
    size = len(cell_of) * cell_count
    numbered_apart = cell_of + np.arange(0, size, cell_count)[:, None]
    return sum_by_cell(numbered_apart.ravel(), weights, size).reshape(-1, cell_count)
