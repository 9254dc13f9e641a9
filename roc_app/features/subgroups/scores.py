"""The scores set against each other within each subgroup."""

from collections.abc import Sequence
from dataclasses import dataclass

from roc_app.core import prose, wording
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.formats import p_phrase, signed_cutoff
from roc_app.core.references import WELCH
from roc_app.core.tables import Cells, Number, ResultTable, count, p_cell
from roc_app.features.comparison import MARGIN, MOST_PAIRS_IN_TEXT, Comparisons
from roc_app.features.comparison.cells import (
    auc_rows,
    pair_data,
    rate_gap_cells,
    rate_gap_data,
    verdict,
)
from roc_app.features.subgroups.groups import MOST_PAIRS, OfSubgroups, Split
from roc_app.progress import Progress
from roc_app.stats.inference import holm_of_tests
from roc_app.stats.interaction import Interaction, Subgroup, interaction
from roc_app.stats.mcnemar import AtCutoffs, compare_each_at_cutoffs
from roc_app.stats.paired import Comparison, Paired

# Subgroups times pairs of scores. With more, only the workbook and the JSON list each one.
MOST_LISTED = 2 * MOST_PAIRS


@dataclass(frozen=True)
class Contest:
    """One pair of scores."""

    a: int
    b: int
    # In each subgroup.
    comparisons: list[Comparison]
    interaction: Interaction


