"""A data file inside zip, gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from roc_app.data import limits
from roc_app.data.formats import known
from roc_app.data.formats.sheets import find_sheet
from roc_app.data.options import ReadOptions
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import Answer, InputError, Question
from roc_app.progress import Progress

BLOCK_BYTES = 1 << 20
MOST_ANSWERS = 8
# Between a file in a zip archive and one of that file's own sheets.
SHEET_MARK = " > "
_OPENERS: dict[known.Format, Callable[[Path], BufferedIOBase]] = {
    known.GZIP: gzip.GzipFile,
    known.BZIP2: bz2.BZ2File,
    known.XZ: lzma.LZMAFile,
}
_DAMAGE = (*known.ZIP_DAMAGE, lzma.LZMAError)
_DAMAGED = "It is a damaged or truncated archive. Copy or pack it again."
_PAPERWORK = ("readme", "license", "licence")


@dataclass(frozen=True)
class Room:
    """What is left of the limits, for an archive and for those within it."""

    size: int
    layers: int = limits.MAX_ARCHIVE_LAYERS

    @classmethod
    def for_file(cls, path: Path) -> "Room":
        plausible = max(
            limits.MAX_PACKING_RATIO * path.stat().st_size, limits.ALWAYS_UNPACKED_BYTES
        )
        return cls(min(plausible, limits.MAX_UNPACKED_BYTES))

    def check(self, size: int) -> None:
        if size > self.size:
            raise InputError(
                f"It unpacks to more than the limit of {self.size / 1e6:,.0f} MB for an archive "
                "of its size. If you trust it, unpack it first."
            )


# Reads an unpacked file, within the room that is left.
ReadFile = Callable[[Path, ReadOptions, Room], Table]


def read_archive(
    path: Path,
    kind: known.Format,
    options: ReadOptions,
    room: Room,
    read_file: ReadFile,
    progress: Progress,
) -> Table:
    if not room.layers:
        raise InputError("It is past the limit of archives within archives. Unpack it first.")
    room = replace(room, layers=room.layers - 1)
    if kind is known.ZIP:
        return _read_zip(path, options, room, read_file, progress)
    # R compresses its files without a further extension.
    name = path.stem if path.suffix.lower() in kind.extensions else path.name
    with _OPENERS[kind](path) as packed, _unpacked(packed, name, room, progress) as file:
        return read_file(file, options, room)


def _read_zip(
    path: Path, options: ReadOptions, room: Room, read_file: ReadFile, progress: Progress
) -> Table:
    """Several data files in it act as its sheets."""
    with _damage_explained():
        package = zipfile.ZipFile(path)
    with package:
        names = _data_files(package)
        name, inner_sheet = _chosen_file(names, options.sheet)
        part = package.getinfo(name)
        room.check(part.file_size)
        if part.flag_bits & 1:
            raise InputError("It is password-protected. Unpack it first.")
        with _damage_explained():
            packed = package.open(part)
        with packed, _unpacked(packed, name, room, progress) as file:
            table = read_file(file, replace(options, sheet=inner_sheet), room)
    table = replace(table, description=(f"“{name}” in a zip archive", *table.description))
    if len(names) == 1:
        return table
    if not table.sheets:
        return replace(table, sheets=names, found=replace(table.found, sheet=name))
    inner_sheets = [f"{name}{SHEET_MARK}{sheet}" for sheet in table.sheets]
    return replace(
        table,
        sheets=(*inner_sheets, *(other for other in names if other != name)),
        found=replace(table.found, sheet=f"{name}{SHEET_MARK}{table.found.sheet}"),
    )


def _data_files(package: zipfile.ZipFile) -> tuple[str, ...]:
    """Those named like data, or failing that all but the clutter."""
    names = [
        name for name in package.namelist() if not name.endswith("/") and not _is_clutter(name)
    ]
    if not names:
        raise InputError("It is a zip archive with no data file in it.")
    named_like_data = [name for name in names if name.lower().endswith(known.EXTENSIONS)]
    if not named_like_data and len(names) > 1:
        raise InputError(
            f"It is a zip archive with no data file in it, only {quoted(names, 4)}. "
            "Export the table as CSV."
        )
    return tuple(named_like_data or names)


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    is_hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts if part != "..")
    return is_hidden or path.stem.lower() in _PAPERWORK


def _chosen_file(names: tuple[str, ...], sheet: str | None) -> tuple[str, str | None]:
    """The file to read, and the sheet to read in it."""
    if len(names) == 1:
        return names[0], sheet
    if sheet is None:
        raise Question(
            f"Which of its {len(names)} data files should be read: {quoted(names, MOST_ANSWERS)}?",
            [Answer.of(name, sheet=name) for name in names[:MOST_ANSWERS]],
            choice="sheet",
        )
    name, _, inner_sheet = sheet.partition(SHEET_MARK)
    return find_sheet(names, name), inner_sheet or None


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise InputError("It is packed by a method that is not read. Unpack it first.") from None
    except _DAMAGE:
        raise InputError(_DAMAGED) from None


@contextmanager
def _unpacked(
    packed: IO[bytes] | BufferedIOBase, name: str, room: Room, progress: Progress
) -> Iterator[Path]:
    """Some readers need a file. It is in a folder of the user's alone, only while it is read."""
    with tempfile.TemporaryDirectory(prefix="roc-app-") as folder:
        # An archive's own names may lead out of the folder, or be illegal on this system.
        suffixes = [suffix for suffix in PurePosixPath(name).suffixes if suffix[1:].isalnum()]
        path = Path(folder, "unpacked" + "".join(suffixes[-2:]))
        with path.open("wb") as file:
            while True:
                progress(0)
                with _damage_explained():
                    block = packed.read(BLOCK_BYTES)
                if not block:
                    break
                room.check(file.tell() + len(block))
                file.write(block)
        yield path
