"""The Methods of a paper on three or more classes."""

from roc_app.core.cohort import Cohort
from roc_app.core.feature import Cite
from roc_app.core.formats import short_percent
from roc_app.core.references import COHEN, DELONG, HAND_AND_TILL
from roc_app.features.classes.judging import JudgedClasses
from roc_app.features.method_names import PROPORTION_REFERENCES
from roc_app.stats.settings import PROPORTION_INTERVALS, Settings


def sentences(classes: JudgedClasses, cohort: Cohort, settings: Settings, cite: Cite) -> list[str]:
    row, rows = cohort.row_noun.one, cohort.row_noun.many
    said = [
        f"Each of the {len(classes.markers)} classes of {cohort.outcome} was set against the rest "
        f"on its own score, in the {rows} that had every score.",
        "The classes’ areas under the ROC curve (AUCs) and average precisions were averaged with "
        "equal weights (macro average), and the AUCs also over all pairs of classes after Hand "
        f"and Till {cite(HAND_AND_TILL)}.",
    ]
    if classes.confusion:
        said += [
            f"The micro average pools each {row}’s pairings with every class, with the {row} as "
            "the unit of its variance.",
            f"For the confusion matrix and Cohen’s kappa {cite(COHEN)}, each {row} went to its "
            "highest-scoring class, and a tie to the first listed.",
        ]
    else:
        said.append("The scores were not on one scale, so no confusion matrix was formed.")
    return [
        *said,
        _auc_intervals(cohort, settings, cite),
        _other_intervals(classes, cohort, settings, cite),
        f"In addition, the class “{cohort.positive_name}” was analyzed by itself.",
    ]


def _auc_intervals(cohort: Cohort, settings: Settings, cite: Cite) -> str:
    if cohort.allows_for:
        variances = (
            f"linearised variances, corrected for leverage, that allow for {cohort.allows_for}"
        )
    else:
        variances = f"DeLong’s placements {cite(DELONG)}"
    return (
        f"The averaged AUCs have {short_percent(settings.level)} confidence intervals (CIs) on "
        f"the logit scale, from {variances}."
    )


def _other_intervals(classes: JudgedClasses, cohort: Cohort, settings: Settings, cite: Cite) -> str:
    def named(key: str) -> str:
        return f"{PROPORTION_INTERVALS[key]} CIs {cite(PROPORTION_REFERENCES[key])}"

    kind = named(settings.proportion_interval)
    if settings.proportion_interval != "exact":
        kind += f" (near 0 or 1, {named('exact')})"
    averages = "Averages of average precision"
    if classes.confusion:
        averages = "Balanced accuracy, kappa and averages of average precision"
    text = f"{averages} have {kind} at the sample size that their linearised variance implies."
    if classes.confusion and cohort.design.independent:
        text += " Accuracy and each class’s measures have the same CIs, from their counts."
    return text
