"""An example on the start screen, with a small picture of its ROC curves."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from roc_app.core.charts.description import Role, Series
from roc_app.core.examples import Example
from roc_app.gui import theme
from roc_app.gui.widgets import AROUND, CLOSE, SMALL, Text, button, column, row

CURVES_SIDE = 128
SHADE_OPACITY = 0.12


def example_card(example: Example, open_it: Callable[[], object]) -> QPushButton:
    card = button("", open_it, "card")
    card.setAccessibleName(f"Example: {example.title}")
    card.setAccessibleDescription(example.about)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    # Its layout, not its empty label, then decides how tall it is.
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    curves = row(None, SmallCurves(example), None)
    title = Text(example.title, bold=True)
    about = Text(example.about, muted=True, scale=SMALL)
    words = column(title, about, None, spacing=CLOSE)
    card.setLayout(column(curves, words, margin=AROUND, spacing=AROUND))
    return card


class SmallCurves(QWidget):
    def __init__(self, example: Example) -> None:
        super().__init__()
        self._curves = example.curves
        self.setFixedSize(CURVES_SIDE, CURVES_SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        square = QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)

        def place(x: float, y: float) -> QPointF:
            return square.bottomLeft() + QPointF(x * square.width(), -y * square.height())

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.surface("line")))
            painter.drawRect(square)
            painter.setPen(QPen(QColor(theme.surface("box")), 1, Qt.PenStyle.DotLine))
            painter.drawLine(square.bottomLeft(), square.topRight())
            for number, curve in enumerate(self._curves):
                colour = QColor(theme.colours().colour(Series(Role.SCORE, number, "")))
                points = [place(x, y) for x, y in curve]
                if number == 0:
                    _shade(painter, QPolygonF([*points, square.bottomRight()]), colour)
                painter.setPen(QPen(colour, 2, j=Qt.PenJoinStyle.RoundJoin))
                painter.drawPolyline(points)


def _shade(painter: QPainter, area: QPolygonF, colour: QColor) -> None:
    painter.setOpacity(SHADE_OPACITY)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(area)
    painter.setOpacity(1)
