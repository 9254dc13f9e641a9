"""A chart's areas, lines, dots and notes, as pyqtgraph items."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPainterPath,
    QPen,
    QTextOption,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsLineItem, QGraphicsPathItem

from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Dots, Layer, Line, Note, are_alike
from roc_app.core.charts.notes import LEADER_WIDTH, NotePlacer, Placed
from roc_app.gui.canvas.lines import set_line
from roc_app.gui.canvas.surface import PIXELS_PER_POINT, Surface

_STOCK_SYMBOLS = pg.graphicsItems.ScatterPlotItem.Symbols
# Each shape's outline, and the scale at which it looks as large as the circle.
_SYMBOLS = {
    "o": (_STOCK_SYMBOLS["o"], 1.0),
    "s": (_STOCK_SYMBOLS["s"], 0.9),
    # pyqtgraph's diamond is narrower than it is tall.
    "d": (QTransform.fromScale(1.25, 1).map(_STOCK_SYMBOLS["d"]), 1.17),
    "|": (QTransform.fromScale(0.01, 1).map(_STOCK_SYMBOLS["s"]), 1.0),
}


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        """The whole frame. Finding exact bounds takes longer than painting a short line."""
        return QRectF(self.parentItem().boundingRect())


class _LineItem(_Curve):
    def __init__(self) -> None:
        super().__init__(pen=None, antialias=True)
        self._drawn: list[Layer] = []
        self._surface: Surface | None = None

    def show_line(self, line: Line, surface: Surface) -> None:
        """Where one label or one line of a chart changes, the rest need no work."""
        drawn: list[Layer] = [replace(line, label=None)]
        if surface != self._surface or not are_alike(drawn, self._drawn):
            self._drawn, self._surface = drawn, surface
            set_line(self, line, surface)


class _Pool:
    """Items of one kind. They are used again, because making one costs more than changing it."""

    def __init__(self, make: Callable[[], Any], parent: QGraphicsItem, z: int) -> None:
        self._make = make
        self._parent = parent
        self._z = z
        self._items: list[Any] = []

    def take(self, count: int) -> list[Any]:
        """Shows this many items, and hides the rest."""
        while len(self._items) < count:
            item = self._make()
            # Or Qt calls into Python at each move, for the sake of a range that is never automatic.
            item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemSendsGeometryChanges, False)
            item.setZValue(self._z)
            item.setParentItem(self._parent)
            self._items.append(item)
        for number, item in enumerate(self._items):
            is_needed = number < count
            if item.isVisible() != is_needed:
                item.setVisible(is_needed)
        return self._items[:count]


class ShapeItems:
    """Areas, with lines over them and dots on top. They take four levels, from `z` up."""

    def __init__(self, parent: QGraphicsItem, z: int = 0) -> None:
        self._z = z
        make_area = partial(_Curve, pen=None, fillLevel="enclosed", antialias=True)
        self._areas = _Pool(make_area, parent, z)
        self._lines = _Pool(_LineItem, parent, z + 1)
        # Without pxMode, a dot's size is in the item's units, which here are pixels.
        make_cloud = partial(pg.ScatterPlotItem, pxMode=False, antialias=True)
        self._clouds = _Pool(make_cloud, parent, z + 2)
        # Each score's cutoff is a lone dot. Scatter items would slow every step of a drag.
        self._lone_dots = _Pool(_LoneDot, parent, z + 3)

    def show(self, layers: Sequence[Layer], surface: Surface) -> None:
        areas = [layer for layer in layers if isinstance(layer, Area)]
        for item, area in zip(self._areas.take(len(areas)), areas, strict=True):
            _set_area(item, area, surface)
        lines = [layer for layer in layers if isinstance(layer, Line)]
        for item, line in zip(self._lines.take(len(lines)), lines, strict=True):
            item.show_line(line, surface)
            # The selected score's line lies over the others.
            item.setZValue(self._z + (1.5 if line.label and line.label.is_selected else 1))
        dots = [layer for layer in layers if isinstance(layer, Dots)]
        self._show_dots(dots, surface)

    def _show_dots(self, layers: Sequence[Dots], surface: Surface) -> None:
        counts = [len(dots.x) if isinstance(dots.x, list) else np.size(dots.x) for dots in layers]
        clouds = [dots for dots, count in zip(layers, counts, strict=True) if count > 1]
        for item, cloud in zip(self._clouds.take(len(clouds)), clouds, strict=True):
            style = dot_style(cloud, surface)
            item.setData(pos=surface.pixels(cloud.x, cloud.y), **style._asdict())
        lone_dots = [dots for dots, count in zip(layers, counts, strict=True) if count == 1]
        for item, dot in zip(self._lone_dots.take(len(lone_dots)), lone_dots, strict=True):
            item.set_dot(dot, surface)


def _set_area(curve: pg.PlotCurveItem, area: Area, surface: Surface) -> None:
    top = surface.pixels(area.x, area.high)
    bottom = surface.pixels(area.x, area.low)
    outline = np.concatenate([top, bottom[::-1]])
    curve.setData(*outline.T, brush=surface.colour(area.ink, area.opacity))


class DotStyle(NamedTuple):
    """The fields are named as ScatterPlotItem's options."""

    symbol: QPainterPath
    size: float
    pen: QPen
    brush: QBrush


