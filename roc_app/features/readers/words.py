"""What both layouts of a reader study say alike."""

from roc_app.core.feature import Cite
from roc_app.core.formats import percent
from roc_app.core.references import CHEN_SAMUELSON, HILLIS, OBUCHOWSKI_ROCKETTE
from roc_app.core.wording import brackets_note, in_text
from roc_app.data.words import Noun
from roc_app.stats.combined import RATES
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.settings import Settings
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


def method_note(settings: Settings, readers: int) -> str:
    return f"{brackets_note(settings)} Obuchowski-Rockette-Hillis, with {what_is_random(readers)}."
