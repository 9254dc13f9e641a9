"""A column of controls, each of which shows one value of the figure and changes it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from roc_app.core.figure_edits import Part
from roc_app.core.figure_spec import FigureSpec
from roc_app.errors import InputError
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, CLOSE, Choice, Number, Text, check, literal, problem_text

W = TypeVar("W", bound=QWidget)
LONGEST_TEXT = 300


@dataclass(frozen=True)
class Value:
    """One value of a figure: how to read it, and how to make a figure with another."""

    read: Callable[[FigureSpec], Any]
    write: Callable[[FigureSpec, Any], FigureSpec]


def of_figure(name: str) -> Value:
    return Value(
        lambda figure: getattr(figure, name), lambda figure, new: replace(figure, **{name: new})
    )


def within(group: str, name: str) -> Value:
    """A field of the figure's look or style."""

    def write(figure: FigureSpec, new: object) -> FigureSpec:
        return replace(figure, **{group: replace(getattr(figure, group), **{name: new})})

    return Value(lambda figure: getattr(getattr(figure, group), name), write)


def of_part(part: Part, name: str) -> Value:
    """A field of the part's Edit."""
    return Value(
        lambda figure: getattr(figure.edit_of(part), name),
        lambda figure, new: figure.edited(part, **{name: new}),
    )


class Form(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        # By their labels.
        self.controls: dict[str, QWidget] = {}
        # What Reset puts back.
        self.values: list[Value] = []
        self._showers: list[Callable[[FigureSpec], object]] = []
        self._problem = problem_text()
        self._lines = QFormLayout(self)
        self._lines.setContentsMargins(0, 0, 0, 0)
        self._lines.setVerticalSpacing(CLOSE)
        self._lines.setHorizontalSpacing(APART)
        self._lines.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._lines.addRow(self._problem)

    def refresh(self) -> None:
        figure = self.state.figures.shown
        for show in self._showers:
            show(figure)

    def follow(self, show: Callable[[FigureSpec], object]) -> None:
        """`show` is called whenever the figure may have changed."""
        self._showers.append(show)

    def change(self, value: Value, new: object, gesture: Hashable = None) -> None:
        self._problem.hide()
        try:
            self.state.change_figure(value.write(self.state.figures.kept.current, new), gesture)
        except InputError as error:
            self._problem.show_text(str(error))
            self.refresh()

    def as_reset(self) -> FigureSpec:
        """The figure, with all that this form controls as it was at first."""
        figure = self.state.figures.kept.current
        for value in self.values:
            figure = value.write(figure, value.read(FigureSpec()))
        return figure

    def add(self, label: str, control: W, *, wide: bool = False) -> W:
        """A wide control takes the whole line, and says itself what it is."""
        self.controls[label] = control
        control.setAccessibleName(label)
        if wide:
            self._lines.addRow(control)
        else:
            self._lines.addRow(Text(label, wrap=False), control)
        return control

    def bind(self, value: Value, show: Callable[[Any], object]) -> None:
        self.values.append(value)
        self.follow(lambda figure: show(value.read(figure)))

    def heading(self, text: str) -> None:
        heading = Text(text, bold=True)
        heading.setContentsMargins(0, APART, 0, 0)
        self._lines.addRow(heading)

    def remark(self, text: str) -> None:
        self._lines.addRow(Text(text, muted=True))

    def tick(self, label: str, value: Value) -> None:
        box = self.add(label, check(literal(label), lambda on: self.change(value, on)), wide=True)
        self.bind(value, box.setChecked)

    def choice(self, label: str, value: Value, options: dict[Any, str]) -> Choice:
        choice = self.add(label, Choice(label, options))
        choice.chosen.connect(lambda new: self.change(value, new))
        self.bind(value, choice.put)
        return choice

    def number(
        self, value: Value, number: Number, usual: Callable[[FigureSpec], float] = lambda _: 0
    ) -> Number:
        """While the value is None, the box shows what is `usual`."""
        self.add(number.accessibleName(), number).setMinimumWidth(60)
        number.edited.connect(lambda new: self.change(value, new))
        self.values.append(value)
        self.follow(lambda figure: number.put(value.read(figure) or usual(figure)))
        return number

    def text(self, label: str, value: Value, usual: str) -> None:
        """The figure follows each key."""
        field = self.add(label, TextField(usual))
        field.textEdited.connect(lambda new: self.change(value, new, field.gesture))
        self.bind(value, field.put)

    def entry(self, label: str, value: Value, usual: str) -> None:
        """For a text that means nothing until it is whole."""
        field = self.add(label, TextField(usual))

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                self.change(value, field.text())

        def show(text: str) -> None:
            if not field.isModified():
                field.put(text)

        field.editingFinished.connect(commit)
        self.bind(value, show)


class TextField(QLineEdit):
    """What is typed in one visit to it is one step of undo."""

    def __init__(self, usual: str) -> None:
        super().__init__(placeholderText=usual, maxLength=LONGEST_TEXT)
        self.gesture = object()
        self.editingFinished.connect(self._end_gesture)

    def put(self, text: str) -> None:
        if text != self.text():
            self.setText(text)

    def _end_gesture(self) -> None:
        self.gesture = object()
