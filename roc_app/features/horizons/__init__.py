"""A time to event: each score at each horizon, and its AUC over time."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Tab, Topic
from roc_app.features.horizons.charts import OVER_TIME, PR_AT_EACH, ROC_AT_EACH
from roc_app.features.horizons.differences import Differences
from roc_app.features.horizons.result import Horizons

HORIZONS_TAB = Tab("horizons", "Horizons")
FEATURE = Feature(
    Horizons,
    tab=HORIZONS_TAB,
    charts=(OVER_TIME, ROC_AT_EACH, PR_AT_EACH),
    chart_tabs=(
        ChartTab("Over time", (OVER_TIME,)),
        ChartTab("Horizons", (ROC_AT_EACH, PR_AT_EACH)),
    ),
    key_tables=1,
)
DIFFERENCES = Feature(Differences, tab=HORIZONS_TAB, topic=Topic.COMPARISONS)
