"""Tables that set scores, subgroups or markers against each other."""

import numpy as np

from roc_app.analysis import formats, wording
from roc_app.analysis.analysis import Analysis
from roc_app.analysis.findings import Findings
from roc_app.analysis.formats import fixed, p_phrase, p_value, with_interval
from roc_app.analysis.screening import INCOMPLETE, Screening
from roc_app.analysis.sheets import Sheet, brackets_note, measure_cells, size_cell
from roc_app.data.words import count_of, quoted
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.paired import Comparison, OverallTest
from roc_app.stats.unpaired import compare_unpaired, heterogeneity

RANKING_HEADINGS = [
    "Marker",
    "Positive when",
    "Positives",
    "Negatives",
    "AUC",
    "Low",
    "High",
    "p",
    "p (FDR)",
]


def _points(share: float) -> str:
    return fixed(100 * share, 1, 100)


def _auc_cells(pair: Comparison, names: list[str], adjusted: bool) -> dict[str, str]:
    aucs = (formats.value_of(Estimate(auc)) for auc in (pair.auc_a, pair.auc_b))
    return {
        "A − B": f"{names[pair.a]} − {names[pair.b]}",
        "n": f"{pair.rows:,}",
        "AUC of A, B": ", ".join(aucs),
        "Difference": with_interval(pair.difference),
        "p": p_value(pair.p),
        **({"p (Holm)": p_value(pair.p_holm)} if adjusted else {}),
    }


def overall_in_words(test: OverallTest | None) -> str:
    if test is None:
        return ""
    if test.chi_square is None:
        return "Are all the AUCs equal? No test is available."
    return (
        f"Are all the AUCs equal? χ² = {test.chi_square:.4f} on {test.df} df, "
        f"{p_phrase(test.p)}, n = {test.rows:,}."
    )


def _with_p(name: str, estimate: Estimate, form: formats.Format = fixed) -> dict[str, str]:
    if estimate.value is None:
        return {name: estimate.reason}
    if estimate.p is None:
        return {name: with_interval(estimate, form)}
    return {name: f"{with_interval(estimate, form)}, {p_phrase(estimate.p)}"}


def comparisons(findings: Findings) -> list[Sheet]:
    analysis, spec, pairs = findings.analysis, findings.spec, findings.pairs()
    if not pairs:
        return []
    names = [marker.name for marker in analysis.markers]
    auc_rows, area_rows, cutoff_rows = [], [], []
    for pair in pairs:
        auc_rows.append(_auc_cells(pair, names, len(pairs) > 1))
        if spec.margin is not None:
            verdict = {True: "yes", False: "not shown", None: "no test"}[pair.noninferior]
            tested = "" if pair.noninferior is None else f", {p_phrase(pair.p_noninferior)}"
            auc_rows[-1]["A non-inferior"] = verdict + tested
        label = {"A − B": auc_rows[-1]["A − B"], "n": f"{pair.rows:,}"}
        area_rows.append(label | _with_p("Average precision", findings.precision_difference(pair)))
        if spec.partial:
            name = f"Partial AUC, {wording.span_in_words(spec.partial)}"
            area_rows[-1] |= _with_p(name, findings.partial_difference(pair), formats.precise)
        rules = (
            wording.condition(analysis.markers[i], analysis.cutoffs[i].value)
            for i in (pair.a, pair.b)
        )
        cutoff_rows.append(label | {"A − B": " − ".join(f"({rule})" for rule in rules)})
        if calls := findings.at_cutoffs(pair):
            cutoff_rows[-1] |= _with_p("Sensitivity, points", calls.sensitivity, _points)
            cutoff_rows[-1] |= _with_p("Specificity, points", calls.specificity, _points)
    several, where = len(pairs) > 1, wording.in_data(analysis)
    auc_notes = [
        overall_in_words(findings.overall()),
        f"Paired DeLong tests on the people who have both scores. {brackets_note(findings)}"
        + f" Holm’s method adjusts for {len(pairs)} comparisons." * several,
        f"Non-inferior: the interval lies above −{spec.margin:g} (one-sided p, not adjusted)."
        if spec.margin
        else "",
    ]
    unadjusted = " Not adjusted for several comparisons." * several
    chosen = " A cutoff chosen from these data favours its score." * any(
        map(findings.is_chosen, range(len(names)))
    )
    sheets = [
        Sheet.by_row(f"Comparison of AUCs{where}", auc_rows, auc_notes),
        Sheet.by_row(
            f"Comparison of other areas{where}",
            area_rows,
            [
                f"Paired bootstrap, on the people who have both scores.{unadjusted}",
                wording.what_if(analysis.markers[0]),
            ],
        ),
        Sheet.by_row(
            f"Comparison at their own cutoffs{where}",
            cutoff_rows,
            [
                "Tango’s interval and McNemar’s exact test, on the people who have both scores."
                f"{unadjusted}{chosen}"
            ],
        ),
    ]
    return [sheet for sheet in sheets if any(any(row[2:]) for row in sheet.rows)]


