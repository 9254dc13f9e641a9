"""Each score in each subgroup: its cutoff, its gaps, its calibration, and its rivals."""

from roc_app.core.charts.scene import ChartTab
from roc_app.core.feature import Feature, Part, Tab, Topic
from roc_app.core.spec import GROUP, RULE_PER_GROUP
from roc_app.features.subgroups import charts, forests, risks
from roc_app.features.subgroups.gaps import SubgroupGaps
from roc_app.features.subgroups.result import Subgroups
from roc_app.features.subgroups.scores import ScoresInSubgroups
from roc_app.features.subgroups.strategy import Strategy
from roc_app.features.subgroups.targets import TargetsInSubgroups

__all__ = ["CALIBRATION", "FEATURE", "GAPS", "GROUP", "SCORES", "STRATEGY", "TARGETS", "Subgroups"]

_TAB = Tab("subgroups", "Subgroups", Part.COMPARISONS, announces=True)
FEATURE = Feature(
    Subgroups,
    options=(GROUP, RULE_PER_GROUP),
    tab=_TAB,
    charts=(charts.CURVES, forests.FOREST),
    chart_tabs=(ChartTab("Subgroups", (charts.CURVES, forests.FOREST), announces=True),),
    topic=Topic.SUBGROUPS,
    always_in_json=True,
    key_charts=(forests.SCORES, forests.FOREST),
)
STRATEGY = Feature(Strategy, tab=_TAB, topic=Topic.SUBGROUPS, key_tables=1)
GAPS = Feature(
    SubgroupGaps, tab=Tab("gaps", "Gaps between groups", Part.COMPARISONS), topic=Topic.SUBGROUPS
)
TARGETS = Feature(TargetsInSubgroups, topic=Topic.SUBGROUPS)
SCORES = Feature(
    ScoresInSubgroups,
    tab=Tab(forests.SCORES.key, "Scores by group", Part.COMPARISONS),
    charts=(forests.SCORES, forests.DIFFERENCES),
    chart_tabs=(ChartTab("Scores by group", (forests.SCORES, forests.DIFFERENCES)),),
    topic=Topic.SUBGROUPS,
)
CALIBRATION = Feature(
    risks.RisksInSubgroups,
    tab=Tab(risks.CHART.key, "Risks by group", Part.RISKS, when_empty="Only a risk is calibrated."),
    charts=(risks.CHART,),
    topic=Topic.SUBGROUPS,
    chart_tabs=(ChartTab("Risks by group", (risks.CHART,)),),
)
