"""The calibration plot, over a histogram of the risks."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core import formats, wording
from roc_app.core.charts.along_score import bars, cutoff_line, risk_axis
from roc_app.core.charts.curves import reference_line
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Ink,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Note,
    SeriesDash,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.charts.score_axis import ScoreAxis
from roc_app.core.marker import Marker
from roc_app.core.round_steps import round_step
from roc_app.features.calibration.result import Calibrations, OfRisks
from roc_app.stats.calibration import Calibration

# The histogram under the plot, in shares of the plot's height.
STRIP, STRIP_MIDDLE, TALLEST_BAR = 0.2, 0.11, 0.085


def _risk_axis(scene: Scene) -> ScoreAxis:
    """In the selected score's units, and long enough for every risk."""
    markers = scene.analysis.markers
    in_shares = [
        risk_axis(replace(scene, active=index)).high / (markers[index].risk_maximum or 1)
        for index in OfRisks(scene.findings).drawn(scene.active)
    ]
    return replace(risk_axis(scene), high=max(in_shares) * (scene.marker.risk_maximum or 1))


def _chart(scene: Scene) -> Chart:
    axis, marker, calibrations = _risk_axis(scene), scene.marker, Calibrations(scene.findings)
    found = {
        i: calibrations.of(scene.analysis.markers[i]) for i in calibrations.drawn(scene.active)
    }
    risk_maximum, is_alone = marker.risk_maximum or 1, len(found) == 1
    results = {index: result for index, result in found.items() if result}
    top = max([axis.high, *(risk_maximum * _highest_share(each) for each in results.values())])
    layers: list[Layer] = [reference_line([0, axis.high], [0, axis.high], mark=Mark.DIAGONAL)]
    if len(results) < len(found):
        layers.append(Note(0, top, "calculating…", "muted"))
    elif is_alone:
        layers += _one_score(results[scene.active], risk_maximum, top, scene.ink)
    else:
        layers += _several_scores(scene, results, top)
    unit = risk_unit(scene)
    whose = f": {scene.name(marker)}" if is_alone else f" (histogram: {marker.name})"
    observed = "Observed risk" if marker.cohort.timing else "Observed proportion"
    ticks = tuple((float(tick), f"{tick:.3g}") for tick in _round_ticks(top))
    return Chart(
        x=Axis(f"Predicted risk{unit}{whose}", 0, axis.high),
        y=Axis(f"{observed}{unit}", -STRIP * top, top, ticks),
        layers=layers + _histogram(marker, axis.high, top),
        tracks=[axis],
        square=True,
    )


def _highest_share(result: Calibration) -> float:
    groups = result.groups
    drawn = [groups.share, groups.high, *([result.smooth.share] if result.smooth else [])]
    return float(np.nanmax(np.concatenate(drawn)))


def _one_score(result: Calibration, risk_maximum: float, top: float, ink: Ink) -> list[Layer]:
    layers = _band(result, risk_maximum, top, ink)
    if smooth := result.smooth:
        label = LegendEntry("Smoothed", "slope", result.slope)
        layers.append(
            Line(smooth.risk * risk_maximum, smooth.share * risk_maximum, ink, label=label)
        )
    dots = _group_dots(result, risk_maximum, "text")
    labelled = replace(dots, label=LegendEntry("Groups of equal size"))
    return [*layers, *_group_intervals(result, risk_maximum, "text"), labelled]


def _several_scores(scene: Scene, results: dict[int, Calibration], top: float) -> list[Layer]:
    """Only the selected score has its intervals, which would otherwise hide the curves."""
    risk_maximum, selected = scene.marker.risk_maximum or 1, results[scene.active]
    layers = _band(selected, risk_maximum, top, scene.ink)
    layers += _group_intervals(selected, risk_maximum, scene.ink)
    for index, result in results.items():
        ink = scene.score_ink(index)
        label = LegendEntry(scene.name(scene.analysis.markers[index]), "slope", result.slope)
        dots = replace(_group_dots(result, risk_maximum, ink), shape=ink.shape, size=4)
        if smooth := result.smooth:
            x, y = smooth.risk * risk_maximum, smooth.share * risk_maximum
            layers += [Line(x, y, ink, SeriesDash(), label=label), dots]
        else:
            layers.append(replace(dots, label=label))
    return layers


def _band(result: Calibration, risk_maximum: float, top: float, ink: Ink) -> list[Layer]:
    smooth = result.smooth
    if smooth is None or np.isnan(smooth.low).all():
        return []
    high = (smooth.high * risk_maximum).clip(max=top)
    return [Area(smooth.risk * risk_maximum, smooth.low * risk_maximum, high, ink, mark=Mark.BAND)]


def _group_intervals(result: Calibration, risk_maximum: float, ink: Ink) -> list[Layer]:
    groups = result.groups
    return [
        Line([at, at], [low * risk_maximum, high * risk_maximum], ink, width=0.7)
        for at, low, high in zip(groups.risk * risk_maximum, groups.low, groups.high, strict=True)
    ]


def _group_dots(result: Calibration, risk_maximum: float, ink: Ink) -> Dots:
    return Dots(result.groups.risk * risk_maximum, result.groups.share * risk_maximum, ink, size=5)


def _round_ticks(top: float) -> Floats:
    # Just under six steps, so that there are six ticks at most.
    return np.arange(0, top * 1.001, round_step(top, 5.999))


def _histogram(marker: Marker, right: float, top: float) -> list[Layer]:
    """Positives above a line and negatives below it, under the plot."""
    curve, edges = marker.curve, np.linspace(right, 0, 61)
    rows = np.append(0, curve.rows_at(edges[1:]))
    positives = np.diff(curve.tp[rows]) / curve.positives
    negatives = np.diff(curve.fp[rows]) / curve.negatives
    scale = TALLEST_BAR * top / max(positives.max(), negatives.max())
    middle = -STRIP_MIDDLE * top
    # With follow-up time, each name ends in the horizon.
    longest = 28 if marker.cohort.timing else 14
    names = wording.class_names(marker.cohort)
    above = formats.elide(names.positive, longest)
    below = formats.elide(names.negative, longest)
    return [
        bars(edges[1:], edges[:-1], middle, positives * scale, "positive"),
        bars(edges[1:], edges[:-1], middle, -negatives * scale, "negative"),
        Note(right, middle, above, "positive", (-1, 1), keeps_height=True),
        Note(right, middle, below, "negative", (-1, -1), keeps_height=True),
    ]


def _marks(scene: Scene) -> list[Layer]:
    axis = _risk_axis(scene)
    return cutoff_line(scene, axis, -STRIP * axis.high, 0)


def about_cutoff_line(scene: Scene) -> str:
    analysis, index = scene.analysis, scene.active
    condition = wording.condition(scene.marker, analysis.cutoffs[index].value)
    return f"Cutoff: {condition} ({wording.origin(analysis, index, scene.terms)})."


def risk_unit(scene: Scene) -> str:
    """Ends the title of an axis of risks."""
    return " (%)" if scene.marker.risk_maximum == 100 else ""


def is_risk(scene: Scene) -> bool:
    """Whether the selected score can be judged as a predicted risk."""
    return scene.marker.risk_maximum is not None and Calibrations(scene.findings).is_available


CHART = ChartKind(
    key="calibration",
    title="Calibration",
    describe=_chart,
    marks=_marks,
    about_marks=about_cutoff_line,
    about_lines="Perfect calibration lies on the diagonal. The dots are groups of equal size, any "
    "band or bar is a CI, and the histograms give the predicted risks in each class.",
    applies=is_risk,
    report_figure="risks",
)
