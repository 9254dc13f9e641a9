"""The cutoff that a rule chooses, and how much that choice flatters itself."""

import math
from dataclasses import dataclass

import numpy as np

from tests.outputs.oracle.two_by_two import proportion
from tests.outputs.oracle.values import MONTE_CARLO, AnyOf, Between, estimate, percentile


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

    def end_of_interval(share):
        rows = percentile(chosen, share)
        return AnyOf([sample.cutoff_at(row) for row in range(rows.low, rows.high + 1)])

    strict, lax = end_of_interval(settings.tail), end_of_interval(1 - settings.tail)
    results = {
        "ties": [sample.cutoff_at(row)],
        "rule_number": rule.number,
        "interval": _in_order(sample, strict, lax),
        "nearly_as_good": _nearly_as_good(sample, rule, row, settings),
        "corrected": _corrected(sample, row, chosen, settings),
    }
    if rule.name == "cost":
        rates = sample.tp[row] / sample.positives, sample.fp[row] / sample.negatives
        results["expected_cost"] = rule.cost(*rates, settings)
    return results


def _in_order(sample, strict, lax):
    return {"low": strict, "high": lax} if sample.lower else {"low": lax, "high": strict}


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
    is_right, results = sample.flags == sample.ill, {}
    for name, side in (("sensitivity", sample.ill), ("specificity", ~sample.ill)):
        people, draws, right = side.sum(), sample.draws[:, side], is_right[chosen][:, side]
        in_bag = (draws * right).sum(1) / people
        undrawn = draws == 0
        out_of_bag = (undrawn * right).sum() / undrawn.sum()
        # What each replicate adds to that ratio, for its Monte Carlo error.
        each_out_of_bag = (undrawn * (right - out_of_bag)).sum(1) / undrawn.sum(1).mean()
        rate = is_right[row, side].mean() - 0.632 * (in_bag.mean() - out_of_bag)
        reach = 0.632 * MONTE_CARLO * np.std(in_bag - each_out_of_bag)
        ends = [proportion(end * people, people, settings) for end in (rate - reach, rate + reach)]
        results[name] = estimate(*(Between(ends[0][key], ends[1][key]) for key in ends[0]))
        reach = MONTE_CARLO * np.std(each_out_of_bag)
        results[f"out_of_bag_{name}"] = Between(out_of_bag - reach, out_of_bag + reach)
    return results
