"""Small tables of results, written once for the window, the terminal and documents."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from roc_app.analysis import formats, wording
from roc_app.analysis.analysis import Analysis
from roc_app.analysis.findings import ON_REQUEST, Findings
from roc_app.analysis.formats import fixed, p_value, percent, with_interval
from roc_app.analysis.marker import Marker
from roc_app.data.words import number_text
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.delong import auc_estimate
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import HEADLINE, MEASURES
from roc_app.stats.settings import AUC_INTERVALS


@dataclass(frozen=True)
class Sheet:
    title: str
    headings: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def by_column(
        cls, title: str, columns: list[tuple[str, dict[str, str]]], notes: list[str]
    ) -> "Sheet":
        """From each column's heading and its cells by row name."""
        names = dict.fromkeys(name for _, cells in columns for name in cells)
        rows = [[name, *(cells.get(name, "") for _, cells in columns)] for name in names]
        return cls(
            title, ["", *(heading for heading, _ in columns)], rows, list(filter(None, notes))
        )

    @classmethod
    def by_row(cls, title: str, rows: list[dict[str, str]], notes: list[str]) -> "Sheet":
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        cells = [[row.get(heading, "") for heading in headings] for row in rows]
        return cls(title, headings, cells, list(filter(None, notes)))


def brackets_note(findings: Findings) -> str:
    return f"In brackets: {wording.interval_name(findings.settings)}."


def data_heading(analysis: Analysis) -> str:
    return f"{analysis.data_name.capitalize()} data" if analysis.data_name else "In these data"


def measure_cells(cutoff: Cutoff, keys: tuple[str, ...] = HEADLINE) -> dict[str, str]:
    return {
        MEASURES[key].name: with_interval(cutoff.estimate(key), formats.of_measure(MEASURES[key]))
        for key in keys
    }


def size_cell(positives: int, negatives: int) -> dict[str, str]:
    return {"Positive / negative": f"{positives:,} / {negatives:,}"}


def areas(findings: Findings) -> list[Sheet]:
    markers, span, columns = findings.analysis.markers, findings.spec.partial, []
    for marker in markers:
        auc = marker.result.auc
        cells = {
            "AUC": with_interval(auc),
            "Average precision": with_interval(findings.average_precision(marker)),
        }
        if span and (partial := findings.partial_auc(marker)):
            raw = with_interval(partial.raw, formats.precise)
            cells[f"Partial AUC, {wording.span_in_words(span)}"] = raw
            cells["Partial AUC, standardized (McClish)"] = with_interval(partial.standardized)
        for (axis, target), height in findings.heights(marker).items():
            other = "Sensitivity" if axis == "specificity" else "Specificity"
            cells[f"{other} at {formats.short_percent(target)} {axis}"] = with_interval(
                height, percent
            )
        cells |= {
            "p, against an AUC of 0.5": p_value(auc.p),
            "Standard error of the AUC": formats.value_of(Estimate(auc.se), formats.precise),
            "Kolmogorov-Smirnov statistic": fixed(marker.result.ks),
            "Prevalence": percent(marker.result.prevalence),
            **size_cell(marker.curve.positives, marker.curve.negatives),
            "Positive when": "lower" if marker.curve.lower else "higher",
        }
        columns.append((marker.name, cells))
    method = f"AUC: {AUC_INTERVALS[findings.settings.auc_interval]}."
    if findings.why_missing(*markers) != ON_REQUEST and findings.spec.resampling != "never":
        method += f" Others: {findings.settings.replicates:,} stratified resamples."
    notes = [f"{brackets_note(findings)} {method}", wording.what_if(markers[0])]
    return [Sheet.by_column(f"Areas{wording.in_data(findings.analysis)}", columns, notes)]


def two_by_two(analysis: Analysis, index: int) -> Sheet:
    marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
    cohort = marker.cohort
    headings = [
        "",
        f"{cohort.positive_name} (positive)",
        f"{cohort.negative_name} (negative)",
        "Total",
    ]
    lines = (("Flagged", cutoff.tp, cutoff.fp), ("Cleared", cutoff.fn, cutoff.tn))
    totals = ("Total", marker.curve.positives, marker.curve.negatives)
    rows = [[name, f"{a:,}", f"{b:,}", f"{a + b:,}"] for name, a, b in (*lines, totals)]
    return Sheet(
        wording.rule_in_words(marker, cutoff.value) + wording.in_data(analysis), headings, rows
    )


def at_cutoff(findings: Findings, index: int) -> list[Sheet]:
    analysis = findings.analysis
    marker, cutoff, corrected = (
        analysis.markers[index],
        analysis.cutoffs[index],
        findings.corrected(index),
    )
    columns = [(data_heading(analysis), measure_cells(cutoff, tuple(MEASURES)))]
    if corrected:
        honest = {"Sensitivity": corrected.sensitivity, "Specificity": corrected.specificity}
        columns.append(
            ("Corrected for optimism", {k: with_interval(e, percent) for k, e in honest.items()})
        )
    near, rounder = wording.nearly_as_good(findings, index)
    choice = [
        wording.how_chosen(analysis, index),
        wording.cutoff_interval(findings, index),
        f"{near} {f'A round cutoff that is nearly as good: {rounder}.' if rounder else ''}".strip(),
        wording.expected_cost(analysis, index),
    ]
    notes = [
        brackets_note(findings),
        wording.what_if(marker),
        wording.per_thousand(marker, cutoff),
        wording.habitual_cutoff(marker, cutoff),
        wording.rare_outcome(marker, cutoff),
    ]
    title = f"Measures at {wording.condition(marker, cutoff.value)}{wording.in_data(analysis)}"
    return [
        replace(two_by_two(analysis, index), notes=list(filter(None, choice))),
        Sheet.by_column(title, columns, notes),
    ]


