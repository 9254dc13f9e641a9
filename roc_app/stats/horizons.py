"""Scores judged at any number of horizons, from one sort of each score and one of the times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.curve import Curve, as_keys, curve_of_steps
from roc_app.stats.design import Design
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings


class TimedScore:
    """A score with NaN in its gaps. G is estimated from the rows that have it."""

    def __init__(self, design: Censoring, values: Floats, lower: bool) -> None:
        self.values = values
        self.lower = lower
        self._keys, self._steps = np.unique(as_keys(values, lower), return_inverse=True)
        self._scored = ~np.isnan(values)
        self.design = design if self._scored.all() else design.take(self._scored)

    def at(self, horizon: float, settings: Settings) -> Evaluation:
        design = self.design.at(horizon)
        curve, _ = self.ranked(self._scored, design.positive, design)
        return Evaluation(curve, settings, len(self.values) - len(design.positive))

    def ranked(self, rows: Bools, positive: Bools, design: Design) -> tuple[Curve, Ints]:
        """As `rank_scores`. The classes and the design are those of the chosen rows."""
        return curve_of_steps(positive, self._keys, self._steps[rows], design, self.lower)


@dataclass(frozen=True, eq=False, repr=False)
class _PairedInTime(Paired):
    timed: Sequence[TimedScore]

    def ranked(
        self, index: int, shared: Bools, positive: Bools, design: Design
    ) -> tuple[Curve, Ints]:
        return self.timed[index].ranked(shared, positive, design)


def paired_at(design: Censoring, scores: Sequence[TimedScore], settings: Settings) -> Paired:
    """At the design's horizon."""
    values = [score.values for score in scores]
    lower = [score.lower for score in scores]
    return _PairedInTime(design.positive, values, lower, design, settings, scores)
