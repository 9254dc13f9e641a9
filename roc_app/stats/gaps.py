"""Whether a share, such as sensitivity, differs between subgroups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats import intervals
from roc_app.stats.counts import ROUNDING
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.inference import holm, two_sided_p, wald_p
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
# The tables that Fisher's test weighs at once, which fit the processor's cache.
BLOCK_TABLES = 1 << 15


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


@dataclass(frozen=True, eq=False)
class Gaps:
    """Its arrays have an entry for each pair, with NaN for what is undefined."""

    a: Ints
    b: Ints
    # The value, the ends of its interval and its p, as four rows.
    differences: Floats
    # Empty for a pair that was tested.
    reasons: list[str]
    p_holm: Floats
    # That all are equal. Where it is None, `reason` says why.
    p: float | None
    reason: str

    def pair(self, at: int) -> Gap:
        value, low, high, p = self.differences[:, at].tolist()
        difference = Estimate.of(value, low, high, p=p, reason=self.reasons[at])
        return Gap(self.a.item(at), self.b.item(at), difference, defined(self.p_holm.item(at)))

    @property
    def pairs(self) -> list[Gap]:
        return list(map(self.pair, range(len(self.a))))


def compare_rates(rates: Sequence[Rate], dependence: Dependence | None, settings: Settings) -> Gaps:
    """Of two or more. `dependence` is None for independent people, whose tests are exact."""
    a, b = np.triu_indices(len(rates), 1)
    differences, reasons = _differences(rates, a, b, dependence)
    if reason := next(filter(None, reasons), ""):
        p = None
    elif len(rates) == 2:
        p = differences.item(-1)
    elif dependence is None:
        p = _pearson_p(rates, settings.seed)
    else:
        p = _score_p(rates, dependence)
    if p is None and not reason:
        reason = NO_TEST
    return Gaps(a, b, differences, reasons, holm(differences[-1]), p, reason)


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


def _differences(
    rates: Sequence[Rate], a: Ints, b: Ints, dependence: Dependence | None
) -> tuple[Floats, list[str]]:
    """Newcombe's (1998) interval, from those of the two rates and any correlation."""
    value, low, high, size = np.array([(r.value, r.low, r.high, r.size) for r in rates]).T
    is_chosen = np.array([rate.is_chosen for rate in rates])
    either_is_chosen = is_chosen[a] | is_chosen[b]
    correlation = np.zeros(len(a)) if dependence is None else dependence.correlations[a, b]
    gap = value[a] - value[b]
    below = spread_of((value - low)[a], (high - value)[b], correlation)
    above = spread_of((high - value)[a], (value - low)[b], correlation)
    if dependence is None:
        p, hits, wanted = np.full(len(a), np.nan), np.round(value * size), ~either_is_chosen
        p[wanted] = _fisher_p(hits[a[wanted]], size[a[wanted]], hits[b[wanted]], size[b[wanted]])
    else:
        p = _score_p_of_pairs(value, size, a, b, dependence)
    faults = {
        CHOSEN_IN_EACH: either_is_chosen,
        NOT_APART: np.isnan(correlation + size[a] + size[b]),
        # A rate from one cluster has no interval to build on.
        NO_TEST: np.isnan(p + below + above),
    }
    reasons = np.select(list(faults.values()), list(faults), "")
    differences = np.array([gap, np.maximum(gap - below, -1), np.minimum(gap + above, 1), p])
    differences[1:, reasons != ""] = np.nan
    return differences, reasons.tolist()


def _fisher_p(hits_a: Floats, size_a: Floats, hits_b: Floats, size_b: Floats) -> Floats:
    """For each table, the chance of those with its margins that are no likelier."""
    hits, people = hits_a + hits_b, size_a + size_b
    expected = hits * size_a / people
    # By Hoeffding's bound, the tables further than this from the expected count are together
    # e^40 times less likely than the observed one, or too unlikely for a float to hold.
    surprise = _log_ways(people, hits) - _log_ways(size_a, hits_a) - _log_ways(size_b, hits_b)
    least_margin = np.min([size_a, size_b, hits, people - hits], axis=0)
    reach = np.sqrt(least_margin * np.minimum(surprise + 40, 800) / 2) + 1
    fewest = np.maximum(np.maximum(hits - size_b, 0), np.floor(expected - reach))
    most = np.minimum(np.minimum(hits, size_a), np.ceil(expected + reach))
    p = np.zeros(len(hits))
    possible = np.flatnonzero((fewest <= hits_a) & (hits_a <= most))
    widest_first = possible[np.argsort((fewest - most)[possible])]
    while len(widest_first):
        width = int(most[widest_first[0]] - fewest[widest_first[0]]) + 1
        block, widest_first = np.split(widest_first, [BLOCK_TABLES // width + 1])
        at = block[:, None]
        chances = _chances(fewest[at] + np.arange(width), hits[at], size_a[at], size_b[at])
        observed = np.take_along_axis(chances, (hits_a[at] - fewest[at]).astype(int), axis=1)
        as_extreme = chances * (chances <= observed * (1 + TIE))
        p[block] = as_extreme.sum(axis=1) / chances.sum(axis=1)
    return p


def _log_ways(people: Floats, chosen: Floats) -> Floats:
    from scipy.special import betaln

    return np.asarray(-np.log1p(people) - betaln(people - chosen + 1, chosen + 1))


def _chances(counts: Floats, hits: Floats, size_a: Floats, size_b: Floats) -> Floats:
    """Of each row's consecutive counts of hits in the first subgroup, relative to the likeliest."""
    counts = counts[:, :-1]
    to_next = np.maximum(hits - counts, 0) * np.maximum(size_a - counts, 0)
    to_next /= (counts + 1) * (size_b - hits + counts + 1)
    log_chances = np.zeros((len(counts), counts.shape[1] + 1))
    with np.errstate(divide="ignore"):
        np.log(to_next).cumsum(axis=1, out=log_chances[:, 1:])
    return np.asarray(np.exp(log_chances - log_chances.max(axis=1, keepdims=True)))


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


@np.errstate(divide="ignore", invalid="ignore")
def _score_p_of_pairs(
    values: Floats, sizes: Floats, a: Ints, b: Ints, dependence: Dependence
) -> Floats:
    """As `_score_p` would give for each pair by itself, with NaN for no test."""
    pooled = (values[a] * sizes[a] + values[b] * sizes[b]) / (sizes[a] + sizes[b])
    ses = np.sqrt(pooled * (1 - pooled) / [sizes[a], sizes[b]])
    se = spread_of(ses[0], ses[1], dependence.correlations[a, b])
    df = dependence.degrees_of_freedom
    has_test = (se**2 > ROUNDING * ses.max(axis=0) ** 2) & (df >= 1)
    p = np.where(has_test, two_sided_p((values[a] - values[b]) / se, df), np.nan)
    return np.where(values[a] == values[b], 1.0, p)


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
