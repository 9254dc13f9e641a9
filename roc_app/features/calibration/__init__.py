"""Whether the scores that are predicted risks match what happened."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Topic
from roc_app.features.calibration.chart import CHART
from roc_app.features.calibration.result import CALIBRATION_TAB, Calibrations

FEATURE = Feature(
    Calibrations,
    tab=CALIBRATION_TAB,
    topic=Topic.RISKS,
    charts=(CHART,),
    chart_tabs=(ChartTab("Calibration", (CHART,)),),
    key_tables=1,
    key_charts=(CHART,),
)
