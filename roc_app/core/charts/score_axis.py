"""An axis in a score's own units, which copes with skew, words and infinite values."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.description import Axis
from roc_app.core.formats import elide
from roc_app.core.marker import Marker

# The axis turns logarithmic where most scores would fill less of a plain one than this.
CRAMPED = 0.12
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

    @classmethod
    def of(cls, index: int, marker: Marker, log: bool | None = None) -> "ScoreAxis":
        curve, last = marker.curve, len(marker.curve) - 1
        ends = curve.thresholds(np.array([1, 2, last - 1, last]).clip(1, last))
        finite = ends[np.isfinite(ends)].clip(-_HUGE, _HUGE)
        low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
        spread = np.sort(curve.thresholds(np.linspace(1, last, 11).round().astype(np.int64)))
        knee, sizes = None, np.abs(spread[(spread != 0) & np.isfinite(spread)])
        if len(sizes) and not marker.scale.words:
            lowest, middle, highest = spread[[1, 5, -2]].clip(low, high)
            # From zero up, skew shows in the middle score. Around zero, it shows in long tails.
            share = 2 * (middle - low) if low >= 0 else highest - lowest
            is_skewed = (
                last > 4 and share < CRAMPED * (high - low) and max(-low, high) > 20 * sizes.min()
            )
            if is_skewed if log is None else log:
                knee = max(float(low / 100 if low > 0 else sizes.min()), max(-low, high) * 1e-30)
        start, end = _position(np.array([low, high]), knee).tolist()
        pad = (end - start) * (
            0.5 / max(last - 1, 1) if marker.scale.words or last < 4 else 0.04
        ) or 0.5 * (abs(end) or 1)
        return cls(index, marker, knee, start - pad, end + pad)

    def position(self, scores: Any) -> Floats:
        """Infinite scores lie at the ends."""
        return _position(np.asarray(scores, dtype=float), self.knee).clip(self.low, self.high)

    def score(self, positions: Any) -> Floats:
        return np.asarray(positions if self.knee is None else np.sinh(positions) * self.knee)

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

    def axis(self, name: str) -> Axis:
        scale = self.marker.scale
        label = name + (f" ({scale.unit})" if scale.unit and scale.unit not in name else "")
        if scale.words:
            words = tuple((rank, elide(word, 16)) for rank, word in scale.labels.items())
            return Axis(label, self.low, self.high, words)
        if self.knee is None:
            return Axis(label, self.low, self.high)
        low, high = self.score([self.low, self.high]).tolist()
        powers = range(math.ceil(math.log10(self.knee)), math.ceil(math.log10(max(high, -low))) + 1)
        values = [0.0] + [
            sign * 10.0**power for sign in (1, -1) for power in powers[:: len(powers) // 10 + 1]
        ]
        if sum(low <= value <= high for value in values) < 3:
            values += [
                value * factor
                for value in (*values, 10.0 ** (powers.start - 1))
                for factor in (2, 5)
                if value
            ]
        shown = sorted(value for value in values if low <= value <= high)
        ticks = tuple((float(self.position(v)), f"{v:g}".replace("-", "−")) for v in shown)
        return Axis(
            f"{label}, {'log' if low > 0 else 'log-like'} scale", self.low, self.high, ticks
        )


def _position(scores: Floats, knee: float | None) -> Floats:
    with np.errstate(over="ignore"):
        return scores if knee is None else np.arcsinh(scores / knee)
