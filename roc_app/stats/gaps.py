"""Whether a share, such as sensitivity, differs between subgroups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats import intervals
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.inference import holm, wald_p
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share
from roc_app.stats.unpaired import NOT_APART, Dependence, spread_of

CHOSEN_IN_EACH = "no test: a cutoff was chosen in the subgroup’s own data"
NO_TEST = "no test available: the subgroups have too few clusters"
# Cochran's rule: with a smaller expected count, the χ² distribution is not to be trusted.
LEAST_EXPECTED = 5
RANDOM_TABLES = 9_999
# The most people that numpy can deal into random tables.
MOST_DEALT = 10**9 - 1
# Two tables that differ by less than this share are equally extreme.
TIE = 1e-7


@dataclass(frozen=True)
class Rate:
    """One subgroup's share, with its interval."""

    value: float
    low: float
    high: float
    # How many independent people it is worth.
    size: float
    # Whether its cutoff was chosen by looking at these people.
    is_chosen: bool = False

    @classmethod
    def of(
        cls, curve: Curve, row: int, share: Share, settings: Settings, *, is_chosen: bool
    ) -> "Rate":
        counts = curve.counts(row)
        low, high = intervals.proportion(counts, share, settings)
        size = counts.design.size_for_interval(counts, share, settings)
        value = np.divide(*share(counts))
        return cls(float(value), float(low), float(high), float(size), is_chosen)

    @property
    def hits(self) -> int:
        return round(self.value * self.size)


@dataclass(frozen=True)
class Gap:
    """Rate `a` less rate `b`, which are positions in the list of rates."""

    a: int
    b: int
    difference: Estimate
    p_holm: float | None


@dataclass(frozen=True)
class Gaps:
    pairs: list[Gap]
    # That all are equal. Where it is None, `reason` says why.
    p: float | None
    reason: str


def compare_rates(rates: Sequence[Rate], dependence: Dependence | None, settings: Settings) -> Gaps:
    """Of two or more. `dependence` is None for independent people, whose tests are exact."""
    positions = list(combinations(range(len(rates)), 2))
    differences = [_difference(rates, a, b, dependence) for a, b in positions]
    adjusted = holm(np.array([difference.p for difference in differences], dtype=float))
    pairs = [
        Gap(a, b, difference, defined(p))
        for (a, b), difference, p in zip(positions, differences, adjusted, strict=True)
    ]
    for difference in differences:
        if difference.p is None:
            return Gaps(pairs, None, difference.reason)
    if len(pairs) == 1:
        p = differences[0].p
    elif dependence is None:
        p = _pearson_p(rates, settings.seed)
    else:
        p = _score_p(rates, dependence)
    return Gaps(pairs, p, NO_TEST if p is None else "")


def share_effects(curve: Curve, row: int, *, of_positives: bool) -> Floats:
    """What each of a study design's rows adds to the error of its class's flagged share."""
    assert curve.ranked is not None
    weights = (curve.ranked.positive == of_positives).astype(float)
    if curve.design.weights is not None:
        weights *= curve.design.weights
    is_flagged = curve.ranked.steps < row
    return np.asarray(
        (is_flagged - np.average(is_flagged, weights=weights)) * weights / weights.sum()
    )


def _difference(rates: Sequence[Rate], a: int, b: int, dependence: Dependence | None) -> Estimate:
    """Newcombe's (1998) interval, from those of the two rates and any correlation."""
    first, second = rates[a], rates[b]
    gap = first.value - second.value
    if first.is_chosen or second.is_chosen:
        return Estimate(gap, reason=CHOSEN_IN_EACH)
    correlation = 0.0 if dependence is None else float(dependence.correlations[a, b])
    if math.isnan(correlation + first.size + second.size):
        return Estimate(gap, reason=NOT_APART)
    below = spread_of(first.value - first.low, second.high - second.value, correlation)
    above = spread_of(first.high - first.value, second.value - second.low, correlation)
    if dependence is None:
        p: float | None = _fisher_p(first, second)
    else:
        both = dependence.correlations[np.ix_([a, b], [a, b])]
        p = _score_p([first, second], dependence._replace(correlations=both))
    # A rate from one cluster has no interval to build on.
    if p is None or math.isnan(below + above):
        return Estimate(gap, reason=NO_TEST)
    return Estimate(gap, max(gap - below, -1), min(gap + above, 1), p=p)


def _fisher_p(first: Rate, second: Rate) -> float:
    """The chance of the tables with these margins that are no likelier than this one."""
    hits, people = first.hits + second.hits, first.size + second.size
    # Further from the expected count, no table has a chance that a float could hold.
    reach = 20 * math.sqrt(min(first.size, second.size)) + 1
    expected = hits * first.size / people
    fewest = max(hits - round(second.size), 0, math.floor(expected - reach))
    most = min(hits, round(first.size), math.ceil(expected + reach))
    if not fewest <= first.hits <= most:
        return 0.0
    counts = np.arange(fewest, most, dtype=float)
    to_next = (hits - counts) * (first.size - counts)
    to_next /= (counts + 1) * (second.size - hits + counts + 1)
    log_chances = np.append(0, np.log(to_next).cumsum())
    chances = np.exp(log_chances - log_chances.max())
    as_extreme = chances <= chances[first.hits - fewest] * (1 + TIE)
    return float(chances[as_extreme].sum() / chances.sum())


def _pearson_p(rates: Sequence[Rate], seed: int) -> float | None:
    """In small groups, χ² is set against random tables with the same margins (Hope 1968)."""
    sizes = np.array([round(rate.size) for rate in rates])
    hits = np.array([rate.hits for rate in rates])
    pooled = hits.sum() / sizes.sum()
    if pooled in (0, 1):
        return 1.0

    def chi_square(tables: np.ndarray) -> Floats:
        squares = (tables - pooled * sizes) ** 2 / (pooled * (1 - pooled) * sizes)
        return np.asarray(squares.sum(axis=-1))

    is_large = sizes.min() * min(pooled, 1 - pooled) >= LEAST_EXPECTED
    if is_large or sizes.sum() > MOST_DEALT:
        return wald_p(float(chi_square(hits)), len(rates) - 1, math.inf)
    random = np.random.default_rng(seed)
    tables = random.multivariate_hypergeometric(sizes, hits.sum(), RANDOM_TABLES)
    as_extreme = np.count_nonzero(chi_square(tables) >= chi_square(hits) * (1 - TIE))
    return float((as_extreme + 1) / (RANDOM_TABLES + 1))


def _score_p(rates: Sequence[Rate], dependence: Dependence) -> float | None:
    """Pearson's test at the effective sizes, with the correlations that the design gives."""
    sizes = np.array([rate.size for rate in rates])
    values = np.array([rate.value for rate in rates])
    if np.ptp(values) == 0:
        return 1.0
    pooled = np.average(values, weights=sizes)
    chi_square = dependence.chi_square(values, np.sqrt(pooled * (1 - pooled) / sizes))
    if chi_square is None:
        return None
    return wald_p(chi_square, len(rates) - 1, dependence.degrees_of_freedom)
