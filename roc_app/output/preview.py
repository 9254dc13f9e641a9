"""A figure drawn for the screen, with where each of its parts lies.

Places are in points from the figure's upper left corner.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from roc_app.arrays import Floats
from roc_app.core.charts.parts import Listed
from roc_app.core.figure_edits import Part, Position

Shape = Literal["box", "dots", "line", "area"]


@dataclass(frozen=True)
class Movable:
    """How a drag changes a part's `Edit.position`."""

    position: Position
    # What a move of one point to the right, and one upwards, adds to it.
    per_point: Position
    lowest: Position
    highest: Position

    @classmethod
    def within(
        cls, wanted: Position, per_point: Position, lowest: Position, highest: Position
    ) -> Self:
        """As near to the wanted position as the limits allow."""
        x, y = np.clip(wanted, lowest, highest).tolist()
        return cls((x, y), per_point, lowest, highest)

    def moved(self, right: float, down: float, start: Position | None = None) -> Position:
        wanted = np.add(start or self.position, np.multiply((right, -down), self.per_point))
        x, y = np.clip(wanted, self.lowest, self.highest).round(4).tolist()
        return x, y

    def distance_to(self, position: Position) -> Position:
        """To the right and down, in points."""
        right, up = (np.subtract(position, self.position) / self.per_point).tolist()
        return right, -up


@dataclass(frozen=True)
class Drawn:
    """What the renderer made of a part."""

    part: Part
    artist: Artist
    movable: Movable | None = None


@dataclass(frozen=True, eq=False)
class Region:
    part: Part
    shape: Shape
    # In the shape (n, 2). A box has two opposite corners, and a line has NaN at each gap.
    points: Floats
    movable: Movable | None = None

    def distance(self, x: float, y: float) -> float:
        """0 inside it."""
        points = self.points - (x, y)
        if self.shape == "area":
            return 0 if Path(points).contains_point((0, 0)) else np.inf
        if self.shape == "box":
            points = np.clip(0, points.min(axis=0), points.max(axis=0))[None]
        elif self.shape == "line" and len(points) > 1:
            starts, steps = points[:-1], np.diff(points, axis=0)
            along = -(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)
            points = starts + along.clip(0, 1)[:, None] * steps
        return float(np.fmin.reduce(np.hypot(*points.T), initial=np.inf))


@dataclass(frozen=True, eq=False)
class Preview:
    # In the shape (height, width, 4).
    rgba: NDArray[np.uint8]
    pixels_per_point: float
    # Every part, with those that are turned off.
    parts: list[Listed]
    regions: list[Region]
    # The families that are installed.
    fonts: list[str]

    def region_at(self, x: float, y: float, reach: float) -> Region | None:
        """Text is on top, then dots, which are small, then lines, areas, and what is near text."""
        order = (("box", 0), ("dots", reach), ("line", reach), ("area", 0), ("box", reach))
        for shape, within in order:
            # Of two as near, the later is drawn over the earlier.
            alike = [region for region in reversed(self.regions) if region.shape == shape]
            nearest = min(alike, key=lambda region: region.distance(x, y), default=None)
            if nearest and nearest.distance(x, y) <= within:
                return nearest
        return None


def regions_of(figure: Figure, drawn: Iterable[Drawn]) -> list[Region]:
    """For a figure that has just been drawn."""
    scale = 72 / figure.dpi
    to_points = Affine2D().translate(0, -int(figure.bbox.height)).scale(scale, -scale)
    regions = []
    for one in drawn:
        shape, pixels = _outline(one.artist)
        points = to_points.transform(pixels)
        if shape != "box":
            points = _thinned(points)
        if np.isfinite(points).any():
            regions.append(Region(one.part, shape, points, one.movable))
    return regions


def _outline(artist: Artist) -> tuple[Shape, Floats]:
    """In pixels, without what lies outside the plot."""
    if not isinstance(artist, Line2D | PolyCollection):
        box = artist.get_tightbbox()
        return "box", np.asarray(box.get_points() if box else np.empty((0, 2)))
    assert artist.axes is not None
    low, high = artist.axes.bbox.get_points()
    if isinstance(artist, PolyCollection):
        corners = [np.empty((0, 2)), *(path.vertices for path in artist.get_paths())]
        return "area", artist.axes.transData.transform(np.concatenate(corners)).clip(low, high)
    pixels = artist.axes.transData.transform(artist.get_xydata())
    is_line = artist.get_linestyle() != "None"
    if is_line and len(pixels) == 2:
        # Both ends of a straight line may be out of view.
        pixels = np.linspace(pixels[0], pixels[1], 50)
    pixels[((pixels < low) | (pixels > high)).any(axis=1)] = np.nan
    return "line" if is_line else "dots", pixels


def _thinned(points: Floats) -> Floats:
    """Without those that lie within about a point of the one before."""
    cells = np.nan_to_num(points.round(), nan=-1)
    return np.asarray(points[np.diff(cells, axis=0, prepend=-2).any(axis=1)])
