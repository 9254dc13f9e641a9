"""Differences between scores, between subgroups and between classes."""

import math
from itertools import product

import numpy as np
from scipy import special, stats

from tests.outputs.oracle import curves
from tests.outputs.oracle.two_by_two import paired_proportions
from tests.outputs.oracle.values import Between, estimate, percentile_estimate, standard_error


def on_shared_rows(samples):
    shared = np.all([sample.known for sample in samples], axis=0)
    return [sample.only(shared) for sample in samples]


def paired(samples, cutoffs, settings, *, margin=None, partial=None):
    a, b = on_shared_rows(samples)
    gap = a.wins.mean() - b.wins.mean()
    se = math.sqrt([1, -1] @ curves.delong_covariance(a, b) @ [1, -1])
    results = {
        "rows": len(a.ill),
        "positives": a.positives,
        "negatives": a.negatives,
        "auc_a": a.wins.mean(),
        "auc_b": b.wins.mean(),
        "difference": estimate(gap, gap - settings.z * se, gap + settings.z * se, se=se),
        "p": 2 * stats.norm.sf(abs(gap) / se),
        "average_precision_difference": _resampled_gap(
            a, b, lambda tp, fp: curves.step_sum(tp, fp, settings), settings
        ),
    }
    if margin:
        results["noninferior"] = bool(results["difference"]["low"] > -margin)
        results["p_noninferior"] = stats.norm.sf((gap + margin) / se)
    if partial:
        results["partial_auc_difference"] = _resampled_gap(
            a, b, lambda tp, fp: curves.partial_area(tp, fp, *partial), settings
        )
    if _mixes_calls_and_grades([a, b]):
        results |= dict.fromkeys(results.keys() & {"p", "noninferior", "p_noninferior"})
        for name in results.keys() & {"difference", "average_precision_difference"}:
            results[name] = dict.fromkeys(results[name]) | {"value": results[name]["value"]}
    right_a, right_b = a.flagged(cutoffs[0]) == a.ill, b.flagged(cutoffs[1]) == b.ill
    for name, side in (("sensitivity", a.ill), ("specificity", ~a.ill)):
        results[f"{name}_difference"] = paired_proportions(right_a[side], right_b[side], settings)
    return results


def _mixes_calls_and_grades(samples):
    return len({len(sample.tp) > 3 for sample in samples}) > 1


def _guarded_gap(a, b, area, settings):
    """Zou and Donner's limits, over all that Monte Carlo error leaves open."""
    first, second = (curves.guarded_area(sample, area, settings) for sample in (a, b))
    gap = first["value"] - second["value"]
    found = np.corrcoef(area(*a.replicates), area(*b.replicates))[0, 1]
    correlations = np.tanh(np.arctanh(found) + np.array([-0.1, 0.1]))

    def reach(end_of_first, end_of_second):
        moves = (
            abs(np.linspace(each[end].low, each[end].high, 9) - each["value"])
            for each, end in ((first, end_of_first), (second, end_of_second))
        )
        sums = [x**2 + y**2 - 2 * r * x * y for x, y, r in product(*moves, correlations)]
        return Between(math.sqrt(min(sums)), math.sqrt(max(sums)))

    below, above = reach("low", "high"), reach("high", "low")
    to_zero = below if gap > 0 else above
    p = to_zero.map(lambda far: 2 * stats.norm.sf(abs(gap) * settings.z / far))
    return estimate(gap, below.map(lambda far: gap - far), above.map(lambda far: gap + far), p=p)


def _resampled_gap(a, b, area, settings):
    if settings.auc_interval == "guarded":
        return _guarded_gap(a, b, area, settings)
    gap, gaps = area(a.tp, a.fp) - area(b.tp, b.fp), area(*a.replicates) - area(*b.replicates)
    p = standard_error(gaps).map(lambda se: 2 * stats.norm.sf(abs(gap) / se))
    return percentile_estimate(gap, gaps, settings) | {"p": p}


def all_paired(samples):
    samples = on_shared_rows(samples)
    if _mixes_calls_and_grades(samples):
        return {"rows": len(samples[0].ill), "chi_square": None, "df": len(samples) - 1, "p": None}
    contrasts = np.diff(np.eye(len(samples)), axis=0)
    gaps = contrasts @ [sample.wins.mean() for sample in samples]
    covariance = contrasts @ curves.delong_covariance(*samples) @ contrasts.T
    return _chi_square(gaps @ np.linalg.inv(covariance) @ gaps, len(gaps), len(samples[0].ill))


def _chi_square(statistic, df, rows):
    return {"rows": rows, "chi_square": statistic, "df": df, "p": stats.chi2.sf(statistic, df)}


def unpaired(a, b, settings):
    """Welch's t test on DeLong's variances."""
    summaries = []
    for sample in (a, b):
        people = len(sample.ill)
        spread = math.sqrt(curves.delong_covariance(sample) * people)
        summaries.append((sample.wins.mean(), spread, people))
    variances = [spread**2 / people for _, spread, people in summaries]
    df = sum(variances) ** 2 / (
        variances[0] ** 2 / (len(a.ill) - 1) + variances[1] ** 2 / (len(b.ill) - 1)
    )
    gap, se = a.wins.mean() - b.wins.mean(), math.sqrt(sum(variances))
    return {
        "rows": len(a.ill) + len(b.ill),
        "auc_a": a.wins.mean(),
        "auc_b": b.wins.mean(),
        "difference": estimate(gap, *stats.t.interval(settings.level, df, gap, se), se=se),
        "p": stats.ttest_ind_from_stats(*summaries[0], *summaries[1], equal_var=False).pvalue,
    }


def all_unpaired(samples):
    """Cochran's Q on the logit scale."""
    areas = np.array([sample.wins.mean() for sample in samples])
    weights = (areas * (1 - areas)) ** 2 / [curves.delong_covariance(s) for s in samples]
    logits = special.logit(areas)
    q = weights @ logits**2 - (weights @ logits) ** 2 / weights.sum()
    return _chi_square(q, len(samples) - 1, sum(len(sample.ill) for sample in samples))


def with_holm(pairs):
    tested = [pair for pair in pairs if pair["p"] is not None]
    ordered = sorted(pair["p"] for pair in tested)
    for pair in tested:
        steps = [p * (len(tested) - rank) for rank, p in enumerate(ordered) if p <= pair["p"]]
        pair["p_holm"] = min(1, max(steps))
    return pairs


def ranking(samples, settings):
    rows = []
    for name, sample in samples.items():
        classes = sample.scores[sample.ill], sample.scores[~sample.ill]
        test = stats.mannwhitneyu(*classes, use_continuity=False, method="asymptotic")
        rows.append(
            {
                "name": name,
                "lower": sample.lower,
                "positives": sample.positives,
                "negatives": sample.negatives,
                "auc": curves.auc(sample, settings) | {"p": test.pvalue},
            }
        )
    adjusted = stats.false_discovery_control([row["auc"]["p"] for row in rows])
    rows = [row | {"p_fdr": p} for row, p in zip(rows, adjusted, strict=True)]
    return sorted(rows, key=lambda row: -abs(row["auc"]["value"] - 0.5))
