"""The table, data and sentences about what each score's cutoff costs."""

from roc_app.core import formats, wording
from roc_app.core.amounts import Amounts
from roc_app.core.feature import Cite, Data, Result, as_data
from roc_app.core.marker import Marker
from roc_app.core.tables import Cells, Number, ResultTable, total
from roc_app.data.words import in_a_row
from roc_app.features.costs.at_cutoff import CutoffCost, Payoff
from roc_app.stats.costs import Costs
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.decision import FLAG_ALL, FLAG_NONE

OPTIMISTIC = (
    "An apparent figure flatters a cutoff or a model from the same data. The expected one, "
    "given where a rule’s choice was resampled, is corrected for optimism."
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
        return [table for scores in self.by_costs.values() for table in self._tables(scores)]

    def _tables(self, scores: list[CutoffCost]) -> list[ResultTable]:
        amounts, at_cutoffs = scores[0].amounts, _at_cutoffs(scores)
        brackets = wording.interval_note(self.analysis.cohort, self.settings)
        results = ResultTable.of_rows(
            amounts.heading(f"{amounts.name} at the cutoff"),
            [_result_cells(*named, amounts) for named in at_cutoffs + _plain_policies(scores)],
            [
                f"Here {amounts.given}.",
                OPTIMISTIC if any(score.is_optimistic for score in scores) else "",
                brackets,
                self._at_prevalence(),
            ],
        )
        advantages = ResultTable.of_rows(
            amounts.heading(f"Advantage per {amounts.noun.one}"),
            [_advantage_cells(*named, amounts) for named in at_cutoffs],
            ["Above zero, the score does better.", brackets, self._at_prevalence()],
        )
        return [results, advantages]

    def _at_prevalence(self) -> str:
        return wording.assuming_prevalence("These amounts", self.settings)

    def data(self) -> Data:
        costs = self.spec.costs
        if costs is None or self.analysis.on_validation:
            return {}
        return {"costs": costs.by_cell | {"unit": costs.unit or None}}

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
            names = in_a_row([score.marker.name for score in scores])
            subject = f"For {names}, it" if len(groups) > 1 else "It"
            sentences.append(f"{subject} was assumed that {scores[0].amounts.given}.")
        uncertain = f"{self.terms.sensitivity}, {self.terms.specificity} and prevalence"
        if self.settings.prevalence:
            uncertain = str(self.terms.both_rates)
        sentences.append(
            f"The CIs of the resulting amounts combine those of {uncertain}, and take the costs "
            "as known."
        )
        if any(score.corrected for scores in groups for score in scores):
            sentences.append(
                f"Expected amounts are from the optimism-corrected {self.terms.both_rates}."
            )
        return sentences

    def key_estimates(self, index: int) -> dict[str, Number]:
        if (score := CutoffCost.of(self.findings, index)) is None:
            return {}
        unit = score.amounts.costs.unit
        name = f"at the cutoff, the {score.name}" + (f" ({unit})" if unit else "")
        return {name: Number(score.leading.result, score.amounts.form)}

    def score_sentences(self, index: int) -> list[str]:
        if (score := CutoffCost.of(self.findings, index)) is None:
            return []
        at_cutoff = wording.condition(score.marker, score.choice.cutoff.value)
        return [
            f"At {at_cutoff}, the {score.name} was {score.in_text(score.leading.result)}.",
            score.in_context("was"),
            score.caveat("was"),
            self._at_prevalence(),
        ]

    def first_page(self, index: int) -> list[str]:
        indexes = range(len(self.analysis.markers))
        return self.in_brief([at for at in indexes if self.spec.costs_for(at)])


def _at_cutoffs(scores: list[CutoffCost]) -> list[tuple[str, Payoff]]:
    named = []
    for score in scores:
        name = wording.condition(score.marker, score.choice.cutoff.value)
        if score.corrected:
            named.append((f"{name}, expected", score.corrected))
        named.append((f"{name}, apparent" if score.is_optimistic else name, score.apparent))
    return named


def _plain_policies(scores: list[CutoffCost]) -> list[tuple[str, Payoff]]:
    """Scores with gaps are judged on different people, and so are flagging none and all."""
    by_people = {(s.marker.curve.positives, s.marker.curve.negatives): s.marker for s in scores}
    named, costs = [], scores[0].costs
    for marker in by_people.values():
        whose = f" (of those with {marker.name})" if len(by_people) > 1 else ""
        named.append((f"All negative{whose}", Payoff(marker, 0, costs, FLAG_NONE)))
        named.append(
            (f"All positive{whose}", Payoff(marker, len(marker.curve) - 1, costs, FLAG_ALL))
        )
    return named


def _result_cells(name: str, payoff: Payoff, amounts: Amounts) -> Cells:
    marker = payoff.marker
    return {
        "Decision": name,
        f"Per {amounts.noun.one}": Number(payoff.result, amounts.form),
        wording.weighted(marker, amounts.noun.title): total(payoff.cases, marker.curve),
        "In total": Number(payoff.total, formats.ratio),
    }


def _advantage_cells(name: str, payoff: Payoff, amounts: Amounts) -> Cells:
    return {
        "Decision": name,
        "Over all negative": Number(payoff.over_none, amounts.form),
        "Over all positive": Number(payoff.over_all, amounts.form),
    }


def _as_data(payoff: Payoff) -> Data:
    """Always as a cost, so that a profit is negative."""
    per_case = payoff.of(payoff.costs.per_case)
    return {
        "per_case": as_data(per_case),
        "total": as_data(per_case.times(payoff.cases)),
        "saving_over_none": as_data(payoff.over_none),
        "saving_over_all": as_data(payoff.over_all),
    }
