"""The table of the Data page. It shows a Listing, and knows nothing of the state."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from roc_app.arrays import Ints
from roc_app.core.row_lists import RowList
from roc_app.data.table import Column
from roc_app.gui.column_search import label_of
from roc_app.gui.data_page.facts import ColumnFacts
from roc_app.gui.data_page.header import ColumnHeader, Heading
from roc_app.gui.data_page.listing import Listing, Remark, Sorting
from roc_app.gui.tables.copying import PastedCells
from roc_app.gui.tables.long_table import Index, LongTableView, PagedModel
from roc_app.gui.theme import surface
from roc_app.gui.widgets import RIGHT, tip

# Widths, in digits. Only the first columns are fitted to their cells.
USUAL_WIDTH = 15
GREATEST_WIDTH = 32
FITTED_COLUMNS = 16
_ROLE = Qt.ItemDataRole
# Looked up once: data() runs thousands of times in each repaint.
_DISPLAY = _ROLE.DisplayRole.value
_FOREGROUND = _ROLE.ForegroundRole.value
_BACKGROUND = _ROLE.BackgroundRole.value
_TOOLTIP = _ROLE.ToolTipRole.value


class DataModel(PagedModel):
    """The first columns may give a row's side of a hold-out, and why it is left out."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing: Listing | None = None
        self.columns: Sequence[Column | Remark] = []
        self.roles: Mapping[str, str] = {}
        self.sorting: Sorting | None = None
        self.facts: Callable[[Column], ColumnFacts | None] = lambda column: None
        self.left_aligned = lambda section: True

    def show_listing(self, listing: Listing, columns: Sequence[Column | Remark]) -> None:
        self.listing = listing
        self.columns = columns
        headings = [one.value if isinstance(one, Remark) else one.name for one in columns]
        self.fill(
            headings,
            len(listing),
            lambda section, positions: listing.cells(columns[section], positions, RowList.cells),
        )

    def empty(self) -> None:
        self.listing = None
        self.columns = []
        self.fill([], 0, lambda section, positions: [])

    def pasted_cells(self) -> PastedCells:
        """Plain data, for a worker. The row's number comes first."""
        listing = self.listing
        columns = self.columns
        assert listing is not None

        def cells(index: int, positions: Ints, decimal_mark: str) -> list[str]:
            if index == 0:
                return listing.numbers(positions)
            pasted = partial(RowList.pasted_cells, decimal_mark=decimal_mark)
            return listing.cells(columns[index - 1], positions, pasted)

        return cells

    def heading(self, section: int) -> Heading:
        if isinstance(column := self.columns[section], Remark):
            return Heading(column.value, is_column=False)
        name = column.name
        if self.sorting and self.sorting.column == name:
            name = f"{'↓' if self.sorting.descending else '↑'} {name}"
        about = ", ".join(filter(None, (label_of(column), column.unit)))
        return Heading(name, about, self.roles.get(column.name), self.facts(column))

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role in (_FOREGROUND, _BACKGROUND):
            return self._grey(index.row(), role)
        if role == _TOOLTIP and self.listing is not None:
            column, position = self.columns[index.column()], np.array([index.row()])
            return tip(self.listing.cells(column, position, RowList.whole_cells)[0])
        return super().data(index, role)

    def _grey(self, position: int, role: int) -> QColor | None:
        listing = self.listing
        if listing is None or listing.fates.is_used(listing.row(position)):
            return None
        if role == _BACKGROUND:
            return QColor(surface("left_out"))
        return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        listing = self.listing
        if orientation == Qt.Orientation.Horizontal:
            is_in_words = role in (_TOOLTIP, _ROLE.AccessibleTextRole)
            if is_in_words and section < len(self.columns):
                words = self.heading(section).in_words
                return tip(words) if role == _TOOLTIP else words
            return super().headerData(section, orientation, role)
        if role == _DISPLAY and listing is not None and section < len(listing):
            return str(listing.fates.number(listing.row(section)))
        return RIGHT if role == _ROLE.TextAlignmentRole else None


class DataView(LongTableView):
    cells: DataModel

    def __init__(self, name: str) -> None:
        header = ColumnHeader()
        super().__init__(name, DataModel, header)
        self.header = header
        self.stretches = False
        self.setAlternatingRowColors(False)
        self.setShowGrid(True)
        self.setObjectName("data")
        self._digit = self.fontMetrics().horizontalAdvance("0")
        # By the column's name, so that a width outlasts a step or a filter.
        self._width_of: dict[str, int] = {}
        header.heading = self.cells.heading
        header.setDefaultSectionSize(USUAL_WIDTH * self._digit)
        header.sectionResized.connect(self._remember_width)
        self.verticalHeader().show()
        self.verticalHeader().setHighlightSections(False)

    def show_listing(
        self, listing: Listing, columns: Sequence[Column | Remark], *, details: bool = True
    ) -> None:
        """It stays scrolled to where it was, as far as it can."""
        bars = (self.horizontalScrollBar(), self.verticalScrollBar())
        places = [bar.value() for bar in bars]
        has_about = any(column.description or column.unit for column in listing.table.columns)
        self.header.set_lines(about=has_about and details, details=details)
        # Qt would measure a thousand rows' numbers at each end.
        digits = len(str(listing.fates.total)) + 3
        self.verticalHeader().setFixedWidth(digits * self._digit)
        self.cells.show_listing(listing, columns)
        self.updateGeometries()
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)

    def start_afresh(self) -> None:
        self._width_of = {}
        self.horizontalScrollBar().setValue(0)
        self.scrollToTop()

    def selected_table_rows(self) -> Ints:
        """Without those that a step or the reader has already left out."""
        assert self.cells.listing is not None
        spans = (range(0), *self.selected_ranges())
        rows = self.cells.listing.rows_at(
            np.concatenate([np.arange(s.start, s.stop) for s in spans])
        )
        return rows[rows >= 0]

    def fit_columns(self) -> None:
        for section, name in enumerate(self.cells.headings):
            if name in self._width_of:
                self.setColumnWidth(section, self._width_of[name])
            elif section < FITTED_COLUMNS:
                self.setColumnWidth(section, self._fitting_width(section))

    def _fitting_width(self, section: int) -> int:
        cells = self.cells
        assert cells.listing is not None
        if cells.columns[section] is Remark.WHY:
            texts = cells.listing.fates.every_reason
        else:
            texts = [cells.text(position, section) for position in range(min(cells.length, 20))]
        widths = [self.fontMetrics().horizontalAdvance(text) + 3 * self._digit for text in texts]
        wanted = max(
            USUAL_WIDTH * self._digit, self.header.width_for(cells.heading(section)), *widths
        )
        return min(wanted, GREATEST_WIDTH * self._digit)

    def _remember_width(self, section: int, before: int, width: int) -> None:
        if isinstance(self.cells.columns[section], Column):
            self._width_of[self.cells.headings[section]] = width
