"""How a table fits a width: numbers line up on their decimal points, and nothing is cut off."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics

from roc_app.core.tables import Cell, ResultTable
from roc_app.gui.widgets import APART, CLOSE, with_breaks
from roc_app.output.bands import even_bands
from roc_app.output.page_style import cell_text

# In digits: the narrowest and the widest that a column of words gets, and the longest number.
NARROW_WORDS, WIDE_WORDS, LONGEST_NUMBER = 15, 60, 38
# In digits: a narrower table would squeeze its title and its notes.
NARROWEST_TABLE = 72
_WHOLE_PART = re.compile(r"[<>≤≥]?\s?[−+-]?\d[\d,]*")
_INTERVAL = re.compile(r" (?=\()")
WRAPPED = Qt.TextFlag.TextWordWrap


def breakable(text: str) -> str:
    """A long name with no spaces gets places to break, at its underscores if it has any."""
    text = re.sub(r"\S{16,}", lambda name: name[0].replace("_", "_\u200b"), text)
    return with_breaks(text)


@dataclass(frozen=True)
class Column:
    texts: list[str]
    # For each row: the width before the decimal point, or None where the cell is not aligned.
    leads: list[int | None]
    # The numbers' room on each side of the point.
    before: int
    after: int
    # With its words wrapped, and without.
    least: int
    wanted: int

    @property
    def holds_numbers(self) -> bool:
        return self.before > 0


@dataclass(frozen=True)
class Band:
    """The columns that stand side by side. The first, with the rows' names, is in every band."""

    widths: dict[int, int]
    # The headings' comes first.
    heights: list[int]


@dataclass(frozen=True)
class Fit:
    columns: list[Column]
    bands: list[Band]


class Fitter:
    """Words wrap first, then intervals go under their estimates, and last the table is split."""

    def __init__(self, table: ResultTable, metrics: QFontMetrics) -> None:
        self._metrics = metrics
        # Down such a column stand different measures, whose points have no reason to line up.
        self._is_flush_left = table.by_columns
        self._digit = metrics.horizontalAdvance("0")
        rows = table.printed_rows
        # A block's heading runs across the table, and so widens no column.
        for position in table.heading_rows:
            rows[position][0] = ""
        self._cells = list(zip(table.headings, *rows, strict=True))
        self._plain = [self._column(cells, stacked=False) for cells in self._cells]

    def fit(self, width: int) -> Fit:
        columns = self._plain
        if sum(column.least for column in columns) > width:
            stacked = [self._column(cells, stacked=True) for cells in self._cells]
            if len(_split(stacked, width)) < len(_split(columns, width)):
                columns = stacked
        groups = _split(columns, width)
        # The bands of a split table all take the whole width, so that their rules line up.
        least = NARROWEST_TABLE * self._digit if len(groups) == 1 else width
        return Fit(columns, [self._band(columns, group, least, width) for group in groups])

    def _width(self, text: str) -> int:
        return max(map(self._metrics.horizontalAdvance, text.split("\n")))

    def _column(self, cells: tuple[Cell, ...], *, stacked: bool) -> Column:
        texts: list[str] = []
        leads: list[int | None] = []
        before = after = longest_word = longest_phrase = 0
        for cell in cells:
            text = cell_text(str(cell))
            whole = None if isinstance(cell, str) else _WHOLE_PART.match(text)
            if whole and len(text) <= LONGEST_NUMBER:
                text = _INTERVAL.sub("\n", text, count=1) if stacked else text
                lead = 0 if self._is_flush_left else self._width(whole[0])
                before = max(before, lead)
                after = max(after, self._width(text) - lead)
                leads.append(None if self._is_flush_left else lead)
            else:
                text = breakable(text)
                longest_word = max(longest_word, *map(self._width, re.split("[ \u200b]", text)))
                longest_phrase = max(longest_phrase, self._width(text))
                leads.append(None)
            texts.append(text)
        # A word among numbers, such as "higher", starts where their units do.
        for row, text in enumerate(texts[1:], 1):
            if before and leads[row] is None and self._width(text) <= after + self._digit:
                leads[row] = self._digit
        # Estimates over their intervals are centred, as their heading is.
        if any("\n" in text for text in texts[1:]):
            leads = [None] * len(texts)
        narrow = 0 if before else min(longest_phrase, NARROW_WORDS * self._digit)
        least = max(before + after, longest_word, narrow)
        wanted = max(least, min(longest_phrase, WIDE_WORDS * self._digit))
        margins = 2 * APART + 2
        return Column(texts, leads, before, after, least + margins, wanted + margins)

    def _band(self, columns: list[Column], group: list[int], least: int, width: int) -> Band:
        spare = max(width - sum(columns[at].least for at in group), 0)
        widths = {}
        # Those that lack little are served first, and the others share what is left.
        by_lack = sorted(group, key=lambda at: columns[at].wanted - columns[at].least)
        for served, at in enumerate(by_lack):
            extra = min(columns[at].wanted - columns[at].least, spare // (len(group) - served))
            widths[at] = columns[at].least + extra
            spare -= extra
        # Room that is still left sets the columns a little apart.
        lacking = least - sum(widths.values())
        air = min(spare, max(2 * APART * len(group), lacking)) // len(group)
        widths = {at: widths[at] + air for at in group}
        rows = range(len(columns[0].texts))
        heights = [max(self._height(columns[at], row, widths[at]) for at in group) for row in rows]
        return Band(widths, heights)

    def _height(self, column: Column, row: int, width: int) -> int:
        room = QRect(0, 0, width - 2 * APART, 0)
        return self._metrics.boundingRect(room, WRAPPED, column.texts[row]).height() + 2 * CLOSE


def _split(columns: list[Column], width: int) -> list[list[int]]:
    return even_bands([column.least for column in columns], width)
