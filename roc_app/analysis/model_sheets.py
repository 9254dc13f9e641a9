"""Tables about probabilities: the fitted model, calibration, net benefit and several classes."""

import math

from roc_app.analysis import formats, wording
from roc_app.analysis.findings import Findings
from roc_app.analysis.formats import p_value, ratio, with_interval
from roc_app.analysis.marker import Marker
from roc_app.analysis.sheets import Sheet, brackets_note, size_cell
from roc_app.data.words import count_of
from roc_app.stats.calibration import Calibration
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.decision import net_benefit
from roc_app.stats.estimate import Estimate


def odds_ratio(coefficient: Estimate) -> Estimate:
    ends = (coefficient.value, coefficient.low, coefficient.high)
    odds = (math.exp(end) if end is not None and end < 700 else math.inf for end in ends)
    return Estimate.of(*odds, reason="too large: use a smaller unit")


def net_benefit_at(marker: Marker, cutoff: Cutoff) -> Estimate:
    if marker.certainty is None:
        return Estimate(None, reason="the score is not a risk")
    threshold = None if cutoff.value is None else cutoff.value / marker.certainty
    return net_benefit(marker.curve.counts(cutoff.row), threshold, cutoff.settings)


def model(findings: Findings) -> list[Sheet]:
    if (fitted := findings.analysis.model) is None:
        return []
    rows = [
        {
            "Term": term,
            "Coefficient": with_interval(estimate, ratio),
            "Odds ratio": ""
            if estimate is fitted.intercept
            else with_interval(odds_ratio(estimate), ratio),
            "p": p_value(estimate.p),
        }
        for term, estimate in (("(Intercept)", fitted.intercept), *fitted.coefficients.items())
    ]
    references = "; ".join(
        f"{p.column}: {p.categories[0]}" for p in fitted.predictors if p.categories
    )
    judged = "cross-validated" if findings.spec.cross_validate else "apparent"
    aucs = {
        f"AUC in {fitted.folds}-fold cross-validation": with_interval(fitted.cross_validated_auc),
        "Apparent AUC": with_interval(fitted.apparent_auc),
        "Rows": f"{len(fitted.rows):,}",
    }
    analysis = findings.analysis.in_development
    title = (
        f"Logistic model of {wording.positive_class(analysis.cohort)}{wording.in_data(analysis)}"
    )
    others = "Its other development results" if analysis.validation else "All other results"
    note = (
        f"Unpenalized. {brackets_note(findings)[:-1]} (Wald)."
        + f" Reference categories: {references}." * bool(references)
    )
    return [
        Sheet.by_row(title, [aucs], [f"{others} use the {judged} risks."]),
        Sheet.by_row(f"Coefficients{wording.in_data(analysis)}", rows, [note]),
    ]


def certain_risks(marker: Marker, result: Calibration) -> str:
    if not result.certain:
        return ""
    return (
        f"“{marker.name}” gives {result.certain:,} people a risk of exactly 0 or 1 "
        f"({result.certain_but_wrong:,} of them wrongly). They are left out of the intercept, the "
        "slope and the smooth curve only."
    )


def calibration(findings: Findings) -> list[Sheet]:
    analysis, columns, notes = findings.analysis, [], []
    for marker, cutoff in zip(analysis.markers, analysis.cutoffs, strict=True):
        if result := findings.calibration(marker):
            cells = {
                "Calibration intercept (ideal 0)": with_interval(result.intercept),
                "Calibration slope (ideal 1)": with_interval(result.slope),
                "Observed / expected (ideal 1)": with_interval(result.observed_expected),
                "Brier score": with_interval(result.brier, formats.precise),
                "Scaled Brier score": with_interval(result.scaled_brier),
                "Cutoff": formats.signed_cutoff(marker, cutoff.value),
                "Net benefit at the cutoff": with_interval(
                    net_benefit_at(marker, cutoff), formats.precise
                ),
            }
            columns.append((marker.name, cells))
            notes.append(certain_risks(marker, result))
    notes.append(f"This takes the score for a predicted risk. {brackets_note(findings)}")
    if findings.settings.prevalence:
        notes.append("Net benefit assumes the given prevalence; calibration describes the sample.")
    title = f"Calibration{wording.in_data(analysis)}"
    return [Sheet.by_column(title, columns, notes)] if columns else []


def classes(findings: Findings) -> list[Sheet]:
    if (found := findings.analysis.classes) is None:
        return []
    rows = [
        {
            "Class": f"{name}, against the rest",
            "Column": marker.name,
            **size_cell(marker.curve.positives, marker.curve.negatives),
            "AUC": with_interval(marker.result.auc),
        }
        for name, marker in found.markers.items()
    ]
    rows.append({"Class": "Macro average", "AUC": with_interval(found.areas.macro)})
    rows.append(
        {"Class": "Hand and Till, over all pairs", "AUC": with_interval(found.areas.hand_till)}
    )
    lacking = (
        f"{count_of(found.left_out, 'row')} left out, for lack of one of these classes or of a "
        "probability."
    )
    notes = [brackets_note(findings), lacking * bool(found.left_out)]
    title = f"Classes of {findings.analysis.cohort.outcome}{wording.in_data(findings.analysis)}"
    return [Sheet.by_row(title, rows, notes)]
