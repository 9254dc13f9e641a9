"""The analyses whose every output is tested, as a user would type them in the folder `data`."""

import contextlib
import io
import json
import shlex
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from roc_app.cli import main

DATA = Path(__file__).parent / "data"
CLINIC = "clinic.csv --outcome disease --positive present"


@dataclass(frozen=True)
class Case:
    choices: str
    panels: str
    analyze_options: str = ""

    @property
    def words(self):
        return shlex.split(self.choices)


CASES = {
    "risk": Case(
        f"{CLINIC} --score risk --group site --zones 0.1,0.6",
        panels="roc pr distribution metrics calibration decision subgroups forest",
        analyze_options="--other-tools",
    ),
    "several": Case(
        f"{CLINIC} --score troponin --score egfr --lower egfr --score grade "
        "--order grade=low,medium,high --score scan --rule specificity=0.85 "
        "--reference egfr --margin 0.05",
        panels="roc pr",
        analyze_options="--rank --other-tools",
    ),
    "counts": Case(
        "ratings.csv --outcome finding --positive fracture --score rating --weight films "
        "--prevalence 0.12 --rule cost=3 --level 0.9 --proportion-interval exact "
        "--auc-interval wald --partial-specificity 0.8 --at-specificity 0.85 "
        "--at-sensitivity 0.75 --bands",
        panels="roc pr gains lift stability",
    ),
    "model": Case(
        f"{CLINIC} --predictor age --predictor egfr --predictor smoker --validate-rows site=South",
        panels="roc calibration validation",
    ),
    "validation": Case(
        f"{CLINIC} --score egfr --lower egfr --score age --cutoff age=65 --zones egfr=85,60 "
        "--partial-sensitivity 0.7 --validate-file second.csv",
        panels="roc dots validation",
    ),
    "classes": Case(
        "infections.csv --outcome cause --positive bacterial --negative * --score p_bacterial "
        "--class viral=p_viral --class bacterial=p_bacterial --class fungal=p_fungal",
        panels="class-averages classes class-pr-averages class-pr",
    ),
    "rare": Case(
        "screening.csv --outcome stroke --positive yes --score stenosis --not-risk stenosis "
        "--score plaque --picked stenosis=47% --group ward --level 99%",
        panels="roc pr",
    ),
}


@cache
def analyze(name):
    """Standard output and standard error."""
    return run("analyze", *CASES[name].words, *CASES[name].analyze_options.split())


@cache
def analyze_as_json(name):
    output, _ = run("analyze", *CASES[name].words, *CASES[name].analyze_options.split(), "--json")
    return json.loads(output)


@cache
def save(name, extension, *options):
    """The bytes of the file that `roc-app report` saves."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"saved.{extension}")
        run("report", *CASES[name].words, *options, "--out", path)
        return path.read_bytes()


def save_figure(name, *options):
    panels = [f"--panel={panel}" for panel in CASES[name].panels.split()]
    return save(name, "svg", *panels, *options)


def save_workbook(name):
    tables = ["summary", "roc", "rows"]
    if "--rank" in CASES[name].analyze_options:
        tables.append("ranking")
    return save(name, "xlsx", *(f"--table={table}" for table in tables))


def run(*words):
    """Standard output and standard error of `roc-app`, which must succeed."""
    output, errors = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(DATA),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(errors),
    ):
        status = main([str(word) for word in words])
    assert status == 0, errors.getvalue()
    return output.getvalue(), errors.getvalue()
