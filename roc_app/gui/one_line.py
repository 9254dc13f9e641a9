"""Labels of one line, which fit their text to the room that they are given."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from roc_app.gui.widgets import Text, tip

_SMALLEST = 0.8
_IN_THE_MIDDLE = Qt.TextElideMode.ElideMiddle


def draw_fitted(widget: QWidget, room: QRect, text: str, alignment: Qt.AlignmentFlag) -> None:
    """A text that is too wide is set smaller before it is shortened: a number needs every digit."""
    with QPainter(widget) as painter:
        font = widget.font()
        smallest = _SMALLEST * font.pointSizeF()
        while painter.fontMetrics().horizontalAdvance(text) > room.width():
            if font.pointSizeF() <= smallest:
                text = painter.fontMetrics().elidedText(text, _IN_THE_MIDDLE, room.width())
                break
            font.setPointSizeF(font.pointSizeF() - 0.5)
            painter.setFont(font)
        painter.drawText(room, alignment, text)


class OneLine(Text):
    """It takes the room that it is given, so a new text moves nothing around it."""

    def __init__(self, *, muted: bool = False, bold: bool = False, scale: float = 1) -> None:
        super().__init__(muted=muted, bold=bold, scale=scale, wrap=False)

    def put_whole(self, text: str) -> None:
        """For a text that may not fit. The tooltip has all of it."""
        self.put(text)
        self.setToolTip(tip(text))

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        draw_fitted(self, self.contentsRect(), self.text(), self.alignment())


class Name(OneLine):
    """One of the user's names, which is shortened but keeps its size."""

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), _IN_THE_MIDDLE, self.width())
        draw_fitted(self, self.rect(), shown, self.alignment())
