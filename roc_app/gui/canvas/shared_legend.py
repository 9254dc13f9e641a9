"""One legend for those charts of a tab that have no room inside. In pixels."""

import html
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from roc_app.gui.canvas.legend import REMEMBERED
from roc_app.gui.canvas.legend_table import Detail, LegendTable, Row, with_short_names
from roc_app.gui.canvas.surface import Surface
from roc_app.gui.widgets import APART, CLOSE

# The most that it takes of the height under the charts, and of the width beside them.
MOST_HEIGHT, MOST_WIDTH = 0.26, 0.42
# Intervals are worth no more of the charts' height than this.
HEIGHT_FOR_INTERVALS = 0.14
# The lengths that names are cut to, once their figures have gone.
LETTERS = (40, 28, 20, 14)
_ENDLESS = 1_000_000


class Place(NamedTuple):
    table: LegendTable
    area: QRect
    is_under: bool = False

    def left_for_charts(self, room: QSize) -> QSize:
        if self.is_under:
            return QSize(room.width(), self.area.top())
        return QSize(self.area.left(), room.height())

    def next_to(self, charts: Sequence[QRect]) -> "Place":
        """Moved up to charts that do not fill their room."""
        area = QRect(self.area)
        if self.is_under:
            area.moveTop(min(area.top(), max(chart.bottom() for chart in charts) + APART))
        else:
            area.moveLeft(min(area.left(), max(chart.right() for chart in charts) + APART))
        return self._replace(area=area)


class SharedLegend(QScrollArea):
    """It scrolls only if not even the shortest names fit."""

    # With the score's column.
    score_clicked = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Legend")
        self.sheet = _Sheet(self)
        self.setWidget(self.sheet)
        self.sheet.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def places(self, rows: Sequence[Row], font: QFont, room: QSize) -> list[Place]:
        """Beside the charts if it fits there, and under them."""
        return _places(tuple(rows), font, room, self.verticalScrollBar().sizeHint().width())

    def show_at(self, place: Place, surface: Surface) -> None:
        self.sheet.table = place.table
        self.sheet.surface = surface
        self.sheet.resize(_size_of(place.table))
        self.sheet.update()
        self.setGeometry(place.area)
        scrolls = self.sheet.size() != place.area.size()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if scrolls else Qt.FocusPolicy.NoFocus)
        self.setAccessibleDescription("; ".join(_in_full(cell.row) for cell in place.table.cells))
        self.show()


class _Sheet(QWidget):
    def __init__(self, legend: SharedLegend) -> None:
        super().__init__()
        self._clicked = legend.score_clicked
        self.table: LegendTable | None = None
        # For its colours.
        self.surface: Surface | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.table and self.surface:
            with QPainter(self) as painter:
                self.table.paint(painter, self.surface)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.table.row_at(event.position()) if self.table else None
        if row and row.score and event.button() == Qt.MouseButton.LeftButton:
            self._clicked.emit(row.score)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.table:
            row = self.table.row_at(event.pos().toPointF())
            text = f"<nobr>{html.escape(_in_full(row))}</nobr>" if row else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)


# A tab's charts are arranged several times for one change, and 40 rows have many ways to stand.
@lru_cache(maxsize=REMEMBERED)
def _places(rows: tuple[Row, ...], font: QFont, room: QSize, bar_width: int) -> list[Place]:
    found = []
    side = QSize(int(MOST_WIDTH * room.width()), room.height() - 2 * APART)
    for detail in (Detail.INTERVALS, Detail.VALUES):
        if table := _one_column(rows, font, detail, side):
            size = _size_of(table)
            left = room.width() - size.width() - APART
            found.append(Place(table, QRect(left, APART, size.width(), size.height())))
    return [*found, _under(rows, font, room, bar_width)]


def _under(rows: Sequence[Row], font: QFont, room: QSize, bar_width: int) -> Place:
    width = room.width() - 2 * APART
    most = QSize(width, int(MOST_HEIGHT * room.height()))
    low = QSize(width, int(HEIGHT_FOR_INTERVALS * room.height()))
    table = _lowest(rows, font, Detail.INTERVALS, low)
    for letters, detail in product((None, *LETTERS), (Detail.VALUES, Detail.NO_ESTIMATES)):
        if table is None:
            named = with_short_names(rows, letters) if letters else rows
            table = _lowest(named, font, detail, most)
    if table is None:
        beside_bar = QSize(width - bar_width, _ENDLESS)
        table = _lowest(rows, font, Detail.VALUES, beside_bar)
        table = table or LegendTable(rows, font, Detail.VALUES)
        size = most
    else:
        size = _size_of(table)
    left, top = (room.width() - size.width()) // 2, room.height() - size.height() - CLOSE
    return Place(table, QRect(left, top, size.width(), size.height()), is_under=True)


def _in_full(row: Row) -> str:
    return f"{row.entries[0].name}  {row.figures(Detail.INTERVALS)}".strip()


def _size_of(table: LegendTable) -> QSize:
    return table.size.toSize() + QSize(1, 1)


def _lowest(rows: Sequence[Row], font: QFont, detail: Detail, room: QSize) -> LegendTable | None:
    """In as many columns as fit."""
    for per_column in range(1, len(rows) + 1):
        table = LegendTable(rows, font, detail, per_column)
        if _size_of(table).height() > room.height():
            break
        if _size_of(table).width() <= room.width():
            return table
    return None


def _one_column(
    rows: Sequence[Row], font: QFont, detail: Detail, room: QSize
) -> LegendTable | None:
    table = LegendTable(rows, font, detail)
    return table if _size_of(table).boundedTo(room) == _size_of(table) else None
