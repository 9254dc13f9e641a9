"""A control for each of a calculator's fields, with room for its error under it."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QWidget

from roc_app.calculators.calculator import Calculator
from roc_app.calculators.fields import Field
from roc_app.command.given import Given
from roc_app.core.kinds import Switch
from roc_app.data.words import upper_first
from roc_app.errors import InputError
from roc_app.gui.dialogs.base import form
from roc_app.gui.widgets import Choice, boxed, named, problem_text, row, tip
from roc_app.stats.terms import Terms

Control = QLineEdit | QCheckBox | Choice


class Form(QWidget):
    edited = Signal()

    def __init__(self, calculator: Calculator, placed: Mapping[Field, QLineEdit] = {}) -> None:
        """`placed` has the boxes that stand elsewhere. Their errors come at the top."""
        super().__init__()
        self.calculator = calculator
        self.controls: dict[Field, list[Control]] = {}
        self.general_error = problem_text()
        self.errors = {}
        self._labels: dict[Field, QLabel] = {}
        lines = form()
        lines.addRow(self.general_error)
        for field in calculator.fields:
            if field in placed:
                self.controls[field] = [placed[field]]
                placed[field].textChanged.connect(self.edited)
            elif field.label:
                controls = self.controls[field] = self._controls_for(field)
                line = boxed(row(*controls))
                line.setToolTip(tip(upper_first(field.help)))
                if isinstance(field.kind, Switch):
                    lines.addRow(line)
                else:
                    self._labels[field] = QLabel()
                    lines.addRow(self._labels[field], line)
                self.errors[field.name] = problem_text()
                lines.addRow(self.errors[field.name])
        self.setLayout(lines)

    def _controls_for(self, field: Field) -> list[Control]:
        if isinstance(field.kind, Switch):
            tick = QCheckBox()
            tick.toggled.connect(self.edited)
            return [tick]
        if field.choices:
            choice = Choice("", dict(field.choices))
            choice.chosen.connect(self.edited)
            return [choice]
        boxes: list[Control] = []
        for example in field.examples:
            box = QLineEdit(example or field.default, placeholderText=field.default)
            box.setAccessibleDescription(field.help)
            box.textChanged.connect(self.edited)
            boxes.append(box)
        return boxes

    def reword(self, terms: Terms) -> None:
        """Gives each control its label."""
        for field, controls in self.controls.items():
            label = terms.say(field.label)
            if field in self._labels:
                self._labels[field].setText(label)
            for place, control in enumerate(controls, 1):
                named(control, f"{label}, {place}" if field.repeats else label)
                if isinstance(control, QCheckBox):
                    control.setText(label)

    def given(self) -> Given:
        """A field that another excludes is disabled, and left out."""
        typed = {
            field: [text for control in controls for text in _texts(control)]
            for field, controls in self.controls.items()
        }
        excluded = {name for field, texts in typed.items() if texts for name in field.excludes}
        for field, controls in self.controls.items():
            for control in controls:
                control.setEnabled(field.name not in excluded)
        return {f: texts for f, texts in typed.items() if texts and f.name not in excluded}

    def put(self, texts: Mapping[str, Sequence[str]]) -> None:
        """By the field's name, as one edit."""
        with QSignalBlocker(self):
            for field, controls in self.controls.items():
                if field.name in texts:
                    _put(controls, texts[field.name])
        self.edited.emit()

    def holds(self, texts: Mapping[str, Sequence[str]]) -> bool:
        given = {field.name: typed for field, typed in self.given().items()}
        return all(given.get(name, []) == wanted for name, wanted in texts.items())

    def show_error(self, error: InputError | None) -> None:
        for text in (self.general_error, *self.errors.values()):
            text.show_text("")
        if error is not None:
            self.errors.get(error.choice or "", self.general_error).show_text(str(error))


def _texts(control: Control) -> list[str]:
    if isinstance(control, QCheckBox):
        return [""] if control.isChecked() else []
    text = control.value if isinstance(control, Choice) else control.text().strip()
    return [text] if text else []


def _put(controls: list[Control], texts: Sequence[str]) -> None:
    for place, control in enumerate(controls):
        if isinstance(control, QCheckBox):
            control.setChecked(bool(texts))
        elif isinstance(control, Choice):
            control.put(texts[place])
        else:
            control.setText(texts[place] if texts else "")
