"""Rows that are each another person, or a count of such people."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats import binomial
from roc_app.stats.design.base import Design, Resampler, SampledCounts
from roc_app.stats.design.rows import Cells, Draw
from roc_app.stats.estimate import CLASS_OF_ONE
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

# Past this many people for each occupied cell, a binomial draw per cell beats a draw per person.
CROWDED = 8


class Independent(Design):
    """Each row is one person, or `counts` identical people, sampled apart from all others."""

    independent = True
    why_no_interval = CLASS_OF_ONE

    def __init__(self, counts: Ints | None = None) -> None:
        self.counts = counts

    @property
    def weights(self) -> Ints | None:
        return self.counts

    def take(self, rows: Ints | Bools) -> "Independent":
        return self if self.counts is None else Independent(self.counts[rows])

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        covariance = np.zeros((len(deviations[0]), len(deviations[0])))
        for group, values in zip(groups, deviations, strict=True):
            people = float(group.totals.sum())
            if people < 2:
                return super().covariance(groups, deviations)
            products = np.einsum("ik,jk->ij", values * group.totals, values)
            covariance += products / (people * (people - 1))
        return covariance

    def effective_size(self, counts: SampledCounts, share: Share) -> Any:
        _hits, total = share(counts)
        return total

    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        return binomial.proportion(*share(counts), settings)

    def resampler(self, groups: Sequence[Cells]) -> Resampler:
        """Each group keeps its size. Counts are redrawn, so nothing is ever sorted again."""
        strata = [_Stratum(group.totals) for group in groups]
        return Resampler(
            draw=lambda random, replicates: [each.draw(random, replicates) for each in strata],
            cost=max(stratum.cost for stratum in strata),
        )

    def is_apart_from(self, other: Design) -> bool:
        return True


class _Stratum:
    """One group, as the number of people in each cell."""

    def __init__(self, counts: Ints) -> None:
        self.counts = counts
        self.people = int(counts.sum())
        self.occupied = np.flatnonzero(counts)
        self.shares = counts[self.occupied] / self.people
        crowded = self.people > CROWDED * len(self.occupied)
        self.cell_of = None if crowded else np.repeat(np.arange(len(counts)), counts)
        self.cost = len(counts) if crowded else max(len(counts), self.people)

    def draw(self, random: np.random.Generator, replicates: int) -> Draw:
        cells = len(self.counts)
        if self.cell_of is None:
            totals = np.zeros((replicates, cells), dtype=np.int64)
            totals[:, self.occupied] = random.multinomial(self.people, self.shares, replicates)
        else:
            drawn = self.cell_of.take(random.integers(self.people, size=(replicates, self.people)))
            # Each replicate gets separate cell numbers, so that one bincount serves them all.
            drawn += np.arange(0, replicates * cells, cells)[:, None]
            totals = np.bincount(drawn.ravel(), minlength=replicates * cells).reshape(-1, cells)
        return Draw(totals, partial(self._expected_undrawn, totals))

    def _expected_undrawn(self, drawn: Ints) -> Floats:
        """How many of each cell's people a replicate missed, given its draws from that cell."""
        undrawn = np.where(drawn == 0, self.counts.astype(float), 0.0)
        shared = np.flatnonzero(self.counts > 1)
        people = self.counts[shared]
        undrawn[:, shared] = people * np.exp(drawn[:, shared] * np.log1p(-1 / people))
        return undrawn
