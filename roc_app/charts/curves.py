"""The ROC and precision-recall charts."""

from collections.abc import Callable, Sequence

import numpy as np

from roc_app.analysis import formats, wording
from roc_app.analysis.formats import fixed, percent
from roc_app.analysis.marker import Marker
from roc_app.arrays import Floats, Ints
from roc_app.charts.model import (
    Area,
    Axis,
    Chart,
    ChartKind,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Note,
    Points,
    Scene,
)
from roc_app.charts.palette import REFERENCE_DASH, dash_of
from roc_app.charts.thinning import CurveTrack, without_repeats
from roc_app.stats.areas import Span
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import Goal
from roc_app.stats.summaries import Band, pr_band, roc_band

CUTOFF_LABELS = 9


def roc_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    curve = marker.curve
    return curve.fp[rows] / curve.negatives, curve.tp[rows] / curve.positives


def pr_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    precision = MEASURES["ppv"].values(marker.curve.counts(rows), marker.result.settings)
    return marker.curve.tp[rows] / marker.curve.positives, precision


def point(points: Points, marker: Marker, row: int) -> tuple[float, float]:
    x, y = points(marker, np.array([row]))
    return float(x[0]), float(y[0])


def series(
    scene: Scene, track: CurveTrack, ink: int, label: LegendEntry, *, steps: bool = False
) -> Layer:
    marker = track.marker
    if marker.is_yes_no:
        x, y = track.locate(1)
        return Dots([x], [y], ink, "osd"[ink % 3], 7, label=label)
    span = scene.zoom[1] - scene.zoom[0] if scene.zoom else 1
    xs, ys = without_repeats(*track.points(marker, track.rows), span)
    if steps:
        # Each precision holds back to the recall before it, as average precision counts it.
        xs, ys = xs.repeat(2)[1:-1], ys[1:].repeat(2)
    known = ~np.isnan(ys)
    return Line(xs[known], ys[known], ink, dash_of(ink), label=label)


def roc_label(name: str, marker: Marker) -> LegendEntry:
    if marker.is_yes_no:
        x, y = point(roc_points, marker, 1)
        return LegendEntry(name, remark=f"sens. {percent(y, 0)}, spec. {percent(1 - x, 0)}")
    return LegendEntry(name, "AUC", marker.result.auc)


def roc_frame(scene: Scene, layers: list[Layer], tracks: Sequence[CurveTrack]) -> Chart:
    rates = scene.look.rates
    false_rate = "100 − specificity" if scene.look.percent else "1 − specificity"
    return Chart(
        x=scene.share_axis("False positive rate" if rates else false_rate),
        y=scene.share_axis("True positive rate" if rates else "Sensitivity"),
        layers=[Line([0, 1], [0, 1], "muted", REFERENCE_DASH, 0.8), *layers],
        tracks=[*tracks],
        square=True,
    )


def tracks_of(scene: Scene, points: Points) -> list[CurveTrack]:
    return [CurveTrack.of(i, m, points, scene.zoom) for i, m in enumerate(scene.analysis.markers)]


def _roc(scene: Scene) -> Chart:
    tracks, layers = tracks_of(scene, roc_points), []
    active = tracks[scene.active]
    if span := scene.analysis.spec.partial:
        layers.append(_partial_area(active, span))
    layers += bands(scene, roc_band, scene.analysis.markers)
    layers += [series(scene, t, t.index, roc_label(scene.name(t.marker), t.marker)) for t in tracks]
    return roc_frame(scene, [*layers, *_youden(scene), *_cutoff_labels(scene, active)], tracks)


