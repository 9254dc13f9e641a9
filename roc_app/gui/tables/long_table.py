"""A table view and model that stay instant with millions of rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from roc_app.arrays import Ints
from roc_app.gui.widgets import AROUND, CLOSE, RIGHT, tip

Index = QModelIndex | QPersistentModelIndex
# The texts of one column, at these positions.
Cells = Callable[[int, Ints], Sequence[str]]
# In rows. A drag jumps through a table, and shows only a few rows at each stop.
PAGE = 8
# In cells.
MOST_KNOWN = 50_000
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
# Looked up once: data() runs thousands of times in each repaint.
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_HAS_TEXT = QStyleOptionViewItem.ViewItemFeature.HasDisplay
_ROOT = QModelIndex()


class PagedModel(QAbstractTableModel):
    """Cells are worked out a page at a time, for the part that is on screen."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = []
        self.helps: Sequence[str] = []
        self.length = 0
        # A column, and whether from the highest down.
        self.sorted_by: tuple[int, bool] | None = None
        self.left_aligned: Callable[[int], bool] = lambda column: False
        self.texts: Cells = lambda column, positions: []
        self._known: dict[tuple[int, int], str] = {}

    def fill(
        self, headings: Sequence[str], length: int, cells: Cells, helps: Sequence[str] = ()
    ) -> None:
        self.beginResetModel()
        self.headings = headings
        self.helps = helps or headings
        self.length = length
        self.texts = cells
        self._known = {}
        self.endResetModel()

    def replace_rows(self, length: int, cells: Cells) -> None:
        """Under the same headings, which a reset would have Qt measure all over again."""
        before = self.length
        if length > before:
            self.beginInsertRows(_ROOT, before, length - 1)
        elif length < before:
            self.beginRemoveRows(_ROOT, length, before - 1)
        self.length, self.texts = length, cells
        self.forget()
        if length > before:
            self.endInsertRows()
        elif length < before:
            self.endRemoveRows()

    def turn_sorting(self, column: int, *, starts_descending: bool) -> None:
        """For a click on a heading. A second click reverses the order."""
        current, was_descending = self.sorted_by or (None, False)
        self.sorted_by = column, (not was_descending if column == current else starts_descending)

    def forget(self) -> None:
        """For cells that have changed in place."""
        self._known = {}

    def text(self, position: int, column: int) -> str:
        """A view paints from the top down, so a page starts at the first cell that is lacking."""
        if (position, column) not in self._known:
            if len(self._known) > MOST_KNOWN:
                self.forget()
            page = range(position, min(position + PAGE, self.length))
            for at, text in zip(page, self.texts(column, np.array(page)), strict=True):
                self._known[at, column] = text
        return self._known[position, column]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.length

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return LEFT if self.left_aligned(index.column()) else RIGHT
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headings):
            return None
        if role == _DISPLAY:
            # The sort arrow is part of the text: Qt's would cover a heading that is aligned right.
            arrow = ""
            if self.sorted_by is not None and self.sorted_by[0] == section:
                arrow = "▾ " if self.sorted_by[1] else "▴ "
            return arrow + self.headings[section]
        if role == _ALIGNMENT:
            return LEFT if self.left_aligned(section) else RIGHT
        return tip(self.helps[section]) if role == Qt.ItemDataRole.ToolTipRole else None


class _PlainCells(QStyledItemDelegate):
    """For cells that are only text. Qt's own delegate would ask the model seven times for each."""

    def __init__(self, cells: PagedModel) -> None:
        super().__init__(cells)
        self._cells = cells

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        column = index.column()
        option.text = self._cells.text(index.row(), column).replace("\n", "\N{LINE SEPARATOR}")
        option.displayAlignment = LEFT if self._cells.left_aligned(column) else RIGHT
        option.features = option.features | _HAS_TEXT


