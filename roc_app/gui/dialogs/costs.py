"""The analysis's costs and benefits."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from roc_app.core.amounts import RESULTS
from roc_app.core.wording import positive_class
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Number, Text, boxed, button, named, row
from roc_app.stats.costs import Costs
from roc_app.stats.rules import RULES, Goal

_SIGNS = {1: "costs", -1: "gains"}


class _Amount:
    def __init__(self, name: str, cost: float) -> None:
        self.sign = Choice(f"Whether {name} costs or gains", _SIGNS, characters=5)
        self.sign.put(-1 if cost < 0 else 1)
        self.size = Number(name.capitalize(), 0, 1e12, decimals=6)
        self.size.put(abs(cost))
        self.fields = boxed(row(self.sign, self.size))

    @property
    def cost(self) -> float:
        sign: int = self.sign.value
        # A gain of nothing would be the cost -0.0.
        return sign * self.size.number if self.size.number else 0


class CostsDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Costs and benefits")
        self.state = state
        scene = state.scene()
        assert scene is not None
        self.score = scene.analysis.spec.scores[scene.active]
        given = scene.analysis.spec.costs_for(scene.active)
        costs = given or Costs.of_ratio(RULES["cost"].default)
        self.amounts = {cell: _Amount(RESULTS[cell], cost) for cell, cost in costs.by_cell.items()}
        self.unit = named(QLineEdit(costs.unit, maxLength=24), "Unit")
        self.unit.setPlaceholderText("€, $, hours, QALYs…")
        self.chooses = QCheckBox("Move the cutoff to where the result is best")
        follows_costs = isinstance(self.score.cutoff, Goal) and self.score.cutoff.key == "cost"
        lines = [
            (f"{RESULTS[cell].capitalize()} ({cell.upper()})", amount.fields)
            for cell, amount in self.amounts.items()
        ]
        cohort = scene.analysis.cohort
        introduction = (
            f"What does each result cost or gain, for one {cohort.person_noun.one}? Positive: "
            f"{positive_class(cohort)}."
        )
        is_fixed = any(goal.rule.takes == "costs" for goal in state.spec.locked_goals)
        if is_fixed:
            introduction = "These costs chose the locked cutoff. Unlock it to change them."
        fields = boxed(form(*lines, ("Unit", self.unit)))
        self.lay_out(
            Text(introduction),
            fields,
            self.chooses,
            action="Apply",
            apply=self._apply,
            others=(button("Remove the costs", self._remove),) if given and not is_fixed else (),
        )
        for control in (fields, self.primary):
            control.setEnabled(not is_fixed)
        self.chooses.setVisible(not (follows_costs or state.is_locked))

    def _apply(self) -> None:
        tp, fp, fn, tn = (amount.cost for amount in self.amounts.values())
        costs = Costs(tp=tp, fp=fp, fn=fn, tn=tn, unit=self.unit.text().strip())
        spec = self.state.spec.with_costs(costs)
        if self.chooses.isChecked():
            spec = spec.with_rule(Goal("cost"), self.score.column)
        self.state.change(spec)

    def _remove(self) -> None:
        self.state.change(self.state.spec.with_costs(None))
        self.accept()
