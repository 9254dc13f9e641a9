"""What was drawn from the population: clusters of rows, or single rows, within strata."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from roc_app.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Units:
    """A subset of the rows keeps every unit and its number, so two subsets can be compared."""

    # Each row's unit, numbered from 0.
    of_row: Ints
    # Each unit's stratum, numbered from 0.
    strata: Ints
    # False where each row was drawn by itself.
    are_clusters: bool

    @classmethod
    def of(cls, rows: int, clusters: Ints | None = None, strata: Ints | None = None) -> Self:
        """From any numbers for each row. Clusters of one number in two strata are two units."""
        stratum_of_row = np.zeros(rows, dtype=np.int64) if strata is None else renumbered(strata)
        if clusters is None:
            return cls(np.arange(rows), stratum_of_row, are_clusters=False)
        of_row = renumbered(stratum_of_row * (clusters.max(initial=0) + 1) + clusters)
        stratum_of_unit = np.empty(of_row.max(initial=-1) + 1, dtype=np.int64)
        stratum_of_unit[of_row] = stratum_of_row
        return cls(of_row, stratum_of_unit, are_clusters=len(stratum_of_unit) < rows)

    def __len__(self) -> int:
        return len(self.strata)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, of_row=self.of_row[rows])

    @property
    def stratum_of_row(self) -> Ints:
        return self.strata[self.of_row]

    @cached_property
    def stratum_sizes(self) -> Ints:
        return np.bincount(self.strata)

    @property
    def degrees_of_freedom(self) -> int:
        return len(self) - len(self.stratum_sizes)

    def held_by(self, rows: Ints | Bools | slice = slice(None)) -> Bools:
        """For each unit, whether any of these rows is in it."""
        held = np.zeros(len(self), dtype=bool)
        held[self.of_row[rows]] = True
        return held

    def count(self, rows: Ints | Bools | slice = slice(None)) -> int:
        """How many units these rows are in."""
        return int(np.count_nonzero(self.held_by(rows)))

    def totals(self, by_row: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """A (statistics, rows) array as a (statistics, units) one."""
        units = self.of_row[rows]
        return np.array([np.bincount(units, values, len(self)) for values in by_row])

    def covariance(self, totals: Floats) -> Floats:
        """Of statistics whose influences have these `totals`, for sampling with replacement."""
        sizes = self.stratum_sizes
        means = np.array([np.bincount(self.strata, values) / sizes for values in totals])
        centred = totals - means[:, self.strata]
        return np.asarray((centred * (sizes / (sizes - 1))[self.strata]) @ centred.T)


def count_distinct(codes: Ints) -> int:
    """No code is negative."""
    return int(np.count_nonzero(np.bincount(codes)))


def renumbered(codes: Ints) -> Ints:
    """From 0 with no gaps, in the same order. No code is negative."""
    if codes.max(initial=0) > 8 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])
