"""The question "What matters most?", with the one or two numbers that its answer needs."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from roc_app.core.marker import Marker
from roc_app.core.spec import Fixed
from roc_app.gui.dialogs.costs import CostsDialog
from roc_app.gui.dialogs.fixed_cutoff import ask_fixed_cutoff
from roc_app.gui.panels.parts import label
from roc_app.gui.state import State
from roc_app.gui.widgets import (
    AROUND,
    CLOSE,
    Choice,
    Number,
    boxed,
    button,
    check,
    column,
    row,
    tip,
)
from roc_app.stats.costs import Costs
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import RULES, Goal
from roc_app.stats.terms import Terms

BEFOREHAND = "beforehand"
BY_HAND = "by hand"


def _wishes(terms: Terms) -> dict[str, str]:
    wishes = {key: terms.say(rule.wish) for key, rule in RULES.items()}
    return wishes | {BEFOREHAND: "A value fixed beforehand…"}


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
        self.wish = Choice("Goal: what matters most?", _wishes(state.terms))
        self.wish.chosen.connect(self._choose)
        self.target = Number("Target", 0.1, 100, suffix="%")
        self.target_name = label()
        self.confident = check(
            "with confidence",
            lambda on: self._change(confident=on),
            "The lower end of the confidence interval must meet the target too",
        )
        self.ratio = Number("False positives that cost as much as one miss", 0.001, 1e6, decimals=3)
        self.beta = Number("Beta", 0.01, 100, step=0.5)
        for number in (self.target, self.ratio):
            number.setMaximumWidth(76)
        self.ratio.edited.connect(self._set_ratio)
        self.ratio_line = boxed(
            row(label("A miss ="), self.ratio, "false positives", spacing=CLOSE)
        )
        self.share = Number("Proportion that can be reviewed", 0.001, 100, decimals=3, suffix="%")
        self.count = Number("Number that can be reviewed", 1, 1e9, decimals=0, step=10)
        self.count.setMaximumWidth(90)
        self.is_count = Choice("Whether the budget is a proportion or a number", characters=6)
        self.is_count.chosen.connect(self._count_budget)
        for number in (self.target, self.beta, self.share, self.count):
            number.edited.connect(lambda value: self._change(number=value))
        self.matrix = button(
            "", lambda: CostsDialog(self, state), "link", "A cost or a benefit for each result"
        )
        self.beta_of = label()
        self.beta_times = label()
        self.details = {
            "target": boxed(
                row(self.target_name, self.target, None, self.confident, spacing=CLOSE)
            ),
            "costs": boxed(row(self.ratio_line, None, self.matrix, spacing=0)),
            "budget": boxed(
                row(label("At most"), self.share, self.count, self.is_count, spacing=CLOSE)
            ),
            "beta": boxed(row(self.beta_of, self.beta, self.beta_times, None)),
        }
        self.wish.setToolTip(tip("What matters most? The answer chooses the cutoff."))
        self.wish.view().setMinimumWidth(self.wish.view().sizeHintForColumn(0) + 2 * AROUND)
        goal = row(label("Goal"), self.wish, spacing=CLOSE)
        self.setLayout(column(goal, *self.details.values(), spacing=CLOSE))

    def show_choice(self, choice: Goal | Fixed, marker: Marker) -> None:
        self.choice = choice
        goal = choice if isinstance(choice, Goal) else None
        key = _key_of(choice)
        # "My own pick" is listed only after a pick. Choosing it for a rule's cutoff would keep
        # the value, but hide that it needs a correction for optimism.
        wishes = _wishes(self.state.terms)
        self.wish.offer(wishes | {BY_HAND: "My own pick"} if key == BY_HAND else wishes)
        self.wish.put(key)
        if goal:
            self._earlier[goal.key] = replace(goal, rounded=False)
        for takes, details in self.details.items():
            details.setVisible(goal is not None and goal.rule.takes == takes)
        if goal:
            self._show_numbers(goal, marker)

    def _show_numbers(self, goal: Goal, marker: Marker) -> None:
        if goal.rule.takes == "target":
            self.target.put(goal.number)
            self.confident.setChecked(goal.confident)
            self.target_name.put(f"{self.state.terms.say(MEASURES[goal.key].heading)} ≥")
        elif goal.rule.takes == "beta":
            self.beta_of.setText(f"{self.state.terms.sensitivity.capital} counts")
            self.beta.put(goal.number)
            self.beta_times.setText(f"× {self.state.terms.ppv}")
        elif goal.costs:
            # Typing a ratio would throw away costs that were given in full.
            self.ratio_line.setVisible(goal.costs.is_ratio)
            self.matrix.setText("In full…" if goal.costs.is_ratio else "Costs and benefits…")
            self.ratio.put(float(goal.costs.ratio))
        elif goal.budget:
            self.is_count.offer({False: "of all", True: marker.cohort.person_noun.many})
            self.is_count.put(goal.is_count)
            self.count.setVisible(goal.is_count)
            self.share.setVisible(not goal.is_count)
            (self.count if goal.is_count else self.share).put(goal.number)

    def _choose(self, key: str) -> None:
        scene = self.state.scene()
        if scene is None or key == BY_HAND:
            return
        if key == BEFOREHAND:
            self.show_choice(self.choice, scene.marker)
            ask_fixed_cutoff(self, self.state, scene.marker)
            return
        if RULES[key].takes == "costs":
            spec = self.state.spec
            spec = spec.with_costs(spec.costs or Costs.of_ratio(RULES[key].default))
            self.state.change(spec.with_rule(Goal(key), scene.marker.column.name))
        else:
            self.state.cutoffs.choose_rule(self._earlier.get(key) or Goal(key, RULES[key].default))

    def _set_ratio(self, ratio: float) -> None:
        self.state.change(self.state.spec.with_costs(Costs.of_ratio(ratio)))

    def _count_budget(self, is_count: bool) -> None:
        scene = self.state.scene()
        if scene is None or not isinstance(self.choice, Goal) or is_count == self.choice.is_count:
            return
        everyone = scene.marker.curve.positives + scene.marker.curve.negatives
        self.state.cutoffs.choose_rule(self.choice.with_budget_turned(everyone))

    def _change(self, **changes: Any) -> None:
        if isinstance(self.choice, Goal):
            self.state.cutoffs.choose_rule(replace(self.choice, **changes))
