"""Cross-validation folds that a column gives: each fold's curve, and their mean."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Part, Samples, Tab, Topic
from roc_app.features.folds.assignment import FOLD, REPEAT, has_folds
from roc_app.features.folds.chart import CHART
from roc_app.features.folds.result import Folds

__all__ = ["FEATURE", "FOLD", "has_folds"]

FEATURE = Feature(
    Folds,
    options=(FOLD, REPEAT),
    tab=Tab("folds", "Folds", Part.MODELS, announces=True),
    charts=(CHART,),
    chart_tabs=(ChartTab("Folds", (CHART,), announces=True),),
    topic=Topic.VALIDATION,
    samples=Samples.DEVELOPMENT,
    key_tables=1,
    key_charts=(CHART,),
)
