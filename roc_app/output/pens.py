"""The colours, lines and type of one figure, with its edits. Lengths are in points."""

from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from roc_app.core.charts.description import Area, Dots, Ink, Line
from roc_app.core.charts.palette import GREY, LIGHT, Palette
from roc_app.core.charts.parts import LETTERS, edited_colour
from roc_app.core.figure_edits import Part
from roc_app.core.figure_spec import FigureSpec
from roc_app.output.fonts import Typeface

LINE_HEIGHT = 1.3


@dataclass(frozen=True)
class Pens:
    spec: FigureSpec
    families: tuple[str, ...]
    panel_count: int

    @property
    def has_letters(self) -> bool:
        return self.panel_count > 1 and self.spec.shows(LETTERS)

    @property
    def palette(self) -> Palette:
        return GREY if self.spec.grey else LIGHT

    def face(self, size: str) -> Typeface:
        """`size` names one of a style's sizes."""
        return Typeface(self.families, self.spec.text_size(size))

    def colour(self, ink: Ink, part: Part | None = None) -> str:
        edited = None if self.spec.grey else edited_colour(self.spec, ink, part)
        return edited or self.palette.colour(ink)

    def draw(self, axes: Axes, layer: Line | Area | Dots, part: Part | None, order: int) -> Artist:
        if isinstance(layer, Area):
            colour = self.colour(layer.ink, part)
            return axes.fill_between(
                layer.x, layer.low, layer.high, color=colour, alpha=layer.opacity, lw=0, zorder=0
            )
        return axes.add_line(Line2D(layer.x, layer.y, zorder=order + 1, **self._style(layer, part)))

    def handle(self, layer: Line | Area | Dots, part: Part | None) -> Line2D | Patch:
        """What stands for the layer in a legend."""
        if isinstance(layer, Area):
            return Patch(color=self.colour(layer.ink, part), alpha=layer.opacity, lw=0)
        return Line2D([], [], **self._style(layer, part))

    def _style(self, layer: Line | Dots, part: Part | None) -> dict[str, Any]:
        colour = self.colour(layer.ink, part)
        scale = self.spec.line_scale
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
