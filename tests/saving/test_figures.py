import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image
from pypdf import PdfReader

from roc_app.output import figure
from tests.support import write


def svg_text(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


@pytest.mark.parametrize("name", ["a.png", "a.tiff"])
def test_images_have_the_chosen_size_and_dpi(report, name):
    with Image.open(
        report(name, "--width", 127, "--height", 76.2, "--dpi", 200, "--grey")
    ) as image:
        assert image.size == (1000, 600)
        assert image.info["dpi"] == pytest.approx((200, 200), abs=0.1)
        pixels = np.asarray(image.convert("RGB"), dtype=int)
    assert pixels.min() == 0
    assert np.ptp(pixels, axis=2).max() == 0


def test_vector_figures_hold_their_facts_as_text(report):
    (page,) = PdfReader(report("a.pdf", "--panel", "roc", "--panel", "pr")).pages
    assert not page.images
    for text in (page.extract_text(), svg_text(report("a.svg"))):
        for fact in ("AUC 0.740", "AP 0.185", "0.0699", "n = 277", "n = 3,706", "no PAD"):
            assert fact in text


def test_wording_choices_and_an_assumed_prevalence_show(report):
    options = ("--axis-rates", "--axis-percent", "--name", "risk=Our model", "--title", "A title")
    text = svg_text(report("a.svg", *options, "--prevalence", 0.01, "--no-cutoff-marks"))
    for fact in (
        "True positive rate (%)",
        "Our model: AUC",
        "A title",
        "assume a prevalence of 1%",
    ):
        assert fact in text
    assert "0.0699" not in text


def test_a_users_text_is_not_math_or_markup(report, tmp_path):
    name = r"$\frac{a$ <b>&amp;"
    path = write(tmp_path, f"y,{name}\n_yes\x07,2\n" + "no,1\nno,3\n" * 30)
    choices = ("--outcome", "y", "--negative", "no", "--score", "2")
    assert f"{name}: AUC" in svg_text(report("a.svg", file=path, choices=choices))


@pytest.mark.parametrize("size", ["single", "double", "slide"])
def test_no_text_overlaps_or_leaves_the_figure(report, monkeypatch, size):
    compose, checked = figure.compose, []

    def check(*arguments):
        made, drawn = compose(*arguments)
        FigureCanvasAgg(made).draw()
        texts = [text for text in made.findobj(Text) if text.get_visible() and text.get_text()]
        boxes = [(text.get_text(), text.get_window_extent().padded(-1)) for text in texts]
        for (a, first), (b, second) in itertools.combinations(boxes, 2):
            assert not first.overlaps(second), (a, b)
        for text, box in boxes:
            assert made.bbox.contains(*box.min), text
            assert made.bbox.contains(*box.max), text
        checked.append(len(boxes))
        return made, drawn

    monkeypatch.setattr(figure, "compose", check)
    scores = ("--score", "age", "--score", "egfr", "--score", "diabetes", "--label-cutoffs")
    report(
        "a.png",
        *scores,
        "--size",
        size,
        "--name",
        "age=Age at the first visit to the clinic, in years",
    )
    assert checked[0] > 40


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--panel", "forest"), "no panel “forest”"),
        (("--width", 1000, "--dpi", 2400), "megapixels"),
        (("--width", 40, "--font-size", 30), "too small"),
        (("--dpi", 0), "dpi"),
    ],
)
def test_impossible_figures_are_refused(report, capsys, arguments, words):
    assert not report("a.png", *arguments, status=1).exists()
    assert words in capsys.readouterr().err
