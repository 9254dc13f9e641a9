"""The ROC and precision-recall charts, and the scores of each class under them."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats, wording
from roc_app.core.charts import along_score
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
    Axis,
    Chart,
    Dots,
    Ink,
    Layer,
    LegendEntry,
    Line,
    Note,
    Points,
)
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.charts.score_axis import ScoreAxis
from roc_app.core.charts.thinning import CurveTrack
from roc_app.core.feature import Feature, Result
from roc_app.features.areas import Areas, average_precision
from roc_app.stats.rules import Goal

CUTOFF_LABELS = 9
# Fainter than a confidence band, which may lie over it.
SHADE_OPACITY = 0.1
# People in the larger class, and at one score, up to which each is drawn as a dot.
MOST_DOTS, MOST_STACKED = 150, 12
# The top of the distribution's axis, which leaves room for the cutoff's label.
LABEL_ROOM = 1.6
BELOW_RIGHT, ABOVE_RIGHT = (1, -1), (1, 1)


def _roc(scene: Scene) -> Chart:
    named = scene.plotted_scores(scene.legend_name)
    chart = roc_chart(scene, named, can_pick=True, auc_name=Areas(scene.findings).auc_name)
    added = [*_best_youden(scene), *_cutoff_labels(scene, roc_points, BELOW_RIGHT)]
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
    track = CurveTrack.of(scene.active, scene.marker, points, scene.zoom)
    return points(scene.marker, track.rows)


def _shade(scene: Scene, x: Floats, y: Floats) -> Area:
    return Area(x, np.zeros(len(x)), y, scene.score_ink(scene.active), SHADE_OPACITY)


def _best_youden(scene: Scene) -> list[Layer]:
    x, y = point(roc_points, scene.marker, scene.marker.result.optimum(Goal()).row)
    # Validation data and yes/no tests leave no cutoff to choose.
    is_settled = scene.analysis.on_validation or scene.marker.is_yes_no
    if y <= x or is_settled or not scene.look.mark_cutoff:
        return []
    name = "apparent J" if scene.analysis.is_picked(scene.marker) else "best J"
    return [
        Line([x, x], [x, y], "muted", 2, 1),
        Dots([x], [y], "text", "d", 5, hollow=True),
        Note(x, x, f"{name} = {formats.fixed(y - x)}", "muted"),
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
        marks.insert(0, Line(ends, heights, "text", 3, 0.8))
        marks.append(Note(ends[1], heights[1], "equal cost", "muted", (-1, -1)))
    return marks


def _pr(scene: Scene) -> Chart:
    tracks, prevalence = tracks_of(scene, pr_points), scene.marker.result.prevalence
    baseline = wording.weighted(scene.marker, "Prevalence")
    if scene.analysis.spec.settings.prevalence:
        baseline = "Assumed prevalence"
    baseline += f" {formats.percent(prevalence)}"
    layers = [*_under_pr(scene), reference_line([0, 1], [prevalence, prevalence], baseline)]
    for track in tracks:
        area = average_precision(scene.findings, track.marker)
        label = LegendEntry(scene.name(track.marker), "AP", area)
        layers.append(series(scene, track, label, steps=True))
    layers += _cutoff_labels(scene, pr_points, ABOVE_RIGHT)
    return replace(pr_chart(scene, layers, scene.plotted_scores(scene.name)), tracks=[*tracks])


def _cutoff_labels(scene: Scene, points: Points, side: tuple[int, int]) -> list[Layer]:
    """A few of the selected score's cutoffs, spread evenly along its curve."""
    if not scene.look.label_cutoffs:
        return []
    marker, ink = scene.marker, scene.ink
    rows = CurveTrack.of(scene.active, marker, points, scene.zoom).rows
    low, high = scene.zoom or (0, 1)
    across, _ = points(marker, rows)
    rows = rows[(rows > 0) & (low <= across) & (across <= high)]
    if len(rows) > CUTOFF_LABELS:
        along = np.add(*roc_points(marker, rows))
        even = np.linspace(along[0], along[-1], CUTOFF_LABELS + 2)[1:-1]
        rows = np.unique(rows[along.searchsorted(even)])
    values = marker.curve.thresholds(rows).tolist()
    if len(marker.curve) > 10 * CUTOFF_LABELS and not marker.scale.words:
        values = [value for value in _rounded(values) if marker.curve.row_at(value)]
    xs, ys = points(marker, marker.curve.rows_at(np.array(values)))
    notes = [
        Note(x, y, formats.cutoff_text(marker, value), ink, side)
        for x, y, value in zip(xs, ys, values, strict=True)
    ]
    return [Dots(xs, ys, ink, size=3.5), *notes]


