"""The self-test passes, can fail, and leaves out no format, design or export."""

import subprocess
import sys
from dataclasses import asdict, fields
from pathlib import Path

import pytest

from roc_app.core.figure_spec import FIGURE_FORMATS
from roc_app.core.model_spec import PENALTIES
from roc_app.core.study_design import StudyDesign
from roc_app.data.formats import known
from roc_app.gui.self_test import exports, reading
from roc_app.gui.self_test.check import Check
from roc_app.gui.self_test.studies import STUDIES
from roc_app.output.export import EXTENSIONS
from roc_app.stats.design import Design

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.fixture(scope="module")
def analyses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    return [study.findings(folder).analysis for study in STUDIES]


def self_test(folder, without=()):
    """`without` are modules that then cannot be imported, as in a package that lacks them."""
    program = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({without!r})); "
        f"sys.path.insert(0, {str(MAIN.parent)!r}); runpy.run_path({str(MAIN)!r}, None, '__main__')"
    )
    command = [sys.executable, "-c", program, "self-test"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_it_passes(tmp_path):
    run = self_test(tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.endswith(" passed, 0 failed\n")


def test_it_names_each_check_that_lacks_a_library(tmp_path):
    run = self_test(tmp_path, without=("jmp_convert", "pptx", "uharfbuzz", "xlrd"))
    failed = [line.split(":")[0] for line in run.stdout.splitlines() if line.startswith("FAILED")]
    names = ("read xls", "read jmp", "write figure.pptx", "write report.pdf")
    assert failed == [f"FAILED  {name}" for name in names]
    assert run.returncode == 1


def test_a_wrong_value_is_a_fault():
    assert Check("add", lambda: 0.75, 0.75).fault() is None
    assert Check("add", lambda: 0.5, 0.75).fault() == "found 0.5, not 0.75"


def test_it_reads_every_format():
    read = {f".{extension}" for extension in (*reading.SHIPPED, *reading.PACKERS)}
    formats = [value for value in vars(known).values() if isinstance(value, known.Format)]
    assert [kind.name for kind in formats if not read & set(kind.extensions)] == []
    # Each of these has a reader of its own.
    assert set(known.WORKBOOK.extensions) <= read
    assert {file.suffix for file in reading.SAMPLES.glob("small.*")} <= read


def test_it_writes_every_kind_of_file():
    figures = {FIGURE_FORMATS[Path(name).suffix] for name in exports.FIGURES}
    assert figures == set(FIGURE_FORMATS.values())
    others = {Path(name).suffix for name in exports.OTHERS}
    assert others == set(EXTENSIONS) - set(FIGURE_FORMATS) | {".pdf"}


def descendants(parent):
    return {kind for child in parent.__subclasses__() for kind in (child, *descendants(child))}


def test_it_analyzes_every_design(analyses):
    # Those outside the package only wrap another design.
    designs = {kind for kind in descendants(Design) if ".stats.design." in kind.__module__}
    bases = {kind.__base__ for kind in designs}
    assert {type(analysis.cohort.design) for analysis in analyses} - bases == designs - bases
    chosen = {
        name for analysis in analyses for name, used in asdict(analysis.spec.design).items() if used
    }
    assert chosen == {field.name for field in fields(StudyDesign)}


def test_it_fits_every_kind_of_model(analyses):
    penalties = {model.penalty for analysis in analyses for model in analysis.spec.models}
    assert penalties == {None, *PENALTIES}
