"""The kinds of array that pass between the layers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
# Sums of the rows' weights: integers, unless the design has fractional weights.
Totals = NDArray[Any]
Total: TypeAlias = int | Any


def has_fractions(values: Floats) -> bool:
    """NaN and infinity count as no fraction."""
    return bool((values > np.floor(values)).any())
