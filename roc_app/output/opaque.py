"""A figure that looks the same without transparency, which EPS lacks."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.typing import ColorType

Rgb = tuple[float, float, float]

WHITE = (1.0, 1.0, 1.0)
# Each overlap repeats an area's outline in the file. These are enough for eight bands.
MOST_OVERLAPS = 28
OUTLINE_WIDTH, OUTLINE_OPACITY = 0.3, 0.55


@dataclass(frozen=True)
class _Area:
    path: Path
    colour: ColorType


def make_opaque(figure: Figure) -> None:
    # This puts the grid lines in their places.
    figure.draw_without_rendering()
    for axes in figure.axes:
        _flatten_areas(axes)
    backings = (text.get_bbox_patch() for text in figure.findobj(Text))
    for patch in (*figure.findobj(Patch), *filter(None, backings)):
        face, edge = _on_paper(patch.get_facecolor()), _on_paper(patch.get_edgecolor())
        patch.set_alpha(None)
        patch.set(facecolor=face, edgecolor=edge)


def _over(colour: ColorType, below: Rgb = WHITE) -> Rgb:
    """What a translucent colour looks like on an opaque one."""
    *rgb, opacity = to_rgba(colour)
    red, green, blue = (opacity * np.array(rgb) + (1 - opacity) * np.array(below)).tolist()
    return red, green, blue


def _on_paper(colour: ColorType) -> ColorType:
    return _over(colour) if to_rgba(colour)[3] else "none"


def _flatten_areas(axes: Axes) -> None:
    """They go under all else, grid lines too, and each overlap is painted in its mixed colour."""
    areas = []
    for collection in axes.findobj(PolyCollection):
        path = Path.make_compound_path(*collection.get_paths())
        if len(path):
            areas.append(_Area(path, tuple(np.ravel(collection.get_facecolor()))))
        collection.remove()
    lowest = min(artist.get_zorder() for artist in axes.get_children()) - 1

    def paint(path: Path, face: ColorType, edge: ColorType = "none") -> PathPatch:
        patch = PathPatch(path, facecolor=face, edgecolor=edge, lw=OUTLINE_WIDTH, zorder=lowest)
        axes.add_artist(patch)
        return patch

    for area in areas:
        paint(area.path, _over(area.colour))
    overlaps = [
        (lower, upper)
        for lower, upper in combinations(areas, 2)
        if lower.path.get_extents().fully_overlaps(upper.path.get_extents())
    ]
    for lower, upper in overlaps if len(overlaps) <= MOST_OVERLAPS else ():
        mixed = paint(upper.path, _over(upper.colour, _over(lower.colour)))
        mixed.set_clip_path(lower.path, axes.transData)
    for area in areas:
        _tint_grid(axes, area)
    if len(overlaps) > 1:
        # Where three meet, only the upper two are mixed, so outlines show where each one ends.
        for area in areas:
            paint(area.path, "none", _over(to_rgba(area.colour, OUTLINE_OPACITY)))


def _tint_grid(axes: Axes, area: _Area) -> None:
    """A grid line is about as pale as a band, so it is drawn again as it shows through that."""
    for line in (*axes.get_xgridlines(), *axes.get_ygridlines()):
        if line.get_visible():
            colour = _over(area.colour, _over(line.get_color()))
            tinted = PathPatch(line.get_path(), transform=line.get_transform(), zorder=0)
            tinted.set(facecolor="none", edgecolor=colour, linewidth=line.get_linewidth())
            axes.add_artist(tinted)
            tinted.set_clip_path(area.path, axes.transData)
