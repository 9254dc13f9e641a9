"""Unsaved choices, kept on disk until the window closes, so that a crash does not lose them."""

import os
import sys
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from roc_app.core.assumptions import Assumptions
from roc_app.core.choices import Choices
from roc_app.core.project import Project
from roc_app.core.project_file import ProjectFile
from roc_app.core.spec import SecondFile
from roc_app.errors import InputError
from roc_app.gui.state import State
from roc_app.gui.state.saved_work import SavedWork
from roc_app.progress import Progress
from roc_app.storage.migrations import VERSION, migrate_recovery
from roc_app.storage.project import open_project
from roc_app.storage.reconnecting import read_for, reconnect
from roc_app.storage.writing import safely

_WRITER = "roc_app.storage.saved_form"


@dataclass(frozen=True, kw_only=True)
class UnsavedWork:
    """No data: those are read again from the project or the data file."""

    version: int = VERSION
    choices: Choices
    data: str | None = None
    project: str | None = None
    # The project's, so that saving still notices a change that was made to it elsewhere.
    fingerprint: str | None = None
    # Whether the data file had been read again, or another chosen, since the project was saved.
    has_new_data: bool = False

    def __post_init__(self) -> None:
        paths = [path for path in (self.project, self.data) if path]
        paths += [file.path for file in self.choices.files]
        if not (self.project or self.data) or any(b"\0" in os.fsencode(path) for path in paths):
            raise ValueError("These choices name no file.")

    @property
    def source(self) -> Path:
        return Path(self.project or self.data or "")


def _read_work(path: Path) -> UnsavedWork:
    from roc_app.storage.saved_form import check_choices, from_json

    work = from_json(UnsavedWork, path.read_bytes(), migrate_recovery)
    check_choices(work.choices)
    return work


def _reopen(work: UnsavedWork, progress: Progress) -> tuple[Project, Assumptions]:
    choices = work.choices.for_other_data()
    data = Path(work.data) if work.data else None
    if data and (work.project is None or not work.source.exists()):
        return Project.read(data, choices, progress=progress), Assumptions()
    project = reconnect(open_project(work.source), progress, also=[data] if data else [])
    file = replace(project.file, fingerprint=work.fingerprint or project.file.fingerprint)
    project = replace(project.with_choices(choices), file=file)
    if data and work.has_new_data and data.exists():
        project = project.with_new_data(read_for(project, data, choices.reading, progress))
    return project, Assumptions()


def _naming_held_copies(project: Project, saved: ProjectFile) -> Choices:
    """A bare name stands for the project's copy of a further file, whatever becomes of the file."""

    def held_name(file: SecondFile) -> SecondFile:
        if file not in project.further:
            return file
        origin = project.further[file].as_read.origin
        for name, held in saved.further.items():
            if (
                name.reading == file.reading
                and origin.path
                and origin.is_same_as(held.table.origin)
            ):
                return name
        return file

    return project.choices.with_files(held_name)


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # A lock is stale only when its process has gone, however old it is.
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, state: State, home: Path) -> None:
        super().__init__(state)
        self.state = state
        self.folder = home / "recovery"
        self.path = self.folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock(self.path)
        # While it is being opened: the project or data file, and the recovery file that named it.
        self._recovering: tuple[Path, Path] | None = None
        # Once it is open: the recovery file, and the work that came from it.
        self._recovered: tuple[Path, SavedWork] | None = None
        self._timer = QTimer(self, singleShot=True, interval=1000)
        self._timer.timeout.connect(self._write_when_ready)
        state.changed.connect(self._schedule)
        state.moved.connect(self._schedule)
        state.opened.connect(self._on_opened)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write_when_ready(self) -> None:
        """The writer takes a tenth of a second to import, so a worker does that."""
        if _WRITER in sys.modules or not self.state.is_unsaved:
            self.write()
        else:
            self.state.tasks.start(
                self,
                "Keeping your choices",
                lambda _: import_module(_WRITER),
                lambda _: self.write(),
                can_stop=False,
            )

    def _unsaved_work(self) -> UnsavedWork | None:
        state = self.state
        project = state.project
        if project is None or not state.is_unsaved:
            return None
        if state.question:
            project = state.project_to_keep()
        data = project.table.origin.path
        saved = state.document.saved
        if data is None and saved.file.path is None:
            return None
        return UnsavedWork(
            choices=_naming_held_copies(project, saved.file),
            data=str(data) if data else None,
            project=str(saved.file.path) if saved.file.path else None,
            fingerprint=saved.file.fingerprint,
            has_new_data=not saved.holds_data_of(project),
        )

    def write(self) -> None:
        # A folder that cannot be written must not interrupt the work.
        with suppress(OSError, InputError):
            if work := self._unsaved_work():
                self._keep(work)
            else:
                self.path.unlink(missing_ok=True)
            self._discard_recovered()

    def _keep(self, work: UnsavedWork) -> None:
        from roc_app.storage.saved_form import to_json

        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._lock.isLocked() or self._lock.tryLock(0):
            with safely(self.path, durable=False) as file:
                file.write(to_json(work))

    def _discard_recovered(self) -> None:
        """The old recovery file goes once its choices give a result. Closing then offers a save."""
        if (
            self._recovered
            and self._recovered[1] is self.state.document.saved
            and self.state.has_had_result
        ):
            self.discard(self._recovered[0])
            self._recovered = None

    def close(self) -> None:
        self._timer.stop()
        self._discard_recovered()
        self.discard(self.path)
        self._lock.unlock()

    def orphans(self) -> dict[Path, UnsavedWork]:
        """The recovery files of windows that are no longer running."""
        found = {}
        for path in sorted(self.folder.glob("*.json")):
            lock = _lock(path)
            if lock.tryLock(0):
                with suppress(OSError, ValueError):
                    found[path] = _read_work(path)
                lock.unlock()
        return found

    def recover(self, path: Path, work: UnsavedWork) -> None:
        self._recovering = work.source, path
        self.state.opening.open_with(
            work.source, partial(_reopen, work), work.choices.reading, saved=False
        )

    def _on_opened(self, source: object) -> None:
        if self._recovering and self._recovering[0] == source:
            self._recovered = self._recovering[1], self.state.document.saved
            self.write()
        self._recovering = None

    def discard(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
