"""The measurements that the writers of pages share."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import east_asian_width

from roc_app.core.footnotes import MARKS

# In mm. The page is A4, and its text is as wide as a journal's two columns.
PAGE_WIDTH, PAGE_HEIGHT = 210, 297
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN, FOOTER_MARGIN = 17.5, 17, 20, 10
TEXT_WIDTH = PAGE_WIDTH - 2 * SIDE_MARGIN
TEXT_HEIGHT = PAGE_HEIGHT - TOP_MARGIN - BOTTOM_MARGIN
# Within a table's cell: at each side, and above and below.
CELL_SIDE, CELL_TOP = 0.9, 0.55
MM_PER_POINT = 25.4 / 72
# In points: the rules above and below a table, and the one under its headings.
OUTER_RULE, INNER_RULE = 1, 0.5
LANGUAGE = "en-GB"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class TextStyle(NamedTuple):
    """Its size is in points, and the room before and after it in mm."""

    size: float
    before: float = 0
    after: float = 0
    bold: bool = False
    # From one line to the next, as a multiple of its size.
    leading: float = 1.2

    @property
    def line(self) -> float:
        """In mm."""
        return self.size * self.leading * MM_PER_POINT


# Room is mostly left before, as Word does not add it to the room after the paragraph above.
BODY = TextStyle(9.5, before=2, leading=1.28)
SMALL = TextStyle(8, before=1.2)
HEADINGS = {
    0: TextStyle(16, bold=True),
    1: TextStyle(12, before=5.5, bold=True),
    2: TextStyle(10, before=5, bold=True),
}
TABLE_CAPTION = TextStyle(8.5, before=4, after=1.2)
TABLE_NOTE = TextStyle(7.5, before=1)
CELL = TextStyle(8)
FIGURE_CAPTION = TextStyle(8.5, before=1, after=1.5)
ABOVE_FIGURE = 4
FOOTER = TextStyle(7.5)


def clean(text: str) -> str:
    """Without control characters, which documents cannot hold and which steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def cell_text(text: str) -> str:
    """It does not break within an interval, after an operator, or after a footnote's mark."""
    return re.sub(
        rf"(?<=[\d%]) to (?=[−<>]?[\d∞])|(?<=[≥≤<>={MARKS}]) |(?<=\b[pn]) (?=[<=])",
        lambda m: m[0].replace(" ", "\u00a0"),
        clean(text),
    )


def text_width(text: str) -> int:
    """In narrow characters."""
    if text.isascii():
        return len(text)
    wide = sum(east_asian_width(character) in "WF" for character in _NOT_ASCII.findall(text))
    return len(text) + wide


def column_width(cells: Iterable[str]) -> int:
    """That of the widest line in any of them."""
    return max(text_width(line) for cell in cells for line in cell.split("\n"))
