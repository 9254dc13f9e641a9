"""The cumulative gains and lift charts."""

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import wording
from roc_app.core.charts.curves import cutoff_marks, reference_line, series, tracks_of
from roc_app.core.charts.description import Axis, Chart, Layer, LegendEntry
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.feature import Feature, Result
from roc_app.core.marker import Marker
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES


def gains_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    flagged = MEASURES["flagged"].values(marker.curve.counts(rows), marker.result.settings)
    return flagged, marker.curve.tp[rows] / marker.curve.positives


def lift_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    flagged, found = gains_points(marker, rows)
    return flagged, np.divide(found, flagged, out=np.full(len(rows), np.nan), where=flagged > 0)


def flagged_axis(scene: Scene) -> Axis:
    name = scene.terms.say(MEASURES["flagged"].name)
    return scene.share_axis(wording.weighted(scene.marker, name))


def _gains(scene: Scene) -> Chart:
    tracks = tracks_of(scene, gains_points)
    layers: list[Layer] = [reference_line([0, 1], [0, 1])]
    for track in tracks:
        label = LegendEntry(scene.name(track.marker), "KS", Estimate(track.marker.result.ks))
        layers.append(series(scene, track, label))
    x, y = flagged_axis(scene), scene.share_axis("Proportion of positives found")
    return Chart(x=x, y=y, layers=layers, tracks=[*tracks], square=True)


def _lift(scene: Scene) -> Chart:
    tracks = tracks_of(scene, lift_points)
    layers: list[Layer] = [reference_line([0, 1], [1, 1])]
    layers += [series(scene, track, LegendEntry(scene.name(track.marker))) for track in tracks]
    top = max(float(np.nanmax(track.places[1])) for track in tracks)
    x, y = flagged_axis(scene), Axis("Lift (precision / prevalence)", 0, 1.05 * top)
    return Chart(x=x, y=y, layers=layers, tracks=[*tracks], square=True)


GAINS = ChartKind(
    key="gains",
    title="Cumulative gains",
    describe=_gains,
    marks=lambda scene: cutoff_marks(scene, gains_points, (1, -1)),
    report_figure="gains",
)
LIFT = ChartKind(
    key="lift",
    title="Lift",
    describe=_lift,
    marks=lambda scene: cutoff_marks(scene, lift_points, (1, 1)),
    report_figure="gains",
)
FEATURE = Feature(Result, charts=(GAINS, LIFT), chart_tabs=(ChartTab("Gains", (GAINS, LIFT)),))
