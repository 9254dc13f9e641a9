"""Samples in columns, turned into rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from roc_app.core.kinds import Switch
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.reshaping.cells import TEXT, under_one_another
from roc_app.core.steps.step import Step
from roc_app.data import limits
from roc_app.data.layouts.assembly import with_distinct_names
from roc_app.data.options import NO_HEADER
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of
from roc_app.errors import InputError

TRANSPOSE = Option[bool](
    "transpose", Switch(), "swap rows and columns, where each sample has a column"
)


@dataclass(frozen=True)
class Transpose(Step):
    """The first column gives the names. A row's number is then that of the column that it was."""

    kind = "transpose"
    options = (TRANSPOSE,)
    needs_every_column = True
    samples_in_columns = True

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls()

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield TRANSPOSE, ""

    @property
    def needs(self) -> tuple[str, ...]:
        return ()

    @property
    def narrative(self) -> str:
        return "The table was transposed, so that each column became a row"

    @property
    def sentence(self) -> str:
        return "Transposed, so that each column is a row"

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        if not table.has_all_columns:
            raise InputError("Transposing needs every column of the file.")
        names, *samples = table.columns
        if not samples:
            raise InputError("Transposing needs a column of names, and then one for each sample.")
        limits.check_shape(len(samples), len(table) + 1)
        # Every cell in one column, with the first row's cells first.
        places = np.arange(len(samples) * len(table)).reshape(len(samples), len(table))
        cells = under_one_another(samples).take(places.T.ravel())
        cells = Column(texts=cells.texts, numbers=cells.numbers)
        columns = []
        if table.found.header_row != NO_HEADER:
            columns.append(Column(name=names.name, texts=pa.array(map(heading, samples), TEXT)))
        for row, name in enumerate(names.cells()):
            column = _without_unused_part(cells.slice(row * len(samples), (row + 1) * len(samples)))
            columns.append(replace(column, name=name or f"Row {table.row_numbers[row]}"))
        description = table.description
        if table.rows_outside:
            description += (f"{count_of(table.rows_outside, 'row')} left out before transposing",)
        turned = replace(
            table,
            columns=tuple(columns),
            row_numbers=np.arange(2, len(samples) + 2),
            # Those were variables, so no person is left out.
            set_aside=(),
            removed=(),
            description=description,
        )
        return with_distinct_names(turned)


def heading(column: Column) -> str:
    """As the file has it. Reading adds the position to a heading that repeats, such as a class."""
    is_repeated = column.aliases and column.name.startswith(f"{column.aliases[0]} (column ")
    return column.aliases[0] if is_repeated else column.name


def _without_unused_part(column: Column) -> Column:
    if column.texts is None or column.numbers is None:
        return column
    if column.texts.null_count == len(column):
        return replace(column, texts=None)
    return replace(column, numbers=None) if np.isnan(column.numbers).all() else column
