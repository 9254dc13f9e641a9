"""The frame of a 2x2 table, with its headings and totals. The inspector and calculator share it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from roc_app.core.formats import Format, whole
from roc_app.gui.one_line import Name, OneLine
from roc_app.gui.widgets import APART, CLOSE, RIGHT, SMALL, Text, row
from roc_app.stats.terms import Terms

_CENTRE = Qt.AlignmentFlag.AlignCenter
# The cells that each total adds up, and its place in the grid.
_TOTALS = {
    ("tp", "fp"): (2, 3),
    ("fn", "tn"): (3, 3),
    ("tp", "fn"): (4, 1),
    ("fp", "tn"): (4, 2),
    ("tp", "fp", "fn", "tn"): (4, 3),
}
# A longer count needs all of its cell.
_LONGEST_BESIDE_TAG = len("99,999")


class TwoByTwo(QWidget):
    def __init__(self, cells: Mapping[str, QWidget]) -> None:
        """`cells` has a widget for "tp", "fp", "fn" and "tn", in that order."""
        super().__init__()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(CLOSE)
        grid.setVerticalSpacing(CLOSE // 2)
        self.corner = Text(muted=True, scale=SMALL, wrap=False)
        self.actual = Name(muted=True)
        self.classes = [Name(), Name()]
        self.sides = [Text(wrap=False), Text(wrap=False)]
        self.totals = {summed: OneLine(muted=True) for summed in _TOTALS}
        self._tags = [_add_tag(cell, widget) for cell, widget in cells.items()]
        self.actual.put("Actual")
        grid.addWidget(self.corner, 1, 0)
        grid.addWidget(self.actual, 0, 1, 1, 2)
        grid.addWidget(Text("Total", muted=True, wrap=False), 1, 3, RIGHT)
        grid.addWidget(Text("Total", muted=True, wrap=False), 4, 0)
        for place in (0, 1):
            grid.addWidget(self.classes[place], 1, 1 + place)
            grid.addWidget(self.sides[place], 2 + place, 0)
            grid.setColumnStretch(1 + place, 1)
        for place, widget in enumerate(cells.values()):
            grid.addWidget(widget, 2 + place // 2, 1 + place % 2)
        for heading in (self.actual, *self.classes):
            heading.setAlignment(_CENTRE)
        for summed, (line, across) in _TOTALS.items():
            self.totals[summed].setAlignment(RIGHT)
            if across < 3:
                # Under the digits of the cells, which are padded.
                self.totals[summed].setContentsMargins(0, 0, APART, 0)
            grid.addWidget(self.totals[summed], line, across)

    def name_classes(self, positive: str, negative: str) -> None:
        for heading, name in zip(self.classes, (positive, negative), strict=True):
            heading.put_whole(name)

    def name_sides(self, terms: Terms) -> None:
        for side, term in zip(self.sides, (terms.test_positive, terms.test_negative), strict=True):
            side.put(term.short.words)

    def show_totals(self, counts: Mapping[str, float] | None, form: Format = whole) -> None:
        """None while the table is not complete."""
        for summed, total in self.totals.items():
            total.put(form(sum(counts[cell] for cell in summed)) if counts else "")
        # No count is longer than the grand total, which stays as it is when the cutoff moves.
        longest = form(sum(counts.values())) if counts else ""
        self._grid.setColumnMinimumWidth(3, self.fontMetrics().horizontalAdvance(longest) + CLOSE)
        for tag in self._tags:
            tag.setVisible(len(longest) <= _LONGEST_BESIDE_TAG)


def _add_tag(cell: str, widget: QWidget) -> Text:
    """Makes the widget look like a cell, with a small "TP" or the like inside it."""
    widget.setObjectName("cell")
    widget.setProperty("right", cell in ("tp", "tn"))
    widget.setMinimumWidth(1)
    tag = Text(cell.upper(), muted=True, scale=SMALL, wrap=False)
    tag.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    widget.setLayout(row(tag, None, margin=CLOSE))
    return tag
