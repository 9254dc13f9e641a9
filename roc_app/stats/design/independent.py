"""Rows that are each another person, or a count of such people."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats import binomial
from roc_app.stats.design.base import Design, Resampler, SampledCounts
from roc_app.stats.design.redrawing_people import Stratum
from roc_app.stats.design.rows import Cells
from roc_app.stats.design.shared_draws import SharedDraws
from roc_app.stats.estimate import CLASS_OF_ONE
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share


class Independent(Design):
    """Each row is one person, or `counts` identical people, sampled apart from all others."""

    independent = True
    why_no_interval = CLASS_OF_ONE

    def __init__(self, counts: Ints | None = None) -> None:
        self.counts = counts
        self._draws = SharedDraws()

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
        strata = [Stratum(group.totals, self._draws) for group in groups]
        return Resampler(
            draw=lambda random, replicates: [each.draw(random, replicates) for each in strata],
            cost=max(stratum.cost for stratum in strata),
        )

    def is_apart_from(self, other: Design) -> bool:
        return True
