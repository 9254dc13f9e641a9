"""A chart's layers drawn with QPainter, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from roc_app.arrays import Floats
from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Dots, Ink, Layer, LegendEntry, Line, Note, Range
from roc_app.core.charts.palette import DASHES, Palette

PIXELS_PER_POINT = 1.3
# Qt's time to stroke a zigzag grows with the square of its length, so lines go in short runs.
RUN = 24
MOST_LEGEND_LINES = 7
HANDLE = 20


def _polygon(points: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


@dataclass(frozen=True)
class Surface:
    """The plot's area: its size in pixels, and the part of the chart that it shows."""

    width: float
    height: float
    x: Range
    y: Range
    palette: Palette
    font: QFont

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        across = (np.asarray(x, dtype=float) - self.x[0]) * (self.width / (self.x[1] - self.x[0]))
        down = (self.y[1] - np.asarray(y, dtype=float)) * (self.height / (self.y[1] - self.y[0]))
        return np.column_stack([across, down]).clip(-1e6, 1e6)

    def rectangle(self, box: placement.Box) -> QRectF:
        left, bottom, right, top = box
        return QRectF(
            left * self.width,
            (1 - top) * self.height,
            (right - left) * self.width,
            (top - bottom) * self.height,
        )

    def colour(self, ink: Ink, opacity: float = 1) -> QColor:
        colour = QColor(self.palette.colour(ink))
        colour.setAlphaF(opacity)
        return colour

    def draw(self, painter: QPainter, layers: Sequence[Layer]) -> None:
        for layer in sorted(layers, key=lambda own: not isinstance(own, Area)):
            if isinstance(layer, Area):
                outline = np.concatenate(
                    [self.pixels(layer.x, layer.high), self.pixels(layer.x, layer.low)[::-1]]
                )
                self._fill(painter, layer, outline)
            elif isinstance(layer, Line):
                self._stroke(painter, layer, self.pixels(layer.x, layer.y))
            elif isinstance(layer, Dots):
                self._dot(painter, layer, self.pixels(layer.x, layer.y))

    def _fill(self, painter: QPainter, area: Area, outline: Floats) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.colour(area.ink, area.opacity))
        painter.drawPolygon(_polygon(outline))

    def _stroke(self, painter: QPainter, line: Line, points: Floats) -> None:
        if len(points) > 2:
            cells = np.round(points * 2)
            points = points[
                np.concatenate([[True], (cells[1:-1] != cells[:-2]).any(axis=1), [True]])
            ]
        pen = QPen(self.colour(line.ink), line.width * PIXELS_PER_POINT)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if line.dash else Qt.PenCapStyle.RoundCap)
        if line.dash:
            pen.setDashPattern(list(DASHES[line.dash]))
        travelled = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum()) / pen.widthF()
        for start in range(0, len(points) - 1, RUN):
            if line.dash:
                pen.setDashOffset(travelled[start])
            painter.setPen(pen)
            painter.drawPolyline(_polygon(points[start : start + RUN + 1]))

    def _dot(self, painter: QPainter, dots: Dots, points: Floats) -> None:
        ink, paper, radius = (
            self.colour(dots.ink),
            self.colour("paper"),
            dots.size * PIXELS_PER_POINT / 2,
        )
        painter.setPen(QPen(ink, 1.4) if dots.hollow else QPen(paper, dots.size / 8))
        painter.setBrush(paper if dots.hollow else ink)
        corners: dict[str, list[tuple[float, float]]] = {
            "s": [(1, 1), (1, -1), (-1, -1), (-1, 1)],
            "d": [(1.3, 0), (0, 1.3), (-1.3, 0), (0, -1.3)],
        }
        for point in points:
            if dots.shape in corners:
                painter.drawPolygon(
                    _polygon(point + np.multiply(corners[dots.shape], 0.9 * radius))
                )
            else:
                painter.drawEllipse(QPointF(*point), radius, radius)

    def draw_legend(
        self, painter: QPainter, layers: Sequence[Layer], ink: Floats
    ) -> list[placement.Box]:
        """Returns the room that it took."""
        entries, metrics = placement.legend_entries(layers), QFontMetricsF(self.font)
        if not entries:
            return []
        line, most = (
            metrics.height(),
            int(min(MOST_LEGEND_LINES, max(2, 0.4 * self.height / metrics.height()))),
        )
        shown, options = entries if len(entries) <= most else entries[: most - 1], []
        alone = sum(bool(entry.figures()) for _, entry in entries) == 1
        # Ever narrower, until it covers nothing.
        for room in np.array([1, 0.66, 0.5, 0.4]) * self.width - HANDLE - 24:
            texts = [self._legend_text(entry, room, metrics, alone) for _, entry in shown]
            texts += [f"and {len(entries) - len(shown)} more"] * (len(shown) < len(entries))
            size = HANDLE + 14 + max(map(metrics.horizontalAdvance, texts)), line * len(texts) + 6
            box = placement.legend_box((size[0] / self.width, size[1] / self.height), ink)
            options.append((placement.covered(box, ink), texts, box))
        _, texts, box = min(options, key=lambda option: option[0] // 25)
        area = self.rectangle(box)
        painter.fillRect(area, self.colour("paper", 0.85))
        painter.setFont(self.font)
        for number, text in enumerate(texts):
            left, middle = area.left() + 4, area.top() + 3 + line * (number + 0.5)
            entry = shown[number][0] if number < len(shown) else None
            if isinstance(entry, Line):
                self._stroke(painter, entry, np.array([[left, middle], [left + HANDLE, middle]]))
            elif isinstance(entry, Dots):
                self._dot(painter, entry, np.array([[left + HANDLE / 2, middle]]))
            elif entry:
                painter.fillRect(
                    QRectF(left, middle - 4, HANDLE, 8), self.colour(entry.ink, entry.opacity)
                )
            painter.setPen(self.colour("text"))
            painter.drawText(QPointF(left + HANDLE + 5, middle + metrics.capHeight() / 2), text)
        return [box]

    @staticmethod
    def _legend_text(label: LegendEntry, room: float, metrics: QFontMetricsF, alone: bool) -> str:
        name, figures = label.name, label.figures()
        if metrics.horizontalAdvance(f"{name[:10]}: {figures}") > room:
            # Only among several is the name worth more than the interval.
            if alone and label.has_interval:
                return figures
            figures = label.figures(interval=False)
        tail = f": {figures}" * bool(figures)
        return (
            metrics.elidedText(
                name, Qt.TextElideMode.ElideMiddle, max(room - metrics.horizontalAdvance(tail), 64)
            )
            + tail
        )

    def draw_notes(
        self, painter: QPainter, notes: Sequence[Note], taken: list[placement.Box], ink: Floats
    ) -> None:
        bold = QFont(self.font)
        bold.setBold(True)
        fonts = [bold if note.strong else self.font for note in notes]
        sizes = [
            QFontMetricsF(font).size(0, note.text) for font, note in zip(fonts, notes, strict=True)
        ]
        shares = [((size.width() + 4) / self.width, size.height() / self.height) for size in sizes]
        gap = (4 / self.width, 3 / self.height)
        boxes = placement.place_notes(notes, shares, gap, (self.x, self.y), taken, ink)
        for note, font, box in zip(notes, fonts, boxes, strict=True):
            if box:
                painter.fillRect(self.rectangle(box), self.colour("paper", 0.75))
                painter.setFont(font)
                painter.setPen(self.colour(note.ink))
                painter.drawText(self.rectangle(box), Qt.AlignmentFlag.AlignCenter, note.text)
