"""Plots of one size in rows and columns, with their legends. Lengths are in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from string import ascii_uppercase

from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.placement import Size
from roc_app.core.figure_edits import LEAST_SIZE, Place, Position
from roc_app.errors import InputError
from roc_app.output import legend_rows
from roc_app.output.legend_rows import Row
from roc_app.output.panel import Panel, PlacedLegend
from roc_app.output.panel_legend import Legend
from roc_app.output.pens import Pens

# In ems: the smallest plot, and the narrowest that is put beside another unasked.
SMALLEST_PLOT, NARROWEST_PLOT = 6, 13
# In ems: the gap between two panels, and before a legend outside them.
GAP = 0.5
# The height of plots of which none is square, as a share of their width.
WIDE_PLOT = 0.7
# The most of the figure's width that a legend beside the panels may take.
WIDEST_BESIDE = 0.5
# In ems: the height of a row that has a name, as in a forest plot.
NAMED_ROW = 1.3
# The sizes that are tried for the type of a legend on a slide.
LEGEND_SCALES = (1, 0.85, 0.7)


class Legends(Enum):
    """Where the legends go that the user has not placed."""

    INSIDE = auto()
    UNDER_EACH = auto()
    ONE_BELOW = auto()
    ONE_BESIDE = auto()


@dataclass(frozen=True)
class Grid:
    panels: list[Panel]
    across: int
    legends_go: Legends
    # The width and height that there are. The height may be infinite.
    room: Size
    # Of the legends inside the plots, once those have their size.
    corners: Sequence[Position] = ()

    @property
    def pens(self) -> Pens:
        return self.panels[0].pens

    @property
    def _em(self) -> float:
        return self.pens.spec.font_size

    @property
    def gap(self) -> float:
        return GAP * self._em

    @property
    def plot(self) -> Size:
        return self.panels[0].width, self.panels[0].height

    @property
    def is_roomy(self) -> bool:
        width, height = self.plot
        return min(width, height / WIDE_PLOT) >= NARROWEST_PLOT * self._em

    @property
    def letters(self) -> list[str]:
        """Each panel's, which may be empty. Any diagrams have the first."""
        if not self.pens.has_letters:
            return [""] * len(self.panels)
        return list(
            ascii_uppercase[self.pens.panel_count - len(self.panels) : self.pens.panel_count]
        )

    @property
    def above(self) -> float:
        """What lies over each plot."""
        if self.pens.has_letters:
            return 0.7 * self._em + self.pens.spec.text_size("title_size")
        return 0.5 * self._em

    @cached_property
    def margins(self) -> list[tuple[float, float]]:
        """To the left and to the right of each column's plots."""
        columns = (self.panels[column :: self.across] for column in range(self.across))
        return [
            (max(one.left_margin for one in column), max(one.right_margin for one in column))
            for column in columns
        ]

    def _row_of(self, position: int) -> slice:
        start = position - position % self.across
        return slice(start, start + self.across)

    @cached_property
    def depths(self) -> list[float]:
        """What lies under the plots of each row."""
        depths = [
            max(panel.bottom_margin, -legend.box[1] if legend else 0)
            for panel, legend in zip(self.panels, self.legends, strict=True)
        ]
        return [max(depths[self._row_of(start)]) for start in range(0, len(depths), self.across)]

    @property
    def size_of_panels(self) -> Size:
        width, height = self.plot
        return (
            sum(left + width + right + self.gap for left, right in self.margins) - self.gap,
            sum(self.above + height + depth for depth in self.depths),
        )

    @property
    def size(self) -> Size:
        width, height = self.size_of_panels
        if self.shared_legend is None:
            return width, height
        if self.legends_go is Legends.ONE_BESIDE:
            return width + self.gap + self.shared_legend.width, max(
                height, self.shared_legend.height
            )
        return width, height + self.gap + self.shared_legend.height

    # Legends

    @cached_property
    def all_rows(self) -> list[list[Row]]:
        return [legend_rows.rows_of(panel.edited, self.pens) for panel in self.panels]

    @cached_property
    def rows(self) -> list[list[Row]]:
        """Of each panel's own legend. One that was given a place says all that it has."""
        is_shared = self.legends_go in (Legends.ONE_BELOW, Legends.ONE_BESIDE)
        shortened = legend_rows.without_repeats(self.all_rows)
        rows = []
        for panel, whole, short in zip(self.panels, self.all_rows, shortened, strict=True):
            if isinstance(panel.chosen_place, Place) or (panel.chosen_place and not short):
                rows.append(whole)
            else:
                rows.append([] if is_shared and not panel.chosen_place else short)
        return rows

    def with_legends_inside(self) -> "Grid | None":
        """None unless all have room. Dragging one legend does not move the others."""
        corners = []
        for panel, rows in zip(self.panels, self.rows, strict=True):
            corner = panel.free_corner(rows) if rows else (0, 1)
            if corner is None:
                return None
            corners.append(corner)
        return replace(self, corners=corners)

    @cached_property
    def legends(self) -> list[PlacedLegend | None]:
        """Those under one row of plots begin at one height."""
        legends: list[PlacedLegend | None] = []
        for position, (panel, rows) in enumerate(zip(self.panels, self.rows, strict=True)):
            below = max(one.bottom_margin for one in self.panels[self._row_of(position)])
            corner = self.corners[position] if self.corners else None
            is_waiting = self.legends_go is Legends.INSIDE and not (corner or panel.chosen_place)
            legends.append(panel.legend(rows, corner, below) if rows and not is_waiting else None)
        return legends

    @cached_property
    def shared_legend(self) -> Legend | None:
        if self.legends_go in (Legends.INSIDE, Legends.UNDER_EACH):
            return None
        rows = legend_rows.as_one_legend(
            [
                (self.letters[position], rows)
                for position, rows in enumerate(self.all_rows)
                if not self.panels[position].chosen_place
            ]
        )
        if not rows:
            return None
        if self.legends_go is Legends.ONE_BESIDE:
            return Legend.of(rows, self.pens, WIDEST_BESIDE * self.room[0])
        return Legend.of(rows, self.pens, self.room[0], most_columns=len(rows))

    # The size of the plots

    def fitted(self) -> "Grid | None":
        """With the largest plots that fit. Smaller ones wrap more text, so this takes rounds."""
        grid = self
        while True:
            width, height = grid._next_plot()
            if min(width, height) < SMALLEST_PLOT * self._em:
                return None
            if math.dist((width, height), grid.plot) < 0.01:
                return grid
            panels = [replace(panel, width=width, height=height) for panel in self.panels]
            grid = replace(self, panels=panels)

    def _next_plot(self) -> Size:
        width, height = self.plot
        width = min(width, width + (self.room[0] - self.size[0]) / self.across)
        height = min(height, height + (self.room[1] - self.size[1]) / len(self.depths))
        return _in_shape([panel.edited for panel in self.panels], width, height, self._em)


