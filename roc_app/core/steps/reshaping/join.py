"""More columns from a second file, matched by id. No row is ever multiplied or lost."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.core.kinds import Kind, Rename, splits
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.reshaping import second_files
from roc_app.core.steps.reshaping.cells import NO_ROW, picked, starts_with
from roc_app.core.steps.reshaping.ids import (
    ON,
    as_codes,
    differing,
    first_rows,
    id_keys,
    in_common_form,
    named,
)
from roc_app.core.steps.step import Step
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of, fold
from roc_app.errors import InputError

JOIN = Option[str](
    "join", Kind("FILE"), "add another file's columns, matching rows by --on", repeats=True
)
JOIN_SHEET = Option[str](
    "join_sheet",
    Kind("NAME"),
    "the worksheet to join: of that file or, without --join, of FILE",
    repeats=True,
)


@dataclass(frozen=True)
class Join(Step):
    file: SecondFile
    # The id's column, or "id=patient_id" where the second file has another name for it.
    on: str

    kind = "join"
    options = (JOIN, JOIN_SHEET, ON)

    def __post_init__(self) -> None:
        if not self.on:
            raise InputError("A join needs the column with the ids.", choice="on")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(second_files.given_file(given, JOIN, JOIN_SHEET), given.get(ON, [""])[0])

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield from second_files.file_options(self.file, JOIN, JOIN_SHEET)
        yield ON, self.on

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.on, *(name for pair in splits(self.on) for name in pair))

    def inputs_for(self, names: Sequence[str]) -> list[str]:
        # "age (labs.csv)" has that name only as long as both files keep their "age".
        stems = [
            name[:at] for name in names for at in range(len(name)) if name.startswith(" (", at)
        ]
        return [*self.needs, *names, *stems]

    @property
    def narrative(self) -> str:
        return f"Columns were joined from {second_files.in_words(self.file)} by “{self.on}”"

    @property
    def sentence(self) -> str:
        return f"Columns joined from {second_files.in_words(self.file)} by “{self.on}”"

    def named_as_in(self, table: Table) -> Self:
        if any(name.strip().isdecimal() and name not in table.names for name in self.needs):
            raise InputError("Give a join’s id column by its name, not its position.", choice="on")
        return self

    def with_columns(self, rename: Rename) -> Self:
        """The second file's name for the id stays as it is."""
        for here, there in ((self.on, self.on), *splits(self.on)):
            if (name := rename(here) or here) != here:
                return replace(self, on=name if name == there else f"{name}={there}")
        return self

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        other = files[self.file]
        second_files.check_other_table(table, other)
        match = self._match(table, other)
        joined = _with_columns(table, match, self._new_columns(table, other))
        return replace(joined, notices=(*joined.notices, *match.unused_rows()))

    def apply_to_validation(
        self, table: Table, files: Mapping[SecondFile, Table], development: Table
    ) -> Table:
        """Validation data keep the columns that they have, and look up only the others."""
        other = files[self.file]
        columns = [c for c in self._new_columns(development, other) if not table.has([c.name])]
        if not columns:
            return table
        try:
            match = self._match(table, other)
            _check_other_people(match, self._match(development, other))
        except InputError as error:
            # That matters only if one of these columns is used.
            why = f"cannot be taken from “{other.name}”. {error} Add it to the validation file."
            return table.without({c.name: InputError(f"“{c.name}” {why}") for c in columns})
        return _with_columns(table, match, columns)

    def count_matches(self, table: Table, other: Table) -> int:
        """How many of the table's rows have an id that the other has too."""
        return int(np.count_nonzero(self._match(table, other).rows != NO_ROW))

    def id_names(self, table: Table, other: Table) -> tuple[str, str]:
        """A name may itself hold an equals sign. The second file may have the id's old name."""
        ids = table.find(self.on)
        old_names = ((self.on, name) for name in (ids.former_names if ids else ()))
        pairs = [(self.on, self.on), *old_names, *splits(self.on)]
        known = (pair for pair in pairs if table.has(pair[:1]) and other.has(pair[1:]))
        return next(known, pairs[-1])

    def _second_ids(self, table: Table, other: Table) -> Column:
        try:
            return other.column(self.id_names(table, other)[1])
        except InputError as error:
            raise InputError(f"In “{other.name}”: {error}", choice="on") from None

    def _new_columns(self, table: Table, other: Table) -> list[Column]:
        ids = self._second_ids(table, other)
        taken = set(map(fold, table.names))
        source = second_files.name_beside(other, table)
        columns = []
        for column in other.columns:
            if column is not ids:
                name = column.name
                while fold(name) in taken:
                    name = f"{name} ({source})"
                columns.append(replace(column, name=name))
        return columns

    def _match(self, table: Table, other: Table) -> "_Match":
        ids = table.column(self.id_names(table, other)[0])
        return _Match.of(table, ids, other, self._second_ids(table, other))


