"""How costs and benefits are named and written, in the user's unit."""

import math
import unicodedata
from dataclasses import dataclass

from roc_app.core import formats, wording
from roc_app.data.words import Noun, in_a_row, upper_first
from roc_app.stats.costs import Costs
from roc_app.stats.decision import per_person_bounds
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import Measure
from roc_app.stats.settings import Settings

COST = "cost"
RESULTS = {
    "tp": "a case found",
    "fp": "a false positive",
    "fn": "a case missed",
    "tn": "a true negative",
}


@dataclass(frozen=True)
class Amounts:
    costs: Costs
    # Who is counted, such as a loan.
    noun: Noun

    @property
    def is_currency(self) -> bool:
        """Whether the unit is a sign such as € or US$, which stands before its number."""
        return bool(self.costs.unit) and unicodedata.category(self.costs.unit[-1]) == "Sc"

    @property
    def name(self) -> str:
        if not self.costs.has_benefit:
            return "cost"
        return "profit" if self.is_currency else "net gain"

    @property
    def per_case(self) -> str:
        return f"{self.name} per {self.noun.one}"

    def heading(self, text: str = "") -> str:
        """With the unit. By default it is that of the result for each case."""
        text = text or self.per_case
        return upper_first(text) + (f" ({self.costs.unit})" if self.costs.unit else "")

    def form(self, amount: float) -> str:
        """For one case. Money has its cents."""
        return formats.fixed(amount, 2, math.inf) if self.is_currency else formats.ratio(amount)

    def with_unit(self, number: str) -> str:
        if not self.is_currency:
            return f"{number} {self.costs.unit}".strip()
        sign = "−" if number.startswith("−") else ""
        return f"{sign}{self.costs.unit}{number.removeprefix(sign)}"

    def in_text(self, estimate: Estimate, settings: Settings, form: formats.Format) -> str:
        value = formats.value_of(estimate, form)
        return self.with_unit(value) + wording.in_text(estimate, settings, form).removeprefix(value)

    @property
    def given(self) -> str:
        """What the user said, with no full stop."""
        results = [
            f"{RESULTS[cell]} {'costs' if cost > 0 else 'gains'} "
            + self.with_unit(f"{abs(cost):,.15g}")
            for cell, cost in self.costs.by_cell.items()
            if cost
        ]
        return in_a_row(results)

    @property
    def measure(self) -> Measure:
        formula = self.costs.result_per_case
        return Measure(
            key=COST,
            name=self.per_case,
            heading=self.heading(),
            help=f"The mean {self.name} in these data, where {self.given}. The best row flatters "
            "itself.",
            formula=formula,
            interval=lambda counts, settings: per_person_bounds(formula, counts, settings),
            percent=False,
            limits=(-math.inf if self.costs.has_benefit else 0, math.inf),
            follows_prevalence=True,
        )
