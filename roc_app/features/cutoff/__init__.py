"""The cutoff: its 2x2 table, its measures, how it was chosen and how far it can be trusted."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Tab, Topic
from roc_app.features.cutoff.charts import METRICS_BY_CUTOFF, STABILITY
from roc_app.features.cutoff.result import Cutoffs

FEATURE = Feature(
    Cutoffs,
    tab=Tab("cutoff", "At the cutoff"),
    charts=(METRICS_BY_CUTOFF, STABILITY),
    chart_tabs=(ChartTab("Metrics by cutoff", (METRICS_BY_CUTOFF,), strips=(STABILITY,)),),
    topic=Topic.CUTOFFS,
    key_tables=1,
)
