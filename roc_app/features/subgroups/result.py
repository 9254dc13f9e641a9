"""Each score's curve and measures in each subgroup, and the tests of their AUCs."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.tables import Cells, Number, ResultTable, size_cell
from roc_app.features.comparison.cells import (
    auc_rows,
    holm_note,
    overall_in_words,
    overall_table,
    pair_data,
)
from roc_app.features.cutoff.cells import counts_data, measures_data
from roc_app.features.subgroups.groups import (
    MOST_IN_TEXT,
    Group,
    GroupCutoff,
    OfSubgroups,
    Split,
    every_pair,
)
from roc_app.stats.combined import estimate_each
from roc_app.stats.curve import Curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.paired import Comparison, OverallTest
from roc_app.stats.unpaired import compare_unpaired, heterogeneity, within_one_sample

NO_AREA = Estimate(None, reason="it lacks a class")
# A page has no room for these beside a column of cutoffs, so they then join the share flagged.
_PREDICTIVE = ("ppv", "npv")


class Subgroups(OfSubgroups):
    def curves(self, index: int) -> list[tuple[str, Marker]]:
        return [(group.name, group.marker) for group in self.groups(index) if group.marker]

    def tests(self, index: int) -> tuple[list[str], list[Comparison], OverallTest | None]:
        """The subgroups that have a curve, their tests in pairs, and the overall test."""
        names = [name for name, _ in self.curves(index)]
        marker = self.analysis.original.markers[index]
        return names, *self.findings.cache.now(_test, marker, self.split, self.groups(index))

    def prepare(self) -> None:
        for index in self.indexes:
            self.tests(index)
            self.cutoffs(index)

    def notices(self) -> list[Notice]:
        column, found = self.column, []
        for index, marker in enumerate(self.analysis.markers):
            grouped = sum(_people(group.curve) for group in self.groups(index))
            if rest := _people(marker.curve) - grouped:
                who = "who" if self.person_noun.is_human else "which"
                people, verb = self.person_noun.counted(rest), "is" if rest == 1 else "are"
                found.append(
                    Notice(f"“{column}” is missing for {people}, {who} {verb} in no subgroup.")
                )
        return found

    def measures(self, index: int) -> ResultTable:
        marker, rows = self.analysis.markers[index], []
        has_own_cutoffs = self.has_own_cutoffs(index)
        cutoffs = self.cutoffs(index)
        for chosen in cutoffs:
            group = chosen.group
            row: Cells = {
                "": group.name,
                **size_cell(*group.curve.sizes),
                "AUC": Number(group.marker.result.auc if group.marker else NO_AREA),
            }
            if has_own_cutoffs:
                row["Cutoff"] = formats.signed_cutoff(marker, chosen.cutoff.value)
            rows.append(row)
        for key in dict.fromkeys(key for chosen in cutoffs for key in chosen.group.measures):
            if not (has_own_cutoffs and key in _PREDICTIVE):
                having = [at for at, one in enumerate(cutoffs) if key in one.group.measures]
                self._add_measure(key, [cutoffs[at] for at in having], [rows[at] for at in having])
        notes = [wording.brackets_note(self.settings), wording.what_if(marker, self.terms)]
        if self.has_chosen_cutoff(index):
            notes.append("The rates at a cutoff that was chosen from these data are apparent.")
        if has_own_cutoffs:
            title = f"Subgroups at their own cutoffs of {marker.name}"
        else:
            title = f"Subgroups {wording.at_cutoff(marker, self.analysis.cutoffs[index].value)}"
        return self.table_of_groups(title, rows, notes)

    def _add_measure(self, key: str, cutoffs: list[GroupCutoff], rows: list[Cells]) -> None:
        heading, form = self.terms.say(MEASURES[key].name), formats.of_measure(MEASURES[key])
        estimates = estimate_each([chosen.cutoff for chosen in cutoffs], key)
        for row, estimate in zip(rows, estimates, strict=True):
            row[heading] = Number(estimate, form)

    def _flagged(self, index: int) -> ResultTable:
        marker = self.analysis.markers[index]
        keys = ["flagged", *_PREDICTIVE] if self.has_own_cutoffs(index) else ["flagged"]
        cutoffs = [chosen for chosen in self.cutoffs(index) if chosen.group.marker]
        rows: list[Cells] = [{"": chosen.group.name} for chosen in cutoffs]
        for key in keys:
            self._add_measure(key, cutoffs, rows)
        title = f"Proportion {self.terms.test_positive} by {marker.name} in each subgroup"
        return self.table_of_groups(title, rows, [wording.what_if(marker, self.terms)])

    def score_tables(self, index: int) -> list[ResultTable]:
        marker = self.analysis.markers[index]
        names, pairs, overall = self.tests(index)
        tables = [self.measures(index)]
        if names:
            tables.append(self._flagged(index))
        if not pairs:
            return tables
        cohort = marker.cohort
        note = wording.method_note(cohort, "Pairs: unpaired DeLong tests.")
        note += holm_note(pairs)
        if overall and cohort.design.independent:
            note = f"That is Cochran’s Q on the logit scale. {note}"
        elif overall and overall.p is not None:
            note = f"That is Wald’s test on the logit scale. {note}"
        notes = [overall_in_words(overall)]
        if self._names_tests(pairs):
            notes.append(note)
        rows = partial(_rows_of_pairs, pairs, names)
        adjusted = np.array([pair.p_holm for pair in pairs], dtype=float)
        return [*tables, self.table_of_pairs(_pairs_title(marker), rows, adjusted, notes)]

    def _names_tests(self, pairs: list[Comparison]) -> bool:
        """Not where the study design allowed none."""
        return self.analysis.cohort.design.independent or any(pair.p is not None for pair in pairs)

    def details(self) -> list[ResultTable]:
        tables = []
        for index, marker in enumerate(self.analysis.markers):
            title = f"Test that the AUCs of {marker.name} are equal in all subgroups"
            names, pairs, overall = self.tests(index)
            tables += overall_table(title, overall)
            rows = partial(_rows_of_pairs, pairs, names)
            tables += every_pair(_pairs_title(marker), rows, len(pairs))
        return tables

    def score_data(self, index: int) -> Data:
        if not self.applies():
            return {"groups": []}
        names, pairs, overall = self.tests(index)
        return {
            "groups": [self._group_data(one.group, one.cutoff) for one in self.cutoffs(index)],
            "group_comparisons": [pair_data(pair, names) for pair in pairs],
            "group_overall": asdict(overall) if overall else None,
        }

    def _group_data(self, group: Group, cutoff: Cutoff) -> Data:
        if group.marker:
            return self.findings.marker_data(group.marker, cutoff) | {"name": group.name}
        positives, negatives = group.curve.sizes
        return {
            "name": group.name,
            "positives": positives,
            "negatives": negatives,
            "auc": as_data(NO_AREA, "se", "p"),
            "average_precision": as_data(NO_AREA),
            "cutoff": counts_data(cutoff) | measures_data(cutoff, group.measures),
        }

    def _auc_name(self, indexes: Sequence[int]) -> str:
        is_picked = any(self.analysis.is_picked(self.analysis.markers[at]) for at in indexes)
        return "apparent AUC" if is_picked else "AUC"

    def _p_of_any_difference(self, index: int) -> float | None:
        _, pairs, overall = self.tests(index)
        if overall:
            return overall.p
        return pairs[0].p if pairs else None

    def score_sentences(self, index: int) -> list[str]:
        aucs = {name: Number(marker.result.auc) for name, marker in self.curves(index)}
        name = formats.left_to_right(self.analysis.markers[index].name)
        clause = f"the {self._auc_name([index])} of {name} {self.across_subgroups(aucs)}"
        if (p := self._p_of_any_difference(index)) is not None:
            clause += f", with {formats.p_phrase(p)} for a difference between subgroups"
        sentences = [prose.sentence(self.analysis, clause)]
        if len(aucs) > MOST_IN_TEXT:
            sentences.append(f"The table “{self._table_title(index)}” gives each subgroup.")
        return sentences

    def _table_title(self, index: int) -> str:
        return self.measures(index).title + wording.in_data(self.analysis)

    def summary(self) -> list[str]:
        aucs = {
            self.for_score_in(index, name): Number(marker.result.auc)
            for index in self.indexes
            for name, marker in self.curves(index)
        }
        auc = self._auc_name(self.indexes)
        clause = f"within subgroups, the {auc} {prose.across(aucs, self.settings)}"
        sentences = [prose.sentence(self.analysis, clause)]
        p_values = [self._p_of_any_difference(index) for index in self.indexes]
        if any(p is not None for p in p_values):
            sentences.append(
                "With no adjustment for their number, it differed between subgroups for "
                f"{prose.rejections(p_values, 'scores', self.settings)}."
            )
        sentences.append("The workbook lists each score in each subgroup.")
        return sentences

    def methods(self, cite: Cite) -> list[str]:
        has_own_cutoffs = any(map(self.has_own_cutoffs, self.indexes))
        at = "their own cutoffs" if has_own_cutoffs else "the common cutoff"
        described = f"Subgroups by {self.analysis.shown(self.column)} were described at {at}"
        sides = [Subgroups(side) for side in self.findings.each_sample]
        tests = [side.tests(index) for side in sides if side.applies() for index in self.indexes]
        if not self._names_tests([pair for _, pairs, _ in tests for pair in pairs]):
            return [f"{described}. Under the study design, their AUCs could not be compared."]
        if self.analysis.cohort.design.independent:
            of_two, of_more = "an unpaired DeLong test", "Cochran’s Q on the logit scale"
        else:
            of_two = "a t test on their joint covariance under the study design"
            of_more = "Wald’s test of their logits, on their joint covariance under the design"
        used = dict.fromkeys(of_more if overall else of_two for _, pairs, overall in tests if pairs)
        if not used:
            return [f"{described}."]
        return [f"{described}, and their AUCs were compared by {' or '.join(used)}."]


def _rows_of_pairs(
    pairs: list[Comparison], names: list[str], positions: Sequence[int]
) -> list[Cells]:
    return auc_rows([pairs[at] for at in positions], names)


def _pairs_title(marker: Marker) -> str:
    return f"AUC of {marker.name} between subgroups"


def _people(curve: Curve) -> int:
    """With those in neither class, who need not be the same in a subgroup as in the whole."""
    counted = curve.design.counted
    return sum(curve.sizes) if counted is None else len(counted)


def _test(
    whole: Marker, split: Split, groups: tuple[Group, ...]
) -> tuple[list[Comparison], OverallTest | None]:
    markers = {position: group.marker for position, group in enumerate(groups) if group.marker}
    if len(markers) < 2:
        return [], None
    results = [marker.result for marker in markers.values()]
    rows = (split.rows(position, whole) for position in markers)
    dependence = within_one_sample(results, rows, whole.cohort.positive, whole.cohort.design)
    overall = heterogeneity(results, dependence) if len(results) > 2 else None
    return compare_unpaired(results, dependence), overall
