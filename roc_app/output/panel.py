"""One chart drawn with matplotlib, at one size. Lengths are in points."""

from dataclasses import dataclass, field
from functools import cached_property

from matplotlib.axes import Axes

from roc_app.core.charts.description import Chart, Note
from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.parts import LEGENDS, axis_parts
from roc_app.core.charts.placement import Box
from roc_app.core.figure_edits import Kind, Part, Place, Position
from roc_app.output.axis_table import draw_axis_table
from roc_app.output.fonts import Typeface
from roc_app.output.free_room import FreeRoom
from roc_app.output.legend_rows import Row
from roc_app.output.panel_axis import FittedAxis
from roc_app.output.panel_labels import Labels, Placed
from roc_app.output.panel_legend import Legend
from roc_app.output.pens import LINE_HEIGHT, Pens
from roc_app.output.preview import Drawn, Movable


@dataclass(frozen=True)
class PlacedLegend:
    legend: Legend
    # Its position is the upper left corner, in shares of the plot. It may lie outside.
    movable: Movable
    # From the plot's lower left corner.
    box: Box


@dataclass(frozen=True)
class Panel:
    edited: EditedChart
    pens: Pens
    # Of the plot.
    width: float
    height: float
    # Its labels for each box of a legend, as planning and drawing both need them.
    _labels_beside: dict[Box | None, list[Placed]] = field(default_factory=dict, init=False)

    @property
    def chart(self) -> Chart:
        return self.edited.chart

    @cached_property
    def _x(self) -> FittedAxis:
        return FittedAxis(self.chart.x, self.pens, self.width, is_across=True)

    @cached_property
    def _y(self) -> FittedAxis:
        return FittedAxis(self.chart.y, self.pens, self.height, is_across=False)

    @property
    def _table_face(self) -> Typeface:
        return self.pens.face("legend_size")

    @property
    def left_margin(self) -> float:
        table = self.chart.table
        return max(self._y.depth, table.reach_left(self._table_face.width) if table else 0)

    @property
    def right_margin(self) -> float:
        of_axis = max(1.2 * self.pens.spec.font_size, self._x.overhang)
        table = self.chart.table
        return max(of_axis, table.reach_right(self._table_face.width)) if table else of_axis

    @property
    def bottom_margin(self) -> float:
        """For the x axis, and any table under it."""
        if self.chart.table is None:
            return self._x.depth
        return self._table_baselines()[-1] + 0.5 * self._table_face.size

    def _table_baselines(self) -> list[float]:
        lines = self.chart.table.lines if self.chart.table else 0
        size = self._table_face.size
        return [self._x.depth + (0.9 + line * LINE_HEIGHT) * size for line in range(lines)]

    # The legend

    @property
    def _legend_part(self) -> Part:
        return Part(Kind.LEGEND, self.edited.key)

    @property
    def chosen_place(self) -> Position | Place | None:
        """Where the user put its legend."""
        edit = self.pens.spec.edit_of(self._legend_part)
        return edit.position or edit.place or self.pens.spec.edit_of(LEGENDS).place

    def free_corner(self, rows: list[Row]) -> Position | None:
        """For a legend inside the plot that covers nothing, and leaves the labels their room."""
        legend = self._legend(rows)
        corner = legend.free_corner(self._free_room(bands=True), self.pens)
        if corner is None:
            return None
        are_clear = self._labeller.are_clear
        if are_clear(self._labels(self._box(legend, corner))):
            return corner
        # The legend is not in the way of labels that would cover something without it too.
        return None if are_clear(self._labels(None)) else corner

    def legend(self, rows: list[Row], corner: Position | None, below: float) -> PlacedLegend:
        """Where the user put it, or else at the corner, or else so far below the plot."""
        legend = self._legend(rows)
        under = (0, -below / self.height)
        chosen = self.chosen_place
        if isinstance(chosen, Place):
            chosen = legend.corner_at(chosen, (self.width, self.height)) or under
        leftmost = -self.left_margin / self.width
        rightmost = (self.width + self.right_margin - legend.width) / self.width
        movable = Movable.within(
            chosen or corner or under,
            (1 / self.width, 1 / self.height),
            (leftmost, under[1]),
            (max(rightmost, leftmost), 1),
        )
        return PlacedLegend(legend, movable, self._box(legend, movable.position))

    def has_width_for(self, rows: list[Row]) -> bool:
        return self._legend(rows).width <= self.left_margin + self.width + self.right_margin

    def _legend(self, rows: list[Row]) -> Legend:
        """It reaches under the y axis's title only if that saves it a line."""
        widths = (self.width, self.left_margin + self.width + self.right_margin)
        legends = (Legend.of(rows, self.pens, width) for width in widths)
        return min(legends, key=lambda legend: legend.height)

    def _box(self, legend: Legend, corner: Position) -> Box:
        left, top = corner[0] * self.width, corner[1] * self.height
        return left, top - legend.height, left + legend.width, top

    # The labels

    def _free_room(self, *, bands: bool) -> FreeRoom:
        room = FreeRoom((self.width, self.height))
        room.take_layers(self.chart, self.pens.spec.line_scale, bands=bands)
        return room

    @property
    def _labeller(self) -> Labels:
        return Labels(self.edited, self.pens, self.width, self.height)

    def _labels(self, legend: Box | None) -> list[Placed]:
        if legend not in self._labels_beside:
            self._labels_beside[legend] = self._labeller.place(self._free_room(bands=False), legend)
        return self._labels_beside[legend]

    def draw(self, axes: Axes, legend: PlacedLegend | None) -> list[Drawn]:
        chart = self.chart
        style = self.pens.spec.style
        self._x.draw(axes.xaxis, has_grid=style.grid_x)
        self._y.draw(axes.yaxis, has_grid=style.grid_y)
        axes.set(xlim=chart.x.padded, ylim=chart.y.padded)
        axes.spines[["top", "right"]].set_visible(False)
        if chart.table:
            draw_axis_table(
                axes,
                chart.table,
                chart.x,
                width=self.width,
                baselines=self._table_baselines(),
                face=self._table_face,
                colour_of=self.pens.colour,
            )
        x_part, y_part = axis_parts(self.edited.key, chart)
        drawn = [Drawn(x_part, axes.xaxis), Drawn(y_part, axes.yaxis)]
        for order, (layer, part) in enumerate(zip(chart.layers, self.edited.parts, strict=True)):
            if not isinstance(layer, Note):
                artist = self.pens.draw(axes, layer, part, order)
                drawn += [Drawn(part, artist)] if part else []
        if legend:
            artist = legend.legend.draw(axes, legend.movable.position, self.pens)
            artist.set_zorder(len(chart.layers))
            drawn.append(Drawn(self._legend_part, artist, legend.movable))
        labels = self._labels(legend.box if legend else None)
        return drawn + [self._labeller.write(axes, label) for label in labels]
