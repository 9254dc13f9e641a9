"""A bootstrap of whole units, after Rao and Wu (1988)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats.counts import cumulative
from roc_app.stats.design.base import Resampler
from roc_app.stats.design.rows import Cells, Draw
from roc_app.stats.design.shared_draws import Times, count_in_each
from roc_app.stats.design.units import Units

# A replicate misses so many given units less than once in 1e30 times.
NEVER_ALL_MISSED = 100


def unit_resampler(units: Units, weights: Totals | None, groups: Sequence[Cells]) -> Resampler:
    rows = sum(len(group.rows) for group in groups)
    cost = max(rows, len(units), *(len(group.totals) for group in groups))
    return on_first_draw(partial(Redrawing, units, weights, groups), cost)


def on_first_draw(make: Callable[[], Redrawing], cost: int) -> Resampler:
    """Nothing is sorted for a caller who is only asking whether there is a resampler."""
    redrawing = cache(make)
    return Resampler(lambda random, replicates: redrawing().draw(random, replicates), cost)


class InCellOrder:
    """A group's rows, in the order in which one running sum over them serves all its cells."""

    def __init__(self, group: Cells) -> None:
        self.rows = group.rows[np.argsort(group.cell_of, kind="stable")]
        self._rows_before = cumulative(np.bincount(group.cell_of, minlength=len(group.totals)))

    def running(self, times: Times | Ints | Bools, weights: Totals | None) -> Totals:
        """As in a `Draw`, for replicates that hold each row so many times."""
        by_row = times.astype(np.int64, copy=False) if weights is None else times * weights
        return cumulative(by_row).take(self._rows_before, axis=1)

    def totals(self, chosen: Bools, weights: Totals | None) -> Floats:
        """Each cell's weight among the rows that each replicate has chosen."""
        return np.diff(self.running(chosen, weights)).astype(float, copy=False)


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
        # Strata, and the units of each, are put in order by what they hold, so that the order of
        # the input does not change the replicates.
        contents = [
            np.bincount(units.of_row[group.rows], by_row, len(units))
            for group in groups
            for by_row in (_of_rows(weights, group.rows), group.cell_of, group.cell_of**2)
        ]
        contents += [np.bincount(units.of_row, trait, len(units)) for trait in traits]
        strata_in_order = np.lexsort([np.bincount(units.strata, each) for each in contents])
        order = np.lexsort((*contents, np.argsort(strata_in_order)[units.strata]))
        self.place_of_row = np.argsort(order)[units.of_row]
        self.place_count = len(units)
        sizes = units.stratum_sizes[strata_in_order]
        self._times_drawn = partial(units.draws.kept, self._draw_places, sizes.tobytes())
        # For each draw of a replicate: its stratum's first place, and its number of places.
        self._firsts = np.repeat(np.cumsum(sizes) - sizes, sizes - 1)
        self._choices = np.repeat(sizes, sizes - 1).astype(float)
        # One factor for all changes no share, and leaving it out keeps whole counts whole.
        scaled = weights
        if np.ptp(sizes):
            scaled = np.repeat(sizes / (sizes - 1), sizes)[self.place_of_row]
            scaled *= 1 if weights is None else weights
        self.groups = [InCellOrder(group) for group in groups]
        self._places = [self.place_of_row[group.rows] for group in self.groups]
        self._some_places = [np.unique(places)[:NEVER_ALL_MISSED] for places in self._places]
        self._weights = [_of_rows(weights, group.rows) for group in self.groups]
        self._scaled = [_of_rows(scaled, group.rows) for group in self.groups]

    def draw(self, random: np.random.Generator, replicates: int) -> list[Draw]:
        times = self._times_drawn(random, replicates)
        # A replicate with none of some group has no curve, and is drawn again.
        lacking = self._lacking_a_group(times)
        while len(lacking):
            times = times.copy()
            times[lacking] = self._times_drawn(random, len(lacking))
            lacking = lacking[self._lacking_a_group(times[lacking])]
        draws = []
        for index, weights in enumerate(self.weights_in(times)):
            of_rows = times.take(self._places[index], axis=1)
            running = self.groups[index].running(of_rows, weights)
            draws.append(Draw(running, partial(self._undrawn, index, of_rows)))
        return draws

    def weights_in(self, times: Times) -> Sequence[Totals | None]:
        """Of each group's rows, in replicates that draw each place so many times."""
        return self._scaled

    def _draw_places(self, random: np.random.Generator, replicates: int) -> Ints:
        within = random.random((replicates, len(self._choices)))
        within *= self._choices
        places = within.astype(np.int64)
        places += self._firsts
        return count_in_each(places, self.place_count)

    def _lacking_a_group(self, times: Times) -> Ints:
        has_group = [times.take(places, axis=1).any(axis=1) for places in self._some_places]
        return np.flatnonzero(~np.all(has_group, axis=0))

    def _undrawn(self, index: int, times: Times) -> Floats:
        return self.groups[index].totals(times == 0, self._weights[index])


def _of_rows(weights: Totals | None, rows: Ints) -> Totals | None:
    return None if weights is None else weights[rows]
