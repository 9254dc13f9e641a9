"""A flow diagram drawn with matplotlib. Lengths are in points."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle

from roc_app.core.charts.diagram import Diagram
from roc_app.core.charts.notes import Point
from roc_app.core.figure_edits import LEAST_SIZE
from roc_app.errors import InputError
from roc_app.output.diagram_layout import LINE_PITCH, PADDING, DiagramPlan, PlacedBox
from roc_app.output.pens import Pens

# In ems.
HEAD_LENGTH, HEAD_WIDTH, STROKE = 0.55, 0.44, 0.08
SIDE_BOX_COLOUR = "#f2f2f2"
# In ems. Below it, two boxes cannot stand side by side.
NARROWEST = 16


@dataclass(frozen=True)
class DiagramRows:
    """A figure's diagrams. Each takes its whole width, above any plots."""

    plans: list[DiagramPlan]
    pens: Pens
    # The room over each, for its letter.
    above: float

    @classmethod
    def of(
        cls, diagrams: list[Diagram], pens: Pens, width: float, most_height: float
    ) -> "DiagramRows":
        """`most_height` is for all the panels. Any plots get as much of it as one diagram."""
        above = 1.5 * pens.spec.text_size("title_size") if pens.has_letters else 0
        shares = min(len(diagrams) + 1, pens.panel_count)
        room = most_height / shares - above
        plans = [fitted_diagram(diagram, pens, width, room) for diagram in diagrams]
        return cls(plans, pens, above)

    @property
    def height(self) -> float:
        return sum(self.above + plan.height for plan in self.plans)

    def draw(self, figure: Figure, left: float, top: float) -> list[float]:
        """It gives the top of each row."""
        width, height = figure.get_size_inches() * 72
        tops = []
        for plan in self.plans:
            tops.append(top)
            top += self.above + plan.height
            box = (left / width, 1 - top / height, plan.width / width, plan.height / height)
            draw_diagram(figure.add_axes(box), plan, self.pens)
        return tops


def fitted_diagram(diagram: Diagram, pens: Pens, width: float, most_height: float) -> DiagramPlan:
    """In smaller type, where the usual one would not fit."""
    face = pens.face("label_size")
    while face.size >= min(LEAST_SIZE, pens.face("label_size").size):
        if width >= NARROWEST * face.size:
            plan = DiagramPlan.of(diagram, face, width)
            if plan.height <= most_height:
                return plan
        face = replace(face, size=face.size - 0.5)
    raise InputError("The figure is too small for its flow diagram. Enlarge it.")


def draw_diagram(axes: Axes, plan: DiagramPlan, pens: Pens) -> None:
    """At the top of the axes, which are as wide as the plan."""
    box = axes.get_window_extent()
    axes.set(xlim=(0, plan.width), ylim=(plan.width * box.height / box.width, 0))
    axes.set_axis_off()
    colour = pens.colour("text")
    for number, arrow in enumerate(plan.arrows, 1):
        _as_one(f"Arrow {number}", _draw_arrow(axes, arrow, plan.face.size, colour))
    for number, placed in enumerate(plan.boxes, 1):
        fill = SIDE_BOX_COLOUR if placed.is_at_side else pens.palette.paper
        outline = Rectangle((placed.left, placed.top), placed.width, placed.height)
        outline.set(facecolor=fill, edgecolor=colour, linewidth=STROKE * plan.face.size)
        axes.add_patch(outline)
        _as_one(f"Box {number}", [outline, *_write(axes, placed, plan.face.size, colour)])


def _as_one(label: str, artists: list[Artist]) -> None:
    """A slide groups what is drawn in a row under one label, so a box moves with its text."""
    for artist in artists:
        artist.set(label=label, zorder=1, clip_on=False)


def _draw_arrow(axes: Axes, corners: list[Point], em: float, colour: str) -> list[Artist]:
    before, tip = np.array(corners[-2:])
    along = (tip - before) / np.hypot(*(tip - before))
    base = tip - HEAD_LENGTH * em * along
    across = HEAD_WIDTH * em / 2 * along[::-1]
    x, y = np.array([*corners[:-1], base]).T
    shaft = Line2D(x, y, color=colour, linewidth=STROKE * em)
    head = Polygon([tip, base + across, base - across], color=colour, linewidth=0)
    return [axes.add_line(shaft), axes.add_patch(head)]


def _write(axes: Axes, box: PlacedBox, em: float, colour: str) -> list[Artist]:
    x = box.left + PADDING * em if box.is_at_side else box.middle
    top = box.top + (box.height - len(box.lines) * LINE_PITCH * em) / 2
    return [
        axes.text(
            x,
            top + (number * LINE_PITCH + 0.95) * em,
            line.text,
            size=em,
            color=colour,
            weight="bold" if line.is_bold else "normal",
            horizontalalignment="left" if box.is_at_side else "center",
        )
        for number, line in enumerate(box.lines)
    ]
