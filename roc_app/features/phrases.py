"""Results that several features put into the same words."""

from roc_app.core import formats
from roc_app.core.wording import in_text
from roc_app.stats.combined import Rates
from roc_app.stats.decision import AtThreshold
from roc_app.stats.measures import Measured
from roc_app.stats.settings import Settings
from roc_app.stats.terms import Terms


def chi_square_in_words(chi_square: float, df: int, p: float | None) -> str:
    return f"χ² = {formats.statistic(chi_square)} on {df} df, {formats.p_phrase(p)}"


def rates_in_words(rates: Measured | Rates, settings: Settings, terms: Terms) -> str:
    """Such as "sensitivity was … and specificity …"."""
    sensitivity = in_text(rates.sensitivity, settings, formats.percent)
    specificity = in_text(rates.specificity, settings, formats.percent)
    return f"{terms.sensitivity} was {sensitivity} and {terms.specificity} {specificity}"


def benefit_in_words(found: AtThreshold, settings: Settings) -> str:
    """Follows "the net benefit was". It says better or worse only where the intervals do."""
    text = (
        f"{in_text(found.net_benefit, settings, formats.precise)}, against "
        f"{formats.value_of(found.treat_all, formats.precise)} for treating all"
    )
    advantages = {"treating all": found.over_treat_all, "treating none": found.net_benefit}
    if any(each.low is None for each in advantages.values()):
        return text
    if worse := [name for name, each in advantages.items() if (each.high or 0) < 0]:
        return f"{text}, and so lower than with {' or '.join(worse)}"
    if unclear := [name for name, each in advantages.items() if (each.low or 0) <= 0]:
        return f"{text}, and not clearly higher than with {' or '.join(unclear)}"
    return f"{text}, and so higher than with treating all or none"
