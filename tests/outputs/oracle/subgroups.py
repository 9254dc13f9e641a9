"""Gaps in sensitivity and specificity between subgroups, and scores compared within them."""

import math
from itertools import combinations, product

import numpy as np
from scipy import stats

from tests.outputs.oracle import comparing
from tests.outputs.oracle.two_by_two import paired_proportions, proportion
from tests.outputs.oracle.values import Between, estimate

RANDOM_TABLES = 9999


def gaps(samples, cutoff, settings):
    """`samples` are by the subgroup's name."""
    cells = {name: sample.cells(cutoff) for name, sample in samples.items()}
    return {
        "sensitivity": _gaps({name: (tp, fn) for name, (tp, _, fn, _) in cells.items()}, settings),
        "specificity": _gaps({name: (tn, fp) for name, (_, fp, _, tn) in cells.items()}, settings),
    }


def _gaps(counts, settings):
    counts = {name: pair for name, pair in counts.items() if sum(pair)}
    pairs = []
    for a, b in combinations(counts, 2):
        one, other = (proportion(counts[name][0], sum(counts[name]), settings) for name in (a, b))
        gap = one["value"] - other["value"]
        below = math.hypot(one["value"] - one["low"], other["high"] - other["value"])
        above = math.hypot(one["high"] - one["value"], other["value"] - other["low"])
        p = stats.fisher_exact([counts[a], counts[b]]).pvalue
        pairs.append(
            {"a": a, "b": b, "difference": estimate(gap, gap - below, gap + above), "p": p}
        )
    overall = pairs[0]["p"] if len(pairs) == 1 else _all_equal(np.array(list(counts.values())))
    return {"p": overall, "pairs": comparing.with_holm(pairs)}


def _all_equal(table):
    """Where the app draws random tables, every table is listed."""
    if not table.sum(axis=0).all():
        return 1
    test = stats.chi2_contingency(table, correction=False)
    if test.expected_freq.min() >= 5:
        return test.pvalue
    sizes, hits = table.sum(axis=1), table[:, 0].sum()
    tables = np.array([(*some, hits - sum(some)) for some in product(*map(range, sizes[:-1] + 1))])
    chances = stats.multivariate_hypergeom.pmf(tables.clip(min=0), sizes, hits)
    squares = ((tables - test.expected_freq[:, 0]) ** 2 / test.expected_freq.prod(axis=1)) @ sizes
    p = chances[(squares >= test.statistic - 1e-9) & (tables[:, -1] >= 0)].sum()
    reach = 4 * math.sqrt(abs(p * (1 - p)) / RANDOM_TABLES) + 1 / RANDOM_TABLES
    return Between(p - reach, p + reach)


def scores_within(first, second, column, settings):
    """Of two markers, where two subgroups have both classes."""
    cutoffs = [marker["cutoff"]["value"].value for marker in (first, second)]
    groups = []
    for name in sorted(set(column)):
        samples = [m["sample"].only(column.to_numpy() == name) for m in (first, second)]
        if samples[0].positives:
            pair = comparing.paired(samples, cutoffs, settings)
            groups.append({"name": name, **pair, "p_holm": pair["p"]})
        else:
            cleared = [~one.flagged(cutoff) for one, cutoff in zip(samples, cutoffs, strict=True)]
            gap = paired_proportions(*cleared, settings)
            groups.append({"name": name, "rows": len(cleared[0]), "specificity_difference": gap})
    tested = [group for group in groups if "difference" in group]
    one, other = (group["difference"] for group in tested)
    dfs = [min(group["positives"], group["negatives"]) - 1 for group in tested]
    gap, se = one["value"] - other["value"], math.hypot(one["se"], other["se"])
    df = se**4 / (one["se"] ** 4 / dfs[0] + other["se"] ** 4 / dfs[1])
    p = 2 * stats.t.sf(abs(gap) / se, df)
    interaction = {
        "tested": len(tested),
        "difference": estimate(gap, *stats.t.interval(settings.level, df, gap, se), se=se),
        "p": p,
        "p_holm": p,
    }
    return {"a": first["name"], "b": second["name"], "groups": groups, "interaction": interaction}
