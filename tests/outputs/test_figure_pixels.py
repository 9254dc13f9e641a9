"""Known points land on the right pixels of a saved figure."""

import io
import re
from xml.etree import ElementTree

import docx
import numpy as np
import pytest
from PIL import Image, ImageColor

from tests.outputs import cases
from tests.outputs.charts import CHARTS
from tests.outputs.oracle.expected import expected
from tests.outputs.picture import CLASSES, GROUPS, SCORES, Axis, Picture, has_colour

DPI, POINTS_PER_INCH = 130, 72


def saved(case, panel, extension):
    return cases.save(case, extension, f"--panel={panel}", f"--dpi={DPI}", "--no-caption")


def picture_of(chart):
    """The PNG's pixels, with the labels of the same figure as SVG, where they are text."""
    image = Image.open(io.BytesIO(saved(chart.case, chart.panel, "png"))).convert("RGB")
    drawing = ElementTree.fromstring(saved(chart.case, chart.panel, "svg"))
    axes = []
    for number, coordinate in ((1, "x"), (2, "y")):
        *ticks, title = drawing.find(f".//*[@id='matplotlib.axis_{number}']")
        places = {
            tick.findtext(".//{*}text"): float(tick.find(".//{*}use").get(coordinate))
            for tick in ticks
        }
        pixels = {label: place * DPI / POINTS_PER_INCH for label, place in places.items()}
        axes.append(Axis(title.findtext("{*}text"), pixels))
    if chart.panel == "dots":
        # A figure has it upright. Turned a quarter to the left and mirrored, it is the window's.
        names, scores = axes
        across = {label: image.height - place for label, place in scores.ticks.items()}
        down = {label: image.width - place for label, place in names.ticks.items()}
        turned = np.asarray(image.transpose(Image.Transpose.TRANSVERSE))
        return Picture(turned, Axis(scores.title, across), Axis(names.title, down))
    return Picture(np.asarray(image), *axes)


@pytest.mark.parametrize("chart", CHARTS, ids=str)
def test_the_ink_is_where_the_numbers_say(chart):
    picture = picture_of(chart)
    assert chart.has_axes_of(picture)
    chart.check(picture, expected(chart.case))


@pytest.mark.parametrize("chart", CHARTS, ids=str)
@pytest.mark.parametrize("flip", [np.flipud, np.fliplr])
def test_a_mirrored_chart_would_be_noticed(chart, flip):
    picture = picture_of(chart)
    with pytest.raises((AssertionError, ValueError)):
        chart.check(Picture(flip(picture.rgb), picture.x, picture.y), expected(chart.case))


@pytest.mark.parametrize(
    ("case", "panel", "colours", "series"),
    [
        ("several", "roc", SCORES, lambda results: results["markers"]),
        ("risk", "subgroups", GROUPS, lambda results: results["markers"][0]["groups"]),
        ("risk", "metrics", CLASSES, lambda _: [{"name": "Sensitivity"}, {"name": "Specificity"}]),
        ("classes", "classes", GROUPS, lambda results: results["multiclass"]["classes"]),
    ],
)
def test_the_legend_gives_each_name_the_colour_of_its_curve(case, panel, colours, series):
    legend = ElementTree.fromstring(saved(case, panel, "svg")).find(".//*[@id='legend_1']")
    strokes = [
        re.search(r"stroke: (#\w+)", ElementTree.tostring(entry, "unicode"))[1]
        for entry in legend
        if entry.get("id").startswith("line2d")
    ]
    labels = [text.text for text in legend.iterfind(".//{*}text")]
    names = [label.split(":")[0].removeprefix("site = ") for label in labels]
    for colour, result in zip(colours, series(expected(case)), strict=False):
        assert has_colour(ImageColor.getrgb(strokes[names.index(result["name"])]), colour)


def test_the_legend_gives_the_development_curve_its_dashes():
    drawing = ElementTree.fromstring(saved("validation", "validation", "svg"))
    legend = drawing.find(".//*[@id='legend_1']")
    samples = [entry for entry in legend if entry.get("id").startswith("line2d")]
    is_dashed = ["dasharray" in ElementTree.tostring(entry, "unicode") for entry in samples]
    names = [text.text.split(":")[0] for text in legend.iterfind(".//{*}text")]
    assert dict(zip(names, is_dashed, strict=True)) == {"Validation": False, "Development": True}


def test_the_reports_pictures_are_the_figures_that_its_captions_name():
    document = docx.Document(io.BytesIO(cases.save("risk", "docx", "--section=all")))
    pictures = [
        document.part.related_parts[link].blob for link in document.element.xpath("//@r:embed")
    ]
    captions = [text.text for text in document.paragraphs if text.text.startswith("Figure ")]
    pairs = {
        "(A) ROC curve.": "roc pr",
        "(B) Metrics by cutoff.": "distribution metrics",
        "(B) Forest plot of subgroups.": "subgroups forest",
        "(B) Decision curve.": "calibration decision",
    }
    for words, pair in pairs.items():
        (picture,) = (one for one, text in zip(pictures, captions, strict=True) if words in text)
        options = [f"--panel={panel}" for panel in pair.split()]
        figure = cases.save("risk", "png", *options, "--width=175", "--dpi=250", "--no-caption")
        assert np.array_equal(Image.open(io.BytesIO(picture)), Image.open(io.BytesIO(figure)))
