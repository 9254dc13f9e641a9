"""The interval of an AUC of pooled cross-validated predictions.

DeLong's variance takes the predictions as given. But each row also helps to predict the others,
which doubles the variance of a model that knows nothing. Pooling also reads low, since a fold
whose cases score high leaves the fit that judges it with the weaker ones.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roc_app.stats.auc_interval import CHANCE_VARIANCE, Spread, auc_with_interval
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings

# The added variance has halved this many standard errors from chance. Found by simulation.
HALF_WAY = 3


class Folding(NamedTuple):
    """How a score's values were made. The default is a score that was measured."""

    is_cross_validated: bool = False
    # More than 1 where the folds picked different predictors.
    variance_factor: float = 1

    def allowed_for(self, auc: Estimate, spread: Spread, settings: Settings) -> Estimate:
        """For any statistic on the AUC's scale, whose `spread` takes the values as given."""
        if self.variance_factor != 1:
            auc = _with_error(float(auc), spread.se * self.variance_factor**0.5, spread, settings)
        if self.is_cross_validated and settings.is_guarded:
            auc = _widened(auc, spread, settings)
        return auc


def _with_error(auc: float, se: float, spread: Spread, settings: Settings) -> Estimate:
    return auc_with_interval(auc, spread._replace(se=se), settings)


def _widened(auc: Estimate, spread: Spread, settings: Settings) -> Estimate:
    if auc.low is None or auc.high is None or auc.p is None:
        return auc
    value = float(auc)
    # A fitted model is not worse than chance by more than luck, however low the folds read.
    at_least_chance = max(value, 0.5)
    size = float(spread.smaller_class)
    z = (at_least_chance - 0.5) / np.sqrt(CHANCE_VARIANCE / size)
    wider_se = spread.se * np.sqrt(1 + 1 / (1 + (z / HALF_WAY) ** 2))
    lower = _with_error(value, wider_se, spread, settings)
    upper = _with_error(at_least_chance, wider_se, spread, settings)
    if lower.low is None or lower.p is None or upper.high is None:
        return auc
    return replace(
        auc,
        low=min(auc.low, lower.low),
        high=min(max(auc.high, upper.high + 0.5 / size), 1.0),
        p=max(auc.p, lower.p) if value > 0.5 else 1.0,
    )


UNFOLDED = Folding()
