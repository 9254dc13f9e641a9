"""The turns of phrase in which the Results of a paper state, list and sum up estimates."""

from collections.abc import Callable, Iterable, Mapping

from roc_app.core import formats
from roc_app.core.analysis import Analysis
from roc_app.core.marker import Marker
from roc_app.core.tables import Number
from roc_app.core.wording import MOST_NAMED, capital, in_text
from roc_app.data.words import in_a_row
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings


def sentence(analysis: Analysis, clause: str) -> str:
    """It says which data it is of, so it can open a paragraph."""
    return f"{capital(_in_data(analysis) + clause)}."


def _in_data(analysis: Analysis) -> str:
    return f"In the {analysis.data_name} data, " if analysis.data_name else ""


def joined(analysis: Analysis, sentences: Iterable[str]) -> str:
    """As a paragraph, which says only once which data it is of."""
    opening, parts = _in_data(analysis), list[str]()
    for text in filter(None, sentences):
        is_said = opening and any(part.startswith(opening) for part in parts)
        parts.append(capital(text.removeprefix(opening)) if is_said else text)
    return " ".join(parts)


def paragraph(analysis: Analysis, sentences: Iterable[str]) -> list[str]:
    """For a first page. It is empty where there is nothing to say."""
    text = joined(analysis, sentences)
    return [text] if text else []


def stated(numbers: Mapping[str, Number], settings: Settings) -> str:
    """By what a sentence calls each: "the slope was 1.1 (…) and the intercept 0.2 (…)"."""
    parts: list[str] = []
    for name, number in numbers.items():
        if number.estimate.value is not None:
            subject = name if parts else f"{name} was"
            parts.append(f"{subject} {in_text(number.estimate, settings, number.form)}")
    return in_a_row(parts)


def across(numbers: Mapping[str, Number], settings: Settings, most: int = MOST_NAMED) -> str:
    """By where each holds, such as "for age": "was … for age and … for CRP", or their range."""
    known = {where: n for where, n in numbers.items() if n.estimate.value is not None}
    texts = {
        where: f"{in_text(number.estimate, settings, number.form)} {where}"
        for where, number in known.items()
    }
    if not texts:
        return "could not be estimated"
    if len(texts) <= most:
        return f"was {in_a_row(list(texts.values()))}"
    lowest, *_, highest = sorted(known, key=lambda where: float(known[where].estimate))
    return f"ranged from {texts[lowest]} to {texts[highest]}"


def with_p(
    difference: Estimate,
    p: float | None,
    settings: Settings,
    form: formats.Format = formats.fixed,
    *,
    is_adjusted: bool = False,
) -> str:
    """Such as "0.09 (95% CI 0.06 to 0.12; p = 0.002)"."""
    text = in_text(difference, settings, form)
    if p is None:
        return text
    test = f"Holm-adjusted {formats.p_phrase(p)}" if is_adjusted else formats.p_phrase(p)
    return f"{text.removesuffix(')')}; {test})" if text.endswith(")") else f"{text} ({test})"


def for_score(marker: Marker) -> str:
    return f"for {formats.left_to_right(marker.name)}"


def once_for_all(analysis: Analysis, clause: Callable[[Marker], str]) -> list[str]:
    """One sentence where it is the same for every score, and else one for each."""
    markers = list(analysis.markers)
    if len(set(map(clause, markers))) == 1:
        return [sentence(analysis, clause(markers[0]))]
    if len(markers) <= MOST_NAMED:
        return [sentence(analysis, f"{for_score(m)}, {clause(m)}") for m in markers]
    fewest, *_, most = sorted(markers, key=lambda marker: marker.used)
    return [
        sentence(analysis, f"{for_score(marker)}, which had the {extreme} data, {clause(marker)}")
        for marker, extreme in ((most, "most"), (fewest, "least"))
    ]


def rejections(p_values: list[float | None], things: str, settings: Settings) -> str:
    """Such as "3 of the 10 pairs tested (p < 0.05)"."""
    alpha = round(1 - settings.level, 10)
    tested = [p for p in p_values if p is not None]
    rejected = sum(p < alpha for p in tested)
    return f"{rejected or 'none'} of the {len(tested):,} {things} tested (p < {alpha:g})"
