"""The editor that keeps only the rows that meet a condition."""

from functools import partial

from roc_app.core.steps.formulas.steps import Where
from roc_app.gui.dialogs.base import form
from roc_app.gui.steps.condition_lines import ConditionsForm
from roc_app.gui.steps.editor import Place
from roc_app.gui.steps.formula_editor import FormKind, FormulaEditor


class FilterEditor(FormulaEditor):
    def __init__(self, place: Place, step: Where | None = None) -> None:
        rows = place.noun.many
        build = partial(ConditionsForm, place.before.table, place.state.tasks, place.column)
        kind = FormKind("Conditions on their values", build)
        super().__init__(place, f"Keep only some {rows}", [kind], "age >= 18")
        self.conditions = self.form_of(kind)
        focus = self.begin_with(kind, step.condition if step else None)
        self.start(
            f"The other {rows} are left out of every analysis, and counted in the report.",
            form((f"Choose {rows} by", self.kind)),
            self.pages,
            form(("Formula", self.formula)),
            focus=focus,
        )

    def step(self) -> Where:
        return Where(self.formula_text())
