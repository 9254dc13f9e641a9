"""Added value in tables, JSON and sentences."""

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, Result, as_data
from roc_app.core.formats import fixed, precise, short_percent
from roc_app.core.references import DEMLER, HOLM, PENCINA_2008, PENCINA_2011
from roc_app.core.tables import Cells, Number, ResultTable, count, number, p_cell
from roc_app.data.words import count_of, in_a_row
from roc_app.features.added_value.measuring import (
    NOT_FITTED_HERE,
    NOT_NESTED,
    RISK_CATEGORIES,
    Gain,
    gains,
    model_pairs,
)
from roc_app.features.comparison import ADDED_VALUE_TABLE, AUC_TABLE, MOST_PAIRS_IN_TEXT
from roc_app.features.phrases import chi_square_in_words
from roc_app.features.thresholds import ADDED_BENEFIT_TABLE, THRESHOLDS
from roc_app.stats.added_value import ByClass
from roc_app.stats.estimate import Estimate

PAIR = "B over A"


class AddedValue(Result):
    def applies(self) -> bool:
        return bool(model_pairs(self.findings))

    def _names(self, gain: Gain) -> tuple[str, str]:
        return self.analysis.markers[gain.a].name, self.analysis.markers[gain.b].name

    def _label(self, gain: Gain) -> str:
        a, b = self._names(gain)
        return f"{b} over {a}"

    @property
    def _auc_name(self) -> str:
        return "AUC" if self.analysis.on_validation else "cross-validated AUC"

    @property
    def _source(self) -> str:
        """Of the risks that the IDI, the NRI and net benefit describe."""
        if self.analysis.on_validation:
            return "the risks of the models that were fitted to the development data"
        if self.spec.modelling.cross_validate:
            return "cross-validated risks"
        return "apparent risks, which favour the larger model"

    @property
    def _edges(self) -> str:
        return in_a_row([short_percent(edge) for edge in self.spec.get(RISK_CATEGORIES) or ()])

    def tables(self) -> list[ResultTable]:
        if not (found := gains(self.findings)):
            return []
        tables = [self._tests(found), self._reclassification(found)]
        if self.spec.get(THRESHOLDS):
            tables.append(self._net_benefit(found))
        return tables

    def _tests(self, found: list[Gain]) -> ResultTable:
        rows, tests = [], _count_tests(found)
        for gain in found:
            row: Cells = {
                PAIR: self._label(gain),
                "n": count(gain.changes.rows),
                f"Change in {self._auc_name}": Number(gain.changes.auc),
            }
            if gain.result:
                row["χ²"] = number(gain.result.chi_square, formats.statistic)
                row["df"] = count(gain.result.df)
            if gain.is_nested:
                row["p"] = p_cell(gain.result.p if gain.result else None)
            if gain.is_nested and tests > 1:
                row["p (Holm)"] = p_cell(gain.p_holm)
            rows.append(row)
        notes = [self._test_note(gain, is_alone=len(found) == 1) for gain in found]
        notes.append(wording.interval_note(self.analysis.cohort, self.settings))
        if tests > 1:
            notes.append(f"Holm’s method adjusts for {tests} tests.")
        # The fullest row sets the order of the columns.
        headings = max(rows, key=len)
        rows = [{heading: row.get(heading, "") for heading in headings} for row in rows]
        return ResultTable.of_rows(ADDED_VALUE_TABLE, rows, notes, key=ADDED_VALUE_TABLE)

    def _test_note(self, gain: Gain, is_alone: bool) -> str:
        if gain.test:
            return f"p is from the {gain.test.name} of the added terms."
        if gain.why_no_test == NOT_FITTED_HERE:
            return f"“{AUC_TABLE}” has the test."
        if gain.why_no_test == NOT_NESTED:
            return f"Where {NOT_NESTED}, “{AUC_TABLE}” has the test."
        subject = "There is no test" if is_alone else f"{self._label(gain)} has no test"
        return f"{subject}, as {gain.why_no_test}."

    def _reclassification(self, found: list[Gain]) -> ResultTable:
        rows: list[Cells] = []
        for gain in found:
            measures = {"IDI": gain.changes.idi, "Continuous NRI": gain.changes.continuous_nri}
            if gain.changes.category_nri:
                measures[f"NRI at {self._edges}"] = gain.changes.category_nri
            rows += [
                {
                    PAIR: f"{self._label(gain)}: {name}",
                    "Overall": Number(parts.whole),
                    "Among positives": Number(parts.positives),
                    "Among negatives": Number(parts.negatives),
                }
                for name, parts in measures.items()
            ]
        notes = [
            "The IDI is how far risks move the right way on average: up in positives, down in "
            "negatives. The NRI is the proportion who move the right way less the proportion who "
            f"move the wrong way. They describe {self._source}, and test nothing.",
            wording.interval_note(self.analysis.cohort, self.settings),
        ]
        return ResultTable.of_rows("Reclassification", rows, notes)

    def _net_benefit(self, found: list[Gain]) -> ResultTable:
        rows: list[Cells] = [
            {
                PAIR: f"{self._label(gain)}: at {short_percent(threshold)}",
                "Change in net benefit": Number(change, precise),
            }
            for gain in found
            for threshold, change in gain.changes.net_benefit.items()
        ]
        notes = [
            f"A change of 0.01 is worth one more case found among 100 {self.person_noun.many}, "
            f"with no more false positives. From {self._source}.",
            wording.interval_note(self.analysis.cohort, self.settings),
            wording.what_if(self.analysis.markers[0], self.terms),
        ]
        return ResultTable.of_rows(ADDED_BENEFIT_TABLE, rows, notes)

    def data(self) -> Data:
        return {"model_comparisons": [self._gain_data(gain) for gain in gains(self.findings)]}

    def _gain_data(self, gain: Gain) -> Data:
        a, b = self._names(gain)
        changes, result = gain.changes, gain.result
        return {
            "a": a,
            "b": b,
            "rows": changes.rows,
            "nested": self.analysis.is_nested(gain.a, gain.b),
            "test": gain.test and gain.test.key,
            "chi_square": result and result.chi_square,
            "df": result and result.df,
            "p": result and result.p,
            "p_holm": gain.p_holm,
            "reason": gain.why_no_test or None,
            "auc_change": as_data(changes.auc, "se"),
            "idi": _by_class_data(changes.idi),
            "continuous_nri": _by_class_data(changes.continuous_nri),
            "category_nri": changes.category_nri and _by_class_data(changes.category_nri),
            "net_benefit_change": [
                {"threshold": threshold, **as_data(change, "se")}
                for threshold, change in changes.net_benefit.items()
            ],
        }

    def methods(self, cite: Cite) -> list[str]:
        found, sentences = gains(self.findings), []
        where = "In the development data, nested" if self.analysis.data_name else "Nested"
        if tests := dict.fromkeys(gain.test for gain in found if gain.test):
            names = [
                f"the {test.name} {cite(test.reference)}" if test.reference else f"the {test.name}"
                for test in tests
            ]
            holm = ""
            if (made := _count_tests(found)) > 1:
                holm = f", with Holm’s adjustment for {count_of(made, 'test')} {cite(HOLM)}"
            sentences.append(
                f"{where} models were compared by {' or '.join(names)} of the added terms{holm}, "
                f"as a test of their AUCs is not valid {cite(DEMLER)}."
            )
        categories = ""
        if self.spec.get(RISK_CATEGORIES):
            categories = f" and with risk categories split at {self._edges}"
        sentences.append(
            f"The integrated discrimination improvement (IDI) {cite(PENCINA_2008)} and the net "
            f"reclassification improvement (NRI), continuous {cite(PENCINA_2011)}{categories}, "
            "were given as descriptions, with no test."
        )
        if any(gain.changes.allows_for_fit for gain in found):
            sentences.append(
                "The CIs of cross-validated changes were widened to allow for fitting the added "
                "terms."
            )
        return sentences

    def paragraphs(self) -> list[str]:
        found = gains(self.findings)
        if len(found) > MOST_PAIRS_IN_TEXT:
            table = ADDED_VALUE_TABLE + wording.in_data(self.analysis)
            return [f"The table “{table}” compares each pair of models."]
        is_adjusted = _count_tests(found) > 1
        return [" ".join(self._sentences(gain, is_adjusted)) for gain in found]

    def first_page(self, index: int) -> list[str]:
        """Where there is one comparison, it is likely what the analysis is for."""
        found = gains(self.findings)
        if len(found) != 1 or not self.analysis.is_nested(found[0].a, found[0].b):
            return []
        return [self._headline(found[0], is_adjusted=False)]

    def _headline(self, gain: Gain, is_adjusted: bool) -> str:
        a, b = self._names(gain)
        before, after = gain.changes.aucs
        sentences = []
        if before is not None and after is not None:
            sentences.append(
                f"From {a} to {b}{wording.in_data(self.analysis)}, the {self._auc_name} went from "
                f"{fixed(before)} to {fixed(after)}, a change of {self._text(gain.changes.auc)}."
            )
        if gain.is_nested:
            sentences.append(_test_in_words(gain, is_adjusted))
        return " ".join(sentences)

    def _sentences(self, gain: Gain, is_adjusted: bool) -> list[str]:
        a, b = self._names(gain)
        changes = gain.changes
        described = [
            f"the IDI was {self._text(changes.idi.whole)}",
            f"the continuous NRI {self._text(changes.continuous_nri.whole)}",
        ]
        if changes.category_nri:
            described.append(f"the NRI at {self._edges} {self._text(changes.category_nri.whole)}")
        risks = ""
        if not self.analysis.on_validation:
            judged = "cross-validated" if self.spec.modelling.cross_validate else "apparent"
            risks = f", on {judged} risks"
        # The comparison of AUCs speaks of every pair that is not nested.
        sentences = [self._headline(gain, is_adjusted)] if gain.is_nested else []
        where = "" if sentences else wording.in_data(self.analysis)
        sentences.append(f"For {b} over {a}{where}{risks}, {in_a_row(described)}.")
        if benefits := [
            f"{wording.in_text(change, self.settings, precise)} at a threshold of "
            f"{short_percent(threshold)}"
            for threshold, change in changes.net_benefit.items()
        ]:
            sentences.append(f"Net benefit changed by {in_a_row(benefits)}.")
        return sentences

    def _text(self, estimate: Estimate) -> str:
        return wording.in_text(estimate, self.settings)


def _test_in_words(gain: Gain, is_adjusted: bool) -> str:
    if not (gain.test and gain.result and gain.result.chi_square is not None):
        return f"The added terms were not tested, as {gain.why_no_test}."
    found = chi_square_in_words(gain.result.chi_square, gain.result.df, gain.p_holm)
    adjusted = " (Holm-adjusted)" if is_adjusted else ""
    return f"The {gain.test.name} of the added terms gave {found}{adjusted}."


def _count_tests(found: list[Gain]) -> int:
    return sum(gain.test is not None for gain in found)


def _by_class_data(parts: ByClass) -> Data:
    return as_data(parts.whole, "se") | {
        "positives": as_data(parts.positives, "se"),
        "negatives": as_data(parts.negatives, "se"),
    }
