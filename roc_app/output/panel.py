"""One chart drawn with matplotlib. Lengths are in points."""

from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from roc_app.core.charts.description import Axis, Chart, Note
from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.parts import axis_parts
from roc_app.output.axis_table import draw_axis_table
from roc_app.output.fonts import Typeface
from roc_app.output.panel_labels import Labels
from roc_app.output.panel_legend import Legend, PlotRoom, draw_legend, plan_legend
from roc_app.output.pens import LINE_HEIGHT, Pens
from roc_app.output.preview import Drawn

GRID_COLOUR = "#dddddd"


@dataclass(frozen=True)
class Panel:
    edited: EditedChart
    pens: Pens

    @property
    def chart(self) -> Chart:
        return self.edited.chart

    @property
    def _em(self) -> float:
        return self.pens.spec.font_size

    @property
    def _tick_face(self) -> Typeface:
        return self.pens.face("tick_size")

    @property
    def _table_face(self) -> Typeface:
        return self.pens.face("legend_size")

    @property
    def left_margin(self) -> float:
        ticks = self.chart.y.ticks
        labels = ["−0.00"] if ticks is None else [text for _, text in ticks]
        of_axis = 1.2 * (self._em + self.pens.spec.text_size("axis_size"))
        of_axis += max(map(self._tick_face.width, labels), default=0)
        table = self.chart.table
        return max(of_axis, table.reach_left(self._table_face.width)) if table else of_axis

    @property
    def right_margin(self) -> float:
        of_axis = 1.2 * max(self._em, self._tick_face.size)
        table = self.chart.table
        return max(of_axis, table.reach_right(self._table_face.width)) if table else of_axis

    @property
    def bottom_margin(self) -> float:
        """For the x axis, and any table under it."""
        if self.chart.table is None:
            return self._x_axis_height
        return self._table_baselines()[-1] + 0.5 * self._table_face.size

    @property
    def _x_axis_height(self) -> float:
        return 1.1 * self._em + 1.2 * (self._tick_face.size + self.pens.spec.text_size("axis_size"))

    def _table_baselines(self) -> list[float]:
        lines = self.chart.table.lines if self.chart.table else 0
        size = self._table_face.size
        return [self._x_axis_height + (0.55 + line * LINE_HEIGHT) * size for line in range(lines)]

    def legend(self, width: float, height: float, most_width: float) -> Legend | None:
        right = width + self.right_margin
        room = PlotRoom(width, height, self.left_margin, right, self.bottom_margin)
        return plan_legend(self.edited, self.pens, room, most_width)

    def draw(self, axes: Axes, width: float, height: float, legend: Legend | None) -> list[Drawn]:
        chart = self.chart
        style = self.pens.spec.style
        self._draw_axis(axes.xaxis, chart.x, width, across=True, has_grid=style.grid_x)
        self._draw_axis(axes.yaxis, chart.y, height, across=False, has_grid=style.grid_y)
        axes.set(xlim=chart.x.padded, ylim=chart.y.padded)
        axes.spines[["top", "right"]].set_visible(False)
        if chart.table:
            draw_axis_table(
                axes,
                chart.table,
                chart.x,
                width=width,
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
            drawn.append(draw_legend(axes, legend, self.edited, self.pens))
        labels = Labels(self.edited, self.pens, width, height)
        return drawn + labels.draw(axes, [legend.box] if legend else [])

    def _draw_axis(
        self, drawn_axis: Any, axis: Axis, room: float, *, across: bool, has_grid: bool
    ) -> None:
        title_face = self.pens.face("axis_size")
        title = title_face.shorten(axis.label, room + 2 * self._em)
        drawn_axis.set_label_text(title, size=title_face.size)
        face = self._tick_face
        drawn_axis.set_tick_params(labelsize=face.size)
        if has_grid:
            drawn_axis.grid(color=GRID_COLOUR, linewidth=0.5)
            # Under the areas, which are the lowest of the layers.
            drawn_axis.set_zorder(-1)
        if axis.ticks is None:
            drawn_axis.set_major_locator(
                MaxNLocator(int(min(max(room / face.size / 5, 2), 7)), steps=[1, 2, 5, 10])
            )
            return
        sizes = (face.width(text) if across else face.size for _, text in axis.ticks)
        step = int(len(axis.ticks) * 1.1 * max(sizes, default=0) / room) + 1
        drawn_axis.set_ticks(
            [place for place, _ in axis.ticks[::step]], [text for _, text in axis.ticks[::step]]
        )
