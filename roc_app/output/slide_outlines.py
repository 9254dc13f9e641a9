"""Lines and areas on a slide. python-pptx has no curves, dashes or opacity, so these are XML."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Emu, Pt

from roc_app.output.shapes import Outline, Rgba

# DrawingML's unit for a share of 1.
WHOLE = 100_000
# By matplotlib's code: the command, and how many points it takes after its first.
_COMMANDS = {
    int(Path.MOVETO): ("moveTo", 0),
    int(Path.LINETO): ("lnTo", 0),
    int(Path.CURVE3): ("quadBezTo", 1),
    int(Path.CURVE4): ("cubicBezTo", 2),
}
_CAPS = {"butt": "flat", "round": "rnd", "projecting": "sq"}


@dataclass(frozen=True)
class Freeform:
    """A shape that is a rectangle until it is given its points."""

    shape: Any
    outline: Outline
    box: Bbox

    def add_points(self) -> None:
        properties = self.shape.element.spPr
        properties.replace(properties.prstGeom, parse_xml(_geometry(self.outline, self.box)))


def emu(points: float) -> Emu:
    return Emu(round(points * Pt(1)))


def hex_colour(colour: Rgba) -> str:
    return to_hex(colour).removeprefix("#").upper()


def add_outline(slide: Any, outline: Outline, freeforms: list[Freeform]) -> Any:
    """As a straight line or a rectangle where it is one. Any other joins `freeforms`."""
    corners = np.concatenate([path.vertices for path in outline.paths])
    box = Bbox([corners.min(axis=0), corners.max(axis=0)])
    if len(corners) == 2:
        shape = slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *map(emu, corners.ravel()))
    else:
        shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(emu, box.bounds))
        if not (outline.fill and _is_rectangle(outline.paths, box)):
            freeforms.append(Freeform(shape, outline, box))
            shape.name = f"Freeform {shape.shape_id}"
    # The theme's style would add a shadow.
    shape.element.remove(shape.element.find(qn("p:style")))
    shape.element.spPr.extend([_element(_paint(outline.fill)), _element(_stroke(outline))])
    return shape


def _element(xml: str) -> Any:
    return parse_xml(f"<a:any {nsdecls('a')}>{xml}</a:any>")[0]


def _is_rectangle(paths: list[Path], box: Bbox) -> bool:
    corners = np.unique(np.asarray(paths[0].vertices), axis=0)
    return len(paths) == 1 and corners.shape == (4, 2) and np.allclose(corners, box.corners())


def _geometry(outline: Outline, box: Bbox) -> str:
    size = f'w="{max(emu(box.width), 1)}" h="{max(emu(box.height), 1)}"'
    fill = "norm" if outline.fill else "none"
    into_box = Affine2D().translate(-box.x0, -box.y0)
    paths = "".join(
        f'<a:path {size} fill="{fill}">{_commands(path.transformed(into_box))}</a:path>'
        for path in outline.paths
    )
    # lxml moves a large element quickly only if it declares its own namespace.
    return f"<a:custGeom {nsdecls('a')}><a:pathLst>{paths}</a:pathLst></a:custGeom>"


def _commands(path: Path) -> str:
    # Its last code only says that it ends.
    cleaned = path.cleaned(remove_nans=True, curves=True)
    codes = iter(np.asarray(cleaned.codes)[:-1].tolist())
    places = (np.asarray(cleaned.vertices) * Pt(1)).round().astype(int).tolist()
    points = (f'<a:pt x="{x}" y="{y}"/>' for x, y in places)
    commands = []
    for code in codes:
        own = next(points)
        if code not in _COMMANDS:
            commands.append("<a:close/>")
            continue
        name, further = _COMMANDS[code]
        for _ in islice(codes, further):
            own += next(points)
        commands.append(f"<a:{name}>{own}</a:{name}>")
    return "".join(commands)


def _paint(colour: Rgba | None) -> str:
    if colour is None:
        return "<a:noFill/>"
    alpha = f'<a:alpha val="{round(colour[3] * WHOLE)}"/>' if colour[3] < 1 else ""
    return f'<a:solidFill><a:srgbClr val="{hex_colour(colour)}">{alpha}</a:srgbClr></a:solidFill>'


def _stroke(outline: Outline) -> str:
    # Dashes and the spaces between them are in shares of the line's width.
    shares = [round(length / outline.width * WHOLE) for length in outline.dashes if outline.stroke]
    pairs = zip(shares[::2], shares[1::2], strict=True)
    dashes = "".join(f'<a:ds d="{dash}" sp="{space}"/>' for dash, space in pairs)
    pattern = f"<a:custDash>{dashes}</a:custDash>" if dashes else ""
    opening = f'<a:ln w="{emu(outline.width)}" cap="{_CAPS[outline.cap]}">'
    return f"{opening}{_paint(outline.stroke)}{pattern}<a:{outline.join}/></a:ln>"
