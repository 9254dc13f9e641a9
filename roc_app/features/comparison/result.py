"""The comparisons in tables, JSON and sentences."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.formats import fixed, p_phrase
from roc_app.core.notices import Notice, Offer
from roc_app.core.references import HOLM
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
    rate_gap_cells,
    rate_gap_data,
    rate_gaps,
    unadjusted_note,
    verdict,
)
from roc_app.features.comparison.pair_tests import MARGIN, PairTests
from roc_app.features.method_names import method_names
from roc_app.features.phrases import chi_square_in_words
from roc_app.stats.estimate import Estimate
from roc_app.stats.paired import YES_NO_AGAINST_GRADED, Comparison
from roc_app.stats.paired_guard import GUARDED

NOT_TESTED = "The AUC of a yes/no call was not tested against that of a graded score."
WIDENED = (
    "Where a score was nearly perfect, the CI and p of a difference were widened so that its AUC "
    "counted for no more than the lower limit of a perfect score’s guarded CI."
)
MANY_PAIRS = "With so many pairs of scores, differences that need resampling wait to be asked for."
# Past this many pairs, a paper's text points to the table.
MOST_PAIRS_IN_TEXT = 4
AUC_TABLE = "Comparison of AUCs"


class Comparisons(PairTests):
    def tables(self) -> list[ResultTable]:
        if not (pairs := self.pairs()):
            return []
        precision = self.other_areas("Average precision", self.area_differences(), fixed)
        return [self._aucs(pairs), *precision, *self._own_cutoffs(pairs)]

    def prepare(self) -> None:
        # It takes a pass over each score's rows, which the window must not wait for.
        self.waits_for_request()

    def notices(self) -> list[Notice]:
        if not self.waits_for_request():
            return []
        resample = partial(replace, resampling="always")
        offer = Offer.of_spec("Resample the pairs", resample, "--resampling always")
        return [Notice(MANY_PAIRS, (offer,))]

    @property
    def _those(self) -> str:
        return f"the {self.person_noun.many} {self.person_noun.who}"

    def _overall_in_words(self) -> str:
        test = self.overall()
        text = overall_in_words(test)
        is_tested = test is not None and test.p is not None
        if is_tested and math.isfinite(self.analysis.paired.design.degrees_of_freedom):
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
        self, name: str, differences: Sequence[Estimate], form: formats.Format
    ) -> list[ResultTable]:
        """A column of resampled differences. Other features add theirs through this method."""
        pairs, names = self.pairs(), self.analysis.score_names
        if not pairs or self.spec.resampling == "never":
            return []
        rows: list[Cells] = [
            {
                "A − B": pair_label(pair, names),
                "n": count(pair.rows),
                name: difference_cell(difference, form),
            }
            for pair, difference in zip(pairs, differences, strict=True)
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
        at_cutoffs = self.at_cutoffs()
        for pair in pairs:
            rows.append({"A − B": pair_label(pair, rules), "n": count(pair.rows)})
            if calls := at_cutoffs.get((pair.a, pair.b)):
                rows[-1] |= rate_gap_cells(calls, self.terms)
        note = self._tests_note(
            f"Tango’s interval and McNemar’s exact test, on {self._those} have both scores. "
            "The test is the more cautious, and may not reject where the interval excludes zero."
        )
        note += unadjusted_note(pairs)
        if any(map(analysis.is_optimistic, range(len(rules)))):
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
        overall, at_cutoffs = self.overall(), self.at_cutoffs()
        comparisons = []
        for pair, in_precision in zip(self.pairs(), self.area_differences(), strict=True):
            data = pair_data(pair, self.analysis.score_names)
            data["average_precision_difference"] = as_data(in_precision, "p")
            comparisons.append(data | rate_gap_data(at_cutoffs[pair.a, pair.b], "p"))
        return {"comparisons": comparisons, "overall": asdict(overall) if overall else None}

    def methods(self, cite: Cite) -> list[str]:
        if not self.analysis.cohort.design.independent and self._has_no_test():
            return []
        sides = [Comparisons(side) for side in self.findings.each_sample]
        if not (pairs := max((side._not_nested(side.pairs()) for side in sides), key=len)):
            return []
        names = method_names(self.analysis.cohort, self.settings, self.terms)
        text = f"AUCs were compared by {names.paired_tests}"
        if any(marker.lost for marker in self.analysis.all_markers):
            text += f" on {self._those} had both scores"
        if (tests := count_tests(pairs)) > 1:
            text += f", with Holm’s adjustment for {count_of(tests, 'comparison')} {cite(HOLM)}"
        sentences = [f"{text}."]
        if any(side._overall_sentence() for side in sides):
            sentences.append("A χ² test on their joint covariance asked whether all were equal.")
        if any(side._rates_in_words(pair) for side in sides for pair in side._named_pairs()):
            sentences.append(
                f"{self.terms.both_rates.capital} at the scores’ cutoffs were compared by "
                f"{names.paired_rate_tests(cite)}{' and no adjustment' if tests > 1 else ''}."
            )
        if _is_any_widened(pairs):
            sentences.append(WIDENED)
        if any(pair.difference.reason == YES_NO_AGAINST_GRADED for pair in pairs):
            sentences.append(NOT_TESTED)
        if margin := self.spec.get(MARGIN):
            sentences.append(f"The non-inferiority margin was {margin:g} in AUC.")
        return sentences

    def _not_nested(self, pairs: list[Comparison]) -> list[Comparison]:
        return [pair for pair in pairs if not self._are_nested(pair.a, pair.b)]

    def _has_no_test(self) -> bool:
        return all(pair.difference.low is None for pair in self.pairs())

    def _named_pairs(self) -> list[Comparison]:
        """Those that the text speaks of one by one."""
        pairs = self._not_nested(self.pairs())
        return pairs if len(pairs) <= MOST_PAIRS_IN_TEXT else []

    def paragraphs(self) -> list[str]:
        pairs, sentences = self._not_nested(self.pairs()), [self._overall_sentence()]
        if len(pairs) > MOST_PAIRS_IN_TEXT:
            sentences += self._many_pairs(pairs)
        for pair in self._named_pairs():
            sentences += [
                self._pair_in_words(pair, pairs),
                self._margin_in_words(pair),
                self._rates_in_words(pair),
            ]
        return [prose.joined(self.analysis, [*sentences, self._pick_in_words() if pairs else ""])]

    def _overall_sentence(self) -> str:
        test = self.overall()
        if test is None or test.chi_square is None:
            return ""
        found = chi_square_in_words(test.chi_square, test.df, test.p)
        clause = f"the test that all the AUCs are equal gave {found}"
        if any(marker.lost for marker in self.analysis.markers):
            people = self.person_noun
            clause = f"among the {people.counted(test.rows)} {people.who} had every score, {clause}"
        return prose.sentence(self.analysis, clause)

    def _many_pairs(self, pairs: list[Comparison]) -> list[str]:
        sentences = []
        if count_tests(pairs):
            rejected = prose.rejections([pair.p_holm for pair in pairs], "pairs", self.settings)
            clause = f"after Holm’s adjustment, the AUCs differed in {rejected}"
            sentences.append(prose.sentence(self.analysis, clause))
        if self.spec.get(MARGIN) is not None:
            shown = sum(bool(pair.noninferior) for pair in pairs)
            sentences.append(f"Non-inferiority was shown in {shown:,} of the {len(pairs):,} pairs.")
        table = AUC_TABLE + wording.in_data(self.analysis)
        return [*sentences, f"The table “{table}” compares each pair."]

    def _margin_in_words(self, pair: Comparison) -> str:
        if pair.noninferior is None:
            return ""
        names = self.analysis.score_names
        return (
            f"Non-inferiority of {names[pair.a]} to {names[pair.b]} was "
            f"{'shown' if pair.noninferior else 'not shown'} "
            f"(one-sided {p_phrase(pair.p_noninferior)})."
        )

    def _rates_in_words(self, pair: Comparison) -> str:
        calls = self.at_cutoffs().get((pair.a, pair.b))
        if calls is None or (calls.sensitivity.p is None and calls.specificity.p is None):
            return ""
        is_chosen = self.analysis.is_optimistic(pair.a) or self.analysis.is_optimistic(pair.b)
        apparent = ", with no correction for optimism" if is_chosen else ""
        return f"At their cutoffs{apparent}, {rate_gaps(calls, self.settings, self.terms)}."

    def _pick_in_words(self) -> str:
        if not any(map(self.analysis.is_picked, self.analysis.markers)):
            return ""
        return "That takes the apparent AUC of a score picked from the ranking, which favours it."

    def difference_in_words(self, pair: Comparison, pairs: Sequence[Comparison]) -> str:
        """`pairs` are all that were tested with it."""
        is_adjusted = count_tests(pairs) > 1
        return prose.with_p(pair.difference, pair.p_holm, self.settings, is_adjusted=is_adjusted)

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