def _in_shape(charts: list[EditedChart], width: float, height: float, em: float) -> Size:
    """The largest plot within these lengths. If one chart is square, all are."""
    if any(one.chart.square for one in charts):
        return min(width, height), min(width, height)
    named_rows = max(len(one.chart.y.ticks or ()) for one in charts)
    return width, min(height, max(WIDE_PLOT * width, named_rows * NAMED_ROW * em))


def _fitted(
    charts: list[EditedChart], pens: Pens, room: Size, across: int, legends_go: Legends
) -> Grid | None:
    plot = _in_shape(charts, room[0] / across, room[1], pens.spec.font_size)
    panels = [Panel(edited, pens, *plot) for edited in charts]
    return Grid(panels, across, legends_go, room).fitted()


def plan_grid(charts: list[EditedChart], pens: Pens, room: Size) -> Grid:
    """Legends go inside where all have room there, and otherwise all go outside."""
    # A figure of a fixed height, such as a slide, is short of it. There, the largest plots win.
    is_low = math.isfinite(room[1])
    counts = _counts_across(len(charts), pens.spec.columns, is_low=is_low)
    tried = (_fitted(charts, pens, room, across, Legends.INSIDE) for across in counts)
    grids = list(filter(None, tried))
    if is_low or not grids:
        bare = _largest(grids)
    else:
        bare = next((grid for grid in grids if grid.is_roomy), grids[-1])
    if inside := bare.with_legends_inside():
        return inside
    if is_low:
        return _on_a_slide(charts, bare)
    tried = (_fitted(charts, pens, room, bare.across, way) for way in _ways_outside(bare))
    grids = list(filter(None, tried))
    # A long legend under a narrow panel would leave a tall gap under the others.
    lowest = min((grid.size[1] for grid in grids), default=0)
    return _largest([grid for grid in grids if grid.size[1] <= 1.15 * lowest])


def _on_a_slide(charts: list[EditedChart], bare: Grid) -> Grid:
    """A legend may stand beside the plots, and one that would crowd them gets smaller type."""
    spec = bare.pens.spec
    grids: list[Grid] = []
    for scale in (1,) if spec.style.legend_size else LEGEND_SCALES:
        size = max(scale * spec.text_size("legend_size"), LEAST_SIZE)
        pens = replace(bare.pens, spec=replace(spec, style=replace(spec.style, legend_size=size)))
        ways = (*_ways_outside(bare), Legends.ONE_BESIDE)
        grids += filter(None, (_fitted(charts, pens, bare.room, bare.across, way) for way in ways))
        if any(grid.is_roomy for grid in grids):
            break
    return _largest(grids)


def _counts_across(count: int, chosen: int | None, *, is_low: bool) -> list[int]:
    """How many panels might stand side by side, from the best to the worst."""
    if chosen:
        return [min(count, chosen)]
    if count == 4:
        return [4, 2, 1] if is_low else [2, 1]
    return list(range(min(count, 3), 0, -1))


def _ways_outside(grid: Grid) -> list[Legends]:
    """From the best to the worst."""
    pairs = zip(grid.panels, grid.rows, strict=True)
    if not all(panel.has_width_for(rows) for panel, rows in pairs if rows):
        return [Legends.ONE_BELOW]
    if len(grid.panels) > 1 and not grid.pens.has_letters:
        # One legend could not say which panel an entry is of.
        return [Legends.UNDER_EACH]
    if legend_rows.have_rows_in_common(grid.all_rows):
        return [Legends.ONE_BELOW]
    return [Legends.UNDER_EACH, Legends.ONE_BELOW]


def _largest(grids: list[Grid]) -> Grid:
    """An earlier one gives way only to plots that are clearly larger."""
    if not grids:
        raise InputError(
            "The figure is too small for its text. Enlarge it, or lower the font size."
        )
    most = max(min(grid.plot) for grid in grids)
    return next(grid for grid in grids if min(grid.plot) >= 0.9 * most)
