"""What the features of a time to event may take for granted of their data."""

from roc_app.core.cohort import Cohort
from roc_app.core.timing import Timing
from roc_app.stats.design import Design
from roc_app.stats.design.censoring import Censoring


def censoring(design: Design) -> Censoring:
    assert isinstance(design, Censoring)
    return design


def timing_of(cohort: Cohort) -> Timing:
    assert cohort.timing is not None
    return cohort.timing
