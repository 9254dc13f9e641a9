"""The editor that keeps only the rows that meet a condition."""

from roc_app.core.steps.formulas.steps import Where
from roc_app.gui.dialogs.base import form
from roc_app.gui.steps.condition_lines import ConditionsForm
from roc_app.gui.steps.editor import Place
from roc_app.gui.steps.forms import Form
from roc_app.gui.steps.formula_editor import FormulaEditor


class FilterEditor(FormulaEditor):
    def __init__(self, place: Place, step: Where | None = None) -> None:
        rows = place.noun.many
        conditions = ConditionsForm(place.before.table, place.state.tasks, place.column)
        forms: dict[Form, str] = {conditions: "Conditions on their values"}
        super().__init__(place, f"Keep only some {rows}", forms, "age >= 18")
        self.conditions = conditions
        focus = self.begin_with(conditions, step.condition if step else None)
        self.start(
            f"The other {rows} are left out of every analysis, and counted in the report.",
            form((f"Choose {rows} by", self.kind)),
            self.pages,
            form(("Formula", self.formula)),
            focus=focus,
        )

    def step(self) -> Where:
        return Where(self.formula_text())
