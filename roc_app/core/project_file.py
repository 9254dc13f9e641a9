"""What is known of a project on disk, which decides what its next save holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from roc_app.core.spec import SecondFile
from roc_app.data.table import Table
from roc_app.errors import InputError

Keep = Literal["all", "used"]


@dataclass(frozen=True)
class HeldTable:
    """A further file's table, and those of its columns that the project holds."""

    table: Table
    columns: frozenset[str]

    @property
    def saved_part(self) -> Table:
        return self.table.only(self.columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class ProjectFile:
    """As it was last opened or saved. Work that was never saved has the empty one."""

    path: Path | None = None
    # Of its content, to notice a save by another window.
    fingerprint: str | None = None
    # Of the data file that its table was read from.
    data_checksum: str | None = None
    # Every column, or those in use. None saves those in use, and the window asks.
    keep: Keep | None = None
    # The columns that it holds. A save keeps them, in use or not.
    columns: frozenset[str] = frozenset()
    # By their bare names. They likewise stay when nothing uses them any more.
    further: Mapping[SecondFile, HeldTable] = field(default_factory=dict)
    has_steps: bool = False
    # Whether it holds every column that markers were picked among.
    kept_all_numeric: bool = False

    def keeping(self, keep: Keep) -> Self:
        """With the user's answer. Only this lets go of columns that are no longer in use."""
        if keep == "all":
            return replace(self, keep=keep)
        return replace(self, keep=keep, columns=frozenset(), further={})

    def is_at(self, path: Path) -> bool:
        return self.path == path.resolve()

    @property
    def contents(self) -> str:
        """A sentence for the user who has just saved it."""
        columns = "every column" if self.keep == "all" else "the columns in use, now or earlier"
        if self.kept_all_numeric and self.keep != "all":
            columns += ", and of every ranked column"
        return f"It holds the data of {columns}: share it as you would the data."


class WouldLoseWork(InputError):
    """Saving over the project would lose what it holds. Saving with `agreed` does so anyway."""

    def __init__(self, reason: str, agreed: ProjectFile) -> None:
        super().__init__(f"{reason} Nothing was saved. Save it under another name.")
        self.reason, self.agreed = reason, agreed
