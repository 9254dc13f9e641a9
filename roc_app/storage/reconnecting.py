"""Joining a project to its data files again, or pointing it at others.

The columns that a project holds are never replaced unasked, so opening it changes no number.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from roc_app.core.project import Project
from roc_app.core.spec import OWN_WORKBOOK, SecondFile
from roc_app.data.options import EVERY_COLUMN, ReadOptions
from roc_app.data.origin import Origin
from roc_app.data.reading import read_table
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.storage.data_paths import files_at


def reconnect(
    project: Project, progress: Progress = unwatched, also: Sequence[Path] = ()
) -> Project:
    """With the other columns of each file that is unchanged. `also` are more files to try."""
    saved = project.file

    @cache
    def find_file(table: Table) -> Table:
        expected = table.origin.expected_at
        if expected is None or saved.path is None:
            return table
        beside = saved.path.parent / expected.name
        files = list(dict.fromkeys([*files_at(expected), *files_at(beside)]))
        for file in (*files, *also):
            if joined := _join(table, file, progress):
                return joined
        changed_at = files[0] if len(files) == 1 else None
        return replace(table, origin=replace(table.origin, changed_at=changed_at))

    project = project.with_tables(find_file)
    held = {file: replace(one, table=find_file(one.table)) for file, one in saved.further.items()}
    project = replace(project, file=replace(saved, further=held))
    return _naming_found_files(project).prepared_if_possible(progress)


def _naming_found_files(project: Project) -> Project:
    """A further file that was found goes by its path again, and not by its bare name."""

    def located(file: SecondFile) -> SecondFile:
        if file.path == OWN_WORKBOOK:
            return file
        path = project.further[file].as_read.origin.path if file in project.further else None
        found = replace(file, path=str(path))
        return found if path and found not in project.further else file

    further = {located(file): source for file, source in project.further.items()}
    return replace(project.with_files(located), further=further)


def _join(table: Table, file: Path, progress: Progress) -> Table | None:
    """None unless this is the very file that the table was read from, and reads alike today."""
    try:
        origin = Origin.of(file).with_checksum()
        if origin.known_checksum is None or origin.known_checksum != table.origin.known_checksum:
            return None
        # Reading also brings back the names of the other sheets.
        if table.has_all_columns and table.found.sheet is None:
            return replace(table, origin=origin)
        # The project's rows are settled already.
        options = replace(table.options, sheet=table.found.sheet, as_is=(EVERY_COLUMN,))
        if table.is_from_text:
            # Another version of the app may guess another encoding.
            options = replace(options, encoding=table.found.encoding)
        whole = read_table(file, options, (), progress)
    except (OSError, InputError):
        return None
    if whole.origin.stamp != origin.stamp:
        return None
    if not np.array_equal(whole.row_numbers, table.row_numbers):
        # Another version of the app may set other rows aside. The project's rows count.
        whole = whole.take(np.flatnonzero(np.isin(whole.row_numbers, table.row_numbers)))
        if not np.array_equal(whole.row_numbers, table.row_numbers):
            return None
    # A project holds any weights that are still in question, so the others raise no question now.
    in_file = (replace(column, is_weight=False) for column in whole.columns)
    columns = {column.name: column for column in (*in_file, *table.columns)}
    return replace(
        table,
        origin=origin,
        columns=tuple(columns.values()),
        sheets=whole.sheets,
        has_all_columns=True,
    )


def read_for(
    project: Project, file: Path, options: ReadOptions | None = None, progress: Progress = unwatched
) -> Table:
    """A new or updated data file, read as the project's own was unless `options` say how."""
    table = project.data.as_read
    options = options or for_file(project, file).reading
    may_be_its_own = table.origin.expected_at is not None and options == table.options
    if may_be_its_own and (joined := _join(table, file, progress)):
        return joined
    fresh = read_table(file, options, project.columns_needed(), progress)
    return replace(fresh, origin=fresh.origin.with_checksum())


def for_file(project: Project, file: Path) -> Project:
    """A sheet, a separator and the like mean nothing for another kind of file.

    A range, and what was answered about rows, hold only for the file that they were given for.
    """
    table = project.data.as_read
    if file.name == table.name or (file.is_file() and table.origin.is_at(file, table.name)):
        return project
    if file.suffix.lower() == Path(table.name).suffix.lower():
        kept = replace(project.reading.with_rows_of(ReadOptions()), cell_range=None)
        return replace(project, reading=kept)
    kept = ReadOptions().for_steps_of(project.reading).with_meanings_of(project.reading)
    return replace(project, reading=kept)


def why_apart(table: Table) -> str:
    """What became of a project's file that `reconnect` could not use. Otherwise nothing."""
    if table.origin.expected_at is None:
        return ""
    # Of a file that is far away, a project keeps only the name.
    fate = "was not found near the project"
    if table.origin.changed_at:
        fate = "has changed since the project was saved"
    copy = "its own copy" if table.has_all_columns else "the columns that it holds"
    return f"“{table.name}” {fate}. The project uses {copy}."
