"""The comparisons in tables, JSON and sentences."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.formats import fixed, p_phrase, points
from roc_app.core.references import HOLM, ZOU
from roc_app.core.tables import Cells, ResultTable, count, p_cell
from roc_app.data.words import count_of
from roc_app.features.comparison.cells import (
    auc_rows,
    count_tests,
    difference_cell,
    holm_note,
    overall_in_words,
    overall_table,
    pair_data,
    pair_label,
    unadjusted_note,
    verdict,
)
from roc_app.features.comparison.pair_tests import MARGIN, PairTests
from roc_app.features.method_names import method_names
from roc_app.stats.estimate import Estimate
from roc_app.stats.paired import YES_NO_AGAINST_GRADED, Comparison
from roc_app.stats.paired_guard import GUARDED

NOT_TESTED = "The AUC of a yes/no call was not tested against that of a graded score."
WIDENED = (
    "Where a score was nearly perfect, the CI and p of a difference were widened so that its AUC "
    "counted for no more than the lower limit of a perfect score’s guarded CI."
)
# Past this many pairs, a paper's text points to the table.
MOST_PAIRS_IN_TEXT = 4
AUC_TABLE = "Comparison of AUCs"


class Comparisons(PairTests):
    def tables(self) -> list[ResultTable]:
        if not (pairs := self.pairs()):
            return []
        precision = self.other_areas("Average precision", self.precision_difference, fixed)
        return [self._aucs(pairs), *precision, *self._own_cutoffs(pairs)]

    @property
    def _those(self) -> str:
        return f"the {self.person_noun.many} {self.person_noun.who}"

    def _overall_in_words(self) -> str:
        test = self.overall()
        text = overall_in_words(test)
        if (
            test
            and test.p is not None
            and math.isfinite(self.analysis.paired.design.degrees_of_freedom)
        ):
            text += " That p is from the statistic’s F form, with the design’s degrees of freedom."
        return text

    def _tests_note(self, for_independent_rows: str) -> str:
        cohort = self.analysis.cohort
        if cohort.design.independent:
            return for_independent_rows
        return f"Paired tests on {self._those} have both scores. {wording.allowance(cohort)}"

    def _aucs(self, pairs: list[Comparison]) -> ResultTable:
        margin = self.spec.get(MARGIN)
        rows = auc_rows(pairs, self.analysis.score_names)
        tests = self._tests_note(f"Paired DeLong tests on {self._those} have both scores.")
        notes = [
            self._overall_in_words(),
            f"{tests} {wording.brackets_note(self.settings)}{holm_note(pairs)}",
        ]
        if _is_any_widened(pairs):
            notes.append(WIDENED)
        if margin is not None:
            for row, pair in zip(rows, pairs, strict=True):
                row["A non-inferior"] = verdict(pair)
            notes.append(
                f"Non-inferior: the interval lies above −{margin:g} (one-sided p, not adjusted)."
            )
        return ResultTable.of_rows(AUC_TABLE, rows, notes)

    def other_areas(
        self, name: str, difference: Callable[[Comparison], Estimate], form: formats.Format
    ) -> list[ResultTable]:
        """A column of resampled differences. Other features add theirs through this method."""
        pairs, names = self.pairs(), self.analysis.score_names
        if not pairs or self.spec.resampling == "never":
            return []
        rows: list[Cells] = [
            {
                "A − B": pair_label(pair, names),
                "n": count(pair.rows),
                name: difference_cell(difference(pair), form),
            }
            for pair in pairs
        ]
        notes = [
            f"Paired bootstrap, on {self._those} have both scores.{unadjusted_note(pairs)}",
            wording.allowance(self.analysis.cohort),
            wording.what_if(self.analysis.markers[0], self.terms),
        ]
        return [ResultTable.of_rows("Comparison of other areas", rows, notes, key="other areas")]

    def _own_cutoffs(self, pairs: list[Comparison]) -> list[ResultTable]:
        analysis, rows = self.analysis, list[Cells]()
        rules = [
            f"({wording.condition(marker, cutoff.value)})"
            for marker, cutoff in zip(analysis.markers, analysis.cutoffs, strict=True)
        ]
        for pair in pairs:
            rows.append({"A − B": pair_label(pair, rules), "n": count(pair.rows)})
            if calls := self.at_cutoffs(pair):
                rows[-1][f"{self.terms.sensitivity.capital}, points"] = difference_cell(
                    calls.sensitivity, points
                )
                rows[-1][f"{self.terms.specificity.capital}, points"] = difference_cell(
                    calls.specificity, points
                )
        note = self._tests_note(
            f"Tango’s interval and McNemar’s exact test, on {self._those} have both scores. "
            "The test is the more cautious, and may not reject where the interval excludes zero."
        )
        note += unadjusted_note(pairs)
        if any(map(analysis.is_chosen, range(len(rules)))):
            note += " A cutoff chosen from these data favours its score."
        return [ResultTable.of_rows("Comparison at their own cutoffs", rows, [note])]

    def details(self) -> list[ResultTable]:
        tables = overall_table("Test that all the AUCs are equal", self.overall())
        if self.spec.get(MARGIN) is not None:
            rows: list[Cells] = [
                {
                    "A − B": pair_label(pair, self.analysis.score_names),
                    "p (non-inferior)": p_cell(pair.p_noninferior),
                }
                for pair in self.pairs()
            ]
            tables.append(ResultTable.of_rows("Non-inferiority", rows))
        return tables

    def data(self) -> Data:
        overall = self.overall()
        return {
            "comparisons": [self._pair_data(pair) for pair in self.pairs()],
            "overall": asdict(overall) if overall else None,
        }

    def _pair_data(self, pair: Comparison) -> Data:
        data = pair_data(pair, self.analysis.score_names)
        data["average_precision_difference"] = as_data(self.precision_difference(pair), "p")
        if calls := self.at_cutoffs(pair):
            data["sensitivity_difference"] = as_data(calls.sensitivity, "p")
            data["specificity_difference"] = as_data(calls.specificity, "p")
        return data

    def methods(self, cite: Cite) -> list[str]:
        if not self.analysis.cohort.design.independent and self._has_no_test():
            return []
        if not self._not_nested(self.pairs()) and not self.analysis.validation:
            return []
        holm = ""
        if (pairs := count_tests(self.pairs())) > 1:
            holm = f", with Holm’s adjustment for {count_of(pairs, 'comparison')} {cite(HOLM)}"
        names = method_names(self.analysis.cohort, self.settings, self.terms)
        sentences = [names.paired_tests(f"{self._those} had both scores{holm}", cite)]
        if _is_any_widened(self.pairs()):
            sentences.append(WIDENED)
        if self.settings.is_guarded and self.findings.will_resample(*self.analysis.markers):
            sentences.append(
                "Differences in other areas have CIs that combine the two areas’ own with their "
                f"bootstrap correlation {cite(ZOU)}."
            )
        if any(pair.difference.reason == YES_NO_AGAINST_GRADED for pair in self.pairs()):
            sentences.append(NOT_TESTED)
        if margin := self.spec.get(MARGIN):
            sentences.append(f"The non-inferiority margin was {margin:g} in AUC.")
        return sentences

    def _not_nested(self, pairs: list[Comparison]) -> list[Comparison]:
        return [pair for pair in pairs if not self._are_nested(pair.a, pair.b)]

    def _has_no_test(self) -> bool:
        return all(pair.difference.low is None for pair in self.pairs())

    def paragraphs(self) -> list[str]:
        pairs = self._not_nested(self.pairs())
        if len(pairs) > MOST_PAIRS_IN_TEXT:
            table = AUC_TABLE + wording.in_data(self.analysis)
            return [f"{self._overall_in_words()} The table “{table}” compares each pair."]
        sentences = [self._pair_in_words(self._larger_first(pair), pairs) for pair in pairs]
        return [" ".join([*sentences, self._pick_in_words()]).strip()]

    def _larger_first(self, pair: Comparison) -> Comparison:
        """So that a marker's added value has the same sign throughout a paper's text."""
        if not self.analysis.is_nested(pair.a, pair.b):
            return pair
        gain = pair.difference.times(-1)
        return replace(
            pair, a=pair.b, b=pair.a, auc_a=pair.auc_b, auc_b=pair.auc_a, difference=gain
        )

    def _pick_in_words(self) -> str:
        if not any(map(self.analysis.is_picked, self.analysis.markers)):
            return ""
        return "That takes the apparent AUC of a score picked from the ranking, which favours it."

    def difference_in_words(self, pair: Comparison, pairs: Sequence[Comparison]) -> str:
        """`pairs` are all that were tested with it."""
        difference = wording.in_text(pair.difference, self.settings)
        if pair.p_holm is not None:
            difference += f", {p_phrase(pair.p_holm)}"
            difference += " (Holm-adjusted)" if count_tests(pairs) > 1 else ""
        return difference

    def _pair_in_words(self, pair: Comparison, pairs: Sequence[Comparison]) -> str:
        a, b = self.analysis.markers[pair.a], self.analysis.markers[pair.b]
        difference = self.difference_in_words(pair, pairs)
        has_everyone = all(sum(m.curve.sizes) == pair.rows for m in (a, b))
        where = wording.in_data(self.analysis)
        if has_everyone or pair.auc_a is None or pair.auc_b is None:
            subject = f"The AUC of {a.name} minus that of {b.name}"
            return f"{subject}{where}{',' if where else ''} was {difference}."
        people = self.person_noun
        is_all_known = self.analysis.cohort.design.counted is None
        both = "both scores" if is_all_known else "both scores and a known outcome"
        return (
            f"Among the {people.counted(pair.rows)} {people.who} had {both}{where}, "
            f"the AUC of {a.name} was {fixed(pair.auc_a)} and that of {b.name} "
            f"{fixed(pair.auc_b)}, a difference of {difference}."
        )


def _is_any_widened(pairs: Sequence[Comparison]) -> bool:
    return any(pair.difference.method == GUARDED for pair in pairs)
