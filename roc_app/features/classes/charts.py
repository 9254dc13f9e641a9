"""The classes' ROC and precision-recall curves, and their averages."""

from collections.abc import Callable
from dataclasses import replace

from roc_app.core import formats, wording
from roc_app.core.charts.curves import (
    pr_chart,
    pr_points,
    reference_line,
    roc_chart,
    roc_points,
    series,
)
from roc_app.core.charts.description import (
    Chart,
    Layer,
    LegendEntry,
    Line,
    Plotted,
    Points,
    Role,
    Series,
)
from roc_app.core.charts.palette import DOTTED
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.charts.thinning import CurveTrack
from roc_app.features.classes.judging import JudgedClasses
from roc_app.features.classes.result import AVERAGES_PANEL, EACH_PANEL, Classes
from roc_app.features.curves import pr_line
from roc_app.stats.multiclass.averages import Path

# With more classes than a legend can hold, it names only a few: those with the lowest AUCs.
MOST_NAMED, WORST_NAMED = 10, 5


def _classes(scene: Scene) -> JudgedClasses:
    return Classes(scene.findings).classes


def _named(scene: Scene) -> list[Plotted]:
    named = list(_classes(scene).markers.items())
    if len(named) > MOST_NAMED:
        named = sorted(named, key=lambda pair: float(pair[1].result.auc))[:WORST_NAMED]
    return [
        Plotted(name, marker, Series(Role.GROUP, number, marker.cohort.positive_levels[0]))
        for number, (name, marker) in enumerate(named)
    ]


def _unnamed(scene: Scene, points: Points, *, steps: bool = False) -> list[Layer]:
    """Thin grey curves, which share one entry in the legend."""
    named = {curve.name for curve in _named(scene)}
    others = [marker for name, marker in _classes(scene).markers.items() if name not in named]
    label = LegendEntry(f"The other {len(others)} classes")
    layers: list[Layer] = []
    for marker in others:
        layer = series(scene, CurveTrack.of(0, marker, points, scene.zoom), label, steps=steps)
        if isinstance(layer, Line):
            layer = replace(layer, width=0.4)
        layers.append(replace(layer, ink="muted", label=None if layers else label))
    return layers


def _each_roc(scene: Scene) -> Chart:
    chart = roc_chart(scene, _named(scene))
    return replace(chart, layers=_unnamed(scene, roc_points) + chart.layers)


def _each_pr(scene: Scene) -> Chart:
    named = _named(scene)
    layers = _unnamed(scene, pr_points, steps=True)
    for position, curve in enumerate(named):
        layers.append(Line([0, 1], [curve.marker.curve.prevalence] * 2, curve.ink, DOTTED, 0.7))
        layers.append(pr_line(scene, position, curve))
    return pr_chart(scene, layers, named)


def _average_line(position: int, path: Path, label: LegendEntry) -> Line:
    """In no class's colour."""
    x, y = path
    return Line(x, y, "muted" if position else "text", position, label=label)


def _average_roc(scene: Scene) -> Chart:
    chart = roc_chart(scene, [])
    lines: list[Layer] = [
        _average_line(position, average.roc, LegendEntry(name, "AUC", average.auc))
        for position, (name, average) in enumerate(_classes(scene).averages.items())
    ]
    return replace(chart, layers=chart.layers + lines)


def _average_pr(scene: Scene) -> Chart:
    classes = _classes(scene)
    baseline = 1 / len(classes.markers)
    layers: list[Layer] = [
        _average_line(position, average.pr, LegendEntry(name, "AP", average.average_precision))
        for position, (name, average) in enumerate(classes.averages.items())
    ]
    layers.append(reference_line([0, 1], [baseline] * 2, f"Baseline {formats.percent(baseline)}"))
    return pr_chart(scene, layers, [])


def _roc_caption(scene: Scene) -> str:
    classes, cohort = _classes(scene), scene.analysis.cohort
    sentences = [
        f"Each class of {cohort.outcome} is set against the rest "
        f"({cohort.person_noun.counted(classes.size)}).",
        "The macro average weighs each class alike.",
    ]
    if classes.micro:
        sentences.append(f"The micro average weighs each {cohort.row_noun.one} alike.")
    if len(classes.markers) > MOST_NAMED:
        sentences.append("Only the classes with the lowest AUCs are named.")
    sentences.append(wording.interval_note(cohort, scene.analysis.spec.settings))
    return " ".join(sentences)


def _pr_caption(scene: Scene) -> str:
    settings = scene.analysis.spec.settings
    return (
        f"AP: average precision, with its {wording.interval_name(settings)}, of each class of "
        f"{scene.analysis.cohort.outcome} against the rest. A level line is the precision of a "
        "guess: for a class, its prevalence."
    )


def _kind(key: str, title: str, describe: Callable[[Scene], Chart], *, is_pr: bool) -> ChartKind:
    return ChartKind(
        key=key,
        title=title,
        describe=describe,
        applies=lambda scene: Classes(scene.findings).applies(),
        caption=_pr_caption if is_pr else _roc_caption,
        report_figure="class-pr" if is_pr else "classes",
        adds_data_name=True,
    )


ROC_CHARTS = (
    _kind(AVERAGES_PANEL, "Averaged ROC curves", _average_roc, is_pr=False),
    _kind(EACH_PANEL, "Each class against the rest", _each_roc, is_pr=False),
)
PR_CHARTS = (
    _kind("class-pr-averages", "Averaged precision-recall curves", _average_pr, is_pr=True),
    _kind("class-pr", "Each class’s precision-recall curve", _each_pr, is_pr=True),
)