class ScoresInSubgroups(OfSubgroups):
    def applies(self) -> bool:
        return super().applies() and Comparisons(self.findings).applies()

    def contests(self) -> list[Contest]:
        """Empty until they have arrived."""
        whole = Comparisons(self.findings)
        inputs = (self.analysis.paired, self.split, whole.wanted(), self.spec.get(MARGIN))
        found = self.findings.later("Comparing in subgroups", _compare, *inputs, watched=True)
        if found and whole.may_withhold_tests:
            return self._with_valid_tests(found)
        return found or []

    def _with_valid_tests(self, contests: list[Contest]) -> list[Contest]:
        """A pair that is left untested in a subgroup has no test between subgroups."""
        whole = Comparisons(self.findings)
        in_each = zip(*(contest.comparisons for contest in contests), strict=True)
        by_subgroup = [whole.without_invalid_tests(list(pairs)) for pairs in in_each]
        checked = []
        for contest, pairs in zip(contests, zip(*by_subgroup, strict=True), strict=True):
            is_valid = all(pairs[at].p is not None for at in contest.interaction.subgroups)
            test = contest.interaction if is_valid else Interaction(())
            checked.append(Contest(contest.a, contest.b, list(pairs), test))
        return checked

    def _is_short(self, contests: list[Contest]) -> bool:
        return len(contests) * len(self.split.parts) <= MOST_LISTED

    def at_cutoffs(self, contests: list[Contest]) -> list[list[AtCutoffs]]:
        """For each contest and subgroup. Empty until they have arrived, and for a long list."""
        if not contests or not self._is_short(contests):
            return []
        pairs = tuple((contest.a, contest.b) for contest in contests)
        values = tuple(tuple(one.cutoff.value for one in self.cutoffs(i)) for i in self.indexes)
        inputs = (self.analysis.paired, self.split, pairs, values)
        found = self.findings.later("Comparing in subgroups", _at_cutoffs, *inputs, changing=1)
        whole = Comparisons(self.findings)
        return [
            [whole.without_invalid_call_tests(calls, a, b) for calls in in_each]
            for (a, b), in_each in zip(pairs, found or [], strict=False)
        ]

    def label(self, contest: Contest) -> str:
        return f"{self.analysis.markers[contest.a].name} − {self.analysis.markers[contest.b].name}"

    def tables(self) -> list[ResultTable]:
        if not (contests := self.contests()):
            return []
        if not self._is_short(contests):
            note = (
                "The workbook has each pair in each subgroup. To list fewer pairs, compare only "
                "with one score."
            )
            return [self._interactions(contests, note)]
        tables = [*map(self._aucs, contests), self._interactions(contests)]
        for contest, calls in zip(contests, self.at_cutoffs(contests), strict=False):
            tables.append(self._calls(contest, calls))
        return tables

    def details(self) -> list[ResultTable]:
        contests = self.contests()
        return [] if self._is_short(contests) else list(map(self._aucs, contests))

    def _aucs(self, contest: Contest) -> ResultTable:
        names = self.analysis.score_names
        has_several = len(self.analysis.markers) > 2
        rows = []
        for name, pair in zip(self.names, contest.comparisons, strict=True):
            (row,) = auc_rows([pair], names)
            del row["A − B"]
            if has_several:
                row["p (Holm)"] = p_cell(pair.p_holm)
            if self.spec.get(MARGIN) is not None:
                row["A non-inferior"] = verdict(pair)
            rows.append({"": name, **row})
        tests = wording.method_note(self.analysis.cohort, "Paired DeLong tests.")
        notes = [
            f"A is {names[contest.a]} and B is {names[contest.b]}, in the {self.person_noun.many} "
            f"{self.person_noun.who} have both. {tests} {wording.brackets_note(self.settings)}"
        ]
        if has_several:
            notes.append("Holm’s method adjusts for the pairs of scores within each subgroup.")
        return self.table_of_groups(f"AUC of {self.label(contest)} in each subgroup", rows, notes)

    def _interactions(self, contests: list[Contest], *notes: str) -> ResultTable:
        names, rows = self.names, []
        for contest, adjusted in zip(contests, _adjusted(contests), strict=True):
            test = contest.interaction
            row: Cells = {
                "A − B": self.label(contest),
                "Subgroups tested": count(len(test.subgroups)),
            }
            if len(names) == 2:
                contrast = Number(test.contrast) if test.contrast else ""
                row[f"Difference in {names[0]} less that in {names[1]}"] = contrast
            row["p"] = p_cell(test.p)
            if len(contests) > 1:
                row["p (Holm)"] = p_cell(adjusted)
            rows.append(row)
        note = (
            "Welch’s test, among the subgroups that have a test of their own. A difference that is "
            "significant in one subgroup alone does not show that the subgroups differ."
        )
        title = "Tests that a difference in AUC is the same in all subgroups"
        return ResultTable.of_rows(
            title, rows, [note, wording.allowance(self.analysis.cohort), *notes]
        )

    def _calls(self, contest: Contest, calls: list[AtCutoffs]) -> ResultTable:
        markers, rows = self.analysis.markers, list[Cells]()
        firsts, seconds = self.cutoffs(contest.a), self.cutoffs(contest.b)
        for first, second, found in zip(firsts, seconds, calls, strict=True):
            cutoff_a = signed_cutoff(markers[contest.a], first.cutoff.value)
            cutoff_b = signed_cutoff(markers[contest.b], second.cutoff.value)
            rows.append(
                {
                    "": first.group.name,
                    "Cutoffs of A, B": f"{cutoff_a}, {cutoff_b}",
                    **rate_gap_cells(found, self.terms),
                }
            )
        note = wording.method_note(
            self.analysis.cohort, "Tango’s interval and McNemar’s exact test."
        )
        note += " Not adjusted for several comparisons."
        if self.has_chosen_cutoff(contest.a) or self.has_chosen_cutoff(contest.b):
            note += " A cutoff chosen from these data favours its score."
        title = f"{self.label(contest)} at their cutoffs in each subgroup"
        return self.table_of_groups(title, rows, [note])

    def data(self) -> Data:
        contests, found = self.contests(), []
        names = self.analysis.score_names
        calls, adjusted = self.at_cutoffs(contests), _adjusted(contests)
        for position, contest in enumerate(contests):
            groups = [
                {"name": name, **pair_data(pair, names)}
                for name, pair in zip(self.names, contest.comparisons, strict=True)
            ]
            for group, at_cutoffs in zip(groups, calls[position] if calls else [], strict=False):
                group |= rate_gap_data(at_cutoffs, "p")
            test = contest.interaction
            between = {
                "groups": [self.names[at] for at in test.subgroups],
                "difference": as_data(test.contrast, "se") if test.contrast else None,
                "p": test.p,
                "p_holm": adjusted[position],
            }
            pair = {"a": names[contest.a], "b": names[contest.b]}
            found.append(pair | {"groups": groups, "interaction": between})
        return {"comparisons_by_group": found}

    def methods(self, cite: Cite) -> list[str]:
        sides = [ScoresInSubgroups(side) for side in self.findings.each_sample]
        contests = (contest for side in sides if side.applies() for contest in side.contests())
        if all(contest.interaction.p is None for contest in contests):
            return []
        return [
            f"Welch’s test {cite(WELCH)} asked whether the difference in AUC between two scores "
            "varied between subgroups."
        ]

    def paragraphs(self) -> list[str]:
        """In full only for a few pairs of scores in a few subgroups. The tables have the rest."""
        contests = self.contests()
        adjusted = _adjusted(contests)
        if all(p is None for p in adjusted):
            return []
        if len(contests) > MOST_PAIRS_IN_TEXT:
            clause = (
                "after Holm’s adjustment, the difference in AUC varied between subgroups for "
                f"{prose.rejections(adjusted, 'pairs of scores', self.settings)}"
            )
            return [prose.sentence(self.analysis, clause)]
        kind = "Holm-adjusted " if len(contests) > 1 else ""
        sentences = [
            prose.sentence(
                self.analysis,
                f"{self._in_words(contest)}, with {kind}{p_phrase(p)} for interaction",
            )
            for contest, p in zip(contests, adjusted, strict=True)
            if p is not None
        ]
        return [prose.joined(self.analysis, sentences)]

    def _in_words(self, contest: Contest) -> str:
        pairs = zip(self.names, contest.comparisons, strict=True)
        differences = {name: Number(pair.difference) for name, pair in pairs}
        a, b = (self.analysis.markers[index] for index in (contest.a, contest.b))
        clause = f"the AUC of {a.name} minus that of {b.name} {self.across_subgroups(differences)}"
        # It then need not be the difference of the AUCs that were given before.
        return f"among those with both scores, {clause}" if a.lost or b.lost else clause


