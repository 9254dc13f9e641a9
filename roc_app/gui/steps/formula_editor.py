"""An editor whose forms write a formula, which can also be typed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.formulas.parser import parse
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import FUNCTIONS, Name, Node, columns_in
from roc_app.errors import InputError
from roc_app.gui.dialogs import base
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.forms import Form
from roc_app.gui.steps.pickers import ColumnPicker
from roc_app.gui.widgets import Choice, Text, boxed, column, named

# Stands among the forms for a formula that fits none of them.
TYPED = None


@dataclass(frozen=True, eq=False)
class FormKind:
    # In the drop-down.
    name: str
    # Called when the form is first needed, as each of its drop-downs lists every column.
    build: Callable[[], Form]


class FormulaEditor(Editor):
    def __init__(self, place: Place, title: str, kinds: Iterable[FormKind], example: str) -> None:
        """`kinds` are tried in turn on a formula."""
        super().__init__(place, title)
        self._kinds = list(kinds)
        names = {kind: kind.name for kind in self._kinds}
        self.kind = Choice("Kind", {**names, TYPED: "A formula that I type"})
        self.formula = named(
            QLineEdit(placeholderText=f"or type one, such as {example}"), "Formula"
        )
        self.inserter = ColumnPicker("Insert a column in the formula", self.table)
        functions = Text(f"Use + − * / ^, and, or, not, and {', '.join(FUNCTIONS)}.", muted=True)
        self._forms: dict[FormKind, Form] = {}
        self._typing_help = boxed(column(base.form(("Insert", self.inserter)), functions))
        # With its parent from the start, so that the forms are not styled again when it gets one.
        self.pages = QWidget(self)
        self._stack = column(self._typing_help, spacing=0)
        self.pages.setLayout(self._stack)
        # Spare height goes to the preview.
        self.pages.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        # Whether the step comes from the text, and not from the form.
        self._is_typed = False
        self.kind.chosen.connect(self._on_kind)
        self.formula.textEdited.connect(self._on_typed)
        self.inserter.chosen.connect(self._insert)

    @property
    def form(self) -> Form | None:
        return self._forms.get(self.kind.value)

    def form_of(self, kind: FormKind) -> Form:
        if kind not in self._forms:
            form = self._forms[kind] = kind.build()
            form.hide()
            form.changed.connect(self._on_form)
            self._stack.addWidget(form)
        return self._forms[kind]

    def begin_with(self, kind: FormKind, formula: str | None) -> QWidget:
        """Shows the formula to edit, or else this form. Gives where the user should start."""
        if formula is None:
            self._show_form(kind)
            self._write_formula()
        else:
            self.formula.setText(formula)
            self._is_typed = True
            self._show_form(self._kind_for(parse(formula)))
        return self.form.first_gap() if self.form else self.formula

    def formula_text(self) -> str:
        if self.form is not None and not self._is_typed:
            return as_text(self.form.tree())
        if not self.formula.text().strip():
            raise Unfinished("Type the formula.")
        return self.formula.text().strip()

    def _show_form(self, kind: FormKind | None) -> None:
        self.kind.put(kind)
        shown = self.form_of(kind) if kind else None
        for form in self._forms.values():
            form.setVisible(form is shown)
        self._typing_help.setVisible(kind is TYPED)

    def _on_kind(self, kind: FormKind | None) -> None:
        self._show_form(kind)
        if kind is not TYPED:
            self._write_formula()
        self.refresh()

    def _on_form(self) -> None:
        self._write_formula()
        self.refresh()

    def _write_formula(self) -> None:
        self._is_typed = False
        self.formula.clear()
        # The preview says what is still wrong with the form.
        with suppress(InputError):
            self.formula.setText(self.formula_text())
            self.formula.setCursorPosition(0)

    def _on_typed(self) -> None:
        self._is_typed = True
        # The form stays as it is while the formula is half typed.
        with suppress(InputError):
            tree = parse(self.formula.text())
            if self._has_columns(tree) and not isinstance(tree, Name):
                self._show_form(self._kind_for(tree))
        self.refresh()

    def _has_columns(self, tree: Node) -> bool:
        return set(columns_in(tree)) <= set(self.table.names)

    def _kind_for(self, tree: Node) -> FormKind | None:
        if not self._has_columns(tree):
            return TYPED
        return next((kind for kind in self._kinds if self.form_of(kind).put(tree)), TYPED)

    def _insert(self, name: str) -> None:
        self.inserter.put(None)
        self.formula.setFocus()
        self.formula.insert(as_text(Name(name)))