def dot_style(dots: Dots, surface: Surface) -> DotStyle:
    palette = surface.palette
    return _dot_style(dots.shape, dots.size, dots.hollow, palette.colour(dots.ink), palette.paper)


@lru_cache(maxsize=256)
def _dot_style(shape: str, size: float, hollow: bool, ink: str, paper: str) -> DotStyle:
    symbol, scale = _SYMBOLS[shape]
    diameter = size * scale * PIXELS_PER_POINT
    # pyqtgraph scales the pen with the symbol, so its width is a share of the diameter.
    if hollow:
        pen, fill = QPen(QColor(ink), 1.4 / diameter), paper
    else:
        pen, fill = QPen(QColor(paper), 0.1), ink
    return DotStyle(symbol, diameter, pen, QBrush(QColor(fill)))


class _LoneDot(QGraphicsPathItem):
    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._style: DotStyle | None = None
        self._dot: Dots | None = None
        self._surface: Surface | None = None

    def set_dot(self, dot: Dots, surface: Surface) -> None:
        if dot is self._dot and surface is self._surface:
            return
        self._dot, self._surface = dot, surface
        style = dot_style(dot, surface)
        if style is not self._style:
            self._style = style
            self.setPath(style.symbol)
            self.setScale(style.size)
            self.setPen(style.pen)
            self.setBrush(style.brush)
        centre = surface.point(np.asarray(dot.x).item(), np.asarray(dot.y).item())
        if math.isnan(centre.x() + centre.y()):
            self._dot = None
            self.hide()
        elif centre != self.pos():
            self.setPos(centre)
            # Qt would move the cached picture by whole pixels.
            self.update()


class NoteItems:
    def __init__(self, parent: QGraphicsItem, z: int) -> None:
        self._texts = _Pool(_NoteText, parent, z)
        # Under the dots that they start from.
        self._leaders = _Pool(QGraphicsLineItem, parent, 0)

    def show(self, notes: Sequence[Placed], surface: Surface) -> None:
        for item, placed in zip(self._texts.take(len(notes)), notes, strict=True):
            item.set_note(placed.note, surface.rectangle(placed.box), surface)
        leaders = [(placed.leader, placed.note.ink) for placed in notes if placed.leader]
        for item, (ends, ink) in zip(self._leaders.take(len(leaders)), leaders, strict=True):
            start, end = (QPointF(x * surface.width, (1 - y) * surface.height) for x, y in ends)
            item.setPen(QPen(surface.colour(ink), LEADER_WIDTH * PIXELS_PER_POINT))
            item.setLine(QLineF(start, end))


def note_placer(layers: Sequence[Layer], surface: Surface) -> NotePlacer:
    gap = (4 / surface.width, 3 / surface.height)
    size_of = partial(_size_in_shares, surface=surface)
    return NotePlacer(layers, (surface.x, surface.y), gap, size_of)


class _NoteText(pg.TextItem):  # type: ignore[misc]
    """It is not cached: a move by part of a pixel can leave Qt's picture of a text blank."""

    def __init__(self) -> None:
        super().__init__()
        centred = QTextOption(Qt.AlignmentFlag.AlignCenter)
        centred.setWrapMode(QTextOption.WrapMode.NoWrap)
        self.textItem.document().setDefaultTextOption(centred)
        self.textItem.document().setDocumentMargin(0)
        self._styled_for: tuple[object, ...] = ()

    def boundingRect(self) -> QRectF:
        """Qt asks several times a paint, and pyqtgraph's answer allows for anchors and angles."""
        return QRectF(self.textItem.boundingRect())

    def set_note(self, note: Note, area: QRectF, surface: Surface) -> None:
        # Each change lays the text out again, and in a drag most notes only move.
        style = (note.ink, note.strong, note.backing, surface.palette)
        if style != self._styled_for:
            self._styled_for = style
            self.fill = QBrush(surface.colour("paper", note.backing))
            self.setColor(surface.colour(note.ink))
            self.textItem.setFont(_font_of(note, surface))
        if note.text != self.toPlainText():
            self.textItem.setPlainText(note.text)
        if area.width() != self.textItem.textWidth():
            self.textItem.setTextWidth(area.width())
        self.setPos(area.topLeft())


def _font_of(note: Note, surface: Surface) -> QFont:
    font = QFont(surface.font)
    font.setBold(note.strong)
    return font


def _size_in_shares(note: Note, surface: Surface) -> placement.Size:
    size = QFontMetricsF(_font_of(note, surface)).size(0, note.text)
    return (size.width() + 4) / surface.width, size.height() / surface.height
