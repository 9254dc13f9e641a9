"""A bootstrap of independent people, within each group."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.counts import cumulative
from roc_app.stats.design.rows import Draw
from roc_app.stats.design.shared_draws import SharedDraws

# Past this many people for each occupied cell, a binomial draw per cell beats a draw per person.
CROWDED = 8


class Stratum:
    """One group, as the number of people in each cell."""

    def __init__(self, counts: Ints, shared: SharedDraws) -> None:
        self.counts = counts
        self.shared = shared
        self.people_before = cumulative(counts)
        self.people = int(self.people_before[-1])
        self.occupied = np.flatnonzero(counts)
        self.is_crowded = self.people > CROWDED * len(self.occupied)
        self.cost = len(counts) if self.is_crowded else max(len(counts), self.people)

    def draw(self, random: np.random.Generator, replicates: int) -> Draw:
        if self.is_crowded:
            totals = np.zeros((replicates, len(self.counts)), dtype=np.int64)
            shares = self.counts[self.occupied] / self.people
            totals[:, self.occupied] = random.multinomial(self.people, shares, replicates)
            return Draw(cumulative(totals), partial(_expected_undrawn, self.counts, totals))
        times = self.shared.times_drawn(random, self.people, replicates)
        running = cumulative(times).take(self.people_before, axis=1)
        return Draw(running, partial(self._look_up_undrawn, running))

    def _look_up_undrawn(self, running: Ints) -> Floats:
        first_entries, table = self._undrawn_table
        entries = np.diff(running)
        entries += first_entries
        return table.take(entries)

    @cached_property
    def _undrawn_table(self) -> tuple[Ints, Floats]:
        """Each cell's first entry, and entries for 0, 1, 2, … draws from a cell of each size."""
        sizes, size_of_cell = np.unique(self.counts, return_inverse=True)
        # The chance that a cell is drawn more often than this is under 1e-60.
        lengths = 3 * sizes + 100
        firsts = cumulative(lengths)[:-1]
        draws = np.arange(lengths.sum()) - firsts.repeat(lengths)
        return firsts[size_of_cell], _expected_undrawn(sizes.repeat(lengths), draws)


@np.errstate(divide="ignore", invalid="ignore")
def _expected_undrawn(people: Ints, draws: Ints) -> Floats:
    """How many of a cell's people a replicate missed, given its draws from that cell."""
    chance_of_a_miss = np.exp(draws * np.log1p(-1 / people))
    return np.where(draws == 0, people, people * chance_of_a_miss)
