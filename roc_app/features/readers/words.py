"""What both layouts of a reader study say alike."""

from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.formats import percent
from roc_app.core.references import CHEN_SAMUELSON, HILLIS, OBUCHOWSKI_ROCKETTE
from roc_app.core.wording import in_text
from roc_app.data.words import Noun
from roc_app.stats.combined import RATES
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.terms import Terms

READER = Noun("reader", "readers")
AVERAGE_READER = "Average reader"


def what_is_random(readers: int) -> str:
    return "readers and cases random" if readers > 1 else "cases random and the one reader fixed"


def method(cite: Cite, readers: int) -> str:
    return (
        f"the method of Obuchowski and Rockette {cite(OBUCHOWSKI_ROCKETTE)}, with "
        f"{what_is_random(readers)}, jackknife covariances and Hillis’s degrees of freedom "
        f"{cite(HILLIS)}"
    )


def averaging(cite: Cite) -> str:
    return (
        "The readers’ ROC curves were averaged diagonally, so that the area under the average "
        f"reader’s curve is their mean AUC {cite(CHEN_SAMUELSON)}."
    )


def mean_rates(call: Cutoff, terms: Terms) -> str:
    sensitivity, specificity = (
        in_text(call.estimate(key), call.settings, percent) for key in RATES
    )
    return (
        f"a mean {terms.sensitivity} of {sensitivity} and "
        f"a mean {terms.specificity} of {specificity}"
    )


def rates_data(call: Cutoff) -> Data:
    return {key: as_data(call.estimate(key)) for key in RATES}


def rate_differences(gaps: AtCutoffs | None) -> Data:
    if gaps is None:
        return {}
    return {f"{key}_difference": as_data(getattr(gaps, key), "se", "p") for key in RATES}
