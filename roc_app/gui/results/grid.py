"""A table's cells, ruled as a journal prints them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QFrame,
    QScrollArea,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from roc_app.gui import theme
from roc_app.gui.results.columns import WRAPPED, Band, Column
from roc_app.gui.tables.long_table import Index
from roc_app.gui.widgets import APART, AROUND, CLOSE

_ROOT = QModelIndex()
_Align = Qt.AlignmentFlag


class Cells(QAbstractTableModel):
    """The headings are its first row, so that they wrap and are selected like any cell."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[list[str]] = [[]]
        self.is_outdated = False

    def put(self, texts: list[list[str]]) -> None:
        if (len(texts), len(texts[0])) == (self.rowCount(), self.columnCount()):
            self.texts = texts
            self._repaint()
        else:
            self.beginResetModel()
            self.texts = texts
            self.endResetModel()

    def set_outdated(self, is_outdated: bool) -> None:
        if is_outdated != self.is_outdated:
            self.is_outdated = is_outdated
            self._repaint()

    def _repaint(self) -> None:
        last = self.index(self.rowCount() - 1, self.columnCount() - 1)
        self.dataChanged.emit(self.index(0, 0), last)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.texts)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.texts[0])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role == Qt.ItemDataRole.DisplayRole
        return self.texts[index.row()][index.column()] if is_text else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        """For a screen reader."""
        is_column = orientation == Qt.Orientation.Horizontal
        return self.data(self.index(0, section) if is_column else self.index(section, 0), role)


class _Printer(QStyledItemDelegate):
    cells: Cells
    columns: list[Column]
    heading_rows: Sequence[int]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect
        row = index.row()
        colours = theme.colours()
        ink = QColor(colours.muted if self.cells.is_outdated else colours.text)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.surface("tint")))
        if row == 0:
            painter.fillRect(box.left(), box.top(), box.width(), 1, ink)
            painter.fillRect(box.left(), box.bottom(), box.width(), 1, QColor(theme.surface("box")))
        elif row == self.cells.rowCount() - 1:
            painter.fillRect(box.left(), box.bottom(), box.width(), 1, ink)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(option.palette.highlight().color())
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        column = self.columns[index.column()]
        room = box.adjusted(APART, CLOSE, -APART, -CLOSE)
        flags = _Align.AlignBottom if row == 0 else _Align.AlignTop
        if (lead := column.leads[row]) is not None:
            indent = (room.width() - column.before - column.after) // 2 + column.before - lead
            room.adjust(indent, 0, APART, 0)
        elif column.holds_numbers:
            flags |= _Align.AlignHCenter
        painter.setPen(ink)
        if row in self.heading_rows:
            _draw_block_heading(painter, room, self.cells.texts[row][0])
        else:
            painter.drawText(room, flags | WRAPPED, column.texts[row])


def _draw_block_heading(painter: QPainter, room: QRect, text: str) -> None:
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
    painter.drawText(room, _Align.AlignBottom, shown)
    painter.restore()


class Grid(QTableView):
    """One band of a table, at its full size. The page scrolls, and it never does."""

    def __init__(self, cells: Cells, copy_selection: Callable[[], object], parent: QWidget) -> None:
        super().__init__(parent, showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self._copy_selection = copy_selection
        self._printer = _Printer(self)
        self._printer.cells = cells
        self.setItemDelegate(self._printer)
        self.setObjectName("printed")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        # Last, since a header that is not hidden measures its sections.
        self.setModel(cells)

    def lay_out(self, columns: list[Column], band: Band, heading_rows: Sequence[int]) -> None:
        self._printer.columns = columns
        self._printer.heading_rows = heading_rows
        self.clearSpans()
        for row in heading_rows:
            self.setSpan(row, 0, 1, len(columns))
        for at in range(len(columns)):
            self.setColumnHidden(at, at not in band.widths)
        for at, width in band.widths.items():
            self.setColumnWidth(at, width)
        for at, height in enumerate(band.heights):
            self.setRowHeight(at, height)
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(self.horizontalHeader().length(), self.verticalHeader().length())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # Only the table that Ctrl+C would copy from shows a selection.
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.MouseFocusReason):
            self.clearSelection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy_selection()
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
        else:
            before = self.currentIndex()
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self._show_current()

    def _show_current(self) -> None:
        area = self.parentWidget()
        while area is not None and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if area is not None and (paper := area.widget()):
            place = self.mapTo(paper, self.visualRect(self.currentIndex()).center())
            area.ensureVisible(place.x(), place.y(), 0, 3 * AROUND)
