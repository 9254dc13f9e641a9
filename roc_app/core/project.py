"""A project: the user's choices with the data that they are for. The unit of undo and of saving."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from roc_app.core.choices import Choices
from roc_app.core.project_file import ProjectFile
from roc_app.core.sources import DataSource
from roc_app.core.spec import OWN_WORKBOOK, SecondFile, Spec
from roc_app.data.options import Source
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched


@dataclass(frozen=True, eq=False, kw_only=True)
class Project(Choices):
    """Changing a choice is instant, and reads nothing. `prepared` brings the tables up to date."""

    data: DataSource
    # Validation files, and those that steps read.
    further: Mapping[SecondFile, DataSource] = field(default_factory=dict)
    file: ProjectFile = field(default_factory=ProjectFile)

    @classmethod
    def of(cls, table: Table, spec: Spec | None = None) -> Self:
        data = DataSource(table, table.origin.path)
        return cls(data=data, reading=table.options).with_spec(spec or Spec())

    @classmethod
    def read(
        cls,
        source: Source,
        choices: Choices,
        wanted: Sequence[str] = (),
        progress: Progress = unwatched,
    ) -> Self:
        """`wanted` are more columns that will be used, which helps to pick a workbook's sheet."""
        columns = choices.columns_needed() or wanted
        data = DataSource.read(source, choices.reading, columns, progress)
        return cls(data=data).with_choices(choices)

    @property
    def choices(self) -> Choices:
        return Choices(**_fields_of_choices(self))

    def with_choices(self, choices: Choices) -> Self:
        return replace(self, **_fields_of_choices(choices))

    @property
    def table(self) -> Table:
        """The data after the steps."""
        return self.data.prepared

    @property
    def second_table(self) -> Table | None:
        """The current analysis's validation file, after the steps."""
        file = self.analysis.validation_file
        return self.further[file].prepared if file and file in self.further else None

    @property
    def sources(self) -> dict[SecondFile | None, DataSource]:
        """The data come first, under None."""
        return {None: self.data} | {f: self.further[f] for f in self.files if f in self.further}

    @property
    def sources_in_use(self) -> dict[SecondFile | None, DataSource]:
        """Those that the current analysis is made from."""
        files = filter(None, (*self.step_files, self.analysis.validation_file))
        return {None: self.data} | {f: self.further[f] for f in files if f in self.further}

    @property
    def tables(self) -> list[Table]:
        """Each source's, as it was read."""
        return [source.as_read for source in self.sources.values()]

    def came_from(self, path: Path) -> bool:
        """Whether that file gave any of its data, in use or only kept."""
        kept = [held.table for held in self.file.further.values()]
        return any(table.origin.is_at(path, table.name) for table in (*self.tables, *kept))

    def has_same_data(self, other: "Project") -> bool:
        """Whether the two current analyses work on the very same tables."""
        return (
            self.reading == other.reading
            and self.steps == other.steps
            and self.sources_in_use == other.sources_in_use
        )

    def with_new_data(self, table: Table) -> Self:
        """The same choices for a file that was just read. `prepared` rereads the further files."""
        further = {
            file: replace(source, is_outdated=source.as_read.origin.path is not None)
            for file, source in self.further.items()
            if file.path != OWN_WORKBOOK
        }
        data = DataSource(table, table.origin.path)
        return replace(self, data=data, reading=table.options, further=further).for_other_data()

    def with_tables(self, change: Callable[[Table], Table]) -> Self:
        """For more knowledge of the same data, such as their checksums or their other columns."""
        further = {
            file: source.with_table(change(source.as_read)) for file, source in self.further.items()
        }
        return replace(self, data=self.data.with_table(change(self.data.as_read)), further=further)

    # Reading and preparing. Both do only what has not been done yet.

    def prepared(self, progress: Progress = unwatched) -> Self:
        project = self.with_data_prepared(progress)
        if file := project.analysis.validation_file:
            project = project.with_further(file, progress)
            tables = project._step_tables()
            source = project.further[file].after(project.steps, tables, progress, project.data)
            project = replace(project, further={**project.further, file: source})
        for file in project.files:
            # Another analysis reports the trouble with its file when it is shown.
            with suppress(InputError):
                project = project.with_further(file, progress)
        return replace(project, further={f: s for f, s in project.sources.items() if f})

    def prepared_if_possible(self, progress: Progress = unwatched) -> Self:
        """Work that was saved with a step that fails must still open, so that it can be mended."""
        with suppress(InputError):
            return self.with_data_prepared(progress)
        return self

    def with_data_prepared(self, progress: Progress = unwatched) -> Self:
        """Leaves the validation files alone."""
        data = self.data.read_as(self.reading, self.columns_needed(), progress)
        project = replace(self, data=data)
        if data.as_read.columns is not self.data.as_read.columns:
            project = project.for_other_data()
        for file in self.step_files:
            project = project.with_further(file, progress)
        tables = project._step_tables()
        steps = list(self.steps)
        for position, step in enumerate(self.steps):
            is_applied = position < len(data.stages) and data.stages[position].step == step
            if not is_applied:
                data = data.after(steps[:position], tables, progress)
                steps[position] = step.named_as_in(data.prepared)
                data = data.after(steps[: position + 1], tables, progress)
        return replace(project, steps=tuple(steps), data=data.after(steps, tables, progress))

    def _step_tables(self) -> dict[SecondFile, Table]:
        return {file: self.further[file].as_read for file in self.step_files}

    def with_further(self, file: SecondFile, progress: Progress) -> Self:
        """With this further file read."""
        wanted = self.columns_needed(file)
        # What cells mean is the project's to say, so it holds in every file.
        options = file.reading.with_meanings_of(self.reading)
        options = replace(options, fills_merged=self.reading.fills_merged)
        if file not in self.step_files:
            options = replace(options, samples_in_columns=self.reading.samples_in_columns)
        source = self._at_hand(file)
        # So does its word on hidden rows and the like, unless the file cannot be read again.
        if source is not None and source.readable is None:
            options = options.with_rows_of(source.as_read.options)
        else:
            options = options.with_rows_of(self.reading)
        if source is None and (path := self._path_of(file)):
            source = DataSource.read_further(path, options, wanted, progress)
        if source is None:
            raise InputError(f"The project does not hold “{file.path}”.", choice="validation")
        # The user's decimal mark settles only a doubt, in a file of the same kind.
        found = source.as_read.found
        is_alike = not found.decimal and found.separator == self.data.as_read.found.separator
        options = replace(options, decimal=self.reading.decimal if is_alike else None)
        source = source.read_as(options, wanted, progress)
        return replace(self, further={**self.further, file: source})

    def _path_of(self, file: SecondFile) -> Path | None:
        if file.path == OWN_WORKBOOK:
            return self.data.as_read.origin.path
        return Path(file.path) if Path(file.path).is_absolute() else None

    def _at_hand(self, file: SecondFile) -> DataSource | None:
        """A bare name, or a file that is gone, means the project's own copy."""
        source = self.further.get(file)
        if source is not None and not source.is_outdated:
            return source
        path = self._path_of(file)
        if path and path.exists():
            return None
        held = self.file.further.get(file.without_folder())
        return DataSource(held.table, held.table.origin.path) if held else None


def _fields_of_choices(choices: Choices) -> dict[str, Any]:
    return {field.name: getattr(choices, field.name) for field in fields(Choices)}
