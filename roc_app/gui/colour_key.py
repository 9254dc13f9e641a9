"""The patch of colour that stands beside a series' name, outside the charts."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from roc_app.core.charts.description import Ink
from roc_app.gui import theme

# Large enough to stay sharp at any scale.
_PIXELS = 48


def colour_key(ink: Ink) -> QIcon:
    return colour_patch(theme.colours().colour(ink))


@cache
def colour_patch(colour: str) -> QIcon:
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(2, 17, 44, 14), 7, 7)
    icon = QIcon(pixmap)
    # A selected row would otherwise tint it.
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
