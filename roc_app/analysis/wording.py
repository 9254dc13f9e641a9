"""Results in plain sentences, in the user's own column and level names."""

from typing import NamedTuple

import numpy as np

from roc_app.analysis import formats
from roc_app.analysis.analysis import Analysis
from roc_app.analysis.cohort import NEGATIVE, POSITIVE, Cohort
from roc_app.analysis.findings import Findings
from roc_app.analysis.formats import cutoff_text, percent, short_percent
from roc_app.analysis.marker import Marker
from roc_app.analysis.spec import Fixed, Holdout
from roc_app.data.words import count_of
from roc_app.stats.areas import Span
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.measures import MEASURES
from roc_app.stats.optimum import NEARLY
from roc_app.stats.rules import CELLS, Goal
from roc_app.stats.settings import Settings
from roc_app.stats.zones import Zone

RARE = 0.1
CELL_NAMES = {
    "tp": "True positives",
    "fp": "False positives",
    "fn": "False negatives",
    "tn": "True negatives",
}


def positive_class(cohort: Cohort) -> str:
    return (
        f"{formats.left_to_right(cohort.outcome)} = {formats.left_to_right(cohort.positive_name)}"
    )


def condition(marker: Marker, value: float | None) -> str:
    name = formats.left_to_right(marker.name)
    return f"{name}{':' * (value is None)} {formats.signed_cutoff(marker, value)}"


def rule_in_words(marker: Marker, value: float | None) -> str:
    if value is None:
        return f"Nobody is classed as {positive_class(marker.cohort)}"
    return f"{positive_class(marker.cohort)} when {condition(marker, value)}"


def which_data(analysis: Analysis) -> str:
    """A sentence to stand before figures, where there are two sets of data."""
    if analysis.on_validation:
        return f"Validation data: {validation_source(analysis)}."
    return "Development data." if analysis.validation else ""


def class_counts(marker: Marker) -> str:
    cohort, curve = marker.cohort, marker.curve
    return (
        f"Positive: {positive_class(cohort)} (n = {curve.positives:,}); "
        f"negative: {cohort.negative_name} (n = {curve.negatives:,})"
    )


def interval_name(settings: Settings) -> str:
    return f"{short_percent(settings.level)} CI"


def what_if(marker: Marker) -> str:
    if (prevalence := marker.result.settings.prevalence) is None:
        return ""
    return (
        "Predictive values, accuracy and all else that depends on it assume a prevalence of "
        f"{short_percent(prevalence)}; the sample’s is {percent(marker.curve.prevalence)}."
    )


def span_in_words(span: Span) -> str:
    return f"{span.axis} {short_percent(span.low)[:-1]} to {short_percent(span.high)}"


def goal_in_words(goal: Goal, settings: Settings) -> str:
    number = float(goal.exact_number)
    text = goal.rule.wording.format(short_percent(number) if goal.rule.reached else f"{number:.4g}")
    return text + (f" by the lower end of its {interval_name(settings)}" if goal.confident else "")


def in_data(analysis: Analysis) -> str:
    """Ends a title where there are two sets of data."""
    return f", in the {analysis.data_name} data" if analysis.data_name else ""


def origin(analysis: Analysis, index: int) -> str:
    """How the cutoff came about, in a few words."""
    choice, cutoff = analysis.spec.scores[index].cutoff, analysis.in_development.cutoffs[index]
    if analysis.has_no_cutoff(index):
        return "a yes/no test, with no cutoff to choose"
    if isinstance(choice, Fixed):
        picked = " in the development data" if analysis.validation else ", exploratory"
        return f"picked by hand{picked}" if choice.by_hand else "fixed beforehand"
    data = "the development data" if analysis.validation else "these data"
    text = f"chosen from {data} for {goal_in_words(choice, analysis.spec.settings)}"
    if cutoff.target_met is False:
        text += "; target not met"
    if cutoff.optimum and cutoff.optimum.rounded is not None:
        text += ", then rounded"
    return text


