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
    NEWCOMBE_1998,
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
_GUARD = (
    "extended towards chance to every AUC that a score test accepts if some of the smaller "
    "class score at random"
)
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
        """A clause that follows one about the AUC."""
        guard = f", and an AUC’s CI is {_GUARD}" if self.settings.auc_interval == "guarded" else ""
        return (
            f"all {short_percent(self.settings.level)} confidence intervals (CIs) and tests allow "
            f"for {self.cohort.allows_for}{guard}"
        )

    def measure_intervals(self, cite: Cite) -> str:
        return (
            f"Ratios (on the log scale) and other measures that combine {self.terms.both_rates} "
            f"have square-and-add CIs that allow for the correlation of the two {cite(ZOU)}."
        )

    def predictive_intervals(self, cite: Cite) -> str:
        """At an assumed prevalence."""
        return (
            f"any CIs for the {self.terms.predictive_values} taken from those of the "
            "likelihood ratios"
        )

    def paired_tests(self, on_whom: str, cite: Cite) -> str:
        return (
            f"AUCs were compared by paired tests on {on_whom}; {self.terms.both_rates} by "
            "paired tests too, which were no surer than exact tests with score CIs at the "
            "effective sample size."
        )


class _ForIndependentRows(MethodNames):
    auc_intervals = AUC_INTERVALS
    proportion_intervals = PROPORTION_INTERVALS
    resamples = "stratified resamples"
    bootstrap = "stratified bootstrap resamples"
    tools_with_wald = "pROC, Stata"
    plain_interval = "DeLong’s usual interval"

    def auc_interval(self, cite: Cite) -> str:
        scale = {
            "guarded": f" formed on the logit scale, {_GUARD}",
            "logit": " formed on the logit scale",
            "wald": "",
        }[self.settings.auc_interval]
        level = short_percent(self.settings.level)
        return f"its {level} confidence interval (CI) is DeLong’s {cite(DELONG)}{scale}"

    def measure_intervals(self, cite: Cite) -> str:
        key = self.settings.proportion_interval
        return (
            f"Proportions have {PROPORTION_INTERVALS[key]} CIs {cite(PROPORTION_REFERENCES[key])}, "
            f"ratios log-method CIs {cite(SIMEL)} (for likelihood ratios with an empty cell, score "
            f"CIs {cite(KOOPMAN)}), and measures that combine {self.terms.both_rates} "
            f"square-and-add CIs {cite(NEWCOMBE_1998)}."
        )

    def predictive_intervals(self, cite: Cite) -> str:
        return f"logit CIs for the {self.terms.predictive_values} {cite(MERCALDO)}"

    def paired_tests(self, on_whom: str, cite: Cite) -> str:
        return (
            f"AUCs were compared by paired DeLong tests on {on_whom}; {self.terms.both_rates} "
            f"by exact McNemar tests with score CIs {cite(TANGO)}."
        )


def method_names(cohort: Cohort, settings: Settings, terms: Terms) -> MethodNames:
    kind = _ForIndependentRows if cohort.design.independent else MethodNames
    return kind(cohort, settings, terms)