def _pr(scene: Scene) -> Chart:
    tracks, prevalence = tracks_of(scene, pr_points), scene.marker.result.prevalence
    assumed = "Assumed prevalence" if scene.findings.settings.prevalence else "Prevalence"
    baseline = LegendEntry(f"{assumed} {percent(prevalence)}")
    layers: list[Layer] = [Line([0, 1], [prevalence] * 2, "muted", REFERENCE_DASH, 0.8, baseline)]
    layers += bands(scene, pr_band, scene.analysis.markers)
    for track in tracks:
        area = scene.findings.average_precision(track.marker)
        label = LegendEntry(scene.name(track.marker), "AP", area)
        layers.append(series(scene, track, track.index, label, steps=True))
    return Chart(
        x=scene.share_axis("Recall" if scene.look.rates else "Sensitivity (recall)"),
        y=scene.share_axis("Precision" if scene.look.rates else "PPV (precision)"),
        layers=[*layers, *_cutoff_labels(scene, tracks[scene.active], (1, 1))],
        tracks=[*tracks],
        square=True,
    )


def bands(scene: Scene, of: Callable[..., Band], markers: Sequence[Marker]) -> list[Layer]:
    found = (scene.findings.band(marker, of) for marker in markers)
    return [Area(band.x, band.low, band.high, ink) for ink, band in enumerate(found) if band]


def _partial_area(track: CurveTrack, span: Span) -> Layer:
    x, y = track.points(track.marker, track.rows)
    label = LegendEntry("Partial AUC", remark=wording.span_in_words(span))
    if span.axis == "specificity":
        inside = x.clip(1 - span.high, 1 - span.low)
        return Area(
            inside,
            0 * x,
            np.where(inside == x, y, np.interp(inside, x, y)),
            track.index,
            0.22,
            label,
        )
    inside = y.clip(span.low, span.high)
    edge = np.append(np.where(inside == y, x, np.interp(inside, y, x)), 1)
    return Area(
        edge, np.full(len(edge), span.low), np.append(inside, span.high), track.index, 0.22, label
    )


def _youden(scene: Scene) -> list[Layer]:
    x, y = point(roc_points, scene.marker, scene.marker.result.optimum(Goal()).row)
    # Validation data and yes/no tests leave no cutoff to choose.
    is_settled = scene.analysis.on_validation or scene.marker.is_yes_no
    if y <= x or is_settled or not scene.look.mark_cutoff:
        return []
    return [
        Line([x, x], [x, y], "muted", 2, 1),
        Dots([x], [y], "text", "d", 5, hollow=True),
        Note(x, x, f"best J = {fixed(y - x)}", "muted"),
    ]


def _cutoff_labels(scene: Scene, track: CurveTrack, side: tuple[int, int] = (1, -1)) -> list[Layer]:
    if not scene.look.label_cutoffs:
        return []
    low, high = scene.zoom or (0, 1)
    x, _ = track.points(track.marker, track.rows)
    rows = track.rows[(track.rows > 0) & (low <= x) & (x <= high)]
    if len(rows) > CUTOFF_LABELS:
        along = np.add(*roc_points(track.marker, rows))
        rows = np.unique(
            rows[along.searchsorted(np.linspace(along[0], along[-1], CUTOFF_LABELS + 2)[1:-1])]
        )
    marker, values = track.marker, track.marker.curve.thresholds(rows).tolist()
    if len(marker.curve) > 10 * CUTOFF_LABELS and not marker.scale.words:
        values = _rounded(values)
        values = [value for value in values if marker.curve.row_at(value)]
    xs, ys = track.points(marker, marker.curve.rows_at(np.array(values)))
    texts = (formats.cutoff_text(marker, value) for value in values)
    notes = (Note(x, y, text, track.index, side) for x, y, text in zip(xs, ys, texts, strict=True))
    return [Dots(xs, ys, track.index, size=3.5), *notes]


def _rounded(values: list[float]) -> list[float]:
    """To the fewest digits that keep them apart."""
    tries = ([float(f"{value:.{digits}g}") for value in values] for digits in range(2, 17))
    return next((own for own in tries if len(set(own)) == len(values)), values)


