"""Works out the facts of the columns that are on screen, on a worker."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from roc_app.data.table import Column, Table
from roc_app.gui.data_page.facts import ColumnFacts, facts_of
from roc_app.gui.tasks import Tasks
from roc_app.progress import Progress

SLOT = "describing"
# One task reads about this many cells, so a long table's headings fill in one by one.
BATCH_CELLS = 500_000


class Describer(QObject):
    arrived = Signal()

    def __init__(
        self, tasks: Tasks, on_screen: Callable[[], list[Column]], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._on_screen = on_screen
        self._table: Table | None = None
        self._known: dict[Column, ColumnFacts] = {}
        self._is_stopped = False
        # Facts are asked for while painting, which is no time to start a task.
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._start)

    def use(self, table: Table) -> None:
        if table is not self._table:
            self._tasks.drop(SLOT)
            self._table = table
            self._known = {}
            self._is_stopped = False

    def facts(self, column: Column) -> ColumnFacts | None:
        if column not in self._known:
            self._soon.start()
        return self._known.get(column)

    def _start(self) -> None:
        table = self._table
        if table is None or self._is_stopped or SLOT in self._tasks.running:
            return
        unknown = [column for column in self._on_screen() if column not in self._known]
        if batch := unknown[: max(BATCH_CELLS // max(len(table), 1), 1)]:
            work = partial(_describe, table, batch)
            self._tasks.start(SLOT, "Describing columns", work, self._take, on_cancel=self._stop)

    def _take(self, facts: dict[Column, ColumnFacts]) -> None:
        self._known |= facts
        self.arrived.emit()
        self._start()

    def _stop(self) -> None:
        self._is_stopped = True


def _describe(table: Table, columns: list[Column], progress: Progress) -> dict[Column, ColumnFacts]:
    return {column: facts_of(table, column) for column in columns}
