"""The editor that works out a new column."""

from contextlib import suppress
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QSignalBlocker

from roc_app.core.column_roles import Role, role_of, with_role
from roc_app.core.spec import Spec
from roc_app.core.steps.editing.new_columns import proposed_name
from roc_app.core.steps.editing.trial import Trial
from roc_app.core.steps.editing.values import Holds, what_it_holds
from roc_app.core.steps.formulas.parser import parse
from roc_app.core.steps.formulas.steps import Derive
from roc_app.errors import InputError
from roc_app.gui.dialogs.base import form
from roc_app.gui.steps.condition_lines import ConditionsForm
from roc_app.gui.steps.editor import Place
from roc_app.gui.steps.forms import BandsForm, LogarithmForm, PairForm
from roc_app.gui.steps.formula_editor import FormKind, FormulaEditor
from roc_app.gui.widgets import Choice, check, row

_ROLES = {Role.SCORE: "a score", Role.OUTCOME: "the outcome", Role.GROUP: "subgroups"}


class Derived(Enum):
    RATIO = auto()
    DIFFERENCE = auto()
    LOGARITHM = auto()
    BANDS = auto()
    TWO_TESTS = auto()
    THRESHOLD = auto()


def _kinds(place: Place) -> dict[Derived, FormKind]:
    table, first = place.before.table, place.column
    pair = partial(PairForm, table, first)
    conditions = partial(ConditionsForm, table, place.state.tasks, first)
    return {
        Derived.RATIO: FormKind("The ratio of two columns", partial(pair, "/", "divided by")),
        Derived.DIFFERENCE: FormKind(
            "The difference between two columns", partial(pair, "-", "minus")
        ),
        Derived.LOGARITHM: FormKind("A logarithm", partial(LogarithmForm, table, first)),
        Derived.BANDS: FormKind("Bands of a number", partial(BandsForm, table, first)),
        # Ahead of the threshold, whose form could show two tests too.
        Derived.TWO_TESTS: FormKind("Yes or no, from two tests", partial(conditions, lines=2)),
        Derived.THRESHOLD: FormKind("Yes or no, from a threshold", conditions),
    }


class DeriveEditor(FormulaEditor):
    def __init__(
        self,
        place: Place,
        step: Derive | None = None,
        *,
        kind: Derived = Derived.RATIO,
        role: Role | None = None,
    ) -> None:
        kinds = _kinds(place)
        super().__init__(place, "Work out a new column", kinds.values(), "(a + b) / 2")
        self._bands = kinds[Derived.BANDS]
        self._threshold = kinds[Derived.THRESHOLD]
        self.name = self.field("Name", step.name if step else "")
        self._is_named = step is not None and step.name != self._name_for(step.formula)
        self.use = check("Use it as", lambda _: self._on_role())
        self.role = Choice("Its role", _ROLES, 12)
        self.role.chosen.connect(self._on_role)
        self.role.chosen.connect(lambda: self.use.setChecked(True))
        self._is_role_chosen = step is not None or role is not None
        if step is not None:
            role = role_of(self.state.spec, step.name)
        self.use.setChecked(role is not None)
        self.role.put(role or Role.SCORE)
        focus = self.begin_with(kinds[kind], step.formula if step else None)
        self.start(
            "A row that lacks a value for the calculation gets no result.",
            form(("Work out", self.kind)),
            self.pages,
            form(("Formula", self.formula), ("Name", self.name)),
            row(self.use, self.role, None),
            focus=focus,
        )

    def _name_for(self, formula: str) -> str:
        return proposed_name(parse(formula), self.table)

    def _on_role(self) -> None:
        self._is_role_chosen = True

    def refresh(self) -> None:
        self._is_named = self._is_named or self.name.isModified()
        if not self._is_named:
            with QSignalBlocker(self.name):
                self.name.clear()
                with suppress(InputError):
                    self.name.setText(self._name_for(self.formula_text()))
        if not self._is_role_chosen:
            self.role.put(Role.GROUP if self.kind.value is self._bands else Role.SCORE)
            self.use.setChecked(self.kind.value not in (self._bands, self._threshold))
        super().refresh()

    def step(self) -> Derive:
        formula = self.formula_text()
        return Derive(self.name.text().strip(), formula)

    def show_trial(self, trial: Trial) -> None:
        super().show_trial(trial)
        holds = what_it_holds(trial.project.table.column(trial.step.makes[0]))
        wanted = self.role.value
        if holds is Holds.NUMBERS and wanted is not Role.SCORE:
            # Measurements cannot sort rows into classes.
            self.use.setChecked(False)
            wanted = Role.SCORE
        if holds is Holds.WORDS and not self._is_role_chosen:
            self.use.setChecked(False)
        self.role.offer({Role.SCORE: _ROLES[Role.SCORE]} if holds is Holds.NUMBERS else _ROLES)
        self.role.put(wanted)

    def with_roles(self, spec: Spec, trial: Trial) -> Spec:
        role = self.role.value if self.use.isChecked() else None
        if role is Role.OUTCOME:
            # A score would predict perfectly an outcome that was cut from it.
            for source in trial.step.needs:
                spec = spec.without(source)
        return with_role(spec, trial.step.makes[0], role)
