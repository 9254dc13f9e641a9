"""How a table that is too wide is split into parts, one under the other."""

import math
from collections.abc import Sequence


def even_bands(widths: Sequence[int], room: int) -> list[list[int]]:
    """The fewest groups of columns that fit, as even as they can be. Each starts with the first."""
    others = list(range(1, len(widths)))
    for count in range(1, len(others)):
        size = math.ceil(len(others) / count)
        groups = [[0, *others[start : start + size]] for start in range(0, len(others), size)]
        if all(sum(widths[at] for at in group) <= room for group in groups):
            return groups
    return [[0, at] for at in others] or [[0]]
