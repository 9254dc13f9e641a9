"""Where a plot has nothing drawn. Lengths are in points from its lower left corner."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.description import Area, Chart, Dots, Line
from roc_app.core.charts.placement import Box, Size, as_shares, inked_in_each_box, running_totals

# An area that is more opaque is a bar, on which no text can be read.
PALE = 0.5
# Cells along the plot's longer side.
CELLS = 180


class FreeRoom:
    """A grid over the plot, whose cells are free or taken."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._cell = max(size) / CELLS
        shape = [math.ceil(length / self._cell) for length in size]
        self._taken = np.zeros(shape, dtype=bool)

    def take_layers(self, chart: Chart, line_scale: float, *, bands: bool) -> None:
        """With `bands`, the edges of pale areas count too."""

        def in_points(x: ArrayLike, y: ArrayLike) -> Floats:
            return np.asarray(as_shares(x, y, chart.x.padded, chart.y.padded).T * self.size)

        for layer in chart.layers:
            if isinstance(layer, Line):
                self.take_line(in_points(layer.x, layer.y))
            elif isinstance(layer, Dots):
                self._take_dots(in_points(layer.x, layer.y), layer.size * line_scale / 2)
            elif isinstance(layer, Area):
                low, high = in_points(layer.x, layer.low), in_points(layer.x, layer.high)
                if layer.opacity > PALE:
                    self._take_bars(low, high)
                    self.take_line(low)
                elif bands:
                    self.take_line(low)
                    self.take_line(high)

    def take_line(self, corners: Floats) -> None:
        """`corners` has the shape (n, 2), with NaN at any gap."""
        is_drawn = np.isfinite(corners[:-1] + corners[1:]).all(axis=1)
        starts, steps = corners[:-1][is_drawn], np.diff(corners, axis=0)[is_drawn]
        # Zoomed in, a step can be far longer than the plot. Only the part in view is traced.
        with np.errstate(divide="ignore", invalid="ignore"):
            edges = np.array([-starts / steps, (self.size - starts) / steps])
        enter = np.fmax.reduce(edges.min(axis=0), axis=1, initial=0).clip(0, 1)
        leave = np.fmin.reduce(edges.max(axis=0), axis=1, initial=1).clip(enter, 1)
        starts = starts + steps * enter[:, None]
        steps = steps * (leave - enter)[:, None]
        counts = (np.hypot(*steps.T) / self._cell).astype(int) + 2
        step = np.arange(len(counts)).repeat(counts)
        along = (np.arange(len(step)) - (counts.cumsum() - counts)[step]) / (counts[step] - 1)
        self._take_points(starts[step] + steps[step] * along[:, None])

    def take_box(self, box: Box) -> None:
        left, bottom, right, top = (max(edge / self._cell, 0) for edge in box)
        self._taken[int(left) : math.ceil(right), int(bottom) : math.ceil(top)] = True

    def _take_dots(self, centres: Floats, radius: float) -> None:
        reach = np.linspace(-radius, radius, 4)
        around = np.array(np.meshgrid(reach, reach)).reshape(2, -1).T
        self._take_points((centres[:, None] + around).reshape(-1, 2))

    def _take_bars(self, low: Floats, high: Floats) -> None:
        for ((left, base), (_, top)), ((right, _), _) in pairwise(zip(low, high, strict=True)):
            if left < right and base != top:
                self.take_box((left, min(base, top), right, max(base, top)))

    def _take_points(self, points: Floats) -> None:
        cells = points / self._cell
        across, up = cells[((cells >= 0) & (cells < self._taken.shape)).all(axis=1)].astype(int).T
        self._taken[across, up] = True

    def places(self, size: Size, air: float) -> tuple[Floats, Floats, Ints]:
        """Wherever a box fits in the plot: its left, its bottom, and the taken cells it covers."""
        wide, tall = (math.ceil((length + 2 * air) / self._cell) for length in size)
        covered = inked_in_each_box(running_totals(self._taken), (wide, tall))
        left, bottom = np.indices(covered.shape).reshape(2, -1) * self._cell + air
        return left, bottom, covered.ravel()
