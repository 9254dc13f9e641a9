"""Puts a Line in the form that Qt strokes fastest.

Qt's time to stroke one path grows with the square of its length: a zigzag of 2,000 points takes
seconds. So a long line is drawn as separate segments. Qt would start a dash pattern afresh on each
of them, so there the gaps are made by leaving segments out.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from pyqtgraph.graphicsItems.PlotCurveItem import arrayToLineSegments
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from roc_app.arrays import Floats
from roc_app.core.charts.description import Layer, Line, Note, Role, Series
from roc_app.core.charts.placement import legend_entries
from roc_app.gui.canvas.surface import PIXELS_PER_POINT, Surface

# Something in pixels, ready to be painted.
Shape = Callable[[QPainter], None]
MOST_POINTS_IN_A_PATH = 50
# Where segments overlap, their soft edges add up, and widen the line by this many screen dots.
SPREAD = 0.4
# Among this many scores, the selected one's line is wider and the others are thinner.
MANY_SCORES = 4
WIDER, THINNER = 1.6, 0.75


def with_selected(layers: Sequence[Layer], selected: Series) -> list[Layer]:
    """Where a chart has several scores, the selected one stands out."""
    named = {layer.ink for layer, _ in legend_entries(layers)}
    scores = {ink for ink in named if isinstance(ink, Series) and ink.role is Role.SCORE}
    if len(scores) < 2 or selected not in scores:
        return list(layers)
    shown = []
    for layer in layers:
        if not isinstance(layer, Note) and layer.label and layer.ink in scores:
            layer = replace(layer, label=replace(layer.label, is_selected=layer.ink == selected))
            if isinstance(layer, Line) and len(scores) >= MANY_SCORES:
                factor = WIDER if layer.ink == selected else THINNER
                layer = replace(layer, width=layer.width * factor)
        shown.append(layer)
    return shown


def line_pen(line: Line, surface: Surface) -> QPen:
    pen = QPen(surface.colour(line.ink), line.width * PIXELS_PER_POINT)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes := surface.palette.dashes(line):
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern(list(dashes))
    else:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    return pen


def line_shape(line: Line, surface: Surface) -> Shape:
    points = surface.pixels(line.x, line.y)
    if len(points) <= MOST_POINTS_IN_A_PATH:
        path, pen = pg.arrayToQPath(*points.T), line_pen(line, surface)
        return lambda painter: painter.strokePath(path, pen)
    points = _without_straight_joints(_without_crowding(points))
    width = line.width * PIXELS_PER_POINT
    spread = SPREAD * _share_that_overlaps(points, width) / surface.pixel_ratio
    pen = QPen(surface.colour(line.ink), width - spread)
    # Square ends close the joints, and are several times faster than round ones.
    pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    connect: str | NDArray[np.bool_] = "all"
    if dashes := surface.palette.dashes(line):
        pattern = np.array(dashes) * width
        # The square ends reach from each dash into the gaps beside it.
        pattern[0::2] -= pen.widthF() * 0.8
        pattern[1::2] += pen.widthF() * 0.8
        points, connect = _cut_into_dashes(points, pattern, surface)
    segments = arrayToLineSegments(*points.T, connect, finiteCheck=True)

    def paint(painter: QPainter) -> None:
        painter.setPen(pen)
        painter.drawLines(*segments.drawargs())

    return paint


def _without_crowding(points: Floats) -> Floats:
    """Drops each point that is in the same half pixel as the one before it."""
    across, down = np.round(points * 2).T
    keep = np.ones(len(points), dtype=bool)
    keep[1:-1] = (across[1:-1] != across[:-2]) | (down[1:-1] != down[:-2])
    return points.compress(keep, axis=0)


def _without_straight_joints(points: Floats) -> Floats:
    """Drops the points within a level or upright stretch, where joints would show as beads."""
    across, down = np.sign(points[1:] - points[:-1]).T
    is_slanted = (across != 0) & (down != 0)
    keep = np.ones(len(points), dtype=bool)
    keep[1:-1] = is_slanted[1:] | (across[1:] != across[:-1]) | (down[1:] != down[:-1])
    return points.compress(keep, axis=0)


def _lengths(points: Floats) -> Floats:
    """Of each segment. In pixels nothing overflows, and np.hypot is several times slower."""
    across, down = (points[1:] - points[:-1]).T
    return np.asarray(np.sqrt(across * across + down * down))


def _share_that_overlaps(points: Floats, width: float) -> float:
    """Of a line's length. At each joint, two square ends overlap for one width."""
    length = np.nansum(_lengths(points))
    overlap = width * len(points)
    return float(overlap / max(length, overlap))


def _cut_into_dashes(
    points: Floats, pattern: Floats, surface: Surface
) -> tuple[Floats, NDArray[np.bool_]]:
    """Adds a point at each end of a dash, and says of each point whether ink follows it.

    The pattern holds lengths in pixels: a dash, a gap, and so on.
    """
    x, y = points.T
    lengths = _lengths(points)
    # Zoomed in, nearly all dashes would be out of view.
    lengths[_is_outside(x, surface.width) | _is_outside(y, surface.height)] = 0
    travelled = np.append(0, np.nancumsum(lengths))
    repeats = int(travelled[-1] / pattern.sum()) + 1
    # A place on the line is a point's number: 2.5 is halfway from point 2 to point 3.
    numbers = np.arange(len(points))
    cuts = np.interp(np.tile(pattern, repeats).cumsum(), travelled, numbers)
    places = np.union1d(numbers, cuts)
    cuts_passed = cuts.searchsorted(places, side="right")
    cut_points = np.column_stack([np.interp(places, numbers, x), np.interp(places, numbers, y)])
    return cut_points, cuts_passed % 2 == 0


def _is_outside(positions: Floats, size: float) -> NDArray[np.bool_]:
    """For each segment, whether it lies wholly before 0 or wholly beyond the size."""
    starts, ends = positions[:-1], positions[1:]
    return (np.maximum(starts, ends) < 0) | (np.minimum(starts, ends) > size)
