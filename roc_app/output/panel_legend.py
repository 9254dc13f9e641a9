"""A legend: its size, its place in or under a plot, and drawing it. Lengths are in points."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend as DrawnLegend

from roc_app.core.charts.placement import Size
from roc_app.core.figure_edits import Place, Position
from roc_app.output.free_room import FreeRoom
from roc_app.output.legend_rows import Row
from roc_app.output.pens import Pens

# In ems: a sample, the gap after it, the border, a line, and the gaps between rows and columns.
HANDLE, AFTER_HANDLE, BORDER, LINE, BETWEEN_ROWS, BETWEEN_COLUMNS = 2.2, 0.5, 0.25, 1.15, 0.2, 1.5
# In ems: the air between a legend and the data.
AIR = 0.3
# In shares of the plot: the tallest legend inside it, and how far one may lie from a side.
TALLEST_INSIDE, FURTHEST_FROM_SIDE = 0.45, 0.1
# Likewise: between the plot's edges and a legend that was put in a corner.
MARGIN = 0.015


@dataclass(frozen=True)
class Legend:
    rows: list[Row]
    # Each row's, with its line breaks.
    texts: list[str]
    columns: int
    width: float
    height: float

    @classmethod
    def of(cls, rows: list[Row], pens: Pens, most_width: float, most_columns: int = 1) -> Self:
        """It is wider than `most_width` only where an estimate and its interval are."""
        face = pens.face("legend_size")
        indent = (HANDLE + AFTER_HANDLE) * face.size
        border, gap = 2 * BORDER * face.size, BETWEEN_COLUMNS * face.size
        lines = [row.lines(face, most_width - indent - border) for row in rows]
        widths = np.array([indent + max(map(face.width, one)) for one in lines])
        heights = np.array([len(one) * LINE + BETWEEN_ROWS for one in lines]) * face.size

        def size(columns: int) -> Size:
            wide = sum(column.max() + gap for column in np.array_split(widths, columns)) - gap
            tall = max(column.sum() for column in np.array_split(heights, columns))
            return float(wide + border), float(tall + border - BETWEEN_ROWS * face.size)

        counts = range(1, min(most_columns, len(rows)) + 1)
        fitting = [count for count in counts if count == 1 or size(count)[0] <= most_width]
        columns = min(fitting, key=lambda count: round(size(count)[1]))
        return cls(rows, ["\n".join(one) for one in lines], columns, *size(columns))

    def free_corner(self, room: FreeRoom, pens: Pens) -> Position | None:
        """Its upper left corner in shares of the plot, at a side where it covers nothing."""
        width, height = room.size
        if self.height > TALLEST_INSIDE * height:
            return None
        air = AIR * pens.spec.text_size("legend_size")
        left, bottom, covered = room.places((self.width, self.height), air)
        left, bottom = left[covered == 0] / width, bottom[covered == 0] / height
        to_right, to_top = 1 - left - self.width / width, 1 - bottom - self.height / height
        # The lower right corner is best, then the other corners, and then the sides between them.
        to_side = np.minimum(to_right, left + 0.04)
        costs = 3 * to_side + np.minimum(bottom, to_top + 0.04)
        costs[np.minimum(to_right, left) > FURTHEST_FROM_SIDE] = math.inf
        if not np.isfinite(costs).any():
            return None
        best = costs.argmin()
        return float(left[best]), float(1 - to_top[best])

    def corner_at(self, place: Place, plot: Size) -> Position | None:
        """Its upper left corner in shares of the plot, for a place inside it."""
        near, far = MARGIN, 1 - MARGIN
        width, height = self.width / plot[0], self.height / plot[1]
        return {
            Place.UPPER_LEFT: (near, far),
            Place.UPPER_RIGHT: (far - width, far),
            Place.LOWER_LEFT: (near, near + height),
            Place.LOWER_RIGHT: (far - width, near + height),
        }.get(place)

    def draw(self, owner: Axes | Figure, corner: Position, pens: Pens) -> DrawnLegend:
        """`corner` is its upper left, in shares of the owner."""
        drawn = owner.legend(
            [pens.handle(row.layer, row.part) for row in self.rows],
            self.texts,
            loc="upper left",
            bbox_to_anchor=corner,
            ncols=self.columns,
            fontsize=pens.spec.text_size("legend_size"),
            handlelength=HANDLE,
            handletextpad=AFTER_HANDLE,
            labelspacing=BETWEEN_ROWS,
            columnspacing=BETWEEN_COLUMNS,
            borderpad=BORDER,
            borderaxespad=0,
            facecolor=pens.palette.paper,
            edgecolor="none",
            framealpha=1,
        )
        for text in drawn.get_texts():
            text.set_linespacing(LINE)
        return drawn
