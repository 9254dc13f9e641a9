"""The cost or profit of a cutoff, however it was chosen, in the user's own unit."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Part, Tab, Topic
from roc_app.features.costs.charts import BY_CUTOFF, BY_SHARE
from roc_app.features.costs.result import CostsAtCutoffs

FEATURE = Feature(
    CostsAtCutoffs,
    tab=Tab("costs", "Costs", Part.RISKS),
    charts=(BY_CUTOFF, BY_SHARE),
    chart_tabs=(ChartTab("Costs", (BY_CUTOFF, BY_SHARE)),),
    topic=Topic.CUTOFFS,
    key_tables=1,
    key_charts=(BY_CUTOFF,),
)
