"""A 2x2 table: its measures, and the probability of the condition after each result."""

from dataclasses import replace

import numpy as np

from roc_app.calculators.calculator import Calculator, Values, Worked
from roc_app.calculators.fields import LEVEL, Between, Count, Field
from roc_app.calculators.pasted_table import read_cells
from roc_app.core import formats, wording
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Note,
    Role,
    Series,
    SeriesDash,
)
from roc_app.core.feature import as_data
from roc_app.core.formats import percent, short_percent
from roc_app.core.kinds import Kind, OneOf
from roc_app.core.references import KOOPMAN, MERCALDO, SIMEL, Reference
from roc_app.core.spec import Score, Spec
from roc_app.core.tables import Cell, Cells, Number, ResultTable, count
from roc_app.data.options import Pasted
from roc_app.data.words import PERSON
from roc_app.errors import InputError
from roc_app.features.cutoff.in_people import of_those_tested
from roc_app.features.method_names import PROPORTION_REFERENCES
from roc_app.stats import intervals
from roc_app.stats.design import Independent, SampledCounts
from roc_app.stats.estimate import Estimate
from roc_app.stats.logistic import expit
from roc_app.stats.measures import MEASURES
from roc_app.stats.settings import PROPORTION_INTERVALS, Settings
from roc_app.stats.terms import Terms

CELLS = tuple(
    Field(cell, Count(), f"the number of {name.lower()}", label=name, required=True)
    for cell, name in wording.CELL_NAMES.items()
)
PASTED = Field(
    "cells",
    Kind(),
    "in place of the four counts, a table as copied, with or without its headings and totals",
    excludes=tuple(wording.CELL_NAMES),
)
PREVALENCE = Field(
    "prevalence",
    Between("P"),
    "give what depends on the prevalence at this one, and not at the table’s",
    label="At another prevalence",
)
PRE_TEST = Field(
    "pre_test",
    Between("P"),
    "one person’s probability before the test; by default, the prevalence",
    label="Pre-test probability",
)
INTERVAL = Field(
    "proportion_interval",
    OneOf.words(*PROPORTION_INTERVALS),
    "the interval of a proportion; exact is Clopper-Pearson",
    label="Interval",
    default="wilson",
    choices=PROPORTION_INTERVALS,
)
_OF_POSITIVES = ("sensitivity",)
_OF_NEGATIVES = ("specificity", "false_positive_rate")
# For each result of the test: its measure, and that measure's interval even where it is infinite.
_LIKELIHOOD_RATIOS = {
    "positive": ("lr_positive", intervals.positive_likelihood_ratio),
    "negative": ("lr_negative", intervals.negative_likelihood_ratio),
}


