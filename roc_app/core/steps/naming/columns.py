"""A column's name, and its unit."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from roc_app.core import kinds
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.naming.syntax import column_and_rest, written
from roc_app.core.steps.step import ColumnStep
from roc_app.data.table import Column, Table
from roc_app.data.words import fold
from roc_app.errors import InputError

RENAME = Option[str]("rename", kinds.Kind("COL=NAME"), "give a column another name", repeats=True)
UNIT = Option[str]("unit", kinds.Kind("COL=UNIT"), "a column's unit, such as mg/L", repeats=True)


@dataclass(frozen=True)
class ColumnNaming(ColumnStep):
    """Changes what is said of one column, and none of its cells."""

    @abstractmethod
    def changed(self, column: Column, table: Table) -> Column: ...

    @property
    def record(self) -> str:
        return ""

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        # A validation file may lack a column that no analysis uses.
        chosen = table.find(self.column)
        columns = (self.changed(c, table) if c is chosen else c for c in table.columns)
        return replace(table, columns=tuple(columns))


@dataclass(frozen=True)
class Rename(ColumnNaming):
    """The column goes on answering to its old name."""

    name: str

    kind = "rename"
    options = (RENAME,)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError(f"“{self.column}” needs a name.")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(*column_and_rest(RENAME, given[RENAME][0], "="))

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield RENAME, f"{written(self.column, '=')}={self.name}"

    @property
    def makes(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def sentence(self) -> str:
        return f"“{self.column}” renamed “{self.name}”"

    def new_name(self, column: str) -> str:
        return self.name if column == self.column else column

    def changed(self, column: Column, table: Table) -> Column:
        for other in table.columns:
            if other is not column and fold(other.name) == fold(self.name):
                raise InputError(
                    f"Another column is named “{other.name}”. Choose another name for "
                    f"“{column.name}”."
                )
        return replace(
            column,
            name=self.name,
            aliases=(column.name, *column.aliases),
            former_names=(column.name, *column.former_names),
        )


@dataclass(frozen=True)
class Unit(ColumnNaming):
    """It converts nothing."""

    unit: str

    kind = "unit"
    options = (UNIT,)

    def __post_init__(self) -> None:
        if not self.unit.strip():
            raise InputError(f"Type the unit of “{self.column}”, such as mg/L.")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(*column_and_rest(UNIT, given[UNIT][0], "="))

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield UNIT, f"{written(self.column, '=')}={self.unit}"

    @property
    def sentence(self) -> str:
        return f"“{self.column}” is in {self.unit}"

    def changed(self, column: Column, table: Table) -> Column:
        return replace(column, unit=self.unit)
