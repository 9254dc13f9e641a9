"""What the values of a column become in a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass

from roc_app.data.cells.measurements import SPREADSHEET_DIGITS, plain_numbers
from roc_app.data.table import Column

# From here on, a spreadsheet shows a whole number as 1.23E+11 unless it is told otherwise.
LONG_NUMBER = 1e11
# Left to itself, it also shows a smaller number as 1E-05, and rounds a longer one.
SMALL_NUMBER, PLAIN_CHARACTERS = 1e-3, 10
# Spreadsheets take no larger number, and no infinity.
LARGEST_NUMBER = 1e308
# The limits of a column's width, in characters.
NARROWEST, WIDEST = 9, 44


@dataclass(slots=True)
class FixedNumber:
    """A number that shows this many decimals."""

    value: float
    decimals: int


@dataclass(slots=True)
class Formula:
    text: str
    # For programs that read a workbook without calculating it.
    result: float | str


Cell = float | str | FixedNumber | Formula | None


def measurement_cells(column: Column) -> list[Cell]:
    numbers, decimals = plain_numbers(column.texts)
    return [
        text if number is None else _as_typed(text, number, places)
        for text, number, places in zip(column.texts.to_pylist(), numbers, decimals, strict=True)
    ]


def _as_typed(text: str, number: float, decimals: int) -> Cell:
    """A number format takes time to write, so only a number that would look different gets one."""
    is_padded = decimals > 0 and text.rstrip().endswith("0")
    if is_padded or len(text) > PLAIN_CHARACTERS or 0 < abs(number) < SMALL_NUMBER:
        return FixedNumber(number, decimals)
    return number


def stored_cells(column: Column) -> list[Cell]:
    return [
        _large_number(cell) if isinstance(cell, float) and abs(cell) >= LONG_NUMBER else cell
        for cell in column.values()
    ]


def _large_number(number: float) -> Cell:
    if abs(number) >= LARGEST_NUMBER:
        return str(number)
    if number.is_integer() and abs(number) < 10**SPREADSHEET_DIGITS:
        return FixedNumber(number, 0)
    return number


def column_width(cells: Sequence[Cell]) -> int:
    longest = max(len(_shown(cell)) for cell in cells)
    return min(max(longest + 2, NARROWEST), WIDEST)


def _shown(cell: Cell) -> str:
    if isinstance(cell, FixedNumber):
        return f"{cell.value:.{cell.decimals}f}"
    if isinstance(cell, Formula):
        return str(cell.result)
    return "" if cell is None else str(cell)
