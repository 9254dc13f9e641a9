"""Few rows that draw like all of them, found without a pass over the curve."""

from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.description import Points, Range
from roc_app.core.marker import Marker
from roc_app.stats.curve import Curve

# Steps along each axis. One is about a pixel of a large figure.
RESOLUTION = 1500


def rows_to_draw(curve: Curve, first: int = 0, last: int | None = None) -> Ints:
    """Between two neighbours, no count changes by more than a sliver, in sum or in proportion."""
    last = len(curve) - 1 if last is None else last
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
    # np.unique would hash them, which is several times slower here.
    rows = np.sort(np.concatenate(found).clip(first, last))
    return rows.compress(np.diff(rows, prepend=-1) > 0)


def without_repeats(
    x: Floats, y: Floats, span: float = 1, height: float = 1
) -> tuple[Floats, Floats]:
    """Drop the points that would fall on the one before them."""
    cells = np.round(np.array([x, y / height]) * (RESOLUTION / span))
    keep = np.ones(len(x), dtype=bool)
    keep[1:-1] = (cells[:, 1:-1] != cells[:, :-2]).any(axis=0)
    return x[keep], y[keep]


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
            rows = np.union1d(rows, rows_to_draw(curve, first, last))
        return cls(index, marker, points, rows)

    def nearest(self, x: float, y: float, per_pixel: tuple[float, float]) -> int:
        rows = self.rows
        while True:
            at_x, at_y = self.points(self.marker, rows)
            best = int(np.nanargmin(np.hypot((at_x - x) / per_pixel[0], (at_y - y) / per_pixel[1])))
            first, last = rows[max(best - 1, 0)], rows[min(best + 1, len(rows) - 1)]
            if last - first <= 2:
                return int(rows[best])
            # Look again among the rows that were thinned away on either side.
            rows = np.unique(np.linspace(first, last, 200).round().astype(np.int64))

    def locate(self, row: int) -> tuple[float, float]:
        x, y = self.points(self.marker, np.array([row]))
        return float(x[0]), float(y[0])
