"""What one score's cutoff costs: in these data, and corrected for optimism."""

from dataclasses import dataclass, replace
from functools import cached_property

from roc_app.core import formats, wording
from roc_app.core.amounts import Amounts
from roc_app.core.findings import Findings
from roc_app.core.marker import Marker
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.stats.costs import Costs
from roc_app.stats.decision import per_person, per_person_at_rates
from roc_app.stats.estimate import Estimate
from roc_app.stats.intervals import Formula


@dataclass(frozen=True)
class Payoff:
    """Of one row of a score's curve. Each amount is for one case, but for the total."""

    marker: Marker
    row: int
    costs: Costs
    # A sensitivity and a specificity that stand in for the row's own.
    rates: tuple[Estimate, Estimate] | None = None

    def of(self, formula: Formula) -> Estimate:
        counts, settings = self.marker.curve.counts(self.row), self.marker.result.settings
        if self.rates is None:
            return per_person(formula, counts, settings)
        return per_person_at_rates(formula, counts, *self.rates, settings)

    @cached_property
    def result(self) -> Estimate:
        return self.of(self.costs.result_per_case)

    @property
    def cases(self) -> float:
        return self.marker.curve.positives + self.marker.curve.negatives

    @property
    def total(self) -> Estimate:
        return self.result.times(self.cases)

    @property
    def over_none(self) -> Estimate:
        return self.of(self.costs.saving_over_none)

    @property
    def over_all(self) -> Estimate:
        return self.of(self.costs.saving_over_all)


class CutoffCost:
    def __init__(self, findings: Findings, index: int, costs: Costs) -> None:
        self.choice = choice = CutoffChoice(findings, index)
        self.marker, self.costs = choice.marker, costs
        self.amounts = Amounts(costs, choice.marker.cohort.person_noun)
        self.apparent = Payoff(choice.marker, choice.cutoff.row, costs)
        self.is_fitted_here = findings.analysis.is_fitted_here(choice.marker)
        self.corrected: Payoff | None = None
        # The correction repeats the choice of a cutoff, and not the fit of a model.
        if not self.is_fitted_here and (found := choice.corrected()):
            self.corrected = replace(self.apparent, rates=(found.sensitivity, found.specificity))

    @classmethod
    def of(cls, findings: Findings, index: int) -> "CutoffCost | None":
        costs = findings.analysis.spec.costs_for(index)
        return cls(findings, index, costs) if costs else None

    @property
    def is_optimistic(self) -> bool:
        """Whether the cutoff or the model comes from the data on which it is judged."""
        return self.choice.is_optimistic or self.is_fitted_here

    @property
    def leading(self) -> Payoff:
        return self.corrected or self.apparent

    @property
    def name(self) -> str:
        """Of the leading figure."""
        if self.corrected:
            return f"expected {self.amounts.per_case}"
        return f"apparent {self.amounts.per_case}" if self.is_optimistic else self.amounts.per_case

    def in_text(self, estimate: Estimate) -> str:
        return self.amounts.in_text(estimate, self.choice.settings, self.amounts.form)

    def caveat(self, verb: str = "is") -> str:
        if self.corrected:
            apparent = self.amounts.with_unit(self.amounts.form(float(self.apparent.result)))
            return (
                "These figures are corrected for optimism; the apparent "
                f"{self.amounts.per_case} {verb} {apparent}."
            )
        if self.is_fitted_here:
            return "These figures are optimistic, as the model was fitted to the same data."
        if self.is_optimistic:
            return "These figures are optimistic, as the cutoff was chosen from the same data."
        return ""

    def in_context(self, verb: str = "is") -> str:
        """The total, and how it stands against using no score."""
        payoff, amounts = self.leading, self.amounts
        total = amounts.in_text(payoff.total, self.choice.settings, formats.ratio)
        cases = f"{formats.of_totals(self.marker.curve)(payoff.cases)} {amounts.noun.many}"
        return (
            f"For {wording.weighted(self.marker, cases)}, that {verb} {total}. "
            f"Per {amounts.noun.one}, its advantage {verb} {self.in_text(payoff.over_none)} over "
            f"calling all negative, and {self.in_text(payoff.over_all)} over calling all positive."
        )
