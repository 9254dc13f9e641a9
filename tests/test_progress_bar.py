import re
import sys

import pytest

from roc_app.cli import main, progress_bar
from tests.support import PAD

CHOICES = [
    "--outcome",
    "PAD",
    "--positive",
    "Yes",
    "--score",
    "risk",
    "--score",
    "age",
    "--replicates",
    "200",
]


@pytest.fixture
def on_terminal(capsys, monkeypatch):
    monkeypatch.setattr(progress_bar, "DELAY_SECONDS", 0)

    def run(*words, is_terminal=True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
        assert main([*map(str, words), *CHOICES]) == 0
        return capsys.readouterr()

    return run


def percentages(label, text):
    return [int(found) for found in re.findall(rf"{label} \[#* *\] +(\d+)%\r", text)]


@pytest.mark.parametrize("form", [(), ("--json", "--bands")])
def test_one_bar_spans_every_bootstrap_and_changes_no_result(on_terminal, form):
    piped = on_terminal("analyze", PAD, *form, is_terminal=False)
    watched = on_terminal("analyze", PAD, *form)
    assert watched.out == piped.out
    assert "\r" not in piped.err
    done = percentages("Resampling", watched.err)
    assert done == sorted(done)
    assert len(done) > 5
    assert done[-1] == 100
    # It is wiped.
    assert re.search(r"100%\r +\r$", watched.err)


def test_a_figure_resamples_only_what_it_shows(on_terminal, tmp_path):
    assert not percentages(
        "Resampling", on_terminal("report", PAD, "--out", tmp_path / "a.svg").err
    )
    workbook = on_terminal("report", PAD, "--out", tmp_path / "a.xlsx").err
    assert percentages("Resampling", workbook)[-1] == percentages("Saving", workbook)[-1] == 100
