"""A rectangle of cells, written as spreadsheets write it: A3:F40."""

import re
from dataclasses import dataclass
from typing import Self

from roc_app.errors import InputError

_CORNER = r"([A-Z]{1,4})?([1-9][0-9]{0,8})?"
_RANGE = re.compile(f"{_CORNER}:{_CORNER}")


@dataclass(frozen=True)
class CellRange:
    """Positions count from 0, and the ends are excluded, as in a slice. None is an open end."""

    top: int = 0
    bottom: int | None = None
    left: int = 0
    right: int | None = None

    @classmethod
    def parse(cls, text: str | None) -> Self:
        """None is the whole sheet."""
        if text is None:
            return cls()
        match = _RANGE.fullmatch(re.sub(r"[$\s]", "", text).upper())
        if match is None or not any(match.groups()):
            raise InputError(
                f"“{text}” is no range of cells. Write it like A3:F40, A3:F or A:F.", choice="range"
            )
        left, top, right, bottom = match.groups()
        cells = cls(
            top=int(top) - 1 if top else 0,
            bottom=int(bottom) if bottom else None,
            left=column_number(left) - 1 if left else 0,
            right=column_number(right) if right else None,
        )
        if (bottom and int(bottom) <= cells.top) or (right and column_number(right) <= cells.left):
            raise InputError(
                f"The range “{text}” ends before it starts. Give its top left cell first.",
                choice="range",
            )
        return cells

    def __str__(self) -> str:
        start = f"{column_letters(self.left + 1)}{self.top + 1}"
        return f"{start}:{column_letters(self.right or 0)}{self.bottom or ''}"

    def within(self, outer: "CellRange") -> "CellRange":
        """Counted from the outer range's top left cell."""
        return CellRange(
            top=self.top - outer.top,
            bottom=None if self.bottom is None else self.bottom - outer.top,
            left=self.left - outer.left,
            right=None if self.right is None else self.right - outer.left,
        )

    @property
    def rows(self) -> slice:
        return slice(self.top, self.bottom)

    @property
    def columns(self) -> slice:
        return slice(self.left, self.right)


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    letters = ""
    while number:
        number, place = divmod(number - 1, 26)
        letters = chr(ord("A") + place) + letters
    return letters
