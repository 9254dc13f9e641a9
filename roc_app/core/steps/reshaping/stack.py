"""Cases and controls in separate columns, put under one another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa

from roc_app.core.kinds import ColumnName, Rename
from roc_app.core.options import Option
from roc_app.core.spec import Score, SecondFile, Spec
from roc_app.core.steps.moved_cells import said_of, with_meanings
from roc_app.core.steps.reshaping.cells import TEXT, marked_missing, numbers_of, texts_of
from roc_app.core.steps.step import Step
from roc_app.data.cells.meanings import Meaning
from roc_app.data.layouts.other_rows import summaries_in_column
from roc_app.data.levels import missing_keys
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of, level_key, quoted
from roc_app.errors import InputError

GROUP, VALUE = "Group", "Value"
CASES = Option[str](
    "cases", ColumnName(), "a column that holds only the cases' scores", repeats=True
)
CONTROLS = Option[str](
    "controls", ColumnName(), "a column that holds only the controls' scores", repeats=True
)


@dataclass(frozen=True)
class Stack(Step):
    """Columns of scores, one for each group, become one column of groups and one of scores."""

    cases: tuple[str, ...]
    controls: tuple[str, ...]

    kind = "stack"
    options = (CASES, CONTROLS)
    gathers_repeats = True
    # Each filled cell is a person, so filling a merged one would count that person twice.
    fills_merged = False

    def __post_init__(self) -> None:
        if not self.cases or not self.controls:
            raise InputError("Cases and controls need a column each.", choice="stacked")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(tuple(given.get(CASES, ())), tuple(given.get(CONTROLS, ())))

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield from ((CASES, name) for name in self.cases)
        yield from ((CONTROLS, name) for name in self.controls)

    @property
    def needs(self) -> tuple[str, ...]:
        return self.cases + self.controls

    @property
    def _levels(self) -> tuple[str, ...]:
        """Names that differ only in capitals would be one level, so those are numbered."""
        times_named = Counter(map(level_key, self.needs))
        return tuple(
            f"{name} ({position})" if times_named[level_key(name)] > 1 else name
            for position, name in enumerate(self.needs, 1)
        )

    @property
    def makes(self) -> tuple[str, ...]:
        return GROUP, VALUE

    @property
    def narrative(self) -> str:
        return (
            f"The table’s {count_of(len(self.needs), 'column')}, one for each group, were stacked"
        )

    @property
    def sentence(self) -> str:
        return f"{count_of(len(self.needs), 'column')} stacked, one for each group"

    def named_as_in(self, table: Table) -> Self:
        return replace(
            self,
            cases=tuple(_column(table, name).name for name in self.cases),
            controls=tuple(_column(table, name).name for name in self.controls),
        )

    def with_columns(self, rename: Rename) -> Self:
        return replace(
            self,
            cases=tuple(rename(name) or name for name in self.cases),
            controls=tuple(rename(name) or name for name in self.controls),
        )

    def with_roles(self, spec: Spec) -> Spec:
        if not spec.positive and not spec.negative:
            cases = len(self.cases)
            spec = replace(spec, positive=self._levels[:cases], negative=self._levels[cases:])
        return replace(spec, outcome=GROUP, scores=spec.scores or (Score(VALUE),))

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        chosen = [_column(table, name) for name in self.needs]
        if len({column.name for column in chosen}) < len(chosen):
            raise InputError("Cases and controls need two different columns.", choice="stacked")
        rows = [np.flatnonzero(~column.empty()) for column in chosen]
        parts = [column.take(filled) for column, filled in zip(chosen, rows, strict=True)]
        if empty := [part.name for part in parts if not len(part)]:
            raise InputError(f"The column {quoted(empty)} is empty.", choice="stacked")
        # Under the step's names, so that a validation file gives the same levels.
        labels = [
            pa.repeat(pa.scalar(name, TEXT), len(part))
            for name, part in zip(self._levels, parts, strict=True)
        ]
        groups = Column(name=GROUP, texts=pa.concat_arrays(labels))
        stacked, parts = _with_meanings_kept(table, parts)
        scores = Column(
            name=VALUE,
            texts=pa.concat_arrays([texts_of(part) for part in parts]),
            numbers=np.concatenate([numbers_of(part) for part in parts]),
            missing=tuple(code for part in parts for code in part.missing),
        )
        row_numbers = table.row_numbers[np.concatenate(rows)]
        stacked = replace(stacked, columns=(groups, scores), row_numbers=row_numbers)
        is_summary = [
            np.isin(np.arange(len(part)), summaries_in_column(table, column))
            for column, part in zip(chosen, parts, strict=True)
        ]
        return stacked.leaving_out(np.concatenate(is_summary), "a summary under its column")


def _with_meanings_kept(table: Table, parts: list[Column]) -> tuple[Table, list[Column]]:
    """One column's code for missing may be a result in another, so it is spelled out there."""
    scores = Column(name=VALUE)
    stacked = table
    for part in parts:
        said = said_of(table, part)
        placed = {cell: meaning for cell, meaning in said.items() if meaning is not Meaning.MISSING}
        stacked = with_meanings(stacked, VALUE, placed)
    settled = missing_keys(stacked, scores) | set(said_of(table, scores))
    marked = [
        marked_missing(part, missing_keys(table, replace(part, missing=())) - settled)
        for part in parts
    ]
    return stacked, marked


def _column(table: Table, name: str) -> Column:
    try:
        return table.column(name)
    except InputError as error:
        raise InputError(str(error), choice="stacked") from None
