"""The cells and notes of any table that compares pairs."""

from collections.abc import Sequence
from dataclasses import asdict

from roc_app.core import formats, prose
from roc_app.core.feature import Data, as_data
from roc_app.core.formats import p_phrase
from roc_app.core.tables import Cells, Number, Numbers, ResultTable, count, number, p_cell
from roc_app.features.phrases import chi_square_in_words
from roc_app.stats.estimate import Estimate
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.paired import Comparison, OverallTest
from roc_app.stats.settings import Settings
from roc_app.stats.terms import Terms


def auc_rows(pairs: Sequence[Comparison], names: Sequence[str]) -> list[Cells]:
    rows = []
    for pair in pairs:
        aucs = {"AUC of A": number(pair.auc_a), "AUC of B": number(pair.auc_b)}
        row: Cells = {
            "A − B": pair_label(pair, names),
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
    tests = count_tests(pairs)
    return f" Holm’s method adjusts for {tests} comparisons." if tests > 1 else ""


def count_tests(pairs: Sequence[Comparison]) -> int:
    return sum(pair.p is not None for pair in pairs)


def overall_in_words(test: OverallTest | None) -> str:
    if test is None:
        return ""
    if test.chi_square is None:
        return "Are all the AUCs equal? No test is available."
    found = chi_square_in_words(test.chi_square, test.df, test.p)
    return f"Are all the AUCs equal? {found}, n = {test.rows:,}."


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


def pair_label(pair: Comparison, names: Sequence[str]) -> str:
    return f"{names[pair.a]} − {names[pair.b]}"


def verdict(pair: Comparison) -> str:
    if pair.noninferior is None:
        return "no test"
    return f"{'yes' if pair.noninferior else 'not shown'}, {p_phrase(pair.p_noninferior)}"


def unadjusted_note(pairs: Sequence[Comparison]) -> str:
    return " Not adjusted for several comparisons." if len(pairs) > 1 else ""


def difference_cell(difference: Estimate, form: formats.Format) -> Number:
    return Number(difference, form, shows_p=True, undefined=None)


def rate_gaps(gaps: AtCutoffs, settings: Settings, terms: Terms) -> str:
    sensitivity, specificity = (
        prose.with_p(gap, gap.p, settings, formats.points)
        for gap in (gaps.sensitivity, gaps.specificity)
    )
    return (
        f"the difference in percentage points was {sensitivity} for {terms.sensitivity} and "
        f"{specificity} for {terms.specificity}"
    )


def rate_gap_cells(gaps: AtCutoffs, terms: Terms) -> Cells:
    return {
        f"{terms.sensitivity.capital}, points": difference_cell(gaps.sensitivity, formats.points),
        f"{terms.specificity.capital}, points": difference_cell(gaps.specificity, formats.points),
    }


def rate_gap_data(gaps: AtCutoffs, *extras: str) -> Data:
    """`extras` are as for `as_data`."""
    return {
        "sensitivity_difference": as_data(gaps.sensitivity, *extras),
        "specificity_difference": as_data(gaps.specificity, *extras),
    }
