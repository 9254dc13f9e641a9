"""What the estimating of G, the chance of being uncensored, does to variances and resamples."""

from collections.abc import Sequence

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.counts import cumulative
from roc_app.stats.design.follow_up import CENSORED, FollowUp, chance_uncensored
from roc_app.stats.design.redrawing import Redrawing
from roc_app.stats.design.rows import Cells, RankedRows
from roc_app.stats.design.shared_draws import Times
from roc_app.stats.design.unit_tables import Partners, products_along
from roc_app.stats.design.units import Units
from roc_app.stats.ordered_pairs import sums_of_earlier_and_lower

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
    greenwood = follow_up.greenwood
    # Rows that weigh nothing are in no pair.
    order = np.flatnonzero(weights)
    order = order[np.argsort(ranked.steps[order])]
    censorings_passed = follow_up.censorings_passed[times_passed]
    of_row = greenwood[times_passed]
    by_class = np.array([weights * ranked.positive, weights * ~ranked.positive])
    before = np.zeros(by_class.shape)
    before[:, order] = -_minima_with_earlier(
        of_row[order], censorings_passed[order], by_class.take(order, axis=1)
    )
    in_all = []
    for of_class in by_class:
        by_time = np.bincount(times_passed, of_class)
        # Those who ended earlier count with their own sum, and all others with this row's.
        earlier = cumulative(by_time * greenwood[: len(by_time)])[times_passed]
        others = by_time[::-1].cumsum()[::-1][times_passed]
        in_all.append(of_class - earlier - of_row * others)
    return products_along(ranked, weights, Partners(weights * (1 - of_row), *before, *in_all))


def _minima_with_earlier(values: Floats, ranks: Ints, weights: Floats) -> Floats:
    """For each class and entry i, the sum over j < i of weights[j] * min(values[i], values[j])."""
    # Most entries were followed past the horizon. They share the top rank, and need no search.
    is_under_top = ranks < ranks.max(initial=0)
    under_top = np.flatnonzero(is_under_top)
    # What the weights would give if each entry's own value were the least.
    minima = values * cumulative(weights)[:, :-1]
    # Without competing events, no control is under the top.
    classes = np.flatnonzero(weights.take(under_top, axis=1).any(axis=1))
    if len(classes):
        terms = weights[classes].take(under_top, axis=1)
        terms = np.vstack([terms, terms * values[under_top]])
        of_lower = cumulative(terms).take(cumulative(is_under_top)[:-1], axis=1)
        of_lower[:, under_top] = sums_of_earlier_and_lower(ranks[under_top], terms)
        minima[classes] += of_lower[len(classes) :] - values * of_lower[: len(classes)]
    return np.asarray(minima)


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
        # One number for both when and how each row's follow-up ended.
        ends = times_passed * 2 + is_censored
        super().__init__(units, weights, groups, [ends])
        self._rows_at_place = np.bincount(self.place_of_row)
        # G depends only on the follow-ups that end by the horizon, and changes only at a censoring.
        ended = np.flatnonzero(times_passed < times_passed.max())
        ended = ended[np.argsort(ends[ended])]
        censorings = np.unique(ends[ended[is_censored[ended]]])
        self._places_as_ended = self.place_of_row[ended]
        self._ended_before = ends[ended].searchsorted(censorings)
        self._ended_by = ends[ended].searchsorted(censorings, "right")
        self._censorings_passed = [censorings.searchsorted(ends[one.rows]) for one in self.groups]

    def weights_in(self, times: Times) -> list[Floats]:
        ended_so_far = cumulative(times.take(self._places_as_ended, axis=1).astype(np.int64))
        ended = ended_so_far.take(self._ended_by, axis=1)
        censored = ended - ended_so_far.take(self._ended_before, axis=1)
        uncensored = chance_uncensored(censored, (times @ self._rows_at_place)[:, None] - ended)
        # Where G has fallen to 0, nobody was drawn.
        inverse = 1 / np.where(uncensored > 0, uncensored, np.inf)
        return [inverse.take(passed, axis=1) for passed in self._censorings_passed]