def _adjusted(contests: list[Contest]) -> list[float | None]:
    return holm_of_tests([contest.interaction.p for contest in contests])


def _subgroups(whole: Paired, split: Split) -> list[Subgroup]:
    subgroups = []
    for position, part in enumerate(split.parts):
        rows = split.rows(position)
        scores = [values[rows] for values in whole.scores]
        paired = Paired(part.positive, scores, whole.lower, part.design, whole.settings)
        subgroups.append(Subgroup(paired, rows))
    return subgroups


def _compare(
    whole: Paired,
    split: Split,
    wanted: Sequence[tuple[int, int]],
    margin: float | None,
    progress: Progress,
) -> list[Contest]:
    subgroups = _subgroups(whole, split)
    by_subgroup: list[list[Comparison]] = []
    for subgroup in subgroups:
        progress(0.5 * len(by_subgroup) / len(subgroups))
        by_subgroup.append(subgroup.paired.compare_each(wanted, margin))
    contests: list[Contest] = []
    for pairs in zip(*by_subgroup, strict=True):
        progress(0.5 + 0.5 * len(contests) / len(by_subgroup[0]))
        test = interaction(whole, subgroups, pairs)
        contests.append(Contest(pairs[0].a, pairs[0].b, list(pairs), test))
    return contests


def _at_cutoffs(
    whole: Paired,
    split: Split,
    pairs: tuple[tuple[int, int], ...],
    cutoffs: tuple[tuple[float | None, ...], ...],
) -> list[list[AtCutoffs]]:
    """`cutoffs` are by score, and then by subgroup."""
    subgroups = _subgroups(whole, split)
    wanted = (
        (subgroup.paired, a, b, (cutoffs[a][at], cutoffs[b][at]))
        for a, b in pairs
        for at, subgroup in enumerate(subgroups)
    )
    found = iter(compare_each_at_cutoffs(wanted, whole.settings))
    return [[next(found) for _ in subgroups] for _ in pairs]
