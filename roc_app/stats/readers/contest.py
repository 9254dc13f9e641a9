"""A score, such as a model's, against a panel of readers of the same cases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.curve import build_curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design.readers import Readers
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.paired import YES_NO_AGAINST_GRADED
from roc_app.stats.readers.figures import Error
from roc_app.stats.readers.matching import match
from roc_app.stats.readers.panel import Panel
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class Matched:
    """The score against one reader, or the average one, at equal specificity."""

    specificity: float
    of_reader: float
    of_score: float
    # The score's sensitivity less the reader's.
    difference: Estimate


@dataclass(frozen=True, eq=False)
class Contest:
    """Each reader meets the score on the cases that both have, which hold both classes."""

    positive: Bools
    scores: Floats
    lower: bool
    # As (readers, cases), with NaN where a reading is missing.
    ratings: Floats
    ratings_lower: bool
    # The same shape: 1 for a positive call and 0 for a negative one. None where there are none.
    calls: Floats | None
    settings: Settings

    def _panel(self, values: Floats, lower: bool) -> Panel:
        reader, case = np.indices(self.ratings.shape).reshape(2, -1)
        shared = np.where(np.isnan(self.ratings) | np.isnan(self.scores), np.nan, values)
        return Panel(reader, case, self.positive[case], shared.ravel(), lower, self.settings)

    @cached_property
    def of_readers(self) -> Panel:
        return self._panel(self.ratings, self.ratings_lower)

    @cached_property
    def of_score(self) -> Panel:
        return self._panel(self.scores, self.lower)

    @cached_property
    def of_calls(self) -> Panel | None:
        return None if self.calls is None else self._panel(self.calls, lower=False)

    @cached_property
    def difference(self) -> Estimate:
        """The score's AUC less the readers'."""
        gaps = self.of_score.aucs.minus(self.of_readers.aucs)
        if self.of_score.is_graded != self.of_readers.is_graded:
            return Estimate(gaps.mean, reason=YES_NO_AGAINST_GRADED)
        return gaps.difference(self.settings)

    @cached_property
    def each_call_and_average(self) -> list[Cutoff]:
        if self.calls is None or self.of_calls is None:
            return []
        reader, case = np.nonzero(~np.isnan(self.calls) & ~np.isnan(self.scores))
        design = Readers(reader, case, self.positive[case])
        curve = build_curve(design.positive, self.calls[reader, case], design)
        return [*self.of_calls.each_call(1.0), Cutoff(curve, self.settings, 1.0)]

    def at_cutoff(self, cutoff: float | None) -> AtCutoffs:
        """The score at a cutoff, less the readers' calls."""
        assert self.of_calls is not None
        both = zip(self.of_score.rates(cutoff), self.of_calls.rates(1.0), strict=True)
        return AtCutoffs(*(score.minus(calls).difference(self.settings) for score, calls in both))

    @cached_property
    def matched(self) -> list[Matched]:
        """For each reader, then the average one. Empty unless one has a curve and one a point."""
        if self.of_score.is_graded and self.of_calls is not None:
            return self._matched(self.of_score, self.of_calls, 1.0)
        if self.of_readers.is_graded and not self.of_score.is_graded:
            yes = np.nanmin(self.scores) if self.lower else np.nanmax(self.scores)
            return self._matched(self.of_readers, self.of_score, float(yes))
        return []

    def _matched(self, curves: Panel, points: Panel, cutoff: float) -> list[Matched]:
        matches = [
            match(graded, caller.flagged(cutoff))
            for graded, caller in zip(curves.readers, points.readers, strict=True)
        ]
        sign = 1 if curves is self.of_score else -1
        gaps = curves.figures([(sign * each.gap, each.falls) for each in matches])
        sensitivities, specificities = points.rates(cutoff)
        of_readers = sensitivities.values - (0 if curves is self.of_score else gaps.values)
        columns = np.array([specificities.values, of_readers, of_readers + gaps.values])
        each_and_mean = np.column_stack([columns, columns.mean(axis=1)]).T.tolist()
        variance, df = gaps.error()
        added = float(np.mean([each.added_variance for each in matches])) / len(matches)
        differences = [each.error.around(sign * each.gap, self.settings) for each in matches]
        differences.append(Error(variance + added, df).around(gaps.mean, self.settings))
        return [
            Matched(specificity, of_reader, of_score, difference)
            for (specificity, of_reader, of_score), difference in zip(
                each_and_mean, differences, strict=True
            )
        ]
