"""Every option of an analysis, under the job that it serves: the headings of --help."""

from typing import Any

from roc_app import features
from roc_app.command import columns, design, models, per_score, reading, settings, steps, subgroups
from roc_app.command.terms import OPTION as TERMS
from roc_app.core.designs.readers import SHOWN_MODALITY
from roc_app.core.options import Option

ESSENTIALS = "the outcome and the scores"
_OTHER_RESULTS = "more about the curve"

GROUPS: dict[str, tuple[Option[Any], ...]] = {
    ESSENTIALS: (*columns.OPTIONS, *per_score.SCORE_OPTIONS),
    "choosing a cutoff": per_score.CUTOFF_OPTIONS,
    "prevalence, costs and benefits": (
        settings.PREVALENCE,
        *per_score.COST_OPTIONS,
        *features.thresholds.FEATURE.options,
        *features.deciles.FEATURE.options,
        *features.deciles.GINI_FEATURE.options,
    ),
    "comparing scores": features.comparison.FEATURE.options,
    "subgroups and covariates": (
        *features.subgroups.FEATURE.options,
        *subgroups.OPTIONS,
        *features.adjusted.FEATURE.options,
    ),
    "validating a cutoff or a model in other people": (
        *columns.VALIDATION_OPTIONS,
        *features.folds.FEATURE.options,
    ),
    "combining columns in a model": (*models.OPTIONS, *features.added_value.FEATURE.options),
    "picking markers from many": (
        *features.ranking.FEATURE.options,
        *features.screening.FEATURE.options,
    ),
    _OTHER_RESULTS: (),
    "several rows for each patient, and surveys": design.SAMPLING_OPTIONS,
    "follow-up time": design.FOLLOW_UP_OPTIONS,
    "reader studies": (
        *design.READER_OPTIONS,
        SHOWN_MODALITY,
        *features.against_readers.FEATURE.options,
    ),
    "three or more classes": features.classes.FEATURE.options,
    "reading the file": reading.FILE_OPTIONS,
    "preparing the table (steps apply in the order given)": tuple(steps.STEP_OPTIONS.values()),
    "starting from a saved project": (*reading.PROJECT_OPTIONS, steps.NO_STEPS),
    "confidence intervals": settings.INTERVAL_OPTIONS,
    "how the results are written": (
        *features.overview.FEATURE.options,
        TERMS,
        *features.other_tools.FEATURE.options,
    ),
}
# A feature need not be named above for its options to work.
_placed = {option for group in GROUPS.values() for option in group}
GROUPS[_OTHER_RESULTS] = tuple(each for each in features.OPTIONS.values() if each not in _placed)