def cutoff_marks(scene: Scene, points: Points, side: tuple[int, int]) -> list[Layer]:
    analysis = scene.analysis
    marks: list[Layer] = []
    active_last = sorted(range(len(analysis.markers)), key=lambda index: index == scene.active)
    for index in active_last:
        marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
        x, y = point(points, marker, cutoff.row)
        if index == scene.active and y == y:
            text = formats.signed_cutoff(marker, cutoff.value)
            marks += [Dots([x], [y], index, size=8), Note(x, y, text, "text", side, strong=True)]
        elif y == y and not (marker.is_yes_no and cutoff.row == 1):
            marks.append(Dots([x], [y], index, hollow=True))
    for value in analysis.zone_edges(scene.active):
        x, y = point(points, scene.marker, scene.marker.curve.row_at(value))
        text = formats.cutoff_text(scene.marker, value)
        if y == y:
            marks.append(Dots([x], [y], "text", "s", 6, True))
            if value != analysis.cutoffs[scene.active].value:
                marks.append(Note(x, y, text, "text", side))
    return marks


def _roc_marks(scene: Scene) -> list[Layer]:
    marks, cutoff = cutoff_marks(scene, roc_points, (1, -1)), scene.analysis.cutoffs[scene.active]
    if cutoff.optimum and cutoff.optimum.goal.rule.takes == "ratio":
        prevalence = scene.marker.result.prevalence
        slope = (1 - prevalence) / prevalence / float(cutoff.optimum.goal.exact_number)
        x, y = point(roc_points, scene.marker, cutoff.row)
        ends = np.array([x - y / slope, x + (1 - y) / slope]).clip(0, 1)
        heights = y + slope * (ends - x)
        marks.insert(0, Line(ends, heights, "text", 3, 0.8))
        marks.append(Note(ends[1], heights[1], "equal cost", "muted", (-1, -1)))
    return marks


def gains_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    flagged = MEASURES["flagged"].values(marker.curve.counts(rows), marker.result.settings)
    return flagged, marker.curve.tp[rows] / marker.curve.positives


def lift_points(marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    flagged, found = gains_points(marker, rows)
    return flagged, np.divide(found, flagged, out=np.full(len(rows), np.nan), where=flagged > 0)


def _gains(scene: Scene) -> Chart:
    tracks = tracks_of(scene, gains_points)
    layers: list[Layer] = [Line([0, 1], [0, 1], "muted", REFERENCE_DASH, 0.8)]
    for t in tracks:
        layers.append(
            series(
                scene,
                t,
                t.index,
                LegendEntry(scene.name(t.marker), "KS", Estimate(t.marker.result.ks)),
            )
        )
    x, y = scene.share_axis("Share flagged"), scene.share_axis("Share of positives found")
    return Chart(x=x, y=y, layers=layers, tracks=[*tracks], square=True)


def _lift(scene: Scene) -> Chart:
    tracks = tracks_of(scene, lift_points)
    layers: list[Layer] = [Line([0, 1], [1, 1], "muted", REFERENCE_DASH, 0.8)]
    layers += [series(scene, t, t.index, LegendEntry(scene.name(t.marker))) for t in tracks]
    top = max(float(np.nanmax(lift_points(t.marker, t.rows)[1])) for t in tracks)
    y = Axis("Lift (precision / prevalence)", 0, 1.05 * top)
    return Chart(
        x=scene.share_axis("Share flagged"), y=y, layers=layers, tracks=[*tracks], square=True
    )


GAINS = ChartKind(
    key="gains",
    title="Cumulative gains",
    build=_gains,
    marks=lambda s: cutoff_marks(s, gains_points, (1, -1)),
)
LIFT = ChartKind(
    key="lift", title="Lift", build=_lift, marks=lambda s: cutoff_marks(s, lift_points, (1, 1))
)
ROC = ChartKind(key="roc", title="ROC curve", build=_roc, marks=_roc_marks)
PR = ChartKind(
    key="pr",
    title="Precision-recall curve",
    build=_pr,
    marks=lambda scene: cutoff_marks(scene, pr_points, (1, 1)),
)