def zones(findings: Findings, index: int) -> list[Sheet]:
    analysis = findings.analysis
    marker, bands = analysis.markers[index], analysis.zones(index)
    rows = [
        {
            "Zone": f"{name}: " * bool(name)
            + wording.zone_range(analysis.development.markers[index], zone),
            **size_cell(zone.positives, zone.negatives),
            "Share of people": with_interval(zone.share, percent),
            "Likelihood ratio": with_interval(zone.likelihood_ratio, formats.ratio),
            "Post-test probability": with_interval(zone.post_test_probability, percent),
        }
        for name, zone in zip(wording.zone_names(bands), bands, strict=True)
    ]
    notes = [brackets_note(findings), wording.what_if(marker)]
    title = f"Zones of {marker.name}{wording.in_data(analysis)}"
    return [Sheet.by_row(title, rows, notes)] if rows else []


def validation(findings: Findings, index: int) -> list[Sheet]:
    analysis, columns = findings.analysis.in_development, []
    if not analysis.validation:
        return []
    own, value = analysis.markers[index], analysis.cutoffs[index].value
    for side in (analysis.leading, analysis):
        heading, marker, cutoff = data_heading(side), side.markers[index], side.cutoffs[index]
        cells = {
            **size_cell(marker.curve.positives, marker.curve.negatives),
            "AUC": with_interval(marker.result.auc),
            "TP / FP / FN / TN": f"{cutoff.tp:,} / {cutoff.fp:,} / {cutoff.fn:,} / {cutoff.tn:,}",
            **measure_cells(cutoff, (*HEADLINE, "lr_positive", "lr_negative")),
            "Rows left out": f"{marker.excluded:,}",
        }
        columns.append((heading, cells))
    source = f"The validation data are {wording.validation_source(analysis)}."
    notes = [f"{source} {brackets_note(findings)}", wording.what_if(own)]
    return [Sheet.by_column(f"Validation of {wording.condition(own, value)}", columns, notes)]


def other_tools(findings: Findings, index: int) -> list[Sheet]:
    marker, cutoff = findings.analysis.markers[index], findings.analysis.cutoffs[index]
    curve, rows = marker.curve, []
    observed = curve.threshold(cutoff.row)
    if observed is not None:
        rows.append(
            [
                "Cutoff, observed score",
                wording.condition(marker, observed),
                "this app, JMP, Stata, scikit-learn" + ", MedCalc" * curve.lower,
            ]
        )
    strict = "<" if curve.lower else ">"
    if (beyond := next_score(cutoff)) is not None:
        rows.append(
            [
                f"The same cutoff, with {strict}",
                f"{marker.name} {strict} {marker.scale.text(beyond)}",
                "MedCalc" * (not curve.lower),
            ]
        )
    if (middle := midpoint(marker, cutoff)) is not None:
        rows.append(["The same cutoff, as a midpoint", number_text(middle), "SPSS, pROC, Prism"])
    for key, tools in (("logit", "this app, by default"), ("wald", "pROC, Stata")):
        plain = findings.get("AUC", _auc_by, marker, key, watched=False)
        shown = f"{with_interval(plain)}, {formats.p_phrase(plain.p)}" if plain else ""
        rows.append([f"AUC: {AUC_INTERVALS[key]}", shown, tools])
    area = findings.davis_goadrich(marker)
    rows.append(
        [
            "PR area: average precision",
            formats.value_of(marker.result.average_precision),
            "this app, scikit-learn",
        ]
    )
    shown = formats.value_of(area) if area else ""
    rows.append(["PR area: Davis-Goadrich", shown, "MedCalc, PRROC"])
    title = f"{marker.name} in other tools’ conventions{wording.in_data(findings.analysis)}"
    return [Sheet(title, ["Convention", "Value", "Used by"], rows)]


def _auc_by(marker: Marker, method: str) -> Estimate:
    return auc_estimate(marker.curve, replace(marker.result.settings, auc_interval=method))


def next_score(cutoff: Cutoff) -> float | None:
    """The first score that the cutoff does not flag."""
    return cutoff.curve.threshold(cutoff.row + 1) if cutoff.row + 1 < len(cutoff.curve) else None


def midpoint(marker: Marker, cutoff: Cutoff) -> float | None:
    ends = (cutoff.curve.threshold(cutoff.row), next_score(cutoff))
    if (
        ends[0] is None
        or ends[1] is None
        or any(isinstance(marker.scale.json(end), str) for end in ends)
    ):
        return None
    middle = float((Decimal(repr(ends[0])) + Decimal(repr(ends[1]))) / 2)
    return middle if cutoff.curve.row_at(middle) == cutoff.row else None


def named_in(analysis: Analysis, marker: Marker) -> str:
    return f"{marker.name} ({analysis.data_name})" if analysis.data_name else marker.name


def accounting(findings: Findings) -> list[Sheet]:
    analysis = findings.analysis
    named = [
        (named_in(side.analysis, marker), marker)
        for side in findings.each_sample
        for marker in side.analysis.markers
    ]
    rows = [
        [name, f"{marker.used:,}", f"{marker.excluded:,}", "\n".join(wording.accounting(marker))]
        for name, marker in named
    ]
    return [
        Sheet(
            "Rows",
            ["Score", "Used", "Left out", "Why"],
            rows,
            [". ".join(analysis.table.description) + "."],
        )
    ]
