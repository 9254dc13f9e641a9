"""A chart's areas, lines, dots and notes, as items of a Qt scene."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QTextOption,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsLineItem, QGraphicsPathItem, QGraphicsRectItem

from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Dots, Layer, Line, Note, is_alike
from roc_app.core.charts.notes import LEADER_WIDTH, NotePlacer, Placed
from roc_app.gui.canvas.lines import Shape, line_shape
from roc_app.gui.canvas.surface import PIXELS_PER_POINT, Surface

_Drawn = TypeVar("_Drawn", Area, Line, Dots)
_STOCK_SYMBOLS = pg.graphicsItems.ScatterPlotItem.Symbols
# Each shape's outline, and the scale at which it looks as large as the circle.
_SYMBOLS = {
    "o": (_STOCK_SYMBOLS["o"], 1.0),
    "s": (_STOCK_SYMBOLS["s"], 0.9),
    # pyqtgraph's diamond is narrower than it is tall.
    "d": (QTransform.fromScale(1.25, 1).map(_STOCK_SYMBOLS["d"]), 1.17),
    "|": (QTransform.fromScale(0.01, 1).map(_STOCK_SYMBOLS["s"]), 1.0),
}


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
    """Areas, with lines over them and dots on top. They take the levels from 0 to 3."""

    def __init__(self, parent: QGraphicsItem) -> None:
        self._areas = _Shapes(parent, 0, _area_shape)
        self._lines = _Shapes(parent, 1, line_shape)
        self._clouds = _Shapes(parent, 2, _cloud_shape)
        # Each score's cutoff is a lone dot. Qt keeps the picture of each while one is dragged.
        self._lone_dots = _Pool(_LoneDot, parent, 3)

    def show(self, layers: Sequence[Layer], surface: Surface) -> None:
        self._areas.show_layers([layer for layer in layers if isinstance(layer, Area)], surface)
        self._lines.show_layers([layer for layer in layers if isinstance(layer, Line)], surface)
        dots = [(layer, _count(layer)) for layer in layers if isinstance(layer, Dots)]
        self._clouds.show_layers([cloud for cloud, count in dots if count > 1], surface)
        lone_dots = [dot for dot, count in dots if count == 1]
        for item, dot in zip(self._lone_dots.take(len(lone_dots)), lone_dots, strict=True):
            item.set_dot(dot, surface)


def _count(dots: Dots) -> int:
    # np.size would first make an array of a list.
    return len(dots.x) if isinstance(dots.x, list) else int(np.size(dots.x))


class _Shapes(QGraphicsRectItem, Generic[_Drawn]):
    """All the layers of one kind. An item for each would cost more than painting it does."""

    def __init__(
        self, parent: QGraphicsItem, z: int, shape_of: Callable[[_Drawn, Surface], Shape]
    ) -> None:
        super().__init__(parent)
        self.setZValue(z)
        self._shape_of: Callable[[_Drawn, Surface], Shape] = shape_of
        self._surface: Surface | None = None
        self._shown: list[tuple[_Drawn, Shape]] = []

    def show_layers(self, layers: Sequence[_Drawn], surface: Surface) -> None:
        """Where one label or one line of a chart changes, the other shapes are kept."""
        before = dict(enumerate(self._shown)) if surface == self._surface else {}
        self._surface, self._shown = surface, []
        for position, layer in enumerate(layers):
            old, shape = before.get(position, (None, None))
            if old is None or shape is None or not is_alike(layer, replace(old, label=layer.label)):
                shape = self._shape_of(layer, surface)
            self._shown.append((layer, shape))
        self.setRect(0, 0, surface.width, surface.height)
        self.setVisible(bool(layers))

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The selected score's lies over the others.
        for _layer, shape in sorted(self._shown, key=lambda shown: _is_selected(shown[0])):
            shape(painter)


def _is_selected(layer: Area | Line | Dots) -> bool:
    return isinstance(layer, Line) and layer.label is not None and layer.label.is_selected


def _area_shape(area: Area, surface: Surface) -> Shape:
    top = surface.pixels(area.x, area.high)
    bottom = surface.pixels(area.x, area.low)
    outline = pg.arrayToQPath(*np.concatenate([top, bottom[::-1]]).T)
    colour = surface.colour(area.ink, area.opacity)
    return lambda painter: painter.fillPath(outline, colour)


def _cloud_shape(dots: Dots, surface: Surface) -> Shape:
    style = dot_style(dots, surface)
    centres = surface.pixels(dots.x, dots.y)
    limits = np.array([surface.width, surface.height]) + style.size
    in_view = centres[((centres > -style.size) & (centres < limits)).all(axis=1)]
    return partial(paint_dots, style=style, centres=in_view.tolist())


def paint_dots(painter: QPainter, style: "DotStyle", centres: Sequence[Sequence[float]]) -> None:
    painter.save()
    painter.setPen(style.pen)
    painter.setBrush(style.brush)
    base = painter.transform()
    for x, y in centres:
        painter.setTransform(QTransform(style.size, 0, 0, style.size, x, y) * base)
        painter.drawPath(style.symbol)
    painter.restore()


class DotStyle(NamedTuple):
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
    # The pen is scaled with the symbol, so its width is a share of the diameter.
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