class LongTableView(QTableView):
    copy_requested = Signal()
    sort_requested = Signal(int)

    def __init__(
        self,
        name: str,
        model_type: type[PagedModel] = PagedModel,
        header: QHeaderView | None = None,
    ) -> None:
        super().__init__()
        if header is not None:
            self.setHorizontalHeader(header)
        self.cells = model_type(self)
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setObjectName("figures")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        rows = self.verticalHeader()
        columns = self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(10)
        # Qt hangs if all rows together are over 2^31 pixels high, so a row's height is capped.
        rows.setDefaultSectionSize(min(self.fontMetrics().height() + 6, 34))
        columns.setHighlightSections(False)
        # Each header gets an empty selection, or it would visit every selected row on each repaint.
        for header in (rows, columns):
            header.setSelectionModel(QItemSelectionModel(self.cells, header))
        self._widths: list[int] = []
        # Whether spare width is shared out among the columns.
        self.stretches = True
        self.keeps_current_in_sight = True
        self._fit_timer = QTimer(self, singleShot=True, interval=150)
        self._fit_timer.timeout.connect(self.fit_columns)
        self.cells.modelReset.connect(self.fit_columns)
        if model_type is PagedModel:
            self.setItemDelegate(_PlainCells(self.cells))

    def replace_rows(self, length: int, cells: Cells) -> None:
        """For rows that come in a run, as in a drag. The columns are fitted once that pauses."""
        self.selectionModel().clear()
        self.cells.replace_rows(length, cells)
        self.viewport().update()
        self._fit_timer.start()

    def allow_sorting(self) -> None:
        self.horizontalHeader().sectionClicked.connect(self.sort_requested)
        sort = QAction("Sort by this column", self)
        sort.setShortcut("S")
        sort.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        sort.triggered.connect(
            lambda: self.sort_requested.emit(max(self.currentIndex().column(), 0))
        )
        self.addAction(sort)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def fit_columns(self) -> None:
        """Sizes the columns by their first rows, the middle one and the last."""
        cells = self.cells
        width_of = self.fontMetrics().horizontalAdvance
        samples = set(range(min(cells.length, 6)))
        if cells.length:
            samples |= {cells.length // 2, cells.length - 1}
        positions = np.array(sorted(samples), dtype=int)
        self._widths = []
        for column in range(min(len(cells.headings), 60)):
            heading = cells.headerData(column, Qt.Orientation.Horizontal).split("\n")
            texts = cells.texts(column, positions) if samples else []
            width = max(map(width_of, [*heading, *texts])) + 2 * AROUND
            if cells.flags(cells.index(0, column)) & Qt.ItemFlag.ItemIsUserCheckable:
                width += self.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth) + AROUND
            self._widths.append(min(width, 260))
        self._spread()

    def _spread(self) -> None:
        spare = (self.viewport().width() - sum(self._widths)) // max(len(self._widths), 1)
        # A column gives up a little of its padding before the table scrolls sideways.
        spare = max(spare, -CLOSE)
        for column, width in enumerate(self._widths if self.stretches else ()):
            self.setColumnWidth(column, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        current = self.currentIndex()
        was_in_sight = 0 <= self.visualRect(current).top() < event.oldSize().height()
        super().resizeEvent(event)
        self._spread()
        has_shrunk = event.size().height() < event.oldSize().height()
        if self.keeps_current_in_sight and current.isValid() and was_in_sight and has_shrunk:
            sideways = self.horizontalScrollBar().value()
            self.scrollTo(current)
            self.horizontalScrollBar().setValue(sideways)

    def select_only(self, position: int) -> None:
        """Selects this row. The current cell stays in its column."""
        index = self.cells.index(position, max(self.currentIndex().column(), 0))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def selected_ranges(self) -> list[range]:
        """From the selection's ranges: asking Qt for its rows takes a second for each 100,000."""
        selection = self.selectionModel().selection()
        spans = (selection.at(index) for index in range(selection.count()))
        return sorted(
            (range(span.top(), span.bottom() + 1) for span in spans), key=lambda r: r.start
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)
