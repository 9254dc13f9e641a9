"""What several features ask of data with a time to event."""

from roc_app.core.cohort import Cohort
from roc_app.core.spec import Spec
from roc_app.core.timing import Timing
from roc_app.stats.design import Design
from roc_app.stats.design.censoring import Censoring


def censoring(design: Design) -> Censoring:
    assert isinstance(design, Censoring)
    return design


def timing_of(cohort: Cohort) -> Timing:
    assert cohort.timing is not None
    return cohort.timing


def has_several_horizons(spec: Spec) -> bool:
    return len(set(spec.design.horizons)) > 1
