"""The measurements that the writers of pages share."""

import re
import unicodedata
from typing import NamedTuple

from roc_app.core.tables import ResultTable

MARGIN_MM = 20
BODY, SMALL, TABLE = 10, 8, 8.5
SMALLEST_TABLE = 5.5
# In digits: a line of a table, the longest word or interval that stays whole, and a cell's margins.
LINE_DIGITS, LONGEST_WORD, PADDING = 88, 34, 2
# How much wider a heading's type is.
BOLD = 1.1
HEADINGS = {0: 17, 1: 13, 2: 11}
ACCENT, MUTED, SHADE = (0, 84, 135), (90, 100, 112), (236, 241, 246)


def clean(text: str) -> str:
    """Without control characters, which documents cannot hold and which steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def cell_text(text: str) -> str:
    """A table's cell, which does not break within an interval or after an operator."""
    return re.sub(
        r"(?<=\d) to (?=[−>]?\d)|(?<=[≥≤<>=]) |(?<=\bp) (?=[<=])",
        lambda m: m[0].replace(" ", "\u00a0"),
        clean(text),
    )


def text_width(text: str) -> int:
    """In narrow characters."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _printed_width(text: str) -> float:
    """In digits. Spaces and punctuation take about half the room of one."""
    return text_width(text) - 0.4 * len(re.findall(r"[\s.,()]", text))


class TableLayout(NamedTuple):
    # Each column's share of the width.
    shares: list[float]
    type_size: float


def table_layout(results: ResultTable) -> TableLayout:
    """Text wraps first, and then the type shrinks, so that no number breaks across lines."""
    needed, wanted = [], []
    longest_phrase = 70 if len(results.headings) == 2 else 38
    for heading, *cells in zip(results.headings, *results.texts, strict=True):
        lines = [cell_text(line) for cell in cells for line in cell.split("\n")]
        words = [_printed_width(word) for line in lines for word in line.split(" ")]
        words += [BOLD * _printed_width(word) for word in heading.split(" ")]
        needed.append(min(max(words), LONGEST_WORD) + PADDING)
        phrase = max([*map(_printed_width, lines), min(BOLD * _printed_width(heading), 14)])
        wanted.append(max(min(phrase, longest_phrase) + PADDING, needed[-1]))
    widths = wanted
    if sum(needed) >= LINE_DIGITS:
        widths = needed
    elif sum(wanted) > LINE_DIGITS:
        granted = (LINE_DIGITS - sum(needed)) / (sum(wanted) - sum(needed))
        widths = [low + granted * (high - low) for low, high in zip(needed, wanted, strict=True)]
    size = TABLE * min(LINE_DIGITS / sum(needed), 1)
    return TableLayout([width / sum(widths) for width in widths], max(size, SMALLEST_TABLE))
