"""Plans for the width of an interval: of an AUC, and of sensitivity and specificity."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from roc_app.calculators import sizes
from roc_app.calculators.calculator import Calculator, Values, Worked
from roc_app.calculators.fields import LEVEL, Between, Field, Missing
from roc_app.calculators.power import HANLEY_MCNEIL
from roc_app.calculators.sizes import AUC, DROPOUT, RATIO, Method, Outcome, Size
from roc_app.core.formats import Format, fixed, percent, short_percent, span
from roc_app.core.references import BUDERER, NEWCOMBE_2006
from roc_app.core.wording import interval_name
from roc_app.features.method_names import PROPORTION_REFERENCES
from roc_app.stats import binomial, sample_size
from roc_app.stats.counts import as_typed
from roc_app.stats.settings import Settings
from roc_app.stats.terms import Terms

AUC_METHODS = {
    "newcombe": Method("Newcombe", "Newcombe’s variance of the AUC", (NEWCOMBE_2006,)),
    "hanley-mcneil": HANLEY_MCNEIL,
}
_AUC_VARIANCES = {
    "newcombe": sample_size.newcombe_variance,
    "hanley-mcneil": sample_size.hanley_mcneil_variance,
}
ACCURACY_METHODS = {
    "buderer": Method("Buderer", "Buderer’s formula", (BUDERER,)),
    "wilson": Method(
        "Wilson", "the width of Wilson’s interval", (PROPORTION_REFERENCES["wilson"],)
    ),
}
# How much wider than planned an interval may be without a notice.
TOLERATED = 1.1

HALF_WIDTH = Field(
    "half_width",
    Between("W", high=0.5),
    "half the width of the interval, as 0.05 for ±5 points",
    label="Half-width",
    default="0.05",
)
SENSITIVITY = Field(
    "sensitivity",
    Between("P"),
    "the proportion of positives that you expect to be classed correctly",
    label=lambda terms: terms.sensitivity.capital,
    examples=("0.9",),
)
SPECIFICITY = Field(
    "specificity",
    Between("P"),
    "the proportion of negatives that you expect to be classed correctly",
    label=lambda terms: terms.specificity.capital,
    examples=("0.85",),
)
PREVALENCE = Field(
    "prevalence",
    Between("P"),
    "the proportion of those enrolled who have the condition",
    label="Prevalence",
    required=True,
    examples=("0.2",),
)
_COMMON = (HALF_WIDTH, sizes.total_field(HALF_WIDTH), LEVEL, DROPOUT)


def _size_and_outcome(
    values: Values,
    share_positive: Fraction,
    curves: Mapping[str, Callable[[float], float]],
    form: Format,
) -> tuple[Size, Outcome]:
    """Each curve gives a half-width at a total, and the widest decides."""

    def widest(total: int) -> float:
        return max(curve(total) for curve in curves.values())

    total = values["total"]
    if total is None:
        total = sample_size.least_size(
            lambda total: widest(total) <= values["half_width"], sizes.least_total(share_positive)
        )
        total = sizes.within_reach(total, "Allow a wider interval.", HALF_WIDTH)
    size = Size.of_total(total, share_positive)
    outcome = Outcome(
        key="half_width",
        name="Half-width",
        form=lambda width: f"±{form(width)}",
        reached=widest(total),
        curves=curves,
        rises=False,
    )
    return size, outcome


def _of_auc(values: Values, terms: Terms) -> Worked:
    auc, settings = values["auc"], Settings(level=values["level"])
    share = sizes.share_positive(values["ratio"])
    variance = _AUC_VARIANCES[values["method"]]

    def half_width(total: float) -> float:
        return settings.z * math.sqrt(
            variance(auc, float(total * share), float(total * (1 - share)))
        )

    size, outcome = _size_and_outcome(values, share, {"": half_width}, fixed)
    sentence = (
        f"A sample of {size} is expected to estimate an AUC of {auc:g} to within "
        f"±{fixed(outcome.reached)} (the half-width of its {interval_name(settings)})."
    )
    method = AUC_METHODS[values["method"]]
    title = "Sample size for the precision of an AUC"
    return sizes.planned(title, values, size, outcome, method, [sentence])


def _of_accuracy(values: Values, terms: Terms) -> Worked:
    settings, prevalence = Settings(level=values["level"]), values["prevalence"]
    class_shares = {SENSITIVITY: prevalence, SPECIFICITY: 1 - prevalence}
    rates = {field: values[field.name] for field in class_shares if values[field.name]}
    if not rates:
        message = f"Give the {terms.sensitivity}, the {terms.specificity} or both."
        raise Missing(message, choice=SENSITIVITY.name)

    def wilson_interval(field: Field, total: float) -> tuple[float, float]:
        people = total * class_shares[field]
        low, high = binomial.proportion(rates[field] * people, people, settings)
        return float(low), float(high)

    def half_width(field: Field, total: float) -> float:
        if values["method"] == "wilson":
            low, high = wilson_interval(field, total)
            return (high - low) / 2
        rate = rates[field]
        return settings.z * math.sqrt(rate * (1 - rate) / (total * class_shares[field]))

    curves = {terms.say(field.label): partial(half_width, field) for field in rates}
    size, outcome = _size_and_outcome(values, as_typed(prevalence), curves, percent)
    aims = [
        f"{terms.of_rate(field.name).with_article} of {short_percent(rate)} to within "
        f"±{percent(half_width(field, size.total)).removesuffix('%')} percentage points"
        for field, rate in rates.items()
    ]
    # Near 0 or 100% the interval is lopsided, which a half-width alone would hide.
    intervals = {field.name: wilson_interval(field, size.total) for field in rates}
    ranges = [f"{span(low, high, percent)}%" for low, high in intervals.values()]
    sentences = [
        f"At a prevalence of {short_percent(prevalence)}, a sample of {size} is expected to "
        f"estimate {', and '.join(aims)} (half the width of a {interval_name(settings)}).",
        f"Wilson’s interval would then run from {', and from '.join(ranges)}.",
    ]
    expected = {name: {"low": low, "high": high} for name, (low, high) in intervals.items()}
    method = ACCURACY_METHODS[values["method"]]
    title = f"Sample size for {' and '.join(terms.of_rate(key).words for key in intervals)}"
    worked = sizes.planned(title, values, size, outcome, method, sentences)
    notices = list(worked.notices)
    widest = max(high - low for low, high in intervals.values()) / 2
    if widest > TOLERATED * outcome.reached:
        notices.append(
            f"Buderer’s formula asks for too few here: expect a half-width of {percent(widest)}. "
            "The method Wilson allows for that."
        )
    return replace(worked, data=worked.data | {"intervals": expected}, notices=notices)


AUC_PRECISION = Calculator(
    "precision",
    "The precision of an AUC",
    "The people needed for an AUC’s interval of a given width, or the width for a given number.",
    (AUC, RATIO, *_COMMON, sizes.method_field(AUC_METHODS)),
    _of_auc,
)
ACCURACY = Calculator(
    "accuracy",
    lambda terms: terms.both_rates.capital,
    "The people needed for intervals of a given width, or the widths for a given number.",
    (SENSITIVITY, SPECIFICITY, PREVALENCE, *_COMMON, sizes.method_field(ACCURACY_METHODS)),
    _of_accuracy,
)
