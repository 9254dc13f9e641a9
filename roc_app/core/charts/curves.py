"""The parts of charts that draw a curve for each marker."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats
from roc_app.core.charts.description import (
    Chart,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Note,
    Plane,
    Plotted,
    Points,
    Series,
    SeriesDash,
)
from roc_app.core.charts.palette import DOTTED, REFERENCE_DASH
from roc_app.core.charts.scene import Scene
from roc_app.core.charts.thinning import CurveTrack, without_repeats
from roc_app.core.marker import Marker
from roc_app.core.picked import PickedMarker
from roc_app.core.wording import rates_in_short
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.measures import MEASURES
from roc_app.stats.terms import MACHINE_LEARNING, Terms

# While one score's cutoff is dragged, the marks of the others stay as they are.
_RINGS: WeakKeyDictionary[Cutoff, dict[tuple[Points, Series], list[Layer]]] = WeakKeyDictionary()


def roc_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    return marker.curve.roc_points(rows)


def pr_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    precision = MEASURES["ppv"].values(marker.curve.counts(rows), marker.result.settings)
    return marker.curve.tp[rows] / marker.curve.positives, precision


def point(points: Points, marker: Marker, row: int) -> tuple[float, float]:
    x, y = points(marker, np.array([row]))
    return float(x[0]), float(y[0])


def tracks_of(scene: Scene, points: Points) -> list[CurveTrack]:
    markers = enumerate(scene.analysis.markers)
    return [CurveTrack.of(index, marker, points, scene.zoom) for index, marker in markers]


def reference_line(
    x: Sequence[float], y: Sequence[float], name: str = "", mark: Mark = Mark.REFERENCE
) -> Line:
    label = LegendEntry(name) if name else None
    return Line(x, y, "muted", REFERENCE_DASH, 0.8, label, mark=mark)


def series(
    scene: Scene,
    track: CurveTrack,
    label: LegendEntry,
    ink: Series | None = None,
    *,
    steps: bool = False,
    height: float = 1,
) -> Line | Dots:
    """A marker's line, or the one point of a yes/no test. `height` is that of the y axis.

    Without an ink, the track is a score's and has its colour.
    """
    marker = track.marker
    ink = ink or scene.score_ink(track.index)
    if marker.is_yes_no:
        x, y = track.locate(1)
        return Dots([x], [y], ink, ink.shape, 7, label=label)
    span = scene.zoom[1] - scene.zoom[0] if scene.zoom else 1
    xs, ys = without_repeats(*track.places, span, height)
    if steps:
        # Each precision holds back to the recall before it, as average precision counts it.
        xs, ys = xs.repeat(2)[1:-1], ys[1:].repeat(2)
    known = ~np.isnan(ys)
    return Line(xs[known], ys[known], ink, SeriesDash(), label=label)


def _axis_terms(scene: Scene) -> Terms:
    return MACHINE_LEARNING if scene.look.rates else scene.terms


def roc_chart(
    scene: Scene, plotted: Sequence[Plotted], *, can_pick: bool = False, auc_name: str = "AUC"
) -> Chart:
    """With `can_pick`, a click on a curve moves its cutoff."""
    tracks = [
        CurveTrack.of(index, curve.marker, roc_points, scene.zoom)
        for index, curve in enumerate(plotted)
    ]
    curves: list[Layer] = []
    for track, curve in zip(tracks, plotted, strict=True):
        label = _roc_label(scene, curve.name, curve.marker, auc_name)
        curves += _roc_curve(scene, track, curve, label)
    if picked := [curve.name for curve in plotted if scene.analysis.is_picked(curve.marker)]:
        remark = LegendEntry(", ".join(picked), remark="apparent curve")
        curves.append(Dots([], [], "muted", size=0, label=remark))
    terms = _axis_terms(scene)
    false_rate = terms.false_positive_rate.capital
    if scene.look.percent:
        false_rate = terms.either(clinical="100 − specificity", machine_learning=false_rate)
    return Chart(
        x=scene.share_axis(false_rate),
        y=scene.share_axis(terms.true_positive_rate.capital),
        layers=[reference_line([0, 1], [0, 1], mark=Mark.DIAGONAL), *curves],
        tracks=[*tracks] if can_pick else [],
        square=True,
        plane=Plane.ROC,
        curves=plotted,
    )


def pr_chart(scene: Scene, layers: list[Layer], plotted: Sequence[Plotted]) -> Chart:
    terms = _axis_terms(scene)
    return Chart(
        x=scene.share_axis(
            terms.either(clinical="Sensitivity (recall)", machine_learning="Recall")
        ),
        y=scene.share_axis(terms.say(MEASURES["ppv"].name)),
        layers=layers,
        square=True,
        plane=Plane.PR,
        curves=plotted,
    )


def _roc_curve(scene: Scene, track: CurveTrack, curve: Plotted, label: LegendEntry) -> list[Layer]:
    """In a reader study it is the average reader's. The cutoffs lie beside it, on a dotted line."""
    marker = curve.marker
    through_cutoffs = series(scene, track, label, curve.ink)
    if not isinstance(through_cutoffs, Line):
        return [replace(through_cutoffs, hollow=curve.dash != SeriesDash())]
    panel = marker.result.panel
    if not (panel and panel.readers):
        return [replace(through_cutoffs, dash=curve.dash)]
    average = Line(*panel.average_curve, curve.ink, curve.dash, label=label)
    if marker is not scene.marker or not scene.look.mark_cutoff:
        return [average]
    common = LegendEntry("Common cutoffs")
    return [average, replace(through_cutoffs, dash=DOTTED, width=0.8, label=common)]


