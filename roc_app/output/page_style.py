"""The measurements that the writers of pages share."""

import re
import unicodedata

from roc_app.core.tables import ResultTable

MARGIN_MM = 20
BODY, SMALL, TABLE = 10, 8, 8.5
# In characters: a line of a table, a column that never wraps, and the space beside a cell.
LINE_CHARACTERS, SHORT, PADDING = 100, 8, 4
HEADINGS = {0: 17, 1: 13, 2: 11}
ACCENT, MUTED, SHADE = (0, 84, 135), (90, 100, 112), (236, 241, 246)


def clean(text: str) -> str:
    """Without control characters, which documents cannot hold and which steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def cell_text(text: str) -> str:
    """A table's cell, which does not break within an interval or after an operator."""
    return re.sub(
        r"(?<=\d) to (?=[−>]?\d)|(?<=[≥≤<>=]) ", lambda m: m[0].replace(" ", "\u00a0"), clean(text)
    )


def text_width(text: str) -> int:
    """In narrow characters."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def column_shares(results: ResultTable) -> list[float]:
    """Each column's share of the width. Long text wraps, so it gets no more than a phrase needs."""
    widths = []
    for heading, *cells in zip(results.headings, *results.texts, strict=True):
        longest = max((text_width(line) for cell in cells for line in cell.split("\n")), default=0)
        cap = 70 if len(results.headings) == 2 else 38
        title = min(text_width(heading), 14)
        widths.append(min(max(longest, title), cap) + PADDING)
    # In a crowded table only the wide columns give way, so that no number or short word breaks.
    room = min(sum(widths), LINE_CHARACTERS)
    kept = sum(width for width in widths if width <= SHORT + PADDING)
    if not kept < 0.7 * room:
        return [width / sum(widths) for width in widths]
    squeeze = (room - kept) / (sum(widths) - kept)
    return [width * (1 if width <= SHORT + PADDING else squeeze) / room for width in widths]
