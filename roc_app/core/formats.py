"""How numbers are written for people to read. docs/words.md states the convention."""

import math
import re
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from roc_app.core.marker import Marker
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import EXACTLY_KNOWN, Estimate, Status
from roc_app.stats.measures import Measure
from roc_app.stats.optimum import round_to
from roc_app.stats.resampling import NO_RESAMPLES

Format = Callable[[float], str]
UNDEFINED = "undefined"
NOBODY = "nobody positive"
# What stands in place of an interval whose resampling has not run.
STATUS_WORDS = {
    Status.DONE: "",
    Status.WAITING: "calculating…",
    Status.ON_REQUEST: "on request",
    Status.STOPPED: "stopped",
    Status.OFF: "",
    Status.REFUSED: NO_RESAMPLES,
}
# An observed score with more digits than this is shortened, as far as its 2x2 table allows.
EXACT_DIGITS = 7
# Any smaller p is written <0.001.
LEAST_P = 0.001


def fixed(value: float, digits: int = 3, everything: float = 1) -> str:
    """With more digits where fewer would pass a near miss off as nothing or as everything."""
    # Exact halves round up, as people and spreadsheets expect.
    value *= 1 + 1e-14
    for places in range(digits, digits + 4):
        rounded = round(value, places)
        is_exact = abs(rounded - value) < 1e-11
        if is_exact or abs(rounded) not in (0, everything):
            text = f"{value:,.{places}f}"
            return true_minus(text) if rounded else text.lstrip("-")
    if rounded:
        return f">{everything - 10**-places:.{places}f}"
    least = f"{10**-places:.{places}f}"
    return f"<{least}" if value > 0 else f">−{least}"


def true_minus(number: str) -> str:
    return number.replace("-", "−")


def as_given(value: float) -> str:
    """A number that the user gave, or one from their data."""
    return true_minus(f"{value:g}")


def whole(value: float) -> str:
    return f"{value:,.0f}"


def of_totals(curve: Curve) -> Format:
    """For its TP, FP and the like. Weights may have any scale, so their sum sets the decimals."""
    if not curve.is_weighted:
        return whole
    decimals = max(0, 3 - math.floor(math.log10(curve.positives + curve.negatives)))
    return lambda total: fixed(total, decimals, math.inf)


def precise(value: float) -> str:
    """For what is often small, such as a standard error. It keeps two significant digits."""
    return fixed(value, _decimals_for(value, significant=2, fewest=3, most=5))


def _decimals_for(value: float, *, significant: int, fewest: int, most: int) -> int:
    # What is left of zero by rounding errors needs no more than zero itself.
    if abs(value) < 1e-11:
        return fewest
    return min(max(significant - 1 - math.floor(math.log10(abs(value))), fewest), most)


def statistic(value: float) -> str:
    """That of a test, such as χ²."""
    return fixed(value, 2, everything=0)


def percent(share: float) -> str:
    return fixed(100 * share, 1, 100) + "%"


def points(gap: float) -> str:
    """A difference of two shares, in percentage points."""
    return fixed(100 * gap, 1, 100)


def short_percent(share: float) -> str:
    """For a number that the user gave."""
    return f"{100 * share:.10g}%"


def ratio(value: float) -> str:
    """Three significant digits, or the whole part where that is longer."""
    return fixed(value, _decimals_for(value, significant=3, fewest=0, most=8), math.inf)


def many_digits(value: float) -> str:
    """For a number that a reader will calculate with."""
    return true_minus(f"{value:.8g}")


def p_value(p: float | None) -> str:
    if p is None:
        return "no test"
    if p < LEAST_P:
        return "<0.001"
    # A fourth digit shows on which side of 0.05 it lies.
    return f"{p:.4f}" if abs(p - 0.05) < 0.0005 else f"{p:.3f}"


def p_phrase(p: float | None) -> str:
    if p is None:
        return "no test available"
    return "p < 0.001" if p < LEAST_P else f"p = {p_value(p)}"


def of_measure(measure: Measure) -> Format:
    if measure.percent:
        return percent
    return ratio if measure.limits[1] > 1 else fixed


def value_of(estimate: Estimate, form: Format = fixed) -> str:
    return UNDEFINED if estimate.value is None else form(estimate.value)