def _rounded(values: list[float]) -> list[float]:
    """To the fewest digits that keep them apart."""
    for digits in range(2, 17):
        rounded = [float(f"{value:.{digits}g}") for value in values]
        if len(set(rounded)) == len(values):
            return rounded
    return values


def _distribution(scene: Scene) -> Chart:
    axis, curve, cohort = along_score.score_axis(scene), scene.marker.curve, scene.marker.cohort
    layers: list[Layer] = [Line([axis.low, axis.high], [0, 0], "muted", width=0.5)]
    tallest = max(np.diff(counts[: 2 * MOST_DOTS]).max() for counts in (curve.tp, curve.fp))
    # Dots would show every row alike, whatever its weight.
    if not curve.is_weighted and max(curve.sizes) <= MOST_DOTS and tallest <= MOST_STACKED:
        layers.append(_swarm(axis, curve.tp, 0.5, "positive"))
        layers.append(_swarm(axis, curve.fp, -0.5, "negative"))
    else:
        left, right, rows = along_score.bins(scene, axis)
        positives = np.diff(curve.tp[rows]) / curve.positives
        negatives = np.diff(curve.fp[rows]) / curve.negatives
        # Zoomed in, every bar may be empty.
        top = max(positives.max(), negatives.max()) or 1
        layers.append(along_score.bars(left, right, 0, positives / top, "positive"))
        layers.append(along_score.bars(left, right, 0, -negatives / top, "negative"))
    names = ((0.5, cohort.positive_name), (-0.5, cohort.negative_name))
    if max(len(name) for _, name in names) > 14:
        names = ((0.5, "positive"), (-0.5, "negative"))
    label = scene.axis_name(scene.marker)
    return Chart(
        x=axis.axis(f"{label}, with weighted bars" if curve.is_weighted else label),
        y=Axis(cohort.outcome if len(cohort.outcome) <= 12 else "Outcome", -1, LABEL_ROOM, names),
        layers=layers,
        tracks=[axis],
    )


def _swarm(axis: ScoreAxis, counts: Ints, centre: float, ink: Ink) -> Dots:
    """A dot for each person. Those that would overlap go above and below the centre in turn."""
    x = np.sort(axis.of_rows(np.arange(1, len(counts))).repeat(np.diff(counts)))
    column = ((x - axis.low) / (axis.high - axis.low) * 110).astype(int)
    place = np.arange(len(x)) - column.searchsorted(column)
    offset = (place + 1) // 2 * (-1) ** place
    step = min(0.16, 0.4 / max(np.abs(offset).max(), 1))
    return Dots(x, centre + offset * step, ink, size=3.5)


ROC = ChartKind(key="roc", title="ROC curve", describe=_roc, marks=_roc_marks, report_figure="roc")
PR = ChartKind(
    key="pr",
    title="Precision-recall curve",
    describe=_pr,
    marks=lambda scene: cutoff_marks(scene, pr_points, ABOVE_RIGHT),
    report_figure="roc",
)
DISTRIBUTION = ChartKind(
    key="distribution",
    title="Scores by outcome",
    describe=_distribution,
    marks=lambda scene: along_score.cutoff_and_zone_lines(scene, -1, LABEL_ROOM),
    report_figure="scores",
)
FEATURE = Feature(
    Result,
    charts=(ROC, PR, DISTRIBUTION),
    chart_tabs=(ChartTab("ROC & PR", (ROC, PR), strip=DISTRIBUTION),),
)
