"""Leaving out rows that the user names, with the reason."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from roc_app.arrays import Bools
from roc_app.core.kinds import Kind, Relevel, Rename, as_list, from_list
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.formulas.matching import check_present, find_ids
from roc_app.core.steps.naming.syntax import column_and_rest, written
from roc_app.core.steps.reshaping.append import Append
from roc_app.core.steps.step import Step
from roc_app.data.table import Table
from roc_app.errors import InputError

EXCLUDE = Option[str](
    "exclude",
    Kind("COL=V1,V2"),
    "leave out the rows with these ids",
    repeats=True,
    excludes=("exclude_rows",),
)
EXCLUDE_ROWS = Option[str](
    "exclude_rows",
    Kind("N1,N2"),
    "leave out these rows of the file, by number",
    repeats=True,
    excludes=("exclude",),
)
BECAUSE = Option[str](
    "because", Kind(), "the reason for the --exclude or --exclude-rows before it", repeats=True
)
ROWS_OF = Option[str](
    "rows_of",
    Kind("CHECKSUM"),
    "stop if the data have changed since --exclude-rows was chosen. Edit > Copy as "
    "command writes it for you",
    repeats=True,
)
_CHECKSUM_LENGTH = 12


@dataclass(frozen=True)
class Exclude(Step):
    # None where the values are row numbers of the data file.
    column: str | None
    values: tuple[str, ...]
    reason: str = ""
    # Which data the row numbers are for. `named_as_in` fills it in.
    checksum: str = ""

    kind = "exclude"
    options = (EXCLUDE, EXCLUDE_ROWS, BECAUSE, ROWS_OF)

    def __post_init__(self) -> None:
        if not self.values or not all(value.strip() for value in self.values):
            raise InputError("Name each row to exclude, as in --exclude id=P3,P7.")
        if self.column is None and not all(value.isdecimal() for value in self.values):
            raise InputError("Rows are excluded by their numbers, as in --exclude-rows 5,9.")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        texts = {option: given[option][0] for option in given}
        reason = texts.get(BECAUSE, "")
        if EXCLUDE_ROWS in texts:
            return cls(None, from_list(texts[EXCLUDE_ROWS]), reason, texts.get(ROWS_OF, ""))
        if EXCLUDE not in texts:
            raise InputError(f"{next(iter(texts)).flag} follows --exclude or --exclude-rows.")
        column, values = column_and_rest(EXCLUDE, texts[EXCLUDE], "=")
        return cls(column, from_list(values), reason)

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        values = as_list(self.values)
        if self.column is None:
            yield EXCLUDE_ROWS, values
        else:
            yield EXCLUDE, f"{written(self.column, '=')}={values}"
        if self.checksum:
            yield ROWS_OF, self.checksum
        if self.reason:
            yield BECAUSE, self.reason

    @property
    def needs(self) -> tuple[str, ...]:
        return () if self.column is None else (self.column,)

    @property
    def is_replayed(self) -> bool:
        return self.column is not None

    @property
    def narrative(self) -> str:
        if not self.reason:
            return "Some records were excluded individually"
        return f"Records were excluded individually for the reason “{self.reason.rstrip('.')}”"

    @property
    def sentence(self) -> str:
        # It goes into papers, so it names nobody.
        chosen = "row number" if self.column is None else f"“{self.column}”"
        sentence = f"Excluded by {chosen}"
        return f"{sentence}: {self.reason.rstrip('.')}" if self.reason else sentence

    def named_as_in(self, table: Table) -> Self:
        if self.column is None:
            return replace(self, checksum=self.checksum or _checksum(table))
        return replace(self, column=table.column(self.column).name)

    def with_columns(self, rename: Rename) -> Self:
        return replace(self, column=self.column and (rename(self.column) or self.column))

    def with_levels(self, relevel: Relevel) -> Self:
        if self.column is None:
            return self
        return replace(self, values=relevel(self.column, self.values))

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        return self._without(table, replayed=False)

    def apply_to_validation(
        self, table: Table, files: Mapping[SecondFile, Table], development: Table
    ) -> Table:
        # Another file's rows of the same numbers are other people.
        return self._without(table, replayed=True) if self.is_replayed else table

    def _without(self, table: Table, *, replayed: bool) -> Table:
        if self.column is None:
            rows = self._numbered(table)
        else:
            column = table.column(self.column)
            matches = find_ids(table, column, self.values)
            check_present(table, column, matches.absent, replayed=replayed)
            rows = matches.rows
        return table.leaving_out(rows, self.reason or "excluded by hand")

    def _numbered(self, table: Table) -> Bools:
        if self.checksum and self.checksum != _checksum(table):
            raise InputError(
                f"“{table.name}” has changed since rows were excluded by number "
                f"({', '.join(self.values)}), so those may now be other people. Remove that step "
                "and choose the rows again; an exclusion by id outlasts such changes."
            )
        if any(step.kind == Append.kind for step in table.applied):
            raise InputError(
                "Each appended file has its own row numbers. Exclude rows before appending, "
                "or by id."
            )
        numbers = [int(value) for value in self.values]
        rows = np.isin(table.row_numbers, numbers)
        found = table.row_numbers[rows].tolist()
        for number in numbers:
            if found.count(number) > 1:
                raise InputError(
                    f"After the earlier steps, several rows have the number {number}. Exclude it "
                    "before those steps, or by id."
                )
            if number not in found and number not in table.row_numbers_outside:
                raise InputError(
                    f"“{table.name}” has no data in row {number}. Rows are numbered as a "
                    "spreadsheet shows them, with the header counted."
                )
        return rows


def _checksum(table: Table) -> str:
    identity = f"{table.origin.checksum()} {table.found.sheet}"
    return hashlib.sha256(identity.encode()).hexdigest()[:_CHECKSUM_LENGTH]
