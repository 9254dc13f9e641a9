"""From a chart's units and inks to pixels and colours.

Items are given pixels, not the chart's units: dashes, dots and labels are sized in pixels, and a
score's axis may span 1e-300 or 1e300, which is beyond Qt's transforms.
"""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont

from roc_app.arrays import Floats
from roc_app.core.charts.description import Ink, Range
from roc_app.core.charts.palette import Palette
from roc_app.core.charts.placement import Box

# A chart gives widths and sizes in points.
PIXELS_PER_POINT = 1.3
# In pixels. Qt cannot draw to a point that is much further out of view.
FURTHEST = 1e6
_Place = TypeVar("_Place", float, Floats)


@dataclass(frozen=True, kw_only=True)
class Surface:
    """The area inside the axes: its size in pixels, and the part of the chart that it shows."""

    width: float
    height: float
    x: Range
    y: Range
    palette: Palette
    font: QFont
    # The screen's dots per pixel: 2 at a scale of 200%.
    pixel_ratio: float

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """A row for each point, measured from the top left corner."""
        across = self._across(np.asarray(x, dtype=float))
        down = self._down(np.asarray(y, dtype=float))
        return np.column_stack([across, down]).clip(-FURTHEST, FURTHEST)

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self._across(x), self._down(y))

    def _across(self, x: _Place) -> _Place:
        return (x - self.x[0]) * (self.width / (self.x[1] - self.x[0]))

    def _down(self, y: _Place) -> _Place:
        return (self.y[1] - y) * (self.height / (self.y[1] - self.y[0]))

    def rectangle(self, box: Box) -> QRectF:
        left, bottom, right, top = box
        return QRectF(
            left * self.width,
            (1 - top) * self.height,
            (right - left) * self.width,
            (top - bottom) * self.height,
        )

    def box(self, area: QRectF) -> Box:
        return (
            area.left() / self.width,
            1 - area.bottom() / self.height,
            area.right() / self.width,
            1 - area.top() / self.height,
        )

    def colour(self, ink: Ink, opacity: float = 1) -> QColor:
        colour = QColor(self.palette.colour(ink))
        colour.setAlphaF(opacity)
        return colour
