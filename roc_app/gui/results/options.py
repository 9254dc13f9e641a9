"""A control for each option that has a label, at the head of the section that it changes."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from roc_app.core.feature import Tab
from roc_app.core.formats import short_percent
from roc_app.core.kinds import (
    ColumnName,
    ModalityName,
    OneOf,
    Real,
    ScoreName,
    Share,
    ShareRange,
    Switch,
    Thresholds,
    WholeBetween,
)
from roc_app.core.options import Option
from roc_app.data.words import upper_first
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.gui.flow import FlowLayout
from roc_app.gui.state import State
from roc_app.gui.widgets import (
    APART,
    AROUND,
    CLOSE,
    Choice,
    Number,
    boxed,
    check,
    named,
    problem_text,
    row,
    tip,
)
from roc_app.stats.terms import Terms


class Control(QWidget):
    """A tick that turns an option on. Its subclasses add fields for a value beside it."""

    def __init__(self, state: State, option: Option[Any], *fields: QWidget | str) -> None:
        super().__init__()
        self.state = state
        self.option = option
        self.tick = check("", self.apply)
        state.follow_terms(self._reword)
        self.fields = boxed(row(*fields, spacing=APART))
        self.setLayout(row(self.tick, self.fields, None, spacing=APART))

    def _reword(self, terms: Terms) -> None:
        help = terms.say(self.option.help)
        self.tick.setText(terms.say(self.option.label))
        self.tick.setToolTip(tip(upper_first(help)))

    def value(self) -> Any:
        return True

    def put(self, value: Any) -> None:
        """Shows the value of an option that is on."""

    def apply(self, _edited: object) -> None:
        value = self.value() if self.tick.isChecked() else self.option.off
        self.state.change(self.option.set_in(self.state.spec, value))

    def refresh(self) -> None:
        value = self.state.spec.get(self.option)
        is_on = not self.option.is_off(value)
        self.tick.setChecked(is_on)
        self.fields.setEnabled(is_on)
        if is_on:
            self.put(value)


def _percent(name: str, value: float, high: float = 100) -> Number:
    box = Number(name, 0, high, decimals=1, suffix="%", step=5)
    box.put(value)
    box.setFixedWidth(9 * box.fontMetrics().horizontalAdvance("0") + CLOSE)
    return box


class _NumberControl(Control):
    def __init__(self, state: State, option: Option[Any]) -> None:
        kind = option.kind
        if not isinstance(kind, Share):
            box = Number("", -1e6, 1e6, decimals=3, step=1)
        elif kind.in_percent:
            box = _percent("", kind.start)
        else:
            box = Number("", 0.001, 0.999, decimals=3, step=0.01)
            box.put(kind.start)
        super().__init__(state, option, box)
        self.box = box
        box.edited.connect(self.apply)
        state.follow_terms(self._name_box)

    def _name_box(self, terms: Terms) -> None:
        self.box.setAccessibleName(terms.say(self.option.label))

    def value(self) -> float:
        return self.box.number

    def put(self, value: float) -> None:
        self.box.put(value)


class _RangeControl(Control):
    def __init__(self, state: State, option: Option[Any]) -> None:
        assert isinstance(option.kind, ShareRange)
        low = _percent("", option.kind.start[0], 99.9)
        high = _percent("", option.kind.start[1])
        super().__init__(state, option, low, "to", high)
        self.low = low
        self.high = high
        low.edited.connect(self.apply)
        high.edited.connect(self.apply)
        state.follow_terms(self._name_boxes)

    def _name_boxes(self, terms: Terms) -> None:
        label = terms.say(self.option.label)
        self.low.setAccessibleName(label)
        self.high.setAccessibleName(f"{label}: up to")

    def value(self) -> tuple[float, float]:
        low = self.low.number
        high = self.high.number
        return low, high if high > low else 1

    def put(self, value: tuple[float, float]) -> None:
        self.low.put(value[0])
        self.high.put(value[1])


class _WholeControl(Control):
    def __init__(self, state: State, option: Option[Any]) -> None:
        assert isinstance(option.kind, WholeBetween)
        box = Number(state.terms.say(option.label), option.kind.low, option.kind.high, decimals=0)
        box.put(option.kind.start)
        super().__init__(state, option, box)
        self.box = box
        box.edited.connect(self.apply)

    def value(self) -> int:
        return int(self.box.number)

    def put(self, value: int) -> None:
        self.box.put(value)


class _ThresholdsControl(Control):
    def __init__(self, state: State, option: Option[Any]) -> None:
        assert isinstance(option.kind, Thresholds)
        field = named(QLineEdit(), state.terms.say(option.label))
        field.setMinimumWidth(200)
        error = problem_text()
        error.setWordWrap(False)
        super().__init__(state, option, field, error)
        self.field = field
        self.error = error
        self.put(option.kind.start)
        field.editingFinished.connect(lambda: self.apply(None))

    def value(self) -> Any:
        return self.option.kind.read(self.field.text(), None)

    def apply(self, edited: object) -> None:
        try:
            super().apply(edited)
        except (InputError, ValueError):
            self.error.show_text("Give up to 20 risks under 100%, as in 5%, 12.5%.")
        else:
            self.field.setModified(False)
            self.error.hide()

    def put(self, value: tuple[float, ...]) -> None:
        if not self.field.isModified():
            self.field.setText(", ".join(map(short_percent, value)))


class _ScoreControl(Control):
    def __init__(self, state: State, option: Option[Any]) -> None:
        choice = Choice(state.terms.say(option.label), characters=18)
        super().__init__(state, option, choice)
        self.choice = choice
        choice.chosen.connect(self.apply)

    def value(self) -> Any:
        return self.choice.value

    def put(self, value: str) -> None:
        self.choice.put(value)

    def names(self) -> list[str]:
        return self.state.spec.score_columns

    def refresh(self) -> None:
        self.choice.offer_names(self.names())
        super().refresh()


class _ModalityControl(_ScoreControl):
    def names(self) -> list[str]:
        return list(self.state.analysis.cohort.modalities) if self.state.analysis else []

    def refresh(self) -> None:
        super().refresh()
        self.setVisible(len(self.names()) > 1)


class _ChoiceControl(QWidget):
    """A list whose first entry turns the option off, since no other would be a safe start."""

    def __init__(self, state: State, option: Option[Any]) -> None:
        super().__init__()
        self.state = state
        self.option = option
        self.choice = Choice(state.terms.say(option.label), characters=18)
        self.choice.chosen.connect(lambda value: state.change(option.set_in(state.spec, value)))
        self.setLayout(row(state.terms.say(option.label), self.choice, None, spacing=APART))

    def refresh(self) -> None:
        kind = self.option.kind
        if isinstance(kind, OneOf):
            self.choice.offer_names(list(kind.values.values()), "automatic")
        elif self.state.project is not None:
            self.choice.offer_names(self.state.project.table.names, "none")
        self.choice.put(self.state.spec.get(self.option))
        if project := self.state.project:
            self.setVisible(self.option.is_offered(project.spec, project.table))


_CONTROLS: dict[type, type[Control | _ChoiceControl]] = {
    ColumnName: _ChoiceControl,
    OneOf: _ChoiceControl,
    Switch: Control,
    Real: _NumberControl,
    Share: _NumberControl,
    ShareRange: _RangeControl,
    WholeBetween: _WholeControl,
    Thresholds: _ThresholdsControl,
    ModalityName: _ModalityControl,
    ScoreName: _ScoreControl,
}


def options_on(tab: Tab) -> list[Option[Any]]:
    features = (feature for feature in FEATURES if feature.tab == tab)
    options = [option for feature in features for option in feature.options if option.label]
    # Like stands beside like.
    return sorted(options, key=lambda option: isinstance(option.kind, Switch))


def _give_one_width(widgets: Sequence[QWidget], extra: int = 0) -> None:
    """So that they line up in columns."""
    widest = max((widget.sizeHint().width() for widget in widgets), default=0)
    for widget in widgets:
        widget.setMinimumWidth(widest + extra)


class OptionBar(QWidget):
    def __init__(self, state: State, options: Sequence[Option[Any]]) -> None:
        super().__init__()
        self.controls = {o.name: _CONTROLS[type(o.kind)](state, o) for o in options}
        self.setLayout(FlowLayout(self.controls.values(), margin=0))

    def refresh(self) -> None:
        controls = list(self.controls.values())
        for control in controls:
            control.refresh()
        _give_one_width([control.tick for control in controls if isinstance(control, Control)])
        _give_one_width(controls, extra=AROUND)
