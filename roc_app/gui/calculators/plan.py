"""The sample-size calculator."""

from roc_app.calculators.plans import PLANS
from roc_app.gui.calculators.dialog import CalculatorDialog
from roc_app.gui.calculators.form import Form
from roc_app.gui.saving import Saving
from roc_app.gui.widgets import SMALL, Choice, Text
from roc_app.stats.terms import Terms


def _titles(terms: Terms) -> dict[str, str]:
    return {key: terms.say(plan.title) for key, plan in PLANS.items()}


class PlanDialog(CalculatorDialog):
    def __init__(self, saving: Saving) -> None:
        super().__init__(saving, "Sample size")
        self.aim = Choice("What to plan for", _titles(saving.state.terms))
        self.aim.chosen.connect(self._choose)
        self.about = Text(muted=True, scale=SMALL)
        self.forms = {key: Form(plan) for key, plan in PLANS.items()}
        for form in self.forms.values():
            form.edited.connect(self.recalculate)
        self.form = self.forms[self.aim.value]
        self.lay_out([self.aim, self.about, *self.forms.values()], self.plot)
        self._choose(self.aim.value)
        self.aim.setFocus()

    def reword(self, terms: Terms) -> None:
        self.aim.offer(_titles(terms))
        self.aim.put(self.form.calculator.key)
        for form in self.forms.values():
            form.reword(terms)
        super().reword(terms)

    def _choose(self, key: str) -> None:
        self.form = self.forms[key]
        for form in self.forms.values():
            form.setVisible(form is self.form)
        self.about.put(self.form.calculator.about)
        self.recalculate()
