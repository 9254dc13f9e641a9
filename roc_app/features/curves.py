"""The ROC and precision-recall charts."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats, wording
from roc_app.core.charts.curves import (
    cutoff_marks,
    point,
    pr_chart,
    pr_points,
    reference_line,
    roc_chart,
    roc_points,
    series,
    tracks_of,
)
from roc_app.core.charts.description import (
    Area,
    Chart,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Note,
    Plotted,
    Points,
)
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.charts.thinning import CurveTrack
from roc_app.core.feature import Feature, Result
from roc_app.core.marker import Marker
from roc_app.features.areas import Areas, average_precision
from roc_app.features.distribution import DOT_PLOT, HISTOGRAM
from roc_app.stats.rules import Goal

SWITCHES = ("shade_area", "label_cutoffs")
# The cutoffs that are labelled between the ends. The second curve is smaller, and flatter.
ROC_LABELS, PR_LABELS = 9, 4
EVERYBODY = "all positive"
# Fainter than a confidence band, which may lie over it.
SHADE_OPACITY = 0.1
BELOW_RIGHT, ABOVE_RIGHT = (1, -1), (1, 1)


def _roc(scene: Scene) -> Chart:
    named = scene.plotted_scores(scene.legend_name)
    chart = roc_chart(scene, named, can_pick=True, auc_name=Areas(scene.findings).auc_name)
    added = [*_best_youden(scene), *_cutoff_labels(scene, roc_points, BELOW_RIGHT, ROC_LABELS)]
    return replace(chart, layers=_under_roc(scene) + chart.layers + added)


def _under_roc(scene: Scene) -> list[Layer]:
    if not scene.look.shade_area:
        return []
    panel = scene.marker.result.panel
    if panel and panel.readers:
        return [_shade(scene, *panel.average_curve)]
    return [_shade(scene, *_selected_curve(scene, roc_points))]


def _under_pr(scene: Scene) -> list[Layer]:
    """Each precision holds back to the recall before it, so the area is the average precision."""
    if not scene.look.shade_area:
        return []
    recall, precision = _selected_curve(scene, pr_points)
    return [_shade(scene, recall.repeat(2)[1:-1], np.nan_to_num(precision[1:]).repeat(2))]


def _selected_curve(scene: Scene, points: Points) -> tuple[Floats, Floats]:
    return CurveTrack.of(scene.active, scene.marker, points, scene.zoom).places


def _shade(scene: Scene, x: Floats, y: Floats) -> Area:
    return Area(x, np.zeros(len(x)), y, scene.ink, SHADE_OPACITY, mark=Mark.SHADE)


def _best_youden(scene: Scene) -> list[Layer]:
    x, y = point(roc_points, scene.marker, scene.marker.result.optimum(Goal()).row)
    # Validation data and yes/no tests leave no cutoff to choose.
    is_settled = scene.analysis.on_validation or scene.marker.is_yes_no
    if y <= x or is_settled or not scene.look.mark_cutoff:
        return []
    name = "apparent J" if scene.analysis.is_picked(scene.marker) else "best J"
    return [
        Line([x, x], [x, y], "muted", 2, 1, mark=Mark.BEST_J),
        Dots([x], [y], "text", "d", 5, hollow=True, mark=Mark.BEST_J),
        Note(x, x, f"{name} = {formats.fixed(y - x)}", "muted", keeps_clear=True, mark=Mark.BEST_J),
    ]


def _roc_marks(scene: Scene) -> list[Layer]:
    marks = cutoff_marks(scene, roc_points, BELOW_RIGHT)
    cutoff = scene.analysis.cutoffs[scene.active]
    if cutoff.optimum and cutoff.optimum.goal.costs:
        prevalence = scene.marker.result.prevalence
        slope = (1 - prevalence) / prevalence / float(cutoff.optimum.goal.exact_number)
        x, y = point(roc_points, scene.marker, cutoff.row)
        ends = np.array([x - y / slope, x + (1 - y) / slope]).clip(0, 1)
        heights = y + slope * (ends - x)
        marks.insert(0, Line(ends, heights, "text", 3, 0.8, mark=Mark.EQUAL_COST))
        marks.append(
            Note(ends[1], heights[1], "equal cost", "muted", (-1, -1), mark=Mark.EQUAL_COST)
        )
    return marks


def _pr(scene: Scene) -> Chart:
    tracks, prevalence = tracks_of(scene, pr_points), scene.marker.result.prevalence
    baseline = wording.weighted(scene.marker, "Prevalence")
    if scene.analysis.spec.settings.prevalence:
        baseline = "Assumed prevalence"
    baseline += f" {formats.percent(prevalence)}"
    layers = [
        *_under_pr(scene),
        reference_line([0, 1], [prevalence, prevalence], baseline, mark=Mark.PREVALENCE),
    ]
    for track in tracks:
        layers.append(series(scene, track, _pr_label(scene, track.marker), steps=True))
    layers += _cutoff_labels(scene, pr_points, ABOVE_RIGHT, PR_LABELS)
    return replace(pr_chart(scene, layers, scene.plotted_scores(scene.name)), tracks=[*tracks])


def pr_line(scene: Scene, position: int, curve: Plotted) -> Layer:
    """Of a curve that is not a score's own, such as a class's or a horizon's."""
    label = LegendEntry(curve.name, "AP", average_precision(scene.findings, curve.marker))
    track = CurveTrack.of(position, curve.marker, pr_points, scene.zoom)
    return series(scene, track, label, curve.ink, steps=True)


