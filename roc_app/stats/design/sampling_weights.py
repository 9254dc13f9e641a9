"""Rows that were drawn with unequal chances, as in a survey."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats.counts import Counts
from roc_app.stats.design.base import Design, Resampler, SampledCounts
from roc_app.stats.design.rows import Cells, Draw
from roc_app.stats.estimate import CLASS_OF_ONE
from roc_app.stats.inference import Bounds, critical_value, logit_interval
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

# Tables of one person: a true positive, a false positive, a false negative, a true negative.
_ONE_PERSON = (Counts(1, 0, 1, 0), Counts(0, 1, 0, 1), Counts(0, 0, 1, 0), Counts(0, 0, 0, 1))


class SamplingWeights(Design):
    """Each row is one person, who stands for `weights` people in the population.

    Variances are by linearisation, for sampling with replacement (Binder 1983): with z for each
    row's weighted influence on a statistic, n / (n - 1) times the sum of z squared.
    """

    why_no_interval = CLASS_OF_ONE

    def __init__(self, weights: Floats, sample_size: int | None = None) -> None:
        self._weights = weights
        # A subset keeps the whole sample's size: the other rows are there, with no influence.
        self.sample_size = len(weights) if sample_size is None else sample_size

    @property
    def weights(self) -> Floats:
        return self._weights

    def take(self, rows: Ints | Bools) -> "SamplingWeights":
        return SamplingWeights(self.weights[rows], self.sample_size)

    @property
    def degrees_of_freedom(self) -> float:
        return self.sample_size - 1

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        if any(len(group.rows) < 2 for group in groups):
            return super().covariance(groups, deviations)
        influence = np.hstack(
            [
                values[:, group.cell_of] * (self.weights[group.rows] / group.totals.sum())
                for group, values in zip(groups, deviations, strict=True)
            ]
        )
        return np.asarray(influence @ influence.T * (self.sample_size / self.degrees_of_freedom))

    @np.errstate(divide="ignore", invalid="ignore")
    def effective_size(self, counts: SampledCounts, share: Share) -> Any:
        hits, total = share(counts)
        rate = hits / total
        by_variance = rate * (1 - rate) / self._share_covariance(counts, share, share)
        # A share of 0 or 1 shows no variance, so Kish's size stands in: the weights alone set it.
        _, squared_weights = share(self._squared_weights(counts))
        return np.where((rate > 0) & (rate < 1), by_variance, total**2 / squared_weights)

    @np.errstate(divide="ignore", invalid="ignore")
    def correlation(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        spread = np.sqrt(
            self._share_covariance(counts, first, first)
            * self._share_covariance(counts, second, second)
        )
        return np.where(spread > 0, self._share_covariance(counts, first, second) / spread, 0.0)

    @np.errstate(divide="ignore", invalid="ignore")
    def share_interval(self, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
        """On the logit scale. A share of 0 or 1 has no logit, and gets the binomial interval."""
        low, high = super().share_interval(counts, share, settings)
        if settings.proportion_interval == "exact":
            return low, high
        rate = np.divide(*share(counts))
        logit_se = np.sqrt(self._share_covariance(counts, share, share)) / (rate * (1 - rate))
        half_width = critical_value(settings, self.degrees_of_freedom) * logit_se
        logit_low, logit_high = logit_interval(rate, half_width)
        has_logit = (rate > 0) & (rate < 1)
        return np.where(has_logit, logit_low, low), np.where(has_logit, logit_high, high)

    def resampler(self, groups: Sequence[Cells]) -> Resampler:
        """Each group keeps its number of rows, and each drawn row brings its weight."""
        strata = [_Stratum(group, self.weights[group.rows]) for group in groups]
        return Resampler(
            draw=lambda random, replicates: [each.draw(random, replicates) for each in strata],
            cost=max(max(len(group.rows), len(group.totals)) for group in groups),
        )

    def is_apart_from(self, other: Design) -> bool:
        return True

    def _share_covariance(self, counts: SampledCounts, first: Share, second: Share) -> Any:
        """Rows in one cell of the table differ only in weight, so four terms make the sum."""
        squares = self._squared_weights(counts)
        by_cell = zip((squares.tp, squares.fp, squares.fn, squares.tn), _ONE_PERSON, strict=True)
        products = sum(
            squared * _influence(counts, first, person) * _influence(counts, second, person)
            for squared, person in by_cell
        )
        return products * (self.sample_size / self.degrees_of_freedom)

    def _squared_weights(self, counts: SampledCounts) -> Counts:
        assert counts.ranked is not None
        cache = counts.ranked.cache
        if "squared weights" not in cache:
            cache["squared weights"] = counts.ranked.running_totals(self.weights**2)
        return counts.of_running_totals(*cache["squared weights"])


def _influence(counts: Counts, share: Share, person: Counts) -> Any:
    """How far the share moves for each unit of weight that is added to this person's cell."""
    hits, total = share(counts)
    is_hit, is_counted = share(person)
    return (is_hit - is_counted * hits / total) / total


class _Stratum:
    """One group, as the cell and the weight of each row."""

    def __init__(self, group: Cells, weights: Floats) -> None:
        # Sorted, so that the order of the input does not change the replicates.
        order = np.lexsort((weights, group.cell_of))
        self.weights = weights[order]
        self.cell_of = group.cell_of[order]
        self.cell_count = len(group.totals)

    def draw(self, random: np.random.Generator, replicates: int) -> Draw:
        rows = len(self.weights)
        drawn = random.integers(rows, size=(replicates, rows))
        times_drawn = _sum_in_each(drawn, None, rows)
        return Draw(self._totals(times_drawn), lambda: self._totals(times_drawn == 0))

    def _totals(self, times_by_row: Totals) -> Floats:
        cell_of = np.broadcast_to(self.cell_of, times_by_row.shape)
        return _sum_in_each(cell_of, (times_by_row * self.weights).ravel(), self.cell_count)


def _sum_in_each(cell_of: Ints, weights: Floats | None, cell_count: int) -> Totals:
    """A bincount of each replicate, all in one call."""
    size = len(cell_of) * cell_count
    numbered_apart = cell_of + np.arange(0, size, cell_count)[:, None]
    return np.bincount(numbered_apart.ravel(), weights, size).reshape(-1, cell_count)
