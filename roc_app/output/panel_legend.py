"""A panel's legend: its size, its place, and drawing it. Lengths are in points."""

from dataclasses import dataclass

from matplotlib.axes import Axes

from roc_app.core.charts import placement
from roc_app.core.charts.editing import EditedChart
from roc_app.core.figure_edits import Kind, Part, Place, Position
from roc_app.output.pens import LINE_HEIGHT, Pens
from roc_app.output.preview import Drawn, Movable

# In ems.
HANDLE = 2.2


@dataclass(frozen=True)
class PlotRoom:
    """The size of a plot, and what lies around it."""

    width: float
    height: float
    # From the plot's left edge: how far its panel reaches to the left, and to the right.
    left: float
    right: float
    # What the x axis takes under it.
    below: float


@dataclass(frozen=True)
class Legend:
    texts: list[str]
    width: float
    # In shares of the plot. It may lie outside.
    box: placement.Box
    movable: Movable
    # How far it reaches under the plot.
    depth: float


def plan_legend(
    edited: EditedChart, pens: Pens, room: PlotRoom, most_width: float
) -> Legend | None:
    """Unless it was put somewhere: inside the plot where it covers nothing, else under it."""
    chart = edited.chart
    face = pens.face("legend_size")
    indent = (HANDLE + 1.2) * face.size
    entries = placement.legend_entries(chart.layers)
    lines = [face.wrap(entry.text, most_width - indent) for _, entry in entries]
    if not lines:
        return None
    wide = indent + max(face.width(line) for entry in lines for line in entry)
    tall = (sum(map(len, lines)) * LINE_HEIGHT + 0.15 * len(lines) + 0.5) * face.size
    width, height = wide / room.width, tall / room.height
    under = (0, -(room.below + 0.2 * pens.spec.font_size) / room.height)
    edit = pens.spec.edit_of(Part(Kind.LEGEND, edited.key))
    if edit.position:
        corner = edit.position
    elif edit.place:
        corner = _corner_at(edit.place, width, height) or under
    else:
        ink = placement.ink_points(chart.layers, chart.x.padded, chart.y.padded)
        box = placement.legend_box((width, height), ink)
        fits = height < 0.45 and min(box) >= 0 and not placement.covered(box, ink)
        corner = (box[0], box[3]) if fits else under
    lowest = (-room.left / room.width, under[1])
    highest = (max(room.right / room.width - width, 0), 1)
    movable = Movable.within(corner, (1 / room.width, 1 / room.height), lowest, highest)
    left, top = movable.position
    texts = ["\n".join(entry) for entry in lines]
    depth = (height - top) * room.height - 0.2 * pens.spec.font_size
    return Legend(texts, wide, (left, top - height, left + width, top), movable, depth)


def _corner_at(place: Place, width: float, height: float) -> Position | None:
    """Its upper left corner, for a place inside the plot."""
    near, far = placement.MARGIN, 1 - placement.MARGIN
    return {
        Place.UPPER_LEFT: (near, far),
        Place.UPPER_RIGHT: (far - width, far),
        Place.LOWER_LEFT: (near, near + height),
        Place.LOWER_RIGHT: (far - width, near + height),
    }.get(place)


def draw_legend(axes: Axes, legend: Legend, edited: EditedChart, pens: Pens) -> Drawn:
    layers = edited.chart.layers
    drawn = axes.legend(
        [
            pens.handle(layer, edited.part_of(layer))
            for layer, _ in placement.legend_entries(layers)
        ],
        legend.texts,
        loc="upper left",
        bbox_to_anchor=legend.movable.position,
        fontsize=pens.spec.text_size("legend_size"),
        handlelength=HANDLE,
        handletextpad=0.5,
        labelspacing=0.3,
        borderpad=0.25,
        borderaxespad=0,
        facecolor=pens.palette.paper,
        edgecolor="none",
        framealpha=1,
    )
    drawn.set_zorder(len(layers))
    return Drawn(Part(Kind.LEGEND, edited.key), drawn, legend.movable)
