"""Exact sorts of floats that also tell where each came from.

numpy sorts values about three times as fast as it sorts indexes. So each float is made a whole
number of the same order, and carries its class or its position in its lowest bits.
"""

import os

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.counts import cumulative

SIGN_BIT = -(1 << 63)
OTHER_BITS = (1 << 63) - 1
# With fewer values, starting a thread costs about as much as it saves.
WORTH_TWO_CORES = 1 << 17


def sort_with_classes(keys: Floats, positive: Bools) -> Bools:
    """Sorts keys that hold no NaN, in place. Gives the class of each in its new position."""
    bits = keys.view(np.int64)
    is_below_zero = bits < 0
    # The two signs are sorted apart, so the sign bit can make room for the class.
    bits <<= 1
    bits |= positive
    below_zero, from_zero = _split(bits, is_below_zero)
    # Magnitudes then sort as signed numbers: falling below zero, and rising from it.
    below_zero ^= OTHER_BITS - 1
    from_zero ^= SIGN_BIT
    _sort(below_zero)
    _sort(from_zero)
    classes = bits.astype(np.uint8)
    classes &= 1
    # Each step is undone. Only an unsigned shift brings in a zero as the sign.
    unsigned = bits.view(np.uint64)
    unsigned >>= 1
    below_zero ^= SIGN_BIT | OTHER_BITS >> 1
    from_zero ^= 1 << 62
    return classes.view(bool)


def sort_with_order(keys: Floats) -> tuple[Floats, Ints]:
    """The keys sorted along the last axis, NaN last, and the flat position that each came from.

    They must be 64-bit floats. Equal keys, such as 0.0 and -0.0, come in any order.
    """
    bits = keys.view(np.int64)
    # Below zero, a float's other bits rise as it falls.
    packed = bits >> 63
    packed &= OTHER_BITS
    packed ^= bits
    packed[np.isnan(keys)] = OTHER_BITS
    position_bits = (1 << keys.size.bit_length()) - 1
    packed &= ~position_bits
    order = np.arange(keys.size).reshape(keys.shape)
    packed |= order
    _sort(packed)
    np.bitwise_and(packed, position_bits, out=order)
    in_order = keys.take(order)
    if (in_order[..., 1:] < in_order[..., :-1]).any():
        # Keys that differ only in the bits given up for the position are sorted once more.
        packed &= ~position_bits
        starts = run_starts(packed)
        places = np.flatnonzero(~(starts[..., :-1] & starts[..., 1:]))
        sources = places[np.lexsort((in_order.take(places), places // keys.shape[-1]))]
        order.put(places, order.take(sources))
        in_order.put(places, in_order.take(sources))
    return in_order, order


def distinct(keys: Floats) -> tuple[Floats, Ints]:
    """The different keys in order, and the position of each key among them. None is NaN."""
    in_order, order = sort_with_order(keys)
    starts = run_starts(in_order)
    positions = np.empty_like(order)
    positions[order] = cumulative(starts[1:-1])
    return in_order if starts.all() else in_order.compress(starts[:-1]), positions


def run_starts(in_order: Floats | Ints) -> Bools:
    """Along the last axis, where each run of equal values starts. One more marks the end."""
    starts = np.ones((*in_order.shape[:-1], in_order.shape[-1] + 1), dtype=bool)
    np.not_equal(in_order[..., 1:], in_order[..., :-1], out=starts[..., 1:-1])
    return starts


def _sort(values: Ints) -> None:
    """In place, along the last axis."""
    if values.shape[-1] < WORTH_TWO_CORES or os.cpu_count() == 1:
        values.sort()
        return
    from concurrent.futures import ThreadPoolExecutor

    half = values.shape[-1] // 2
    values.partition(half)
    with ThreadPoolExecutor(1) as meanwhile:
        lower_half = meanwhile.submit(values[..., :half].sort)
        values[..., half:].sort()
        lower_half.result()


def _split(values: Ints, goes_first: Bools) -> tuple[Ints, Ints]:
    """Moves the chosen values to the front, in place. Gives views of them and of the rest."""
    count = np.count_nonzero(goes_first)
    front, back = values[:count], values[count:]
    (leaving,) = (~goes_first[:count]).nonzero()
    (coming,) = goes_first[count:].nonzero()
    front[leaving], back[coming] = back[coming], front[leaving]
    return front, back
