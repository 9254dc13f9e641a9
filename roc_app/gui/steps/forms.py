"""Forms that build a formula by pointing and clicking, and recognise one that they could build."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from roc_app.core.steps.editing.conditions import typed_number
from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import example_of
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Call, Name, Node, Number, Operation
from roc_app.data.table import Table
from roc_app.gui.steps.pickers import ColumnPicker
from roc_app.gui.widgets import APART, CLOSE, Choice, Text, column, named, row

MOST_EDGES = 7
_LOGARITHMS = {
    "ln": "Natural logarithm",
    "log10": "Logarithm to base 10",
    "log2": "Logarithm to base 2",
}


class Form(QWidget):
    # Only for the user's changes.
    changed = Signal()

    def tree(self) -> Node:
        """It raises Unfinished, or another InputError."""
        raise NotImplementedError

    def put(self, tree: Node) -> bool:
        """Shows the formula if it has this form, and tells whether it has."""
        raise NotImplementedError

    def first_gap(self) -> QWidget:
        """Where the user should start."""
        raise NotImplementedError

    def picker(self, name: str, table: Table, chosen: str | None = None) -> ColumnPicker:
        made = ColumnPicker(name, table, chosen)
        made.chosen.connect(self.changed)
        return made


class PairForm(Form):
    """One column divided by another, or less another."""

    def __init__(self, table: Table, first: str | None, operator: str, in_words: str) -> None:
        super().__init__()
        self._operator = operator
        self.left = self.picker("First column", table, first)
        self.right = self.picker("Second column", table)
        line = row(self.left, in_words, self.right, spacing=APART)
        line.setStretchFactor(self.left, 1)
        line.setStretchFactor(self.right, 1)
        self.setLayout(line)

    def tree(self) -> Node:
        if self.left.value is None or self.right.value is None:
            raise Unfinished("Choose the two columns.")
        return Operation(self._operator, Name(self.left.value), Name(self.right.value))

    def put(self, tree: Node) -> bool:
        match tree:
            case Operation(self._operator, Name(left), Name(right)):
                self.left.put(left)
                self.right.put(right)
                return True
        return False

    def first_gap(self) -> QWidget:
        return self.left if self.left.value is None else self.right


class LogarithmForm(Form):
    def __init__(self, table: Table, first: str | None) -> None:
        super().__init__()
        self.base = Choice("Kind of logarithm", _LOGARITHMS, 18)
        self.base.chosen.connect(self.changed)
        self.column = self.picker("Column", table, first)
        line = row(self.base, "of", self.column, spacing=APART)
        line.setStretchFactor(self.column, 1)
        self.setLayout(line)

    def tree(self) -> Node:
        return Call(self.base.value, (Name(self.column.needed()),))

    def put(self, tree: Node) -> bool:
        match tree:
            case Call("log" | "ln" | "log10" | "log2" as function, (Name(name),)):
                self.base.put("ln" if function == "log" else function)
                self.column.put(name)
                return True
        return False

    def first_gap(self) -> QWidget:
        return self.column


class BandsForm(Form):
    def __init__(self, table: Table, first: str | None) -> None:
        super().__init__()
        self._table = table
        self.column = self.picker("Column", table, first)
        self.edges = [named(QLineEdit(), f"Edge {n}") for n in range(1, MOST_EDGES + 1)]
        for edge in self.edges:
            edge.setFixedWidth(self.fontMetrics().horizontalAdvance("0000.00") + 2 * APART)
            edge.textEdited.connect(self.changed)
        self.changed.connect(self._show_edges)
        self.setLayout(
            column(
                self.column,
                row("A new band starts at", *self.edges, None, spacing=CLOSE),
                Text("A value on an edge goes in the higher band.", muted=True),
            )
        )
        self._show_edges()

    def _show_edges(self) -> None:
        """There is always an empty box for one more."""
        filled = [position for position, edge in enumerate(self.edges) if edge.text()]
        for position, edge in enumerate(self.edges):
            edge.setVisible(position <= max(filled, default=0) + 1)
        if self.column.value is not None:
            self.edges[0].setPlaceholderText(example_of(self._table.column(self.column.value)))

    def tree(self) -> Node:
        name = self.column.needed()
        edges = {typed_number(edge.text()) for edge in self.edges if edge.text().strip()}
        if not edges:
            raise Unfinished("Type the value at which each band starts.")
        return Call("bands", (Name(name), *sorted(edges, key=lambda edge: edge.value)))

    def put(self, tree: Node) -> bool:
        match tree:
            case Call("bands", (Name(name), *edges)) if len(edges) <= MOST_EDGES:
                if not all(isinstance(edge, Number) for edge in edges):
                    return False
                self.column.put(name)
                for position, field in enumerate(self.edges):
                    field.setText(as_text(edges[position]) if position < len(edges) else "")
                self._show_edges()
                return True
        return False

    def first_gap(self) -> QWidget:
        return self.column if self.column.value is None else self.edges[0]
