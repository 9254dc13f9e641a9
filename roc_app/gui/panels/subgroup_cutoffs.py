"""In the inspector: the cutoffs that subgroups have of their own, and what they give together."""

from PySide6.QtWidgets import QWidget

from roc_app.core import formats
from roc_app.core.charts.scene import Scene
from roc_app.features.subgroups.groups import OfSubgroups
from roc_app.features.subgroups.strategy import Strategy
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, CLOSE, Text, button, column


class SubgroupCutoffs(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.summary = Text()
        self.edit = button(
            "A cutoff for each subgroup…",
            self._ask,
            "link",
            "Type them, or let the rule choose within each. You can also drag them on the chart "
            "Subgroups.",
        )
        self.setLayout(column(self.edit, self.summary, spacing=CLOSE))
        self.setContentsMargins(APART, 0, APART, 0)
        self.hide()

    def show_scene(self, scene: Scene) -> None:
        has_subgroups = OfSubgroups(scene.findings).applies()
        self.setVisible(has_subgroups and not scene.analysis.has_no_cutoff(scene.active))
        if has_subgroups:
            self.edit.setVisible(not scene.analysis.spec.is_locked)
            self.summary.show_text(_summary(Strategy(scene.findings), scene.active))

    def _ask(self) -> None:
        # Imported here, so that the first curve does not wait for it.
        from roc_app.gui.dialogs.subgroup_cutoffs import SubgroupCutoffsDialog

        if (scene := self.state.scene()) and not self.state.is_locked:
            SubgroupCutoffsDialog(self, self.state, scene)


def _summary(strategy: Strategy, index: int) -> str:
    if not strategy.has_own_cutoffs(index):
        return ""
    return (
        f"At {strategy.in_words(index)}: {_rates(strategy, index)}. "
        "The table above has one cutoff for everyone."
    )


def _rates(strategy: Strategy, index: int) -> str:
    if (together := strategy.together(index)) is None:
        return "calculating"
    corrected = strategy.corrected(index, together)
    if corrected and None in (corrected.sensitivity.value, corrected.specificity.value):
        corrected = None
    rates = corrected or together
    sensitivity = formats.value_of(rates.sensitivity, formats.percent)
    specificity = formats.value_of(rates.specificity, formats.percent)
    text = f"{strategy.terms.sensitivity} {sensitivity}, {strategy.terms.specificity} {specificity}"
    if corrected:
        return f"{text}, expected in new {strategy.person_noun.many}"
    return f"{text}, seen in these data (optimistic)" if strategy.is_optimistic(index) else text
