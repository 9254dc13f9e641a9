"""Saving the project: which columns, where, and whether to replace work from elsewhere."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from roc_app.core.project import Project
from roc_app.core.project_file import Keep, ProjectFile, WouldLoseWork
from roc_app.errors import InputError
from roc_app.gui.dialogs.project import ask_columns, ask_replace
from roc_app.gui.preferences import Preferences
from roc_app.gui.state import State
from roc_app.gui.state.opening import PROJECT_SLOTS
from roc_app.gui.state.saved_work import SavedWork
from roc_app.progress import Progress
from roc_app.storage.keeping import with_checksums
from roc_app.storage.project import save_project

SLOT = ("save", "project")
Then = Callable[[], object]


class ProjectSaving:
    """`then` runs once the project is saved, and never if it is not."""

    def __init__(
        self,
        window: QWidget,
        state: State,
        preferences: Preferences,
        ask_path: Callable[[], Path | None],
    ) -> None:
        self.window = window
        self.state = state
        self.preferences = preferences
        self._ask_path = ask_path
        self._waiting: Then | None = None
        state.tasks.changed.connect(self._write_when_free, Qt.ConnectionType.QueuedConnection)

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def save(self, then: Then = lambda: None) -> None:
        file = self.state.document.saved.file
        if file.keep is None:
            self._ask_columns(file.path, then)
        else:
            self.save_to(file.path, None, then)

    def save_as(self) -> None:
        self._ask_columns(None, lambda: None)

    def _ask_columns(self, path: Path | None, then: Then) -> None:
        saved = self.state.document.saved

        def answered(keep: Keep) -> None:
            if self._is_still_open(saved):
                self.save_to(path, keep, then)

        ask_columns(self.window, self.state.project_to_keep(), answered)

    def save_to(self, path: Path | None, keep: Keep | None, then: Then = lambda: None) -> None:
        """It asks for a path that is not given. `keep` is a new answer, if there is one."""
        saved = self.state.document.saved
        target = path or self._ask_path()
        if target is None:
            return

        def write() -> None:
            self._write(saved, target, saved.file.keeping(keep) if keep else saved.file, then)

        self._waiting = write
        self._write_when_free()

    def _is_still_open(self, saved: SavedWork) -> bool:
        """False, with a message, if another file finished opening while a dialog was up."""
        if saved is not self.state.document.saved:
            self.state.tasks.failed.emit(
                InputError("Nothing was saved, as another file was opened meanwhile.")
            )
        return saved is self.state.document.saved

    def _write_when_free(self) -> None:
        """A save waits for the last choice or Reload to take effect, and for an earlier save."""
        if self._waiting and self.state.tasks.running.keys().isdisjoint((*PROJECT_SLOTS, SLOT)):
            write = self._waiting
            self._waiting = None
            write()

    def _write(self, saved: SavedWork, path: Path, file: ProjectFile, then: Then) -> None:
        if not self._is_still_open(saved):
            return
        state = self.state
        kept = replace(state.project_to_keep(), file=file)

        def work(progress: Progress) -> tuple[Project, ProjectFile]:
            project = with_checksums(kept)
            return project, save_project(project, path, progress)

        def done(result: tuple[Project, ProjectFile]) -> None:
            saved.record(*result)
            self.preferences.remember(path)
            state.changed.emit()
            state.reported.emit(f"Saved {path}. {saved.file.contents}")
            then()

        def failed(error: InputError) -> None:
            if isinstance(error, WouldLoseWork):
                ask_replace(
                    self.window,
                    error.reason,
                    partial(self._write, saved, path, error.agreed, then),
                    save_as_another,
                )
            else:
                state.tasks.failed.emit(error)

        def save_as_another() -> None:
            if other := self._ask_path():
                self._write(saved, other, file, then)

        state.tasks.start(SLOT, f"Saving {path.name}", work, done, failed)
