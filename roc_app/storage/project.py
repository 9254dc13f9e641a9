"""The project file: a zip of the choices as JSON, and the columns that it keeps as Parquet.

docs/projects.md describes the format. A change to it needs a migration in migrations.py.
"""

import json
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from roc_app import __version__
from roc_app.core.choices import Choices
from roc_app.core.project import Project
from roc_app.core.project_file import HeldTable, Keep, ProjectFile, WouldLoseWork
from roc_app.core.sources import DataSource
from roc_app.core.spec import SecondFile
from roc_app.data import limits
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import InputError, why_unreadable
from roc_app.progress import Progress, unwatched
from roc_app.storage.keeping import (
    bare_names,
    held_further,
    kept_data,
    ranked_columns,
    with_checksums,
)
from roc_app.storage.migrations import FORMAT, VERSION, migrate_cells, migrate_project
from roc_app.storage.saved_tables import SavedTable, describe, read_cells, restore, write_cells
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
class _Manifest:
    format: str
    version: int
    app_version: str
    choices: Choices
    keep: Keep | None
    # The data, and then the further files.
    tables: tuple[SavedTable, ...]


def is_project(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


def save_project(
    project: Project, path: Path, progress: Progress = unwatched, *, spares_others: bool = False
) -> ProjectFile:
    """`spares_others` is for where no file dialog has asked about replacing another project."""
    from roc_app.storage.saved_form import to_json

    project = with_checksums(project)
    before = project.file
    target = path.resolve()
    names = bare_names(project)
    choices = project.choices.with_files(names.__getitem__)
    ranked = ranked_columns(project)
    further = held_further(project, names, ranked)
    tables: dict[SecondFile | None, Table] = {None: kept_data(project, ranked)}
    tables |= {file: held.saved_part for file, held in further.items()}
    manifest = _Manifest(
        format=FORMAT,
        version=VERSION,
        app_version=__version__,
        choices=choices,
        keep=before.keep,
        tables=tuple(describe(table, file, target) for file, table in tables.items()),
    )
    with safely(path, project.came_from) as file:
        with zipfile.ZipFile(file, "w") as package:
            for number, table in enumerate(tables.values(), 1):
                write_cells(table, package, f"table{number}.parquet")
            package.writestr(MANIFEST, to_json(manifest))
        after = _record(target, package, manifest, further)
        # Last of all, which leaves another window the least time to slip in.
        if before.is_at(target):
            _check_nothing_is_lost(before, after, target)
        elif spares_others and _fingerprint_at(target) not in (None, after.fingerprint):
            raise InputError(
                f"“{path.name}” exists, and replacing it would lose the data and choices that it "
                "holds. Nothing was saved.",
                choice="overwrite",
            )
        progress(1)
    return after


def _record(
    path: Path, package: zipfile.ZipFile, manifest: _Manifest, further: dict[SecondFile, HeldTable]
) -> ProjectFile:
    data = manifest.tables[0]
    return ProjectFile(
        path=path,
        fingerprint=_fingerprint(package),
        data_checksum=data.sha256,
        keep=manifest.keep,
        columns=frozenset(column.name for column in data.columns),
        further=further,
        has_steps=bool(manifest.choices.steps),
        kept_all_numeric=data.kept_all_numeric,
    )


def _fingerprint(package: zipfile.ZipFile) -> str:
    """From the zip's own checksums, so a file that was only copied or synced counts as the same."""
    return " ".join(f"{part.CRC:08x}" for part in package.infolist())


def _fingerprint_at(path: Path) -> str | None:
    """None where there is no file."""
    try:
        with zipfile.ZipFile(path) as package:
            return _fingerprint(package)
    except FileNotFoundError:
        return None
    except _DAMAGE:
        return "damaged"


def _check_nothing_is_lost(before: ProjectFile, after: ProjectFile, path: Path) -> None:
    on_disk = _fingerprint_at(path)
    if on_disk is None:
        return
    if on_disk != before.fingerprint:
        raise WouldLoseWork(
            f"“{path.name}” has been changed elsewhere since it was opened or saved here.",
            replace(before, fingerprint=on_disk),
        )
    lost = before.columns - after.columns
    for file, held in before.further.items():
        lost |= held.columns - after.further[file].columns
    if lost:
        raise WouldLoseWork(
            f"“{path.name}” holds {quoted(sorted(lost))}, which the data now in use lack.",
            replace(before, columns=after.columns, further=after.further),
        )


def open_project(path: Path) -> Project:
    """With only the data that it holds. reconnecting.py adds the rest."""
    try:
        with zipfile.ZipFile(path) as package:
            return _read_project(package, path.resolve()).prepared_if_possible()
    except InputError as error:
        raise InputError(f"Cannot open “{path.name}”. {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot open “{path}”. {why_unreadable(error)}") from None
    except _DAMAGE:
        raise InputError(
            f"Cannot open “{path.name}”. It is damaged, or is not a ROC Workbench project. "
            "Open a copy of it, or the data file."
        ) from None


def _read_project(package: zipfile.ZipFile, path: Path) -> Project:
    from roc_app.storage.saved_form import check_choices, from_json

    limits.check_bytes(package.getinfo(MANIFEST).file_size, MAX_MANIFEST_BYTES, "Its choices take")
    unpacked = sum(part.file_size for part in package.infolist())
    limits.check_bytes(unpacked, limits.MAX_FILE_BYTES, "It unpacks to")
    text = package.read(MANIFEST)

    @cache
    def cells_at(position: int) -> Any:
        return read_cells(package.read(f"table{position + 1}.parquet"))

    manifest = from_json(_Manifest, text, partial(migrate_project, read_data=lambda: cells_at(0)))
    check_choices(manifest.choices)
    as_saved = json.loads(text)
    tables = {}
    for position, saved in enumerate(manifest.tables):
        cells = migrate_cells(as_saved, position, cells_at(position))
        tables[saved.used_as] = restore(saved, cells, path)
    held = {file: HeldTable(t, frozenset(t.names)) for file, t in tables.items() if file}
    in_use = [file for file in manifest.choices.files if file in held]
    project = Project(
        data=DataSource(tables[None]),
        further={file: DataSource(held[file].table) for file in in_use},
        file=_record(path, package, manifest, held),
    )
    # A project may come from anyone, so it is never allowed to name a file to be read.
    return project.with_choices(manifest.choices.with_files(SecondFile.without_folder))
