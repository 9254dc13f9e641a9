"""The question on top, the table under it, and the steps on the right."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from roc_app.core.formats import elide
from roc_app.errors import InputError
from roc_app.gui.data_page.banner import QuestionBanner, Way, ways_of
from roc_app.gui.data_page.raw_cells import RawCells
from roc_app.gui.data_page.table import DataTable
from roc_app.gui.data_page.ways import answers_to, other_ways, way_back
from roc_app.gui.dialogs.reading import ask_reading
from roc_app.gui.state import State
from roc_app.gui.state.opening import FileQuestion
from roc_app.gui.steps import StepsPanel
from roc_app.gui.widgets import boxed, column, row


class DataPage(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.banner = QuestionBanner()
        self.steps = StepsPanel(state)
        self.table = DataTable(state, self.steps)
        self.raw = RawCells(state.tasks)
        self.middle = QStackedWidget()
        self.middle.addWidget(self.table)
        self.middle.addWidget(self.raw)
        self._side = boxed(column(self.steps), "side")
        self._asked: InputError | None = None
        left = column(self.banner, self.middle, spacing=0)
        left.setStretchFactor(self.middle, 1)
        layout = row(left, self._side, spacing=0)
        layout.setStretchFactor(left, 1)
        self.setLayout(layout)
        state.pages.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        asking = self.state.opening.asking
        problem = asking.question if asking else self.state.problem
        self._side.setVisible(asking is None)
        self._show_cells(asking)
        if problem is self._asked:
            return
        self._asked = problem
        if asking:
            self._ask_about_file(asking)
        elif problem:
            self._ask(problem)
        else:
            self.banner.hide()

    def _ask(self, problem: InputError) -> None:
        state = self.state
        assert state.latest is not None
        broken = state.latest.broken_step
        error = str(problem) if broken is None else f"Step {broken + 1} does not work. {problem}"
        self.banner.ask(
            state.question or error,
            self._while_current(answers_to(problem, state, self)),
            [*self._while_current(other_ways(problem, state, self.steps)), *way_back(state)],
            is_question=state.question is not None,
        )

    def _while_current(self, ways: list[Way]) -> list[Way]:
        return [Way(way.label, partial(self.state.take_up, way.take)) for way in ways]

    def _ask_about_file(self, asking: FileQuestion) -> None:
        opening = self.state.opening
        project = self.state.project
        by_hand = partial(ask_reading, self, asking.question, asking.options, asking.retry)
        leave = f"Go back to “{elide(project.table.name, 40)}”" if project else "Cancel"
        self.banner.ask(
            str(asking.question),
            ways_of(asking.question.answers, opening.answer),
            [Way("Choose how to read it…", by_hand), Way(leave, opening.stop_asking)],
            is_question=True,
        )

    def _show_cells(self, asking: FileQuestion | None) -> None:
        """Where the file could not be read as asked, the table at hand is not the one meant."""
        latest = self.state.latest
        unread = latest.project if latest and latest.is_unread else None
        if asking:
            self.raw.show_file(asking.source, asking.options)
        elif unread and unread.data.readable:
            self.raw.show_file(unread.data.readable, unread.reading)
        else:
            self.raw.forget()
            self.middle.setCurrentWidget(self.table)
            return
        self.middle.setCurrentWidget(self.raw)
