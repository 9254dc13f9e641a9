"""What became of those on each side of the cutoff, and in each zone, over the follow-up."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Tab, Topic
from roc_app.features.curves import ROC
from roc_app.features.survival.charts import BY_SIDE, BY_ZONE
from roc_app.features.survival.result import Survival

FEATURE = Feature(
    Survival,
    tab=Tab("survival", "Survival"),
    charts=(BY_SIDE, BY_ZONE),
    # The ROC curve is there to drag the cutoff and the zones on.
    chart_tabs=(ChartTab("Survival", (BY_SIDE, ROC)), ChartTab("By zone", (BY_ZONE, ROC))),
    topic=Topic.RISKS,
    key_tables=1,
    key_charts=(BY_SIDE,),
)
