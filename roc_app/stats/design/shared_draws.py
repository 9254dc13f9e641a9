"""How often each replicate draws a group's first person or unit, its second, and so on."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from threading import Lock
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from roc_app.arrays import Ints

# For all samples together. A batch that is not kept is drawn again, with the same result.
MOST_BYTES_KEPT = 1 << 27
_KEEPING: WeakSet[SharedDraws] = WeakSet()
_LOCK = Lock()

# A (replicates, people or units) array.
Times = NDArray[np.uint8]


class SharedDraws:
    """They depend on sizes alone, so every score and statistic reads the same ones."""

    def __init__(self) -> None:
        # Each batch, with the state in which drawing it left the random stream.
        self._kept: dict[Hashable, tuple[Times, Any]] = {}
        self._bytes_kept = 0

    def __reduce__(self) -> tuple[type[SharedDraws], tuple[()]]:
        """A result that is pickled or copied leaves its batches behind."""
        return SharedDraws, ()

    def times_drawn(self, random: np.random.Generator, people: int, replicates: int) -> Times:
        return self.kept(partial(times_drawn, count=people), people, random, replicates)

    def kept(
        self,
        draw: Callable[[np.random.Generator, int], Ints],
        sizes: Hashable,
        random: np.random.Generator,
        replicates: int,
    ) -> Times:
        """What `draw(random, replicates)` gives, which `sizes` must settle. It is read-only."""
        stream = random.bit_generator
        key = (sizes, replicates, str(stream.state))
        if batch := self._kept.get(key):
            times, stream.state = batch
            return times
        # The chance that a replicate draws anyone 256 times is under 1e-490.
        times = draw(random, replicates).astype(np.uint8)
        times.flags.writeable = False
        with _LOCK:
            self._make_room()
            # Another score's bootstrap may have drawn the same batch meanwhile.
            if key not in self._kept and self._bytes_kept < MOST_BYTES_KEPT:
                self._kept[key] = (times, stream.state)
                self._bytes_kept += times.nbytes
                _KEEPING.add(self)
        return times

    def _make_room(self) -> None:
        """The other samples give way, or a script that keeps many results would fill the memory."""
        if sum(draws._bytes_kept for draws in _KEEPING) >= MOST_BYTES_KEPT:
            for other in set(_KEEPING) - {self}:
                other._kept, other._bytes_kept = {}, 0
                _KEEPING.remove(other)


def times_drawn(random: np.random.Generator, replicates: int, count: int) -> Ints:
    """Each replicate draws so many from so many, with replacement."""
    return count_in_each(random.integers(count, size=(replicates, count)), count)


def count_in_each(drawn: Ints, count: int) -> Ints:
    """From the numbers that each replicate drew, which it overwrites."""
    size = len(drawn) * count
    # Each replicate numbers its choices apart, so that one bincount serves them all.
    drawn += np.arange(0, size, count)[:, None]
    return np.bincount(drawn.ravel(), minlength=size).reshape(-1, count)
