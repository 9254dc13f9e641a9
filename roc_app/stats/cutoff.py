"""One cutoff with all that it gives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roc_app.arrays import Total
from roc_app.stats.counts import CELLS, Counts, short_total
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.near_cutoff import allowing_for_choice
from roc_app.stats.optimism import Corrected, correct
from roc_app.stats.optimum import Optimum
from roc_app.stats.settings import Settings

# J, and the same on another scale. Choosing a cutoff flatters both of its terms at once.
SUMS_OF_RATES = ("youden", "balanced_accuracy")


@dataclass(frozen=True, eq=False, repr=False)
class Cutoff(Measured):
    """Each measure is an attribute: `cutoff.sensitivity.value`, `cutoff.ppv.low`."""

    curve: Curve
    settings: Settings
    # None flags nobody.
    value: float | None
    # How a rule chose it, if one did.
    optimum: Optimum | None = None

    @cached_property
    def row(self) -> int:
        return self.curve.row_at(self.value)

    @property
    def operator(self) -> str:
        return self.curve.operator

    @property
    def tp(self) -> Total:
        return self.curve.tp.item(self.row)

    @property
    def fp(self) -> Total:
        return self.curve.fp.item(self.row)

    @property
    def fn(self) -> Total:
        return self.curve.positives - self.tp

    @property
    def tn(self) -> Total:
        return self.curve.negatives - self.fp

    @property
    def observed(self) -> Counts:
        """The 2x2 table of the rows themselves, without their sampling or censoring weights."""
        curve = self.curve.unweighted
        return Counts(curve.tp.item(self.row), curve.fp.item(self.row), *curve.sizes)

    @property
    def ties(self) -> list[float]:
        """Every cutoff that the rule finds equally good, strictest first."""
        rows = self.optimum.rows if self.optimum else np.empty(0, dtype=np.int64)
        ties: list[float] = self.curve.thresholds(rows[rows > 0]).tolist()
        return ties

    @property
    def target_met(self) -> bool | None:
        """None where no rule set a target."""
        if self.optimum is None or self.optimum.goal.rule.reached is None:
            return None
        return self.optimum.met

    @cached_property
    def corrected(self) -> Corrected | None:
        """Resampled on first use. None for a cutoff that no rule chose."""
        return correct(self.curve, self.optimum, self.settings) if self.optimum else None

    def _work_out(self, key: str) -> Estimate:
        counts = self.curve.counts(self.row)
        if key in SUMS_OF_RATES and self.optimum and self.curve.is_graded:
            counts = allowing_for_choice(counts, self.settings)
        return MEASURES[key].estimate(counts, self.settings)

    def __repr__(self) -> str:
        cells = ", ".join(f"{cell}={short_total(getattr(self, cell))}" for cell in CELLS)
        return f"Cutoff({self.operator} {self.value}, {cells})"
