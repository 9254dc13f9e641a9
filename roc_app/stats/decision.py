"""What a decision is worth for each person: its net benefit (Vickers and Elkin 2006), or cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats import intervals, sandwich, shares
from roc_app.stats.counts import Counts, as_typed
from roc_app.stats.curve import Curve
from roc_app.stats.design import Cells, Design, SampledCounts
from roc_app.stats.estimate import EXACTLY_KNOWN, Estimate
from roc_app.stats.inference import Bounds, critical_value, two_sided_p
from roc_app.stats.intervals import Effect, Formula
from roc_app.stats.paired import NO_SHARED_CLASS, Paired
from roc_app.stats.settings import Settings

# The sensitivity and specificity of the two policies that need no score.
FLAG_ALL = (Estimate(1, 1, 1), Estimate(0, 0, 0))
FLAG_NONE = (Estimate(0, 0, 0), Estimate(1, 1, 1))
NO_THRESHOLD = "it needs a threshold from 0 to under 1"


def net_benefits(counts: Counts, threshold: Any, prevalence: float | None) -> Any:
    """True positives per person, less false positives weighed by the threshold's odds."""
    counts = counts.at_prevalence(prevalence)
    return (counts.tp - counts.fp * threshold / (1 - threshold)) / counts.total


def interventions_avoided(counts: Counts, threshold: Any, prevalence: float | None) -> Any:
    """Net of the cases missed, per person, compared with treating everyone."""
    counts = counts.at_prevalence(prevalence)
    return (counts.tn - counts.fn * (1 - threshold) / threshold) / counts.total


def net_benefit(counts: SampledCounts, threshold: float | None, settings: Settings) -> Estimate:
    if threshold is None or not 0 <= threshold < 1:
        return Estimate(None, reason=NO_THRESHOLD)
    return per_person(lambda table: net_benefits(table, threshold, None), counts, settings)


def per_person(formula: Formula, counts: SampledCounts, settings: Settings) -> Estimate:
    """For a formula that is a mean over everyone. It is taken at any assumed prevalence."""
    value = formula(counts.at_prevalence(settings.prevalence))
    low, high = per_person_bounds(formula, counts, settings)
    return Estimate.of(value, low, high, reason=counts.design.why_no_interval)


def per_person_bounds(formula: Formula, counts: SampledCounts, settings: Settings) -> Bounds:
    def assumed(table: Counts) -> Any:
        return formula(table.at_prevalence(settings.prevalence))

    value = assumed(counts)
    effects = intervals.effects_of_rates(assumed, value, counts, settings)
    effects += intervals.effects_of_prevalence(assumed, value, counts, settings)
    return intervals.add_effects(value, effects, counts)


def per_person_at_rates(
    formula: Formula,
    counts: SampledCounts,
    sensitivity: Estimate,
    specificity: Estimate,
    settings: Settings,
) -> Estimate:
    """As `per_person`, with other rates in place of the table's, such as the corrected ones."""
    if sensitivity.value is None or specificity.value is None:
        return Estimate(None, reason=sensitivity.reason or specificity.reason)
    # Each rate, then the ends of its interval, with NaN for a missing one.
    found = np.array([sensitivity.value, sensitivity.low, sensitivity.high], dtype=float)
    cleared = np.array([specificity.value, specificity.low, specificity.high], dtype=float)
    tp, fp = found * counts.positives, (1 - cleared) * counts.negatives
    table = replace(counts, tp=tp[0], fp=fp[0])

    def assumed(moved: Counts) -> Any:
        return formula(moved.at_prevalence(settings.prevalence))

    value = assumed(table)
    effects = [
        Effect(shares.sensitivity, *(assumed(replace(table, tp=tp[1:])) - value)),
        Effect(shares.specificity, *(assumed(replace(table, fp=fp[1:])) - value)),
        *intervals.effects_of_prevalence(assumed, value, table, settings),
    ]
    low, high = intervals.add_effects(value, effects, counts)
    method = EXACTLY_KNOWN if low == high else ""
    return Estimate.of(value, low, high, reason=counts.design.why_no_interval, method=method)


