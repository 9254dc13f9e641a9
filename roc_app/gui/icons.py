"""The line icons of resources/icons, in the theme's colours."""

from functools import cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap

from roc_app.gui import theme

ICON_SIZE = QSize(16, 16)
# On a button, Qt leaves too little room between an icon and its label.
ICON_WITH_GAP = QSize(20, 16)


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`colour` is a name that `theme.surface` knows. The icon follows a change of theme."""
    path = theme.ICONS / f"{name}.svg"
    if not path.is_file():
        raise FileNotFoundError(path)
    return QIcon(_Tinted(QIcon(str(path)), colour))


class _Tinted(QIconEngine):
    """Draws the shape at the size that is asked for, so that it is sharp at any scale."""

    def __init__(self, shape: QIcon, colour: str) -> None:
        super().__init__()
        self._shape = shape
        self._colour = colour

    def clone(self) -> QIconEngine:
        return _Tinted(self._shape, self._colour)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        colour = {QIcon.Mode.Disabled: "box", QIcon.Mode.Selected: "paper"}.get(mode, self._colour)
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        if not pixmap.isNull():
            with QPainter(pixmap) as painter:
                self._shape.paint(painter, pixmap.rect())
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                painter.fillRect(pixmap.rect(), QColor(theme.surface(colour)))
        return pixmap

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state))
