"""The guard of a difference between two AUCs of the same people.

A score that looks nearly perfect in a small sample adds almost nothing to DeLong's variance, and
the paired test then finds a difference between equal AUCs in up to a quarter of samples. So no AUC
is taken to be surely higher than the lower limit that a perfect one would have.
"""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.stats.auc_interval import CHANCE_VARIANCE, reach_towards_chance
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, upper_tail
from roc_app.stats.settings import Settings

# The method of a difference that the guard changed.
GUARDED = "guarded"


@dataclass(frozen=True)
class PairGuard:
    auc_a: float
    auc_b: float
    # The smaller class's effective size.
    size: float
    degrees_of_freedom: float

    def widen(self, difference: Estimate, settings: Settings) -> Estimate:
        """DeLong's interval and test of A − B, which most samples leave as they are."""
        if difference.low is None or difference.high is None or difference.p is None:
            return difference
        critical = critical_value(settings, self.degrees_of_freedom)
        ceiling = 1 - float(reach_towards_chance(0.5, 0.0, self.size, critical))
        reverse = replace(self, auc_a=self.auc_b, auc_b=self.auc_a)
        leader = self if self.auc_a > self.auc_b else reverse
        widened = replace(
            difference,
            low=min(difference.low, self._surely_ahead_by(ceiling)),
            high=max(difference.high, -reverse._surely_ahead_by(ceiling)),
            p=max(difference.p, 2 * leader.p_of_exceeding(0)),
        )
        return difference if widened == difference else replace(widened, method=GUARDED)

    def _surely_ahead_by(self, ceiling: float) -> float:
        """At most. An AUC near 0 is as unsure as one near 1."""
        return min(ceiling - self.auc_b, self.auc_a - (1 - ceiling))

    def p_of_exceeding(self, difference: float) -> float:
        """The least one-sided p that a test of A − B > `difference` may have."""
        shortfall = min(1 - self.auc_b, self.auc_a) - difference
        if shortfall <= 0:
            return 0.5
        # A perfect AUC falls that far if this share of the class scores at chance.
        share = min(2 * shortfall, 1)
        variance = (share * CHANCE_VARIANCE + share * (1 - share) / 4) / self.size
        return float(upper_tail(shortfall / np.sqrt(variance), self.degrees_of_freedom))
