"""TIFF, EPS and PowerPoint, each against the PNG of the same figure or against the data."""

import io
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pptx
import pytest
from fontTools.pens.boundsPen import BoundsPen
from matplotlib.font_manager import FontEntry
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE_TYPE
from scipy import ndimage

import roc_app
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_edits import Kind, Part
from roc_app.core.figure_spec import FigureSpec, Look, Style
from roc_app.output.figure import render_figure
from roc_app.output.fonts import postscript_type
from tests.outputs.studies import TABLE

DPI = 150
RISK = Part(Kind.SERIES, "SCORE", "risk")
ROC = FigureSpec(panels=("roc",), dpi=DPI)
needs_ghostscript = pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")


def study(**choices):
    choices = {"score": "risk", "resampling": "never"} | choices
    return roc_app.analyze(TABLE, outcome="ill", cluster="none", **choices)


def saved(spec, file_format, **choices):
    return render_figure(Scene(study(**choices)._findings), spec, file_format)


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), dtype=int)


@pytest.mark.parametrize(("grey", "mode"), [(False, "RGB"), (True, "L")])
def test_a_tiff_is_the_png_without_an_alpha_channel(grey, mode):
    spec = replace(ROC, grey=grey, look=Look(shade_area=True))
    tiff = saved(spec, "tiff")
    image = Image.open(io.BytesIO(tiff))
    assert (image.mode, image.info["compression"]) == (mode, "tiff_lzw")
    assert image.info["dpi"] == (DPI, DPI)
    assert np.array_equal(pixels(tiff), pixels(saved(spec, "png")))


def through_ghostscript(eps, height):
    """PostScript measures from the bottom, so any odd row of pixels is at the top."""
    options = f"-q -dSAFER -dEPSCrop -dGraphicsAlphaBits=4 -r{DPI} -sDEVICE=png16m -o - -"
    done = subprocess.run(["gs", *options.split()], input=eps, capture_output=True, check=True)
    return pixels(done.stdout)[-height:]


@needs_ghostscript
def test_an_eps_has_the_colours_of_bands_and_of_their_overlap_with_lines_in_sight(caplog):
    choices = {"score": ["risk", "low"], "lower": "low", "bands": True, "resampling": "always"}
    spec = replace(ROC, caption=False, style=Style(grid_y=True))
    png = pixels(saved(spec, "png", replicates=100, **choices))
    eps = saved(spec, "eps", replicates=100, **choices)
    assert "transparency" not in caplog.text
    assert b"/FontType 42" in eps
    drawn = through_ghostscript(eps, len(png))[:, : png.shape[1]]
    # Away from any edge, and in a pale colour.
    spread = ndimage.maximum_filter(png, (7, 7, 1)) - ndimage.minimum_filter(png, (7, 7, 1))
    is_band = (spread.max(axis=2) == 0) & (np.ptp(png, axis=2) > 0) & (png.min(axis=2) > 150)
    assert len(np.unique(png[is_band], axis=0)) == 3, "each band, and their overlap"
    assert np.abs(drawn - png)[is_band].max() <= 3
    # Each grid line that crosses a band is darker than the band on either side of it.
    brightness = png.sum(axis=2)
    is_between = np.roll(is_band, 6, axis=0) & np.roll(is_band, -6, axis=0)
    is_line = is_between & (brightness < np.roll(brightness, 6, axis=0) - 20)
    is_line &= brightness < np.roll(brightness, -6, axis=0) - 20
    darkest = ndimage.minimum_filter(drawn.sum(axis=2), (5, 1))
    assert is_line.sum() > 20
    assert (darkest < np.roll(brightness, 6, axis=0) - 5)[is_line].mean() > 0.95


def test_an_eps_does_not_draw_every_glyph_of_its_fonts(monkeypatch):
    monkeypatch.setattr(BoundsPen, "__init__", None)
    assert b"/FontBBox [-" in saved(FigureSpec(), "eps")


def test_an_opentype_font_is_not_embedded_as_truetype():
    truetype, opentype = FontEntry(fname="Arial.TTF"), FontEntry(fname="Hiragino.otf")
    assert (postscript_type([truetype]), postscript_type([truetype, opentype])) == (42, 3)


def slide_of(spec, **choices):
    presentation = pptx.Presentation(io.BytesIO(saved(spec, "pptx", **choices)))
    (slide,) = presentation.slides
    return presentation, slide


def leaves(shapes):
    for shape in shapes:
        yield from leaves(shape.shapes) if shape.shape_type == MSO_SHAPE_TYPE.GROUP else [shape]


def text_boxes(slide):
    return [one for one in leaves(slide.shapes) if one.shape_type == MSO_SHAPE_TYPE.TEXT_BOX]


