"""The project file: a zip of the choices as JSON, and the columns that it keeps as Parquet.

docs/projects.md describes the format. A change to it adds a step to migrations.py.
"""

import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from roc_app import __version__
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.project_file import Keep, ProjectFile, WouldLoseWork
from roc_app.core.spec import SecondFile, Spec
from roc_app.core.study import Study
from roc_app.data import limits
from roc_app.data.options import ReadOptions
from roc_app.data.origin import Origin
from roc_app.data.table import Column, SetAside, Table
from roc_app.data.words import quoted
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.storage.data_paths import expected_path, stored_path
from roc_app.storage.migrations import FORMAT, VERSION, migrate_project
from roc_app.storage.writing import safely

EXTENSION = ".rocproj"
MANIFEST, MAX_MANIFEST_BYTES = "project.json", 10**8
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class _SavedColumn:
    name: str
    aliases: tuple[str, ...]
    labels: tuple[tuple[str, str], ...]
    missing: tuple[str, ...]


@dataclass(frozen=True)
class _SavedTable:
    name: str
    # See data_paths.py. None for pasted cells.
    path: str | None
    sha256: str | None
    has_all_columns: bool
    columns: tuple[_SavedColumn, ...]
    set_aside: tuple[SetAside, ...]
    options: ReadOptions
    found: ReadOptions
    description: tuple[str, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class _Manifest:
    format: str
    version: int
    app_version: str
    spec: Spec
    figure: FigureSpec
    active: int
    keep: Keep | None
    # The data, then the validation file's if there is one.
    tables: tuple[_SavedTable, ...]


def is_project(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


def save_project(study: Study, path: Path, progress: Progress = unwatched) -> ProjectFile:
    from roc_app.storage.saved_form import to_json

    before, spec, target = study.project, study.spec, path.resolve()
    tables = [_kept_part(study, study.table, before.columns)]
    validation = study.second_table or before.validation
    if validation is not None:
        tables.append(_kept_part(study, validation, before.validation_columns))
        if isinstance(spec.validation, SecondFile):
            spec = replace(spec, validation=replace(spec.validation, path=validation.name))
    manifest = _Manifest(
        format=FORMAT,
        version=VERSION,
        app_version=__version__,
        spec=spec,
        figure=study.figure,
        active=study.active,
        keep=before.keep,
        tables=tuple(_describe(table, target) for table in tables),
    )
    with safely(path, study.came_from) as file:
        with zipfile.ZipFile(file, "w") as package:
            for number, table in enumerate(tables, 1):
                _write_table(table, package, f"table{number}.parquet")
            package.writestr(MANIFEST, to_json(manifest))
        after = replace(_record(target, package, before.keep, tables), validation=validation)
        # Last of all, which leaves another window the least time to slip in.
        if before.is_at(target):
            _check_nothing_is_lost(before, after, target)
        progress(1)
    return after


def _kept_part(study: Study, table: Table, held: frozenset[str]) -> Table:
    if study.project.keep == "all":
        return table
    found = map(table.find, study.spec.columns)
    names = held | {column.name for column in found if column is not None}
    columns = tuple(column for column in table.columns if column.name in names)
    is_whole = table.has_all_columns and len(columns) == len(table.columns)
    return replace(table, columns=columns, has_all_columns=is_whole)


def _write_table(table: Table, package: zipfile.ZipFile, name: str) -> None:
    import pyarrow.parquet as pq

    arrays = {"row": table.row_numbers}
    for index, column in enumerate(table.columns):
        parts = {f"{index}.text": column.texts, f"{index}.number": column.numbers}
        arrays |= {key: part for key, part in parts.items() if part is not None}
    with package.open(name, "w", force_zip64=True) as part:
        pq.write_table(
            pa.table(arrays),
            part,
            compression="zstd",
            column_encoding={"row": "DELTA_BINARY_PACKED"},
            use_dictionary=False,
        )


def _describe(table: Table, project: Path) -> _SavedTable:
    file = table.origin.path or table.origin.expected_at
    return _SavedTable(
        name=table.name,
        path=None if file is None else stored_path(file, project),
        sha256=table.origin.checksum(),
        has_all_columns=table.has_all_columns,
        columns=tuple(
            _SavedColumn(c.name, c.aliases, tuple(c.labels.items()), c.missing)
            for c in table.columns
        ),
        # Their cells may come from columns that the project does not hold.
        set_aside=tuple(replace(row, cell="") for row in table.set_aside),
        options=table.options,
        found=table.found,
        description=table.description,
        notices=table.notices,
    )


def _record(
    path: Path, package: zipfile.ZipFile, keep: Keep | None, tables: list[Table]
) -> ProjectFile:
    validation = tables[1] if len(tables) > 1 else None
    return ProjectFile(
        path=path,
        fingerprint=_fingerprint(package),
        data_checksum=tables[0].origin.known_checksum,
        keep=keep,
        columns=frozenset(tables[0].names),
        validation_columns=frozenset(() if validation is None else validation.names),
        validation=validation,
    )


def _fingerprint(package: zipfile.ZipFile) -> str:
    """From the zip's own checksums, so a file that was only copied or synced counts as the same."""
    return " ".join(f"{part.CRC:08x}" for part in package.infolist())


def _check_nothing_is_lost(before: ProjectFile, after: ProjectFile, path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as package:
            on_disk = _fingerprint(package)
    except FileNotFoundError:
        return
    except _DAMAGE:
        on_disk = "damaged"
    if on_disk != before.fingerprint:
        raise WouldLoseWork(
            f"“{path.name}” has been changed elsewhere since it was opened or saved here.",
            replace(before, fingerprint=on_disk),
        )
    lost = (before.columns - after.columns) | (before.validation_columns - after.validation_columns)
    if lost:
        raise WouldLoseWork(
            f"“{path.name}” holds {quoted(sorted(lost))}, which the data now in use lack.",
            replace(before, columns=after.columns, validation_columns=after.validation_columns),
        )


def open_project(path: Path) -> Study:
    """With only the data that it holds. reconnecting.py adds the rest."""
    from roc_app.storage.saved_form import check_choices, from_json

    try:
        with zipfile.ZipFile(path) as package:
            limits.check_bytes(
                package.getinfo(MANIFEST).file_size, MAX_MANIFEST_BYTES, "Its choices take"
            )
            unpacked = sum(part.file_size for part in package.infolist())
            limits.check_bytes(unpacked, limits.MAX_FILE_BYTES, "It unpacks to")
            manifest = from_json(_Manifest, package.read(MANIFEST), migrate_project)
            check_choices(manifest.spec, manifest.figure)
            tables = [
                _restore(saved, package.read(f"table{number}.parquet"), path.resolve())
                for number, saved in enumerate(manifest.tables, 1)
            ]
            has_second = isinstance(manifest.spec.validation, SecondFile)
            return Study(
                table=tables[0],
                spec=manifest.spec,
                second_table=tables[1] if has_second else None,
                figure=manifest.figure,
                active=max(manifest.active, 0),
                project=_record(path.resolve(), package, manifest.keep, tables),
            )
    except InputError as error:
        raise InputError(f"Cannot open “{path.name}”. {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot open “{path}”: {error.strerror}.") from None
    except _DAMAGE:
        raise InputError(
            f"Cannot open “{path.name}”. It is damaged, or is not a ROC Workbench project. "
            "Open a copy of it, or the data file."
        ) from None


def _restore(saved: _SavedTable, parquet: bytes, project: Path) -> Table:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(parquet))
    limits.check_shape(file.metadata.num_rows, len(saved.columns))
    stored = file.read()
    arrays = dict(zip(stored.column_names, stored.columns, strict=True))
    columns = []
    for index, column in enumerate(saved.columns):
        texts, numbers = arrays.get(f"{index}.text"), arrays.get(f"{index}.number")
        if texts is None and numbers is None:
            raise KeyError(column.name)
        columns.append(
            Column(
                name=column.name,
                texts=None if texts is None else texts.cast(pa.large_string()),
                numbers=None if numbers is None else np.asarray(numbers, dtype=float),
                aliases=column.aliases,
                labels=dict(column.labels),
                missing=column.missing,
            )
        )
    return Table(
        name=saved.name,
        origin=Origin(known_checksum=saved.sha256, expected_at=expected_path(saved.path, project)),
        columns=tuple(columns),
        row_numbers=np.asarray(arrays["row"], dtype=np.int64),
        set_aside=saved.set_aside,
        options=saved.options,
        found=saved.found,
        description=saved.description,
        notices=saved.notices,
        has_all_columns=saved.has_all_columns,
    )
