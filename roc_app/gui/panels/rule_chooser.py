"""The question "What matters most?", with the one or two numbers that its answer needs."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from roc_app.core.spec import Fixed
from roc_app.gui.dialogs.costs import ask_costs
from roc_app.gui.dialogs.fixed_cutoff import ask_fixed_cutoff
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Number, Text, boxed, button, check, column, row
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import RULES, Goal

BEFOREHAND = "beforehand"
BY_HAND = "by hand"
_WISHES = {key: rule.wish for key, rule in RULES.items()} | {
    BEFOREHAND: "A value fixed beforehand…"
}


def _key_of(choice: Goal | Fixed) -> str:
    if isinstance(choice, Goal):
        return choice.key
    return BY_HAND if choice.by_hand else BEFOREHAND


class RuleChooser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.choice: Goal | Fixed = Goal()
        # The numbers that the user last gave each rule, for when it is chosen again.
        self._earlier: dict[str, Goal] = {}
        state.opened.connect(self._earlier.clear)
        self.wish = Choice("What matters most?", _WISHES)
        self.wish.chosen.connect(self._choose)
        self.target = Number("Target", 0.1, 100, suffix="%")
        self.target_name = Text(wrap=False)
        self.confident = check(
            "with confidence",
            lambda on: self._change(confident=on),
            "The lower end of the confidence interval must meet the target too",
        )
        self.ratio = Number("False alarms that cost as much as one miss", 0.001, 1e6, decimals=3)
        self.beta = Number("Beta", 0.01, 100, step=0.5)
        self.numbers = {"target": self.target, "ratio": self.ratio, "beta": self.beta}
        for number in self.numbers.values():
            number.edited.connect(lambda value: self._change(number=value, matrix=None))
        matrix = button(
            "Costs and benefits in full…", lambda: ask_costs(self, state, self.choice), "link"
        )
        self.details = {
            "target": boxed(
                column(row(self.target_name, self.target, None), self.confident, spacing=2)
            ),
            "ratio": boxed(
                column(row("A miss =", self.ratio, "false alarms", None), matrix, spacing=2)
            ),
            "beta": boxed(row("Recall counts", self.beta, "× precision", None)),
        }
        self.ratio.setMaximumWidth(90)
        self.setLayout(
            column(
                Text("What matters most?", bold=True), self.wish, *self.details.values(), spacing=4
            )
        )

    def show_choice(self, choice: Goal | Fixed) -> None:
        self.choice = choice
        goal = choice if isinstance(choice, Goal) else None
        key = _key_of(choice)
        # "My own pick" is listed only after a pick. Choosing it for a rule's cutoff would keep
        # the value, but hide that it needs a correction for optimism.
        self.wish.offer(_WISHES | {BY_HAND: "My own pick"} if key == BY_HAND else _WISHES)
        self.wish.put(key)
        if goal:
            self._earlier[goal.key] = replace(goal, rounded=False)
        for takes, details in self.details.items():
            details.setVisible(goal is not None and goal.rule.takes == takes)
        if goal and goal.rule.takes:
            self.numbers[goal.rule.takes].put(float(goal.exact_number))
            self.confident.setChecked(goal.confident)
            self.target_name.put(
                f"{MEASURES[goal.key].heading} at least" if goal.rule.reached else ""
            )

    def _choose(self, key: str) -> None:
        scene = self.state.scene()
        if scene is None or key == BY_HAND:
            return
        if key == BEFOREHAND:
            self.show_choice(self.choice)
            ask_fixed_cutoff(self, self.state, scene.marker)
            return
        costs = self.state.spec.costs_for(scene.active) if RULES[key].takes == "ratio" else None
        goal = costs or self._earlier.get(key) or Goal(key, RULES[key].default)
        self.state.cutoffs.choose_rule(replace(goal, rounded=False))

    def _change(self, **changes: Any) -> None:
        if isinstance(self.choice, Goal):
            self.state.cutoffs.choose_rule(replace(self.choice, **changes))
