"""How much of a review budget a cutoff uses, in the data that chose it or in others."""

from dataclasses import dataclass

from roc_app.core import formats, wording
from roc_app.core.analysis import Analysis
from roc_app.core.marker import Marker
from roc_app.stats.budget import Budget
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import Goal


@dataclass(frozen=True)
class BudgetUse:
    marker: Marker
    row: int
    budget: Budget
    # Such as ", in the validation data".
    in_data: str
    # Whether the budget set the cutoff in these same data.
    is_chosen: bool

    @classmethod
    def of(cls, analysis: Analysis, index: int) -> "BudgetUse | None":
        goal, cutoff = analysis.spec.scores[index].cutoff, analysis.cutoffs[index]
        if not isinstance(goal, Goal) or goal.budget is None:
            return None
        is_chosen = cutoff.optimum is not None and cutoff.optimum.rounded is None
        marker = analysis.markers[index]
        return cls(marker, cutoff.row, goal.budget, wording.in_data(analysis), is_chosen)

    @property
    def is_over(self) -> bool:
        return self.budget.is_exceeded(
            self.marker.curve, self.row, self.marker.result.settings.prevalence
        )

    def in_words(self) -> str:
        curve, noun = self.marker.curve, self.marker.cohort.person_noun
        write = formats.of_totals(curve)
        counts = curve.counts(self.row)
        flagged = float(counts.tp + counts.fp)
        everyone = f"{write(float(counts.total))} {noun.many}"
        share = formats.percent(flagged / float(counts.total))
        if curve.is_weighted:
            share += ", weighted"
        if self.marker.result.settings.prevalence:
            assumed = MEASURES["flagged"].values(counts, self.marker.result.settings)
            share += f"; {formats.percent(float(assumed))} at the assumed prevalence"
        text = (
            f"The cutoff of “{self.marker.name}” is positive for {write(flagged)} of {everyone} "
            f"({share}){self.in_data}"
        )
        if self.is_over:
            return f"{text}, which is over the budget."
        if self.is_chosen and self.row < len(curve) - 1:
            next_step = curve.unweighted.counts_between(self.row, self.row + 1)
            allowed = self.budget.amount * (1 if self.budget.is_count else counts.total)
            if flagged != allowed and (tied := int(next_step.tp + next_step.fp)) > 1:
                return f"{text}. The next {tied:,} share one score, and would not all fit."
        return f"{text}."
