"""The legend inside a chart's axes, in room where it covers nothing. Lengths are in pixels."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QPen

from roc_app.arrays import Ints
from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Chart, Dots, Layer, Line, Note
from roc_app.core.charts.placement import inked_in_each_box, running_totals
from roc_app.gui.canvas.legend_table import Detail, LegendTable, Row, rows_of, without_other_scores
from roc_app.gui.canvas.surface import Surface

# Free room is looked for on a grid of squares with this side.
SQUARE = 3
# In squares. The cutoff's dot, anywhere on a curve, reaches no further from it.
CLEARANCE = 2
# With more rows, figures under each name would be hard to scan.
MOST_ON_TWO_LINES = 3
# Enough for the charts of a tab, each with and without a legend outside.
REMEMBERED = 8
Grid = NDArray[np.bool_]


class Fit(NamedTuple):
    table: LegendTable
    area: QRectF


class _Space(NamedTuple):
    """What is drawn. A legend may lie over a guide, such as the diagonal, as a last resort."""

    # The running totals of the inked squares.
    of_all: Ints
    of_data: Ints
    font: QFont


@lru_cache(maxsize=REMEMBERED)
def _space_around(layers: tuple[Layer, ...], surface: Surface) -> _Space:
    guides = _inked([one for one in layers if _is_guide(one)], surface)
    of_data = _inked([one for one in layers if not _is_guide(one)], surface)
    return _Space(running_totals(of_data | guides), running_totals(of_data), surface.font)


class Legend:
    def __init__(self) -> None:
        # None where it has no entries, or no room.
        self.fit: Fit | None = None
        self._plot_size = QSizeF()

    def lay_out(self, layers: Sequence[Layer], surface: Surface) -> list[placement.Box]:
        """Returns the room that it took. It stays put while that is free, until a resize."""
        size = QSizeF(surface.width, surface.height)
        if size != self._plot_size:
            self._plot_size = size
            self.fit = None
        self.fit = best_fit(layers, surface, self.fit.area if self.fit else None)
        return [surface.box(self.fit.area)] if self.fit else []

    def paint(self, painter: QPainter, corner: QPointF, surface: Surface) -> None:
        if self.fit:
            painter.save()
            painter.translate(corner + self.fit.area.topLeft())
            painter.fillRect(QRectF(QPointF(), self.fit.table.size), surface.colour("paper", 0.85))
            self.fit.table.paint(painter, surface)
            painter.restore()

    def row_at(self, point: QPointF) -> Row | None:
        return self.fit.table.row_at(point - self.fit.area.topLeft()) if self.fit else None


def needs_room_outside(chart: Chart, surface: Surface) -> bool:
    if not placement.legend_entries(chart.layers):
        return False
    # An upright line that can be dragged from side to side leaves no room that stays free.
    is_swept = chart.handle is not None or any(t.locate(1)[1] is None for t in chart.tracks[:1])
    return is_swept or _lacks_room(tuple(chart.layers), surface)


@lru_cache(maxsize=REMEMBERED)
def _lacks_room(layers: tuple[Layer, ...], surface: Surface) -> bool:
    """Whichever score is selected, so that no chart moves when the selection does."""
    space = _space_around(layers, surface)
    return not all(_has_room(rows, space) for rows in _selections(rows_of(layers)))


def best_fit(layers: Sequence[Layer], surface: Surface, was: QRectF | None = None) -> Fit | None:
    """The fullest form that has room, with every name whole."""
    rows = rows_of(layers)
    if not rows:
        return None
    space = _space_around(tuple(layers), surface)
    return _fullest(rows, space, was) or _fullest(without_other_scores(rows), space, was)


def _selections(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """For each score that can be selected, the rows that are left without the other scores."""
    if not any(row.is_selected for row in rows):
        return [rows]
    scores = [row.score for row in rows]
    return [
        [row for row, score in zip(rows, scores, strict=True) if score in (selected, None)]
        for selected in set(scores) - {None}
    ]


def _has_room(rows: Sequence[Row], space: _Space) -> bool:
    """The barest form is the likeliest to fit, so it is tried first."""
    return any(
        _free_places(inked, LegendTable(rows, space.font, detail).size).any()
        for detail, inked in reversed(_attempts(rows, space))
    )


def _attempts(rows: Sequence[Row], space: _Space) -> list[tuple[Detail, Ints]]:
    """Each form, with what it must keep off. The best comes first."""
    if len(rows) <= MOST_ON_TWO_LINES:
        forms = (Detail.INTERVALS, Detail.INTERVALS_BELOW)
        attempts = [(detail, inked) for inked in (space.of_all, space.of_data) for detail in forms]
    else:
        # So large a block would hide much of a guide, which its intervals are not worth.
        attempts = [(Detail.INTERVALS, space.of_all)]
    return [*attempts, (Detail.VALUES, space.of_all), (Detail.VALUES, space.of_data)]


def _fullest(rows: Sequence[Row], space: _Space, was: QRectF | None) -> Fit | None:
    for detail, inked in _attempts(rows, space):
        table = LegendTable(rows, space.font, detail)
        if (corner := _free_corner(inked, table.size, was)) is not None:
            return Fit(table, QRectF(corner, table.size))
    return None


def _is_guide(layer: Layer) -> bool:
    """A straight grey line."""
    return isinstance(layer, Line) and layer.ink == "muted" and np.size(layer.x) <= 2


def _inked(layers: Sequence[Layer], surface: Surface) -> Grid:
    """The squares that something is drawn in. Of a shaded area, only the edges count."""
    columns, rows = (max(int(side / SQUARE), 1) for side in (surface.width, surface.height))
    image = QImage(columns, rows, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.black)
    with QPainter(image) as painter:
        painter.scale(1 / SQUARE, 1 / SQUARE)
        painter.setPen(QPen(Qt.GlobalColor.white, 0))
        for layer in layers:
            _trace(painter, layer, surface)
    return np.asarray(pg.functions.ndarray_from_qimage(image)[..., 1] > 0)


def _trace(painter: QPainter, layer: Layer, surface: Surface) -> None:
    if isinstance(layer, Note):
        # Where it would best lie.
        size = QFontMetricsF(surface.font).size(0, layer.text)
        right, up = layer.side
        area = QRectF(QPointF(), size)
        shift = QPointF(right * size.width(), -up * size.height()) / 2
        area.moveCenter(surface.point(layer.x, layer.y) + shift)
        painter.fillRect(area, Qt.GlobalColor.white)
    elif isinstance(layer, Dots):
        painter.drawPointsNp(*surface.pixels(layer.x, layer.y).T.copy())
    else:
        for heights in (layer.low, layer.high) if isinstance(layer, Area) else (layer.y,):
            painter.drawPath(pg.arrayToQPath(*surface.pixels(layer.x, heights).T, "finite"))


def _free_places(inked: Ints, size: QSizeF) -> Grid:
    """For each square, whether a box of this size that starts there would cover no ink."""
    wide, tall = (
        math.ceil(side / SQUARE) + 2 * CLEARANCE for side in (size.width(), size.height())
    )
    return np.asarray(inked_in_each_box(inked, (tall, wide)) == 0)


def _free_corner(inked: Ints, size: QSizeF, was: QRectF | None) -> QPointF | None:
    """The top left corner of a free place: where it was, or else near a corner of the plot."""
    is_free = _free_places(inked, size)
    down, across = np.nonzero(is_free)
    if not len(down):
        return None
    to_bottom, to_right = is_free.shape[0] - 1 - down, is_free.shape[1] - 1 - across
    # The lower right corner wins a tie, and a near one.
    distance = np.minimum(to_bottom, down + 4) + np.minimum(to_right, across + 4)
    x, y = (across + CLEARANCE) * SQUARE, (down + CLEARANCE) * SQUARE
    if was is not None and was.size() == size:
        distance[(x == was.left()) & (y == was.top())] = -1
    best = distance.argmin()
    return QPointF(x[best], y[best])
