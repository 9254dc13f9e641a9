"""Sums over all pairs of an earlier and a later row, in O(n log n) time."""

from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints


class PairSums(NamedTuple):
    """For each row, the weight of the pairs that it is in."""

    every: Floats
    # Of those in which the earlier row ranks higher. Equal ranks count one half.
    falling: Floats


def sum_pairs(stages: Ints, ranks: Ints, as_earlier: Floats, as_later: Floats) -> PairSums:
    """Rows of different stages make a pair, which weighs the one's `as_earlier` times the other's
    `as_later`. Stages and ranks are whole numbers from 0 to a few times the number of rows.
    """
    stage_count, rank_count = int(stages.max()) + 1, int(ranks.max()) + 1
    _, by_rank_and_stage = np.unique(ranks * stage_count + stages, return_inverse=True)
    every = _across_groups(stages, as_earlier, as_later)
    # What is left of these pairs, without those of different ranks, has equal ranks.
    tied = _across_groups(by_rank_and_stage, as_earlier, as_later)
    tied -= _across_groups(ranks, as_earlier, as_later)
    # Within a stage the ranks then rise, so that none of its own pairs falls.
    order = np.argsort(stages * rank_count + ranks)
    falling = np.empty(len(order))
    falling[order] = _falling(ranks[order], as_earlier[order], as_later[order])
    return PairSums(every, falling + tied / 2)


def _across_groups(groups: Ints, as_earlier: Floats, as_later: Floats) -> Floats:
    """The weight of each row's pairs with the rows of the groups before and after its own."""
    earlier, later = np.bincount(groups, as_earlier), np.bincount(groups, as_later)
    before = earlier.cumsum() - earlier
    after = later[::-1].cumsum()[::-1] - later
    return np.asarray(as_earlier * after[groups] + as_later * before[groups])


def _falling(ranks: Ints, as_earlier: Floats, as_later: Floats) -> Floats:
    """The weight of each row's pairs in which the earlier position has the higher rank.

    This is a radix sort from the highest bit. Rows whose ranks agree so far lie together in a
    block, in their first order, and each pair is counted at the bit that parts it.
    """
    rows = len(ranks)
    bits = (rows - 1).bit_length()
    # With ties broken by position, and weightless rows to fill up, all blocks are of one size.
    distinct = np.arange(2**bits, dtype=np.int32)
    distinct[np.argsort(ranks, kind="stable")] = np.arange(rows)
    filling = (0, 2**bits - rows)
    keys, earlier, later = distinct, np.pad(as_earlier, filling), np.pad(as_later, filling)
    sums = np.zeros(2**bits)
    for bit in reversed(range(bits)):
        is_high = (keys & (1 << bit)) > 0
        blocks = (-1, 2 << bit)
        high_weights, low_weights = earlier * is_high, later * ~is_high
        high_before = high_weights.reshape(blocks).cumsum(axis=1).ravel()
        low_after = low_weights[::-1].reshape(blocks).cumsum(axis=1).ravel()[::-1]
        sums += low_weights * high_before + high_weights * low_after
        order = np.argsort(is_high, kind="stable")
        keys, earlier, later, sums = keys[order], earlier[order], later[order], sums[order]
    by_key = np.empty(2**bits)
    by_key[keys] = sums
    return by_key[distinct[:rows]]
