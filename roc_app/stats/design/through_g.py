"""What the estimating of G, the chance of being uncensored, does to variances and resamples."""

from collections.abc import Sequence

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.counts import cumulative
from roc_app.stats.design.follow_up import CENSORED, FollowUp, chance_uncensored
from roc_app.stats.design.redrawing import Redrawing, sum_in_each
from roc_app.stats.design.rows import Cells, RankedRows
from roc_app.stats.design.unit_tables import Partners, products_along
from roc_app.stats.design.units import Units

# Throughout, `times_passed` is how many distinct times each row had to stay uncensored through.


def influence_through_g(follow_up: FollowUp, times_passed: Ints, effects: Floats) -> Floats:
    """Each row's, on a statistic on which the rows have these effects while G is held fixed.

    A censoring makes all who outlast it heavier, and staying uncensored makes them lighter.
    """
    distinct, positions = follow_up.ranked
    by_time = np.bincount(times_passed, effects, len(distinct) + 1)
    of_those_outlasting = by_time[:0:-1].cumsum()[::-1]
    of_censoring = of_those_outlasting / np.maximum(follow_up.followed_past, 1)
    of_staying = cumulative(of_those_outlasting * follow_up.greenwood_terms)
    is_censored = follow_up.endings == CENSORED
    return np.asarray(is_censored * of_censoring[positions] - of_staying[positions + is_censored])


def running_products_with_g(
    ranked: RankedRows, follow_up: FollowUp, times_passed: Ints, weights: Floats
) -> Floats:
    """As `running_products`, for the whole influences of rows that are each another person.

    The influences through G sum to a simple form: each two rows take off the product of their
    weights, times Greenwood's sum up to the earlier of their times.
    """
    greenwood = cumulative(follow_up.greenwood_terms)
    # Rows that weigh nothing are in no pair.
    order = np.flatnonzero(weights)
    order = order[np.argsort(ranked.steps[order], kind="stable")]
    censorings_passed = cumulative((follow_up.greenwood_terms > 0).astype(np.int64))[times_passed]
    of_row = greenwood[times_passed]
    before, in_all = [], []
    for of_class in (weights * ranked.positive, weights * ~ranked.positive):
        earlier = np.zeros(len(weights))
        earlier[order] = _minima_with_earlier(
            of_row[order], censorings_passed[order], of_class[order]
        )
        outlasting = np.bincount(times_passed, of_class, len(greenwood))[:0:-1].cumsum()[::-1]
        before.append(-earlier)
        in_all.append(of_class - cumulative(outlasting * follow_up.greenwood_terms)[times_passed])
    return products_along(ranked, weights, Partners(weights * (1 - of_row), *before, *in_all))


def _minima_with_earlier(values: Floats, ranks: Ints, weights: Floats) -> Floats:
    """For each entry i, the sum over j < i of weights[j] * min(values[i], values[j])."""
    terms = np.array([weights, weights * values])
    # Most entries were followed past the horizon. They share the top rank, and need no search.
    is_under_top = ranks < ranks.max(initial=0)
    of_lower = cumulative(terms * is_under_top)[:, :-1]
    if weights[is_under_top].any():
        of_lower[:, is_under_top] = _earlier_and_lower(ranks[is_under_top], terms[:, is_under_top])
    return np.asarray(of_lower[1] + values * (cumulative(weights)[:-1] - of_lower[0]))


def _earlier_and_lower(ranks: Ints, terms: Floats) -> Floats:
    """For each entry, the sums of the terms of the earlier entries that rank lower.

    Entries whose ranks agree in their higher bits lie together, in their first order. Each pair
    is counted at the bit that parts it.
    """
    places = np.arange(len(ranks))
    origins = places
    sums = np.zeros(terms.shape)
    for bit in reversed(range(int(ranks.max()).bit_length())):
        is_high = (ranks & (1 << bit)) > 0
        starts_a_block = np.diff(ranks >> (bit + 1), prepend=-1) != 0
        block_start = np.maximum.accumulate(places * starts_a_block)
        of_low = cumulative(terms * ~is_high)
        sums += is_high * (of_low[:, :-1] - of_low.take(block_start, axis=1))
        order = np.argsort(is_high, kind="stable")
        ranks, origins = ranks[order], origins[order]
        terms, sums = terms.take(order, axis=1), sums.take(order, axis=1)
    in_first_order = np.empty(sums.shape)
    in_first_order[:, origins] = sums
    return in_first_order


class RedrawingWithG(Redrawing):
    """All who were followed are redrawn, whatever their class, and G is estimated again."""

    def __init__(
        self,
        units: Units,
        weights: Floats,
        groups: Sequence[Cells],
        times_passed: Ints,
        is_censored: Bools,
    ) -> None:
        self._times_passed = times_passed
        # One number for both when and how each row's follow-up ended.
        self._ends = times_passed * 2 + is_censored
        super().__init__(units, weights, groups, [self._ends])
        self._place_of_row = self.place_of_unit[units.of_row]

    def weights_in(self, times: Ints) -> list[Floats]:
        drawn = times.take(self._place_of_row, axis=1)
        cell_of = np.broadcast_to(self._ends, drawn.shape)
        ended = sum_in_each(cell_of, drawn.ravel(), 2 * int(self._times_passed.max() + 1))
        censored = ended[:, 1::2]
        ended_so_far = (ended[:, ::2] + censored).cumsum(axis=1)
        uncensored = chance_uncensored(censored, ended_so_far[:, -1:] - ended_so_far)
        # Where G has fallen to 0, nobody was drawn.
        inverse = 1 / np.where(uncensored > 0, uncensored, np.inf)
        return [inverse.take(self._times_passed[group.rows], axis=1) for group in self.groups]
