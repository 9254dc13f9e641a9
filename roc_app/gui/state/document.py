"""The open project as the user has asked for it, with its undo history and what of it is saved."""

from collections.abc import Hashable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from roc_app.core.project import Project
from roc_app.core.spec import Spec
from roc_app.gui.state.history import History
from roc_app.gui.state.saved_work import SavedWork


@dataclass(frozen=True)
class _Closed:
    """The work that was open before another file was opened."""

    project: Project | None
    history: History
    saved: SavedWork


@dataclass(frozen=True)
class Checkpoint:
    project: Project | None
    history: History


class Document(QObject):
    # The results may no longer hold.
    edited = Signal()
    # The same, where the user changed nothing but the current analysis's Spec.
    # With whether that is part of a drag.
    spec_edited = Signal(bool)
    # Only a figure, a name or the selected score changed.
    restyled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.history = History()
        self.saved = SavedWork()
        # Kept for Go back, until the newly opened file has given a result.
        self._closed: _Closed | None = None

    @property
    def spec(self) -> Spec:
        return self.project.spec if self.project else Spec()

    @property
    def is_unsaved(self) -> bool:
        return self.project is not None and not self.saved.holds(self.project)

    @property
    def can_reopen_closed(self) -> bool:
        return self._closed is not None

    def start(self, project: Project, *, is_saved: bool) -> None:
        """With a file that was just opened."""
        if self._closed is None:
            self._closed = _Closed(self.project, self.history, self.saved)
        self.project = project
        self.history = History()
        self.saved = SavedWork(project.file)
        if is_saved:
            self.saved.record(project, project.file)

    def forget_closed(self) -> None:
        self._closed = None

    def reopen_closed(self) -> None:
        if closed := self._closed:
            self.project = closed.project
            self.history = closed.history
            self.saved = closed.saved
            self._closed = None

    def edit(self, project: Project, gesture: Hashable = None) -> None:
        self._record(gesture)
        self.project = project
        self.edited.emit()

    def change_spec(self, spec: Spec, gesture: Hashable = None) -> None:
        if self.project is not None and spec != self.project.spec:
            self._record(gesture)
            self.project = self.project.with_spec(spec)
            self.spec_edited.emit(gesture is not None)

    def restyle(self, project: Project, gesture: Hashable = None) -> None:
        self._record(gesture)
        self.project = project
        self.restyled.emit()

    def select_score(self, name: str) -> None:
        """This is no step of undo."""
        if self.project is not None:
            self.project = self.project.with_analysis(selected=name)

    def select_figure(self, name: str) -> None:
        """Nor is this."""
        if self.project is not None:
            figures = self.project.analysis.figures.switched_to(name)
            self.project = self.project.with_analysis(figures=figures)
            self.restyled.emit()

    def adopt(self, project: Project) -> None:
        """Takes a worker's version, with the figures and names that were set meanwhile."""
        self.project = project.with_presentation_of(self.project or project)

    def undo(self) -> None:
        if self.project is not None and self.history.past:
            self.project = self.history.undo(self.project)
            self.edited.emit()

    def redo(self) -> None:
        if self.project is not None and self.history.future:
            self.project = self.history.redo(self.project)
            self.edited.emit()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.project, self.history.copy())

    def return_to(self, checkpoint: Checkpoint) -> None:
        """As if nothing had been done since: there is no step to undo, or to redo."""
        if checkpoint.project is not self.project:
            self.project = checkpoint.project
            self.history = checkpoint.history
            self.edited.emit()

    def _record(self, gesture: Hashable) -> None:
        if self.project is not None:
            self.history.record(self.project, gesture)
