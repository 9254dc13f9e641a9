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


_PLAIN = (
    FieldOption("sheet", Kind("NAME"), "the worksheet"),
    FieldOption("range", Kind("CELLS"), "the part to read: A3:F40, A3:F or A:F", path="cell_range"),
    FieldOption("hidden_rows", OneOf.words(KEEP, SKIP), "rows that a workbook hides or filters"),
    FieldOption("summary_rows", OneOf.words(KEEP, SKIP), "rows that look like means or totals"),
    FieldOption("pool_tables", Switch(), "take tables under one another for one"),
    FieldOption("header_row", Whole(), "the row with the names, from 1; 0 for none"),
    FieldOption("separator", _Separator(values=SEPARATORS), ", ".join(SEPARATORS)),
    FieldOption("decimal", OneOf("MARK", DECIMAL_MARKS), " or ".join(DECIMAL_MARKS)),
    FieldOption("encoding", Kind("NAME"), "such as utf-8 or cp1252"),
    FieldOption("missing", Kind("CODE"), "a cell that means missing, such as 999", repeats=True),
    FieldOption("below", Kind("TEXT"), "a word for a result below all others", repeats=True),
    FieldOption("above", Kind("TEXT"), "a word for a result above all others", repeats=True),
    FieldOption("keep", Kind("NUMBER"), "a result that looks like a missing code", repeats=True),
    FieldOption(
        "limits_as",
        OneOf.words(AT_LIMIT, AT_HALF, AS_MISSING),
        "what a formula takes for a result such as <0.5",
    ),
    FieldOption("as_is", Kind("COL"), "ask nothing about this column; * for all", repeats=True),
)
DATA = Option[str]("data", Kind("PATH"), "give a project a new or updated data file")
FRESH = Option[bool]("fresh", Switch(), "take a project's data, but none of its choices")
ANALYSIS = Option[str]("analysis", Kind("NAME"), "one of a project's; default: its current one")
OPTIONS = (*_PLAIN, DATA, FRESH, ANALYSIS)


def apply(reading: ReadOptions, given: Given) -> ReadOptions:
    if FRESH in given:
        reading = replace(reading.with_meanings_of(ReadOptions()), decimal=None)
    return with_given(reading, _PLAIN, given)


def uses(reading: ReadOptions) -> Iterator[Use]:
    return uses_of(_PLAIN, reading, ReadOptions())
