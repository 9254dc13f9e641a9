"""Sums over all pairs of an earlier and a later row, in O(n log n) time."""

from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.counts import cumulative

# Each pair is looked at in one list of so many entries, and in many lists of so many.
DIRECT = 300
SHORT_LIST = 32
# Lists are taken so many entries at a time, which fit in the processor's cache.
BATCH = 2**15


class PairSums(NamedTuple):
    """For each row, the weight of the pairs that it is in."""

    every: Floats
    # Of those in which the earlier row ranks higher. Equal ranks count one half.
    falling: Floats


def sum_pairs(stages: Ints, ranks: Ints, as_earlier: Floats, as_later: Floats) -> PairSums:
    """Rows of different stages make a pair, which weighs the one's `as_earlier` times the other's
    `as_later`. Stages and ranks are whole numbers from 0 to a few times the number of rows.
    """
    # Within a stage the ranks then rise, so that none of its own pairs falls.
    order = np.argsort(stages * (ranks.max() + 1) + ranks)
    sums = np.empty((2, len(order)))
    sums[:, order] = _sum_in_order(stages[order], ranks[order], as_earlier[order], as_later[order])
    return PairSums(*sums)


def _sum_in_order(stages: Ints, ranks: Ints, as_earlier: Floats, as_later: Floats) -> PairSums:
    by_rank = _stable_order(ranks)
    untied = np.empty_like(by_rank)
    untied[by_rank] = np.arange(len(ranks))
    earlier_and_lower = sums_of_earlier_and_lower(untied, np.array([as_earlier, as_later]))
    earlier_and_higher = cumulative(as_earlier)[:-1] - earlier_and_lower[0]
    later_and_lower = cumulative(as_later[by_rank])[untied] - earlier_and_lower[1]
    falling = as_later * earlier_and_higher + as_earlier * later_and_lower
    is_new_rank = np.diff(ranks[by_rank]) != 0
    if not is_new_rank.all():
        by_rank_and_stage = cumulative(is_new_rank | (np.diff(stages[by_rank]) != 0))[untied]
        # What is left of these pairs, without those of different ranks, has equal ranks.
        tied = _across_groups(by_rank_and_stage, as_earlier, as_later)
        falling += (tied - _across_groups(ranks, as_earlier, as_later)) / 2
    return PairSums(_across_groups(stages, as_earlier, as_later), falling)


def _stable_order(ranks: Ints) -> Ints:
    """As a stable argsort along the last axis. Sorting values is several times as fast."""
    size = ranks.shape[-1]
    bits = size.bit_length()
    return np.asarray(np.sort(ranks << bits | np.arange(size)) & ((1 << bits) - 1))


def _across_groups(groups: Ints, as_earlier: Floats, as_later: Floats) -> Floats:
    """The weight of each row's pairs with the rows of the groups before and after its own."""
    earlier, later = np.bincount(groups, as_earlier), np.bincount(groups, as_later)
    before = earlier.cumsum() - earlier
    after = later[::-1].cumsum()[::-1] - later
    return np.asarray(as_earlier * after[groups] + as_later * before[groups])


def sums_of_earlier_and_lower(ranks: Ints, weights: Floats) -> Floats:
    """For each entry, the weight of the earlier ones that rank lower. No rank is negative.

    `weights` and the result are (kinds of weight, entries) arrays.
    """
    kinds, size = weights.shape
    if size <= DIRECT:
        return weights @ np.triu(ranks[:, None] < ranks)
    # Weightless entries fill up the last block.
    filled = size + -size % _block_size(size)
    all_ranks, all_weights = np.zeros((1, filled), dtype=np.int64), np.zeros((kinds, 1, filled))
    all_ranks[0, :size], all_weights[:, 0, :size] = ranks, weights
    return _in_each_list(all_ranks, all_weights, _block_size(size))[:, 0, :size]


def _block_size(size: int) -> int:
    """The least power of 2 whose square is no less."""
    return 1 << ((size - 1).bit_length() + 1) // 2


def _in_each_list(ranks: Ints, weights: Floats, block: int) -> Floats:
    """Of (lists, entries) ranks, which are cut into blocks both by position and by rank.

    A table of running totals gives the pairs that differ in both kinds of block. The pairs within
    a block are the same task again, in a much shorter list.
    """
    lists, size = ranks.shape
    blocks, places = size // block, np.arange(size)
    # Of equal ranks the later comes first, so that none counts as lower.
    by_rank = size - 1 - _stable_order(ranks[:, ::-1])
    position_block = by_rank // block
    each_list = np.arange(lists)[:, None]
    by_rank = (by_rank + each_list * size).ravel()
    weights = weights.reshape(len(weights), -1)
    weights_by_rank = weights.take(by_rank, axis=1)

    sums = _within_blocks(ranks, weights, block)
    sums_by_rank = _within_blocks(position_block, weights_by_rank, block)
    side = blocks + 1
    cells = ((places // block * side + position_block) * lists + each_list).ravel()
    for kind, of_kind in enumerate(weights_by_rank):
        # Each weight goes one block further each way, so that a total leaves out its own blocks.
        table = np.bincount(cells + (side + 1) * lists, of_kind, side * side * lists)
        totals = table.reshape(side, side, lists).cumsum(axis=0).cumsum(axis=1)
        sums[kind][by_rank] += sums_by_rank[kind] + totals.take(cells)
    return sums.reshape(-1, lists, size)


def _within_blocks(ranks: Ints, weights: Floats, block: int) -> Floats:
    """Each block is a list by itself."""
    ranks, weights = ranks.reshape(-1, block), weights.reshape(len(weights), -1, block)
    sums = np.empty(weights.shape)
    at_once = max(BATCH // block, 1)
    for start in range(0, len(ranks), at_once):
        part = slice(start, start + at_once)
        if block <= SHORT_LIST:
            sums[:, part] = _pair_by_pair(ranks[part], weights[:, part])
        else:
            sums[:, part] = _in_each_list(ranks[part], weights[:, part], _block_size(block))
    return sums.reshape(len(weights), -1)


def _pair_by_pair(ranks: Ints, weights: Floats) -> Floats:
    # With the lists along the last axis, each step works on long runs of memory.
    ranks, weights = ranks.T.astype(np.int32, order="C"), weights.swapaxes(1, 2).copy()
    sums = np.zeros(weights.shape)
    for place in range(1, len(ranks)):
        is_lower = (ranks[:place] < ranks[place]).astype(float)
        np.einsum("kel,el->kl", weights[:, :place], is_lower, out=sums[:, place])
    return sums.swapaxes(1, 2)
