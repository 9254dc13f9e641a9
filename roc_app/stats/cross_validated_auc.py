"""The interval of an AUC of pooled cross-validated predictions.

DeLong's variance takes the predictions as given. But each row also helps to predict the others,
which doubles the variance of a model that knows nothing. Pooling also reads low, since a fold
whose cases score high leaves the fit that judges it with the weaker ones.
"""

from dataclasses import replace

import numpy as np

from roc_app.stats.auc_interval import CHANCE_VARIANCE
from roc_app.stats.curve import Curve
from roc_app.stats.delong import auc_at, effective_sizes
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings

# The added variance has halved this many standard errors from chance. Found by simulation.
HALF_WAY = 3


def allow_for_folds(auc: Estimate, se: float, curve: Curve, settings: Settings) -> Estimate:
    """Widens the interval of `auc`, whose DeLong's standard error is `se`."""
    if auc.low is None or auc.high is None or auc.p is None:
        return auc
    value = float(auc)
    # A fitted model is not worse than chance by more than luck, however low the folds read.
    at_least_chance = max(value, 0.5)
    size = float(np.min(effective_sizes(curve)))
    z = (at_least_chance - 0.5) / np.sqrt(CHANCE_VARIANCE / size)
    wider_se = se * np.sqrt(1 + 1 / (1 + (z / HALF_WAY) ** 2))
    lower = auc_at(value, wider_se, curve, settings)
    upper = auc_at(at_least_chance, wider_se, curve, settings)
    if lower.low is None or lower.p is None or upper.high is None:
        return auc
    return replace(
        auc,
        low=min(auc.low, lower.low),
        high=min(max(auc.high, upper.high + 0.5 / size), 1.0),
        p=max(auc.p, lower.p) if value > 0.5 else 1.0,
    )
