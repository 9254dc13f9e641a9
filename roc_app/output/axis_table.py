"""The table under a chart's x axis, drawn with matplotlib. Lengths are in points."""

from collections.abc import Callable
from dataclasses import replace

from matplotlib.axes import Axes

from roc_app.core.charts.axis_table import AxisRow, AxisTable
from roc_app.core.charts.description import Axis, Ink
from roc_app.output.fonts import Typeface


def draw_axis_table(
    axes: Axes,
    table: AxisTable,
    axis: Axis,
    *,
    width: float,
    baselines: list[float],
    face: Typeface,
    colour_of: Callable[[Ink], str],
) -> None:
    """`baselines` are those of its lines, measured down from the axis."""
    assert axis.ticks is not None
    low, high = axis.padded
    places = [(place - low) / (high - low) * width for place, _ in axis.ticks]
    labels = AxisRow("", "text", tuple(text for _, text in axis.ticks))
    # Only the ticks with a column are kept, and their labels must not touch either.
    step = replace(table, rows=(*table.rows, labels)).step(places[1] - places[0], face.width)
    axes.set_xticks(*zip(*axis.ticks[::step], strict=True))

    def write(text: str, x: float, down: float, colour: str, align: str) -> None:
        axes.annotate(
            text,
            (0, 0),
            (x, -down),
            xycoords="axes fraction",
            textcoords="offset points",
            color=colour,
            size=face.size,
            ha=align,
        )

    left = -table.reach_left(face.width)
    write(table.heading, left, baselines[0], colour_of("text"), "left")
    for row, down in zip(table.rows, baselines[1:], strict=True):
        colour = colour_of(row.ink)
        write(row.name, left, down, colour, "left")
        for x, cell in zip(places[::step], row.cells[::step], strict=True):
            write(cell, x, down, colour, "center")
