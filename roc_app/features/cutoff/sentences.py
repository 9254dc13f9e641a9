"""What a paper says of the cutoffs."""

from roc_app.core import prose, wording
from roc_app.core.feature import Cite, Result
from roc_app.core.formats import (
    cutoff_in_words,
    left_to_right,
    percent,
    ratio,
    short_percent,
    value_of,
)
from roc_app.core.references import EFRON, YOUDEN
from roc_app.core.tables import Number
from roc_app.data.words import count_of, in_a_row
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.cutoff.target import Target
from roc_app.features.method_names import method_names
from roc_app.features.phrases import rates_in_words
from roc_app.stats.counts import CELLS
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.cutoff_interval import sets_a_condition
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import Measured
from roc_app.stats.rules import Goal


class CutoffSentences(Result):
    def choice(self, index: int) -> CutoffChoice:
        return CutoffChoice(self.findings, index)

    @property
    def choices(self) -> list[CutoffChoice]:
        return [self.choice(index) for index in range(len(self.analysis.markers))]

    # Methods

    def methods(self, cite: Cite) -> list[str]:
        sentences = self._origins(cite) + self._correction_methods(cite)
        names = method_names(self.analysis.cohort, self.settings, self.terms)
        if any(cutoff.estimate("youden").low is not None for cutoff in self.analysis.cutoffs):
            cutoffs = (c for side in self.findings.each_sample for c in side.analysis.cutoffs)
            has_empty_cell = any(not getattr(c, cell) for c in cutoffs for cell in CELLS)
            clause = names.measure_intervals(cite, has_empty_cell)
            if any(choice.corrected() for choice in self.choices):
                clause = f"apart from those corrected for optimism, {clause}"
            sentences.append(f"{wording.capital(clause)}.")
        if prevalence := self.settings.prevalence:
            sentences.append(
                f"The {self.terms.predictive_values} assumed a prevalence of "
                f"{short_percent(prevalence)}, with {names.predictive_intervals(cite)}."
            )
        return sentences

    def _origins(self, cite: Cite) -> list[str]:
        by_origin: dict[str, list[str]] = {}
        sentences = []
        for choice, score in zip(self.choices, self.spec.scores, strict=True):
            name = left_to_right(choice.marker.name)
            if self.analysis.has_no_cutoff(choice.index):
                result = cutoff_in_words(choice.marker, choice.cutoff.value)
                sentences.append(
                    f"A result of “{result}” for {name} counted as {self.terms.test_positive}."
                )
                continue
            origin = wording.origin(self.analysis, choice.index, self.terms)
            if isinstance(score.cutoff, Goal) and score.cutoff.key == "youden":
                origin += f" {cite(YOUDEN)}"
            by_origin.setdefault(origin, []).append(name)
        for origin, names in by_origin.items():
            if len(names) < len(self.choices) or self.analysis.cohort.modality:
                sentences.append(f"For {in_a_row(names)}, the cutoff was {origin}.")
            else:
                subject = "Each score’s cutoff" if len(names) > 1 else "The cutoff"
                sentences.append(f"{subject} was {origin}.")
        return sentences

    def _correction_methods(self, cite: Cite) -> list[str]:
        resampled = [choice for choice in self.choices if choice.interval()]
        sentences = []
        if not all(self.analysis.is_picked(choice.marker) for choice in resampled):
            sentences.append(
                "A cutoff chosen from the data is exploratory and optimistic, so the choice was "
                f"repeated in each bootstrap resample, and {self.terms.both_rates} were corrected "
                f"for optimism by a variant of Efron’s 0.632 estimator {cite(EFRON)}. The other "
                "measures followed from these, and their CIs allowed for the correction."
            )
        tests = dict.fromkeys(
            "an exact test of the target"
            if sets_a_condition(optimum.goal)
            else "a score test against the chosen one"
            for choice in resampled
            if (optimum := choice.cutoff.optimum)
        )
        if tests and len(self.choices) <= wording.MOST_NAMED:
            sentences.append(
                f"The cutoff’s CI held the cutoffs not rejected by {' or '.join(tests)}."
            )
        return sentences

    # Results

    def score_sentences(self, index: int) -> list[str]:
        choice = self.choice(index)
        marker, cutoff, corrected = choice.marker, choice.cutoff, choice.corrected()
        sentences = ["" if self.analysis.on_validation else choice.unmet_target()]
        if corrected or not marker.result.panel:
            sentences.append(self.rates_sentence(index))
        sentences.append(self._further_measures(choice))
        # The paragraph on the readers has their mean rates.
        if not marker.result.panel:
            sentences.append(self._apparent(cutoff) if corrected else _cells_in_words(cutoff))
        sentences += [_interval_in_words(choice), choice.budget_use()]
        if reason := choice.why_not_corrected():
            sentences.append(f"These could not be corrected for optimism ({reason}).")
        return sentences + self.target_sentences([index])

    def rates_sentence(self, index: int) -> str:
        choice = self.choice(index)
        corrected = choice.corrected()
        conditions = []
        if not self.analysis.has_no_cutoff(index):
            cutoff = wording.condition(choice.marker, choice.cutoff.value)
            conditions.append(f"with {cutoff} as the cutoff")
        if corrected:
            conditions.append("corrected for optimism")
        rates = rates_in_words(corrected or choice.cutoff, self.settings, self.terms)
        return prose.sentence(self.analysis, ", ".join([*conditions, rates]))

    def _further_measures(self, choice: CutoffChoice) -> str:
        corrected = choice.corrected()
        source = corrected or choice.cutoff
        numbers = {
            f"the {self.terms.ppv}": Number(source.estimate("ppv"), percent),
            f"the {self.terms.npv}": Number(source.estimate("npv"), percent),
            "the positive likelihood ratio": Number(source.estimate("lr_positive"), ratio),
            "the negative likelihood ratio": Number(source.estimate("lr_negative"), ratio),
        }
        conditions = ["with that correction"] if corrected else []
        if choice.marker.result.panel and not corrected:
            conditions.append(f"with {wording.condition(choice.marker, choice.cutoff.value)}")
        if prevalence := self.settings.prevalence:
            conditions.append(f"at an assumed prevalence of {short_percent(prevalence)}")
        if not (clause := prose.stated(numbers, self.settings)):
            return ""
        return f"{wording.capital(', '.join([*conditions, clause]))}."

    def _apparent(self, cutoff: Cutoff) -> str:
        return (
            f"Without that correction, {self.terms.sensitivity} was "
            f"{value_of(cutoff.estimate('sensitivity'), percent)} and {self.terms.specificity} "
            f"{value_of(cutoff.estimate('specificity'), percent)}."
        )

    def summary(self) -> list[str]:
        choices = self.choices
        # Corrected and apparent rates never share a sentence, where they could not be told apart.
        kinds: dict[str, dict[str, Measured]] = {}
        for choice in choices:
            corrected = choice.corrected()
            opening = "At the cutoff"
            if corrected:
                opening += ", corrected for optimism"
            elif choice.is_optimistic:
                opening += ", which came from the same data"
            sources = kinds.setdefault(opening, {})
            sources[prose.for_score(choice.marker)] = corrected or choice.cutoff
        sentences = []
        for opening, sources in kinds.items():
            sensitivity, specificity = (
                prose.across(
                    {where: Number(one.estimate(key), percent) for where, one in sources.items()},
                    self.settings,
                )
                for key in ("sensitivity", "specificity")
            )
            sentences.append(
                f"{opening}, {self.terms.sensitivity} {sensitivity}; "
                f"{self.terms.specificity} {specificity}."
            )
        unmet = [left_to_right(c.marker.name) for c in choices if c.unmet_target()]
        if unmet and not self.analysis.on_validation:
            sentences.append(f"No cutoff met the target for {in_a_row(unmet)}.")
        return sentences + self.target_sentences([choice.index for choice in choices])

    def target_sentences(self, indexes: list[int]) -> list[str]:
        """Whether the validation data bear out the targets of these scores."""
        if not self.analysis.on_validation:
            return []
        by_target: dict[Target, dict[str, Estimate]] = {}
        for index in indexes:
            if target := Target.of(self.findings, index):
                where = prose.for_score(self.analysis.markers[index])
                estimate = self.analysis.cutoffs[index].estimate(target.measure)
                by_target.setdefault(target, {})[where] = estimate
        return [
            text
            for target, estimates in by_target.items()
            for text in target.verdicts(self.findings, estimates, "scores")
        ]


def _cells_in_words(cutoff: Cutoff) -> str:
    if cutoff.curve.is_weighted:
        return ""
    cells = [
        count_of(int(getattr(cutoff, cell)), name.lower().removesuffix("s"))
        for cell, name in wording.CELL_NAMES.items()
    ]
    return f"The counts were {in_a_row(cells)}."


def _interval_in_words(choice: CutoffChoice) -> str:
    name = f"{wording.interval_name(choice.settings)} of the cutoff"
    if choice.interval() == (None, None):
        return f"These data set no limit to the {name}."
    span = choice.interval_span(cutoff_in_words)
    return f"The {name} was {span}." if span else ""
