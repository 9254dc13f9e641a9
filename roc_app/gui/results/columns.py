"""How a table fits a width: numbers line up on their decimal points, and nothing is cut off."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics

from roc_app.arrays import Ints
from roc_app.gui.results.lettering import LetteredTable, Lettering
from roc_app.gui.widgets import APART, CLOSE
from roc_app.output.bands import even_bands

# In digits: the narrowest and the widest that a column of words gets.
NARROW_WORDS, WIDE_WORDS = 15, 60
# In digits: a narrower table would squeeze its title and its notes.
NARROWEST_TABLE = 72
WRAPPED = Qt.TextFlag.TextWordWrap
_BREAK = re.compile("[ \u200b]")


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
    # A text of each shape, as wide as any, and which of them each row has.
    specimens: list[str]
    specimen_of_row: Ints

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

    def __init__(self, lettered: LetteredTable, metrics: QFontMetrics) -> None:
        self._lettered = lettered
        # Down such a column stand different measures, whose points have no reason to line up.
        self._is_flush_left = lettered.table.by_columns
        self._metrics = metrics
        # Given the method itself, `cache` would have PySide load every signature that it has.
        self._advance = cache(lambda text: metrics.horizontalAdvance(text))
        self._digit = self._advance("0")
        self._widest_digit = max("0123456789", key=self._advance)
        self._plain = [self._column(lettering) for lettering in lettered.plain]

    def fit(self, width: int) -> Fit:
        columns = self._plain
        if sum(column.least for column in columns) > width:
            stacked = [self._column(lettering) for lettering in self._lettered.stacked]
            if len(_split(stacked, width)) < len(_split(columns, width)):
                columns = stacked
        groups = _split(columns, width)
        # The bands of a split table all take the whole width, so that their rules line up.
        least = NARROWEST_TABLE * self._digit if len(groups) == 1 else width
        return Fit(columns, [self._band(columns, group, least, width) for group in groups])

    def _width(self, text: str) -> int:
        return max(map(self._advance, text.split("\n")))

    def _column(self, lettering: Lettering) -> Column:
        specimens: list[str] = []
        leads: list[int | None] = []
        before = after = longest_word = longest_phrase = 0
        for whole, rest in lettering.shapes:
            text = whole + rest.replace("0", self._widest_digit)
            if whole:
                lead = 0 if self._is_flush_left else self._width(whole)
                before = max(before, lead)
                after = max(after, self._width(text) - lead)
                leads.append(None if self._is_flush_left else lead)
            else:
                longest_word = max(longest_word, *map(self._width, _BREAK.split(text)))
                longest_phrase = max(longest_phrase, self._width(text))
                leads.append(None)
            specimens.append(text)
        # A word among numbers, such as "higher", starts where their units do.
        for at, text in enumerate(specimens[1:], 1):
            if before and leads[at] is None and self._width(text) <= after + self._digit:
                leads[at] = self._digit
        # Estimates over their intervals are centred, as their heading is.
        if any("\n" in text for text in specimens[1:]):
            leads = [None] * len(specimens)
        narrow = 0 if before else min(longest_phrase, NARROW_WORDS * self._digit)
        least = max(before + after, longest_word, narrow)
        wanted = max(least, min(longest_phrase, WIDE_WORDS * self._digit))
        margins = 2 * APART + 2
        return Column(
            lettering.texts,
            [leads[at] for at in lettering.shape_of_row.tolist()],
            before,
            after,
            least + margins,
            wanted + margins,
            specimens,
            lettering.shape_of_row,
        )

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
        heights = np.max([self._heights(columns[at], widths[at]) for at in group], axis=0)
        return Band(widths, heights.tolist())

    def _heights(self, column: Column, width: int) -> Ints:
        room = QRect(0, 0, width - 2 * APART, 0)
        boxes = (self._metrics.boundingRect(room, WRAPPED, text) for text in column.specimens)
        return np.array([box.height() + 2 * CLOSE for box in boxes])[column.specimen_of_row]


def _split(columns: list[Column], width: int) -> list[list[int]]:
    return even_bands([column.least for column in columns], width)
