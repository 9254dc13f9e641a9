"""A score's curve with each person's place on it, which is what pairs one score with another."""

from functools import cached_property

import numpy as np

from roc_app.arrays import Ints, Totals
from roc_app.stats import areas
from roc_app.stats.curve import Curve
from roc_app.stats.delong import effective_sizes, placements
from roc_app.stats.design import Design


class RankedScore:
    """One score on the shared rows. Its lists have the positives first, then the negatives."""

    def __init__(self, curve: Curve, steps: list[Ints]) -> None:
        self.curve = curve
        # Each person's step on the curve.
        self.steps = steps

    @property
    def design(self) -> Design:
        """That of the shared rows, which may be in fewer clusters than the whole sample."""
        return self.curve.design

    @cached_property
    def auc(self) -> float:
        return float(areas.roc_area(self.curve.tp, self.curve.fp))

    @cached_property
    def placements(self) -> list[Totals]:
        by_step = placements(self.curve.tp, self.curve.fp)
        return [placed[steps] for placed, steps in zip(by_step, self.steps, strict=True)]

    @cached_property
    def smaller_class(self) -> float:
        """Its effective size."""
        return float(np.min(effective_sizes(self.curve)))

    @property
    def corner_steps(self) -> list[Ints]:
        return [self.curve.corner_steps(steps) for steps in self.steps]

    def is_of_a_kind_with(self, other: "RankedScore") -> bool:
        """False for a yes/no call beside a graded score."""
        curves = (self.curve, other.curve)
        return not (any(c.is_yes_no for c in curves) and any(c.is_graded for c in curves))

    def ranks_like(self, other: "RankedScore") -> bool:
        return self.auc == other.auc and all(map(np.array_equal, self.steps, other.steps))
