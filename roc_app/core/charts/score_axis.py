"""An axis in a score's own units, which copes with skew, words and infinite values."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.description import Axis
from roc_app.core.formats import as_given, elide
from roc_app.core.marker import Marker

# The axis turns logarithmic where most scores would fill less of a plain one than this.
CRAMPED = 0.12
# An axis is trimmed where the middle four fifths of the scores fill less of it than this.
SQUEEZED = 0.2
# It then ends no further from them than this many times their spread: 6.4 SD, if they are normal.
FENCE = 2
# With fewer distinct scores, none can be called far out.
FEWEST_TO_TRIM = 20
_HUGE = 1e300


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    """Also the Track of a chart on which a cutoff is a vertical line."""

    index: int
    marker: Marker
    # None for a plain axis. Otherwise logarithmic beyond about this size, and straight within it.
    knee: float | None
    low: float
    high: float
    # Scores that lie far out are drawn at the ends, as infinite ones are.
    is_trimmed: bool = False

    @classmethod
    def of(cls, index: int, marker: Marker, log: bool | None = None) -> "ScoreAxis":
        curve, last = marker.curve, len(marker.curve) - 1
        # The two at each end, as the outermost may be infinite.
        ends = curve.thresholds(np.array([1, 2, last - 1, last]).clip(1, last))
        finite = ends[np.isfinite(ends)].clip(-_HUGE, _HUGE)
        low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
        knee = None if marker.scale.words or log is False else _knee(marker, low, high, log)
        may_trim = log is None and not marker.scale.words
        trimmed = _trimmed(marker, low, high, knee) if may_trim else None
        if trimmed:
            low, high, knee = trimmed
        start, end = _position(np.array([low, high]), knee).tolist()
        # A few values each get a slot of the same width.
        margin = 0.5 / max(last - 1, 1) if marker.scale.words or last < 4 else 0.04
        pad = (end - start) * margin or 0.5 * (abs(end) or 1)
        return cls(index, marker, knee, start - pad, end + pad, trimmed is not None)

    def position(self, scores: Any) -> Floats:
        """Infinite scores lie at the ends."""
        return _position(np.asarray(scores, dtype=float), self.knee).clip(self.low, self.high)

    def score(self, positions: Any) -> Floats:
        return _score(positions, self.knee)

    def of_rows(self, rows: Ints) -> Floats:
        nobody = self.low if self.marker.curve.lower else self.high
        return np.where(rows > 0, self.position(self.marker.curve.thresholds(rows)), nobody)

    def nearest(self, x: float, y: float, per_pixel: tuple[float, float]) -> int:
        curve = self.marker.curve
        row = curve.row_at(float(self.score(min(max(x, self.low), self.high))))
        rows = np.array([row, row + 1]).clip(1, len(curve) - 1)
        return int(rows[np.abs(self.of_rows(rows) - x).argmin()])

    def locate(self, row: int) -> tuple[float, None]:
        return float(self.of_rows(np.array(row))), None

    def axis(self, label: str) -> Axis:
        scale = self.marker.scale
        axis = Axis(label, self.low, self.high, knee=self.knee, score=self.marker.column.name)
        if scale.words:
            words = tuple((rank, elide(word, 16)) for rank, word in scale.labels.items())
            return replace(axis, ticks=words, write=None)
        remark = ", outliers at the edge" if self.is_trimmed else ""
        if self.knee is None:
            return replace(axis, label=label + remark)
        low, high = self.score([self.low, self.high]).tolist()
        ticks = tuple(
            (float(self.position(value)), as_given(value))
            for value in _powers_of_ten(self.knee, low, high)
        )
        scale_name = "log" if low > 0 else "log-like"
        return replace(axis, label=f"{label}, {scale_name} scale{remark}", ticks=ticks)


def _tenths(marker: Marker) -> Floats:
    """Of the distinct scores, so that a pile of zeros counts once. Rising."""
    rows = np.linspace(1, len(marker.curve) - 1, 11).round().astype(np.int64)
    return np.sort(marker.curve.thresholds(rows))


def _trimmed(
    marker: Marker, low: float, high: float, knee: float | None
) -> tuple[float, float, float | None] | None:
    """The ends and the knee of an axis without the outliers, if they would squeeze the rest."""
    curve = marker.curve
    if len(curve) <= FEWEST_TO_TRIM:
        return None
    bulk = _tenths(marker)[[1, 5, -2]].clip(low, high)
    start, first, _, last, end = _position(np.array([low, *bulk, high]), knee)
    if last - first >= SQUEEZED * (end - start):
        return None
    # Outliers alone can make scores look skewed.
    if _lopsidedness(bulk) <= max(_lopsidedness(_position(bulk, knee)), 0.25):
        knee = None
    first, _, last = _position(bulk, knee)
    reach = FENCE * (last - first)
    start, end = _position(np.array([low, high]), knee)
    if first - reach <= start and end <= last + reach:
        return None
    fences = _score(np.array([first - reach, last + reach]), knee)
    strict, lax = np.sort(curve.rows_at(fences))
    kept = curve.thresholds(np.array([strict + 1, lax])).clip(low, high)
    return float(kept.min()), float(kept.max()), knee


def _lopsidedness(bulk: Floats) -> float:
    """0 where the middle of three values is halfway between the others, and at most 1."""
    low, middle, high = bulk.tolist()
    return float(abs(low + high - 2 * middle) / (high - low)) if high > low else 0


def _knee(marker: Marker, low: float, high: float, log: bool | None) -> float | None:
    """`log` is True where the user asks for it, and None to go by the scores' skew."""
    last = len(marker.curve) - 1
    tenths = _tenths(marker)
    sizes = np.abs(tenths[(tenths != 0) & np.isfinite(tenths)])
    if not len(sizes):
        return None
    lowest, middle, highest = tenths[[1, 5, -2]].clip(low, high)
    # On one side of zero, skew shows in the middle score. Around zero, it shows in long tails.
    bulk = highest - lowest
    if low >= 0:
        bulk = 2 * (middle - low)
    elif high <= 0:
        bulk = 2 * (high - middle)
    largest = max(-low, high)
    is_skewed = last > 4 and bulk < CRAMPED * (high - low) and largest > 20 * sizes.min()
    if not (log or is_skewed):
        return None
    knee = low / 100 if low > 0 else sizes.min()
    if low < 0 < high:
        # A lower knee would stretch the middle, and split one peak in two.
        knee = np.median(sizes)
    return max(float(knee), largest * 1e-30)


def _powers_of_ten(knee: float, low: float, high: float) -> list[float]:
    """About ten at most, with their doubles and fivefolds where that leaves too few."""
    powers = range(math.ceil(math.log10(knee)), math.ceil(math.log10(max(high, -low))) + 1)
    sizes = [10.0**power for power in powers[:: len(powers) // 10 + 1]]
    values = [0.0, *sizes, *(-size for size in sizes)]
    if sum(low <= value <= high for value in values) < 3:
        starts = [*values[1:], 10.0 ** (powers.start - 1)]
        values += [start * factor for start in starts for factor in (2, 5)]
    return sorted(value for value in values if low <= value <= high)


def _position(scores: Floats, knee: float | None) -> Floats:
    with np.errstate(over="ignore"):
        return scores if knee is None else np.arcsinh(scores / knee)


def _score(positions: Any, knee: float | None) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(positions if knee is None else np.sinh(positions) * knee)
