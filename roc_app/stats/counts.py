"""The 2x2 table, for one cutoff or for an array of them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from roc_app.arrays import Total, Totals

# Sums of fractional weights carry rounding errors, so shares this close count as equal.
ROUNDING = 1e-10
CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Counts:
    """The cells are floats for speed, or Python integers where a comparison must be exact."""

    tp: Any
    fp: Any
    positives: Any
    negatives: Any

    @property
    def fn(self) -> Any:
        return self.positives - self.tp

    @property
    def tn(self) -> Any:
        return self.negatives - self.fp

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    def scaled(self, positives_by: Any, negatives_by: Any) -> "Counts":
        return Counts(
            self.tp * positives_by,
            self.fp * negatives_by,
            self.positives * positives_by,
            self.negatives * negatives_by,
        )

    def at_prevalence(self, prevalence: float | None) -> "Counts":
        """The same sensitivity and specificity at another prevalence. Whole numbers stay whole."""
        if prevalence is None:
            return self
        ill, everyone = as_typed(prevalence).as_integer_ratio()
        return self.scaled(self.negatives * ill, self.positives * (everyone - ill))


def cumulative(steps: Totals) -> Totals:
    """Running totals along the last axis, starting from the zero of a curve's row 0."""
    kind = np.float64 if is_fractional(steps) else np.int64
    totals = np.empty((*steps.shape[:-1], steps.shape[-1] + 1), dtype=kind)
    totals[..., 0] = 0
    if steps.dtype != kind:
        # Left to convert them, numpy would make a whole copy.
        totals[..., 1:] = steps
        steps = totals[..., 1:]
    np.cumsum(steps, axis=-1, out=totals[..., 1:])
    return totals


def is_fractional(totals: Totals) -> bool:
    return totals.dtype.kind == "f"


def short_total(total: Total) -> str:
    """A count in full, or a sum of fractional weights without its rounding errors."""
    return str(total) if isinstance(total, int) else f"{total:.7g}"


def as_typed(number: float) -> Fraction:
    """The decimal that the user meant: 93/100, not the float nearest to it."""
    return Fraction(f"{number:.15g}")


def parse_number(text: str) -> float:
    """Read `0.9` or `90%`. Moving the decimal point in the text is exact, and dividing is not."""
    return float(text[:-1] + "e-2" if text.endswith("%") else text)
