"""Charts along the score's own axis, on which the cutoff is a vertical line."""

from dataclasses import replace

import numpy as np

from roc_app.analysis import formats, wording
from roc_app.arrays import Floats, Ints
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
from roc_app.charts.palette import dash_of
from roc_app.charts.score_axis import ScoreAxis
from roc_app.charts.thinning import RESOLUTION
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import Goal

# People in the larger class, up to which each is drawn as a dot.
MOST_DOTS = 150
BINS = 70
# The tops of the metrics' and the distribution's axes, which leave room for the cutoff's label.
HEADROOM, LABEL_ROOM = 1.12, 1.6
COST = "cost"
METRICS = {
    key: MEASURES[key].name for key in ("sensitivity", "specificity", "ppv", "npv", "youden")
}
METRICS[COST] = "Cost"


def _axis(scene: Scene) -> ScoreAxis:
    return ScoreAxis.of(scene.active, scene.marker, scene.look.log_axis)


def _bins(scene: Scene, axis: ScoreAxis) -> tuple[Floats, Floats, Ints]:
    """The left and right edge of each bar, and the rows between bars, from the strict end."""
    curve = scene.marker.curve
    if len(curve) <= BINS // 2:
        rows = np.arange(len(curve))
        centres = axis.of_rows(rows[1:])
        gap = np.abs(np.diff(centres)).min(initial=axis.high - axis.low)
        half = np.clip(0.4 * gap, *np.array([0.3 / BINS, 0.05]) * (axis.high - axis.low))
        return centres - half, centres + half, rows
    low, high = np.sort(axis.of_rows(np.array([1, len(curve) - 1])))
    if scene.zoom:
        low, high = max(scene.zoom[0], axis.low), min(scene.zoom[1], axis.high)
    edges = np.linspace(low, high, BINS + 1)
    if len(curve) < 4 * BINS and axis.knee is None and not scene.zoom:
        edges = _on_the_grain(axis, edges)
    edges = edges if curve.lower else edges[::-1]
    rows = curve.rows_at(axis.score(edges))
    if not scene.zoom:
        rows[[0, -1]] = 0, len(curve) - 1
    return np.minimum(edges[1:], edges[:-1]), np.maximum(edges[1:], edges[:-1]), rows


def _on_the_grain(axis: ScoreAxis, edges: Floats) -> Floats:
    """Bins that each span as many possible values, so that whole numbers leave no comb."""
    values = np.sort(axis.of_rows(np.arange(1, len(axis.marker.curve))))
    grain, width = float(np.diff(values).min()), edges[1] - edges[0]
    if grain < width / 8:
        return edges
    width = grain * np.ceil(width / grain)
    return np.arange(values[0] - grain / 2, values[-1] + width, width)


def bars(left: Floats, right: Floats, base: float, heights: Floats, ink: Ink) -> Area:
    order = np.argsort(left)
    x = np.column_stack([left, left, right, right])[order].ravel()
    tops = base + (heights[order, None] * [0, 1, 1, 0]).ravel()
    return Area(x, np.full(len(x), base), tops, ink, 0.7)


def _swarm(axis: ScoreAxis, counts: Ints, centre: float, ink: Ink) -> Dots:
    x = np.sort(axis.of_rows(np.arange(1, len(counts))).repeat(np.diff(counts)))
    column = ((x - axis.low) / (axis.high - axis.low) * 110).astype(int)
    place = np.arange(len(x)) - column.searchsorted(column)
    offset = (place + 1) // 2 * (-1) ** place
    return Dots(
        x, centre + offset * min(0.16, 0.4 / max(offset.max(), -offset.min(), 1)), ink, size=3.5
    )


def _distribution(scene: Scene) -> Chart:
    axis, curve, cohort = _axis(scene), scene.marker.curve, scene.marker.cohort
    classes: list[tuple[Ints, int, Ink]] = [(curve.tp, 1, "positive"), (curve.fp, -1, "negative")]
    layers: list[Area | Dots]
    tallest = max(np.diff(counts[: 2 * MOST_DOTS]).max() for counts, _, _ in classes)
    if max(curve.positives, curve.negatives) <= MOST_DOTS and tallest <= 12:
        layers = [_swarm(axis, counts, sign / 2, ink) for counts, sign, ink in classes]
    else:
        left, right, rows = _bins(scene, axis)
        shares = [np.diff(counts[rows]) / counts[-1] for counts, _, _ in classes]
        top = max(float(np.max(shares)), 1e-300)
        layers = [
            bars(left, right, 0, sign * s / top, ink)
            for s, (_, sign, ink) in zip(shares, classes, strict=True)
        ]
    names = ((0.5, cohort.positive_name), (-0.5, cohort.negative_name))
    if max(len(name) for _, name in names) > 14:
        names = ((0.5, "positive"), (-0.5, "negative"))
    return Chart(
        x=axis.axis(scene.name(scene.marker)),
        y=Axis(cohort.outcome if len(cohort.outcome) <= 12 else "Outcome", -1, LABEL_ROOM, names),
        layers=[Line([axis.low, axis.high], [0, 0], "muted", width=0.5), *layers],
        tracks=[axis],
    )


def cutoff_line(
    scene: Scene, low: float, high: float, axis: ScoreAxis | None = None
) -> list[Layer]:
    axis, marker = axis or _axis(scene), scene.marker
    value = scene.analysis.cutoffs[scene.active].value
    x = axis.locate(0)[0] if value is None else float(axis.position(value))
    text = formats.signed_cutoff(marker, value)
    return [
        Line([x, x], [low, high], "text", width=1.3),
        Note(x, high, text, side=(-1 if marker.curve.lower else 1, -1), strong=True),
    ]


