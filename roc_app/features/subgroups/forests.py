"""Forest plots with a row for each subgroup: of AUCs, and of their differences."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from roc_app.core import formats, wording
from roc_app.core.charts.curves import reference_line
from roc_app.core.charts.description import (
    Axis,
    Chart,
    Dots,
    Ink,
    Layer,
    LegendEntry,
    Line,
    Note,
    Series,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.spec import GROUP
from roc_app.features.comparison import Comparisons
from roc_app.features.subgroups.charts import CURVES, curves_of
from roc_app.features.subgroups.result import NO_AREA, Subgroups
from roc_app.features.subgroups.scores import ScoresInSubgroups
from roc_app.stats.estimate import Estimate

# Past this many estimates, a plot has no room for their numbers, and then for their intervals.
MOST_LABELLED = 10
MOST_INTERVALS = 90
# How much of a row's height its series share.
ROW_HEIGHT = 0.7
ALL = "All"


class _Estimates(NamedTuple):
    name: str
    ink: Series
    # One for each row.
    estimates: Sequence[Estimate]


def _aucs_of_one_score(scene: Scene) -> Chart:
    named = Subgroups(scene.findings).curves(scene.active)
    rows = [(name, marker.result.auc) for name, marker in (*named, (ALL, scene.marker))]
    curves = curves_of(scene)
    x = _auc_axis(f"AUC of {scene.name(scene.marker)}", [auc for _, auc in rows])
    layers: list[Layer] = []
    for place, (_, auc) in enumerate(rows):
        is_all = place == len(rows) - 1
        ink: Ink = "text" if is_all else curves[place].ink
        layers += _interval(auc, -place, ink)
        layers.append(Dots([float(auc)], [-place], ink, "d" if is_all else "s"))
        if len(rows) <= MOST_LABELLED:
            layers.append(_figures(auc, -place, x))
    return _forest(scene, [name for name, _ in rows], _with_interval_name(scene, x), 0.5, layers)


def _aucs_of_each_score(scene: Scene) -> Chart:
    scores, series = ScoresInSubgroups(scene.findings), []
    for index, marker in enumerate(scene.analysis.markers):
        aucs = [
            group.marker.result.auc if group.marker else NO_AREA for group in scores.groups(index)
        ]
        series.append(
            _Estimates(scene.name(marker), scene.score_ink(index), [*aucs, marker.result.auc])
        )
    aucs = [auc for one in series for auc in one.estimates]
    return _forest_of_series(scene, series, _auc_axis("AUC", aucs), 0.5)


def _differences(scene: Scene) -> Chart:
    """Of the pairs that the selected score is in, each in the colour of the other score."""
    scores, series = ScoresInSubgroups(scene.findings), []
    contests, of_all = scores.contests(), Comparisons(scene.findings).pairs()
    for contest, overall in zip(contests, of_all, strict=False):
        if scene.active in (contest.a, contest.b):
            other = contest.b if scene.active == contest.a else contest.a
            gaps = [pair.difference for pair in (*contest.comparisons, overall)]
            series.append(_Estimates(scores.label(contest), scene.score_ink(other), gaps))
    ends = _ends([gap for one in series for gap in one.estimates])
    reach = math.ceil(20 * max([0.05, *map(abs, ends)])) / 20
    name = f"AUC of {series[0].name}" if len(series) == 1 else "Difference in AUC"
    if any(map(scene.analysis.is_picked, scene.analysis.markers)):
        name += ", apparent"
    x = Axis(name, -reach, reach)
    return replace(_forest_of_series(scene, series, x, 0), is_waiting=not series)


def _forest_of_series(scene: Scene, series: list[_Estimates], x: Axis, reference: float) -> Chart:
    names = [*ScoresInSubgroups(scene.findings).names, ALL]
    estimates = len(series) * len(names)
    layers: list[Layer] = []
    for position, one in enumerate(series):
        drop = ROW_HEIGHT * ((position + 0.5) / len(series) - 0.5)
        drawn = [(-row - drop, e) for row, e in enumerate(one.estimates) if e.value is not None]
        for height, estimate in drawn if estimates <= MOST_INTERVALS else ():
            layers += _interval(estimate, height, one.ink)
            if len(series) == 1 and estimates <= MOST_LABELLED:
                layers.append(_figures(estimate, height, x))
        values, heights = [float(e) for _, e in drawn], [height for height, _ in drawn]
        label = LegendEntry(one.name) if len(series) > 1 else None
        size = 6 if estimates <= MOST_INTERVALS else 3
        layers.append(Dots(values, heights, one.ink, "sod"[position % 3], size, label=label))
    if estimates <= MOST_INTERVALS:
        x = _with_interval_name(scene, x)
    return _forest(scene, names, x, reference, layers)


def _forest(
    scene: Scene, names: list[str], x: Axis, reference: float, layers: list[Layer]
) -> Chart:
    bottom, top = 0.4 - len(names), 0.8
    ticks = tuple((-place, formats.elide(name, 18)) for place, name in enumerate(names))
    return Chart(
        x=x,
        y=Axis(str(scene.analysis.spec.get(GROUP)), bottom, top, ticks, write=None),
        layers=[reference_line([reference, reference], [bottom, top]), *layers],
    )


def _auc_axis(name: str, aucs: list[Estimate]) -> Axis:
    return Axis(name, min(0.5, int(10 * min(_ends(aucs))) / 10))


def _with_interval_name(scene: Scene, x: Axis) -> Axis:
    return replace(x, label=f"{x.label} ({wording.interval_name(scene.analysis.spec.settings)})")


def _ends(estimates: list[Estimate]) -> list[float]:
    return [end for one in estimates for end in (one.low, one.value, one.high) if end is not None]


def _interval(estimate: Estimate, height: float, ink: Ink) -> list[Layer]:
    if estimate.low is None or estimate.high is None:
        return []
    return [Line([estimate.low, estimate.high], [height, height], ink)]


def _figures(estimate: Estimate, height: float, x: Axis) -> Note:
    across = (float(estimate) - x.low) / (x.high - x.low)
    inwards = 0
    if across < 0.25:
        inwards = 1
    elif across > 0.75:
        inwards = -1
    text = formats.with_interval(estimate)
    return Note(float(estimate), height, text, side=(inwards, 1), keeps_height=True)


FOREST = ChartKind(
    key="forest",
    title="Forest plot of subgroups",
    describe=_aucs_of_one_score,
    applies=CURVES.applies,
    count=CURVES.count,
    report_figure="subgroups",
)
SCORES = ChartKind(
    key="subgroup-scores",
    title="AUC of each score in each subgroup",
    describe=_aucs_of_each_score,
    applies=lambda scene: ScoresInSubgroups(scene.findings).applies(),
    report_figure="subgroup scores",
)
DIFFERENCES = ChartKind(
    key="subgroup-differences",
    adds_data_name=True,
    title="Differences in AUC within each subgroup",
    describe=_differences,
    applies=SCORES.applies,
    report_figure="subgroup scores",
)
