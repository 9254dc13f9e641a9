"""What to call the methods behind intervals and tests.

DeLong's, Wilson's, McNemar's and Tango's methods are for independent rows. Under any other design
these words only say what the intervals allow for, and the design's own feature gives its methods.
"""

from roc_app.core.cohort import Cohort
from roc_app.core.feature import Cite
from roc_app.core.formats import short_percent
from roc_app.core.references import (
    CLOPPER_PEARSON,
    DELONG,
    KOOPMAN,
    MERCALDO,
    SIMEL,
    TANGO,
    WILSON,
    ZOU,
)
from roc_app.stats.settings import AUC_INTERVALS, PROPORTION_INTERVALS, Settings
from roc_app.stats.terms import Terms

PROPORTION_REFERENCES = {
    "wilson": WILSON,
    "exact": CLOPPER_PEARSON,
}
_AUC_SCALES = {
    "guarded": "logit scale, guarded for small classes",
    "logit": "logit scale",
    "wald": "plain (Wald)",
}
_PROPORTIONS_BY_DESIGN = {
    "wilson": "The study design’s own",
    "exact": "Exact, at the effective size",
}


class MethodNames:
    """True under any design."""

    auc_intervals = _AUC_SCALES
    proportion_intervals = _PROPORTIONS_BY_DESIGN
    paired_tests = "paired tests"
    resamples = "resamples"
    bootstrap = "bootstrap resamples"
    # The programs that give the plain interval of the AUC.
    tools_with_wald = ""
    plain_interval = "the plain (Wald) interval"

    def __init__(self, cohort: Cohort, settings: Settings, terms: Terms) -> None:
        self.cohort = cohort
        self.settings = settings
        self.terms = terms

    def auc_interval(self, cite: Cite) -> str:
        """A sentence that follows one about the AUC."""
        return (
            f"All {short_percent(self.settings.level)} confidence intervals (CIs) and tests "
            f"allowed for {self.cohort.allows_for}."
        )

    def measure_intervals(self, cite: Cite, has_empty_cell: bool) -> str:
        """A clause."""
        return (
            "likelihood ratios had square-and-add CIs on the log scale, which allowed for the "
            f"correlation of {self.terms.both_rates} {cite(ZOU)}"
        )

    def predictive_intervals(self, cite: Cite) -> str:
        """At an assumed prevalence."""
        return "CIs taken from those of the likelihood ratios"

    def paired_rate_tests(self, cite: Cite) -> str:
        return "paired tests, no surer than exact tests at the effective sample size"


class _ForIndependentRows(MethodNames):
    auc_intervals = AUC_INTERVALS
    proportion_intervals = PROPORTION_INTERVALS
    paired_tests = "paired DeLong tests"
    resamples = "stratified resamples"
    bootstrap = "stratified bootstrap resamples"
    tools_with_wald = "pROC, Stata"
    plain_interval = "DeLong’s usual interval"

    def auc_interval(self, cite: Cite) -> str:
        scale = "" if self.settings.auc_interval == "wald" else ", on the logit scale"
        level = short_percent(self.settings.level)
        return f"Its {level} confidence interval (CI) was by DeLong’s method {cite(DELONG)}{scale}."

    def measure_intervals(self, cite: Cite, has_empty_cell: bool) -> str:
        key = self.settings.proportion_interval
        text = (
            f"proportions had {PROPORTION_INTERVALS[key]} CIs {cite(PROPORTION_REFERENCES[key])}, "
            f"and likelihood ratios log-method CIs {cite(SIMEL)}"
        )
        if has_empty_cell:
            text += f", or score CIs where a cell was empty {cite(KOOPMAN)}"
        return text

    def predictive_intervals(self, cite: Cite) -> str:
        return f"logit CIs {cite(MERCALDO)}"

    def paired_rate_tests(self, cite: Cite) -> str:
        return f"exact McNemar tests, with score CIs {cite(TANGO)}"


def method_names(cohort: Cohort, settings: Settings, terms: Terms) -> MethodNames:
    kind = _ForIndependentRows if cohort.design.independent else MethodNames
    return kind(cohort, settings, terms)
