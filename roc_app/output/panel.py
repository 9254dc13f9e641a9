"""One chart drawn with matplotlib. Lengths are in points."""

from dataclasses import dataclass, replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Axis, Chart, Dots, Layer, Line, Note
from roc_app.core.charts.notes import NotePlacer
from roc_app.core.charts.palette import Palette
from roc_app.output.axis_table import draw_axis_table
from roc_app.output.fonts import Typeface

# The font size at which a layer's width and size hold as given.
BASE_FONT = 9
LINE_HEIGHT = 1.3
HANDLE = 2.2
# In ems: the room that the x axis takes under the plot.
BELOW = 3.5


@dataclass(frozen=True)
class Legend:
    texts: list[str]
    width: float
    height: float
    # None puts it under the plot.
    box: placement.Box | None


@dataclass(frozen=True)
class Panel:
    chart: Chart
    face: Typeface
    palette: Palette

    @property
    def small(self) -> Typeface:
        return replace(self.face, size=self.face.size * 0.9)

    @property
    def left_margin(self) -> float:
        ticks = self.chart.y.ticks
        labels = ["−0.00"] if ticks is None else [text for _, text in ticks]
        of_axis = 2.4 * self.face.size + max(map(self.face.width, labels), default=0)
        table = self.chart.table
        return max(of_axis, table.reach_left(self.small.width)) if table else of_axis

    @property
    def right_margin(self) -> float:
        of_axis = 1.2 * self.face.size
        table = self.chart.table
        return max(of_axis, table.reach_right(self.small.width)) if table else of_axis

    @property
    def bottom_margin(self) -> float:
        """For the x axis, and any table under it."""
        if self.chart.table is None:
            return BELOW * self.face.size
        return self._table_baselines()[-1] + 0.5 * self.small.size

    def _table_baselines(self) -> list[float]:
        lines = self.chart.table.lines if self.chart.table else 0
        first = (BELOW + 0.5) * self.face.size
        return [first + line * LINE_HEIGHT * self.small.size for line in range(lines)]

    def _ink(self) -> Any:
        return placement.ink_points(self.chart.layers, self.chart.x.padded, self.chart.y.padded)

    def legend(self, width: float, height: float, room: float) -> Legend:
        """Inside the plot where it covers nothing, else under it and up to `room` wide."""
        face, entries = self.small, placement.legend_entries(self.chart.layers)
        indent = (HANDLE + 1.2) * face.size
        lines = [face.wrap(entry.text, room - indent) for _, entry in entries]
        if not lines:
            return Legend([], 0, 0, None)
        wide = indent + max(face.width(line) for entry in lines for line in entry)
        tall = (sum(map(len, lines)) * LINE_HEIGHT + 0.15 * len(lines) + 0.5) * face.size
        ink = self._ink()
        box = placement.legend_box((wide / width, tall / height), ink)
        fits = tall < 0.45 * height and min(box) >= 0 and not placement.covered(box, ink)
        return Legend(["\n".join(entry) for entry in lines], wide, tall, box if fits else None)

    def draw(self, axes: Axes, width: float, height: float, legend: Legend) -> None:
        chart, palette = self.chart, self.palette
        axes.set(xlim=chart.x.padded, ylim=chart.y.padded)
        for drawn_axis, axis, room in ((axes.xaxis, chart.x, width), (axes.yaxis, chart.y, height)):
            drawn_axis.set_label_text(self.face.shorten(axis.label, room + 2 * self.face.size))
            self._ticks(drawn_axis, axis, room, across=drawn_axis is axes.xaxis)
        axes.spines[["top", "right"]].set_visible(False)
        if chart.table:
            draw_axis_table(
                axes,
                chart.table,
                chart.x,
                width=width,
                baselines=self._table_baselines(),
                face=self.small,
                palette=palette,
            )
        for order, layer in enumerate(chart.layers):
            self._draw_layer(axes, layer, order)
        if legend.texts:
            under = -(self.bottom_margin + 0.2 * self.face.size) / height
            axes.legend(
                [self._handle(layer) for layer, _ in placement.legend_entries(chart.layers)],
                legend.texts,
                loc="upper left",
                bbox_to_anchor=(legend.box[0], legend.box[3]) if legend.box else (0, under),
                fontsize=self.small.size,
                handlelength=HANDLE,
                handletextpad=0.5,
                labelspacing=0.3,
                borderpad=0.25,
                borderaxespad=0,
                facecolor=palette.paper,
                edgecolor="none",
                framealpha=1,
            ).set_zorder(len(chart.layers))
        self._draw_notes(axes, width, height, [legend.box] if legend.box else [])

    def _draw_notes(
        self, axes: Axes, width: float, height: float, taken: list[placement.Box]
    ) -> None:
        chart, palette, small = self.chart, self.palette, self.small

        def size_of(note: Note) -> placement.Size:
            return small.width(note.text, bold=note.strong) / width, 1.1 * small.size / height

        gap = (0.45 * small.size / width, 0.3 * small.size / height)
        placer = NotePlacer(chart.layers, (chart.x.padded, chart.y.padded), gap, size_of)
        for note, box, leader, _ in placer.place(chart.layers, taken):
            if leader:
                self._draw_layer(axes, leader, 0)
            axes.text(
                box[0],
                (box[1] + box[3]) / 2,
                note.text,
                transform=axes.transAxes,
                color=palette.colour(note.ink),
                size=small.size,
                weight="bold" if note.strong else "normal",
                va="center",
                bbox={"color": palette.paper, "alpha": note.backing, "pad": 0.6, "linewidth": 0},
                zorder=len(chart.layers) + 1,
            )

    def _ticks(self, drawn_axis: Any, axis: Axis, room: float, *, across: bool) -> None:
        if axis.ticks is None:
            drawn_axis.set_major_locator(
                MaxNLocator(int(min(max(room / self.face.size / 5, 2), 7)), steps=[1, 2, 5, 10])
            )
            return
        sizes = (self.face.width(text) if across else self.face.size for _, text in axis.ticks)
        step = int(len(axis.ticks) * 1.1 * max(sizes, default=0) / room) + 1
        drawn_axis.set_ticks(
            [place for place, _ in axis.ticks[::step]], [text for _, text in axis.ticks[::step]]
        )

    def _style(self, layer: Line | Dots) -> dict[str, Any]:
        colour, scale = self.palette.colour(layer.ink), self.face.size / BASE_FONT
        if isinstance(layer, Line):
            dashes = self.palette.dashes(layer)
            return {
                "color": colour,
                "linewidth": layer.width * scale,
                "linestyle": (0, dashes) if dashes else "-",
                "solid_capstyle": "butt",
            }
        return {
            "linestyle": "none",
            "marker": {"d": "D"}.get(layer.shape, layer.shape),
            "markersize": layer.size * scale * 0.85,
            "markerfacecolor": self.palette.paper if layer.hollow else colour,
            "markeredgecolor": colour if layer.hollow else self.palette.paper,
            "markeredgewidth": (0.9 if layer.hollow else layer.size / 12) * scale,
        }

    def _draw_layer(self, axes: Axes, layer: Layer, order: int) -> None:
        if isinstance(layer, Area):
            colour = self.palette.colour(layer.ink)
            axes.fill_between(
                layer.x, layer.low, layer.high, color=colour, alpha=layer.opacity, lw=0, zorder=0
            )
        elif isinstance(layer, Line | Dots):
            axes.add_line(Line2D(layer.x, layer.y, zorder=order + 1, **self._style(layer)))

    def _handle(self, entry: Line | Area | Dots) -> Line2D | Patch:
        if isinstance(entry, Area):
            return Patch(color=self.palette.colour(entry.ink), alpha=entry.opacity, lw=0)
        return Line2D([], [], **self._style(entry))
