"""Every measure of a 2x2 table, from the textbook formulas."""

import math

import numpy as np
from scipy import optimize, stats

from tests.outputs.oracle.values import estimate


def proportion(hits, total, settings):
    """`hits` need not be whole."""
    share = hits / total
    if settings.proportion_interval == "exact":
        low = stats.beta.ppf(settings.tail, hits, total - hits + 1) if hits else 0
        high = stats.beta.isf(settings.tail, hits + 1, total - hits) if hits < total else 1
    else:
        # Wilson's limits solve (p − share)² = z² p (1 − p) / total.
        k = settings.z**2 / total
        low, high = np.sort(np.roots([1 + k, -2 * share - k, share**2])).clip(0, 1)
    return estimate(share, low, high)


def rate_ratio(a, m, b, n, settings):
    """(a / m) / (b / n)."""
    ratio = a * n / (m * b)
    if 0 < a < m and b < n:
        interval = stats.contingency.relative_risk(a, m, b, n).confidence_interval(settings.level)
        return estimate(ratio, *interval)

    def koopman(trial):
        second = min(np.roots([trial * (m + n), -trial * (m + b) - a - n, a + b]).real)
        first = trial * second
        variance = first * (1 - first) / m + trial**2 * second * (1 - second) / n
        return (a / m - trial * b / n) ** 2 - settings.z**2 * variance

    low = optimize.brentq(koopman, 1e-6, ratio) if a else 0
    return estimate(ratio, low, optimize.brentq(koopman, ratio + 1e-6, 1e3))


def point_values(sensitivity, specificity, prevalence):
    """With None for what is undefined."""
    tp, fn = prevalence * sensitivity, prevalence * (1 - sensitivity)
    tn, fp = (1 - prevalence) * specificity, (1 - prevalence) * (1 - specificity)

    def ratio(top, bottom):
        return top / bottom if bottom else None

    return {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "false_positive_rate": 1 - specificity,
        "ppv": ratio(tp, tp + fp),
        "npv": ratio(tn, tn + fn),
        "accuracy": tp + tn,
        "flagged": tp + fp,
        "youden": sensitivity + specificity - 1,
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "lr_positive": ratio(sensitivity, 1 - specificity),
        "lr_negative": ratio(1 - sensitivity, specificity),
        "odds_ratio": ratio(tp * tn, fp * fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }


def square_and_add(formula, *rates):
    """Newcombe's interval for a function of independent proportions."""
    middle = [rate["value"] for rate in rates]
    value, falls, rises = formula(*middle), [], []
    for place, rate in enumerate(rates):
        moved = [
            formula(*middle[:place], rate[end], *middle[place + 1 :]) for end in ("low", "high")
        ]
        falls.append(value - min(moved))
        rises.append(max(moved) - value)
    return estimate(value, value - math.hypot(*falls), value + math.hypot(*rises))


def transformed(result, monotone):
    return estimate(
        monotone(result["value"]), *sorted(monotone(result[e]) for e in ("low", "high"))
    )


def measures(tp, fp, fn, tn, settings):
    ill, well = tp + fn, fp + tn
    prevalence = settings.prevalence or ill / (ill + well)
    sensitivity, specificity = proportion(tp, ill, settings), proportion(tn, well, settings)
    results = {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "false_positive_rate": proportion(fp, well, settings),
        "lr_positive": rate_ratio(tp, ill, fp, well, settings),
        "lr_negative": rate_ratio(fn, ill, tn, well, settings),
        "odds_ratio": _odds_ratio(tp, fp, fn, tn, settings),
    }
    if settings.prevalence:
        odds = prevalence / (1 - prevalence)
        results["ppv"] = transformed(results["lr_positive"], lambda lr: 1 - 1 / (1 + odds * lr))
        results["npv"] = transformed(results["lr_negative"], lambda lr: 1 / (1 + odds * lr))
    else:
        results["ppv"] = proportion(tp, tp + fp, settings)
        results["npv"] = proportion(tn, tn + fn, settings)
        results["accuracy"] = proportion(tp + tn, ill + well, settings)
        results["flagged"] = proportion(tp + fp, ill + well, settings)
        jaccard = proportion(tp, tp + fp + fn, settings)
        results["mcc"] = mcc_in_sample(sensitivity, specificity, ill, well, settings)
        results["f1"] = transformed(jaccard, lambda share: 2 * share / (1 + share))
    for key in {"youden", "balanced_accuracy", "mcc", "accuracy", "flagged", "f1"} - set(results):
        results[key] = square_and_add(
            lambda *rates, key=key: point_values(*rates, prevalence)[key], sensitivity, specificity
        )
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn, **results}


def mcc_in_sample(sensitivity, specificity, ill, well, settings):
    prevalence = proportion(ill, ill + well, settings)
    return square_and_add(
        lambda *shares: point_values(*shares)["mcc"], sensitivity, specificity, prevalence
    )


def _odds_ratio(tp, fp, fn, tn, settings):
    if not fp * fn:
        return estimate(None)
    ratio = tp * tn / (fp * fn)
    factor = math.exp(settings.z * math.sqrt(1 / tp + 1 / fp + 1 / fn + 1 / tn))
    return estimate(ratio, ratio / factor, ratio * factor)


def net_benefit(cells, threshold, settings):
    def benefit(sensitivity, specificity, prevalence):
        harm = threshold / (1 - threshold)
        return sensitivity * prevalence - (1 - specificity) * (1 - prevalence) * harm

    ill, well = cells["tp"] + cells["fn"], cells["fp"] + cells["tn"]
    prevalence = proportion(ill, ill + well, settings)
    return square_and_add(benefit, cells["sensitivity"], cells["specificity"], prevalence)


def paired_proportions(right_a, right_b, settings):
    """The share right by A less that by B, with Tango's interval and McNemar's exact test."""
    n, b, c = len(right_a), int((right_a & ~right_b).sum()), int((right_b & ~right_a).sum())

    def statistic(gap):
        only_b = max(np.roots([2 * n, -b - c + (2 * n - b + c) * gap, -c * gap * (1 - gap)]).real)
        return (b - c - n * gap) / math.sqrt(n * (2 * only_b + gap * (1 - gap)))

    low = optimize.brentq(lambda gap: statistic(gap) - settings.z, -0.99, 0.99)
    high = optimize.brentq(lambda gap: statistic(gap) + settings.z, -0.99, 0.99)
    return estimate((b - c) / n, low, high, p=stats.binomtest(b, b + c).pvalue)
