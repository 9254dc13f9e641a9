"""Joining a project to its data files again, or pointing it at others.

The columns that a project holds are never replaced unasked, so opening it changes no number.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from roc_app.core.spec import SecondFile
from roc_app.core.study import Study
from roc_app.data.options import ReadOptions
from roc_app.data.origin import Origin
from roc_app.data.reading import read_table
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.storage.data_paths import files_at


def reconnect(study: Study, progress: Progress = unwatched, also: Sequence[Path] = ()) -> Study:
    """With the other columns of each file that is unchanged. `also` are more files to try."""
    project, spec = study.project, study.spec

    def find_file(table: Table) -> Table:
        expected = table.origin.expected_at
        if expected is None or project.path is None:
            return table
        beside = project.path.parent / expected.name
        files = list(dict.fromkeys([*files_at(expected), *files_at(beside)]))
        for file in (*files, *also):
            if joined := _join(table, file, progress):
                return joined
        changed_at = files[0] if len(files) == 1 else None
        return replace(table, origin=replace(table.origin, changed_at=changed_at))

    table = find_file(study.table)
    study = replace(study, table=table, source=table.origin.path or study.source)
    held = None if project.validation is None else find_file(project.validation)
    second = study.second_table
    if second is not None:
        second = held if second is project.validation else find_file(second)
    if isinstance(spec.validation, SecondFile) and second is not None and second.origin.path:
        spec = replace(spec, validation=replace(spec.validation, path=str(second.origin.path)))
    return replace(study, spec=spec, second_table=second, project=replace(project, validation=held))


def _join(table: Table, file: Path, progress: Progress) -> Table | None:
    """None unless this is the very file that the table was read from, and reads alike today."""
    try:
        origin = Origin.of(file).with_checksum()
        if origin.known_checksum is None or origin.known_checksum != table.origin.known_checksum:
            return None
        # Reading also brings back the names of the other sheets, and of unstacked columns.
        if table.has_all_columns and table.found.sheet is None and not table.found.stacked:
            return replace(table, origin=origin)
        whole = read_table(file, replace(table.options, sheet=table.found.sheet), (), progress)
    except (OSError, InputError):
        return None
    if whole.origin.stamp != origin.stamp:
        return None
    if not np.array_equal(whole.row_numbers, table.row_numbers):
        # Another version of the app may set other rows aside. The project's rows count.
        whole = whole.take(np.flatnonzero(np.isin(whole.row_numbers, table.row_numbers)))
        if not np.array_equal(whole.row_numbers, table.row_numbers):
            return None
    columns = {column.name: column for column in (*whole.columns, *table.columns)}
    return replace(
        table,
        origin=origin,
        columns=tuple(columns.values()),
        sheets=whole.sheets,
        unstacked_names=whole.unstacked_names,
        has_all_columns=True,
    )


def read_for(
    study: Study, file: Path, options: ReadOptions | None = None, progress: Progress = unwatched
) -> Table:
    """A new or updated data file, read as the study's own was unless `options` say how."""
    table, options = study.table, options or options_for(study, file)
    may_be_its_own = table.origin.expected_at is not None and options == table.options
    if may_be_its_own and (joined := _join(table, file, progress)):
        return joined
    fresh = read_table(file, options, study.spec.columns, progress)
    return replace(fresh, origin=fresh.origin.with_checksum())


def options_for(study: Study, file: Path) -> ReadOptions:
    """A sheet, a separator and the like mean nothing for another kind of file."""
    options = study.spec.reading
    if file.suffix.lower() == Path(study.table.name).suffix.lower():
        return options
    return ReadOptions(missing=options.missing, stacked=options.stacked)


def why_apart(table: Table) -> str:
    """What became of a project's file that `reconnect` could not use. Otherwise nothing."""
    if table.origin.expected_at is None:
        return ""
    fate = "has changed since the project was saved" if table.origin.changed_at else "was not found"
    copy = "its own copy" if table.has_all_columns else "the columns that it holds"
    return f"“{table.name}” {fate}. The project uses {copy}."
