"""The tables, data and sentences about each score's cutoff."""

from roc_app.core import wording
from roc_app.core.feature import Cite, Data, Result, as_data
from roc_app.core.formats import percent, short_percent, value_of
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.references import EFRON, YOUDEN
from roc_app.core.spec import Fixed
from roc_app.core.tables import (
    Cell,
    Cells,
    Number,
    ResultTable,
    count,
    measure_cells,
    number,
    total,
)
from roc_app.core.wording import in_text
from roc_app.data.words import in_a_row
from roc_app.features.cutoff import in_people
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.method_names import method_names
from roc_app.stats.counts import CELLS
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.cutoff_interval import sets_a_condition
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.rules import Goal
from roc_app.stats.terms import Terms

_PLAIN_MEANINGS = {
    "sensitivity": "of the positives are found",
    "specificity": "of the negatives are ruled out",
    "ppv": "of positive results are right",
    "npv": "of negative results are right",
}


class Cutoffs(Result):
    def choice(self, index: int) -> CutoffChoice:
        return CutoffChoice(self.findings, index)

    @property
    def choices(self) -> list[CutoffChoice]:
        return [self.choice(index) for index in range(len(self.analysis.markers))]

    def notices(self) -> list[Notice]:
        found = []
        for choice in self.choices:
            if text := choice.unmet_target():
                found.append(
                    Notice(
                        text,
                        scores=(choice.marker.column.name,),
                        warning="Target not met",
                        gist="Target not met by any cutoff. The one shown comes nearest.",
                    )
                )
            elif text := choice.budget_problem():
                found.append(Notice(text))
        return found

    def score_tables(self, index: int) -> list[ResultTable]:
        choice = self.choice(index)
        near = choice.nearly_as_good_in_words()
        if rounder := choice.rounder():
            near += f" A round cutoff that is nearly as good: {rounder}."
        notes = [
            choice.how_chosen(),
            choice.interval_in_words(),
            near.strip(),
        ]
        title = wording.rule_in_words(choice.marker, choice.cutoff.value)
        return [
            two_by_two(title, choice.marker, choice.cutoff, self.terms, notes),
            self._measures(choice),
        ]

    def _measures(self, choice: CutoffChoice) -> ResultTable:
        marker, cutoff = choice.marker, choice.cutoff
        columns = [
            (wording.data_heading(self.analysis), measure_cells(cutoff, self.terms, MEASURES))
        ]
        if corrected := choice.corrected():
            columns.insert(
                0, ("Corrected for optimism", measure_cells(corrected, self.terms, MEASURES))
            )
        notes = [
            wording.interval_note(marker.cohort, self.settings),
            choice.not_corrected_in_words(),
            wording.what_if(marker, self.terms),
            in_people.per_thousand(choice),
            in_people.habitual_cutoff(marker, cutoff),
            in_people.rare_outcome(choice),
        ]
        title = f"Measures at {wording.condition(marker, cutoff.value)}"
        return ResultTable.of_columns(title, columns, notes)

    def details(self) -> list[ResultTable]:
        columns = [(choice.marker.heading, _detail_cells(choice)) for choice in self.choices]
        return [ResultTable.of_columns("Cutoffs", columns)]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        data = {
            "value": marker.scale.json(cutoff.value),
            "operator": cutoff.operator,
            **{cell: getattr(cutoff, cell) for cell in CELLS},
            "ties": [marker.scale.json(tie) for tie in cutoff.ties],
            **{key: as_data(cutoff.estimate(key)) for key in MEASURES},
        }
        if marker.curve.is_weighted:
            data["observed"] = {cell: getattr(cutoff.observed, cell) for cell in CELLS}
        return {"cutoff": data}

    def score_data(self, index: int) -> Data:
        on_validation = self.analysis.on_validation
        return {"cutoff": {} if on_validation else self._origin_data(self.choice(index))}

    def _origin_data(self, choice: CutoffChoice) -> Data:
        given = self.spec.cutoff_for(choice.index)
        if self.analysis.has_no_cutoff(choice.index):
            return {"rule": "yes/no test", "target_met": None, "corrected": _corrected_data(choice)}
        if isinstance(given, Fixed):
            return {"rule": "by hand" if given.by_hand else "fixed", "corrected": None}
        data: Data = {
            "rule": str(given),
            "target_met": choice.cutoff.target_met,
            "corrected": _corrected_data(choice),
        }
        if interval := _interval_ends(choice):
            data["interval"] = interval
        if near := choice.nearly_as_good():
            data["nearly_as_good"] = _ends(choice.marker, *near) | {"round": choice.round_cutoff()}
        return data

    def methods(self, cite: Cite) -> list[str]:
        sentences = self._origins(cite)
        names = method_names(self.analysis.cohort, self.settings, self.terms)
        if any(cutoff.estimate("youden").low is not None for cutoff in self.analysis.cutoffs):
            sentences.append(names.measure_intervals(cite))
            if any(self.analysis.is_chosen(choice.index) for choice in self.choices):
                sentences.append(
                    "At a chosen cutoff, the CIs of the apparent J and balanced accuracy allow "
                    "for one more error in each class."
                )
        sentences += self._correction_methods(cite)
        if prevalence := self.settings.prevalence:
            sentences.append(
                f"{self.terms.predictive_values.capital}, accuracy and the other measures that "
                "depend on it assume a "
                f"prevalence of {short_percent(prevalence)}, with "
                f"{names.predictive_intervals(cite)}."
            )
        return sentences

    def _correction_methods(self, cite: Cite) -> list[str]:
        resampled = [choice for choice in self.choices if choice.interval()]
        optima = [choice.cutoff.optimum for choice in resampled]
        if not optima:
            return []
        ruled_out_by = dict.fromkeys(
            "an exact test of the rule’s condition"
            if sets_a_condition(optimum.goal)
            else "a score test against the chosen one"
            for optimum in optima
            if optimum
        )
        of_cutoff = (
            f"The cutoff’s CI holds the cutoffs not rejected by {' or '.join(ruled_out_by)}."
        )
        if all(self.analysis.is_picked(choice.marker) for choice in resampled):
            return [of_cutoff]
        return [
            "A cutoff chosen from the data is exploratory and optimistic, so the choice was "
            f"repeated in each resample. {self.terms.both_rates.capital} were corrected for "
            "optimism by 0.632 "
            f"times the mean gap between the drawn and the left-out {self.row_noun.many}, a "
            f"variant of Efron’s estimator {cite(EFRON)}, and the other measures follow from them. "
            "An optimism-corrected proportion’s CI spans those of the counts with and without the "
            "correction, with a score on the cutoff, or alone in a cell, counted whole or as half; "
            "other optimism-corrected measures have square-and-add CIs from these.",
            of_cutoff,
        ]

    def _origins(self, cite: Cite) -> list[str]:
        by_origin: dict[str, list[str]] = {}
        yes_no = []
        for choice, score in zip(self.choices, self.spec.scores, strict=True):
            if self.analysis.has_no_cutoff(choice.index):
                yes_no.append(wording.condition(choice.marker, choice.cutoff.value))
                continue
            origin = wording.origin(self.analysis, choice.index, self.terms)
            if isinstance(score.cutoff, Goal) and score.cutoff.key == "youden":
                origin += f" {cite(YOUDEN)}"
            by_origin.setdefault(origin, []).append(choice.marker.name)
        sentences = [
            f"For {in_a_row(names)}, the cutoff was {origin}."
            for origin, names in by_origin.items()
        ]
        if yes_no:
            sentences.append(
                f"A yes/no test was taken as recorded, and was positive at {'; '.join(yes_no)}."
            )
        return sentences

    def score_sentences(self, index: int) -> list[str]:
        choice = self.choice(index)
        marker, cutoff = choice.marker, choice.cutoff
        at_cutoff = f"At {wording.condition(marker, cutoff.value)}"
        sentences = ["" if self.analysis.on_validation else choice.unmet_target()]
        if corrected := choice.corrected():
            sentences += [
                f"{at_cutoff}, corrected for optimism, {self._headline(corrected)}.",
                f"Without that correction, {self._headline(cutoff, with_intervals=False)}.",
            ]
        else:
            sentences.append(f"{at_cutoff}, {self._headline(cutoff)}.")
        sentences += [choice.budget_use(), wording.what_if(marker, self.terms)]
        if reason := choice.why_not_corrected():
            sentences.append(f"These could not be corrected for optimism ({reason}).")
        return sentences

    def _headline(self, source: Measured, *, with_intervals: bool = True) -> str:
        def text(key: str) -> str:
            estimate = source.estimate(key)
            if with_intervals:
                return in_text(estimate, self.settings, percent)
            return value_of(estimate, percent)

        return (
            f"{self.terms.sensitivity} was {text('sensitivity')} and "
            f"{self.terms.specificity} {text('specificity')}; the "
            f"{self.terms.ppv} was {text('ppv')} and the {self.terms.npv} {text('npv')}"
        )

    def first_page(self, index: int) -> list[str | ResultTable]:
        choice, rows = self.choice(index), []
        marker, cutoff, corrected = choice.marker, choice.cutoff, choice.corrected()
        for key, meaning in _PLAIN_MEANINGS.items():
            row: Cells = {"Measure": self.terms.say(MEASURES[key].name)}
            if corrected:
                heading = f"To expect in new {marker.cohort.person_noun.many}"
                row[heading] = Number(corrected.estimate(key), percent)
            for side in self.findings.each_sample:
                estimate = side.analysis.cutoffs[index].estimate(key)
                row[wording.data_heading(side.analysis)] = Number(estimate, percent)
            rows.append(row | {"Meaning": f"… {meaning}"})
        rule = wording.rule_in_words(marker, cutoff.value)
        notes = [
            wording.interval_note(marker.cohort, self.settings),
            choice.not_corrected_in_words(),
            wording.what_if(marker, self.terms),
        ]
        return [
            f"{rule}. {in_people.per_thousand(choice)}",
            two_by_two(
                rule + wording.in_data(self.analysis),
                marker,
                cutoff,
                self.terms,
                [choice.how_chosen()],
            ),
            ResultTable.of_rows("At this cutoff", rows, notes),
        ]