def how_chosen(analysis: Analysis, index: int) -> str:
    analysis = analysis.in_development
    cutoff, text = analysis.cutoffs[index], origin(analysis, index)
    if cutoff.target_met is False:
        return unmet_target(analysis, index)
    sentences = [f"{text[0].upper()}{text[1:]}."]
    if cutoff.optimum:
        if (ties := int(np.count_nonzero(cutoff.optimum.rows))) > 1:
            sentences.append(f"It is the most sensitive of {ties:,} tied cutoffs.")
        if cutoff.optimum.goal.key == "youden":
            sentences.append(_youdens_trade(analysis.markers[index].result.prevalence))
    return " ".join(sentences)


def _youdens_trade(prevalence: float) -> str:
    """It weighs the two rates alike, so an error in the rarer class counts for more."""
    odds = (1 - prevalence) / prevalence
    times = max(odds, 1 / odds)
    number = f"{times:,.0f}" if times >= 10 else f"{times:.2g}"
    if number == "1":
        trade = "a miss like a false alarm"
    elif odds > 1:
        trade = f"a miss like {number} false alarms"
    else:
        trade = f"a false alarm like {number} misses"
    return f"At a prevalence of {percent(prevalence)}, that rule weighs {trade}."


def unmet_target(analysis: Analysis, index: int) -> str:
    analysis = analysis.in_development
    marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
    if cutoff.optimum is None or cutoff.target_met is not False:
        return ""
    goal = cutoff.optimum.goal
    estimate, name = cutoff.estimate(goal.key), MEASURES[goal.key].heading
    best = estimate.low if goal.confident else estimate.value
    what = f"{name} with confidence" if goal.confident else name
    reach = (
        ""
        if best is None
        else f" The best{' lower limit' * goal.confident} is {percent(best)}, at the cutoff shown."
    )
    return (
        f"Target not met: no cutoff of “{marker.name}” reaches {short_percent(goal.number)} "
        f"{what}{in_data(analysis)}.{reach}"
    )


class _Crowd(NamedTuple):
    """What a cutoff gives in a round number of people."""

    people: int
    ill: int
    found: int
    false_alarms: int


def _crowd(marker: Marker, cutoff: Cutoff) -> _Crowd:
    prevalence = marker.result.prevalence
    # A rare outcome needs a larger crowd to show any cases.
    people = next(
        (n for n in (1000, 10_000, 100_000) if n * min(prevalence, 1 - prevalence) >= 5), 10**6
    )
    ill = round(people * prevalence)
    found = round(ill * cutoff.tp / marker.curve.positives)
    return _Crowd(people, ill, found, round((people - ill) * cutoff.fp / marker.curve.negatives))


def per_thousand(marker: Marker, cutoff: Cutoff) -> str:
    people, ill, found, alarms = _crowd(marker, cutoff)
    return (
        f"Of {people:,} people tested, {ill:,} have {positive_class(marker.cohort)}: {found:,} "
        f"{'is' if found == 1 else 'are'} found and {ill - found:,} missed, with "
        f"{count_of(alarms, 'false alarm')}."
    )


def habitual_cutoff(marker: Marker, cutoff: Cutoff) -> str:
    if marker.certainty is None or cutoff.value == marker.certainty / 2:
        return ""
    usual = marker.result.cutoff(marker.certainty / 2)
    people, ill, found, alarms = _crowd(marker, usual)
    return (
        f"In the same {people:,}, the habitual cutoff of {cutoff_text(marker, usual.value)} would "
        f"find {found:,} of the {ill:,}, with {count_of(alarms, 'false alarm')}."
    )


def rare_outcome(marker: Marker, cutoff: Cutoff) -> str:
    prevalence, ppv = marker.result.prevalence, cutoff.estimate("ppv").value
    if prevalence >= RARE or ppv is None:
        return ""
    return (
        f"The outcome is rare ({percent(prevalence)}), so look at precision, not accuracy: "
        f"{percent(ppv, 0)} of flags are right."
    )


