"""packaging/run.py is quiet while it sets up, unless a step fails."""

import runpy
import sys
from pathlib import Path

import pytest

quietly = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "run.py"))["quietly"]
CHATTER = "import sys; print('Unpacking', flush=True); print('No space left', file=sys.stderr)"


def test_a_step_that_works_prints_nothing(capfd):
    quietly(sys.executable, "-c", CHATTER)
    assert capfd.readouterr() == ("", "")


def test_a_step_that_fails_shows_all_that_it_printed_and_stops(capfd):
    with pytest.raises(SystemExit, match="1"):
        quietly(sys.executable, "-c", f"{CHATTER}; sys.exit(3)")
    printed = capfd.readouterr()
    assert printed.out == ""
    assert printed.err.splitlines() == ["Unpacking", "No space left"]
