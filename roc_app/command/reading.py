"""The options that say how the file is read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from roc_app.command.given import FieldOption, Given, Use, uses_of, with_given
from roc_app.core.kinds import Kind, OneOf, Switch, Whole
from roc_app.core.options import Option
from roc_app.data.options import (
    AS_MISSING,
    AT_HALF,
    AT_LIMIT,
    DECIMAL_MARKS,
    KEEP,
    SEPARATORS,
    SKIP,
    ReadOptions,
)
from roc_app.data.table import Table


@dataclass(frozen=True)
class _Separator(OneOf):
    """A name, or the character itself."""

    def read(self, text: str, table: Table | None) -> str:
        return "\t" if text == r"\t" else str(super().read(text, table))

    def check(self, value: str) -> None:
        if not (len(value) == 1 and value.isascii() and value not in '"\r\n'):
            super().check(value)


FILE_OPTIONS = (
    FieldOption("sheet", Kind("NAME"), "the worksheet to read"),
    FieldOption(
        "range",
        Kind("CELLS"),
        "read only these cells, such as A3:F40, A3:F or A:F",
        path="cell_range",
    ),
    FieldOption(
        "hidden_rows",
        OneOf.words(KEEP, SKIP),
        "whether to use rows that a workbook hides or filters",
    ),
    FieldOption(
        "summary_rows",
        OneOf.words(KEEP, SKIP),
        "whether to use rows that look like means or totals",
    ),
    FieldOption("pool_tables", Switch(), "read tables that lie under one another as one table"),
    FieldOption(
        "header_row", Whole(), "the row with the column names, counted from 1; 0 if there is none"
    ),
    FieldOption(
        "separator",
        _Separator(values=SEPARATORS),
        f"what separates a text file's columns: {', '.join(SEPARATORS)}",
    ),
    FieldOption(
        "decimal", OneOf("MARK", DECIMAL_MARKS), f"the decimal mark: {' or '.join(DECIMAL_MARKS)}"
    ),
    FieldOption("encoding", Kind("NAME"), "the encoding of a text file, such as utf-8 or cp1252"),
    FieldOption(
        "missing",
        Kind("CODE"),
        "a value that means missing, such as 999; write crp=999 for one column only",
        repeats=True,
    ),
    FieldOption(
        "below", Kind("TEXT"), "a word that means below every number, such as ND", repeats=True
    ),
    FieldOption(
        "above", Kind("TEXT"), "a word that means above every number, such as High", repeats=True
    ),
    FieldOption(
        "keep", Kind("NUMBER"), "a real result that looks like a code for missing", repeats=True
    ),
    FieldOption(
        "limits_as",
        OneOf.words(AT_LIMIT, AT_HALF, AS_MISSING),
        "what a formula uses for a result such as <0.5: 0.5, 0.25 or no value",
    ),
    FieldOption(
        "as_is",
        Kind("COL"),
        "take this column as it is, without questions; * stands for every column",
        repeats=True,
    ),
)
DATA = Option[str]("data", Kind("PATH"), "give a project a new or updated data file")
FRESH = Option[bool]("fresh", Switch(), "use a project's data, but none of its choices")
ANALYSIS = Option[str](
    "analysis", Kind("NAME"), "which of a project's analyses to use (default: its current one)"
)
PROJECT_OPTIONS = (ANALYSIS, DATA, FRESH)
OPTIONS = (*FILE_OPTIONS, *PROJECT_OPTIONS)


def apply(reading: ReadOptions, given: Given) -> ReadOptions:
    if FRESH in given:
        reading = replace(reading.with_meanings_of(ReadOptions()), decimal=None)
    return with_given(reading, FILE_OPTIONS, given)


def uses(reading: ReadOptions) -> Iterator[Use]:
    return uses_of(FILE_OPTIONS, reading, ReadOptions())
