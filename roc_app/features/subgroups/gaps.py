"""Whether sensitivity and specificity differ between the subgroups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from roc_app.core import prose, wording
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.formats import p_phrase, percent, points
from roc_app.core.marker import Marker
from roc_app.core.tables import Cells, Number, ResultTable, p_cell
from roc_app.features.subgroups.groups import Group, OfSubgroups, Split, every_pair
from roc_app.stats import shares
from roc_app.stats.combined import estimate_each
from roc_app.stats.gaps import CHOSEN_IN_EACH, Gaps, Rate, compare_rates, share_effects
from roc_app.stats.terms import Terms
from roc_app.stats.unpaired import joint_dependence

_SHARES = {"sensitivity": shares.sensitivity, "specificity": shares.specificity}
# For each subgroup: its cutoff's row on its curve, and whether it was chosen in these data.
Choices = tuple[tuple[int, bool], ...]


@dataclass(frozen=True)
class NamedGaps:
    measure: str
    # Of the subgroups that have the measure's class.
    names: list[str]
    gaps: Gaps

    def rows(self, terms: Terms, positions: Sequence[int]) -> list[Cells]:
        heading, rows = f"Gap in {terms.of_rate(self.measure)}, points", []
        for pair in map(self.gaps.pair, positions):
            row: Cells = {
                "A − B": f"{self.names[pair.a]} − {self.names[pair.b]}",
                heading: Number(pair.difference, points),
                "p": p_cell(pair.difference.p),
            }
            if len(self.names) > 2:
                row["p (Holm)"] = p_cell(pair.p_holm)
            rows.append(row)
        return rows


class SubgroupGaps(OfSubgroups):
    def applies(self) -> bool:
        if not super().applies():
            return False
        sizes = np.array([part.sizes for part in self.split.parts])
        return bool(np.count_nonzero(sizes, axis=0).max() > 1)

    def found(self, index: int) -> list[NamedGaps]:
        """Empty until they have arrived."""
        choices = tuple(
            (chosen.cutoff.row, chosen.is_from_own_data and not self.analysis.on_validation)
            for chosen in self.cutoffs(index)
        )
        inputs = (self.analysis.original.markers[index], self.split, self.groups(index), choices)
        return self.findings.later("Comparing subgroups", _compare, *inputs, changing=1) or []

    def _title(self, index: int, named: NamedGaps) -> str:
        marker = self.analysis.markers[index]
        rate = self.terms.of_rate(named.measure)
        if self.has_own_cutoffs(index):
            return f"Gaps in {rate} of {marker.name}, at the subgroups’ own cutoffs"
        at = wording.at_cutoff(marker, self.analysis.cutoffs[index].value)
        return f"Gaps in {rate} between subgroups, {at}"

    def score_tables(self, index: int) -> list[ResultTable]:
        return [
            self.table_of_pairs(
                self._title(index, named),
                partial(named.rows, self.terms),
                named.gaps.p_holm,
                self._notes(named),
            )
            for named in self.found(index)
        ]

    def _notes(self, named: NamedGaps) -> list[str]:
        gaps, notes = named.gaps, []
        if len(named.names) > 2:
            answer = "No test is available" if gaps.p is None else p_phrase(gaps.p)
            rate = self.terms.of_rate(named.measure)
            notes.append(f"Is {rate} the same in all subgroups? {answer}.")
        if CHOSEN_IN_EACH in gaps.reasons:
            notes.append(
                "A cutoff that is chosen within a subgroup sets that subgroup’s rates, so no test "
                "of their gaps is valid in the same data. Validation data can test them."
            )
        if not all(gaps.reasons):
            tests = wording.method_note(
                self.analysis.cohort,
                "Newcombe’s interval and Fisher’s exact test. The test is the more cautious, and "
                "may not reject where the interval excludes zero.",
            )
            notes.append(f"{wording.brackets_note(self.settings)} {tests}")
        return notes

    def details(self) -> list[ResultTable]:
        return [
            table
            for index in self.indexes
            for named in self.found(index)
            for table in every_pair(
                self._title(index, named), partial(named.rows, self.terms), len(named.gaps.a)
            )
        ]

    def score_data(self, index: int) -> Data:
        return {"group_gaps": {named.measure: _data(named) for named in self.found(index)}}

    def methods(self, cite: Cite) -> list[str]:
        sides = (SubgroupGaps(side) for side in self.findings.each_sample)
        found = [
            named
            for side in sides
            if side.applies()
            for index in self.indexes
            for named in side.found(index)
        ]
        if self.analysis.cohort.design.independent:
            of_two = "Fisher’s exact test"
            of_more = "Pearson’s χ² test, with a Monte Carlo p for small counts"
        else:
            of_two = of_more = "score tests, at the effective sizes of the study design"
        tested = (named for named in found if named.gaps.p is not None)
        sentences = []
        if used := dict.fromkeys(of_more if len(named.names) > 2 else of_two for named in tested):
            sentences.append(
                f"{self.terms.both_rates.capital} were compared between subgroups by "
                f"{' or '.join(used)}."
            )
        if any(CHOSEN_IN_EACH in named.gaps.reasons for named in found):
            sentences.append(
                "Gaps at cutoffs chosen within subgroups were not tested in the same data."
            )
        return sentences

    def score_sentences(self, index: int) -> list[str]:
        cutoffs = {chosen.group.name: chosen.cutoff for chosen in self.cutoffs(index)}
        at = "their own cutoffs" if self.has_own_cutoffs(index) else "the common cutoff"
        sentences: list[str] = []
        for named in self.found(index):
            estimates = estimate_each([cutoffs[name] for name in named.names], named.measure)
            rates = {n: Number(e, percent) for n, e in zip(named.names, estimates, strict=True)}
            rate = str(self.terms.of_rate(named.measure))
            if self.has_chosen_cutoff(index):
                rate = f"apparent {rate}"
            subject = wording.capital(rate) if sentences else f"At {at}, {rate}"
            text = f"{subject} {self.across_subgroups(rates)}"
            if named.gaps.p is not None:
                text += f", with {p_phrase(named.gaps.p)} for a difference"
            sentences.append(f"{text}.")
        return sentences

    def summary(self) -> list[str]:
        p_values: dict[str, list[float | None]] = {}
        for index in self.indexes:
            for named in self.found(index):
                if named.gaps.p is not None:
                    p_values.setdefault(named.measure, []).append(named.gaps.p)
        return [
            f"{self.terms.of_rate(measure).capital} differed between subgroups for "
            f"{prose.rejections(of_measure, 'scores', self.settings)}."
            for measure, of_measure in p_values.items()
        ]


def _data(named: NamedGaps) -> Data:
    pairs = [
        {
            "a": named.names[pair.a],
            "b": named.names[pair.b],
            "difference": as_data(pair.difference),
            "p": pair.difference.p,
            "p_holm": pair.p_holm,
        }
        for pair in named.gaps.pairs
    ]
    return {"p": named.gaps.p, "reason": named.gaps.reason or None, "pairs": pairs}


def _compare(
    whole: Marker, split: Split, groups: tuple[Group, ...], choices: Choices
) -> list[NamedGaps]:
    cohort, settings, found = whole.cohort, whole.result.settings, []
    for measure, share in _SHARES.items():
        positions = [at for at, group in enumerate(groups) if measure in group.measures]
        if len(positions) < 2:
            continue
        members = [(groups[at].curve, *choices[at]) for at in positions]
        rates = [
            Rate.of(curve, row, share, settings, is_chosen=is_chosen)
            for curve, row, is_chosen in members
        ]
        dependence = None
        if not cohort.design.independent:
            of_positives = share is shares.sensitivity
            effects = [
                share_effects(curve, row, of_positives=of_positives) for curve, row, _ in members
            ]
            rows = [split.rows(at, whole) for at in positions]
            classes = [cohort.positive == of_positives]
            dependence = joint_dependence(effects, rows, classes, cohort.design)
        names = [groups[at].name for at in positions]
        found.append(NamedGaps(measure, names, compare_rates(rates, dependence, settings)))
    return found
