"""What to read, and the user's overrides of how."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from roc_app.data.words import fold

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "spaces": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
ENCODINGS = {
    "ascii": "ASCII",
    "utf-8": "Unicode (UTF-8)",
    "utf-8-sig": "Unicode (UTF-8 with a byte-order mark)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16, little-endian)",
    "utf-16-be": "Unicode (UTF-16, big-endian)",
    "utf-32": "Unicode (UTF-32)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}
NO_HEADER = 0
EVERY_COLUMN = "*"
KEEP, SKIP = "keep", "skip"
AT_LIMIT, AT_HALF, AS_MISSING = "limit", "half", "missing"


@dataclass(frozen=True)
class Pasted:
    """A block of cells from the clipboard."""

    text: str
    name: str = "Pasted data"


@dataclass(frozen=True, eq=False)
class Frame:
    """A pandas DataFrame, from a Python program."""

    data: Any
    name: str = "DataFrame"


Source = Path | Pasted | Frame


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """None means that it is worked out from the file."""

    sheet: str | None = None
    # The part of the sheet to read, such as A3:F40.
    cell_range: str | None = None
    # KEEP or SKIP the rows that a workbook hides. With None, the user is asked.
    hidden_rows: str | None = None
    # KEEP or SKIP rows that look like means or totals. With None, the user is asked if in doubt.
    summary_rows: str | None = None
    # Whether tables under one another are taken for one.
    pool_tables: bool = False
    # Counted from 1, or NO_HEADER.
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    # Cells to treat as missing, such as 999.
    missing: tuple[str, ...] = ()
    # Words that stand for a result below, or above, every measured one.
    below: tuple[str, ...] = ()
    above: tuple[str, ...] = ()
    # Numbers that look like codes for missing, but are results.
    keep: tuple[str, ...] = ()
    # What a formula takes for a result such as <0.5: AT_LIMIT, AT_HALF or AS_MISSING. None asks.
    limits_as: str | None = None
    # Columns that the user has found to be what they seem, so that no question is asked of them.
    as_is: tuple[str, ...] = ()
    # Whether a workbook's cell that is merged down a column stands for each row that it spans.
    fills_merged: bool = True
    # The table is about to be transposed, so each row is a variable, whatever it looks like.
    samples_in_columns: bool = False

    def with_meanings_of(self, other: "ReadOptions") -> Self:
        """With the other's word on what cells mean. That needs no new reading of the file."""
        return replace(
            self,
            missing=other.missing,
            below=other.below,
            above=other.above,
            keep=other.keep,
            limits_as=other.limits_as,
            as_is=other.as_is,
        )

    def for_steps_of(self, other: "ReadOptions") -> Self:
        """With what the other's steps need of the reading."""
        return replace(
            self, fills_merged=other.fills_merged, samples_in_columns=other.samples_in_columns
        )

    def with_rows_of(self, other: "ReadOptions") -> Self:
        """With the other's word on which rows count. That names no place, so it fits any file."""
        return replace(
            self,
            hidden_rows=other.hidden_rows,
            summary_rows=other.summary_rows,
            pool_tables=other.pool_tables,
        )

    @property
    def asks_nothing(self) -> bool:
        return EVERY_COLUMN in self.as_is

    def is_settled(self, column: str) -> bool:
        return self.asks_nothing or fold(column) in map(fold, self.as_is)
