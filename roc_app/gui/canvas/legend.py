"""The legend: what it says in the room that there is, and the pyqtgraph item that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem

from roc_app.arrays import Floats
from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Dots, Layer, LegendEntry, Line
from roc_app.gui.canvas.items import dot_style
from roc_app.gui.canvas.lines import line_pen
from roc_app.gui.canvas.surface import Surface

MOST_ROWS = 10
# The shares of the plot's width that are tried in turn, until the legend covers nothing.
WIDTHS = (1, 0.66, 0.5, 0.4)
# A narrower legend says less, so it has to uncover about this many points of ink.
INK_STEP = 25
# In pixels. pyqtgraph draws each row's sample of a line or dot in a square of this side.
SAMPLE = 20
SIDE_MARGIN, TOP_MARGIN, SPACING = 4, 3, 5
BESIDE_TEXT = SAMPLE + 2 * SIDE_MARGIN + SPACING + 1
SHORTEST_NAME = 64
# So many letters of a name come before an interval.
NAME_LETTERS = 16


@dataclass(frozen=True)
class _Row:
    # None in the last row, which counts the entries that were left out.
    layer: Line | Area | Dots | None
    text: str


class Legend:
    def __init__(self, parent: QGraphicsItem, z: int) -> None:
        self._parent = parent
        self._z = z
        self._item: pg.LegendItem | None = None

    def show(self, layers: Sequence[Layer], surface: Surface, ink: Floats) -> list[placement.Box]:
        """Puts the legend where it covers the least ink, and returns the room that it took."""
        if not placement.legend_entries(layers):
            if self._item is not None:
                self._item.hide()
            return []
        if self._item is None:
            self._item = self._make_item()
        rows, box = _best_fit(layers, surface, ink)
        _set_rows(self._item, rows, surface)
        self._item.setBrush(surface.colour("paper", 0.85))
        self._item.layout.activate()
        self._item.setGeometry(surface.rectangle(box))
        self._item.show()
        return [box]

    def _make_item(self) -> pg.LegendItem:
        # Given any size, pyqtgraph leaves the sizing to us.
        item = pg.LegendItem(size=(0, 0), horSpacing=SPACING)
        item.layout.setContentsMargins(SIDE_MARGIN, TOP_MARGIN, SIDE_MARGIN, TOP_MARGIN)
        item.setZValue(self._z)
        item.setParentItem(self._parent)
        return item


def _best_fit(
    layers: Sequence[Layer], surface: Surface, ink: Floats
) -> tuple[list[_Row], placement.Box]:
    metrics = QFontMetricsF(surface.font)
    # To uncover a reference line, such as the diagonal, is not worth a name or an interval.
    of_data = [layer for layer in layers if layer.ink != "muted"]
    data_ink = placement.ink_points(of_data, surface.x, surface.y)
    tried = []
    for share in WIDTHS:
        rows = _rows(layers, surface, room=share * surface.width - BESIDE_TEXT - 10)
        width = BESIDE_TEXT + max(metrics.horizontalAdvance(row.text) for row in rows)
        height = metrics.height() * len(rows) + 2 * TOP_MARGIN
        box = placement.legend_box((width / surface.width, height / surface.height), ink)
        covered = placement.covered(box, data_ink) // INK_STEP
        tried.append((covered, rows, box))
        if covered == 0:
            break
    _, rows, box = min(tried, key=lambda attempt: attempt[0])
    return rows, box


def _rows(layers: Sequence[Layer], surface: Surface, room: float) -> list[_Row]:
    """`room` is the width for the text, in pixels."""
    entries = placement.legend_entries(layers)
    metrics = QFontMetricsF(surface.font)
    most = int(min(MOST_ROWS, max(2, 0.4 * surface.height / metrics.height())))
    shown = entries if len(entries) <= most else entries[: most - 1]
    with_figures = [entry for _, entry in entries if entry.figures()]
    # Every row has its interval, or none has.
    intervals_fit = all(
        metrics.horizontalAdvance(f"{entry.name[:NAME_LETTERS]}: {entry.figures()}") <= room
        for _, entry in shown
        if entry.has_interval
    )
    alone = len(with_figures) == 1
    rows = [
        _Row(layer, _shortened(entry, room, metrics, alone, intervals_fit))
        for layer, entry in shown
    ]
    if len(shown) < len(entries):
        rows.append(_Row(None, f"and {len(entries) - len(shown)} more"))
    return rows


def _shortened(
    entry: LegendEntry, room: float, metrics: QFontMetricsF, alone: bool, intervals_fit: bool
) -> str:
    # Only among several is the name worth more than the interval.
    if alone and entry.has_interval and not intervals_fit:
        return entry.figures()
    figures = entry.figures(interval=intervals_fit)
    ending = f": {figures}" if figures else ""
    room_for_name = max(room - metrics.horizontalAdvance(ending), SHORTEST_NAME)
    return metrics.elidedText(entry.name, Qt.TextElideMode.ElideMiddle, room_for_name) + ending


def _set_rows(legend: pg.LegendItem, rows: Sequence[_Row], surface: Surface) -> None:
    """Rows are slow to make, so those that are there are used again."""
    if len(legend.items) > len(rows):
        legend.clear()
    while len(legend.items) < len(rows):
        _add_empty_row(legend, surface)
    for (sample, label), row in zip(legend.items, rows, strict=True):
        sample.item = _example_of(row.layer, surface)
        label.item.setDefaultTextColor(surface.colour("text"))
        if label.item.toPlainText() != row.text:
            # The label's own setText would read a score's name as HTML.
            label.item.setPlainText(row.text)
            label.updateMin()


def _add_empty_row(legend: pg.LegendItem, surface: Surface) -> None:
    legend.addItem(None, "")
    sample, label = legend.items[-1]
    label.item.setFont(surface.font)
    # Left alone, a row would be half as high again as its text.
    label.item.document().setDocumentMargin(0)
    height = QFontMetricsF(surface.font).height()
    sample.setFixedHeight(height)
    sample.setTransform(QTransform.fromTranslate(0, (height - SAMPLE - 1) / 2))


def _example_of(layer: Line | Area | Dots | None, surface: Surface) -> pg.GraphicsObject:
    """An item without data, whose style the legend copies."""
    if isinstance(layer, Dots):
        return pg.ScatterPlotItem(**dot_style(layer, surface)._asdict(), antialias=True)
    if isinstance(layer, Line):
        return pg.PlotCurveItem(pen=line_pen(layer, surface), antialias=True)
    if isinstance(layer, Area):
        bar = QPen(surface.colour(layer.ink, layer.opacity), 8)
        bar.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pg.PlotCurveItem(pen=bar)
    return pg.PlotCurveItem(pen=None)