def group_tests(
    analysis: Analysis, index: int
) -> tuple[list[str], list[Comparison], OverallTest | None]:
    """The subgroups that have a curve, their tests in pairs, and the overall test."""
    results = {g.name: g.marker.result for g in analysis.groups[index] if g.marker}
    each = list(results.values())
    return list(results), compare_unpaired(each), heterogeneity(each) if len(each) > 2 else None


def subgroups(findings: Findings, index: int) -> list[Sheet]:
    analysis, rows = findings.analysis, []
    own, value = analysis.markers[index], analysis.cutoffs[index].value
    for group in analysis.groups[index]:
        row = {str(analysis.spec.group): group.name, **size_cell(group.positives, group.negatives)}
        if group.marker is None:
            rates = measure_cells(Cutoff(group.curve, findings.settings, value), group.known_rates)
            rows.append(row | {"AUC": "undefined (it lacks a class)"} | rates)
        else:
            measures = measure_cells(
                group.marker.result.cutoff(value), ("sensitivity", "specificity", "ppv", "npv")
            )
            rows.append(row | {"AUC": with_interval(group.marker.result.auc)} | measures)
    if not rows:
        return []
    notes = [brackets_note(findings), wording.what_if(own)]
    where = wording.in_data(analysis)
    sheets = [Sheet.by_row(f"Subgroups at {wording.condition(own, value)}{where}", rows, notes)]
    names, pairs, overall = group_tests(analysis, index)
    if pairs:
        holm = f" Holm’s method adjusts for {len(pairs)} comparisons." * (len(pairs) > 1)
        tests = [_auc_cells(pair, names, len(pairs) > 1) for pair in pairs]
        notes = [
            overall_in_words(overall),
            "That is Cochran’s Q on the logit scale. " * bool(overall)
            + f"Pairs: unpaired DeLong tests.{holm}",
        ]
        sheets.append(Sheet.by_row(f"AUC of {own.name} between subgroups{where}", tests, notes))
    return sheets


def ranking_row(screening: Screening, index: int) -> list[str]:
    name, ranking = screening.names[index], screening.ranking
    areas = (
        Estimate(defined(values[index])) for values in (ranking.auc, ranking.low, ranking.high)
    )
    return [
        name,
        "lower" if name in screening.lowered else "higher",
        f"{ranking.positives[index]:,}",
        f"{ranking.negatives[index]:,}",
        *map(formats.value_of, areas),
        _small_p(defined(ranking.p[index])),
        _small_p(defined(ranking.q[index])) if screening.is_complete else "",
    ]


def _small_p(p: float | None) -> str:
    """Among thousands of markers, how far under 0.001 matters."""
    if p is None or p >= 0.001:
        return p_value(p)
    return f"{p:.1e}" if p > 1e-300 else "<1e-300"


def ranking_note(screening: Screening) -> str:
    tested = int(np.count_nonzero(~np.isnan(screening.ranking.p)))
    adjusted = (
        f"p (FDR) is adjusted for {count_of(tested, 'marker')} (Benjamini-Hochberg)."
        if screening.is_complete
        else f"There is no p (FDR), as {INCOMPLETE}."
    )
    sentences = [
        "First come those farthest from 0.5. An AUC under 0.5 means that positives lie the other "
        f"way. p is Mann-Whitney’s. {adjusted}"
    ]
    if screening.in_development:
        sentences.insert(0, "Ranked in the development data.")
    if screening.skipped:
        sentences.append(f"Not ranked, as text or identifiers: {quoted(screening.skipped, 4)}.")
    return " ".join(sentences)


def ranking(screening: Screening) -> list[Sheet]:
    rows = [ranking_row(screening, index) for index in screening.ranking.order]
    return [Sheet("Markers by AUC", RANKING_HEADINGS, rows, [ranking_note(screening)])]
