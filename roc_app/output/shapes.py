"""A figure as a list of outlines and texts, taken down while matplotlib draws it.

Places and lengths are in points, from the figure's upper left corner.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform

Rgba = tuple[float, float, float, float]

# In ems: from a baseline up to the middle of its line, and the most between a paragraph's lines.
MIDDLE_OF_LINE, MOST_PITCH = 0.36, 1.45
# matplotlib lets a line run one unit past the box that clips it, so the unit is made small.
_FINE = 1000


@dataclass(frozen=True)
class Outline:
    # A curve or an area has one. A set of dots has one for each.
    paths: list[Path]
    fill: Rgba | None
    stroke: Rgba | None
    width: float
    dashes: list[float]
    cap: str
    join: str


@dataclass(frozen=True)
class TextLine:
    text: str
    is_bold: bool
    # Of its middle.
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class TextStyle:
    family: str
    size: float
    colour: Rgba
    # In degrees, anticlockwise.
    angle: float
    # "left", "center" or "right".
    alignment: str

    def anchor(self, line: TextLine) -> float:
        """The x that stays where it is when the line's words change."""
        return line.x + {"left": -0.5, "center": 0, "right": 0.5}[self.alignment] * line.width


@dataclass(frozen=True)
class TextBlock:
    style: TextStyle
    lines: list[TextLine]

    def continues_with(self, style: TextStyle, line: TextLine) -> bool:
        """Whether the line stands just under its last, as the next of a caption does."""
        last = self.lines[-1]
        is_aligned = abs(style.anchor(line) - style.anchor(last)) < 0.1 * style.size
        is_next = 0 < line.y - last.y < MOST_PITCH * style.size
        return style == self.style and not style.angle and is_aligned and is_next


@dataclass(frozen=True)
class Group:
    """What was drawn for the artists that have one gid, or none, in a row."""

    name: str
    shapes: list[Outline | TextBlock] = field(default_factory=list)


def shapes_of(figure: Figure) -> list[Group]:
    """From the back to the front, without the paper."""
    figure.set_dpi(72)
    for paper in (figure.patch, *(axes.patch for axes in figure.axes)):
        paper.set_visible(False)
    recorder = _Recorder(figure.bbox.height)
    figure.draw(recorder)
    return recorder.groups


class _Recorder(RendererBase):
    def __init__(self, height: float) -> None:
        super().__init__()
        self.groups: list[Group] = []
        self._downwards = Affine2D().scale(1, -1).translate(0, height)
        # The gids of the artists that are being drawn, from the outermost.
        self._gids: list[str | None] = []

    def flipy(self) -> bool:
        return False

    def open_group(self, s: str, gid: str | None = None) -> None:
        self._gids.append(gid)

    def close_group(self, s: str) -> None:
        self._gids.pop()

    def _shapes(self) -> list[Outline | TextBlock]:
        """Those of the group that is being drawn."""
        name = next(filter(None, self._gids), "")
        if not self.groups or self.groups[-1].name != name:
            self.groups.append(Group(name))
        return self.groups[-1].shapes

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        self._add_outline(gc, [path.transformed(transform)], rgbFace)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        dots = [
            marker_path.transformed(marker_trans + Affine2D().translate(x, y))
            for x, y in trans.transform(path.vertices)
            if math.isfinite(x + y)
        ]
        self._add_outline(gc, dots, rgbFace)

    def _add_outline(self, gc: GraphicsContextBase, paths: list[Path], face: Any) -> None:
        if box := gc.get_clip_rectangle():
            paths = [_clipped(path, box, is_filled=face is not None) for path in paths if len(path)]
        paths = [path.transformed(self._downwards) for path in paths if len(path) > 1]
        fill = None if face is None else _visible(face, gc)
        stroke = _visible(gc.get_rgb(), gc) if gc.get_linewidth() else None
        if not paths or not (fill or stroke):
            return
        dashes = gc.get_dashes()[1]
        outline = Outline(
            paths,
            fill,
            stroke,
            width=gc.get_linewidth(),
            dashes=[] if dashes is None else np.asarray(dashes).tolist(),
            cap=gc.get_capstyle(),
            join=gc.get_joinstyle(),
        )
        self._shapes().append(outline)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        size = prop.get_size_in_points()
        width = self.get_text_width_height_descent(s, prop, ismath=False)[0]
        to_page = Affine2D().rotate_deg(angle).translate(x, y) + self._downwards
        middle_x, middle_y = to_page.transform((width / 2, MIDDLE_OF_LINE * size)).tolist()
        line = TextLine(s, prop.get_weight() == "bold", middle_x, middle_y, width)
        alignment = mtext.get_horizontalalignment() if mtext else "left"
        style = TextStyle(prop.get_family()[0], size, to_rgba(gc.get_rgb()), angle, alignment)
        shapes = self._shapes()
        if shapes and isinstance(shapes[-1], TextBlock) and shapes[-1].continues_with(style, line):
            shapes[-1].lines.append(line)
        else:
            shapes.append(TextBlock(style, [line]))


def _visible(colour: Any, gc: GraphicsContextBase) -> Rgba | None:
    rgba = to_rgba(colour, gc.get_alpha() if gc.get_forced_alpha() else None)
    return rgba if rgba[3] else None


def _clipped(path: Path, box: Bbox, *, is_filled: bool) -> Path:
    """A slide cannot hide part of a shape, so that part is cut off. So are a line's gaps."""
    if is_filled:
        is_inside = box.padded(0.01).count_contains(path.vertices) == len(path)
        return path if is_inside else path.clip_to_bbox(box)
    finer = Affine2D().scale(_FINE)
    left, bottom, right, top = box.transformed(finer).extents
    cut = path.cleaned(finer, remove_nans=True, clip=(left, bottom, right, top), curves=True)
    # It ends with a code that only says so.
    return Path(np.asarray(cut.vertices)[:-1] / _FINE, np.asarray(cut.codes)[:-1])
