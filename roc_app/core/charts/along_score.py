"""The parts of charts along a score's own axis, on which the cutoff is a vertical line."""

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats
from roc_app.core.charts.description import Area, Ink, Layer, Line, Note
from roc_app.core.charts.scene import Scene
from roc_app.core.charts.score_axis import ScoreAxis
from roc_app.core.charts.thinning import RESOLUTION

BINS = 70


def score_axis(scene: Scene) -> ScoreAxis:
    return ScoreAxis.of(scene.active, scene.marker, scene.look.log_axis)


def risk_axis(scene: Scene) -> ScoreAxis:
    """From zero to a round number past the highest risk, in the score's own units."""
    marker = scene.marker
    highest = marker.extremes[1]
    step = 10 ** np.floor(np.log10(highest / 2))
    top = min(float(np.ceil(highest / step) * step), marker.risk_maximum or 1)
    return ScoreAxis(scene.active, marker, None, 0, top)


def steps(scene: Scene, axis: ScoreAxis) -> tuple[Ints, Floats]:
    """The rows to draw, and the two places between which each holds."""
    curve = scene.marker.curve
    if len(curve) <= RESOLUTION:
        rows = np.arange(1, len(curve))
    else:
        low, high = scene.zoom or (axis.low, axis.high)
        grid = np.linspace(low, high, RESOLUTION // 2).clip(axis.low, axis.high)
        rows = np.unique(curve.rows_at(axis.score(grid)).clip(1))
    # A row holds from its own cutoff up to the next laxer one.
    edges = np.append(axis.of_rows(rows), axis.high if curve.lower else axis.low)
    return rows, edges.repeat(2)[1:-1]


def bins(scene: Scene, axis: ScoreAxis, count: int = BINS) -> tuple[Floats, Floats, Ints]:
    """The left and right edge of each bar, and the rows between bars, from the strict end."""
    curve = scene.marker.curve
    if len(curve) <= BINS // 2 and not axis.is_trimmed:
        rows = np.arange(len(curve))
        centres = axis.of_rows(rows[1:])
        span = axis.high - axis.low
        gap = np.abs(np.diff(centres)).min(initial=span)
        half_width = np.clip(0.4 * gap, 0.3 / BINS * span, 0.05 * span)
        return centres - half_width, centres + half_width, rows
    low, high = np.sort(axis.of_rows(np.array([1, len(curve) - 1])))
    if scene.zoom:
        low, high = max(scene.zoom[0], axis.low), min(scene.zoom[1], axis.high)
    edges = np.linspace(low, high, count + 1)
    if len(curve) < 4 * BINS and axis.knee is None and not (scene.zoom or axis.is_trimmed):
        edges = _on_the_grain(axis, edges)
    edges = edges if curve.lower else edges[::-1]
    rows = curve.rows_at(axis.score(edges))
    if not scene.zoom:
        rows[[0, -1]] = 0, len(curve) - 1
    return np.minimum(edges[1:], edges[:-1]), np.maximum(edges[1:], edges[:-1]), rows


def _on_the_grain(axis: ScoreAxis, edges: Floats) -> Floats:
    """Bins that each span as many possible values, so that whole numbers leave no empty bars."""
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


def cutoff_line(scene: Scene, axis: ScoreAxis, low: float, high: float) -> list[Layer]:
    marker, value = scene.marker, scene.analysis.cutoffs[scene.active].value
    x = axis.locate(0)[0] if value is None else float(axis.position(value))
    text = formats.signed_cutoff(marker, value)
    return [
        Line([x, x], [low, high], "text", width=1.3),
        Note(x, high, text, side=(-1 if marker.curve.lower else 1, -1), strong=True),
    ]


def cutoff_and_zone_lines(scene: Scene, low: float, high: float) -> list[Layer]:
    axis, edges = score_axis(scene), sorted(scene.analysis.zone_edges(scene.active))
    places = axis.position(edges).tolist()
    marks: list[Layer] = []
    if len(edges) == 2:
        marks.append(Area(places, [low, low], [high, high], "muted", 0.2))
    for edge, place in zip(edges, places, strict=True):
        marks.append(Line([place, place], [low, high], "text", 1, 1))
        marks.append(Note(place, low, formats.cutoff_text(scene.marker, edge), side=(1, 1)))
    return marks + cutoff_line(scene, axis, low, high)
