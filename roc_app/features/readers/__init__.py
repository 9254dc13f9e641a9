"""Reader studies with a row for each reading."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.designs.readers import SHOWN_MODALITY
from roc_app.core.feature import Feature, Tab
from roc_app.features.comparison import MARGIN
from roc_app.features.readers.charts import AUCS, CURVES
from roc_app.features.readers.result import ReaderStudy

FEATURE = Feature(
    ReaderStudy,
    options=(SHOWN_MODALITY, MARGIN),
    tab=Tab("readers", "Readers", announces=True),
    charts=(CURVES, AUCS),
    chart_tabs=(ChartTab("Readers", (CURVES, AUCS)),),
    # The main table has each reader already.
    key_tables=3,
    key_charts=(CURVES,),
)
