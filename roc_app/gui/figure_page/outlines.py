"""What shows that a part of the figure is under the pointer, or selected."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from roc_app.core.charts.palette import LIGHT

if TYPE_CHECKING:
    from roc_app.output.preview import Region

# The paper is white in either theme.
_ACCENT = QColor(LIGHT.accent)
_HALO = QColor(_ACCENT.red(), _ACCENT.green(), _ACCENT.blue(), 45)
_HANDLES = 5
_MOST_RINGS = 400


def box_of(region: "Region") -> QRectF:
    first, second = (QPointF(x, y) for x, y in region.points.tolist())
    return QRectF(first, second).normalized().adjusted(-1.5, -1.5, 1.5, 1.5)


def paint_hover(painter: QPainter, regions: Sequence["Region"], to_widget: QTransform) -> None:
    for region in regions:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_HALO)
        if region.shape == "box":
            painter.drawRoundedRect(to_widget.mapRect(box_of(region)), 3, 3)
        elif region.shape == "area":
            painter.drawPolygon(QPolygonF(_spread(region, len(region.points), to_widget)))
        elif region.shape == "dots":
            for point in _spread(region, _MOST_RINGS, to_widget):
                painter.drawEllipse(point, 9, 9)
        else:
            pen = QPen(_HALO, 9, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(to_widget.map(_path(region)), pen)


def paint_selection(painter: QPainter, regions: Sequence["Region"], to_widget: QTransform) -> None:
    """A line gets only handles, so that its colour and its dash can be judged."""
    painter.setPen(QPen(_ACCENT, 1.2))
    for region in regions:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if region.shape == "box":
            painter.drawRoundedRect(to_widget.mapRect(box_of(region)), 3, 3)
        elif region.shape == "dots":
            for point in _spread(region, _HANDLES, to_widget):
                painter.drawEllipse(point, 9, 9)
        else:
            painter.setBrush(Qt.GlobalColor.white)
            for point in _spread(region, _HANDLES, to_widget):
                painter.drawRect(QRectF(point.x() - 3, point.y() - 3, 6, 6))


def _spread(region: "Region", most: int, to_widget: QTransform) -> list[QPointF]:
    """Some of its points, from the first to the last."""
    points = region.points[np.isfinite(region.points).all(axis=1)]
    chosen = np.unique(np.linspace(0, len(points) - 1, most).round().astype(int))
    return [to_widget.map(QPointF(x, y)) for x, y in points[chosen].tolist()]


def _path(region: "Region") -> QPainterPath:
    path = QPainterPath()
    is_drawing = False
    for x, y in region.points.tolist():
        is_gap = bool(np.isnan(x + y))
        if not is_gap:
            (path.lineTo if is_drawing else path.moveTo)(x, y)
        is_drawing = not is_gap
    return path
