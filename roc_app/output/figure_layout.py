"""Where a figure's title, panels and caption go. Lengths are in points; an em is the font size."""

import math
from string import ascii_uppercase

from matplotlib.figure import Figure

from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.parts import CAPTION, LEGENDS, LETTERS, TITLE
from roc_app.core.figure_edits import Part, Position
from roc_app.core.figure_spec import MM_PER_INCH
from roc_app.output.diagram import DiagramRows
from roc_app.output.figure_grid import Grid, Legends, plan_grid
from roc_app.output.panel_legend import Legend
from roc_app.output.pens import LINE_HEIGHT, Pens
from roc_app.output.preview import Drawn, Movable

POINTS_PER_MM = 72 / MM_PER_INCH
# In ems.
EDGE = 0.6


class _Page:
    """Places are measured from its upper left corner."""

    def __init__(self, width: float, height: float, pens: Pens) -> None:
        self.width = width
        self.height = height
        self.pens = pens
        self.figure = Figure((width / 72, height / 72))
        self.drawn: list[Drawn] = []

    def _in_shares(self, x: float, y: float) -> Position:
        return x / self.width, 1 - y / self.height

    def write(
        self, part: Part, x: float, y: float, lines: list[str], size: float, weight: str = "normal"
    ) -> None:
        for number, line in enumerate(lines):
            place = self._in_shares(x, y + (number * LINE_HEIGHT + 1) * size)
            self.drawn.append(Drawn(part, self.figure.text(*place, line, size=size, weight=weight)))

    def write_letter(self, letter: str, x: float, y: float) -> None:
        if self.pens.has_letters:
            self.write(LETTERS, x, y, [letter], self.pens.spec.text_size("title_size"), "bold")

    def draw_grid(self, grid: Grid, top: float) -> None:
        left = (self.width - grid.size[0]) / 2
        if grid.legends_go is Legends.ONE_BESIDE:
            top += (grid.size[1] - grid.size_of_panels[1]) / 2
        width, height = grid.plot
        for position, (panel, legend) in enumerate(zip(grid.panels, grid.legends, strict=True)):
            row, column = divmod(position, grid.across)
            x = left + sum(sum(margins) + width + grid.gap for margins in grid.margins[:column])
            y = top + sum(grid.above + height + depth for depth in grid.depths[:row])
            corner = self._in_shares(x + grid.margins[column][0], y + grid.above + height)
            axes = self.figure.add_axes((*corner, width / self.width, height / self.height))
            self.drawn += panel.draw(axes, legend)
            self.write_letter(grid.letters[position], x, y)
        if shared := grid.shared_legend:
            width, height = grid.size_of_panels
            if grid.legends_go is Legends.ONE_BESIDE:
                x, y = left + width + grid.gap, top + (height - shared.height) / 2
            else:
                x, y = (self.width - shared.width) / 2, top + height + grid.gap
            self._draw_shared_legend(shared, x, y, grid.pens)

    def _draw_shared_legend(self, legend: Legend, x: float, y: float, pens: Pens) -> None:
        """It can be dragged anywhere on the page."""
        movable = Movable.within(
            self.pens.spec.edit_of(LEGENDS).position or self._in_shares(x, y),
            (1 / self.width, 1 / self.height),
            (0, legend.height / self.height),
            (max(1 - legend.width / self.width, 0), 1),
        )
        artist = legend.draw(self.figure, movable.position, pens)
        self.drawn.append(Drawn(LEGENDS, artist, movable))


def compose(
    charts: list[EditedChart], caption: list[str], pens: Pens
) -> tuple[Figure, list[Drawn]]:
    """The figure, and what was drawn for each of its parts."""
    spec = pens.spec
    em, width = spec.font_size, spec.width * POINTS_PER_MM
    edge = EDGE * em
    big, small = pens.face("title_size"), pens.face("caption_size")
    title = big.wrap(spec.title, width - 2 * edge, bold=True) if spec.title else []
    foot = [line for paragraph in caption for line in small.wrap(paragraph, width - 2 * edge)]
    top = edge + len(title) * LINE_HEIGHT * big.size
    bottom = edge + ((len(foot) + 0.5) * LINE_HEIGHT * small.size if foot else 0)

    given_height = spec.height_mm * POINTS_PER_MM if spec.height_mm else None
    inner_width, room = width - 2 * edge, (given_height or math.inf) - top - bottom
    diagrams = DiagramRows.of(
        [one.chart.diagram for one in charts if one.chart.diagram], pens, inner_width, room
    )
    plots = [one for one in charts if not one.chart.diagram]
    grid = plan_grid(plots, pens, (inner_width, room - diagrams.height)) if plots else None
    body = diagrams.height + (grid.size[1] if grid else 0)
    needed = top + body + bottom
    page = _Page(width, given_height or needed, pens)
    page.write(TITLE, edge, edge / 2, title, big.size, "bold")
    top += (page.height - needed) / 2
    for letter, y in zip(ascii_uppercase, diagrams.draw(page.figure, edge, top), strict=False):
        page.write_letter(letter, edge, y)
    if grid:
        page.draw_grid(grid, top + diagrams.height)
    page.write(CAPTION, edge, top + body + 0.6 * em, foot, small.size)
    return page.figure, page.drawn
