"""Decision curve analysis, after Vickers and Elkin (2006)."""

from typing import Any

from roc_app.stats import intervals, shares
from roc_app.stats.counts import Counts
from roc_app.stats.design import SampledCounts
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings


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
        return Estimate(None, reason="it needs a threshold from 0 to under 1")

    def formula(table: Counts) -> Any:
        return net_benefits(table, threshold, settings.prevalence)

    value = formula(counts)
    effects = intervals.effects_of_rates(formula, value, counts, settings)
    if settings.prevalence is None:
        # The sample's prevalence is itself uncertain.
        by_prevalence = [
            formula(counts.scaled(end / counts.positives, (1 - end) / counts.negatives)) - value
            for end in intervals.proportion(counts, shares.prevalence, settings)
        ]
        effects.append(intervals.Effect(shares.prevalence, *by_prevalence))
    low, high = intervals.add_effects(value, effects, counts)
    return Estimate.of(value, low, high, reason=counts.design.why_no_interval)
