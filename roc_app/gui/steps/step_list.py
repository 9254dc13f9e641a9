"""The list of steps: a card for each, with its number, its sentence and its effect."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from roc_app.core.steps.editing.effects import Effect
from roc_app.data.words import upper_first
from roc_app.gui.tables.long_table import Index
from roc_app.gui.theme import surface
from roc_app.gui.widgets import tip

PADDING = 8
GAP = 5
NUMBER_WIDTH = 20
MOST_LINES = 6
_WRAPPED = Qt.TextFlag.TextWordWrap


class StepList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards: list[tuple[str, Effect]] = []
        self.setAccessibleName("Steps")
        self.setAccessibleDescription("Enter edits a step, and Delete removes it.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Card(self))

    def show_steps(self, sentences: Sequence[str], effects: Sequence[Effect]) -> None:
        current = self.currentRow()
        is_longer = len(sentences) > len(self.cards)
        self.cards = [
            (upper_first(sentence), effect)
            for sentence, effect in zip(sentences, effects, strict=True)
        ]
        self.clear()
        for sentence, effect in self.cards:
            outcome = f"Failed: {effect.text}" if effect.has_failed else effect.text
            item = QListWidgetItem(f"{sentence}. {outcome}")
            item.setToolTip(tip(item.text()))
            self.addItem(item)
        last = self.count() - 1
        self.setCurrentRow(last if is_longer else min(current, last))


class _Card(QStyledItemDelegate):
    def __init__(self, view: StepList) -> None:
        super().__init__(view)
        self._view = view

    def _texts(self, index: Index) -> tuple[str, str]:
        sentence, effect = self._view.cards[index.row()]
        return sentence, f"⚠ {effect.text}" if effect.has_failed else effect.text

    def _box(self, text: str, top: int) -> QRect:
        metrics = self._view.fontMetrics()
        left = PADDING + NUMBER_WIDTH
        box = QRect(left, top, self._view.viewport().width() - left - PADDING, 0)
        needed = metrics.boundingRect(box, _WRAPPED, text).height()
        box.setHeight(min(needed, MOST_LINES * metrics.lineSpacing()))
        return box

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        height = sum(self._box(text, 0).height() for text in self._texts(index))
        return QSize(self._view.viewport().width(), height + 2 * PADDING + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette = self._view.palette()
        _, effect = self._view.cards[index.row()]
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        fill = QColor(surface("tint")) if is_selected else palette.base().color()
        has_focus = is_selected and self._view.hasFocus()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(surface("problem")) if effect.has_failed else fill)
        edge = QColor(surface("box" if is_selected else "line"))
        painter.setPen(palette.highlight().color() if has_focus else edge)
        painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, 0.5 - GAP), 5, 5)
        sentence, outcome = self._texts(index)
        upper = self._box(sentence, option.rect.top() + PADDING)
        painter.setPen(palette.placeholderText().color())
        painter.drawText(QRect(PADDING, upper.top(), NUMBER_WIDTH, 40), 0, str(index.row() + 1))
        if effect.has_failed:
            painter.setPen(palette.text().color())
        painter.drawText(self._box(outcome, upper.bottom() + 2), _WRAPPED, outcome)
        painter.setPen(palette.text().color())
        painter.drawText(upper, _WRAPPED, sentence)
        painter.restore()
