"""Drawing the units, such as people or clusters, that are held out for validation."""

import numpy as np

from roc_app.arrays import Bools, Ints


def draw_held_out(levels: Ints, units: Ints, share: float, seed: int) -> Bools:
    """For each row, from a number for its outcome and a number for its unit. None is negative.

    Like units are lined up together, in random order, and taken at even steps. Each level thus
    gives its share to within one unit. Which numbers stand for the levels and units plays no part.
    """
    levels, units = _in_order_of_appearance(levels), _in_order_of_appearance(units)
    sizes = np.bincount(units)
    # 0 for the rarest level.
    rarity = np.bincount(levels).argsort(kind="stable").argsort()[levels]
    rarest = np.full(len(sizes), rarity.max())
    np.minimum.at(rarest, units, rarity)
    rows_of_rarest = np.bincount(units, rarity == rarest[units])
    random = np.random.default_rng(seed)
    start = random.random()
    line = np.lexsort((random.random(len(sizes)), sizes, rows_of_rarest, rarest))
    taken_so_far = np.floor(start + share * np.arange(len(line) + 1))
    is_held_out = np.empty(len(line), dtype=bool)
    is_held_out[line] = np.diff(taken_so_far) > 0
    return is_held_out[units]


def _in_order_of_appearance(codes: Ints) -> Ints:
    _, first_rows, positions = np.unique(codes, return_index=True, return_inverse=True)
    return np.asarray(first_rows.argsort().argsort()[positions])
