"""A label that is written on its group's first row only, copied to the rows below."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from roc_app.core.kinds import ColumnName
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.step import ColumnStep
from roc_app.data.table import Table

FILL_DOWN = Option[str](
    "fill_down", ColumnName(), "copy each label to the empty cells below it", repeats=True
)


@dataclass(frozen=True)
class FillDown(ColumnStep):
    """Only empty cells are filled. One that says NA is copied like any other."""

    kind = "fill_down"
    options = (FILL_DOWN,)

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(*given[FILL_DOWN])

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield FILL_DOWN, self.column

    @property
    def narrative(self) -> str:
        return f"Empty cells of “{self.column}” were filled from above"

    @property
    def sentence(self) -> str:
        return f"Empty cells of “{self.column}” filled from above"

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        column = table.column(self.column)
        starts_run = ~column.empty()
        # Empty cells at the top have nothing above them, and copy the first of themselves.
        starts_run[:1] = True
        starts = np.flatnonzero(starts_run)
        filled = column.take(starts.repeat(np.diff(starts, append=len(table))))
        return replace(table, columns=tuple(filled if c is column else c for c in table.columns))
