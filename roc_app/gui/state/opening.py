"""Opening a file in place of the open work, and reading that work's data again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from roc_app.core.assumptions import Assumptions
from roc_app.core.choices import Choices
from roc_app.core.project import Project
from roc_app.core.spec import Spec
from roc_app.data.options import ReadOptions, Source
from roc_app.data.table import Table
from roc_app.errors import Answer, InputError, Question
from roc_app.gui.state import calculator as calculating
from roc_app.gui.state.calculation import Calculation, calculate
from roc_app.gui.state.document import Document
from roc_app.gui.tasks import Tasks
from roc_app.progress import Progress
from roc_app.stats.terms import CLINICAL
from roc_app.storage.project import is_project, open_project
from roc_app.storage.reconnecting import read_for, reconnect

# Gives a project, and what was assumed.
Opener = Callable[[Progress], tuple[Project, Assumptions]]
DATA_SLOT = "data"
RANKING_SLOT = "rank"
ANSWER_SLOT = "answer"
# The tasks that end in another version of the project.
PROJECT_SLOTS = (calculating.SLOT, DATA_SLOT, ANSWER_SLOT)


@dataclass(frozen=True)
class FileQuestion:
    """One that came up while a file was being read. The open work is as it was."""

    question: Question
    source: Source
    options: ReadOptions
    retry: Callable[[ReadOptions], object]


class Opening(QObject):
    # With the Source.
    opened = Signal(object)
    # With the InputError, the ReadOptions tried, and a function that tries others.
    failed = Signal(object, object, object)
    asking_changed = Signal()

    def __init__(
        self, document: Document, calculator: calculating.Calculator, tasks: Tasks
    ) -> None:
        super().__init__(document)
        self._document = document
        self._calculator = calculator
        self._tasks = tasks
        self.asking: FileQuestion | None = None
        # Those of a data file. A project has its own.
        self.usual_terms = CLINICAL
        for signal in (document.edited, document.spec_edited):
            signal.connect(self.stop_asking)

    def open(
        self, source: Source, spec: Spec | None = None, options: ReadOptions | None = None
    ) -> None:
        """A project, or a data file with whichever of the given choices fit it."""
        choices = Choices(reading=options or ReadOptions(), terms=self.usual_terms)
        choices = choices.with_spec(spec or Spec())

        def opener(progress: Progress) -> tuple[Project, Assumptions]:
            if isinstance(source, Path) and is_project(source):
                return reconnect(open_project(source), progress), Assumptions()
            return Project.read(source, choices, progress=progress).for_other_data(), Assumptions()

        self.open_with(source, opener, choices.reading, spec=spec)

    def open_with(
        self,
        source: Source,
        opener: Opener,
        options: ReadOptions,
        *,
        saved: bool = True,
        spec: Spec | None = None,
    ) -> None:
        """`spec` is for a second try, with other options."""

        def work(progress: Progress) -> Calculation:
            project, assumed = opener(progress)
            return calculate(project, None, progress, assumed)

        def done(result: Calculation) -> None:
            for slot in (*PROJECT_SLOTS, RANKING_SLOT):
                self._tasks.drop(slot)
            self._document.start(result.project, is_saved=saved)
            self.asking = None
            self._calculator.take(result)
            self.opened.emit(source)

        self._tasks.start(
            "open",
            f"Reading {source.name}",
            work,
            done,
            partial(self._on_failure, source, options, partial(self.open, source, spec)),
        )

    def reload(self) -> None:
        project = self._document.project
        if project is not None and project.table.origin.path:
            self.use_data(project.table.origin.path)

    def use_data(self, file: Path, options: ReadOptions | None = None) -> None:
        """Reads a new or updated file. The choices that fit stay, even those made meanwhile."""
        if (started := self._document.project) is None:
            return

        def done(table: Table) -> None:
            now = self._document.project
            assert now is not None
            project = now.with_new_data(table)
            if now.reading != started.reading:
                project = replace(project, reading=now.reading)
            self._document.edit(project)

        tried = options or started.reading
        self._tasks.start(
            DATA_SLOT,
            f"Reading {file.name}",
            partial(read_for, started, file, options),
            done,
            partial(self._on_failure, file, tried, partial(self.use_data, file)),
        )

    def answer(self, answer: Answer) -> None:
        """Reads the file again. The question stays on show until that has worked."""
        from roc_app.command.answers import reading_answered

        if self.asking is not None:
            self.asking.retry(reading_answered(self.asking.options, answer))

    def stop_asking(self) -> None:
        if self.asking is not None:
            self.asking = None
            self.asking_changed.emit()

    def _on_failure(
        self,
        source: Source,
        options: ReadOptions,
        retry: Callable[[ReadOptions], object],
        error: InputError,
    ) -> None:
        if isinstance(error, Question):
            self.asking = FileQuestion(error, source, options, retry)
            self.asking_changed.emit()
        else:
            self.failed.emit(error, options, retry)
