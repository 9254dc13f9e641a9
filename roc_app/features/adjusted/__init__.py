"""The ROC curve adjusted for a covariate: each positive against negatives like it."""

from roc_app.core.feature import Feature, Tab
from roc_app.features.adjusted.covariate import ADJUST_AS, ADJUST_FOR
from roc_app.features.adjusted.result import AdjustedCurves

__all__ = ["ADJUST_FOR", "FEATURE"]

FEATURE = Feature(
    AdjustedCurves,
    options=(ADJUST_FOR, ADJUST_AS),
    tab=Tab("adjusted", "Adjusted curve", announces=True),
    key_tables=1,
)
