"""A calculator's inputs, taken from an open analysis."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.calculators.calculator import Calculator
from roc_app.calculators.power import COMPARE
from roc_app.calculators.precision import ACCURACY
from roc_app.calculators.table import TABLE
from roc_app.core import wording
from roc_app.core.analysis import Analysis
from roc_app.core.findings import Findings
from roc_app.core.picked import leading_auc
from roc_app.errors import InputError
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.stats.sample_size import correlation_within


@dataclass(frozen=True)
class Filling:
    # By the field's name. An empty list clears the field.
    texts: dict[str, list[str]]
    # Where they came from, and what to know of them.
    note: str


def filling(calculator: Calculator, findings: Findings, index: int) -> Filling:
    """`index` is the selected score. It may resample and sort, so it is for a worker."""
    analysis = findings.analysis
    if calculator is TABLE:
        return _table(analysis, index)
    if calculator is ACCURACY:
        texts, source = _rates(findings, index)
    elif calculator is COMPARE:
        texts, source = _pair(analysis, index)
    else:
        marker = analysis.markers[index]
        auc = leading_auc(findings, marker)
        if auc.value is None:
            raise InputError(f"“{marker.name}” was picked from a ranking, and {auc.reason}.")
        texts = {
            "auc": [_rounded(auc.value)],
            "ratio": _ratio(marker.curve.prevalence),
        }
        source = f"“{marker.name}”"
    note = f"From {source}{wording.in_data(analysis)}."
    if not _is_independent(analysis):
        note += (
            " The plan is for a simple sample of independent people whose outcome is known. A "
            "study with this analysis’s design will need another number, usually a larger one."
        )
    return Filling(texts, note)


def _is_independent(analysis: Analysis) -> bool:
    return analysis.spec.design.is_plain and analysis.cohort.design.independent


def _rounded(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 0.999 else f"{value:.6g}"


def _ratio(prevalence: float) -> list[str]:
    return [f"{(1 - prevalence) / prevalence:.4g}"]


def _table(analysis: Analysis, index: int) -> Filling:
    if not _is_independent(analysis):
        raise InputError(
            "Under this study design the four cells do not count independent people, so the "
            "calculator’s intervals would be wrong. The analysis has the right ones: for a "
            "post-test probability, tick “At another prevalence” beside its cutoff."
        )
    marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
    settings = analysis.spec.settings
    texts = {cell: [str(getattr(cutoff, cell))] for cell in wording.CELL_NAMES}
    texts["prevalence"] = [f"{settings.prevalence:g}"] if settings.prevalence else []
    texts["level"] = [f"{settings.level:g}"]
    texts["proportion_interval"] = [settings.proportion_interval]
    note = f"From {wording.condition(marker, cutoff.value)}{wording.in_data(analysis)}."
    if analysis.is_chosen(index):
        note += " That cutoff was chosen from the same data, so these counts flatter it."
    return Filling(texts, note)


def _rates(findings: Findings, index: int) -> tuple[dict[str, list[str]], str]:
    # Asking to fill in is asking for the resampling that the correction needs.
    spec = replace(findings.analysis.spec, resampling="always")
    choice = CutoffChoice(replace(findings, analysis=replace(findings.analysis, spec=spec)), index)
    corrected = choice.corrected()
    if findings.analysis.is_picked(choice.marker) and not corrected:
        raise InputError(f"There is nothing to plan with: {choice.why_not_corrected()}.")
    rates = corrected or choice.cutoff
    texts = {"prevalence": [_rounded(choice.marker.result.prevalence)]}
    for name, rate in (("sensitivity", rates.sensitivity), ("specificity", rates.specificity)):
        if rate.value is None:
            raise InputError(f"The analysis has no {name} to plan with: {rate.reason}.")
        texts[name] = [_rounded(rate.value)]
    source = wording.condition(choice.marker, choice.cutoff.value)
    return texts, f"{source}, corrected for optimism" if corrected else source


def _pair(analysis: Analysis, index: int) -> tuple[dict[str, list[str]], str]:
    """The first score and the selected one, or else the second, on the rows that have both."""
    if len(analysis.markers) < 2:
        raise InputError("The analysis has one score. Tick a second one to compare it with.")
    pair = (0, max(index, 1))
    first, second = (analysis.markers[place] for place in pair)
    cohort = analysis.cohort
    shared = analysis.paired.shared_rows(pair)
    comparison = analysis.paired.compare(*pair)
    if comparison.auc_a is None or comparison.auc_b is None:
        raise InputError(f"There is nothing to plan with: {comparison.difference.reason}.")
    weights = cohort.design.weights
    weights = np.ones(len(shared)) if weights is None else weights.astype(float)
    # Those who were censored before the horizon have no weight.
    counted = shared & (weights > 0)
    classes = [
        (first.values[rows], second.values[rows], weights[rows])
        for rows in (counted & cohort.positive, counted & ~cohort.positive)
    ]
    correlation = correlation_within(classes) or 0
    if first.curve.lower != second.curve.lower:
        correlation = -correlation
    texts = {
        "auc": [_rounded(comparison.auc_a), _rounded(comparison.auc_b)],
        "correlation": [f"{correlation:z.3f}"],
        "unpaired": [],
        "ratio": _ratio(weights[shared & cohort.positive].sum() / weights[shared].sum()),
    }
    return texts, f"“{first.name}” and “{second.name}”"
