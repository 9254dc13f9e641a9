"""Saving the project: which columns, where, and whether to replace work from elsewhere."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from roc_app.core.project_file import Keep, ProjectFile, WouldLoseWork
from roc_app.core.study import Study
from roc_app.errors import InputError
from roc_app.gui.dialogs.project import ask_columns, ask_replace
from roc_app.gui.preferences import Preferences
from roc_app.gui.saved_work import SavedWork, with_checksums
from roc_app.gui.state import STUDY_TASKS, State
from roc_app.progress import Progress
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
        self.window, self.state, self.preferences, self._ask_path = (
            window,
            state,
            preferences,
            ask_path,
        )
        self._waiting: Then | None = None
        state.tasks.changed.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def save(self, then: Then = lambda: None) -> None:
        file = self.state.saved.file
        if file.keep is None:
            self._ask_columns(file.path, then)
        else:
            self.save_to(file.path, None, then)

    def save_as(self) -> None:
        self._ask_columns(None, lambda: None)

    def _ask_columns(self, path: Path | None, then: Then) -> None:
        saved = self.state.saved

        def answered(keep: Keep) -> None:
            if self._is_still_open(saved):
                self.save_to(path, keep, then)

        ask_columns(self.window, self.state.shown_study(), answered)

    def save_to(self, path: Path | None, keep: Keep | None, then: Then = lambda: None) -> None:
        """It asks for a path that is not given. `keep` is a new answer, if there is one."""
        saved = self.state.saved
        target = path or self._ask_path()
        if target is None:
            return

        def write() -> None:
            self._write(saved, target, saved.file.keeping(keep) if keep else saved.file, then)

        self._waiting = write
        self._go_on()

    def _is_still_open(self, saved: SavedWork) -> bool:
        """A slow file may have finished opening while a question was up. If so, it says that."""
        if saved is not self.state.saved:
            self.state.tasks.failed.emit(
                InputError("Nothing was saved, as another file was opened meanwhile.")
            )
        return saved is self.state.saved

    def _go_on(self) -> None:
        """A save waits for the last choice or Reload to take effect, and for an earlier save."""
        if self._waiting and self.state.tasks.running.keys().isdisjoint((*STUDY_TASKS, SLOT)):
            write, self._waiting = self._waiting, None
            write()

    def _write(self, saved: SavedWork, path: Path, file: ProjectFile, then: Then) -> None:
        if not self._is_still_open(saved):
            return
        state = self.state
        shown = replace(state.shown_study(), project=file)

        def work(progress: Progress) -> tuple[Study, ProjectFile]:
            study = with_checksums(shown)
            return study, save_project(study, path, progress)

        def done(result: tuple[Study, ProjectFile]) -> None:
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
