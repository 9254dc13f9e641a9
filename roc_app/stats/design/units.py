"""What was drawn from the population: clusters of rows, or single rows, within strata."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.design.shared_draws import SharedDraws


@dataclass(frozen=True, eq=False)
class Units:
    """A subset of the rows keeps every unit and its number, so two subsets can be compared."""

    # Each row's unit, numbered from 0.
    of_row: Ints
    # Each unit's stratum, numbered from 0.
    strata: Ints
    # False where each row was drawn by itself.
    are_clusters: bool
    # How many units each stratum has in the whole sample.
    stratum_sizes: Ints
    draws: SharedDraws = field(default_factory=SharedDraws)

    @classmethod
    def of(cls, rows: int, clusters: Ints | None = None, strata: Ints | None = None) -> Self:
        """From any numbers for each row. Clusters of one number in two strata are two units."""
        stratum_of_row = np.zeros(rows, dtype=np.int64) if strata is None else renumbered(strata)
        of_row = np.arange(rows)
        if clusters is not None:
            of_row = renumbered(stratum_of_row * (clusters.max(initial=0) + 1) + clusters)
        stratum_of_unit = by_code(of_row, stratum_of_row)
        are_clusters = len(stratum_of_unit) < rows
        return cls(of_row, stratum_of_unit, are_clusters, np.bincount(stratum_of_unit))

    def __len__(self) -> int:
        return len(self.strata)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, of_row=self.of_row[rows])

    @cached_property
    def stratum_of_row(self) -> Ints:
        return self.strata[self.of_row]

    @cached_property
    def present(self) -> Self:
        """Only those that have rows here, numbered afresh. A small subset then costs little."""
        of_row = renumbered(self.of_row)
        if of_row.max(initial=-1) + 1 == len(self):
            return replace(self)
        return replace(self, of_row=of_row, strata=by_code(of_row, self.stratum_of_row))

    def as_a_sample(self) -> Self:
        """Those that are present, as if no others had been drawn, and with no strata."""
        present = self.present
        strata = np.zeros_like(present.strata)
        return replace(present, strata=strata, stratum_sizes=np.array([len(present)]))

    @property
    def degrees_of_freedom(self) -> int:
        return len(self) - len(self.stratum_sizes)

    @cached_property
    def held(self) -> Bools:
        """For each unit, whether it has a row here."""
        return np.bincount(self.of_row, minlength=len(self)) > 0

    @cached_property
    def strata_held(self) -> Bools:
        return np.bincount(self.stratum_of_row, minlength=len(self.stratum_sizes)) > 0

    def count(self, rows: Ints | Bools | None = None) -> int:
        """How many units these rows are in. None means all the rows."""
        return len(self.present) if rows is None else count_distinct(self.present.of_row[rows])

    def totals(self, by_row: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """A (statistics, rows) array as a (statistics, units) one."""
        units = self.of_row[rows]
        totals = np.empty((len(by_row), len(self)))
        for of_units, values in zip(totals, by_row, strict=True):
            of_units[:] = np.bincount(units, values, len(self))
        return totals

    def covariance(self, totals: Floats) -> Floats:
        """Of statistics whose influences have these `totals`, for sampling with replacement."""
        sizes = self.stratum_sizes
        factors = sizes / (sizes - 1)
        means = np.array([np.bincount(self.strata, row, len(sizes)) / sizes for row in totals])
        centred = means.take(self.strata, axis=1)
        centred -= totals
        centred *= np.sqrt(factors)[self.strata]
        # A unit that is not listed has no influence, and so lies its stratum's mean from that mean.
        unlisted = sizes - np.bincount(self.strata, minlength=len(sizes))
        return np.asarray(centred @ centred.T + (means * (factors * unlisted)) @ means.T)


def by_code(codes: Ints, values: NDArray[Any]) -> NDArray[Any]:
    """The value that the rows of each code share. The codes count from 0 with no gaps."""
    found = np.empty(codes.max(initial=-1) + 1, dtype=values.dtype)
    found[codes] = values
    return found


def rows_of_each(codes: Ints) -> list[Ints]:
    """The positions of each code from 0 up."""
    sizes = np.bincount(codes)
    # numpy sorts small types in linear time.
    order = codes.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")
    return np.split(order, sizes.cumsum()[:-1])


def count_distinct(codes: Ints) -> int:
    """No code is negative."""
    return int(np.count_nonzero(np.bincount(codes)))


def renumbered(codes: Ints) -> Ints:
    """From 0 with no gaps, in the same order. No code is negative."""
    if codes.max(initial=0) > 8 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])
