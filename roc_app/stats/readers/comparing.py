"""Modalities compared on the same readers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import holm_of_tests, upper_tail
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.paired import YES_NO_AGAINST_GRADED
from roc_app.stats.readers.figures import EqualMeans, Modalities
from roc_app.stats.readers.panel import Panel
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class Contrast:
    """The mean AUC of modality `a` less that of `b`, which are positions among the panels."""

    a: int
    b: int
    difference: Estimate
    with_fixed_readers: Estimate
    df: float
    p_holm: float | None = None

    def p_noninferior(self, margin: float) -> float | None:
        gap = self.difference
        if gap.value is None or gap.se is None:
            return None
        return float(upper_tail((gap.value + margin) / gap.se, self.df))


@dataclass(frozen=True, eq=False)
class Panels:
    """One for each modality, all with the same readers and the same list of pairings."""

    each: Sequence[Panel]
    settings: Settings

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.each)), 2))

    @cached_property
    def _all_aucs(self) -> Modalities | None:
        """None where some modalities are yes/no calls and others are graded."""
        if len({panel.is_graded for panel in self.each}) > 1:
            return None
        return Modalities([panel.aucs for panel in self.each])

    @cached_property
    def contrasts(self) -> list[Contrast]:
        contrasts = [self._contrast(a, b) for a, b in self.pairs]
        adjusted = holm_of_tests([each.difference.p for each in contrasts])
        return [replace(each, p_holm=p) for each, p in zip(contrasts, adjusted, strict=True)]

    def _contrast(self, a: int, b: int) -> Contrast:
        first, second = self.each[a], self.each[b]
        gap = first.aucs.mean - second.aucs.mean
        if first.is_graded != second.is_graded:
            untested = Estimate(gap, reason=YES_NO_AGAINST_GRADED)
            return Contrast(a, b, untested, untested, np.nan)
        model = self._all_aucs or Modalities([first.aucs, second.aucs])
        random, fixed = (
            error.of_difference().around(gap, self.settings)
            for error in (model.random, model.fixed)
        )
        return Contrast(a, b, random, fixed, model.random.df)

    @cached_property
    def overall(self) -> tuple[EqualMeans | None, EqualMeans | None]:
        """With readers random, and with readers fixed. Two modalities need neither."""
        if len(self.each) < 3 or (model := self._all_aucs) is None:
            return None, None
        return model.overall(model.random), model.overall(model.fixed)

    def at_cutoffs(self, cutoffs: tuple[float | None, ...]) -> list[AtCutoffs]:
        """For each pair, from the data of that pair alone."""
        rates = [panel.rates(cutoff) for panel, cutoff in zip(self.each, cutoffs, strict=True)]
        return [
            AtCutoffs(
                *(
                    first.minus(second).difference(self.settings)
                    for first, second in zip(rates[a], rates[b], strict=True)
                )
            )
            for a, b in self.pairs
        ]
