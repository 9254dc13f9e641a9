"""Unsaved choices, kept on disk until the window closes, so that a crash does not lose them."""

import os
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from roc_app.core.figure_spec import FigureSpec
from roc_app.core.project_file import ProjectFile
from roc_app.core.spec import SecondFile, Spec
from roc_app.core.study import Study
from roc_app.errors import InputError
from roc_app.gui.attempt import open_any
from roc_app.gui.saved_work import SavedWork
from roc_app.gui.state import State
from roc_app.progress import Progress
from roc_app.storage.migrations import VERSION, migrate_recovery
from roc_app.storage.project import open_project
from roc_app.storage.reconnecting import read_for, reconnect
from roc_app.storage.writing import safely


@dataclass(frozen=True, kw_only=True)
class Choices:
    """No data: those are read again from the project or the data file."""

    version: int = VERSION
    spec: Spec
    figure: FigureSpec
    data: str | None = None
    project: str | None = None
    # The project's, so that saving still notices a change that was made to it elsewhere.
    fingerprint: str | None = None
    # Whether the data file had been read again, or another chosen, since the project was saved.
    has_new_data: bool = False

    def __post_init__(self) -> None:
        paths = [path for path in (self.project, self.data) if path]
        if isinstance(self.spec.validation, SecondFile):
            paths.append(self.spec.validation.path)
        if not (self.project or self.data) or any(b"\0" in os.fsencode(path) for path in paths):
            raise ValueError("These choices name no file.")

    @property
    def source(self) -> Path:
        return Path(self.project or self.data or "")


def _read_choices(path: Path) -> Choices:
    from roc_app.storage.saved_form import check_choices, from_json

    choices = from_json(Choices, path.read_bytes(), migrate_recovery)
    check_choices(choices.spec, choices.figure)
    return choices


def _reopen(choices: Choices, progress: Progress) -> tuple[Study, str]:
    spec, data = choices.spec, Path(choices.data) if choices.data else None
    if choices.project is None or (data and not choices.source.exists()):
        study, assumed = open_any(data or choices.source, spec, spec.reading, progress)
        return replace(study, figure=choices.figure), assumed
    study = reconnect(open_project(choices.source), progress, also=[data] if data else [])
    project = replace(study.project, fingerprint=choices.fingerprint or study.project.fingerprint)
    study = replace(study, spec=spec, figure=choices.figure, project=project, choices_fit=False)
    if data and choices.has_new_data and data.exists():
        study = study.with_table(read_for(study, data, spec.reading, progress))
    return study, ""


def _naming_held_validation(study: Study, project: ProjectFile) -> Spec:
    """A bare name stands for the project's own copy, whatever becomes of the file."""
    spec, second, held = study.spec, study.second_table, project.validation
    if not isinstance(spec.validation, SecondFile) or second is None or held is None:
        return spec
    if Path(spec.validation.path) != held.origin.path or not second.origin.is_same_as(held.origin):
        return spec
    return replace(spec, validation=replace(spec.validation, path=held.name))


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # A lock is stale only when its process has gone, however old it is.
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, state: State, home: Path) -> None:
        super().__init__(state)
        self.state, self.folder = state, home / "recovery"
        self.path = self.folder / f"{uuid.uuid4().hex}.json"
        self._own_lock = _lock(self.path)
        # The source and the recovery file that are being opened, then that file and its work.
        self._recovering: tuple[Path, Path] | None = None
        self._recovered: tuple[Path, SavedWork] | None = None
        self._timer = QTimer(self, singleShot=True, interval=1000)
        self._timer.timeout.connect(self.write)
        state.changed.connect(self._schedule)
        state.moved.connect(self._schedule)
        state.opened.connect(self._on_opened)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _unsaved_choices(self) -> Choices | None:
        state = self.state
        if state.study is None or not state.is_unsaved:
            return None
        # An open question may have cost choices, which the last result still has.
        study = state.shown_study() if state.question and state.has_had_result else state.study
        data, project = study.table.origin.path, state.saved.file
        if data is None and project.path is None:
            return None
        return Choices(
            spec=_naming_held_validation(study, project),
            figure=study.figure,
            data=str(data) if data else None,
            project=str(project.path) if project.path else None,
            fingerprint=project.fingerprint,
            has_new_data=not state.saved.holds_data_of(study),
        )

    def write(self) -> None:
        # A folder that cannot be written must not interrupt the work.
        with suppress(OSError, InputError):
            if choices := self._unsaved_choices():
                self._keep(choices)
            else:
                self.path.unlink(missing_ok=True)
            self._discard_recovered()

    def _keep(self, choices: Choices) -> None:
        from roc_app.storage.saved_form import to_json

        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._own_lock.isLocked() or self._own_lock.tryLock(0):
            with safely(self.path, durable=False) as file:
                file.write(to_json(choices))

    def _discard_recovered(self) -> None:
        """Only once its choices have given a result, from when closing asks about them."""
        if self._recovered and self._recovered[1] is self.state.saved and self.state.has_had_result:
            self.discard(self._recovered[0])
            self._recovered = None

    def close(self) -> None:
        self._timer.stop()
        self._discard_recovered()
        self.discard(self.path)
        self._own_lock.unlock()

    def orphans(self) -> dict[Path, Choices]:
        """Those of windows that are no longer running."""
        found = {}
        for path in sorted(self.folder.glob("*.json")):
            lock = _lock(path)
            if lock.tryLock(0):
                with suppress(OSError, ValueError):
                    found[path] = _read_choices(path)
                lock.unlock()
        return found

    def recover(self, path: Path, choices: Choices) -> None:
        self._recovering = choices.source, path
        self.state.open_with(
            choices.source, partial(_reopen, choices), choices.spec.reading, saved=False
        )

    def _on_opened(self, source: object) -> None:
        if self._recovering and self._recovering[0] == source:
            self._recovered = self._recovering[1], self.state.saved
            self.write()
        self._recovering = None

    def discard(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
