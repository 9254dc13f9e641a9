"""From the user's study design and a table's columns to the cohort's `Design`."""

from dataclasses import replace

from roc_app.core.cohort import Cohort
from roc_app.core.designs.follow_up import with_follow_up
from roc_app.core.designs.reader_columns import ask_about_readers
from roc_app.core.designs.readers import with_readers
from roc_app.core.designs.sampling import with_sampling
from roc_app.core.study_design import StudyDesign


def with_design(cohort: Cohort, choices: StudyDesign) -> Cohort:
    """`cohort` has independent rows. Those that the design cannot place are left out."""
    if choices.is_plain:
        return cohort
    cohort = replace(cohort, cluster_column=choices.cluster)
    if choices.reader or choices.modality:
        return with_readers(cohort, choices)
    if choices.time:
        return with_follow_up(cohort, choices)
    if choices.cluster and not (choices.sampling_weight or choices.strata):
        ask_about_readers(cohort.table, cohort.outcome, choices.cluster)
    return with_sampling(cohort, choices)
