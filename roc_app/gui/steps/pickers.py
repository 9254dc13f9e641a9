"""Choosing a column, or ticking several values, among however many there are."""

from collections.abc import Callable, Iterable
from functools import cache

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import MOST_LISTED, Texts
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.gui.column_search import ColumnChoice
from roc_app.gui.steps.worker import Worker
from roc_app.gui.tasks import Tasks
from roc_app.gui.widgets import CLOSE, Text, column, is_enter, named

SEARCH_FROM = 8


class ColumnPicker(ColumnChoice):
    def __init__(self, name: str, table: Table, chosen: str | None = None, none: str = "") -> None:
        """`none` names a first entry that stands for no column."""
        super().__init__(name, characters=14)
        self.set_searchable(True)
        self.offer_columns(table, chosen, none)

    def propose(self, name: str | None) -> None:
        """As if the user had chosen it, unless the user has chosen already."""
        if name is not None and self.value is None:
            self.put(name)
            self.chosen.emit(name)

    def needed(self) -> str:
        if self.value is None:
            raise Unfinished("Choose a column.")
        return str(self.value)


class TickList(QWidget):
    """Texts to tick, with a search. Enter ticks what was typed, which may be a list."""

    changed = Signal()

    def __init__(
        self, name: str, tasks: Tasks, lines: int, *, always_searches: bool = False
    ) -> None:
        super().__init__()
        # In the order in which they were ticked.
        self.ticked: list[str] = []
        self.search = named(QLineEdit(placeholderText="Type to find"), f"Find in {name}")
        self.search.setClearButtonEnabled(True)
        self._always_searches = always_searches
        self.list = named(QListWidget(), name)
        self.list.setUniformItemSizes(True)
        self._line = QSize(0, self.fontMetrics().height() + 6)
        self.list.setFixedHeight(lines * self._line.height() + 2 * self.list.frameWidth())
        self.note = Text(muted=True)
        self.note.hide()
        self._texts: Callable[[], Texts] = lambda: Texts.of([])
        self._worker = Worker(self, tasks, "Listing values")
        self.search.textChanged.connect(self._find)
        self.list.itemChanged.connect(self._on_tick)
        self.setLayout(column(self.search, self.list, self.note, spacing=CLOSE))
        self.search.setVisible(always_searches)

    def offer(self, texts: Callable[[], Texts], ticked: Iterable[str] = ()) -> None:
        """`texts` is called off the GUI thread."""
        self._texts = cache(texts)
        self.ticked = list(ticked)
        self.list.clear()
        with QSignalBlocker(self.search):
            self.search.clear()
        self._find()

    def _find(self) -> None:
        texts = self._texts
        wanted = self.search.text().strip()
        self._worker.run(lambda _: texts().matching(wanted), self._show, self._refuse)

    def _refuse(self, error: InputError) -> None:
        self.note.show_text(str(error))

    def _show(self, found: tuple[list[str], int]) -> None:
        matches, count = found
        wanted = self.search.text().strip()
        is_long = count > SEARCH_FROM
        if not wanted:
            self.search.setVisible(is_long or self._always_searches)
            # In a long list, the ticks would be out of sight.
            in_front = [text for text in self.ticked if is_long or text not in matches]
            matches = list(dict.fromkeys([*in_front[:MOST_LISTED], *matches]))
        self._fill(matches)
        if count > len(matches):
            self.note.show_text(f"Showing {len(matches):,} of {count:,}. Type to find the others.")
        else:
            self.note.show_text("" if matches else "Nothing matches. For a list, press Enter.")

    def _fill(self, texts: list[str]) -> None:
        ticked = set(self.ticked)
        self.list.clear()
        for text in texts:
            item = QListWidgetItem(text)
            item.setCheckState(Qt.CheckState.Checked if text in ticked else Qt.CheckState.Unchecked)
            item.setSizeHint(self._line)
            self.list.addItem(item)
        # With no current row, the list would not show that it has the focus.
        self.list.setCurrentRow(0, QItemSelectionModel.SelectionFlag.NoUpdate)

    def _on_tick(self, item: QListWidgetItem) -> None:
        self._set_ticked(item.text(), item.checkState() == Qt.CheckState.Checked)

    def _set_ticked(self, text: str, is_ticked: bool) -> None:
        self.ticked = [other for other in self.ticked if other != text]
        if is_ticked:
            self.ticked.append(text)
        self.changed.emit()

    def _tick_typed(self, texts: list[str]) -> None:
        self.ticked = list(dict.fromkeys([*self.ticked, *texts]))
        self.search.clear()
        self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        wanted = self.search.text().strip()
        if wanted and is_enter(event):
            texts = self._texts
            self._worker.run(lambda _: texts().named_in(wanted), self._tick_typed, self._refuse)
        else:
            super().keyPressEvent(event)
