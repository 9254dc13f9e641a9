"""Scores set against each other, on the people who have both."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, replace
from itertools import combinations

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, Topic, as_data
from roc_app.core.formats import fixed, p_phrase, points
from roc_app.core.kinds import ScoreName, Share
from roc_app.core.options import Option
from roc_app.core.tables import Cells, Number, Numbers, ResultTable, count, number, p_cell
from roc_app.data.words import count_of
from roc_app.features.method_names import ZOU, method_names
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs, compare_at_cutoffs
from roc_app.stats.paired import YES_NO_AGAINST_GRADED, Comparison, OverallTest, Paired, with_holm
from roc_app.stats.paired_guard import GUARDED
from roc_app.stats.settings import check_margin

HOLM = "Holm S. Scand J Stat 1979;6:65-70."
NOT_TESTED = "The AUC of a yes/no call was not tested against that of a graded score."
WIDENED = (
    "Where a score was nearly perfect, the CI and p of a difference were widened so that its AUC "
    "counted for no more than the lower limit of a perfect score’s guarded CI."
)
FOLD_NOISE = "no test: the folds’ noise could pass for a loss"
ADDED_VALUE_TABLE = "Added value"
NESTED = f"nested models: see “{ADDED_VALUE_TABLE}”"
# Past this many pairs, a paper's text points to the table.
MOST_PAIRS_IN_TEXT = 4
AUC_TABLE = "Comparison of AUCs"
COMPARISONS_TAB = Tab("comparisons", "Comparisons")
REFERENCE = Option[str | None](
    "reference", ScoreName(), "compare each score with this one", label="Compare only with"
)
MARGIN = Option[float | None](
    "margin",
    Share("D", start=0.05, in_percent=False, checker=check_margin),
    "test whether A’s AUC is less than this far under B’s",
    label="Non-inferiority margin",
)


class Comparisons(Result):
    def applies(self) -> bool:
        """A reader study makes its own comparisons."""
        return len(self.analysis.markers) > 1 and not self.spec.design.reader

    @property
    def names(self) -> list[str]:
        return [marker.name for marker in self.analysis.markers]

    @property
    def reference(self) -> int | None:
        name = self.spec.get(REFERENCE)
        return None if name is None else self.analysis.index_of(name)

    def pairs(self) -> list[Comparison]:
        """Empty until they have arrived."""
        return self.pairs_of(self.analysis.paired)

    def pairs_of(self, paired: Paired) -> list[Comparison]:
        if not self.applies():
            return []
        inputs = (paired, self.reference, self.spec.get(MARGIN))
        pairs = self.findings.later("Comparing", Paired.pairs, *inputs, watched=True) or []
        return self.without_invalid_tests(pairs)

    def without_invalid_tests(self, pairs: list[Comparison]) -> list[Comparison]:
        pairs = [_untested(p, NESTED) if self._are_nested(p.a, p.b) else p for p in pairs]
        return [_untested(p, FOLD_NOISE) if self._is_fold_noise(p) else p for p in with_holm(pairs)]

    def _are_nested(self, a: int, b: int) -> bool:
        """No paired test is valid for nested models, on the data that they were fitted to."""
        analysis = self.analysis
        is_nested = analysis.is_nested(a, b) or analysis.is_nested(b, a)
        return is_nested and not analysis.on_validation

    def _is_fold_noise(self, pair: Comparison) -> bool:
        """Whether a cross-validated model does worse than one of its own predictors.

        DeLong's test calls that loss significant in 4 of 10 samples where the others are noise.
        """
        if not (gap := pair.difference.value):
            return False
        worse, better = (pair.a, pair.b) if gap < 0 else (pair.b, pair.a)
        model = self.spec.model_named(self.spec.scores[worse].column)
        is_predictor = model is not None and self.spec.scores[better].column in model.predictors
        return is_predictor and self.analysis.is_cross_validated(self.analysis.markers[worse])

    def overall(self) -> OverallTest | None:
        if len(self.analysis.markers) < 3 or not self.applies():
            return None
        test = self.findings.later("Comparing", Paired.overall, self.analysis.paired)
        every_pair = combinations(range(len(self.analysis.markers)), 2)
        has_nested = any(self._are_nested(*pair) for pair in every_pair)
        if test and (has_nested or any(map(self._is_fold_noise, self.pairs()))):
            return replace(test, chi_square=None, p=None)
        return test

    def resampled(
        self, pair: Comparison, difference: Callable[..., Estimate], *inputs: Hashable
    ) -> Estimate:
        """`difference` is a method of Paired that takes the pair's two positions, then `inputs`."""
        both = [self.analysis.markers[pair.a], self.analysis.markers[pair.b]]
        paired = self.analysis.paired
        found = self.findings.resampled(both, difference, paired, pair.a, pair.b, *inputs)
        if found and self._are_nested(pair.a, pair.b):
            return Estimate(found.value, reason=NESTED)
        if found and self._is_fold_noise(pair):
            return Estimate(found.value, reason=FOLD_NOISE)
        return found or self.findings.without_interval(Estimate(None), *both)

    def precision_difference(self, pair: Comparison) -> Estimate:
        return self.resampled(pair, Paired.average_precision_difference)

    def at_cutoffs(self, pair: Comparison) -> AtCutoffs | None:
        cutoffs = (self.analysis.cutoffs[pair.a].value, self.analysis.cutoffs[pair.b].value)
        inputs = (self.analysis.paired, pair.a, pair.b, cutoffs)
        calls = self.findings.later("Comparing", compare_at_cutoffs, *inputs, changing=1)
        return self.untested_if_nested(calls, pair.a, pair.b) if calls else None

    def untested_if_nested(self, calls: AtCutoffs, a: int, b: int) -> AtCutoffs:
        if self._are_nested(a, b):
            return replace(
                calls,
                sensitivity=replace(calls.sensitivity, p=None),
                specificity=replace(calls.specificity, p=None),
            )
        return calls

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
        rows = auc_rows(pairs, self.names)
        tests = self._tests_note(f"Paired DeLong tests on {self._those} have both scores.")
        notes = [
            self._overall_in_words(),
            f"{tests} {wording.brackets_note(self.settings)}{holm_note(pairs)}",
            self._pick_in_words(),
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
        pairs, names = self.pairs(), self.names
        if not pairs or self.spec.resampling == "never":
            return []
        rows: list[Cells] = [
            {
                "A − B": _label(pair, names),
                "n": count(pair.rows),
                name: difference_cell(difference(pair), form),
            }
            for pair in pairs
        ]
        notes = [
            f"Paired bootstrap, on {self._those} have both scores.{_unadjusted(pairs)}",
            wording.allowance(self.analysis.cohort),
            wording.what_if(self.analysis.markers[0]),
        ]
        return [ResultTable.of_rows("Comparison of other areas", rows, notes, key="other areas")]

    def _own_cutoffs(self, pairs: list[Comparison]) -> list[ResultTable]:
        analysis, rows = self.analysis, list[Cells]()
        rules = [
            f"({wording.condition(marker, cutoff.value)})"
            for marker, cutoff in zip(analysis.markers, analysis.cutoffs, strict=True)
        ]
        for pair in pairs:
            rows.append({"A − B": _label(pair, rules), "n": count(pair.rows)})
            if calls := self.at_cutoffs(pair):
                rows[-1]["Sensitivity, points"] = difference_cell(calls.sensitivity, points)
                rows[-1]["Specificity, points"] = difference_cell(calls.specificity, points)
        note = self._tests_note(
            f"Tango’s interval and McNemar’s exact test, on {self._those} have both scores. "
            "The test is the more cautious, and may not reject where the interval excludes zero."
        )
        note += _unadjusted(pairs)
        if any(map(analysis.is_chosen, range(len(rules)))):
            note += " A cutoff chosen from these data favours its score."
        return [ResultTable.of_rows("Comparison at their own cutoffs", rows, [note])]

    def details(self) -> list[ResultTable]:
        tables = overall_table("Test that all the AUCs are equal", self.overall())
        if self.spec.get(MARGIN) is not None:
            rows: list[Cells] = [
                {"A − B": _label(pair, self.names), "p (non-inferior)": p_cell(pair.p_noninferior)}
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
        data = pair_data(pair, self.names)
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
        if (pairs := _count_tests(self.pairs())) > 1:
            holm = f", with Holm’s adjustment for {count_of(pairs, 'comparison')} {cite(HOLM)}"
        names = method_names(self.analysis.cohort, self.settings)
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
        sentences = [self._pair_in_words(pair, pairs) for pair in pairs]
        return [" ".join([*sentences, self._pick_in_words()]).strip()]

    def _pick_in_words(self) -> str:
        if not any(map(self.analysis.is_picked, self.analysis.markers)):
            return ""
        return "This compares apparent AUCs, which favour a score picked from the ranking."

    def difference_in_words(self, pair: Comparison, pairs: Sequence[Comparison]) -> str:
        """`pairs` are all that were tested with it."""
        difference = wording.in_text(pair.difference, self.settings)
        if pair.p_holm is not None:
            difference += f", {p_phrase(pair.p_holm)}"
            difference += " (Holm-adjusted)" if _count_tests(pairs) > 1 else ""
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


def auc_rows(pairs: Sequence[Comparison], names: Sequence[str]) -> list[Cells]:
    rows = []
    for pair in pairs:
        aucs = {"AUC of A": number(pair.auc_a), "AUC of B": number(pair.auc_b)}
        row: Cells = {
            "A − B": _label(pair, names),
            "n": count(pair.rows),
            "AUC of A, B": Numbers(aucs, ", "),
            "Difference": Number(pair.difference),
            "p": p_cell(pair.p),
        }
        if len(pairs) > 1:
            row["p (Holm)"] = p_cell(pair.p_holm)
        rows.append(row)
    return rows


def pair_data(pair: Comparison, names: Sequence[str]) -> Data:
    named = {"a": names[pair.a], "b": names[pair.b]}
    return asdict(pair) | named | {"difference": as_data(pair.difference, "se")}


def holm_note(pairs: Sequence[Comparison]) -> str:
    tests = _count_tests(pairs)
    return f" Holm’s method adjusts for {tests} comparisons." if tests > 1 else ""


def _is_any_widened(pairs: Sequence[Comparison]) -> bool:
    return any(pair.difference.method == GUARDED for pair in pairs)


def _count_tests(pairs: Sequence[Comparison]) -> int:
    return sum(pair.p is not None for pair in pairs)


def overall_in_words(test: OverallTest | None) -> str:
    if test is None:
        return ""
    if test.chi_square is None:
        return "Are all the AUCs equal? No test is available."
    return (
        f"Are all the AUCs equal? χ² = {test.chi_square:.4f} on {test.df} df, "
        f"{p_phrase(test.p)}, n = {test.rows:,}."
    )


def overall_table(title: str, test: OverallTest | None) -> list[ResultTable]:
    if test is None:
        return []
    cells: Cells = {
        "χ²": number(test.chi_square),
        "df": count(test.df),
        "p": p_cell(test.p),
        "n": count(test.rows),
    }
    return [ResultTable.of_columns(title, [("All", cells)])]


def _label(pair: Comparison, names: Sequence[str]) -> str:
    return f"{names[pair.a]} − {names[pair.b]}"


def _untested(pair: Comparison, reason: str) -> Comparison:
    gap = Estimate(pair.difference.value, reason=reason)
    return Comparison(pair.a, pair.b, pair.rows, pair.auc_a, pair.auc_b, gap)


def verdict(pair: Comparison) -> str:
    if pair.noninferior is None:
        return "no test"
    return f"{'yes' if pair.noninferior else 'not shown'}, {p_phrase(pair.p_noninferior)}"


def _unadjusted(pairs: Sequence[Comparison]) -> str:
    return " Not adjusted for several comparisons." if len(pairs) > 1 else ""


def difference_cell(difference: Estimate, form: formats.Format) -> Number:
    return Number(difference, form, shows_p=True, undefined=None)


FEATURE = Feature(
    Comparisons,
    options=(REFERENCE, MARGIN),
    tab=COMPARISONS_TAB,
    topic=Topic.COMPARISONS,
    always_in_json=True,
)
