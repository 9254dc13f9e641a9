"""What a chart shows at a point, in the names of its axes. It knows no kind of chart."""

import math
from dataclasses import dataclass, replace

import numpy as np

from roc_app.core import formats
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Layer,
    Line,
    Role,
    Series,
)
from roc_app.core.charts.thinning import nearest_place
from roc_app.stats.measures import MEASURES

LONGEST_NAME = 40


@dataclass(frozen=True)
class DrawnPoint:
    layer: Line | Dots
    x: float
    y: float
    # From the pointer, in pixels.
    distance: float


def at_point(chart: Chart, x: float, y: float) -> list[str]:
    """The value along each axis."""
    places = ((chart.y, y), (chart.x, x))
    return [_named(axis.quantity or axis.label, _written(axis, at)) for axis, at in places]


def of_point(chart: Chart, point: DrawnPoint) -> list[str]:
    """Under the name of its series, where that has one."""
    label = point.layer.label
    heading = [formats.elide(label.name, LONGEST_NAME)] if label else []
    return heading + at_point(chart, point.x, point.y)


def named_lines(chart: Chart) -> list[Line]:
    return [layer for layer in chart.layers if isinstance(layer, Line) and layer.label]


def lines_at(chart: Chart, x: float) -> list[str]:
    """The height of each named line, where an upright at x crosses it."""
    crossings = [
        (line, _written(_axis_of(line, chart), height))
        for line in named_lines(chart)
        if (height := _height(line, x)) is not None
    ]
    if not crossings or chart.y.ticks == ():
        return []
    values = [_named(line.label.name, text) for line, text in crossings if line.label]
    # A measure's own name says more than the axis that it shares with others.
    are_measures = all(_is_a_measure(line) for line, _ in crossings)
    return values if are_measures else [chart.y.label, *values]


def bars_at(chart: Chart, x: float) -> list[str]:
    """How many the bar at x holds, in each histogram."""
    texts = []
    for layer in chart.layers:
        if isinstance(layer, Area) and (tally := layer.tally):
            # A score on the edge of two bars is in the stricter, which comes first.
            bars = np.flatnonzero((tally.left <= x) & (x <= tally.right))
            if len(bars):
                count = tally.write(tally.counts[bars[0]])
                texts.append(_named(tally.name, f"{count} in this bar"))
    return texts


def nearest_point(
    layers: list[Layer], x: float, y: float, per_pixel: tuple[float, float]
) -> DrawnPoint | None:
    """Among the dots and the corners of lines, other than lines of reference."""
    found = []
    for layer in layers:
        if isinstance(layer, Line | Dots) and layer.ink != "muted" and np.size(layer.x):
            xs, ys = np.asarray(layer.x, dtype=float), np.asarray(layer.y, dtype=float)
            best = nearest_place(xs, ys, x, y, per_pixel)
            at_x, at_y = xs.item(best), ys.item(best)
            distance = math.hypot((at_x - x) / per_pixel[0], (at_y - y) / per_pixel[1])
            if math.isfinite(distance):
                found.append(DrawnPoint(layer, at_x, at_y, distance))
    return min(found, key=lambda point: point.distance, default=None)


def _axis_of(line: Line, chart: Chart) -> Axis:
    """Measures share an axis, but a rate is written in percent, and Youden's J is not."""
    if not (isinstance(line.ink, Series) and _is_a_measure(line)):
        return chart.y
    measure = MEASURES.get(line.ink.name)
    return replace(chart.y, write=formats.of_measure(measure) if measure else formats.fixed)


def _is_a_measure(line: Line) -> bool:
    return isinstance(line.ink, Series) and line.ink.role is Role.MEASURE


def _height(line: Line, x: float) -> float | None:
    xs, ys = np.asarray(line.x, dtype=float), np.asarray(line.y, dtype=float)
    if not (len(xs) and xs.min() <= x <= xs.max()):
        return None
    # Where it steps, it ends at the height that holds for the cutoff there.
    if len(corners := np.flatnonzero(xs == x)):
        return float(ys[corners[-1]])
    order = np.argsort(xs, kind="stable")
    return float(np.interp(x, xs[order], ys[order]))


def _written(axis: Axis, place: float) -> str:
    if not np.isfinite(place):
        return formats.UNDEFINED
    if axis.write is not None:
        return axis.write(place)
    _, name = min(axis.ticks or (), key=lambda tick: abs(tick[0] - place))
    return name


def _named(name: str, value: str) -> str:
    return f"{formats.elide(name, LONGEST_NAME)}: {value}" if name else value