def _pr_label(scene: Scene, marker: Marker) -> LegendEntry:
    """A yes/no test is one point, with no area to speak of."""
    if marker.is_yes_no:
        _, ppv = point(pr_points, marker, 1)
        return LegendEntry(scene.name(marker), remark=f"{scene.terms.ppv} {formats.percent(ppv)}")
    return LegendEntry(scene.name(marker), "AP", average_precision(scene.findings, marker))


def _cutoff_labels(scene: Scene, points: Points, side: tuple[int, int], count: int) -> list[Layer]:
    """The two ends of the selected score's curve, and a few cutoffs spread evenly between them."""
    if not scene.look.label_cutoffs:
        return []
    marker, ink = scene.marker, scene.ink
    track = CurveTrack.of(scene.active, marker, points, scene.zoom)
    rows, (across, up) = track.rows, track.places
    # With nobody positive there is no precision, so that curve starts a row later.
    rows, across = rows[~np.isnan(up)], across[~np.isnan(up)]
    first, last = int(rows[0]), int(rows[-1])
    texts = {last: EVERYBODY, first: formats.row_text(marker, first)}
    low, high = scene.zoom or (0, 1)
    in_view = rows[(low <= across) & (across <= high) & (first < rows) & (rows < last)]
    for value in _spread_cutoffs(marker, in_view, count):
        texts.setdefault(marker.curve.row_at(value), formats.cutoff_text(marker, value))
    xs, ys = points(marker, np.array(list(texts)))
    notes = [
        Note(x, y, text, ink, side, keeps_clear=True, mark=Mark.LABELLED_CUTOFFS)
        for x, y, text in zip(xs, ys, texts.values(), strict=True)
    ]
    return [Dots(xs, ys, ink, size=5.5, mark=Mark.LABELLED_CUTOFFS), *notes]


def _spread_cutoffs(marker: Marker, rows: Ints, count: int) -> list[float]:
    if len(rows) > count:
        along = np.add(*roc_points(marker, rows))
        even = np.linspace(along[0], along[-1], count + 2)[1:-1]
        rows = np.unique(rows[along.searchsorted(even)])
    values: list[float] = marker.curve.thresholds(rows).tolist()
    if len(marker.curve) > 10 * ROC_LABELS and not marker.scale.words:
        return [value for value in _rounded(values) if marker.curve.row_at(value)]
    return values


def _rounded(values: list[float]) -> list[float]:
    """To the fewest digits that keep them apart."""
    for digits in range(2, 17):
        rounded = [float(f"{value:.{digits}g}") for value in values]
        if len(set(rounded)) == len(values):
            return rounded
    return values


ROC = ChartKind(
    key="roc",
    title="ROC curve",
    describe=_roc,
    marks=_roc_marks,
    report_figure="roc",
    switches=SWITCHES,
)
PR = ChartKind(
    key="pr",
    title="Precision-recall curve",
    describe=_pr,
    marks=lambda scene: cutoff_marks(scene, pr_points, ABOVE_RIGHT),
    report_figure="roc",
    switches=SWITCHES,
)
FEATURE = Feature(
    Result,
    charts=(ROC, PR, HISTOGRAM, DOT_PLOT),
    chart_tabs=(ChartTab("ROC & PR", (ROC, PR), strips=(HISTOGRAM, DOT_PLOT)),),
)
