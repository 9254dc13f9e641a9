"""Rows that were sampled with unequal chances."""

from dataclasses import replace

import numpy as np

from roc_app.core.cohort import Cohort
from roc_app.core.study_design import StudyDesign
from roc_app.data.scores import read_score
from roc_app.stats.design import SamplingWeights
from roc_app.stats.samples import as_sampling_weights


def with_sampling(cohort: Cohort, choices: StudyDesign) -> Cohort:
    assert choices.sampling_weight is not None
    column = read_score(cohort.table, cohort.table.column(choices.sampling_weight))
    cohort = cohort.without(np.isnan(cohort.pick(column.values)), "no weight", column.name)
    weights = as_sampling_weights(cohort.pick(column.values))
    return replace(cohort, design=SamplingWeights(weights), allows_for="the sampling weights")
