"""Scores set against each other, on the people who have both."""

from roc_app.core.feature import Feature, Part, Tab, Topic
from roc_app.features.comparison.pair_tests import ADDED_VALUE_TABLE, MARGIN, REFERENCE
from roc_app.features.comparison.result import (
    AUC_TABLE,
    MOST_PAIRS_IN_TEXT,
    NOT_TESTED,
    Comparisons,
)

__all__ = [
    "ADDED_VALUE_TABLE",
    "AUC_TABLE",
    "COMPARISONS_TAB",
    "FEATURE",
    "MARGIN",
    "MOST_PAIRS_IN_TEXT",
    "NOT_TESTED",
    "REFERENCE",
    "Comparisons",
]

COMPARISONS_TAB = Tab("comparisons", "Scores compared", Part.COMPARISONS)
FEATURE = Feature(
    Comparisons,
    options=(REFERENCE, MARGIN),
    tab=COMPARISONS_TAB,
    topic=Topic.COMPARISONS,
    always_in_json=True,
)
