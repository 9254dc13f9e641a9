"""Sums over pairs of rows, against a look at every pair."""

import numpy as np
import pytest

from roc_app.stats.ordered_pairs import sum_pairs, sums_of_earlier_and_lower

# A list that is taken whole, one in blocks, and one in blocks of blocks.
SIZES = [1, 40, 700, 1500]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("distinct", [1, 7, 5000])
def test_the_earlier_and_lower(size, distinct):
    random = np.random.default_rng([size, distinct])
    ranks, weights = random.integers(distinct, size=size), random.random((3, size))
    expected = [weights[:, :at] @ (ranks[:at] < ranks[at]) for at in range(size)]
    np.testing.assert_allclose(sums_of_earlier_and_lower(ranks, weights).T, expected)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("is_tied", [False, True])
def test_each_rows_pairs(size, is_tied):
    random = np.random.default_rng(size)
    stages = random.integers(size // 3 + 1, size=size)
    ranks = random.permutation(size) // (9 if is_tied else 1)
    as_earlier, as_later = random.random((2, size))
    every = np.outer(as_earlier, as_later) * (stages[:, None] < stages)
    falling = every * (np.sign(ranks[:, None] - ranks) + 1) / 2
    expected = [pairs.sum(axis=0) + pairs.sum(axis=1) for pairs in (every, falling)]
    np.testing.assert_allclose(sum_pairs(stages, ranks, as_earlier, as_later), expected, atol=1e-9)
