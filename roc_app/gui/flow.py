"""A layout that goes on in the next line, which Qt's widgets lack."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

GAP = 8


class FlowLayout(QLayout):
    def __init__(self, widgets: Iterable[QWidget], margin: int) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._margin = margin
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        bottoms = [place.bottom() + 1 for place in self._places(width)]
        return max(bottoms, default=0) + self._margin

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[QRect]:
        line_height = max((item.sizeHint().height() for item in self._items), default=0)
        places = []
        x = self._margin
        y = self._margin
        for item in self._items:
            size = QSize(item.sizeHint().width(), line_height)
            if x > self._margin and x + size.width() > width - self._margin:
                x = self._margin
                y = y + line_height + 2
            places.append(QRect(QPoint(x, y), size))
            x += size.width() + GAP
        return places
