"""More rows from a second file or sheet, with columns matched by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.core.kinds import Kind
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.reshaping import cells, second_files
from roc_app.core.steps.step import Step
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of, fold, level_key, quoted
from roc_app.errors import InputError

SOURCE = "source"
# The description of the column that this step makes. A file's own "source" has another.
_MADE_HERE = "The file or sheet that the row came from"
APPEND = Option[str](
    "append", Kind("FILE"), "add another file's rows, matching columns by name", repeats=True
)
APPEND_SHEET = Option[str](
    "append_sheet",
    Kind("NAME"),
    "the worksheet to append: of that file or, without --append, of FILE",
    repeats=True,
)


@dataclass(frozen=True)
class Append(Step):
    """Each row keeps its number in its own file, which the column `source` names."""

    file: SecondFile

    kind = "append"
    options = (APPEND, APPEND_SHEET)

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(second_files.given_file(given, APPEND, APPEND_SHEET))

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        return second_files.file_options(self.file, APPEND, APPEND_SHEET)

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    @property
    def makes(self) -> tuple[str, ...]:
        return (SOURCE,)

    def inputs_for(self, names: Sequence[str]) -> list[str]:
        return [SOURCE if name == _MOVED_SOURCE else name for name in names if name != SOURCE]

    @property
    def narrative(self) -> str:
        return f"Rows were appended from {second_files.in_words(self.file)}"

    @property
    def sentence(self) -> str:
        return f"Rows appended from {second_files.in_words(self.file)}"

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        other = files[self.file]
        second_files.check_other_table(table, other)
        table = _with_source(table, second_files.name_beside(table, other))
        name = _free_source_name(table, other)
        other = _with_source(other, name)
        pairs = _paired_columns(table, other)
        is_whole = table.has_all_columns and other.has_all_columns
        if is_whole and sum(None not in pair for pair in pairs) == 1:
            raise InputError(
                f"“{name}” has none of the data’s columns. Its own are {quoted(other.names[:-1])}."
            )
        set_aside = (replace(row, reason=f"{row.reason} in “{name}”") for row in other.set_aside)
        removed = (replace(rows, reason=f"{rows.reason} in “{name}”") for rows in other.removed)
        # A project's copy of a file lacks the columns that are not in use.
        gaps = _gaps(pairs, name) if is_whole else ()
        columns = []
        in_doubt = {}
        for upper, lower in pairs:
            try:
                columns.append(_combined(table, upper, other, lower))
            except InputError as error:
                column = lower if upper is None else upper
                assert column is not None
                in_doubt[column.name] = error.with_traceback(None)
        table = second_files.without_doubtful(table, in_doubt)
        return replace(
            table,
            columns=tuple(columns),
            row_numbers=np.concatenate([table.row_numbers, other.row_numbers]),
            set_aside=(*table.set_aside, *set_aside),
            removed=(*table.removed, *removed),
            description=(*table.description, f"“{name}” has {count_of(len(other), 'row')}"),
            notices=(*table.notices, *second_files.notices_of(other, name), *gaps),
            has_all_columns=is_whole,
        )

    @property
    def is_replayed(self) -> bool:
        return False

    def apply_to_validation(
        self, table: Table, files: Mapping[SecondFile, Table], development: Table
    ) -> Table:
        """The appended rows are development data, so they stay out."""
        if second_files.is_same_table(table, files[self.file]):
            raise InputError(
                f"“{table.name}” is appended to the development data, so it cannot validate them.",
                choice="validation",
            )
        return _with_source(table, second_files.name_beside(table, development))


_MOVED_SOURCE = f"{SOURCE} (in the file)"
_Pair = tuple[Column | None, Column | None]


def _with_source(table: Table, name: str) -> Table:
    if any(column.description == _MADE_HERE for column in table.columns):
        return table
    columns = (
        replace(c, name=_MOVED_SOURCE) if fold(c.name) == SOURCE else c for c in table.columns
    )
    source = replace(cells.repeated_text(SOURCE, name, len(table)), description=_MADE_HERE)
    return replace(table, columns=(*columns, source))


def _free_source_name(table: Table, other: Table) -> str:
    """Files in two folders may have one name, and one file may give two sheets."""
    source = next(column for column in table.columns if column.description == _MADE_HERE)
    stem = second_files.name_beside(other, table)
    name, number = stem, 1
    while pc.any(pc.equal(source.texts, name)).as_py():
        number += 1
        name = f"{stem} ({number})"
    return name


def _paired_columns(table: Table, other: Table) -> list[_Pair]:
    """By the very name, and else whatever its case and spacing."""
    unpaired = {column.name: column for column in other.columns}
    exact = {c.name: unpaired.pop(c.name) for c in table.columns if c.name in unpaired}
    loose = {fold(name.replace("_", " ")): name for name in unpaired}
    pairs: list[_Pair] = []
    for column in table.columns:
        partner = exact.get(column.name)
        # The other file may still have the name that the user replaced.
        for known in (column.name, *column.former_names):
            if partner is None and (name := loose.pop(fold(known.replace("_", " ")), None)):
                partner = unpaired.pop(name)
        pairs.append((column, partner))
    return [*pairs, *((None, column) for column in unpaired.values())]


def _gaps(pairs: list[_Pair], name: str) -> Iterator[str]:
    if lacking := [upper.name for upper, lower in pairs if upper is not None and lower is None]:
        yield f"“{name}” lacks {quoted(lacking)}, so its rows are empty there."
    if extra := [lower.name for upper, lower in pairs if upper is None and lower is not None]:
        yield f"Only “{name}” has {quoted(extra)}, so the other rows are empty there."


def _combined(table: Table, upper: Column | None, other: Table, lower: Column | None) -> Column:
    if not second_files.write_numbers_alike(table, other):
        # Each side's cells would otherwise be evidence of the other's decimal mark.
        upper = None if upper is None else second_files.with_numbers_settled(table, upper)
        lower = None if lower is None else second_files.with_numbers_settled(other, lower)
    if upper is None:
        assert lower is not None
        upper = cells.picked(lower, np.full(len(table), cells.NO_ROW))
    if lower is None:
        lower = cells.picked(upper, np.full(len(other), cells.NO_ROW))
    if set(upper.missing) != set(lower.missing):
        upper, lower = _without_missing_codes(upper), _without_missing_codes(lower)
    if not _share_a_coding(upper, lower):
        upper, lower = _spelled_out(upper), _spelled_out(lower)
    return replace(
        cells.under_one_another([upper, lower]),
        labels={**lower.labels, **upper.labels},
        # A file's cells under a formula's numbers still have to be read.
        is_derived=upper.is_derived and lower.is_derived,
    )


def _without_missing_codes(column: Column) -> Column:
    """One file's code for missing may be a result in the other."""
    return replace(cells.marked_missing(column, set(map(level_key, column.missing))), missing=())


def _share_a_coding(upper: Column, lower: Column) -> bool:
    """Whether each code has one label and each label one code, and no cell spells a label out."""
    if upper.labels == lower.labels:
        return True
    labelled = (*upper.labels.items(), *lower.labels.items())
    pairs = {(level_key(code), level_key(label)) for code, label in labelled}
    codes, labels = {code for code, _ in pairs}, {label for _, label in pairs}
    is_spelled_out = any(cells.holds_code(side, labels - codes).any() for side in (upper, lower))
    return len(codes) == len(labels) == len(pairs) and not is_spelled_out


def _spelled_out(column: Column) -> Column:
    """With each code's label in its place."""
    if not column.labels:
        return column
    position = pc.index_in(cells.as_texts(column), pa.array(column.labels, cells.TEXT))
    labels = pa.array(column.labels.values(), cells.TEXT).take(position)
    rest = cells.emptied(column, np.asarray(labels.is_valid()))
    return replace(rest, texts=pc.coalesce(labels, cells.texts_of(rest)), labels={})
