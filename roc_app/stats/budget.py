"""A review budget: the most that a cutoff may flag."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from roc_app.stats.counts import ROUNDING, Counts
from roc_app.stats.curve import Curve


@dataclass(frozen=True)
class Budget:
    # A share of everyone, or with `is_count` a number of the people in the data.
    amount: Fraction
    is_count: bool = False

    def allows(self, counts: Counts, prevalence: float | None, slack: float = 0) -> Any:
        """Exact for Python's integers. `slack` forgives the rounding in sums of weights."""
        most, of_every = self.amount.as_integer_ratio()
        if not self.is_count:
            counts = counts.at_prevalence(prevalence)
            most = most * counts.total
        return (counts.tp + counts.fp) * of_every <= (most * (1 + slack) if slack else most)

    def is_exceeded(self, curve: Curve, row: int, prevalence: float | None) -> bool:
        counts = Counts(curve.tp.item(row), curve.fp.item(row), curve.positives, curve.negatives)
        return not self.allows(counts, prevalence, ROUNDING if curve.is_weighted else 0)

    def laxest_row(self, curve: Curve, prevalence: float | None) -> int:
        """Equal scores are flagged together, so it may leave part of the budget unused."""
        rows = range(len(curve))
        return bisect_left(rows, True, key=lambda row: self.is_exceeded(curve, row, prevalence)) - 1
