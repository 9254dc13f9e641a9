"""The controls of the Study design section. Each shows one option, and reads it back."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from roc_app.core.options import Option
from roc_app.core.spec import OTHERS, Spec
from roc_app.core.steps.editing.values import Texts
from roc_app.data.table import Table
from roc_app.data.words import number_text
from roc_app.gui.column_search import SEARCH_FROM, ColumnChoice
from roc_app.gui.steps.pickers import TickList
from roc_app.gui.tasks import Tasks
from roc_app.gui.widgets import CLOSE, Text, check, column, named, problem_text, row, tip


class Field(QWidget):
    # The user has changed it.
    edited = Signal()

    def __init__(self, option: Option[Any]) -> None:
        super().__init__()
        self.option = option

    @property
    def is_complete(self) -> bool:
        return True

    def applied(self, spec: Spec) -> Spec:
        raise NotImplementedError

    def refresh(self, spec: Spec, table: Table) -> None:
        raise NotImplementedError


def _labelled(label: str, control: QWidget) -> QHBoxLayout:
    name = Text(label, wrap=False)
    name.setMinimumWidth(8 * name.fontMetrics().horizontalAdvance("0"))
    layout = row(name, control)
    layout.setStretchFactor(control, 1)
    return layout


class ColumnField(Field):
    def __init__(
        self, option: Option[Any], label: str, *, optional: bool = False, may_be_score: bool = False
    ) -> None:
        super().__init__(option)
        self._is_optional = optional
        self._may_be_score = may_be_score
        self.choice = ColumnChoice(label, characters=5)
        self.choice.chosen.connect(self.edited)
        self.setLayout(_labelled(label, self.choice))

    @property
    def is_complete(self) -> bool:
        return self._is_optional or self.choice.value is not None

    def applied(self, spec: Spec) -> Spec:
        name = self.choice.value
        if name is None and not self.option.value_in(spec):
            # The answer that there are no clusters stands.
            return spec
        if name is not None and not self._may_be_score:
            # It may have been guessed for a score.
            spec = spec.without(name)
        changed: Spec = self.option.set_in(spec, name)
        return changed

    def refresh(self, spec: Spec, table: Table) -> None:
        self.choice.set_searchable(len(table.columns) > SEARCH_FROM)
        none = "none" if self._is_optional else ""
        self.choice.offer_columns(table, self.option.value_in(spec) or None, none)


class FollowUpField(ColumnField):
    def applied(self, spec: Spec) -> Spec:
        has_several_negatives = len(spec.negative) > 1 or OTHERS in spec.negative
        if spec.design.time is None and has_several_negatives:
            # One of them may be a competing event, so the user is asked which mean censored.
            spec = replace(spec, negative=())
        return super().applied(spec)


class ColumnsField(Field):
    def __init__(self, option: Option[Any], name: str, tasks: Tasks) -> None:
        super().__init__(option)
        self.ticks = TickList(name, tasks, lines=5)
        self.ticks.changed.connect(self.edited)
        self._offered: list[str] = []
        self.setLayout(column(self.ticks))

    def applied(self, spec: Spec) -> Spec:
        for name in self.ticks.ticked:
            spec = spec.without(name)
        changed: Spec = self.option.set_in(spec, tuple(self.ticks.ticked))
        return changed

    def refresh(self, spec: Spec, table: Table) -> None:
        names = [name for name in table.names if name != spec.outcome]
        chosen = list(self.option.value_in(spec))
        if names != self._offered or chosen != self.ticks.ticked:
            self._offered = names
            self.ticks.offer(lambda: Texts.of(names), chosen)


class TimesField(Field):
    def __init__(self, option: Option[Any], label: str, help: str) -> None:
        super().__init__(option)
        self.line = named(QLineEdit(placeholderText="such as 5, or 1, 3, 5"), label)
        self.line.setToolTip(tip(help))
        self.line.editingFinished.connect(self._read)
        self.problem = problem_text()
        self._times: tuple[float, ...] = ()
        self.setLayout(column(_labelled(label, self.line), self.problem, spacing=CLOSE))

    def _read(self) -> None:
        if not self.line.isModified():
            return
        # A comma with no space after it could be a decimal comma, or part thousands.
        words = self.line.text().replace(", ", " ").replace(";", " ").split()
        try:
            self._times = tuple(map(float, words))
        except ValueError:
            self.problem.show_text("Type numbers with spaces between them, such as 0.5 1 3.")
            return
        self.line.setModified(False)
        self.problem.hide()
        self.edited.emit()

    def applied(self, spec: Spec) -> Spec:
        changed: Spec = self.option.set_in(spec, self._times)
        return changed

    def refresh(self, spec: Spec, table: Table) -> None:
        if not self.line.isModified() or self._times != self.option.value_in(spec):
            self._times = self.option.value_in(spec)
            self.line.setText(", ".join(map(number_text, self._times)))
            self.problem.hide()


class TickField(Field):
    def __init__(self, option: Option[Any], label: str, help: str) -> None:
        super().__init__(option)
        self.tick = check(label, lambda _: self.edited.emit(), help)
        self.setLayout(column(self.tick))

    def applied(self, spec: Spec) -> Spec:
        changed: Spec = self.option.set_in(spec, self.tick.isChecked())
        return changed

    def refresh(self, spec: Spec, table: Table) -> None:
        self.tick.setChecked(self.option.value_in(spec))
