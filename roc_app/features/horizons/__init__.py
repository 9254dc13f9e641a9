"""A time to event: each score at each horizon, and its AUC over time."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Tab
from roc_app.features.horizons.charts import OVER_TIME, PR_AT_EACH, ROC_AT_EACH
from roc_app.features.horizons.result import Horizons

FEATURE = Feature(
    Horizons,
    tab=Tab("horizons", "Horizons"),
    charts=(OVER_TIME, ROC_AT_EACH, PR_AT_EACH),
    chart_tabs=(
        ChartTab("Over time", (OVER_TIME,)),
        ChartTab("Horizons", (ROC_AT_EACH, PR_AT_EACH)),
    ),
)
