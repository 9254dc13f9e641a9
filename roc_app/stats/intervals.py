"""Intervals for what a 2x2 table gives, under the table's design.

Each works on whole arrays, with NaN for undefined.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from roc_app.stats import binomial, shares
from roc_app.stats.counts import Counts
from roc_app.stats.design import SampledCounts
from roc_app.stats.inference import Bounds
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

Formula = Callable[[Counts], Any]


class Effect(NamedTuple):
    """How far a statistic moves when one share goes to each end of its interval."""

    share: Share
    at_low: Any
    at_high: Any


def proportion(counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
    return counts.design.share_interval(counts, share, settings)


def proportion_around(rate: Any, counts: SampledCounts, share: Share, settings: Settings) -> Bounds:
    """For a rate that is not the table's share itself, but rests on the same people."""
    size = counts.design.size_for_interval(counts, share, settings)
    return binomial.proportion(rate * size, size, settings)


def square_and_add(formula: Formula, counts: SampledCounts, settings: Settings) -> Bounds:
    """For any function of sensitivity and specificity, after Newcombe (1998).

    Each rate in turn moves to the ends of its interval, and the effects add as squares.
    """
    value = formula(counts)
    return add_effects(value, effects_of_rates(formula, value, counts, settings), counts)


def effects_of_rates(
    formula: Formula, value: Any, counts: SampledCounts, settings: Settings
) -> list[Effect]:
    by_sensitivity = [
        formula(replace(counts, tp=end * counts.positives)) - value
        for end in proportion(counts, shares.sensitivity, settings)
    ]
    by_false_positives = [
        formula(replace(counts, fp=end * counts.negatives)) - value
        for end in proportion(counts, shares.false_positive_rate, settings)
    ]
    return [
        Effect(shares.sensitivity, *by_sensitivity),
        Effect(shares.false_positive_rate, *by_false_positives),
    ]


def effects_of_prevalence(
    formula: Formula, value: Any, counts: SampledCounts, settings: Settings
) -> list[Effect]:
    """The sample's prevalence is itself uncertain, and an assumed one is not."""
    if settings.prevalence is not None:
        return []
    moves = [
        formula(counts.scaled(end / counts.positives, (1 - end) / counts.negatives)) - value
        for end in proportion(counts, shares.prevalence, settings)
    ]
    return [Effect(shares.prevalence, *moves)]


def add_effects(value: Any, effects: Sequence[Effect], counts: SampledCounts) -> Bounds:
    """Correlated shares add cross terms to the squares, after Zou and Donner (2008)."""
    falls = [np.fmin(effect.at_low, effect.at_high) for effect in effects]
    rises = [np.fmax(effect.at_low, effect.at_high) for effect in effects]
    below = sum(fall**2 for fall in falls)
    above = sum(rise**2 for rise in rises)
    if not counts.design.independent:
        directions = [np.sign(effect.at_high - effect.at_low) for effect in effects]
        for i, j in combinations(range(len(effects)), 2):
            correlation = counts.design.correlation(counts, effects[i].share, effects[j].share)
            together = correlation * directions[i] * directions[j]
            # An end that has no limit keeps none.
            below = below + np.where(np.isinf(below), 0, 2 * together * falls[i] * falls[j])
            above = above + np.where(np.isinf(above), 0, 2 * together * rises[i] * rises[j])
    return value - np.sqrt(below), value + np.sqrt(above)


def positive_likelihood_ratio(counts: SampledCounts, settings: Settings) -> Bounds:
    if counts.design.independent:
        return binomial.rate_ratio(
            counts.tp, counts.positives, counts.fp, counts.negatives, settings
        )
    return _ratio(lambda c: (c.tp * c.negatives) / (c.fp * c.positives), counts, settings)


def negative_likelihood_ratio(counts: SampledCounts, settings: Settings) -> Bounds:
    if counts.design.independent:
        return binomial.rate_ratio(
            counts.fn, counts.positives, counts.tn, counts.negatives, settings
        )
    return _ratio(lambda c: (c.fn * c.negatives) / (c.tn * c.positives), counts, settings)


def odds_ratio(counts: SampledCounts, settings: Settings) -> Bounds:
    if counts.design.independent:
        return binomial.odds_ratio(counts, settings)
    return _ratio(lambda c: (c.tp * c.tn) / (c.fp * c.fn), counts, settings)


def _ratio(formula: Formula, counts: SampledCounts, settings: Settings) -> Bounds:
    """Square-and-add on the log scale."""
    log_low, log_high = square_and_add(lambda moved: np.log(formula(moved)), counts, settings)
    # A ratio of 0 or infinity has no log. Both rates then move at once, which errs wide.
    tpr_low, tpr_high = proportion(counts, shares.sensitivity, settings)
    fpr_low, fpr_high = proportion(counts, shares.false_positive_rate, settings)
    at_worst = formula(
        replace(counts, tp=tpr_low * counts.positives, fp=fpr_high * counts.negatives)
    )
    at_best = formula(
        replace(counts, tp=tpr_high * counts.positives, fp=fpr_low * counts.negatives)
    )
    has_log = np.isfinite(np.log(formula(counts)))
    return (
        np.where(has_log, np.exp(log_low), np.minimum(at_worst, at_best)),
        np.where(has_log, np.exp(log_high), np.maximum(at_worst, at_best)),
    )


def post_test(ratio: Any, prevalence: Any) -> Any:
    """The probability after a result with this likelihood ratio."""
    return 1 / (1 + (1 - prevalence) / (prevalence * ratio))
