"""Where a figure's title, panels and caption go. Lengths are in points; an em is the font size."""

import math
from dataclasses import dataclass
from string import ascii_uppercase

from matplotlib.figure import Figure

from roc_app.core.charts.parts import CAPTION, LETTERS, TITLE
from roc_app.core.figure_edits import Part
from roc_app.core.figure_spec import MM_PER_INCH, FigureSpec
from roc_app.errors import InputError
from roc_app.output.diagram import DiagramRows
from roc_app.output.panel import Panel
from roc_app.output.panel_legend import Legend
from roc_app.output.pens import LINE_HEIGHT
from roc_app.output.preview import Drawn

POINTS_PER_MM = 72 / MM_PER_INCH
# In ems.
EDGE = 0.6
SMALLEST_PLOT, NARROWEST_PANEL = 6, 21
# The height of a plot that is not square, as a share of its width.
WIDE_PLOT = 0.62


@dataclass(frozen=True)
class _Plot:
    panel: Panel
    width: float
    legend: Legend | None

    @property
    def width_with_legend(self) -> float:
        return max(self.width, self.legend.width if self.legend else 0)

    @property
    def depth(self) -> float:
        """What lies under it."""
        return max(self.panel.bottom_margin, self.legend.depth if self.legend else 0)


@dataclass(frozen=True)
class _Row:
    plots: list[_Plot]
    plot_height: float
    # With the letters, the axes and any legend under them.
    height: float


class _Grid:
    """Panels in rows, in cells of one width."""

    def __init__(self, panels: list[Panel], width: float, spec: FigureSpec) -> None:
        self.em = em = spec.font_size
        fitting = max(1, int(width / em / NARROWEST_PANEL))
        across = min(len(panels), spec.columns or min(fitting, 2 if len(panels) == 4 else 3))
        self.rows = [panels[start : start + across] for start in range(0, len(panels), across)]
        self.cell_width = (width - 2 * EDGE * em) / across
        self.has_letters = len(spec.panels) > 1 and spec.shows(LETTERS)
        self.above = 0.5 * em + spec.text_size("title_size") if self.has_letters else 0.4 * em
        self.margins = [
            max(panel.left_margin for panel in panels[column::across]) for column in range(across)
        ]
        self.right_margin = max(panel.right_margin for panel in panels)

    def room(self, column: int) -> float:
        return self.cell_width - self.margins[column] - self.right_margin

    def plan(self, most_height: float) -> list[_Row]:
        """The largest plots whose rows take no more than this height together."""
        rows = [self._row(panels, math.inf) for panels in self.rows]
        while (excess := sum(row.height for row in rows) - most_height) > 0.01:
            limit = max(row.plot_height for row in rows) - max(excess / len(rows), 1)
            rows = [self._row(panels, limit) for panels in self.rows]
        return rows

    def _row(self, panels: list[Panel], limit: float) -> _Row:
        rooms = [self.room(column) for column in range(len(panels))]
        squares = [room for room, panel in zip(rooms, panels, strict=True) if panel.chart.square]
        height = min(limit, *(squares or [WIDE_PLOT * min(rooms)]))
        if min(height, *rooms) < SMALLEST_PLOT * self.em:
            raise InputError(
                "The figure is too small for its text. Enlarge it, or lower the font size."
            )
        plots = []
        for room, panel in zip(rooms, panels, strict=True):
            width = height if panel.chart.square else room
            plots.append(_Plot(panel, width, panel.legend(width, height, room)))
        below = max(plot.depth for plot in plots)
        return _Row(plots, height, self.above + height + below)


def compose(
    panels: list[Panel], caption: list[str], spec: FigureSpec
) -> tuple[Figure, list[Drawn]]:
    """The figure, and what was drawn for each of its parts."""
    em, width = spec.font_size, spec.width * POINTS_PER_MM
    edge = EDGE * em
    big = panels[0].pens.face("title_size")
    small = panels[0].pens.face("caption_size")
    title = big.wrap(spec.title, width - 2 * edge, bold=True) if spec.title else []
    foot = [line for paragraph in caption for line in small.wrap(paragraph, width - 2 * edge)]
    top = edge + len(title) * LINE_HEIGHT * big.size
    bottom = edge + ((len(foot) + 0.5) * LINE_HEIGHT * small.size if foot else 0)

    given_height = spec.height_mm * POINTS_PER_MM if spec.height_mm else None
    room = (given_height or math.inf) - top - bottom
    diagrams = DiagramRows.of(panels, width - 2 * edge, room)
    plots = [panel for panel in panels if not panel.chart.diagram]
    grid = _Grid(plots, width, spec) if plots else None
    rows = grid.plan(room - diagrams.height) if grid else []
    needed = top + bottom + diagrams.height + sum(row.height for row in rows)
    height = given_height or needed
    figure = Figure((width / 72, height / 72))
    drawn: list[Drawn] = []

    def write(
        part: Part, x: float, y: float, lines: list[str], size: float, weight: str = "normal"
    ) -> None:
        """`y` is measured from the top."""
        for number, line in enumerate(lines):
            baseline = y + (number * LINE_HEIGHT + 1) * size
            text = figure.text(x / width, 1 - baseline / height, line, size=size, weight=weight)
            drawn.append(Drawn(part, text))

    write(TITLE, edge, edge / 2, title, big.size, "bold")
    y, letters = top + (height - needed) / 2, iter(ascii_uppercase)
    for start in diagrams.draw(figure, edge, y):
        if diagrams.has_letters:
            write(LETTERS, edge, start, [next(letters)], big.size, "bold")
    y += diagrams.height
    for row in rows:
        assert grid
        base = height - y - grid.above - row.plot_height
        for column, plot in enumerate(row.plots):
            spare = grid.room(column) - plot.width_with_legend
            start = edge + column * grid.cell_width + spare / 2
            left = start + grid.margins[column]
            box = (left / width, base / height, plot.width / width, row.plot_height / height)
            drawn += plot.panel.draw(figure.add_axes(box), plot.width, row.plot_height, plot.legend)
            if grid.has_letters:
                write(LETTERS, start, y, [next(letters)], big.size, "bold")
        y += row.height
    write(CAPTION, edge, y + 0.6 * em, foot, small.size)
    return figure, drawn