def two_by_two(
    title: str, marker: Marker, cutoff: Cutoff, terms: Terms, notes: list[str]
) -> ResultTable:
    cohort = marker.cohort
    classes = [f"{cohort.positive_name} (positive)", f"{cohort.negative_name} (negative)"]
    rows: list[list[Cell]] = [
        [
            name,
            *(total(cell, marker.curve) for cell in (positives, negatives, positives + negatives)),
        ]
        for name, positives, negatives in (
            (terms.test_positive.capital, cutoff.tp, cutoff.fp),
            (terms.test_negative.capital, cutoff.fn, cutoff.tn),
            ("Total", marker.curve.positives, marker.curve.negatives),
        )
    ]
    headings = ["", *classes, wording.weighted(marker, "Total")]
    notes = [wording.observed_cells(cutoff), *notes]
    return ResultTable(title, headings, rows, notes, by_columns=True)


def _ends(marker: Marker, strict_row: int, lax_row: int) -> Data:
    strict, lax = (marker.scale.json(marker.curve.threshold(row)) for row in (strict_row, lax_row))
    return {"low": strict, "high": lax} if marker.curve.lower else {"low": lax, "high": strict}


def _corrected_data(choice: CutoffChoice) -> Data | None:
    if (corrected := choice.correction()) is None:
        return None
    return {
        **{key: as_data(corrected.estimate(key)) for key in MEASURES},
        "out_of_bag_sensitivity": corrected.out_of_bag_sensitivity,
        "out_of_bag_specificity": corrected.out_of_bag_specificity,
    }