def why_missing(estimate: Estimate) -> str:
    """Why it lacks its value or its interval."""
    return estimate.reason or STATUS_WORDS[estimate.status]


def interval_of(estimate: Estimate, form: Format = fixed) -> str:
    """The interval, or why there is none."""
    if estimate.low is None or estimate.high is None:
        return why_missing(estimate)
    return span(estimate.low, estimate.high, form)


def span(low: float, high: float, form: Format = fixed) -> str:
    """The ends of an interval. The value before it has the percent sign."""
    return f"{form(low).removesuffix('%')} to {form(high).removesuffix('%')}"


def with_interval(estimate: Estimate, form: Format = fixed) -> str:
    """What is known exactly, such as the cost of calling all positive, shows no interval."""
    is_exact = estimate.method == EXACTLY_KNOWN
    interval = "" if is_exact else interval_of(estimate, form)
    return value_of(estimate, form) + (f" ({interval})" if interval else "")


def over_interval(estimate: Estimate, form: Format = fixed) -> str:
    """On two lines, for a narrow column. A dash beside a minus sign would be misread."""
    interval = interval_of(estimate, form)
    if estimate.low is not None and estimate.low >= 0:
        interval = interval.replace(" to ", "–")
    return value_of(estimate, form) + (f"\n({interval})" if interval else "")


def operator(marker: Marker) -> str:
    return "≤" if marker.curve.lower else "≥"


def cutoff_text(marker: Marker, value: float | None) -> str:
    """Typed back in, it gives the same 2x2 table."""
    if value is None:
        return NOBODY
    if developed := marker.development_scale:
        # A cutoff from the development data is written as it was there.
        return developed.labels.get(value) or _as_read(marker, value, marker.scale.text(value))
    return _as_read(marker, value, _shortest_text(marker, value))


def _as_read(marker: Marker, value: float | None, text: str) -> str:
    """A number gets a true minus. A word, such as the grade "+/-", is the user's own."""
    is_number = value not in marker.scale.labels and not marker.scale.form
    return true_minus(text) if is_number else text


def _shortest_text(marker: Marker, value: float) -> str:
    curve, row = marker.curve, marker.curve.row_at(value)
    long = len(Decimal(repr(value)).normalize().as_tuple().digits) > EXACT_DIGITS
    if long and value not in marker.scale.labels and curve.threshold(row) == value:
        towards_laxer = ROUND_CEILING if curve.lower else ROUND_FLOOR
        for digits in range(max(4, Decimal(value).adjusted() + 1), 17):
            shorter = round_to(value, digits, towards_laxer)
            if curve.row_at(shorter) == row:
                return marker.scale.text(shorter)
    return marker.scale.text(value)


def cutoff_in_words(marker: Marker, value: float | None) -> str:
    """For a sentence or a label: with the unit, or with the name of a numeric code."""
    text = cutoff_text(marker, value)
    return text if value is None else with_meaning(marker, value, text)


def with_meaning(marker: Marker, value: float, text: str) -> str:
    scale = marker.development_scale or marker.scale
    text = _as_read(marker, value, text)
    if value in scale.code_names:
        return f"{text} ({scale.code_names[value]})"
    return scale.with_unit(text) if math.isfinite(value) else text


def signed_cutoff(marker: Marker, value: float | None) -> str:
    if value is None:
        return NOBODY
    sign = "=" if is_one_word(marker, value) else operator(marker)
    return f"{sign} {cutoff_in_words(marker, value)}"


def is_one_word(marker: Marker, value: float) -> bool:
    """Whether the cutoff is a yes/no test's word for a positive result."""
    return bool(marker.scale.words) and marker.is_yes_no and value == marker.curve.threshold(1)


def shown_row(marker: Marker, row: int) -> str:
    return _as_read(marker, marker.curve.threshold(row), row_text(marker, row))


def row_text(marker: Marker, row: int) -> str:
    """A row's cutoff as a project, a command or a spreadsheet holds it."""
    value = marker.curve.threshold(row)
    return NOBODY if value is None else _shortest_text(marker, value)


def left_to_right(name: str) -> str:
    """A name in Arabic or Hebrew would pull the sign and the number after it into its own order."""
    return f"\u200e{name}\u200e" if re.search("[\u0590-\u08ff]", name) else name


def elide(text: str, most: int) -> str:
    """Shortened in the middle, as names that are alike tend to differ at their ends."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"