@lru_cache
def as_score(threshold: float, risk_maximum: float) -> float:
    """In a score's own units. In floats, 0.07 × 100 would lie above a risk of 7%."""
    return float(as_typed(threshold) * as_typed(risk_maximum))


@dataclass(frozen=True)
class AtThreshold:
    """Treating those whose risk is at least the threshold. Each result is per person."""

    threshold: float
    net_benefit: Estimate
    treat_all: Estimate
    interventions_avoided: Estimate

    @property
    def over_treat_all(self) -> Estimate:
        """Each intervention that is avoided is worth the threshold's odds."""
        return self.interventions_avoided.times(self.threshold / (1 - self.threshold))


def at_threshold(
    threshold: float, curve: Curve, risk_maximum: float, settings: Settings
) -> AtThreshold:
    counts = curve.counts(curve.row_at(as_score(threshold, risk_maximum)))
    return of_counts(counts, threshold, settings)


def of_counts(counts: SampledCounts, threshold: float, settings: Settings) -> AtThreshold:
    benefit = partial(net_benefits, threshold=threshold, prevalence=None)
    avoided = partial(interventions_avoided, threshold=threshold, prevalence=None)
    return AtThreshold(
        threshold,
        per_person(benefit, counts, settings),
        per_person_at_rates(benefit, counts, *FLAG_ALL, settings),
        per_person(avoided, counts, settings),
    )


def net_benefit_difference(
    paired: Paired, a: int, b: int, threshold: float, risk_maxima: Sequence[float] = (1, 1)
) -> Estimate:
    """The net benefit of the risk a less that of b, on the rows that have both.

    `risk_maxima` are their values for a sure event: 1, or 100 for percent.
    """
    if not 0 <= threshold < 1:
        return Estimate(None, reason=NO_THRESHOLD)
    shared, settings = paired.shared_rows((a, b)), paired.settings
    design, positive = paired.design.take(shared), paired.positive[shared]
    classes = [design.counted_among(positive), design.counted_among(~positive)]
    if not all(members.any() for members in classes):
        return Estimate(None, reason=NO_SHARED_CLASS)
    treated_by_a, treated_by_b = (
        paired.scores[index][shared] >= as_score(threshold, maximum)
        for index, maximum in zip((a, b), risk_maxima, strict=True)
    )
    # What treating each person is worth.
    worth = np.where(positive, 1, -threshold / (1 - threshold))
    if settings.prevalence is None:
        groups = [classes[0] | classes[1]]
    else:
        groups = classes
        worth *= np.where(positive, settings.prevalence, 1 - settings.prevalence)
    gains = worth * treated_by_a - worth * treated_by_b
    gap, variance = sum_of_means([Mean.of(gains, group, design) for group in groups], design)
    # A small sample often has nobody on whom the two disagree. As in Agresti and Min (2005),
    # the variance counts one more such person in each class.
    for members, group in zip(classes, (groups[0], groups[-1]), strict=True):
        variance += (worth[members.argmax()] * _share_of_one(members, group, design)) ** 2
    if math.isnan(variance):
        return Estimate(gap, reason=design.why_no_interval)
    se, df = math.sqrt(variance), design.degrees_of_freedom
    reach = critical_value(settings, df) * se
    return Estimate.of(gap, gap - reach, gap + reach, se, two_sided_p(gap / se, df))


class Mean(NamedTuple):
    """Of the values of one group of rows."""

    group: Cells
    value: float
    deviations: Floats

    @classmethod
    def of(cls, values: Floats, members: Bools, design: Design) -> "Mean":
        group, values = design.cells(members), values.compress(members)
        value = float((values * group.totals).sum() / group.totals.sum())
        return cls(group, value, values - value)


def sum_of_means(means: Sequence[Mean], design: Design) -> tuple[float, float]:
    """With its variance."""
    groups, deviations = [mean.group for mean in means], [mean.deviations[None] for mean in means]
    variance = sandwich.of_means(design, groups, deviations).corrected[0, 0]
    return sum(mean.value for mean in means), float(variance)


def _share_of_one(members: Bools, group: Bools, design: Design) -> float:
    """The share of the group's weight that an average one of these members has."""
    weight_of_one = design.cells(members).totals.sum() / design.observations(members)
    return float(weight_of_one / design.cells(group).totals.sum())
