"""What the short report has, and what sections and the user's figures add to it."""

import io
import re
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import roc_app
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_edits import Kind, Part
from roc_app.core.figure_set import FigureSet
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.findings import Findings
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.output.export import export
from roc_app.output.figure import render_figure
from tests.outputs import cases
from tests.outputs.reading import Table, read_pdf_pages, read_word


def captions(data, word):
    texts = (block for block in read_word(data) if isinstance(block, str))
    return [match[1] for text in texts if (match := re.match(rf"{word} \d+\. (.*)", text))]


def pictures(data):
    document = docx.Document(io.BytesIO(data))
    parts = (document.part.related_parts[link] for link in document.element.xpath("//@r:embed"))
    return [np.array(Image.open(io.BytesIO(part.blob)).convert("RGB")) for part in parts]


def markers(scores, groups, **options):
    random = np.random.default_rng(3)
    ill = random.random(200 * groups) < 0.4
    columns = {f"m{at}": (9 + ill + random.normal(size=len(ill))).round(2) for at in range(scores)}
    data = pd.DataFrame(
        {"ill": ill, "site": [f"S{at % groups}" for at in range(len(ill))], **columns}
    )
    if groups > 1:
        options["group"] = "site"
    return roc_app.analyze(data, outcome="ill", score=list(columns), replicates=100, **options)


@pytest.fixture
def saved(tmp_path):
    def save(study, name="a.docx", **options):
        return study.save(tmp_path / name, **options).read_bytes()

    return save


@pytest.mark.parametrize(("scores", "groups", "most"), [(1, 1, 4), (3, 2, 7)])
def test_the_usual_report_is_short(saved, scores, groups, most):
    assert len(read_pdf_pages(saved(markers(scores, groups), "a.pdf"))) <= most


@pytest.mark.parametrize(
    ("name", "table", "figure"),
    [
        ("risk", "Calibration", "Calibration"),
        ("risk", "Zones of risk", "Forest plot"),
        ("model", "Coefficients", "Flow diagram"),
        ("classes", "Confusion matrix", "ROC"),
    ],
)
def test_it_has_what_the_study_is_judged_by(name, table, figure):
    report = cases.save(name, "docx")
    assert any(title.startswith(table) for title in captions(report, "Table"))
    assert any(figure in caption for caption in captions(report, "Figure"))


@pytest.mark.parametrize("name", cases.CASES)
def test_it_has_each_table_that_it_names_and_every_notice(name):
    short, full = cases.save(name, "docx"), cases.save(name, "docx", "--section=all")
    text, titles = str(read_word(short)), captions(short, "Table")
    named = re.findall("[Tt]ables? “(.*?)”", text)
    # The checklist points by number.
    assert max(map(int, re.findall(r"Tables? (\d+)", text))) == len(titles)
    assert all(any(title.startswith(one) for title in titles) for one in named)
    notices = [block for block in read_word(full) if str(block).startswith("Note: ")]
    assert all(notice in read_word(short) for notice in notices)


def test_a_table_that_stands_in_for_sentences_is_added(saved):
    assert "Comparison of AUCs" not in captions(saved(markers(2, 1)), "Table")
    report = saved(markers(6, 1))
    assert "“Comparison of AUCs”" in str(read_word(report))
    assert "Comparison of AUCs" in captions(report, "Table")


@pytest.mark.parametrize("section", ["none", "all"])
def test_each_score_has_one_2x2_table(saved, section):
    blocks = read_word(saved(markers(2, 1), section=section))
    assert sum(isinstance(one, Table) and one.rows[-1][0] == "Total" for one in blocks) == 2


def test_all_gives_every_table_once(saved):
    study = markers(2, 2, deciles=True, hull=True)
    titles = captions(saved(study, section="all"), "Table")
    assert len(titles) == len(set(titles))
    assert {table.title for table in study._findings.tables()} <= set(titles)


def test_deciles_come_with_their_figure(saved):
    assert "gains" not in str(captions(saved(markers(1, 1)), "Figure"))
    report = saved(markers(1, 1, deciles=True))
    assert "(A) Cumulative gains. (B) Lift." in str(captions(report, "Figure"))
    assert "Deciles of m0, higher scores first" in captions(report, "Table")


def test_a_project_keeps_its_sections(saved, tmp_path):
    study = markers(1, 1)
    short = captions(saved(study), "Table")
    study.save(tmp_path / "a.rocproj", section=["areas"])
    reopened = roc_app.analyze(tmp_path / "a.rocproj")
    assert set(captions(saved(reopened), "Table")) - set(short) == {"Areas"}
    assert captions(saved(reopened, section="none"), "Table") == short


def test_a_section_that_the_analysis_lacks_is_refused(saved):
    with pytest.raises(InputError, match=r"no section “readers”\. It has areas, cutoff"):
        saved(markers(1, 1), section="readers")


def test_the_users_figure_goes_in_as_edited_and_its_series_hold_throughout(tmp_path):
    figure = FigureSpec(panels=("roc",), width_mm=90).edited(
        Part(Kind.SERIES, "SCORE", "m1"), colour="#ff00ff", text="Ferritin"
    )
    untouched = FigureSpec(name="Figure 2")
    project = markers(2, 2)._project.with_analysis(figures=FigureSet((figure, untouched), 1))
    findings = Findings.of(project, FEATURES)
    export(project, findings, tmp_path / "a.docx")
    report = (tmp_path / "a.docx").read_bytes()
    by_caption = dict(zip(captions(report, "Figure"), pictures(report), strict=True))
    first, *others = by_caption
    assert first.startswith("ROC curve.")
    assert "ROC" not in str(others)
    drawn = render_figure(Scene(findings), replace(figure, caption=False, dpi=250), "png")
    assert np.array_equal(by_caption[first], Image.open(io.BytesIO(drawn)).convert("RGB"))
    (forest,) = (picture for text, picture in by_caption.items() if "each subgroup" in text)
    assert (forest == (255, 0, 255)).all(axis=2).any()
    assert "Ferritin" in read_word(report)[0]
    assert "m1" not in str(read_word(report))
