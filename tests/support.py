"""Helpers that several test folders share."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import strategies as st

from roc_app.core.examples import EXAMPLES
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.core.spec import Score, Spec
from roc_app.data.options import Pasted
from roc_app.data.reading import read_table
from roc_app.features import FEATURES, OPTIONS

REFERENCE = json.loads((Path(__file__).parent / "reference/values.json").read_text("utf-8"))
SAMPLES = list(REFERENCE["samples"].values())
PAD = EXAMPLES[0].path


def sample(positives, negatives):
    """Outcome and score arrays from the scores of each class."""
    y = np.arange(len(positives) + len(negatives)) < len(positives)
    return y, np.array([*positives, *negatives], dtype=float)


def from_cells(tp, fp, fn, tn):
    return sample([1] * tp + [0] * fn, [1] * fp + [0] * tn)


def binormal(positives, negatives, shift=1.2, seed=0):
    y = np.arange(positives + negatives) < positives
    return y, np.random.default_rng(seed).normal(size=len(y)) + shift * y


# Few distinct values make ties common.
_SCORE = st.one_of(
    st.integers(0, 6).map(float),
    st.sampled_from([0.3, 0.1 + 0.2, 3e-12, -0.0, np.inf, -np.inf]),
    st.floats(-1e3, 1e3),
)
small_samples = st.builds(
    sample, st.lists(_SCORE, min_size=1, max_size=12), st.lists(_SCORE, min_size=1, max_size=12)
)


def write(folder, text, name="data.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def write_book(path, sheets, merges=()):
    """An xlsx file from each sheet's rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merges:
        sheet.merge_cells(cells)
    book.save(path)
    return path


def findings_of(source, outcome="y", score="s", positive="yes", reading=None, steps=(), **choices):
    """`choices` are fields of the Spec, or the names of features' options."""
    options = {OPTIONS[name]: choices.pop(name) for name in OPTIONS if name in choices}
    scores = (score if isinstance(score, Score) else Score(score),)
    spec = Spec(outcome=outcome, positive=(positive,), scores=scores, **choices)
    table = read_table(Pasted(source) if isinstance(source, str) else source, reading)
    for option, value in options.items():
        spec = spec.with_option(option, value)
    return Findings.of(Project.of(table, spec).with_steps(steps), FEATURES)


def analysis_of(source, *arguments, **choices):
    return findings_of(source, *arguments, **choices).analysis


def scores_of(source, **choices):
    """The used scores of the positives and of the negatives, in the file's order."""
    marker = analysis_of(source, **choices).markers[0]
    used, positive = ~np.isnan(marker.values), marker.cohort.positive
    return marker.values[used & positive].tolist(), marker.values[used & ~positive].tolist()


def libreoffice(part, folder, *arguments):
    """Runs in `folder`. Linux installs each part, such as scalc or swriter, separately."""
    program = shutil.which("soffice")
    if not (program and shutil.which(part, path=Path(program).resolve().parent)):
        pytest.skip(f"needs LibreOffice's {part}")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run([program, profile, "--headless", *arguments], cwd=folder, check=True)