def _roc_label(scene: Scene, name: str, marker: Marker, auc_name: str) -> LegendEntry:
    if scene.analysis.is_picked(marker):
        auc = PickedMarker(scene.whole, marker).auc()
        if auc.value is None:
            return LegendEntry(name, remark="picked, and so optimistic")
        return LegendEntry(name, "optimism-corrected AUC", auc)
    if marker.is_yes_no:
        x, y = point(roc_points, marker, 1)
        return LegendEntry(name, remark=rates_in_short(y, 1 - x, scene.terms))
    return LegendEntry(name, auc_name, marker.result.auc)


def common_cutoff_marks(scene: Scene, plotted: Sequence[Plotted]) -> list[Layer]:
    """The selected score's cutoff, on its ROC curves in several sets of people."""
    value = scene.analysis.applied_cutoff(scene.active)
    places = [point(roc_points, one.marker, one.marker.curve.row_at(value)) for one in plotted]
    dots = [
        Dots([x], [y], curve.ink, size=7, hollow=curve.dash != SeriesDash())
        for curve, (x, y) in zip(plotted, places, strict=True)
    ]
    return [
        *dots,
        Note(
            *max(places), formats.signed_cutoff(scene.marker, value), strong=True, keeps_clear=True
        ),
    ]


def _ring(points: Points, marker: Marker, cutoff: Cutoff, ink: Series) -> list[Layer]:
    """At the cutoff of a score that is not selected. A yes/no test's point needs none."""
    rings = _RINGS.setdefault(cutoff, {})
    if (points, ink) not in rings:
        x, y = point(points, marker, cutoff.row)
        is_needed = not (np.isnan(y) or (marker.is_yes_no and cutoff.row == 1))
        rings[points, ink] = [Dots([x], [y], ink, hollow=True)] if is_needed else []
    return rings[points, ink]


def cutoff_marks(scene: Scene, points: Points, side: tuple[int, int]) -> list[Layer]:
    """Each score's cutoff, and the edges of the selected score's zones."""
    analysis = scene.analysis
    marks: list[Layer] = []
    for index, (marker, cutoff) in enumerate(zip(analysis.markers, analysis.cutoffs, strict=True)):
        if index != scene.active:
            marks += _ring(points, marker, cutoff, scene.score_ink(index))
    cutoff = analysis.cutoffs[scene.active]
    x, y = point(points, scene.marker, cutoff.row)
    if not np.isnan(y):
        text = formats.signed_cutoff(scene.marker, cutoff.value)
        marks += [
            Dots([x], [y], scene.ink, size=8),
            Note(x, y, text, "text", side, strong=True, keeps_clear=True),
        ]
    for value in analysis.zone_edges(scene.active):
        x, y = point(points, scene.marker, scene.marker.curve.row_at(value))
        if not np.isnan(y):
            marks.append(Dots([x], [y], "text", "s", 6, hollow=True))
            if value != analysis.cutoffs[scene.active].value:
                marks.append(Note(x, y, formats.cutoff_in_words(scene.marker, value), "text", side))
    return marks
