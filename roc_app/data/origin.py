"""Where a table came from."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from roc_app.data.options import Frame, Pasted, Source


@dataclass(frozen=True)
class Origin:
    path: Path | None = None
    # The file's size and time of change when it was read.
    stamp: tuple[int, int] | None = None
    known_checksum: str | None = None
    # For a project's table that is not joined to its file: where that should be, and the file
    # that is there instead.
    expected_at: Path | None = None
    changed_at: Path | None = None

    @classmethod
    def of(cls, source: Source) -> Self:
        if isinstance(source, Frame):
            return cls()
        if isinstance(source, Pasted):
            digest = hashlib.sha256(source.text.encode(errors="replace")).hexdigest()
            return cls(known_checksum=digest)
        return cls(source.resolve(), _stamp(source))

    def checksum(self) -> str | None:
        """SHA-256, taken only when it is needed. None if the file has changed since it was read."""
        if self.known_checksum or self.path is None:
            return self.known_checksum
        try:
            digest = _digest(self.path)
            return digest if _stamp(self.path) == self.stamp else None
        except OSError:
            return None

    def with_checksum(self) -> Self:
        return replace(self, known_checksum=self.checksum())

    def is_same_as(self, other: "Origin") -> bool:
        """Whether both are one file with one content. It reads nothing."""
        if self.known_checksum and other.known_checksum:
            return (self.path, self.known_checksum) == (other.path, other.known_checksum)
        return (self.path, self.stamp) == (other.path, other.stamp)

    def is_at(self, path: Path, name: str) -> bool:
        """Whether an existing file is this one. A project may know only its name and checksum."""
        if self.path is not None:
            return self.path.exists() and path.samefile(self.path)
        return path.name == name or (path.is_file() and _digest(path) == self.known_checksum)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
