"""Charts for scores that are risks: calibration and decision curves."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roc_app.analysis import formats
from roc_app.analysis.marker import Marker
from roc_app.arrays import Floats
from roc_app.charts.by_score import bars, cutoff_line
from roc_app.charts.model import (
    Area,
    Axis,
    Chart,
    ChartKind,
    Dots,
    Ink,
    Layer,
    LegendEntry,
    Line,
    Note,
    Scene,
)
from roc_app.charts.palette import REFERENCE_DASH, dash_of
from roc_app.charts.score_axis import ScoreAxis
from roc_app.stats.counts import Counts
from roc_app.stats.decision import interventions_avoided, net_benefits

Benefit = Callable[[Counts, Any, float | None], Any]


def _is_risk(scene: Scene) -> bool:
    return scene.marker.certainty is not None


def _risk_axis(scene: Scene) -> ScoreAxis:
    """From zero to a round number past the highest risk, in the score's own units."""
    marker = scene.marker
    certainty = marker.certainty or 1
    step = 10 ** np.floor(np.log10(marker.extremes[1] / 2))
    top = min(float(np.ceil(marker.extremes[1] / step) * step), certainty)
    return ScoreAxis(scene.active, marker, None, 0, top)


def _calibration(scene: Scene) -> Chart:
    axis, marker, ink = _risk_axis(scene), scene.marker, scene.active
    certainty, result = marker.certainty or 1, scene.findings.calibration(marker)
    top = axis.high
    layers: list[Layer] = []
    if result is None:
        layers.append(Note(0, top, "calculating…", "muted"))
    else:
        groups = result.groups
        top = max(top, float(groups.high.max()) * certainty)
        if smooth := result.smooth:
            x, y, low, high = (
                v * certainty for v in (smooth.risk, smooth.share, smooth.low, smooth.high)
            )
            top = max(top, float(y.max()))
            layers += [
                Area(x, low, high.clip(max=top), ink),
                Line(x, y, ink, label=LegendEntry("Smoothed", "slope", result.slope)),
            ]
        x, y, low, high = (
            v * certainty for v in (groups.risk, groups.share, groups.low, groups.high)
        )
        layers += [
            Line([at] * 2, ends, "text", width=0.7) for at, *ends in zip(x, low, high, strict=True)
        ]
        layers.append(Dots(x, y, "text", size=5, label=LegendEntry("Groups of equal size")))
    layers.insert(0, Line([0, axis.high], [0, axis.high], "muted", REFERENCE_DASH, 0.8))
    unit = " (%)" * (certainty == 100)
    ticks = tuple((float(v), f"{v:.3g}") for v in _round_ticks(top))
    return Chart(
        x=Axis(f"Predicted risk{unit}: {scene.name(marker)}", 0, axis.high),
        y=Axis(f"Observed share{unit}", -0.2 * top, top, ticks),
        layers=layers + _risk_distribution(marker, axis, top),
        tracks=[axis],
        square=True,
    )


def _round_ticks(top: float) -> Floats:
    size = 10 ** np.floor(np.log10(top / 6))
    step = next(size * factor for factor in (1, 2, 5, 10) if top / (size * factor) < 6)
    return np.arange(0, top * 1.001, step)


def _risk_distribution(marker: Marker, axis: ScoreAxis, top: float) -> list[Layer]:
    """Positives above a line and negatives below it, under the plot."""
    curve, edges = marker.curve, np.linspace(axis.high, 0, 61)
    rows = np.append(0, curve.rows_at(edges[1:]))
    classes: list[tuple[Floats, Ink]] = [
        (np.diff(curve.tp[rows]) / curve.positives, "positive"),
        (-np.diff(curve.fp[rows]) / curve.negatives, "negative"),
    ]
    scale = 0.085 * top / max(np.abs(shares).max() for shares, _ in classes)
    layers: list[Layer] = [
        bars(edges[1:], edges[:-1], -0.11 * top, shares * scale, ink) for shares, ink in classes
    ]
    names = (marker.cohort.positive_name, marker.cohort.negative_name)
    return layers + [
        Note(axis.high, -0.11 * top, formats.elide(name, 14), ink, (-1, side), keeps_height=True)
        for name, (_, ink), side in zip(names, classes, (1, -1), strict=True)
    ]


def _benefit_lines(scene: Scene, benefit: Benefit, scale: float) -> tuple[Floats, list[Line]]:
    """The thresholds as shares, and a line for each score that is a risk."""
    axis, certainty = _risk_axis(scene), scene.marker.certainty or 1
    low, high = np.clip(
        scene.zoom or (0, axis.high), axis.high / 400, min(axis.high, 0.99 * certainty)
    )
    x = np.linspace(low, high, 400)
    lines = []
    for ink, marker in enumerate(scene.analysis.markers):
        if marker.certainty is not None:
            counts = marker.curve.counts(marker.curve.rows_at(x * (marker.certainty / certainty)))
            y = scale * benefit(counts, x / certainty, scene.findings.settings.prevalence)
            lines.append(Line(x, y, ink, dash_of(ink), label=LegendEntry(scene.name(marker))))
    return x / certainty, lines


def _threshold_chart(scene: Scene, y: Axis, lines: list[Line]) -> Chart:
    axis = _risk_axis(scene)
    x = Axis("Threshold risk" + " (%)" * (scene.marker.certainty == 100), 0, axis.high)
    return Chart(x=x, y=y, layers=[*lines], tracks=[axis], square=True)


def _benefit_axis(scene: Scene) -> Axis:
    prevalence = scene.marker.result.prevalence
    return Axis("Net benefit", -0.15 * prevalence, 1.1 * prevalence)


def _decision(scene: Scene) -> Chart:
    thresholds, lines = _benefit_lines(scene, net_benefits, 1)
    everyone = net_benefits(
        scene.marker.curve.counts(-1), thresholds, scene.findings.settings.prevalence
    )
    x = thresholds * (scene.marker.certainty or 1)
    lines.append(Line(x, everyone, "muted", REFERENCE_DASH, 1, LegendEntry("Treat all")))
    lines.append(Line(x, 0 * x, "muted", 0, 1, LegendEntry("Treat none")))
    return _threshold_chart(scene, _benefit_axis(scene), lines)


def _avoided(scene: Scene) -> Chart:
    _, lines = _benefit_lines(scene, interventions_avoided, 100)
    return _threshold_chart(scene, Axis("Net interventions avoided per 100", 0, 100), lines)


def _threshold(scene: Scene, low: float, high: float) -> list[Layer]:
    return cutoff_line(scene, low, high, _risk_axis(scene))


CALIBRATION = ChartKind(
    key="calibration",
    title="Calibration",
    build=_calibration,
    marks=lambda scene: _threshold(scene, -0.2 * _risk_axis(scene).high, 0),
    applies=_is_risk,
)
DECISION = ChartKind(
    key="decision",
    title="Decision curve",
    build=_decision,
    marks=lambda scene: _threshold(scene, _benefit_axis(scene).low, _benefit_axis(scene).high),
    applies=_is_risk,
)
AVOIDED = ChartKind(
    key="avoided",
    title="Interventions avoided",
    build=_avoided,
    marks=lambda scene: _threshold(scene, 0, 100),
    applies=_is_risk,
)