def _with_zones(scene: Scene, low: float, high: float) -> list[Layer]:
    axis, edges = _axis(scene), sorted(scene.analysis.zone_edges(scene.active))
    places = axis.position(edges).tolist()
    marks: list[Layer] = [Area(places, [low] * 2, [high] * 2, "muted", 0.2)] * (len(edges) == 2)
    for edge, place in zip(edges, places, strict=True):
        marks.append(Line([place] * 2, [low, high], "text", 1, 1))
        marks.append(Note(place, low, formats.cutoff_text(scene.marker, edge), side=(1, 1)))
    return marks + cutoff_line(scene, low, high, axis)


def rows_along(scene: Scene, axis: ScoreAxis) -> Ints:
    curve = scene.marker.curve
    if len(curve) <= RESOLUTION:
        return np.arange(1, len(curve))
    grid = np.linspace(*(scene.zoom or (axis.low, axis.high)), RESOLUTION // 2).clip(
        axis.low, axis.high
    )
    return np.unique(curve.rows_at(axis.score(grid)).clip(1))


def _metrics(scene: Scene) -> Chart:
    axis, marker, settings = _axis(scene), scene.marker, scene.findings.settings
    rows = rows_along(scene, axis)
    counts = marker.curve.counts(rows)
    # A row holds from its own cutoff up to the next laxer one.
    x = np.append(axis.of_rows(rows), axis.high if marker.curve.lower else axis.low).repeat(2)[1:-1]
    layers: list[Layer] = []
    lowest = 0.0
    for ink, key in enumerate(METRICS):
        if key not in scene.look.metrics:
            continue
        if key == COST:
            goal = scene.analysis.spec.costs_for(scene.active) or Goal(COST)
            ratio = float(goal.exact_number)
            worst = (
                Goal(COST, ratio)
                .expected_cost(marker.curve.counts([0, -1]), settings.prevalence)
                .max()
            )
            y = Goal(COST, ratio).expected_cost(counts, settings.prevalence) / worst
            label = LegendEntry("Relative cost", remark=f"(a miss = {ratio:.4g} × a false alarm)")
        else:
            y, label = MEASURES[key].values(counts, settings), LegendEntry(METRICS[key])
        known = np.isfinite(y).repeat(2)
        layers.append(Line(x[known], y.repeat(2)[known], ink, dash_of(ink), label=label))
        lowest = min(lowest, float(np.min(y, where=np.isfinite(y), initial=0)))
    y_axis = Axis("Value", lowest) if lowest < -0.05 else scene.share_axis("Value")
    y_axis = replace(y_axis, high=HEADROOM)
    return Chart(
        x=axis.axis(f"Cutoff: {scene.name(marker)}"), y=y_axis, layers=layers, tracks=[axis]
    )


def _in_development(scene: Scene) -> Scene:
    """The cutoff was chosen there, whichever data are on show."""
    return replace(scene, look=replace(scene.look, development=True))


def _stability(scene: Scene) -> Chart:
    scene = _in_development(scene)
    axis, corrected = _axis(scene), scene.findings.corrected(scene.active)
    layers: list[Layer] = []
    if corrected:
        left, right, rows = _bins(scene, axis)
        counts = np.diff(np.sort(corrected.chosen_rows).searchsorted(rows, "right"))
        layers.append(bars(left, right, 0, 0.75 * counts / max(counts.max(), 1), scene.active))
        ends = axis.of_rows(np.array([corrected.strictest_row, corrected.laxest_row]))
        label = LegendEntry(f"{wording.interval_name(scene.findings.settings)} of the cutoff")
        layers.append(Line(ends, [0.85] * 2, scene.active, width=2.5, label=label))
    else:
        why = scene.findings.status(scene.marker) if scene.findings.is_chosen(scene.active) else ""
        text = f"Resampling: {why}" if why else "Shown when a rule chooses the cutoff"
        layers.append(Note(axis.low, 0.5, text, "muted"))
    if near := scene.findings.nearly_as_good(scene.active):
        layers.insert(
            0,
            Area(
                axis.of_rows(np.array(near)),
                [0, 0],
                [1, 1],
                "muted",
                0.2,
                LegendEntry("Nearly as good"),
            ),
        )
    x = axis.axis(f"Cutoff chosen in each resample: {scene.name(scene.marker)}")
    return Chart(x=x, y=Axis("Resamples", ticks=()), layers=layers, tracks=[axis])


DISTRIBUTION = ChartKind(
    key="distribution",
    title="Scores by outcome",
    build=_distribution,
    marks=lambda scene: _with_zones(scene, -1, LABEL_ROOM),
)
METRICS_BY_CUTOFF = ChartKind(
    key="metrics",
    title="Metrics by cutoff",
    build=_metrics,
    marks=lambda scene: _with_zones(scene, 0, HEADROOM),
    applies=lambda scene: not scene.marker.is_yes_no,
)
STABILITY = ChartKind(
    key="stability",
    title="Stability of the cutoff",
    build=_stability,
    follows_rule=True,
    marks=lambda scene: cutoff_line(_in_development(scene), 0, 1),
    applies=lambda scene: not scene.marker.is_yes_no,
)
