"""Where a legend and notes fit. Boxes are (left, bottom, right, top), in shares of the plot."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.charts.description import Area, Dots, Layer, LegendEntry, Line, Note, Range

Box = tuple[float, float, float, float]
Size = tuple[float, float]
MARGIN = 0.015


def ink_points(layers: Sequence[Layer], x: Range, y: Range) -> Floats:
    """Points along all that is drawn, as shares of the plot, in the shape (2, n)."""
    found = [np.empty((2, 0))]
    for layer in layers:
        if isinstance(layer, Dots):
            # Hiding a lone dot is as bad as hiding a long stretch of line.
            dots = _shares(layer.x, layer.y, x, y)
            found.append(dots.repeat(max(1, 100 // max(dots.shape[1], 1)), axis=1))
        elif isinstance(layer, Line):
            found.append(_along(_shares(layer.x, layer.y, x, y)))
        elif isinstance(layer, Area):
            found += [_along(_shares(layer.x, edge, x, y)) for edge in (layer.low, layer.high)]
    return np.concatenate(found, axis=1)


def _shares(xs: object, ys: object, x: Range, y: Range) -> Floats:
    points = np.array([xs, ys], dtype=float).reshape(2, -1)
    return np.asarray((points - [[x[0]], [y[0]]]) / [[x[1] - x[0]], [y[1] - y[0]]])


def _along(points: Floats) -> Floats:
    if not points.size:
        return points
    distance = np.concatenate([[0], np.hypot(*np.diff(points)).cumsum()])
    even = np.linspace(0, distance[-1], 400)
    return np.array([np.interp(even, distance, axis) for axis in points])


def covered(box: Box, points: Floats) -> int:
    x, y = points
    return int(np.count_nonzero((box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])))


def legend_box(size: Size, points: Floats) -> Box:
    """The corner or side that covers the least."""
    (width, height), near, far = size, MARGIN, 1 - MARGIN
    right, top, middle = far - width, far - height, (1 - height) / 2
    places = (
        (right, near),
        (right, top),
        (near, near),
        (near, top),
        (right, middle),
        (near, middle),
    )
    return min(((x, y, x + width, y + height) for x, y in places), key=lambda b: covered(b, points))


def place_notes(
    notes: Sequence[Note],
    sizes: Sequence[Size],
    gap: Size,
    view: tuple[Range, Range],
    taken: Sequence[Box],
    points: Floats,
) -> list[Box | None]:
    """A box for each note that overlaps no other, or None where there is no room."""
    taken, boxes = list(taken), []
    for note, (width, height) in zip(notes, sizes, strict=True):
        x, y = _shares(note.x, note.y, *view)[:, 0].tolist()
        right, up = note.side
        free = []
        heights = (up,) if note.keeps_height else (up, -up)
        for across, along in product((right, -right), heights):
            left = x - width / 2 + across * (width / 2 + gap[0])
            bottom = y + gap[1] if along > 0 else y - gap[1] - height
            box = (left, bottom, left + width, bottom + height)
            if min(box) >= 0 and max(box) <= 1 and not any(_overlap(box, other) for other in taken):
                free.append(box)
        best = min(free, key=lambda box: covered(box, points), default=None)
        boxes.append(best)
        taken += [best] if best else []
    return boxes


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def by_priority(layers: Sequence[Layer]) -> list[Note]:
    """The notes in the order in which they get their places: the cutoff's first."""
    return sorted(
        (layer for layer in layers if isinstance(layer, Note)), key=lambda n: not n.strong
    )


def legend_entries(layers: Sequence[Layer]) -> list[tuple[Line | Area | Dots, LegendEntry]]:
    """The labelled layers, with reference lines and areas last."""
    drawn = [layer for layer in layers if not isinstance(layer, Note)]
    drawn.sort(key=lambda layer: isinstance(layer, Area) or layer.ink == "muted")
    return [(layer, layer.label) for layer in drawn if layer.label]