class _Table:
    def __init__(self, values: Values, terms: Terms) -> None:
        self.terms = terms
        pasted = values[PASTED.name]
        typed = {cell: values[cell] for cell in wording.CELL_NAMES}
        self.cells: dict[str, int] = typed if pasted is None else read_cells(pasted)
        self.positives = self.cells["tp"] + self.cells["fn"]
        self.negatives = self.cells["fp"] + self.cells["tn"]
        self.total = self.positives + self.negatives
        if not self.total:
            raise InputError("The table holds nobody: all four counts are 0.", choice="tp")
        totals = (self.cells["tp"], self.cells["fp"], self.positives, self.negatives)
        tp, fp, positives, negatives = (np.asarray(total, dtype=float) for total in totals)
        self.counts = SampledCounts(tp, fp, positives, negatives, Independent())
        self.settings = _settings(values)
        self.has_both_classes = bool(self.positives and self.negatives)
        self.prevalence: float = values["prevalence"] or self.positives / self.total
        self.given_pre_test: float | None = values["pre_test"] or values["prevalence"]
        self.pre_test = self.given_pre_test or self.prevalence
        self.measures = {key: self._measure(key) for key in MEASURES}
        self.post_test = {result: self._post_test(result) for result in _LIKELIHOOD_RATIOS}

    @property
    def _without_a_class(self) -> Estimate:
        return Estimate(None, reason=f"no {'negatives' if self.positives else 'positives'}")

    def _measure(self, key: str) -> Estimate:
        """With one class, a predictive value of 100% would say nothing of the test."""
        if self.has_both_classes or key in (_OF_POSITIVES if self.positives else _OF_NEGATIVES):
            return MEASURES[key].estimate(self.counts, self.settings)
        return self._without_a_class

    def _post_test(self, result: str) -> Estimate:
        if not self.has_both_classes:
            return self._without_a_class
        settings = replace(self.settings, prevalence=self.pre_test)
        if result == "positive":
            return MEASURES["ppv"].estimate(self.counts, settings)
        npv = MEASURES["npv"].estimate(self.counts, settings)
        if npv.value is None or npv.low is None or npv.high is None:
            return npv
        return Estimate(1 - npv.value, 1 - npv.high, 1 - npv.low)

    @property
    def pre_test_text(self) -> str:
        return short_percent(self.pre_test) if self.given_pre_test else percent(self.pre_test)

    @property
    def what_if(self) -> str:
        if not (self.settings.prevalence and self.has_both_classes):
            return ""
        return (
            f"{self.terms.predictive_values.capital} and accuracy assume a prevalence of "
            f"{short_percent(self.prevalence)}; the table’s is "
            f"{percent(self.positives / self.total)}."
        )

    def headline(self) -> str:
        if self.has_both_classes:
            return of_those_tested(
                self.counts, self.prevalence, PERSON, lambda _: "have the condition"
            )
        who = "Everybody" if self.positives else "Nobody"
        rate = self.terms.sensitivity if self.positives else self.terms.specificity
        return f"{who} has the condition, so the table gives only the {rate}."

    def tables(self) -> list[ResultTable]:
        rows: list[list[Cell]] = [
            [name, count(present), count(absent), count(present + absent)]
            for name, present, absent in (
                (self.terms.test_positive.capital, self.cells["tp"], self.cells["fp"]),
                (self.terms.test_negative.capital, self.cells["fn"], self.cells["tn"]),
                ("Total", self.positives, self.negatives),
            )
        ]
        measures: Cells = {
            self.terms.say(measure.name): Number(self.measures[key], formats.of_measure(measure))
            for key, measure in MEASURES.items()
        }
        after: Cells = {
            f"After a {result} test": Number(estimate, percent)
            for result, estimate in self.post_test.items()
        }
        heading = f"Estimate ({wording.interval_name(self.settings)})"
        tables = [ResultTable.of_columns("Measures", [(heading, measures)], [self.what_if])]
        if self.has_both_classes:
            title = f"Probability of the condition, from {self.pre_test_text} before the test"
            tables.append(ResultTable.of_columns(title, [(heading, after)]))
        return [*tables, ResultTable("Counts", ["", "Condition", "No condition", "Total"], rows)]

    def _in_text(self, key: str) -> str:
        form = formats.of_measure(MEASURES[key])
        return wording.in_text(self.measures[key], self.settings, form)

    def paragraph(self) -> tuple[str, list[Reference]]:
        """With its references."""
        name = PROPORTION_INTERVALS[self.settings.proportion_interval]
        reference = PROPORTION_REFERENCES[self.settings.proportion_interval]
        rates = [
            f"{self.terms.of_rate(key)} was {self._in_text(key)}, "
            f"or {self.cells[cell]:,} of {people:,}"
            for key, cell, people in (
                ("sensitivity", "tp", self.positives),
                ("specificity", "tn", self.negatives),
            )
            if people
        ]
        opening = f"In {PERSON.counted(self.total)}, {', and '.join(rates)}."
        if not self.has_both_classes:
            return f"{opening} That is a {name} CI [1].", [reference]
        sentences = [
            opening,
            f"The {self.terms.ppv} was {self._in_text('ppv')} and "
            f"the {self.terms.npv} {self._in_text('npv')}.",
            self.what_if,
            f"The positive likelihood ratio was {self._in_text('lr_positive')} and the negative "
            f"one {self._in_text('lr_negative')}.",
            f"Proportions have {name} CIs [1], and likelihood ratios log-method CIs [2] (with an "
            "empty cell, score CIs [3]).",
        ]
        references = [reference, SIMEL, KOOPMAN]
        # At the table's own prevalence, this would only repeat the predictive values.
        if self.given_pre_test:
            positive, negative = (
                wording.in_text(estimate, self.settings, percent)
                for estimate in self.post_test.values()
            )
            sentences.append(
                f"From a pre-test probability of {self.pre_test_text}, the probability of the "
                f"condition is {positive} after a positive test and {negative} after a negative "
                "one. CIs at an assumed probability follow from those of the likelihood ratios [4]."
            )
            references.append(MERCALDO)
        return " ".join(filter(None, sentences)), references

    @np.errstate(divide="ignore", invalid="ignore")
    def chart(self) -> Chart | None:
        if not self.has_both_classes:
            return None
        # Even on the logit scale, so that the steep ends are smooth.
        before = expit(np.linspace(-9, 9, 241))
        layers: list[Layer] = [Line([0, 1], [0, 1], "muted", dash=2, width=1)]
        marks: list[Layer] = [Line([self.pre_test] * 2, [0, 1], "muted", dash=1, width=1)]
        for number, (result, estimate) in enumerate(self.post_test.items()):
            if estimate.value is None:
                continue
            key, interval = _LIKELIHOOD_RATIOS[result]
            ratios = (MEASURES[key].formula(self.counts), *interval(self.counts, self.settings))
            after, low, high = (intervals.post_test(each, before) for each in ratios)
            ink = Series(Role.MEASURE, number, key)
            label = LegendEntry(f"{result.capitalize()} test")
            layers += [
                Area(before, low, high, ink),
                Line(before, after, ink, SeriesDash(), width=2, label=label),
            ]
            side = (-1, 1) if result == "positive" else (1, -1)
            marks += [
                Dots([self.pre_test], [estimate.value], ink, size=8),
                Note(
                    self.pre_test, estimate.value, percent(estimate.value), ink, side, strong=True
                ),
            ]
        ticks = tuple((step / 5, f"{20 * step}") for step in range(6))
        return Chart(
            x=Axis("Pre-test probability (%)", ticks=ticks),
            y=Axis("Post-test probability (%)", ticks=ticks),
            layers=layers + marks,
            square=True,
        )


