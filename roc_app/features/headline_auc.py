"""The one AUC to quote for a score, as the reports lead with it, and what it means."""

from dataclasses import dataclass

from roc_app.core import formats, wording
from roc_app.core.findings import Findings
from roc_app.core.formats import elide
from roc_app.core.marker import Marker
from roc_app.core.picked import PickedMarker, leading_auc
from roc_app.data.words import upper_first
from roc_app.features import folds
from roc_app.features.folds.result import Folds
from roc_app.features.readers.words import READER
from roc_app.stats.estimate import Estimate

LONGEST_NAME = 40


@dataclass(frozen=True)
class HeadlineAuc:
    estimate: Estimate
    # Which AUC it is, such as "Cross-validated, weighted". Empty for the plain one.
    kind: str


def headline_auc(findings: Findings, marker: Marker) -> HeadlineAuc:
    estimate, kinds = leading_auc(findings, marker), _kinds(findings, marker)
    if (mean := mean_over_folds(findings, marker)) is not None:
        estimate = mean
        kinds.append(f"mean of the folds (pooled: {formats.value_of(marker.result.auc)})")
    kind = ", ".join(kinds)
    return HeadlineAuc(estimate, upper_first(kind))


def mean_over_folds(findings: Findings, marker: Marker) -> Estimate | None:
    analysis = findings.analysis
    if analysis.on_validation or analysis.is_picked(marker):
        return None
    result = findings.result(folds.FEATURE)
    judged = result.found(marker) if isinstance(result, Folds) else None
    return judged.mean if judged else None


def _kinds(findings: Findings, marker: Marker) -> list[str]:
    analysis, cohort = findings.analysis, marker.cohort
    kinds = []
    if analysis.data_name:
        kinds.append(f"in the {analysis.data_name} data")
    if analysis.is_cross_validated(marker):
        kinds.append("cross-validated")
    if analysis.is_fitted_here(marker):
        kinds.append("optimistic, as the model was fitted to these data")
    if analysis.is_picked(marker):
        verb = "not corrected" if PickedMarker(findings, marker).refusal() else "corrected"
        kinds.append(f"{verb} for its pick from the ranking")
    if cohort.timing:
        kinds.append(f"at {cohort.timing.text(analysis.spec.design.horizons[0])}")
    if analysis.spec.design.sampling_weight:
        kinds.append("weighted")
    if (panel := marker.result.panel) and len(panel.readers) > 1:
        kinds.append(f"average of {READER.counted(len(panel.readers))}")
    return kinds


def auc_meaning(marker: Marker) -> str:
    cohort = marker.cohort
    positive = elide(wording.positive_class(cohort), LONGEST_NAME)
    negative = elide(wording.negative_class(cohort), LONGEST_NAME)
    return (
        f"The chance that a positive ({positive}) scores {marker.direction} than a negative "
        f"({negative}). Ties count half."
    )
