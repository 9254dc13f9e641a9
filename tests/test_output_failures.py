"""Standard output that cannot be written gives a message, and no traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from roc_app.core.examples import EXAMPLES

FULL = Path("/dev/full")
ANALYZE = ["analyze", EXAMPLES[2].path, "--outcome", "disease", "--positive", "abnormal"]
ANALYZE += ["--score", "rating", "--weight", "patients", "--replicates", "100"]
needs_full = pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")


def run(arguments, **streams):
    environment = {name: text for name, text in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return subprocess.run(
        [sys.executable, Path(__file__).parents[1] / "main.py", *arguments],
        text=True,
        env=environment,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
    )


@needs_full
@pytest.mark.parametrize("arguments", [ANALYZE, [*ANALYZE, "--json"], ["--version"]])
def test_a_full_disk(arguments):
    with FULL.open("w") as full:
        result = run(arguments, stdout=full)
    assert result.returncode == 1
    assert result.stderr.endswith("roc-app: Cannot write the output: No space left on device.\n")
    assert "Traceback" not in result.stderr


def test_a_reader_that_has_left():
    reading, writing = os.pipe()
    os.close(reading)
    result = run(["--version"], stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no preexec_fn to close it with")
def test_a_closed_output():
    result = run(ANALYZE, preexec_fn=lambda: os.close(1))
    assert result.returncode == 1
    assert result.stderr.endswith("it is closed.\n")


@needs_full
def test_a_notice_that_cannot_be_written_does_not_cost_the_file(tmp_path):
    with FULL.open("w") as full:
        result = run(["report", *ANALYZE[1:], "--out", tmp_path / "a.csv"], stderr=full)
    assert (result.returncode, (tmp_path / "a.csv").exists()) == (0, True)
