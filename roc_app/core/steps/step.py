"""A step: one thing that is done to a table before it is analyzed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from roc_app.core.kinds import Relevel, Rename
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile, Spec
from roc_app.data.table import Table


@dataclass(frozen=True)
class Step(ABC):
    """Its fields are its saved form. It holds no data, so it can be replayed on any table.

    A field of the type SecondFile names a further file, which the project reads and saves.
    """

    # Its tag in a saved project.
    kind: ClassVar[str]
    # What gives it on the command line and in Python.
    options: ClassVar[tuple[Option[Any], ...]]
    # Whether an option that is given again adds to this step. Otherwise it starts another.
    gathers_repeats: ClassVar[bool] = False
    # Whether a project must keep the whole table for it, and not only `needs`.
    needs_every_column: ClassVar[bool] = False
    # Whether a workbook's merged cell stands for each row that it spans.
    fills_merged: ClassVar[bool] = True
    # Whether, as the first step, it takes the file's columns for the samples.
    samples_in_columns: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        """From the texts that were typed for its options."""

    @abstractmethod
    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        """The reverse."""

    @property
    @abstractmethod
    def needs(self) -> tuple[str, ...]:
        """The columns that it reads."""

    @property
    def makes(self) -> tuple[str, ...]:
        """The columns that it adds."""
        return ()

    @property
    @abstractmethod
    def sentence(self) -> str:
        """What it does, with no full stop."""

    @property
    def record(self) -> str:
        """What reports say of it. Empty where they only have to use a name that it gives."""
        return self.sentence

    @property
    def narrative(self) -> str:
        """Its record as Methods tell it: a whole sentence in the past tense, with no full stop."""
        return self.record

    @abstractmethod
    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        """Rows are left out with `Table.leaving_out`, which records them with the reason."""

    @property
    def is_replayed(self) -> bool:
        """False where `apply_to_validation` leaves its work undone, so reports must not list it."""
        return True

    def apply_to_validation(
        self, table: Table, files: Mapping[SecondFile, Table], development: Table
    ) -> Table:
        """`development` is the table that `apply` was given."""
        return self.apply(table, files)

    def inputs_for(self, names: Sequence[str]) -> list[str]:
        """The columns that it must be given, if these are used after it."""
        return [*self.needs, *(name for name in names if name not in self.makes)]

    def named_as_in(self, table: Table) -> Self:
        """With each column as the table names it. A position would not outlast a save."""
        return self

    def with_columns(self, rename: Rename) -> Self:
        """With each column that it reads under its new name, after an earlier step has changed."""
        return self

    def with_levels(self, relevel: Relevel) -> Self:
        """Likewise, with each level that it names."""
        return self

    def with_roles(self, spec: Spec) -> Spec:
        """With the outcome or the score filled in, where this step makes them plain."""
        return spec

    @property
    def files(self) -> tuple[SecondFile, ...]:
        return tuple(self._file_fields().values())

    def with_files(self, change: Callable[[SecondFile], SecondFile]) -> Self:
        changed: dict[str, Any] = {name: change(file) for name, file in self._file_fields().items()}
        return replace(self, **changed)

    def _file_fields(self) -> dict[str, SecondFile]:
        return {name: value for name, value in vars(self).items() if isinstance(value, SecondFile)}


@dataclass(frozen=True)
class ColumnStep(Step):
    """A step that names one column."""

    column: str

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.column,)

    def named_as_in(self, table: Table) -> Self:
        return replace(self, column=table.column(self.column).name)

    def with_columns(self, rename: Rename) -> Self:
        return replace(self, column=rename(self.column) or self.column)
