"""An editor whose forms write a formula, which can also be typed."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtWidgets import QLineEdit, QWidget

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


class FormulaEditor(Editor):
    def __init__(self, place: Place, title: str, forms: Mapping[Form, str], example: str) -> None:
        """`forms` are tried in turn on a formula. Each has its name for the drop-down."""
        super().__init__(place, title)
        self.kind = Choice("Kind", {**forms, TYPED: "A formula that I type"})
        self.formula = named(
            QLineEdit(placeholderText=f"or type one, such as {example}"), "Formula"
        )
        self.inserter = ColumnPicker("Insert a column in the formula", self.table)
        functions = Text(f"Use + − * / ^, and, or, not, and {', '.join(FUNCTIONS)}.", muted=True)
        self._forms = list(forms)
        self._typing_help = boxed(column(base.form(("Insert", self.inserter)), functions))
        # With its parent from the start, so that the forms are not styled again when it gets one.
        self.pages = QWidget(self)
        self.pages.setLayout(column(*self._forms, self._typing_help, spacing=0))
        # Whether the step comes from the text, and not from the form.
        self._is_typed = False
        for form in forms:
            form.changed.connect(self._on_form)
        self.kind.chosen.connect(self._on_kind)
        self.formula.textEdited.connect(self._on_typed)
        self.inserter.chosen.connect(self._insert)

    @property
    def form(self) -> Form | None:
        shown: Form | None = self.kind.value
        return shown

    def begin_with(self, form: Form, formula: str | None) -> QWidget:
        """Shows the formula to edit, or else this form. Gives where the user should start."""
        self._show_form(form)
        if formula is None:
            self._write_formula()
        else:
            self.formula.setText(formula)
            self._is_typed = True
            self._show_form(self._form_for(parse(formula)))
        return self.form.first_gap() if self.form else self.formula

    def formula_text(self) -> str:
        if self.form is not None and not self._is_typed:
            return as_text(self.form.tree())
        if not self.formula.text().strip():
            raise Unfinished("Type the formula.")
        return self.formula.text().strip()

    def _show_form(self, shown: Form | None) -> None:
        self.kind.put(shown)
        for form in self._forms:
            form.setVisible(form is shown)
        self._typing_help.setVisible(shown is TYPED)

    def _on_kind(self, form: Form | None) -> None:
        self._show_form(form)
        if form is not None:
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
                self._show_form(self._form_for(tree))
        self.refresh()

    def _has_columns(self, tree: Node) -> bool:
        return set(columns_in(tree)) <= set(self.table.names)

    def _form_for(self, tree: Node) -> Form | None:
        if not self._has_columns(tree):
            return TYPED
        return next((form for form in self._forms if form.put(tree)), TYPED)

    def _insert(self, name: str) -> None:
        self.inserter.put(None)
        self.formula.setFocus()
        self.formula.insert(as_text(Name(name)))