@dataclass(frozen=True, eq=False)
class _Match:
    other: Table
    source: str
    ids: Column
    # For each of the table's rows, the second file's row with its id, or NO_ROW.
    rows: Ints
    # The second file's rows that only repeat an earlier one.
    copies: int
    ignores_zeros: bool

    @classmethod
    def of(cls, table: Table, ids: Column, other: Table, other_ids: Column) -> Self:
        keys, other_keys = id_keys(table, ids), id_keys(other, other_ids)
        unpadded = _without_lone_padding(keys, other_keys)
        codes, bound = as_codes(in_common_form(*(unpadded or (keys, other_keys))))
        other_codes = codes[len(table) :]
        first = first_rows(other_codes, bound)
        copies = _count_copies(other, other_ids, first.take(other_codes))
        rows = first.take(codes[: len(table)])
        source = second_files.name_beside(other, table)
        if len(rows) and rows.max() == NO_ROW:
            raise InputError(
                f"No id in “{ids.name}”, such as {named(ids, range(len(ids)))}, is among those of "
                f"“{source}”, such as {named(other_ids, range(len(other_ids)))}."
            )
        return cls(other, source, ids, rows, copies, ignores_zeros=unpadded is not None)

    def is_used(self) -> Any:
        """For each row of the second file, and then once more for NO_ROW."""
        used = np.zeros(len(self.other) + 1, dtype=bool)
        used[self.rows] = True
        used[NO_ROW] = False
        return used

    def notices(self) -> Iterator[str]:
        yield from second_files.notices_of(self.other, self.source)
        if self.ignores_zeros:
            yield (
                f"Only one of the two files writes “{self.ids.name}” with leading zeros, so the "
                "ids were matched without them."
            )
        if unmatched := int(np.count_nonzero(self.rows == NO_ROW)):
            yield (
                f"“{self.source}” has no match for {count_of(unmatched, 'row')} of the data, so "
                "its columns are empty there."
            )

    def unused_rows(self) -> Iterator[str]:
        if self.copies:
            rows = count_of(self.copies, "row")
            yield f"Not used, as exact copies of another: {rows} of “{self.source}”."
        if unused := len(self.other) - int(np.count_nonzero(self.is_used())) - self.copies:
            yield f"The data have no match for {count_of(unused, 'row')} of “{self.source}”."


def _with_columns(table: Table, match: _Match, columns: list[Column]) -> Table:
    other = match.other
    if not second_files.write_numbers_alike(table, other):
        settled = []
        in_doubt = {}
        for column in columns:
            try:
                settled.append(second_files.with_numbers_settled(other, column))
            except InputError as error:
                in_doubt[column.name] = error.with_traceback(None)
        table = second_files.without_doubtful(table, in_doubt)
        columns = settled
    return replace(
        table,
        columns=(*table.columns, *(picked(column, match.rows) for column in columns)),
        notices=(*table.notices, *match.notices()),
        has_all_columns=table.has_all_columns and other.has_all_columns,
    )


def _count_copies(other: Table, ids: Column, first_with_id: Ints) -> int:
    """Raises InputError unless each row that repeats an id repeats that id's whole row."""
    rows = np.flatnonzero((first_with_id != np.arange(len(other))) & (first_with_id != NO_ROW))
    if not len(rows):
        return 0
    for column in other.columns:
        if column is not ids and (found := differing(column, rows, first_with_id[rows])):
            raise InputError(
                f"“{other.name}” has more than one row for {named(ids, found)}, and they differ "
                f"in “{column.name}”. A join needs one row for each id there. Mend that file, or "
                "open it as the data and join the other one to it."
            )
    return len(rows)


def _without_lone_padding(keys: Any, other_keys: Any) -> tuple[Any, Any] | None:
    """A spreadsheet turns 007 into 7. So zeros do not count if only one file has any."""
    unpadded, other_unpadded = _unpadded(keys), _unpadded(other_keys)
    if (unpadded is None) == (other_unpadded is None):
        return None
    before, after = (other_keys, other_unpadded) if unpadded is None else (keys, unpadded)
    # Unless that file has both 007 and 7.
    if pc.count_distinct(before) != pc.count_distinct(after):
        return None
    return (keys, after) if unpadded is None else (after, other_keys)


def _unpadded(keys: Any) -> Any:
    """None where no id is a number with leading zeros."""
    if pa.types.is_integer(keys.type) or not starts_with(keys, "0").any():
        return None
    unpadded = pc.replace_substring_regex(keys, r"^0+(\d+)$", r"\1")
    return None if unpadded.equals(keys) else unpadded


def _check_other_people(validation: _Match, development: _Match) -> None:
    """Two studies often both number their people from 1."""
    shared = np.flatnonzero(development.is_used().take(validation.rows))
    if len(shared):
        raise InputError(
            f"Ids such as {named(validation.ids, shared)} are in the development data too."
        )
