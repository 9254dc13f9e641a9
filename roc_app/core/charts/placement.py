"""What is drawn, so that notes and legends can keep off it.

Boxes are (left, bottom, right, top), in shares of the plot.
"""

from collections.abc import Sequence

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.charts.description import Area, Dots, Layer, LegendEntry, Line, Note, Range

Box = tuple[float, float, float, float]
Size = tuple[float, float]


def ink_points(layers: Sequence[Layer], x: Range, y: Range) -> Floats:
    """Points along all that is drawn, as shares of the plot, in the shape (2, n)."""
    found = [np.empty((2, 0))]
    for layer in layers:
        if isinstance(layer, Dots):
            # Hiding a lone dot is as bad as hiding a long stretch of line.
            dots = as_shares(layer.x, layer.y, x, y)
            found.append(dots.repeat(max(1, 100 // max(dots.shape[1], 1)), axis=1))
        elif isinstance(layer, Line):
            found.append(_along(as_shares(layer.x, layer.y, x, y)))
        elif isinstance(layer, Area):
            # An area that stands on zero says nothing there.
            edges = [edge for edge in (layer.low, layer.high) if np.any(edge)]
            found += [_along(as_shares(layer.x, edge, x, y)) for edge in edges]
    return np.concatenate(found, axis=1)


def as_shares(xs: object, ys: object, x: Range, y: Range) -> Floats:
    points = np.array([xs, ys], dtype=float).reshape(2, -1)
    return np.asarray((points - [[x[0]], [y[0]]]) / [[x[1] - x[0]], [y[1] - y[0]]])


def _along(points: Floats) -> Floats:
    if not points.size:
        return points
    # Zoomed in, most of a line is out of view, and needs no points.
    across, up = np.diff(points.clip(-0.1, 1.1))
    distance = np.concatenate([[0], np.sqrt(across * across + up * up).cumsum()])
    even = np.linspace(0, distance[-1], 400)
    return np.array([np.interp(even, distance, axis) for axis in points])


def running_totals(is_inked: Bools) -> Ints:
    """For each corner of a grid's cells, how many are inked before it along both axes."""
    totals = np.zeros(np.add(is_inked.shape, 1), dtype=np.int64)
    totals[1:, 1:] = is_inked.cumsum(axis=0).cumsum(axis=1)
    return totals


def inked_in_box(totals: Ints, left: int, bottom: int, right: int, top: int) -> int:
    """How many cells between these corners are inked, by the grid's `running_totals`."""
    total = totals.item
    return int(total(right, top) - total(left, top) - total(right, bottom) + total(left, bottom))


def inked_in_each_box(totals: Ints, shape: tuple[int, int]) -> Ints:
    """Likewise for a box of so many cells, at each corner from which it fits in the grid."""
    along_first, along_second = shape
    in_bands = totals[along_first:] - totals[:-along_first]
    return in_bands[:, along_second:] - in_bands[:, :-along_second]


def covered(box: Box, points: Floats) -> int:
    x, y = points
    return int(np.count_nonzero((box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])))


def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def legend_entries(layers: Sequence[Layer]) -> list[tuple[Line | Area | Dots, LegendEntry]]:
    """The labelled layers, with reference lines and areas last."""
    drawn = [layer for layer in layers if not isinstance(layer, Note)]
    drawn.sort(key=lambda layer: isinstance(layer, Area) or layer.ink == "muted")
    return [(layer, layer.label) for layer in drawn if layer.label]