def _settings(values: Values) -> Settings:
    return Settings(**{field.name: values[field.name] for field in (LEVEL, PREVALENCE, INTERVAL)})


def _calculate(values: Values, terms: Terms) -> Worked:
    table = _Table(values, terms)
    paragraph, references = table.paragraph()
    measures = {key: as_data(estimate) for key, estimate in table.measures.items()}
    post_test = {result: as_data(estimate) for result, estimate in table.post_test.items()}
    return Worked(
        title=terms.two_by_two.with_article.capitalize(),
        headline=table.headline(),
        tables=table.tables(),
        paragraph=paragraph,
        references=references,
        chart=table.chart(),
        caption="The probability of the condition after each result of the test. Bands: "
        f"{wording.interval_name(table.settings)}. Dots: at a pre-test probability of "
        f"{table.pre_test_text}.",
        data={
            "cutoff": table.cells | measures,
            "prevalence": table.prevalence,
            "post_test": {"pre_test": table.pre_test, **post_test},
            "inputs": values,
        },
    )


def as_analysis(worked: Worked, terms: Terms) -> tuple[Pasted, Spec]:
    """The table as four rows with counts, which can be saved and reported like any data."""
    cells = worked.data["cutoff"]
    lines = [
        "Condition\tTest\tPeople",
        f"present\tpositive\t{cells['tp']}",
        f"absent\tpositive\t{cells['fp']}",
        f"present\tnegative\t{cells['fn']}",
        f"absent\tnegative\t{cells['tn']}",
    ]
    spec = Spec(
        outcome="Condition",
        positive=("present",),
        scores=(Score("Test"),),
        weight="People",
        settings=_settings(worked.data["inputs"]),
    )
    return Pasted("\n".join(lines), terms.two_by_two.capital), spec


TABLE = Calculator(
    "table",
    lambda terms: terms.two_by_two.capital,
    "Every measure of a 2x2 table with its interval, and the probabilities after the test.",
    (*CELLS, PASTED, PRE_TEST, PREVALENCE, LEVEL, INTERVAL),
    _calculate,
)
