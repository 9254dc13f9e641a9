"""Rows that are readings: one reader's judgement of one case."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats import binomial
from roc_app.stats.counts import ROUNDING
from roc_app.stats.design.base import Design, Resampler, SampledCounts
from roc_app.stats.design.redrawing_readers import Readings, redraw
from roc_app.stats.design.rows import Cells
from roc_app.stats.design.unit_tables import (
    denominator,
    influence,
    products_at,
    running_products,
    sum_of_products,
)
from roc_app.stats.design.units import count_distinct, renumbered
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class Readers(Design):
    """A share is the average reader's, with readers and cases random (Obuchowski-Rockette)."""

    why_no_interval = "not available for a reader study"

    def __init__(self, reader: Ints, case: Ints, positive: Bools) -> None:
        self.reader = renumbered(reader)
        self.case = renumbered(case)
        self.positive = positive

    def take(self, rows: Ints | Bools) -> "Readers":
        return Readers(self.reader[rows], self.case[rows], self.positive[rows])

    @cached_property
    def reader_count(self) -> int:
        return int(self.reader.max(initial=-1)) + 1

    @cached_property
    def case_counts(self) -> tuple[int, int]:
        return count_cases(self.case, self.positive)

    @cached_property
    def weights(self) -> Floats | None:
        """Where readings are missing, these give each reader the same say in each class."""
        cell = 2 * self.reader + self.positive
        sizes = np.bincount(cell, minlength=2 * self.reader_count).reshape(-1, 2)
        if (sizes == sizes[:1]).all():
            return None
        mean_sizes = sizes.sum(axis=0) / np.maximum(np.count_nonzero(sizes, axis=0), 1)
        return np.asarray((mean_sizes / np.maximum(sizes, 1)).ravel()[cell])

    @property
    def degrees_of_freedom(self) -> float:
        """The fewest that a result can have. Each AUC and share has its own."""
        return self.reader_count - 1 if self.reader_count > 1 else math.inf

    def effective_size(self, counts: SampledCounts, share: Share) -> Any:
        return self._size_and_df(counts, share)[0]

    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        """The binomial interval at the effective size, less for few df (Korn and Graubard 1998)."""
        from scipy.special import stdtrit

        size, df = self._size_and_df(counts, share)
        size = size * (settings.z / stdtrit(df, settings.tail)) ** 2
        return binomial.proportion(np.divide(*share(counts)) * size, size, settings)

    def resampler(self, groups: Sequence[Cells]) -> Resampler | None:
        classes = [Readings(group, self.reader, self.case, self.weights) for group in groups]
        for readings in classes:
            has_every_reader = np.bincount(readings.reader, minlength=self.reader_count).all()
            if not has_every_reader or readings.case_count == 1:
                return None
        return Resampler(partial(redraw, classes, self.reader_count), len(self.case))

    @np.errstate(divide="ignore", invalid="ignore")
    def correlation(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        by_readers, by_cases = self._covariance_parts(counts, first, second)
        parts = [self._covariance_parts(counts, share, share) for share in (first, second)]
        spread = np.sqrt(np.prod([np.maximum(each, 0).sum(axis=0) for each in parts], axis=0))
        together = by_readers + np.where((parts[0][1] > 0) & (parts[1][1] > 0), by_cases, 0)
        return np.where(spread > 0, np.clip(together / spread, -1, 1), 0.0)

    @np.errstate(divide="ignore", invalid="ignore")
    def _size_and_df(self, counts: SampledCounts, share: Share) -> tuple[Any, Any]:
        hits, total = share(counts)
        rate = hits / total
        by_readers, by_cases = np.maximum(self._covariance_parts(counts, share, share), 0)
        variance = by_readers + by_cases
        size = np.minimum(rate * (1 - rate) / variance, total)
        df = (variance / by_readers) ** 2 * max(self.reader_count - 1, 1)
        # A share of 0 or 1 shows no variance, and so counts each case once.
        is_flat = np.abs(rate * (1 - rate)) < ROUNDING
        size = np.where(is_flat, total * sum(self.case_counts) / counts.total, size)
        df = np.where(is_flat | np.isnan(df), np.inf, df)
        return np.where(self._cases_behind(share) > 1, size, np.nan), df

    def _cases_behind(self, share: Share) -> int:
        """Those of each class that its denominator can hold."""
        tp, fp, positives, negatives = denominator(share)
        is_counted = (tp or positives, fp or negatives)
        return sum(itertools.compress(self.case_counts, is_counted))

    def _covariance_parts(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        """MS(R)/r and the jackknife's Cov2, from the readings' influences on the shares."""
        terms = influence(counts, first), influence(counts, second)

        def summed_over(name: str, units: Ints | None) -> Any:
            of_rows = partial(running_products, unit_of_row=units, weights=self.weights)
            return sum_of_products(products_at(counts, name, of_rows), *terms)

        readers = self.reader_count
        cases = max(self._cases_behind(first), self._cases_behind(second), 2)
        jackknife = (1 - 1 / sum(self.case_counts)) * (cases / (cases - 1)) ** 2
        of_cases = summed_over("cases", self.case)
        if readers == 1:
            return np.array([np.zeros_like(of_cases), jackknife * of_cases])
        of_readers = summed_over("readers", self.reader)
        of_readings = summed_over("readings", None)
        between_readers = of_cases - of_readings + of_readers / cases
        return readers / (readers - 1) * np.array([of_readers, jackknife * between_readers])


def count_cases(case: Ints, positive: Bools) -> tuple[int, int]:
    """The positive and the negative cases among some readings."""
    return count_distinct(case[positive]), count_distinct(case[~positive])
