"""The cutoff that a rule chooses, and how much that choice flatters itself."""

import math
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from tests.outputs.oracle.two_by_two import (
    mcc_in_sample,
    point_values,
    proportion,
    square_and_add,
    transformed,
)
from tests.outputs.oracle.values import MONTE_CARLO, Between, estimate


@dataclass(frozen=True)
class Rule:
    name: str
    # The specificity to reach, or the cost of a miss in false alarms.
    number: float | None = None

    def gain(self, tp, fp, settings):
        """Over using no test. It is negative where the target is missed."""
        sensitivity, false_rate = tp / tp[..., -1:], fp / fp[..., -1:]
        if self.name == "specificity":
            return np.where(1 - false_rate >= self.number, sensitivity, -1)
        if self.name == "cost":
            cost = self.cost(sensitivity, false_rate, settings)
            return np.minimum(cost[..., :1], cost[..., -1:]) - cost
        return sensitivity - false_rate

    def cost(self, sensitivity, false_rate, settings):
        misses = settings.prevalence * (1 - sensitivity)
        return self.number * misses + (1 - settings.prevalence) * false_rate

    def choose(self, tp, fp, settings):
        """The best row. Of equals the most sensitive, and of those the strictest."""
        gain = self.gain(tp, fp, settings)
        is_best = gain > gain.max(-1, keepdims=True) - 1e-12
        return np.argmax(np.where(is_best, tp, -1), axis=-1)


def about_the_choice(sample, rule, settings):
    row = rule.choose(sample.tp, sample.fp, settings)
    chosen = rule.choose(*sample.replicates, settings)
    results = {
        "ties": [sample.cutoff_at(row)],
        "rule_number": rule.number,
        "interval": _interval(sample, rule, row, settings),
        "nearly_as_good": _nearly_as_good(sample, rule, row, settings),
        "corrected": _corrected(sample, row, chosen, settings),
        **_allowing_for_choice(sample, row, settings),
    }
    if rule.name == "cost":
        rates = sample.tp[row] / sample.positives, sample.fp[row] / sample.negatives
        results["expected_cost"] = rule.cost(*rates, settings)
    return results


def _in_order(sample, strict, lax):
    return {"low": strict, "high": lax} if sample.lower else {"low": lax, "high": strict}


def _interval(sample, rule, best, settings):
    """The outermost cutoffs that are not rejected, tried one by one. None is an open end."""
    rows = range(len(sample.tp))
    if rule.name == "specificity":
        exact = replace(settings, proportion_interval="exact")
        limits = [proportion(sample.negatives - fp, sample.negatives, exact) for fp in sample.fp]
        strict = max([0, *(row for row in rows if limits[row]["low"] >= rule.number)])
        lax = max(row for row in rows if limits[row]["high"] >= rule.number)
        flagged = sample.tp + sample.fp
        kept = [best, strict, lax + 1 if flagged[lax + 1] - flagged[lax] == 1 else lax]
    else:
        kept = [row for row in rows if _may_be_best(sample, rule, best, row, settings)]
    strict = sample.cutoff_at(min(kept)) if min(kept) else None
    lax = sample.cutoff_at(max(kept)) if max(kept) < rows[-1] else None
    return _in_order(sample, strict, lax)


def _may_be_best(sample, rule, best, row, settings):
    """J and cost both weigh the share of each class that lies between the two cutoffs."""
    way = 1 if row > best else -1
    worth = rule.number * settings.prevalence / (1 - settings.prevalence) if rule.number else 1
    lead, effects = 0, []
    for flagged, weight in ((sample.tp, way * worth), (sample.fp, -way)):
        between, people = abs(flagged[row] - flagged[best]), flagged[-1]
        # A Poisson mean's score limits solve (mean − between)² = z² mean.
        limits = np.roots([1, -2 * between - settings.z**2, between**2])
        lead += weight * between / people
        shares = limits / (people + limits - between)
        effects.append(max(weight * (shares - between / people)))
    return lead + math.hypot(*effects) >= -1e-10


def _spanning(value, *intervals):
    return estimate(value, min(i["low"] for i in intervals), max(i["high"] for i in intervals))


def _allowing_for_choice(sample, row, settings):
    rates = [
        _spanning(right / total, *(proportion(right - more, total, settings) for more in (0, 1)))
        for right, total in (
            (sample.tp[row], sample.positives),
            (sample.negatives - sample.fp[row], sample.negatives),
        )
    ]
    youden = square_and_add(lambda sensitivity, specificity: sensitivity + specificity - 1, *rates)
    return {"youden": youden, "balanced_accuracy": transformed(youden, lambda j: (j + 1) / 2)}


