"""The manual's commands run, and its numbers and links are true."""

import re
import shlex
import shutil
from pathlib import Path

import docx
import pandas as pd
import pytest
from PIL import Image

import roc_app
from roc_app.calculators.plans import PLANS
from roc_app.calculators.table import TABLE
from roc_app.cli import calculators, main
from roc_app.cli.parser import build_parser
from roc_app.core.formats import percent
from tests.support import PAD

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.fixture
def in_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(PAD.parent, tmp_path / "examples"))


@pytest.mark.usefixtures("in_examples")
def test_the_commands_run():
    (block,) = re.findall(r"```sh\n(.*?)```", page("command-line.md"), re.S)
    for line in block.splitlines():
        assert main(shlex.split(line)[1:]) == 0, line
    assert pd.read_excel("rows.xlsx", "Prediction", engine="openpyxl").Value.iloc[-1] == 0.07


def run_the_command_of(job):
    """Gives the file that it saves."""
    (command,) = re.findall(r"^roc-app (.*)", page(f"{job}.md"), re.M)
    words = shlex.split(command)
    assert main(words) == 0
    return words[-1]


@pytest.mark.usefixtures("in_examples")
@pytest.mark.parametrize(
    ("job", "numbers"),
    [
        ("one-marker", ["0.740", "0.0415", "89.8%"]),
        ("comparing-markers", ["0.964", "−0.027", "0.016"]),
        ("preparing-data", ["192", "0.796", "0.595"]),
        ("validating-a-model", ["0.711", "66.3%", "0.764"]),
        ("follow-up-time", ["0.738", "0.616", "0.710"]),
        ("reader-study", ["0.906", "0.813", "0.093"]),
        ("planning-a-study", ["692", "769"]),
    ],
)
def test_a_job_s_command_gives_the_numbers_on_its_page(job, numbers):
    report = docx.Document(run_the_command_of(job))
    text = " ".join(paragraph.text for paragraph in report.paragraphs)
    for number in numbers:
        assert number in page(f"{job}.md")
        assert number in text


@pytest.mark.usefixtures("in_examples")
def test_the_figure_s_command_gives_one_column_at_600_dpi():
    with Image.open(run_the_command_of("making-the-figure")) as figure:
        assert figure.info["dpi"] == (600, 600)
        assert figure.width == pytest.approx(85 / 25.4 * 600, abs=1)


@pytest.mark.usefixtures("in_examples")
def test_the_options_in_the_manual_are_those_of_the_app():
    def options(command):
        return set(re.findall(r"--[a-z-]{2,}", build_parser(command).format_help()))

    written = {
        flag
        for path in PAGES
        if path.stem not in ("architecture", "packages")
        for flag in re.findall(r"(?<=[` ])--[a-z][a-z-]+", path.read_text("utf-8"))
    }
    helps = [calculators.build_parser(each).format_help() for each in (TABLE, *PLANS.values())]
    of_calculators = set(re.findall(r"--[a-z-]{2,}", " ".join(helps)))
    assert (options("analyze") | of_calculators) - {"--version"} <= written
    assert written <= options("analyze") | options("report") | of_calculators


def test_the_teaching_table_is_true():
    data = pd.read_csv(PAD)
    result = roc_app.evaluate(data.PAD, data.risk, positive="Yes")
    for value in (0.02, 0.0699, 0.5):
        cutoff = result.cutoff(value)
        counts = [f"{count:,}" for count in (cutoff.tp, cutoff.fn, cutoff.fp, cutoff.tn)]
        rates = [
            percent(rate.value) for rate in (cutoff.sensitivity, cutoff.specificity, cutoff.ppv)
        ]
        assert " | ".join([str(value), *counts, *rates]) in page("reading-curves.md")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.S)
    links = re.findall(r"\]\(([^)]+)\)", prose)
    assert [link for link in links if not (path.parent / link).exists()] == []
