"""Choosing a column, or ticking several values, among however many there are."""

from collections.abc import Callable, Iterable
from functools import cache

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListWidget, QListWidgetItem, QWidget

from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import Texts
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.gui.steps.worker import Worker
from roc_app.gui.tasks import Tasks
from roc_app.gui.widgets import Choice, Text, column, named

SEARCH_FROM = 8


class ColumnPicker(Choice):
    """A drop-down of columns with their labels. Typing in it searches both."""

    def __init__(self, name: str, table: Table, chosen: str | None = None) -> None:
        super().__init__(name, characters=14)
        self._field = QLineEdit(placeholderText="Choose a column")
        self.setLineEdit(self._field)
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        completer = QCompleter(self.model(), self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        self._field.editingFinished.connect(self._show_choice)
        self.activated.connect(self._show_choice)
        self.offer_columns(table, chosen)

    def offer_columns(self, table: Table, chosen: str | None) -> None:
        self.offer(
            {
                one.name: f"{one.name} – {one.description}" if one.description else one.name
                for one in table.columns
            }
        )
        self.put(chosen)

    def put(self, value: object) -> None:
        super().put(value)
        self._show_choice()

    def needed(self) -> str:
        if self.value is None:
            raise Unfinished("Choose a column.")
        return str(self.value)

    def _show_choice(self) -> None:
        """A search that was given up leaves the choice as it was."""
        self._field.setText(self.itemText(self.currentIndex()))
        self._field.setCursorPosition(0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            # After the click that gave the focus, so that typing starts a new search.
            QTimer.singleShot(0, self._field, self._field.selectAll)


class TickList(QWidget):
    """Texts to tick, with a search. Enter in the search ticks the first match."""

    changed = Signal()

    def __init__(self, name: str, tasks: Tasks, lines: int = 5) -> None:
        super().__init__()
        # In the order in which they were ticked.
        self.ticked: list[str] = []
        self.search = named(QLineEdit(placeholderText="Type to find"), f"Find in {name}")
        self.search.setClearButtonEnabled(True)
        self.search.hide()
        self.list = named(QListWidget(), name)
        self.list.setUniformItemSizes(True)
        self.list.setFixedHeight(lines * (self.fontMetrics().height() + 4) + 4)
        self.note = Text(muted=True)
        self.note.hide()
        self._texts: Callable[[], Texts] = lambda: Texts.of([])
        self._worker = Worker(self, tasks, "Listing values")
        # What was searched for when Enter was pressed, while its matches are awaited.
        self._entered: str | None = None
        self.search.textChanged.connect(self._find)
        self.list.itemChanged.connect(self._on_tick)
        self.setLayout(column(self.search, self.list, self.note, spacing=3))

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
        if self._entered == wanted and matches:
            self._entered = None
            self._set_ticked(matches[0], True)
            self.search.clear()
            return
        is_long = count > SEARCH_FROM
        if not wanted:
            self.search.setVisible(is_long)
            # In a long list, the ticks would be out of sight.
            in_front = [text for text in self.ticked if is_long or text not in matches]
            matches = list(dict.fromkeys([*in_front, *matches]))
        self._fill(matches)
        if count > len(matches):
            self.note.show_text(f"Showing {len(matches):,} of {count:,}. Type to find the others.")
        else:
            self.note.show_text("" if matches else "Nothing matches.")

    def _fill(self, texts: list[str]) -> None:
        ticked = set(self.ticked)
        self.list.clear()
        for text in texts:
            item = QListWidgetItem(text)
            item.setCheckState(Qt.CheckState.Checked if text in ticked else Qt.CheckState.Unchecked)
            self.list.addItem(item)

    def _on_tick(self, item: QListWidgetItem) -> None:
        self._set_ticked(item.text(), item.checkState() == Qt.CheckState.Checked)

    def _set_ticked(self, text: str, is_ticked: bool) -> None:
        self.ticked = [other for other in self.ticked if other != text]
        if is_ticked:
            self.ticked.append(text)
        self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        wanted = self.search.text().strip()
        if wanted and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._entered = wanted
            self._find()
        else:
            super().keyPressEvent(event)
