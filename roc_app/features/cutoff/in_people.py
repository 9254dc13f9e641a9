"""What a cutoff gives, counted in a round number of people."""

from collections.abc import Callable
from typing import NamedTuple

from roc_app.core.cohort import READING, Cohort
from roc_app.core.formats import cutoff_in_words, percent
from roc_app.core.marker import Marker
from roc_app.core.wording import CLUSTER, class_names, cluster_noun
from roc_app.data.words import ROW, Noun, count_of
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.stats.counts import Counts
from roc_app.stats.cutoff import Cutoff

RARE = 0.1


class _Crowd(NamedTuple):
    people: int
    ill: int
    found: int
    false_positives: int


def _crowd(counts: Counts, prevalence: float) -> _Crowd:
    people = 1000
    # A rare outcome needs a larger crowd to show any cases.
    while people * min(prevalence, 1 - prevalence) < 5 and people < 1_000_000:
        people *= 10
    ill = round(people * prevalence)
    found = round(ill * counts.tp / counts.positives)
    return _Crowd(people, ill, found, round((people - ill) * counts.fp / counts.negatives))


def per_thousand(choice: CutoffChoice) -> str:
    marker, counts = choice.marker, choice.counts_to_expect()
    cohort = marker.cohort
    text = of_those_tested(
        counts,
        marker.result.prevalence,
        cohort.person_noun,
        class_names(cohort).are_positive,
        _tested(cohort),
    )
    if choice.analysis.is_picked(marker) and not choice.corrected():
        return f"{text} That is apparent, and so optimistic."
    return text


def _tested(cohort: Cohort) -> str:
    """Follows "Of 1,000 eyes". Where a patient has several, nobody may take them for patients."""
    words = [] if cohort.person_noun in (ROW, READING) else ["tested"]
    if not cohort.is_of_readings and (cluster := cluster_noun(cohort)) != CLUSTER:
        words.append(f"(not {cluster.many})")
    return " ".join(words)


def of_those_tested(
    counts: Counts,
    prevalence: float,
    noun: Noun,
    are_positive: Callable[[int], str],
    tested: str = "tested",
) -> str:
    people, ill, found, alarms = _crowd(counts, prevalence)
    crowd = f"{noun.counted(people)} {tested}".strip()
    return (
        f"Of {crowd}, {ill:,} {are_positive(ill)}: "
        f"{found:,} {'is' if found == 1 else 'are'} found and {ill - found:,} missed, with "
        f"{count_of(alarms, 'false positive')}."
    )


def habitual_cutoff(marker: Marker, cutoff: Cutoff) -> str:
    """To follow `per_thousand`."""
    half = (marker.risk_maximum or 1) / 2
    if not marker.is_known_risk or cutoff.value == half:
        return ""
    usual = marker.result.cutoff(half)
    people, ill, found, alarms = _crowd(marker.curve.counts(usual.row), marker.result.prevalence)
    return (
        f"In the same {people:,}, the habitual cutoff of {cutoff_in_words(marker, usual.value)} "
        f"would find {found:,} of the {ill:,}, with {count_of(alarms, 'false positive')}."
    )


def rare_outcome(choice: CutoffChoice) -> str:
    prevalence = choice.marker.result.prevalence
    corrected = choice.corrected()
    ppv = (corrected or choice.cutoff).estimate("ppv").value
    if prevalence >= RARE or ppv is None:
        return ""
    remark = ", corrected for optimism" if corrected else ""
    return (
        f"The outcome is rare ({percent(prevalence)}), so look at the {choice.findings.terms.ppv}, "
        f"not the accuracy: {percent(ppv)} of positive results are right{remark}."
    )
