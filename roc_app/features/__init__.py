"""Every feature, in the order in which the outputs give them."""

from roc_app.core.screening import picks_from_every_column
from roc_app.core.spec import Spec
from roc_app.features import (
    added_value,
    adjusted,
    against_readers,
    areas,
    bands,
    binormal,
    calibration,
    classes,
    comparison,
    concordance,
    costs,
    curves,
    cutoff,
    data_checks,
    deciles,
    decision,
    flow,
    folds,
    gains,
    heights,
    horizons,
    hull,
    imputation,
    model,
    other_tools,
    partial_auc,
    preparation,
    ranking,
    readers,
    reporting,
    rows,
    sampling,
    screening,
    subgroups,
    survival,
    thresholds,
    validation,
    zones,
)

FEATURES = (
    curves.FEATURE,
    preparation.FEATURE,
    rows.FEATURE,
    data_checks.FEATURE,
    sampling.UNANSWERED_IDS,
    validation.FEATURE,
    folds.FEATURE,
    areas.FEATURE,
    screening.FEATURE,
    sampling.FEATURE,
    binormal.FEATURE,
    adjusted.FEATURE,
    horizons.FEATURE,
    concordance.FEATURE,
    model.FEATURE,
    added_value.FEATURE,
    screening.IN_MODELS,
    model.COEFFICIENTS,
    imputation.FEATURE,
    cutoff.FEATURE,
    costs.FEATURE,
    zones.FEATURE,
    survival.FEATURE,
    subgroups.FEATURE,
    subgroups.STRATEGY,
    subgroups.GAPS,
    comparison.FEATURE,
    subgroups.SCORES,
    horizons.DIFFERENCES,
    readers.FEATURE,
    against_readers.FEATURE,
    partial_auc.FEATURE,
    partial_auc.DIFFERENCES,
    heights.FEATURE,
    hull.FEATURE,
    deciles.GINI_FEATURE,
    bands.FEATURE,
    calibration.FEATURE,
    subgroups.CALIBRATION,
    decision.FEATURE,
    thresholds.FEATURE,
    gains.FEATURE,
    deciles.FEATURE,
    classes.FEATURE,
    other_tools.FEATURE,
    ranking.FEATURE,
    flow.FEATURE,
    reporting.FEATURE,
)
OPTIONS = {option.name: option for feature in FEATURES for option in feature.options}
CHART_KEYS = tuple(kind.key for feature in FEATURES for kind in feature.charts)


def asks_about_every_column(spec: Spec) -> bool:
    """Whether a feature was asked for that looks at the whole table, and so needs no score."""
    return any(f.request and not f.needs_score and spec.get(f.request) for f in FEATURES)


def needs_every_column(spec: Spec) -> bool:
    """Whether a project that holds only some columns should look for its file's others."""
    return asks_about_every_column(spec) or picks_from_every_column(spec)
