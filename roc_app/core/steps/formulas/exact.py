"""Arithmetic in which 10.3 - 10.1 equals 1.3 - 1.1, so that equal results tie.

A number that was typed with a few decimals is held as a fraction of two whole numbers: 10.3 as
103 over 10. Floats hold whole numbers up to 2^53 exactly, so sums, products and quotients of such
fractions are exact, and the one division at the end gives the float nearest to the true result.
Longer numbers go through the same operations, with the usual rounding of floats.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roc_app.arrays import Floats

MOST_DECIMALS = 15
# With more digits than this, a number is taken to be a calculation's result.
_TYPED_BELOW = 1e14
_WHOLE_UP_TO = 2.0**53
_SAMPLE_SIZE = 500


@dataclass(frozen=True, eq=False)
class Fractions:
    """Each part is an array, or one number for all rows. The top is NaN where there is no value."""

    top: Any
    bottom: Any = 1.0

    @classmethod
    def of(cls, values: Any) -> "Fractions":
        if np.ndim(values) == 0:
            tops, bottoms = _row_by_row(np.array([values]))
            return cls(tops[0], bottoms[0])
        bottom = _usual_bottom(values)
        if bottom is None:
            return cls(values)
        top = values * bottom
        np.rint(top, out=top)
        differs = np.flatnonzero(top / bottom != values)
        longer = differs[~np.isnan(values[differs])]
        if not len(longer):
            return cls(top, bottom)
        bottoms = np.full(len(values), bottom)
        top[longer], bottoms[longer] = _row_by_row(values[longer])
        return cls(top, bottoms)

    @cached_property
    def values(self) -> Any:
        return _scaled(self.top, self.bottom, np.divide)

    def __neg__(self) -> "Fractions":
        return Fractions(-self.top, self.bottom)

    def __abs__(self) -> "Fractions":
        return Fractions(abs(self.top), abs(self.bottom))

    def __add__(self, other: "Fractions") -> "Fractions":
        mine, theirs = _cofactors(self.bottom, other.bottom)
        top = _scaled(self.top, mine) + _scaled(other.top, theirs)
        return Fractions(top, _scaled(self.bottom, mine))

    def __sub__(self, other: "Fractions") -> "Fractions":
        mine, theirs = _cofactors(self.bottom, other.bottom)
        top = _scaled(self.top, mine) - _scaled(other.top, theirs)
        return Fractions(top, _scaled(self.bottom, mine))

    def __mul__(self, other: "Fractions") -> "Fractions":
        return Fractions(self.top * other.top, _scaled(self.bottom, other.bottom))

    def __truediv__(self, other: "Fractions") -> "Fractions":
        mine, theirs = _cofactors(self.bottom, other.bottom)
        return Fractions(_scaled(self.top, mine), _scaled(other.top, theirs))

    def bounded(self) -> "Fractions":
        """Divided out where it is past being exact, so that a long formula cannot overflow."""
        too_long = abs(self.bottom) > _WHOLE_UP_TO
        return choose(too_long, Fractions(self.values), self) if np.any(too_long) else self

    def rounded(self, decimals: int) -> "Fractions":
        """Halves go away from zero, as in a spreadsheet."""
        step = Fractions(1.0, 10.0**decimals) if decimals >= 0 else Fractions(10.0**-decimals)
        steps = (self / step).values
        whole = np.trunc(steps)
        return Fractions(whole + np.sign(steps) * (abs(steps - whole) >= 0.5)) * step


def choose(condition: Any, if_so: Fractions, if_not: Fractions) -> Fractions:
    return Fractions(
        np.where(condition, if_so.top, if_not.top), np.where(condition, if_so.bottom, if_not.bottom)
    )


def _scaled(values: Any, factor: Any, operation: np.ufunc = np.multiply) -> Any:
    """Saves a pass over the rows where the factor is 1."""
    return values if np.ndim(factor) == 0 and factor == 1 else operation(values, factor)


def _cofactors(first: Any, second: Any) -> tuple[Any, Any]:
    """What to multiply each of two bottoms by, to make them equal."""
    if all(np.ndim(bottom) == 0 and float(bottom).is_integer() for bottom in (first, second)):
        shared = math.gcd(int(first), int(second)) or 1
        return second / shared, first / shared
    return second, first


def _usual_bottom(values: Floats) -> float | None:
    """The power of ten that suits most rows. None where next to none were typed."""
    sample = values[:: len(values) // _SAMPLE_SIZE + 1]
    sample = sample[np.isfinite(sample)]
    if not len(sample):
        return 1.0
    tops, bottoms = _row_by_row(sample)
    typed = np.sort(bottoms[tops == np.rint(tops)])
    if len(typed) < len(sample) / 20:
        return None
    return float(typed[len(typed) * 3 // 4])


def _row_by_row(values: Floats) -> tuple[Floats, Floats]:
    """Each value over the least power of ten that makes it whole, or else over 1."""
    tops = values.copy()
    bottoms = np.ones(len(values))
    rows = np.arange(len(values))
    for decimals in range(MOST_DECIMALS + 1):
        bottom = 10.0**decimals
        left = values[rows]
        top = np.rint(left * bottom)
        is_short = abs(top) < _TYPED_BELOW
        fits = is_short & (top / bottom == left)
        tops[rows[fits]] = top[fits]
        bottoms[rows[fits]] = bottom
        rows = rows[is_short & ~fits]
        if not len(rows):
            break
    return tops, bottoms
