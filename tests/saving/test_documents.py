import hashlib
import re

import docx
import pytest
from pypdf import PdfReader

from roc_app import __version__
from tests.support import PAD, write


def text_of(path):
    if path.suffix == ".pdf":
        text = " ".join(page.extract_text() for page in PdfReader(path).pages)
    else:
        text = " ".join(node.text or "" for node in docx.Document(path).element.iter("{*}t"))
    return re.sub(r"\s+", " ", text)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_report_says_what_was_done(report, name):
    options = (
        "--score",
        "age",
        "--fit",
        "--group",
        "sex",
        "--rule",
        "sensitivity=0.9",
        "--seed",
        77,
    )
    text = text_of(report(name, *options, "--prevalence", 0.2, "--section", "all"))
    for fact in (
        "the AUC was 0.740 (95% CI 0.709 to 0.768)",
        "sensitivity of at least 90%",
        "Corrected for optimism",
        "paired DeLong",
        "Subgroups by sex",
        "10-fold cross-validation",
        "assume a prevalence of 20%",
        "STARD 2015",
        "TRIPOD+AI",
        "DeLong ER",
        "seed 77",
        "pad_synthetic.csv",
        __version__,
        hashlib.sha256(PAD.read_bytes()).hexdigest(),
    ):
        assert fact in text


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_report_holds_no_cells_and_keeps_text_as_text(report, tmp_path, name):
    rows = "".join(f"Name{i},{('yes', 'no')[i % 2]},{i}\n" for i in range(20))
    path = write(tmp_path, f"who,y,**a** <b>{{nb}}\x07\n{rows}Name99,yes,ask the widow\n")
    text = text_of(
        report(name, "--picked", 5, file=path, choices=("--outcome", "y", "--score", "3"))
    )
    assert "**a** <b>{nb}" in text
    assert "1 row: not a number" in text
    assert "picked by hand, and thus exploratory" in text
    assert "Name" not in text
    assert "widow" not in text
