"""The list of the page's sections."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from roc_app.gui.results.outline import Outline
from roc_app.gui.widgets import CLOSE, SMALL

# A longer list gets a heading over each group.
MOST_UNGROUPED = 7
_KEY = Qt.ItemDataRole.UserRole


class Contents(QListWidget):
    chosen = Signal(str)

    def __init__(self, outline: Outline) -> None:
        super().__init__()
        self._outline = outline
        # By the section's key.
        self.item_of: dict[str, QListWidgetItem] = {}
        self.setObjectName("contents")
        # Its rows are measured with the padding that the theme gives them.
        self.ensurePolished()
        self.setAccessibleName("Contents")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(24 * self.fontMetrics().horizontalAdvance("0"))
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._choose)

    @property
    def key(self) -> str:
        return self.currentItem().data(_KEY) if self.currentItem() else ""

    def refresh(self) -> None:
        outline = self._outline
        if list(self.item_of) != list(outline.titles):
            self._fill()
        for key, item in self.item_of.items():
            mark = "  •" if key in outline.new else ""
            item.setText(outline.titles[key] + mark)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, "New" if mark else "")
            item.setToolTip("New" if mark else "")

    def point_at(self, key: str) -> None:
        with QSignalBlocker(self):
            self.setCurrentItem(self.item_of[key])

    def _fill(self) -> None:
        tabs = self._outline.tabs
        before = self.key
        with QSignalBlocker(self):
            self.clear()
        self.item_of = {}
        part = tabs[0].part
        for tab in tabs:
            if tab.part != part and len(tabs) > MOST_UNGROUPED:
                part = tab.part
                self._add_heading(part.value)
            self.item_of[tab.key] = QListWidgetItem(self)
            self.item_of[tab.key].setData(_KEY, tab.key)
        # A list with no current row would choose its first as soon as it got the focus.
        self.point_at(before if before in self.item_of else tabs[0].key)

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text, self)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * SMALL)
        font.setBold(True)
        item.setFont(font)
        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(QSize(0, 2 * self.fontMetrics().height() + CLOSE))

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.data(_KEY):
            self.chosen.emit(item.data(_KEY))
