"""All that a piece of work consists of, and opening one from any kind of file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from roc_app.core.figure_spec import FigureSpec
from roc_app.core.project_file import ProjectFile
from roc_app.core.spec import SecondFile, Spec
from roc_app.data.options import ReadOptions, Source
from roc_app.data.reading import read_table
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched


@dataclass(frozen=True, eq=False, kw_only=True)
class Study:
    table: Table
    spec: Spec
    second_table: Table | None = None
    figure: FigureSpec = field(default_factory=FigureSpec)
    # The score whose cutoff is selected.
    active: int = 0
    # What the table can be read again from. None where only a project holds it.
    source: Source | None = None
    project: ProjectFile = field(default_factory=ProjectFile)
    # False while the choices were made for other data, and may name what this table lacks.
    choices_fit: bool = True

    @property
    def tables(self) -> tuple[Table, ...]:
        return (self.table,) if self.second_table is None else (self.table, self.second_table)

    def came_from(self, path: Path) -> bool:
        return any(table.origin.is_at(path, table.name) for table in self.tables)

    def with_table(self, table: Table) -> "Study":
        """The same choices for a file that was just read. `with_spec` rereads the validation's."""
        second = self.second_table
        return replace(
            self,
            table=table,
            source=table.origin.path,
            spec=replace(self.spec, reading=table.options),
            second_table=None if second is None or second.origin.path else second,
            choices_fit=False,
        )

    def with_spec(self, spec: Spec, progress: Progress = unwatched) -> "Study":
        """Reads again whatever the new choices need."""
        table, second = _read(self.table, self.source, spec.reading, (), progress), None
        if isinstance(spec.validation, SecondFile):
            # Missing codes are the study's, so they hold in both files.
            options = replace(
                spec.validation.reading, missing=spec.reading.missing, stacked=spec.reading.stacked
            )
            path = Path(spec.validation.path)
            known = self._validation_table(path)
            options = replace(options, decimal=known.options.decimal if known else None)
            second = _read(
                known, path if path.is_absolute() else None, options, spec.columns, progress
            )
            # The user's decimal mark settles only a doubt, in a file of the same kind.
            alike = not second.found.decimal and second.found.separator == table.found.separator
            options = replace(options, decimal=spec.reading.decimal if alike else None)
            second = _read(second, None, options, (), progress)
        return replace(self, table=table, spec=spec, second_table=second)

    def _validation_table(self, path: Path) -> Table | None:
        """One that is at hand. A bare name, or a file that is gone, means the project's own."""
        if self.second_table is not None and self.second_table.origin.path == path:
            return self.second_table
        if path.is_absolute() and path.exists():
            return None
        tables = filter(None, (self.second_table, self.project.validation))
        return next((table for table in tables if table.name == path.name), None)


def _read(
    known: Table | None,
    source: Source | None,
    options: ReadOptions,
    wanted: Sequence[str],
    progress: Progress,
) -> Table:
    if known is not None and known.options == options:
        return known
    # These two only matter once cells are taken for numbers.
    if (
        known is not None
        and replace(known.options, missing=options.missing, decimal=options.decimal) == options
    ):
        return replace(known, options=options)
    if source is None:
        raise InputError(
            "A project holds its data as they were read. Reading them another way needs their file."
        )
    return read_table(source, options, wanted, progress)


def open_data(
    source: Source, options: ReadOptions, wanted: Sequence[str] = (), progress: Progress = unwatched
) -> Study:
    table = read_table(source, options, wanted, progress)
    return Study(table=table, spec=Spec(reading=options), source=source)
