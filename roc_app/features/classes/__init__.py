"""An outcome with three or more classes, each with a column of probabilities."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import EVERY_TABLE, Feature, Tab, Topic
from roc_app.features.classes.charts import PR_CHARTS, ROC_CHARTS
from roc_app.features.classes.judging import CLASSES, MAX_CLASSES, SAME_SCALE
from roc_app.features.classes.result import Classes

__all__ = ["CLASSES", "FEATURE", "MAX_CLASSES", "SAME_SCALE"]

FEATURE = Feature(
    Classes,
    options=(CLASSES, SAME_SCALE),
    # With the key of the first chart, it opens together with that chart's tab.
    tab=Tab(ROC_CHARTS[0].key, "Classes", announces=True),
    charts=(*ROC_CHARTS, *PR_CHARTS),
    chart_tabs=(ChartTab("Classes", ROC_CHARTS, announces=True), ChartTab("Class PR", PR_CHARTS)),
    topic=Topic.OVERALL,
    key_tables=EVERY_TABLE,
)