def corners(shape):
    points = shape.element.xpath(".//a:pt")
    return np.array([(shape.left + point.x, shape.top + point.y) for point in points])


def plot_of(slide):
    """From the two lines of the axes: left, top, right and bottom."""
    lines = [one for one in slide.shapes if one.shape_type == MSO_SHAPE_TYPE.LINE]
    upright = max((one for one in lines if not one.width), key=lambda one: one.height)
    level = max((one for one in lines if not one.height), key=lambda one: one.width)
    return level.left, upright.top, level.left + level.width, upright.top + upright.height


def test_a_slide_has_every_text_of_the_svg_at_its_place_and_no_picture():
    spec = FigureSpec(panels=("flow", "roc", "calibration"), title="Cost in $ & <b>$")
    presentation, slide = slide_of(spec)
    assert presentation.slide_width.mm == pytest.approx(175, abs=0.01)
    assert not presentation.core_properties.author
    assert not slide.element.xpath("//p:pic")
    svg = ElementTree.fromstring(saved(spec, "svg"))
    texts = list(svg.iter("{http://www.w3.org/2000/svg}text"))
    boxes = text_boxes(slide)
    lines = [(box, line) for box in boxes for line in box.text_frame.text.split("\n")]
    assert sorted(line for _, line in lines) == sorted(text.text for text in texts)
    placed = [text for text in texts if text.get("x")]
    assert len(placed) > 40
    for text in placed:
        x, y = float(text.get("x")), float(text.get("y"))
        assert any(line == text.text and holds(box, x, y) for box, line in lines), text.text


def test_a_box_of_the_flow_diagram_moves_with_its_text():
    _, slide = slide_of(FigureSpec(panels=("flow",)))
    boxes = [list(one.shapes) for one in slide.shapes if one.name.startswith("Box")]
    assert [len(shapes) for shapes in boxes] == [2] * 6
    assert boxes[0][1].text_frame.text == f"Rows in the file (n = {len(TABLE)})"


def holds(box, x, y):
    width, height = (box.height, box.width) if box.rotation else (box.width, box.height)
    across = abs(box.left.pt + box.width.pt / 2 - x) - width.pt / 2
    down = abs(box.top.pt + box.height.pt / 2 - y) - height.pt / 2
    return max(across, down) < 0.5


def test_a_curve_is_one_shape_through_the_data_with_its_edits():
    spec = replace(ROC, look=Look(shade_area=True)).edited(RISK, colour="#123456", width=2.5)
    _, slide = slide_of(spec)
    (curve,) = (one for one in slide.shapes if one.name == "risk")
    assert (str(curve.line.color.rgb), curve.line.width.pt) == ("123456", 2.5)
    left, top, right, bottom = plot_of(slide)
    # The axes run from −0.02 to 1.02.
    x, y = ((corners(curve) - (left, bottom)) / (right - left, top - bottom) * 1.04 - 0.02).T
    ill, well = TABLE.risk[TABLE.ill == "yes"], TABLE.risk[TABLE.ill == "no"]
    gaps = np.subtract.outer(ill.to_numpy(), well.to_numpy())
    assert np.trapezoid(y, x) == pytest.approx(np.mean(np.sign(gaps) + 1) / 2, abs=1e-4)
    (shade,) = (one for one in slide.shapes if one.height and one.name == "Mark" and is_pale(one))
    assert abs(shade.width - curve.width) < 10


def is_pale(shape):
    return bool(shape.element.xpath("p:spPr/a:solidFill//a:alpha"))


def test_a_slides_curves_areas_and_dots_end_at_the_edge_of_their_axes():
    spec = replace(ROC, look=Look(shade_area=True))
    spec = spec.edited(Part(Kind.AXIS, "roc", "x/"), low=0.3, high=0.6)
    _, slide = slide_of(spec)
    left, top, right, bottom = plot_of(slide)
    drawn = [one for one in slide.shapes if one.name in ("risk", "Mark")]
    assert len(drawn) >= 2
    for shape in drawn:
        assert left - 50 < shape.left <= shape.left + shape.width < right + 50
        assert top - 50 < shape.top <= shape.top + shape.height < bottom + 50
    (curve,) = (one for one in drawn if one.name == "risk")
    assert curve.width == pytest.approx(right - left, abs=50)


@pytest.mark.parametrize(("name", "start"), [("a.eps", b"%!PS-Adobe-3.0 EPSF"), ("a.pptx", b"PK")])
def test_the_command_line_saves_them(report, name, start):
    assert report(name, "--panel", "flow").read_bytes().startswith(start)


def test_python_saves_a_slide(tmp_path):
    study().save(tmp_path / "a.pptx", size="slide")
    presentation = pptx.Presentation(tmp_path / "a.pptx")
    assert presentation.slide_width / presentation.slide_height == pytest.approx(16 / 9, abs=0.01)
