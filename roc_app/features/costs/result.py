"""The table, data and sentences about what each score's cutoff costs."""

from roc_app.core import formats, wording
from roc_app.core.amounts import Amounts
from roc_app.core.feature import Cite, Data, Result, as_data
from roc_app.core.marker import Marker
from roc_app.core.tables import Cells, Number, ResultTable, number, total
from roc_app.features.costs.at_cutoff import CutoffCost, Payoff
from roc_app.stats.costs import Costs
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate

OPTIMISTIC = (
    "An apparent figure flatters a cutoff that was chosen from the same data. The expected one, "
    "given where a rule’s choice was resampled, is from the corrected sensitivity and specificity."
)


class CostsAtCutoffs(Result):
    def applies(self) -> bool:
        return any(map(self.spec.costs_for, range(len(self.spec.scores))))

    @property
    def by_costs(self) -> dict[Costs, list[CutoffCost]]:
        """There is one entry, unless a rule for a single score stated other costs."""
        groups: dict[Costs, list[CutoffCost]] = {}
        for index in range(len(self.spec.scores)):
            if score := CutoffCost.of(self.findings, index):
                groups.setdefault(score.costs, []).append(score)
        return groups

    def tables(self) -> list[ResultTable]:
        return [self._table(scores) for scores in self.by_costs.values()]

    def _table(self, scores: list[CutoffCost]) -> ResultTable:
        amounts, payoffs = scores[0].amounts, []
        for score in scores:
            name = wording.condition(score.marker, score.choice.cutoff.value)
            if score.corrected:
                payoffs.append((f"{name}, expected", score.corrected))
            payoffs.append((f"{name}, apparent" if score.is_optimistic else name, score.apparent))
        # Scores with gaps are judged on different people, and so are the two plain policies.
        by_people = {(s.marker.curve.positives, s.marker.curve.negatives): s.marker for s in scores}
        for marker in by_people.values():
            whose = f" (of those with {marker.name})" if len(by_people) > 1 else ""
            for name, flags_all in (("Flag none", False), ("Flag all", True)):
                policy = Payoff.of_plain_policy(marker, amounts.costs, flags_all=flags_all)
                payoffs.append((name + whose, policy))
        notes = [
            f"Here {amounts.given}. Advantages are per {amounts.noun.one}.",
            OPTIMISTIC if any(score.is_optimistic for score in scores) else "",
            wording.interval_note(self.analysis.cohort, self.settings),
            self._at_prevalence(),
        ]
        rows = [_cells(name, payoff, amounts) for name, payoff in payoffs]
        return ResultTable.of_rows(amounts.heading(f"{amounts.name} at the cutoff"), rows, notes)

    def _at_prevalence(self) -> str:
        if (prevalence := self.settings.prevalence) is None:
            return ""
        return f"These amounts assume a prevalence of {formats.short_percent(prevalence)}."

    def data(self) -> Data:
        costs = self.spec.costs
        return {"costs": costs and costs.by_cell | {"unit": costs.unit or None}}

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        costs = self.spec.costs_for(self.analysis.index_of(marker.column.name))
        if costs is None:
            return {}
        data = _as_data(Payoff(marker, cutoff.row, costs))
        return {"cutoff": {"expected_cost": data["per_case"]["value"], "cost": data}}

    def score_data(self, index: int) -> Data:
        if (score := CutoffCost.of(self.findings, index)) is None:
            return {}
        return {"cutoff": {"cost": {"corrected": score.corrected and _as_data(score.corrected)}}}

    def methods(self, cite: Cite) -> list[str]:
        groups = list(self.by_costs.values())
        sentences = []
        for scores in groups:
            names = ", ".join(score.marker.name for score in scores)
            subject = f"For {names}, it" if len(groups) > 1 else "It"
            sentences.append(f"{subject} was assumed that {scores[0].amounts.given}.")
        uncertain = "sensitivity, specificity and prevalence"
        if self.settings.prevalence:
            uncertain = "sensitivity and specificity"
        sentences.append(
            f"The CIs of the resulting amounts combine those of {uncertain}, and take the costs "
            "as known."
        )
        return sentences

    def score_sentences(self, index: int) -> list[str]:
        if (score := CutoffCost.of(self.findings, index)) is None:
            return []
        return [
            f"At this cutoff, the {score.name} is {score.in_text(score.leading.result)}.",
            score.in_context(),
            score.caveat(),
            self._at_prevalence(),
        ]

    def first_page(self, index: int) -> list[str | ResultTable]:
        sentences = list(filter(None, self.score_sentences(index)))
        return [" ".join(sentences)] if sentences else []


def _cells(name: str, payoff: Payoff, amounts: Amounts) -> Cells:
    marker = payoff.marker
    cells: Cells = {
        "Decision": name,
        f"Per {amounts.noun.one}": _amount(payoff.result, amounts.form),
        wording.weighted(marker, amounts.noun.title): total(payoff.cases, marker.curve),
        "In total": _amount(payoff.total, formats.ratio),
    }
    if 0 < payoff.row < len(marker.curve) - 1:
        cells["Advantage over flagging none"] = Number(payoff.over_none, amounts.form)
        cells["Advantage over flagging all"] = Number(payoff.over_all, amounts.form)
    return cells


def _amount(estimate: Estimate, form: formats.Format) -> Number:
    """What is known exactly needs no interval."""
    is_exact = estimate.low is not None and estimate.low == estimate.high
    return number(estimate.value, form) if is_exact else Number(estimate, form)


def _as_data(payoff: Payoff) -> Data:
    """Always as a cost, so that a profit is negative."""
    per_case = payoff.of(payoff.costs.per_case)
    return {
        "per_case": as_data(per_case),
        "total": as_data(per_case.times(payoff.cases)),
        "saving_over_none": as_data(payoff.over_none),
        "saving_over_all": as_data(payoff.over_all),
    }
