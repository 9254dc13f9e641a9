"""What the values of a column become in a workbook."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Floats, Ints
from roc_app.data.cells.measurements import SPREADSHEET_DIGITS, plain_numbers
from roc_app.data.pieces import in_one_piece
from roc_app.data.table import Column

# From here on, a spreadsheet shows a whole number as 1.23E+11 unless it is told otherwise.
LONG_NUMBER = 1e11
# Left to itself, it also shows a smaller number as 1E-05, and rounds a longer one.
SMALL_NUMBER, PLAIN_CHARACTERS = 1e-3, 10
# Spreadsheets take no larger number, and no infinity.
LARGEST_NUMBER = 1e308
# The limits of a column's width, in characters.
NARROWEST, WIDEST = 9, 44
# In place of a count of decimals: the spreadsheet chooses how to show the number.
GENERAL = -1
# In a formula, it stands for the row's number in the sheet.
ROW = "{row}"


@dataclass(frozen=True, eq=False)
class Formula:
    """A column's formula, which may differ in some rows."""

    variants: list[str]
    # Which of them each row of the table has.
    chosen: Ints


@dataclass(frozen=True, eq=False)
class Cells:
    """Some rows of a column. Each is a number, a text or empty."""

    # NaN where the cell holds no number.
    numbers: Floats
    # How many each number shows, or GENERAL.
    decimals: Ints
    # An Arrow array that is null where the cell holds no text, or None.
    texts: Any


def measurement_cells(column: Column) -> Cells:
    texts = in_one_piece(column.texts)
    numbers, decimals = plain_numbers(texts)
    ends_in_zero = pc.ends_with(pc.utf8_rtrim_whitespace(texts), "0").fill_null(False)
    is_padded = (decimals > 0) & np.asarray(ends_in_zero)
    is_long = np.asarray(pc.utf8_length(texts).fill_null(0)) > PLAIN_CHARACTERS
    is_small = (numbers != 0) & (np.abs(numbers) < SMALL_NUMBER)
    # Only a number that would look different gets a number format.
    decimals = np.where(is_padded | is_long | is_small, decimals, GENERAL)
    return Cells(numbers, decimals, _beside(numbers, texts))


def stored_cells(column: Column) -> Cells:
    numbers = np.full(len(column), np.nan) if column.numbers is None else column.numbers
    texts = _beside(numbers, column.texts)
    size = np.abs(numbers)
    if (is_too_large := size >= LARGEST_NUMBER).any():
        written = pa.array(numbers.astype(str), pa.large_string(), mask=~is_too_large)
        texts = written if texts is None else pc.coalesce(written, texts)
        numbers = np.where(is_too_large, np.nan, numbers)
    is_long = (size >= LONG_NUMBER) & (size < 10**SPREADSHEET_DIGITS) & (size == np.trunc(size))
    return Cells(numbers, np.where(is_long, 0, GENERAL), texts)


def _beside(numbers: Floats, texts: Any) -> Any:
    """The texts of the cells that hold no number."""
    has_no_number = np.isnan(numbers)
    if texts is None or not has_no_number.any():
        return None
    return pc.if_else(has_no_number, in_one_piece(texts).cast(pa.large_string()), None)


def column_width(heading: str, cells: Cells) -> int:
    values = Column(texts=cells.texts, numbers=cells.numbers).values()
    longest = max(map(len, (heading, *map(_shown, values, cells.decimals.tolist()))))
    return min(max(longest + 2, NARROWEST), WIDEST)


def _shown(value: float | str | None, decimals: int) -> str:
    if isinstance(value, float) and decimals != GENERAL:
        return f"{value:.{decimals}f}"
    return "" if value is None else str(value)
