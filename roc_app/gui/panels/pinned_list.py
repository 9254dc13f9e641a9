"""A list of ticks whose ticked rows stay in sight, pinned above it, while it scrolls."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from roc_app.gui.tables.long_table import Index, LongTableView, PagedModel
from roc_app.gui.widgets import CLOSE

FEWEST_ROWS = 6
# However many are pinned, this many rows are left to scroll through.
FEWEST_SCROLLING = 3


class _Names(QStyledItemDelegate):
    """A name also gets the room of the cell beside it, while that is empty."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self.parent()
        assert isinstance(view, NameList)
        if not view.cells.text(index.row(), 1):
            option = QStyleOptionViewItem(option)
            option.rect = option.rect.adjusted(0, 0, view.columnWidth(1), 0)
        super().paint(painter, option, index)


class NameList(LongTableView):
    """A name with a tick, and a narrow cell beside it."""

    def __init__(self, name: str, model_type: type[PagedModel]) -> None:
        super().__init__(name, model_type)
        self.setObjectName("names")
        self.stretches = False
        self.keeps_current_in_sight = False
        self.cells.left_aligned = lambda index: True
        self.setItemDelegateForColumn(0, _Names(self))
        self.setAlternatingRowColors(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()

    def set_side_width(self, width: int) -> None:
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, width)

    def scrollTo(
        self,
        index: Index,
        hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible,
    ) -> None:
        """Scrolling may pin more rows, which leaves less room, and so calls for more scrolling."""
        bar = self.verticalScrollBar()
        reached = set()
        while bar.value() not in reached:
            reached.add(bar.value())
            super().scrollTo(index, hint)


class PinnedList(QFrame):
    def __init__(self, view: NameList, pinned: NameList, pin: Callable[[list[str]], None]) -> None:
        """`pin` fills `pinned` with these names."""
        super().__init__()
        self.view = view
        self.pinned = pinned
        self._pin = pin
        self._rule = QFrame(self)
        self._rule.setObjectName("rule")
        # The names to keep in sight, each with its row in `view` if it is listed there.
        self._kept: dict[str, int | None] = {}
        self.setObjectName("ticks")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        pinned.setParent(self)
        view.setParent(self)
        view.verticalScrollBar().valueChanged.connect(self._arrange)

    @property
    def _row_height(self) -> int:
        return self.view.verticalHeader().defaultSectionSize()

    def keep_in_sight(self, names: Sequence[str], rows: dict[str, int]) -> None:
        self._kept = {name: rows.get(name) for name in names}
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, FEWEST_ROWS * self._row_height + 2 * CLOSE)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _out_of_sight(self, rows_shown: int) -> list[str]:
        first = self.view.verticalScrollBar().value()
        shown = range(first, first + rows_shown)
        return [name for name, row in self._kept.items() if row is None or row not in shown]

    def _arrange(self) -> None:
        """Both lists hold whole rows: Qt scrolls at a click on a row that is cut off."""
        inside = self.rect().adjusted(CLOSE // 2, CLOSE // 2, -CLOSE // 2, -CLOSE // 2)
        room = (inside.height() - 1) // self._row_height
        most = room - min(FEWEST_SCROLLING, self.view.cells.length)
        count = 0
        while count < most and len(self._out_of_sight(room - count)) > count:
            count += 1
        self._pin(self._out_of_sight(room - count))
        left, top, width = inside.left(), inside.top(), inside.width()
        height = count * self._row_height
        self.pinned.setVisible(count > 0)
        # The two lists' columns line up, though only one of them has a scroll bar.
        has_bar = self.view.cells.length > room - count and self.pinned.cells.length <= count
        bar = self.view.verticalScrollBar().sizeHint().width() if has_bar else 0
        self.pinned.setGeometry(left, top, width - bar, height)
        self._rule.setVisible(count > 0)
        self._rule.setGeometry(left, top + height, width, 1)
        self.view.setGeometry(left, top + height + 1, width, (room - count) * self._row_height)
