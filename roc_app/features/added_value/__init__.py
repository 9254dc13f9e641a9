"""Models set against each other: what one adds to another."""

from roc_app.core.feature import Feature, Topic
from roc_app.features.added_value.measuring import RISK_CATEGORIES
from roc_app.features.added_value.result import AddedValue
from roc_app.features.model import MODELS_TAB

FEATURE = Feature(
    AddedValue, options=(RISK_CATEGORIES,), tab=MODELS_TAB, topic=Topic.COMPARISONS, key_tables=1
)
