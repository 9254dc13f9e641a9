"""The flow of an analysis' rows, from its files to each test's results."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from roc_app.arrays import Bools
from roc_app.core import wording
from roc_app.core.analysis import Analysis
from roc_app.core.charts.diagram import Box, Diagram, Statement
from roc_app.core.cohort import NEGATIVE, NEITHER, POSITIVE, Cohort, LeftOut
from roc_app.core.fates import KEPT_BACK
from roc_app.core.formats import left_to_right
from roc_app.data.table import Table
from roc_app.data.words import ROW
from roc_app.features.flow.counting import Counter, rows_of
from roc_app.features.flow.preparing import count_people, from_file
from roc_app.features.flow.trail import Trail, size
from roc_app.stats.curve import flags
from roc_app.stats.terms import Terms

REMAINING = "Remaining"


def flow_diagram(analysis: Analysis, scores: Sequence[int], terms: Terms) -> Diagram:
    """`scores` are the positions of those that get a branch."""
    development = _Side(analysis.in_development, scores, terms)
    if analysis.validation is None:
        trail, counter = development.prepared(analysis.table, "file"), development.counter
        if analysis.kept_back is not None:
            trail.leave_out(
                [(KEPT_BACK, counter.count(analysis.kept_back.every_row))], counter.unit
            )
        return Diagram((development.after(trail),))
    validation = _Side(analysis.leading, scores, terms)
    if analysis.second_table is not None:
        first = development.prepared(analysis.table, "development file")
        second = validation.prepared(analysis.second_table, "validation file")
        return Diagram((development.after(first), validation.after(second)))
    trail = development.prepared(analysis.table, "file")
    if trail.waiting:
        rows = np.concatenate([development.cohort.every_row, validation.cohort.every_row])
        trail.add(REMAINING, development.counter.in_words(rows))
    return Diagram((trail.ending_in([development.as_branch(), validation.as_branch()]),))


class _Side:
    """The development data, or the validation data."""

    def __init__(self, analysis: Analysis, scores: Sequence[int], terms: Terms) -> None:
        self.analysis = analysis
        self.scores = scores
        self.terms = terms
        self.cohort = analysis.cohort
        self.counter = Counter(self.cohort, analysis.spec)

    @property
    def _in_every_modality(self) -> Cohort:
        return self.cohort.all_modalities or self.cohort

    def prepared(self, table: Table, source: str) -> Trail:
        column = self.analysis.spec.weight
        if column is None:
            return from_file(table, source, self.cohort.row_noun, self.counter.unit)
        table = table.expanded_from or table
        trail = from_file(table, source, ROW, ROW)
        count_people(trail, table, column, self.cohort.person_noun)
        return trail

    def as_branch(self) -> Box:
        trail = Trail()
        trail.add(wording.data_heading(self.analysis), self.counter.in_words(self.cohort.every_row))
        box = self.after(trail)
        if not self.analysis.on_validation:
            return box
        source = wording.capital(wording.validation_source(self.analysis))
        return replace(box, details=(Statement(source),))

    def after(self, trail: Trail) -> Box:
        """The trail's first box, with these data's boxes under its last."""
        self._leave_out(trail, self.cohort.left_out)
        if self.cohort.modality:
            self._narrow_to_modality(trail)
        if len(self.scores) == 1:
            return self._score(trail, self.scores[0])
        if trail.waiting:
            trail.add(REMAINING, self.counter.in_words(rows_of(self.cohort)))
        return trail.ending_in([self._score(Trail(), index) for index in self.scores])

    def _leave_out(self, trail: Trail, groups: Iterable[LeftOut]) -> None:
        reasons = (
            (f"{group.reason} in “{self._name(group.column)}”", self.counter.count(group.rows))
            for group in groups
        )
        trail.leave_out(reasons, self.counter.unit)

    def _name(self, column: str) -> str:
        return left_to_right(self.analysis.shown(column))

    def _narrow_to_modality(self, trail: Trail) -> None:
        rows = rows_of(self._in_every_modality)
        if trail.waiting:
            trail.add(REMAINING, self.counter.in_words(rows))
        others = self.counter.count(rows) - self.counter.count(rows_of(self.cohort))
        reason = f"not {left_to_right(self.cohort.modality)}"
        trail.leave_out([(reason, others)], self.counter.unit, "Analyzed separately")

    def _score(self, trail: Trail, index: int) -> Box:
        marker, cutoff = self.analysis.markers[index], self.analysis.cutoffs[index]
        self._leave_out(trail, marker.left_out[len(self.cohort.left_out) :])
        has_score = ~np.isnan(marker.values)
        analyzed = self.counter.in_words(self.cohort.table_rows(has_score))
        trail.add(f"Analyzed for {left_to_right(marker.name)}", analyzed)
        flagged = flags(marker.values, cutoff.value, marker.curve.lower)
        condition = Statement(wording.condition(marker, cutoff.value))
        positive = self._result(self.terms.test_positive.capital, has_score & flagged)
        negative = self._result(self.terms.test_negative.capital, has_score & ~flagged)
        return trail.ending_in([replace(positive, details=(condition,)), negative])

    def _result(self, words: str, chosen: Bools) -> Box:
        """Those with one result of the test, and under them their outcomes."""
        cohort = self.cohort
        rows, sides = cohort.table_rows(chosen), cohort.sides_of(chosen)
        names = dict(zip((POSITIVE, NEGATIVE), _class_names(cohort), strict=True))
        if (cohort.sides_of(np.ones_like(chosen)) == NEITHER).any():
            names[NEITHER] = "Follow-up ended earlier"
        outcomes = tuple(
            Statement(name, size(self.counter.count(rows[sides == side])))
            for side, name in names.items()
        )
        heading = Statement(words, size(self.counter.count(rows), self.counter.unit))
        return Box(heading=heading, children=(Box(details=outcomes),))


def _class_names(cohort: Cohort) -> tuple[str, str]:
    """Beside a test's result, a bare "positive" would be taken for that."""
    names = wording.class_names(cohort)
    if names.is_coded:
        return wording.positive_class(cohort), wording.negative_class(cohort)
    return wording.capital(names.positive), wording.capital(names.negative)
