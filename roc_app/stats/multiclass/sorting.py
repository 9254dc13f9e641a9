"""Each class's score is sorted once, for all the averages."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints


class SortedScore(NamedTuple):
    # Its different values, lowest first.
    distinct: Floats
    # Each row's position among them.
    steps: Ints


def sort_each(scores: Iterable[Floats]) -> list[SortedScore]:
    return [SortedScore(*np.unique(values, return_inverse=True)) for values in scores]
