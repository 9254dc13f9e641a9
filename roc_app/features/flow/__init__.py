"""The flow diagram that STARD asks for: the rows of the file, and what became of them."""

from roc_app.core.charts.description import Axis, Chart
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.feature import Feature, Result
from roc_app.core.formats import left_to_right
from roc_app.data.words import count_of
from roc_app.features.classes.judging import CLASSES
from roc_app.features.flow.boxes import flow_diagram

# One for each score in each set of data. More would not fit a page.
MOST_BRANCHES = 4


def _scores_shown(scene: Scene) -> list[int]:
    if len(scene.analysis.all_markers) > MOST_BRANCHES:
        return [scene.active]
    return list(range(len(scene.analysis.markers)))


def _chart(scene: Scene) -> Chart:
    diagram = flow_diagram(scene.analysis, _scores_shown(scene), scene.terms)
    return Chart(x=Axis(""), y=Axis(""), layers=[], diagram=diagram)


def _caption(scene: Scene) -> str:
    analysis = scene.analysis
    sentences = []
    if len(_scores_shown(scene)) < len(analysis.markers):
        name = left_to_right(scene.marker.name)
        sentences.append(f"Of the {len(analysis.markers)} scores, only {name} is shown.")
    elif len(analysis.markers) > 1:
        sentences.append("Each score’s branch starts from all those in the box above it.")
    if panel := scene.marker.result.panel:
        sentences.append(f"The readings of {count_of(len(panel.readers), 'reader')} are pooled.")
    if scene.marker.curve.is_weighted:
        sentences.append("Counts are as observed, without weights.")
    return " ".join(sentences)


CHART = ChartKind(
    key="flow",
    title="Flow diagram",
    describe=_chart,
    # With three or more classes, no one test is positive or negative.
    applies=lambda scene: not scene.analysis.spec.get(CLASSES),
    caption=_caption,
    report_figure="flow",
    is_wide=True,
    shows_both=True,
)
FEATURE = Feature(Result, charts=(CHART,), key_charts=(CHART,))
