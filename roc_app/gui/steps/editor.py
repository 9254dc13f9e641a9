"""What the step editors share: a form above a live preview, and an OK that adds the step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from roc_app.command.answers import reading_answered
from roc_app.core.project import Project
from roc_app.core.row_lists import RowList
from roc_app.core.spec import Spec
from roc_app.core.steps.editing.changes import with_step_at
from roc_app.core.steps.editing.trial import Trial, Unfinished, preview_of, try_step
from roc_app.core.steps.step import Step
from roc_app.data.options import ReadOptions
from roc_app.data.table import Table
from roc_app.data.words import ROW, Noun
from roc_app.errors import Answer, InputError, Question
from roc_app.gui.data_page.banner import QuestionBanner, ways_of
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.state import State
from roc_app.gui.steps.worker import Worker
from roc_app.gui.tables.long_table import LongTableView
from roc_app.gui.widgets import Part, Text, column, named

WIDTH = 660
PREVIEW_HEIGHT = 110
MOST_NOTICES = 3
T = TypeVar("T")


def noun_of(project: Project | None) -> Noun:
    """The user's word for a row. With counts, a row stands for several of those."""
    if project is None or project.spec.weight:
        return ROW
    return project.table.row_noun or ROW


@dataclass(frozen=True)
class Place:
    """Where among the project's steps an editor works."""

    parent: QWidget
    state: State
    position: int
    # Its table is the one that the step finds.
    before: Project
    # The column whose menu asked for the step.
    column: str | None = None

    @property
    def noun(self) -> Noun:
        return noun_of(self.before)


class Editor(Dialog):
    """A subclass builds its form, calls `start`, and calls `refresh` whenever the form changes."""

    def __init__(self, place: Place, title: str) -> None:
        super().__init__(place.parent, title)
        self.place = place
        self.state = place.state
        self.before = place.before
        self.table = place.before.table
        # None while the form has no result that works.
        self.trial: Trial | None = None
        self.summary = Text(bold=True)
        self.notices = Text(muted=True)
        self.question = QuestionBanner()
        self.preview = LongTableView("The first rows of the result")
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.preview.setMinimumHeight(PREVIEW_HEIGHT)
        self.preview.cells.left_aligned = lambda index: True
        self._unchanged = preview_of(self.table)
        self._previewed: Table | None = None
        self._worker = Worker(self, self.state.tasks, "Trying the step")
        self._accepts_when_ready = False
        self.finished.connect(lambda: self._worker.stop())
        # For what the form itself needs to know.
        self.lookup = Worker(self, self.state.tasks, "Looking at the table")

    def step(self) -> Step:
        """As the form stands. It raises Unfinished, or another InputError."""
        raise NotImplementedError

    def with_roles(self, spec: Spec, trial: Trial) -> Spec:
        """With the new columns put to use, as the form asks."""
        return spec

    def answer(self, answer: Answer) -> None:
        """Settles what a column's cells mean. The project takes it over with the step."""
        self.before = replace(self.before, reading=reading_answered(self.before.reading, answer))
        self.refresh()

    def show_trial(self, trial: Trial) -> None:
        self.summary.show_text(trial.summary)
        self.notices.show_text(" ".join(trial.notices[:MOST_NOTICES]))
        self._show_rows(trial.preview)

    def field(self, name: str, text: str = "", example: str = "") -> QLineEdit:
        """A line of text that the preview follows."""
        made = named(QLineEdit(text, placeholderText=example), name)
        made.textChanged.connect(self.refresh)
        return made

    def look_up(self, find: Callable[[], T], done: Callable[[T], object]) -> None:
        """`find` runs off the GUI thread."""
        self.lookup.run(lambda _: find(), done, self._refuse)

    def start(self, explanation: str, *parts: Part, focus: QWidget | None = None) -> None:
        result = column(self.summary, self.question, self.notices, self.preview)
        result.setStretchFactor(self.preview, 1)
        about = Text(explanation, muted=True)
        self.lay_out(about, *parts, result, action="OK", apply=self._apply, width=WIDTH)
        # The error belongs where the summary would be, not under the preview.
        result.insertWidget(1, self.error)
        self._show_rows(self._unchanged)
        if focus is not None:
            focus.setFocus(Qt.FocusReason.TabFocusReason)
        self.refresh()

    def refresh(self) -> None:
        self.trial = None
        self._accepts_when_ready = False
        try:
            step = self.step()
        except InputError as error:
            self._worker.stop()
            self._refuse(error)
        else:
            self.primary.setEnabled(True)
            self._worker.run(partial(try_step, self.before, step), self._take, self._refuse)

    def _take(self, trial: Trial) -> None:
        self.trial = trial
        self.error.show_text("")
        self.question.hide()
        self.preview.setEnabled(True)
        self.show_trial(trial)
        if self._accepts_when_ready:
            self.primary.click()

    def _refuse(self, error: InputError) -> None:
        is_unfinished = isinstance(error, Unfinished)
        answers = _answers_on_reading(error)
        self.summary.show_text(str(error) if is_unfinished else "")
        self.error.show_text("" if is_unfinished or answers else str(error))
        self.question.hide()
        if answers:
            self.question.ask(str(error), ways_of(answers, self.answer), (), is_question=True)
        self.notices.hide()
        self.primary.setEnabled(False)
        self.preview.setEnabled(is_unfinished)
        self._show_rows(self._unchanged)

    def _show_rows(self, table: Table) -> None:
        if table is not self._previewed:
            self._previewed = table
            rows = RowList(table, table.columns)
            self.preview.cells.fill(rows.headings, len(rows), rows.cells)

    def _apply(self) -> bool:
        if self.trial is None:
            # OK came before the preview did, and only a step that works may be added.
            self._accepts_when_ready = True
            return False
        self.state.edit(partial(self._with_step, self.trial))
        return True

    def _with_step(self, trial: Trial, project: Project) -> Project:
        # A file that the preview has read need not be read again.
        further = {**project.further, **trial.project.further}
        reading = replace(self.before.reading, fills_merged=project.reading.fills_merged)
        project = replace(project, reading=reading, further=further)
        project = with_step_at(project, self.place.position, trial.step)
        return project.with_spec(self.with_roles(project.spec, trial))


def _answers_on_reading(error: InputError) -> list[Answer]:
    """Any other answer is a choice of the analysis, which a step cannot make."""
    answers = error.answers if isinstance(error, Question) else ()
    return [one for one in answers if reading_answered(ReadOptions(), one) != ReadOptions()]