def _interval_ends(choice: CutoffChoice) -> Data:
    if (ends := choice.interval()) is None:
        return {}
    low, high = map(choice.marker.scale.json, ends)
    return {"low": low, "high": high}


def _detail_cells(choice: CutoffChoice) -> Cells:
    terms = choice.findings.terms
    values = {"Cutoff": choice.marker.scale.json(choice.cutoff.value)}
    for end, value in _interval_ends(choice).items():
        values[f"Interval of the cutoff, {end}"] = "no limit" if value is None else value
    if corrected := choice.corrected():
        values[f"Out-of-bag {terms.sensitivity}"] = corrected.out_of_bag_sensitivity
        values[f"Out-of-bag {terms.specificity}"] = corrected.out_of_bag_specificity
    if near := choice.nearly_as_good():
        ends = _ends(choice.marker, *near) | {"round": choice.round_cutoff()}
        values |= {f"Nearly as good, {end}": value for end, value in ends.items()}
    cells: Cells = {
        name: value if isinstance(value, str) else number(value)
        for name, value in values.items()
        if value is not None
    }
    if choice.marker.curve.is_weighted:
        observed = choice.cutoff.observed
        cells |= {f"Observed {cell.upper()}": count(getattr(observed, cell)) for cell in CELLS}
    return cells
