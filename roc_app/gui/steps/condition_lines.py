"""Lines of a column, a comparison and a value, of which all or any must hold."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QToolButton, QWidget

from roc_app.core.steps.editing.conditions import (
    Comparison,
    Condition,
    Conditions,
    conditions_in,
    typed_date,
    typed_number,
)
from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import Holds, example_of, values_of, what_it_holds
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Node, Word
from roc_app.data.table import Table
from roc_app.gui.icons import icon
from roc_app.gui.steps.fitted_area import FittedArea
from roc_app.gui.steps.forms import Form
from roc_app.gui.steps.pickers import ColumnPicker, TickList
from roc_app.gui.tasks import Tasks
from roc_app.gui.widgets import Choice, boxed, button, column, named, row

MOST_LINES = 12
_FOR_NUMBERS = {
    Comparison.AT_LEAST: "is at least",
    Comparison.ABOVE: "is more than",
    Comparison.AT_MOST: "is at most",
    Comparison.BELOW: "is less than",
    Comparison.EQUAL: "equals",
    Comparison.UNEQUAL: "does not equal",
}
_FOR_DATES = {
    Comparison.AT_LEAST: "is on or after",
    Comparison.ABOVE: "is after",
    Comparison.AT_MOST: "is on or before",
    Comparison.BELOW: "is before",
    Comparison.EQUAL: "is on",
    Comparison.UNEQUAL: "is not on",
}
_FOR_WORDS = {Comparison.AMONG: "is one of", Comparison.NOT_AMONG: "is none of"}
_FOR_ALL = {Comparison.MISSING: "is missing", Comparison.PRESENT: "is not missing"}
_OFFERED = {
    Holds.NUMBERS: _FOR_NUMBERS | _FOR_WORDS | _FOR_ALL,
    Holds.CODES: _FOR_WORDS | _FOR_NUMBERS | _FOR_ALL,
    Holds.WORDS: _FOR_WORDS | _FOR_ALL,
    Holds.DATES: _FOR_DATES | _FOR_ALL,
}


class ConditionLine(QWidget):
    changed = Signal()

    def __init__(self, table: Table, tasks: Tasks) -> None:
        super().__init__()
        self._table = table
        self._holds = Holds.NUMBERS
        self.column = ColumnPicker("Column", table)
        self.comparison = Choice("Comparison", _OFFERED[self._holds], 12)
        self.limit = named(QLineEdit(), "Value")
        self.words = TickList("Values", tasks, 3)
        self.words.hide()
        self.remove = named(QToolButton(), "Remove this condition")
        self.remove.setIcon(icon("close"))
        value = boxed(column(self.limit, self.words, spacing=0))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for position, part in enumerate((self.column, self.comparison, value, self.remove)):
            grid.addWidget(part, 0, position, Qt.AlignmentFlag.AlignTop)
        for position in (0, 2):
            grid.setColumnMinimumWidth(position, 200)
            grid.setColumnStretch(position, 1)
        self.column.chosen.connect(self._on_column)
        self.comparison.chosen.connect(self._on_comparison)
        self.limit.textEdited.connect(self.changed)
        self.words.changed.connect(self.changed)

    def condition(self) -> Condition:
        name = self.column.needed()
        comparison = self.comparison.value
        if comparison.takes_words:
            if not self.words.ticked:
                raise Unfinished(f"Tick one or more values of “{name}”.")
            return Condition(name, comparison, words=tuple(self.words.ticked))
        if not comparison.takes_limit:
            return Condition(name, comparison)
        if not self.limit.text().strip():
            raise Unfinished(f"Type the value to compare “{name}” with.")
        read = typed_date if self._holds is Holds.DATES else typed_number
        return Condition(name, comparison, read(self.limit.text()))

    def put_column(self, name: str) -> None:
        chosen = self._table.column(name)
        self._holds = what_it_holds(chosen)
        self.column.put(name)
        self.comparison.offer(_OFFERED[self._holds])
        self.limit.setPlaceholderText(f"such as {example_of(chosen)}")
        self._show_value(())

    def put(self, condition: Condition) -> None:
        self.put_column(condition.column)
        if condition.comparison not in self.comparison.values:
            self.comparison.offer(_OFFERED[Holds.NUMBERS])
        self.comparison.put(condition.comparison)
        if (limit := condition.limit) is not None:
            self.limit.setText(limit.text if isinstance(limit, Word) else as_text(limit))
        self._show_value(condition.words)

    def _on_column(self, name: str) -> None:
        self.put_column(name)
        self.changed.emit()

    def _on_comparison(self) -> None:
        self._show_value(tuple(self.words.ticked))
        self.changed.emit()

    def _show_value(self, ticked: tuple[str, ...]) -> None:
        comparison = self.comparison.value
        self.limit.setVisible(comparison.takes_limit)
        self.words.setVisible(comparison.takes_words)
        self.words.ticked = list(ticked)
        if comparison.takes_words and self.column.value is not None:
            self.words.offer(partial(values_of, self._table, self.column.value), ticked)


class ConditionsForm(Form):
    def __init__(self, table: Table, tasks: Tasks, first: str | None, lines: int = 1) -> None:
        super().__init__()
        self._table = table
        self._tasks = tasks
        self._fewest_lines = lines
        self.lines: list[ConditionLine] = []
        joiners = {"and": "All of these must hold (and)", "or": "Any of these is enough (or)"}
        self.joiner = Choice("How the conditions combine", joiners, 24)
        self.joiner.chosen.connect(self.changed)
        self.add = button("+ Add a condition", self._on_add, "link")
        self._stack = column()
        self._area = FittedArea(self._stack)
        self.setLayout(column(row(self.joiner, None), self._area, row(self.add, None)))
        self._set_count(lines)
        if first is not None:
            self.lines[0].put_column(first)

    def tree(self) -> Node:
        return Conditions(tuple(line.condition() for line in self.lines), self.joiner.value).tree()

    def put(self, tree: Node) -> bool:
        conditions = conditions_in(tree)
        if conditions is None or not self._fewest_lines <= len(conditions.lines) <= MOST_LINES:
            return False
        self._set_count(len(conditions.lines))
        self.joiner.put(conditions.joiner)
        for line, condition in zip(self.lines, conditions.lines, strict=True):
            line.put(condition)
        return True

    def first_gap(self) -> QWidget:
        line = self.lines[0]
        if line.column.value is None:
            return line.column
        return line.limit if line.comparison.value.takes_limit else line.words.list

    def _set_count(self, count: int) -> None:
        while len(self.lines) > count:
            self._drop(self.lines[-1])
        while len(self.lines) < count:
            line = ConditionLine(self._table, self._tasks)
            line.changed.connect(self.changed)
            line.remove.clicked.connect(partial(self._on_remove, line))
            self._stack.addWidget(line)
            self.lines.append(line)
        self.joiner.setVisible(count > 1)
        self.add.setEnabled(count < MOST_LINES)
        for line in self.lines:
            line.remove.setVisible(count > 1)

    def _drop(self, line: ConditionLine) -> None:
        self.lines.remove(line)
        line.hide()
        line.deleteLater()

    def _on_add(self) -> None:
        self._set_count(len(self.lines) + 1)
        self.lines[-1].column.setFocus()
        # Once the layout has made room for it.
        QTimer.singleShot(30, self, self._scroll_to_end)
        self.changed.emit()

    def _scroll_to_end(self) -> None:
        self._area.ensureWidgetVisible(self.lines[-1])

    def _on_remove(self, line: ConditionLine) -> None:
        self._drop(line)
        self._set_count(len(self.lines))
        self.changed.emit()
