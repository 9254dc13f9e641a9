"""Labels of one line, which fit their text to the room that they are given."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox, QStylePainter, QWidget

from roc_app.core.charts.short_names import short_names
from roc_app.gui.widgets import AROUND, Choice, Text, tip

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


def fitted_name(name: str, among: Sequence[str], metrics: QFontMetrics, room: int) -> str:
    """Shortened to so many pixels, if it can be without losing what tells it from the others."""
    names = [name, *(other for other in among if other != name)]
    short, letters = name, len(name)
    while letters > 0 and (width := metrics.horizontalAdvance(short)) > max(room, 0):
        letters = min(letters - 1, len(short) * room // width)
        short = short_names(names, letters)[0]
    return short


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


class NameChoice(Choice):
    """A drop-down of the user's names, which may be long and much alike."""

    def shown_text(self) -> str:
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox,
            self._look(),
            QStyle.SubControl.SC_ComboBoxEditField,
            self,
        )
        names = list(self._options.values())
        return fitted_name(self.currentText(), names, self.fontMetrics(), room.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self._look()
        look.currentText = self.shown_text()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, look)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look)

    def showPopup(self) -> None:
        widest = max(map(self.fontMetrics().horizontalAdvance, self._options.values()), default=0)
        self.view().setMinimumWidth(min(widest + 4 * AROUND, self.window().width()))
        super().showPopup()

    def _look(self) -> QStyleOptionComboBox:
        look = QStyleOptionComboBox()
        self.initStyleOption(look)
        return look
