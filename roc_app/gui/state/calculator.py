"""Keeps the results up to date with the document."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from roc_app.core.assumptions import Assumptions
from roc_app.core.project import Project
from roc_app.gui.background import Background
from roc_app.gui.state.calculation import Calculation, calculate
from roc_app.gui.state.document import Document
from roc_app.gui.tasks import Tasks

SLOT = "analysis"
# Switching back to one of this many analyses needs no calculation.
MOST_REMEMBERED = 4


class Calculator(QObject):
    changed = Signal()
    # Only a cutoff moved.
    moved = Signal()
    # A worker's result has arrived.
    finished = Signal()

    def __init__(self, document: Document, tasks: Tasks, background: Background) -> None:
        super().__init__(document)
        self._document = document
        self._tasks = tasks
        self._background = background
        self.latest: Calculation | None = None
        # The last one that worked, whose results are on show.
        self.good: Calculation | None = None
        # The last that worked for other analyses of the same table, the newest first.
        self._remembered: list[Calculation] = []
        document.edited.connect(self._follow_document)
        document.spec_edited.connect(self._follow_spec)

    @property
    def is_running(self) -> bool:
        return SLOT in self._tasks.running

    @property
    def shows_other_analysis(self) -> bool:
        project = self._document.project
        if self.good is None or project is None:
            return False
        return self.good.project.analysis.name != project.analysis.name

    @property
    def is_current(self) -> bool:
        """Whether the results on show are those of the latest calculation."""
        return self.good is not None and self.good is self.latest and not self.shows_other_analysis

    def take(self, result: Calculation) -> None:
        self._document.adopt(result.project)
        self.latest = result
        if result.findings is not None:
            self._show(result)
        self.changed.emit()
        self.finished.emit()

    def go_back(self) -> None:
        """To the choices, and the file, of the last result that worked."""
        document = self._document
        good = self.good
        if good is None or document.project is None:
            return
        name = good.project.analysis.name
        if document.can_reopen_closed:
            document.reopen_closed()
            document.adopt(good.project)
            self.latest = good
            self._follow_document()
        elif self.shows_other_analysis and name in document.project.analysis_names:
            document.edit(document.project.switched_to(name))
        else:
            document.edit(good.project.with_presentation_of(document.project))

    def _follow_spec(self, is_dragged: bool) -> None:
        self._follow_document(only_spec=True, is_dragged=is_dragged)

    def _follow_document(self, *, only_spec: bool = False, is_dragged: bool = False) -> None:
        project = self._document.project
        assert project is not None
        if not self._reuse(project, only_spec):
            previous = self._starting_point(project)
            assumed = self.latest.assumed if self.latest else Assumptions()
            self._tasks.start(
                SLOT,
                "Calculating",
                lambda progress: calculate(project, previous, progress, assumed),
                self.take,
                lambda error: self.take(Calculation(project, assumed, problem=error)),
                on_cancel=self._give_up,
            )
            if is_dragged:
                # What is dragged shows its own place, so the other views can wait for the result.
                self._background.hold_resampling()
            else:
                self.changed.emit()

    def _reuse(self, project: Project, only_spec: bool) -> bool:
        """Shows results that are at hand, if there are any."""
        for known in filter(None, (self.good, *self._remembered)):
            if result := known.reused_for(project):
                is_move = only_spec and known is self.latest and not self.is_running
                self._tasks.drop(SLOT)
                self.latest = result
                self._show(result)
                (self.moved if is_move else self.changed).emit()
                return True
        return False

    def _starting_point(self, project: Project) -> Calculation | None:
        """What a worker can take most from: the same analysis, as it last was."""
        for known in self._remembered:
            if known.project.analysis.name == project.analysis.name:
                return known
        if self.latest is None or self.good is None:
            return self.latest
        return replace(self.latest, findings=self.good.findings)

    def _show(self, result: Calculation) -> None:
        before = self.good
        self.good = result
        self._document.forget_closed()
        if before is None or _cache_of(before) is not _cache_of(result):
            self._background.start_afresh()
        project = result.project
        others = set(project.analysis_names) - {project.analysis.name}
        self._remembered = [
            known
            for known in filter(None, (before, *self._remembered))
            if known.project.analysis.name in others and known.project.table is project.table
        ][: MOST_REMEMBERED - 1]

    def _give_up(self) -> None:
        if self.latest is not None:
            self._document.adopt(self.latest.project)
            self.changed.emit()


def _cache_of(result: Calculation) -> object:
    return result.findings.cache if result.findings else None