def _nearly_as_good(sample, rule, row, settings):
    gain = rule.gain(sample.tp, sample.fp, settings)
    first = last = row
    while gain[first - 1] >= 0.95 * gain[row]:
        first -= 1
    while gain[last + 1] >= 0.95 * gain[row]:
        last += 1
    span = _in_order(sample, sample.cutoff_at(first), sample.cutoff_at(last))
    best, good_tables = (
        sample.cutoffs[row],
        list(map(sample.cells, sample.cutoffs[first : last + 1])),
    )
    if best in sample.words:
        return span | {"round": None}
    candidates = []
    for digits in range(1, 8):
        scale = 10.0 ** (digits - 1 - math.floor(math.log10(best)))
        near = [math.floor(best * scale) / scale, math.ceil(best * scale) / scale]
        candidates += sorted(near, key=lambda number: abs(number - best))
    return span | {"round": next(n for n in candidates if sample.cells(n) in good_tables)}


def _corrected(sample, row, chosen, settings):
    """Apparent − 0.632 × (the rate in the people drawn − the rate in those not drawn)."""
    is_right, results, ranges = sample.flags == sample.ill, {}, []
    for name, side in (("sensitivity", sample.ill), ("specificity", ~sample.ill)):
        people, draws, right = side.sum(), sample.draws[:, side], is_right[chosen][:, side]
        in_bag = (draws * right).sum(1) / people
        undrawn = draws == 0
        out_of_bag = (undrawn * right).sum() / undrawn.sum()
        # What each replicate adds to that ratio, for its Monte Carlo error.
        each_out_of_bag = (undrawn * (right - out_of_bag)).sum(1) / undrawn.sum(1).mean()
        rate = is_right[row, side].mean() - 0.632 * (in_bag.mean() - out_of_bag)
        reach = 0.632 * MONTE_CARLO * np.std(in_bag - each_out_of_bag)
        ranges.append(np.clip([rate - reach, rate + reach], 0, 1))
        reach = MONTE_CARLO * np.std(each_out_of_bag)
        results[f"out_of_bag_{name}"] = Between(out_of_bag - reach, out_of_bag + reach)
    corners = [_corrected_measures(sample, row, *rates, settings) for rates in product(*ranges)]
    for key, first in corners[0].items():
        found = [[corner[key][part] for corner in corners] for part in first]
        results[key] = estimate(
            *(None if None in each else Between(min(each), max(each)) for each in found)
        )
    return results


@np.errstate(divide="ignore")
def _corrected_measures(sample, row, sensitivity, specificity, settings):
    ill, well = sample.positives, sample.negatives
    observed = np.array([sample.tp[row], sample.fp[row]])
    on_cutoff = observed - [sample.tp[row - 1], sample.fp[row - 1]]
    corrected = (sensitivity * ill, (1 - specificity) * well)
    lone_as_half = observed - (observed == 1) / 2 + ([ill, well] - observed == 1) / 2
    tables = (corrected, observed, observed - on_cutoff / on_cutoff.sum() / 2, lone_as_half)

    def share(hits_and_total):
        each = [proportion(*hits_and_total(tp, fp), settings) for tp, fp in tables]
        return _spanning(each[0]["value"], *each)

    rates = share(lambda tp, fp: (tp, ill)), share(lambda tp, fp: (well - fp, well))
    prevalence = settings.prevalence or ill / (ill + well)

    def from_rates(key):
        return square_and_add(lambda *moved: point_values(*moved, prevalence)[key], *rates)

    def ratio(formula):
        return transformed(
            square_and_add(lambda *moved: np.log(formula(*np.array(moved))), *rates), math.exp
        )

    results = {
        key: from_rates(key)
        for key in point_values(0.5, 0.5, prevalence)
        if key not in ("lr_positive", "lr_negative", "odds_ratio")
    }
    results["lr_positive"] = ratio(lambda found, cleared: found / (1 - cleared))
    results["lr_negative"] = ratio(lambda found, cleared: (1 - found) / cleared)
    results["odds_ratio"] = ratio(
        lambda found, cleared: found * cleared / (1 - found) / (1 - cleared)
    )
    if observed[0] == ill:
        results["odds_ratio"] = estimate(None)
    if settings.prevalence:
        odds = prevalence / (1 - prevalence)
        results["ppv"] = transformed(results["lr_positive"], lambda lr: 1 - 1 / (1 + odds * lr))
        results["npv"] = transformed(results["lr_negative"], lambda lr: 1 / (1 + odds * lr))
        return results
    return results | {
        "mcc": mcc_in_sample(*rates, ill, well, settings),
        "ppv": share(lambda tp, fp: (tp, tp + fp)),
        "npv": share(lambda tp, fp: (well - fp, ill + well - tp - fp)),
        "accuracy": share(lambda tp, fp: (tp + well - fp, ill + well)),
        "flagged": share(lambda tp, fp: (tp + fp, ill + well)),
        "f1": transformed(share(lambda tp, fp: (tp, ill + fp)), lambda part: 2 * part / (1 + part)),
    }
