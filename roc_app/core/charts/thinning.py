"""Few rows that draw like all of them, found without a pass over the curve."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.description import Points, Range
from roc_app.core.charts.placement import Size
from roc_app.core.marker import Marker
from roc_app.stats.curve import Curve

# Steps along each axis. One is about a pixel of a large figure.
RESOLUTION = 1500
_ROWS_TO_DRAW: WeakKeyDictionary[Curve, Ints] = WeakKeyDictionary()


def rows_to_draw(curve: Curve) -> Ints:
    """Every chart of a curve draws the same rows, so they are kept for as long as it lives."""
    if curve not in _ROWS_TO_DRAW:
        _ROWS_TO_DRAW[curve] = _rows_between(curve, 0, len(curve) - 1)
    return _ROWS_TO_DRAW[curve]


def _rows_between(curve: Curve, first: int, last: int) -> Ints:
    """Between two neighbours, no count changes by more than a sliver, in sum or in proportion."""
    if last - first <= 2 * RESOLUTION:
        return np.arange(first, last + 1)
    found = [np.array([first, last])]
    for counts, size in zip((curve.tp, curve.fp), curve.sizes, strict=True):
        low, high = counts.item(first), counts.item(last)
        mean_weight = counts.item(-1) / size
        # Even steps serve the rates, and geometric ones the precision.
        even = np.linspace(low, high, RESOLUTION)
        geometric = np.geomspace(low + mean_weight, high + mean_weight, RESOLUTION) - mean_weight
        levels = np.concatenate([even, geometric])
        if not curve.is_weighted:
            levels = levels.round().astype(np.int64)
        rows = counts.searchsorted(levels)
        found += [rows, rows - 1]
    return _distinct(np.concatenate(found).clip(first, last))


def _distinct(rows: Ints) -> Ints:
    """Rising. np.unique would hash them, which is several times slower here."""
    rows = np.sort(rows)
    return rows.compress(np.diff(rows, prepend=-1) > 0)


def without_repeats(
    x: Floats, y: Floats, span: float = 1, height: float = 1
) -> tuple[Floats, Floats]:
    """Drop the points that would fall on the one before them."""
    across, up = (np.rint(places * (RESOLUTION / span)) for places in (x, y / height))
    keep = np.ones(len(x), dtype=bool)
    keep[1:-1] = (across[1:-1] != across[:-2]) | (up[1:-1] != up[:-2])
    return x.compress(keep), y.compress(keep)


def nearest_place(xs: Floats, ys: Floats, x: float, y: float, per_pixel: Size) -> int:
    """The position of the one that is fewest pixels from a point. A NaN is the furthest."""
    squares = ((xs - x) / per_pixel[0]) ** 2 + ((ys - y) / per_pixel[1]) ** 2
    return int(np.fmin(squares, np.inf).argmin())


@dataclass(frozen=True, eq=False)
class CurveTrack:
    """A curve whose x rises with the row."""

    index: int
    marker: Marker
    points: Points
    rows: Ints

    @classmethod
    def of(cls, index: int, marker: Marker, points: Points, zoom: Range | None) -> "CurveTrack":
        curve = marker.curve
        rows = rows_to_draw(curve)
        if zoom:
            x, _ = points(marker, rows)
            start, end = x.searchsorted(zoom[0]) - 1, x.searchsorted(zoom[1], "right")
            first, last = rows.take([start, end], mode="clip").tolist()
            rows = _distinct(np.concatenate([rows, _rows_between(curve, first, last)]))
        return cls(index, marker, points, rows)

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        """Where its rows are drawn."""
        return self.points(self.marker, self.rows)

    def nearest(self, x: float, y: float, per_pixel: tuple[float, float]) -> int:
        rows, (at_x, at_y) = self.rows, self.places
        while True:
            best = nearest_place(at_x, at_y, x, y, per_pixel)
            first, last = rows[max(best - 1, 0)], rows[min(best + 1, len(rows) - 1)]
            if last - first <= 2:
                return int(rows[best])
            # Look again among the rows that were thinned away on either side.
            rows = np.linspace(first, last, min(last - first + 1, 200)).round().astype(np.int64)
            at_x, at_y = self.points(self.marker, rows)

    def locate(self, row: int) -> tuple[float, float]:
        x, y = self.points(self.marker, np.array([row]))
        return float(x[0]), float(y[0])
