"""A table's cells as they are printed. It needs no font, so a worker can do it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.tables import Cell, ResultTable
from roc_app.gui.widgets import with_breaks
from roc_app.output.page_style import cell_text

# In characters. A longer one wraps as words do.
LONGEST_NUMBER = 38
_WHOLE_PART = re.compile(r"[<>≤≥]?\s?[−+-]?\d[\d,]*")
_INTERVAL = re.compile(r" (?=\()")
_TO_ZEROS = str.maketrans("123456789", "0" * 9)


def breakable(text: str) -> str:
    """A long name with no spaces gets places to break, at its underscores if it has any."""
    text = re.sub(r"\S{16,}", lambda name: name[0].replace("_", "_\u200b"), text)
    return with_breaks(text)


class Shape(NamedTuple):
    """What decides the room that a cell takes. A long column has only a few."""

    # A number's part before the decimal point. Empty for words.
    whole: str
    # The rest of its text, with 0 for every digit.
    rest: str


@dataclass(frozen=True)
class Lettering:
    """Of one column. Its first row is the heading."""

    texts: list[str]
    # The heading's, and then each that the other rows have.
    shapes: list[Shape]
    shape_of_row: Ints

    @classmethod
    def of(cls, texts: Sequence[str], are_words: Sequence[bool]) -> "Lettering":
        cells = list(zip(texts, are_words, strict=True))
        printed = {cell: _printed(*cell) for cell in set(cells)}
        (heading, heading_shape), *rows = (printed[cell] for cell in cells)
        places: dict[Shape, int] = {}
        shape_of_row = [0, *(places.setdefault(shape, len(places) + 1) for _, shape in rows)]
        texts = [heading, *(text for text, _ in rows)]
        return cls(texts, [heading_shape, *places], np.array(shape_of_row))

    def stacked(self) -> "Lettering":
        """With each interval under its estimate."""
        shapes = [Shape(whole, _stacked(rest) if whole else rest) for whole, rest in self.shapes]
        texts = [
            _stacked(text) if shapes[at].whole else text
            for text, at in zip(self.texts, self.shape_of_row.tolist(), strict=True)
        ]
        return Lettering(texts, shapes, self.shape_of_row)


class LetteredTable:
    def __init__(self, table: ResultTable) -> None:
        self.table = table
        self.waits_for_request = table.waits_for_request
        rows: list[Sequence[Cell]] = [table.headings, *table.printed_rows]
        self.texts = [[str(cell) for cell in row] for row in rows]
        self.heading_rows = [row + 1 for row in table.heading_rows]
        self.plain = []
        for at in range(len(table.headings)):
            texts = [row[at] for row in self.texts]
            # A block's heading runs across the table, and so widens no column.
            for position in self.heading_rows:
                texts[position] = ""
            self.plain.append(Lettering.of(texts, [isinstance(row[at], str) for row in rows]))
        self.stacked = [column.stacked() for column in self.plain]


def lettered(tables: Iterable[ResultTable]) -> list[LetteredTable]:
    return [LetteredTable(table) for table in tables]


def _printed(text: str, is_words: bool) -> tuple[str, Shape]:
    text = cell_text(text)
    whole = None if is_words or len(text) > LONGEST_NUMBER else _WHOLE_PART.match(text)
    if whole:
        return text, Shape(whole[0], text[whole.end() :].translate(_TO_ZEROS))
    text = breakable(text)
    return text, Shape("", text.translate(_TO_ZEROS))


def _stacked(text: str) -> str:
    return _INTERVAL.sub("\n", text, count=1)
