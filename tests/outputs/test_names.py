"""The user's names, units and row noun hold in every output."""

import json

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.output.paper import text_for_a_paper
from tests.outputs import cases
from tests.outputs.named import CHOICES, POSITIVE, SCORE, STEPS, UNIT, leftovers, write_study
from tests.outputs.reading import Table, read_figure, read_pdf_pages, read_word, read_workbook

PANELS = "roc pr distribution validation metrics subgroups forest gains"


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    return [write_study(tmp_path_factory.mktemp("named")), *STEPS, *CHOICES]


@pytest.fixture
def saved(words, tmp_path):
    def save(extension, *options):
        path = tmp_path / f"saved.{extension}"
        cases.run("report", *words, *options, "--out", path)
        return path.read_bytes()

    return save


def whole_text(blocks):
    lines = []
    for block in blocks:
        rows = block.rows if isinstance(block, Table) else [[block]]
        lines += (" | ".join(map(str, row)) for row in rows)
    return "\n".join(lines)


def test_the_search_finds_what_is_not_renamed(words):
    plain = ("--outcome=zq_dx", "--positive=zq_ill", "--score=zq_crp", "--resampling=never")
    found = " ".join(leftovers(cases.run("analyze", words[0], *plain)[0]))
    assert all(word in found for word in ("zq_crp", "people", "rows"))


def test_printed_text(words):
    text = "".join(cases.run("analyze", *words, "--rank"))
    assert leftovers(text) == []
    for phrase in ("Of 1,000 biopsies tested", f"{SCORE}, per 10 {UNIT}", "Age, per 10 years"):
        assert phrase in text
    assert f"Rule in: ≥ 20 {UNIT}" in text


def test_json(words):
    text, _ = cases.run("analyze", *words, "--rank", "--json")
    assert leftovers(text) == []
    data = json.loads(text)
    assert [marker["unit"] for marker in data["markers"]] == [UNIT, None, None, None]
    assert data["model"]["units"] == {SCORE: UNIT, "Age": "years"}


def test_reports(saved):
    for text in (whole_text(read_word(saved("docx"))), "\n".join(read_pdf_pages(saved("pdf")))):
        assert leftovers(text) == []
        assert f"{POSITIVE} when {SCORE} ≥ " in text
        assert "biopsies, of which" in " ".join(text.split())


def test_workbook(saved):
    text = whole_text(read_workbook(saved("xlsx")))
    assert leftovers(text) == []
    assert f"Row in file | Histology | {SCORE} ({UNIT}) | Risk | Age (years) | Grade" in text
    assert f"| {POSITIVE} |" in text


@pytest.mark.parametrize("table", ["summary", "roc", "rows"])
def test_csv(saved, table):
    text = saved("csv", "--table", table).decode("utf-8-sig")
    assert leftovers(text) == []
    assert f"{SCORE} ({UNIT})" in text


def test_figure(saved):
    text = "\n".join(read_figure(saved("svg", *(f"--panel={key}" for key in PANELS.split()))))
    assert leftovers(text) == []
    assert f"{SCORE} ({UNIT}), in the validation data" in text
    assert f" {UNIT} (chosen from" in text


def test_python_and_the_text_for_a_paper(saved, tmp_path):
    saved("rocproj")
    study = roc_app.analyze(tmp_path / "saved.rocproj")
    html = study._repr_html_()
    assert leftovers(html) == []
    assert "$CRP$ &lt;b&gt;" in html
    assert leftovers(text_for_a_paper(study._findings)) == []


def test_methods_state_a_merge(words, tmp_path):
    merge = ("--rename-level", "Grade:Middle=High", "--score=Grade", "--order=Grade=Low,High")
    path = tmp_path / "merged.docx"
    cases.run("report", words[0], *STEPS, *merge, *CHOICES[:4], "--resampling=never", "--out", path)
    methods = whole_text(read_word(path.read_bytes())).partition("Methods")[2].partition("Results")
    assert "In “Grade”, “High” and “Middle” were merged as “High”" in methods[0]


def test_one_of_them_is_singular_and_a_table_of_counts_keeps_its_rows(tmp_path):
    file = tmp_path / "counts.csv"
    file.write_text("y,s,n\n1,3,9\n1,2,4\n0,2,5\n0,1,8\n0,,2\n")
    common = ("analyze", file, "--outcome=y", "--score=s", "--row-is=foot", "--resampling=never")
    assert "1 foot: empty cell" in cases.run(*common, "--as-is=n")[0]
    counted = cases.run(*common, "--weight=n")[0]
    assert "1 row: empty cell" in counted
    assert "Of 1,000 feet tested" in counted


def test_rows_are_not_yet_patients_before_they_are_merged(tmp_path):
    file = tmp_path / "visits.csv"
    visits = (f"P{row // 2},{row // 2 % 2},{row * 7 % 11}\n" for row in range(24))
    file.write_text("id,y,s\n" + "".join(visits))
    path = tmp_path / "report.docx"
    steps = ("--row-is=patient", "--one-row-per=id=mean", "--exclude=id=P3")
    cases.run("report", file, *steps, "--outcome=y", "--score=s", "--out", path)
    text = whole_text(read_word(path.read_bytes()))
    for phrase in ("The data as read had 24 rows", "(giving 12 patients)", "(1 patient left out;"):
        assert phrase in text


def test_names_for_a_figure_reach_every_class_and_model(tmp_path):
    rng = np.random.default_rng(1)
    levels = ["zq_a", "zq_b", "zq_c"]
    frame = pd.DataFrame(rng.dirichlet([1, 1, 1], 90), columns=[f"p_{each}" for each in levels])
    frame.assign(dx=levels * 30).to_csv(tmp_path / "data.csv", index=False)

    def report(*options):
        given = (tmp_path / "data.csv", "--outcome=dx", "--resampling=never", *options)
        cases.run("report", *given, "--out", tmp_path / "saved.docx")
        return whole_text(read_word((tmp_path / "saved.docx").read_bytes()))

    classes = [f"--class={each}=p_{each}" for each in levels]
    names = [f"--name={p}{each}={p}{each[-1].upper()}" for each in levels for p in ("", "p_")]
    text = report(*classes, *names)
    assert "predicted | A | B | C" in text
    assert "zq_" not in text

    models = ("--model=m_one=p_zq_a", "--model=m_two=p_zq_a,p_zq_b", "--positive=zq_a")
    text = report(*models, "--negative=*", "--name=m_one=Small", "--name=m_two=Large")
    assert "Coefficients of Large" in text
    assert "m_one" not in text
