"""The AUC over time, and a score's curves at each horizon."""

import math
from dataclasses import replace

from roc_app.core import wording
from roc_app.core.charts.along_time import horizon_handle
from roc_app.core.charts.curves import (
    common_cutoff_marks,
    pr_chart,
    reference_line,
    roc_chart,
)
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Plotted,
    Role,
    Series,
    SeriesDash,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.features.curves import pr_line
from roc_app.features.follow_up import censoring, has_several_horizons, timing_of
from roc_app.features.horizons.judging import at_each_horizon, auc_over_time
from roc_app.stats.estimate import Estimate

# With more scores, only the selected one has its band.
MOST_BANDS = 3


def _over_time(scene: Scene) -> Chart:
    timing, markers = timing_of(scene.analysis.cohort), scene.analysis.markers
    horizons = at_each_horizon(scene.findings)
    between = [auc_over_time(scene.findings, index) for index in range(len(markers))]
    end = float(censoring(scene.analysis.cohort.design).follow_up.ranked[0][-1])
    layers: list[Layer] = [reference_line([0, end], [0.5, 0.5])]
    lowest = 0.5
    for index, marker in enumerate(markers):
        ink = scene.score_ink(index)
        marked = {each.time: each.markers[index].result.auc for each in horizons}
        aucs = dict(sorted(((between[index] or {}) | marked).items()))
        if len(markers) <= MOST_BANDS or index == scene.active:
            layers.append(_band(aucs, ink))
        name = f"{scene.name(marker)}, {timing.text(horizons[0].time)}"
        label = LegendEntry(name, "AUC", marker.result.auc)
        layers.append(Line(list(aucs), _values(aucs), ink, SeriesDash(), label=label))
        layers.append(Dots(list(marked), _values(marked), ink))
        # The horizons have no say in the axis, so that it keeps still while one is dragged.
        drawn = (between[index] or marked).values()
        lowest = min([lowest, *(auc.low or auc.value or 0 for auc in drawn)])
    interval = wording.interval_name(scene.analysis.spec.settings)
    bottom = math.floor(10 * lowest) / 10
    ticks = tuple((tenths / 10, f"{tenths / 10:.1f}") for tenths in range(round(10 * bottom), 11))
    y = Axis(f"AUC ({interval})", bottom, 1, ticks)
    return Chart(
        x=Axis(timing.axis_title, 0, end),
        y=y,
        layers=layers,
        handle=horizon_handle(scene, y),
        is_waiting=None in between,
    )


def _values(aucs: dict[float, Estimate]) -> list[float]:
    return [math.nan if auc.value is None else auc.value for auc in aucs.values()]


def _band(aucs: dict[float, Estimate], ink: Series) -> Area:
    ends = {t: (a.low, a.high) for t, a in aucs.items() if a.low is not None and a.high is not None}
    lows = [low for low, _ in ends.values()]
    highs = [high for _, high in ends.values()]
    return Area(list(ends), lows, highs, ink, mark=Mark.BAND)


def _curves(scene: Scene) -> list[Plotted]:
    """The selected score's, from the earliest horizon."""
    name, timing = scene.name(scene.marker), timing_of(scene.analysis.cohort)
    horizons = sorted(at_each_horizon(scene.findings), key=lambda each: each.time)
    curves = []
    for number, horizon in enumerate(horizons):
        time = timing.text(horizon.time)
        ink = Series(Role.GROUP, number, time)
        curves.append(Plotted(f"{name}, {time}", horizon.markers[scene.active], ink))
    return curves


def _pr_at_each(scene: Scene) -> Chart:
    curves = _curves(scene)
    layers: list[Layer] = []
    for position, curve in enumerate(curves):
        prevalence = curve.marker.result.prevalence
        baseline = reference_line([0, 1], [prevalence, prevalence], mark=Mark.PREVALENCE)
        layers += [replace(baseline, ink=curve.ink), pr_line(scene, position, curve)]
    return pr_chart(scene, layers, curves)


def _has_several(scene: Scene) -> bool:
    return OVER_TIME.applies(scene) and has_several_horizons(scene.analysis.spec)


OVER_TIME = ChartKind(
    key="auc-over-time",
    title="AUC over time",
    describe=_over_time,
    applies=lambda scene: scene.analysis.cohort.timing is not None,
    report_figure="time",
)
ROC_AT_EACH = ChartKind(
    key="horizons",
    adds_data_name=True,
    title="ROC curves at each horizon",
    describe=lambda scene: roc_chart(scene, _curves(scene)),
    marks=lambda scene: common_cutoff_marks(scene, _curves(scene)),
    applies=_has_several,
    report_figure="horizons",
)
PR_AT_EACH = ChartKind(
    key="horizons-pr",
    adds_data_name=True,
    title="Precision-recall curves at each horizon",
    describe=_pr_at_each,
    applies=_has_several,
    report_figure="horizons",
)
