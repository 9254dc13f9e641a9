"""Finding columns by their names and variable labels."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from roc_app.data.table import Column, Table
from roc_app.data.words import fold
from roc_app.gui.widgets import Choice, is_enter

# With more columns than this, the left panel offers to search them.
SEARCH_FROM = 12
# Each key that is typed looks through every name again.
_folded = lru_cache(maxsize=1 << 17)(fold)
# One editor has many drop-downs of the same columns.
_entries: WeakKeyDictionary[Table, dict[str, str]] = WeakKeyDictionary()


def label_of(column: Column) -> str:
    """Empty where it only repeats the name."""
    return "" if column.description.casefold() == column.name.casefold() else column.description


def labelled(column: Column) -> str:
    """Its name, with its variable label where it has one."""
    label = label_of(column)
    return f"{column.name} – {label}" if label else column.name


def _has_words(text: str, words: Sequence[str]) -> bool:
    folded = _folded(text)
    return all(word in folded for word in words)


def columns_matching(columns: Sequence[Column], typed: str) -> Sequence[Column]:
    """Those that have every word, in any order."""
    words = fold(typed).split()
    return [c for c in columns if _has_words(labelled(c), words)] if words else columns


def _entries_of(table: Table) -> dict[str, str]:
    if table not in _entries:
        _entries[table] = {column.name: labelled(column) for column in table.columns}
    return _entries[table]


class ColumnChoice(Choice):
    """A drop-down of columns with their labels."""

    def __init__(self, name: str, characters: int = 8) -> None:
        super().__init__(name, characters=characters)
        self.setPlaceholderText("Choose a column…")
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        self.activated.connect(self._show_choice)
        self._columns: Sequence[Column] = ()

    def set_searchable(self, is_searchable: bool) -> None:
        """Typing in it then searches the names and the labels."""
        if not is_searchable:
            self.setEditable(False)
        elif not self.isEditable():
            field = QLineEdit(placeholderText=self.placeholderText())
            self.setLineEdit(field)
            completer = QCompleter(self.model(), field)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self.setCompleter(completer)
            field.editingFinished.connect(self._show_choice)

    def offer_columns(self, table: Table, chosen: str | None, none: str = "") -> None:
        """`none` names a first entry that stands for no column."""
        if table.columns is not self._columns:
            self._columns = table.columns
            first: dict[str | None, str] = {None: none} if none else {}
            self.offer(first | _entries_of(table))
        self.put(chosen)

    def put(self, value: object) -> None:
        super().put(value)
        self._show_choice()

    def _show_choice(self) -> None:
        """A search that was given up leaves the choice as it was."""
        if field := self.lineEdit():
            field.setText(self.itemText(self.currentIndex()))
            field.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An Enter that ends a search must not also press OK for the old choice."""
        if is_enter(event) and self._is_searching():
            self._take_best_match()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab ends a search as Enter does."""
        if self._is_searching():
            self._take_best_match()
        return super().focusNextPrevChild(forwards)

    def _is_searching(self) -> bool:
        return self.isEditable() and self.currentText() != self.itemText(self.currentIndex())

    def _take_best_match(self) -> None:
        typed = self.currentText()
        for way in (Qt.MatchFlag.MatchFixedString, Qt.MatchFlag.MatchContains):
            if typed and (position := self.findText(typed, way)) >= 0:
                self.setCurrentIndex(position)
                self.activated.emit(position)
                break
        if (completer := self.completer()) and (popup := completer.popup()):
            popup.hide()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        field = self.lineEdit()
        if field and event.reason() != Qt.FocusReason.PopupFocusReason:
            # After the click that gave the focus, so that typing starts a new search.
            QTimer.singleShot(0, field, field.selectAll)