def expected_cost(analysis: Analysis, index: int) -> str:
    if (goal := analysis.spec.costs_for(index)) is None:
        return ""
    cutoff = analysis.cutoffs[index]
    counts = cutoff.curve.counts(cutoff.row)
    cost = formats.ratio(float(goal.expected_cost(counts, cutoff.settings.prevalence)))
    unit = ", ".join(f"{c.upper()} {v:g}" for c, v in zip(CELLS, goal.costs, strict=True) if v)
    return f"Expected cost per person: {cost} (costs: {unit})."


def row_range(marker: Marker, strict: int, lax: int, also: float | None = None) -> str:
    """`also` is a number that flags the same people as one of these rows."""
    ends = {marker.curve.threshold(row) for row in (strict, lax)}
    values = sorted(value for value in (*ends, also) if value is not None)
    texts = [cutoff_text(marker, value) for value in (*values[:1], *values[-1:])]
    if None in ends:
        texts = (
            [formats.NOBODY, *texts[-1:]] if marker.curve.lower else [*texts[:1], formats.NOBODY]
        )
    return " to ".join(dict.fromkeys(texts))


def cutoff_interval(findings: Findings, index: int) -> str:
    if (corrected := findings.corrected(index)) is None:
        return ""
    span = row_range(
        findings.analysis.markers[index], corrected.strictest_row, corrected.laxest_row
    )
    return f"{interval_name(findings.settings)} of the cutoff: {span}."


def nearly_as_good(findings: Findings, index: int) -> tuple[str, str | None]:
    """A sentence, and a round cutoff within the range if there is a rounder one."""
    marker, value = findings.analysis.markers[index], findings.analysis.cutoffs[index].value
    rows = findings.nearly_as_good(index)
    if rows is None or value is None:
        return "", None
    number = findings.round_cutoff(index)
    rounder = None if number in (None, value) else cutoff_text(marker, number)
    within = f"Within {short_percent(1 - NEARLY)} of the best: {row_range(marker, *rows, number)}."
    return within if rows[0] < rows[1] else "", rounder


def zone_names(zones: list[Zone]) -> list[str]:
    return ["Rule in", "Grey zone", "Rule out"] if len(zones) == 3 else [""] * len(zones)


def zone_range(marker: Marker, zone: Zone) -> str:
    inside, outside = ("≤", ">") if marker.curve.lower else ("≥", "<")
    edges = ((inside, zone.laxest), (outside, zone.beyond))
    return " and ".join(f"{sign} {cutoff_text(marker, v)}" for sign, v in edges if v is not None)


def validation_source(analysis: Analysis) -> str:
    source = analysis.spec.validation
    if isinstance(source, Holdout):
        return f"the rows where {source.column} = {source.level}"
    if (table := analysis.second_table) is None:
        return ""
    sheet = f"the sheet “{table.found.sheet}” of " * (
        len(table.sheets) > 1 or bool(table.options.sheet)
    )
    return f"{sheet}the file “{table.name}”"


def accounting(marker: Marker) -> list[str]:
    """A line for each reason that rows are left out, with the classes where they are known."""
    cohort = marker.cohort
    totals: dict[str, dict[int, int]] = {}
    for group in marker.left_out:
        sides = totals.setdefault(f"{group.reason} in “{group.column}”", {})
        sides[group.side] = len(group.rows)
    for row in cohort.table.set_aside:
        sides = totals.setdefault(row.reason, {-1: 0})
        sides[-1] += 1
    names = {POSITIVE: "positive", NEGATIVE: "negative"}
    lines = []
    for reason, sides in totals.items():
        classes = ", ".join(
            f"{count:,} {names[side]}" for side, count in sides.items() if side in names
        )
        lines.append(
            f"{count_of(sum(sides.values()), 'row')}: {reason}" + f" ({classes})" * bool(classes)
        )
    return lines
