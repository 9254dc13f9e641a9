"""What a killed save leaves in its folder, and which drafts the next save removes."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from roc_app.storage import drafts
from roc_app.storage.writing import safely

WRITE_AND_WAIT = """
import sys
from pathlib import Path
from roc_app.storage.writing import safely

with safely(Path(sys.argv[1])) as file:
    file.write(b"rows")
    file.flush()
    print("saving", flush=True)
    sys.stdin.read()
"""


@contextmanager
def paused_save(path):
    with subprocess.Popen(
        [sys.executable, "-c", WRITE_AND_WAIT, path],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as saving:
        assert saving.stdout.readline() == "saving\n"
        yield saving


def save(path):
    with safely(path) as file:
        file.write(b"next")


def contents(folder):
    return sorted(path.read_text() for path in folder.iterdir())


def test_the_next_save_removes_the_draft_of_a_killed_one(tmp_path):
    (tmp_path / ".roc-download.part").write_text("not ours")
    with paused_save(tmp_path / "a.csv") as saving:
        saving.kill()
    assert contents(tmp_path) == ["not ours", "rows"]
    save(tmp_path / "b.csv")
    assert contents(tmp_path) == ["next", "not ours"]


def test_a_draft_that_another_window_is_writing_stays(tmp_path):
    with paused_save(tmp_path / "a.csv") as saving:
        save(tmp_path / "a.csv")
    assert saving.returncode == 0
    assert contents(tmp_path) == ["rows"]


def test_a_draft_that_this_window_is_writing_stays(tmp_path):
    with safely(tmp_path / "a.csv") as file:
        file.write(b"rows")
        save(tmp_path / "b.csv")
    assert contents(tmp_path) == ["next", "rows"]


def test_another_computers_draft_stays(tmp_path, monkeypatch):
    with paused_save(tmp_path / "a.csv") as saving:
        saving.kill()
    monkeypatch.setattr(drafts, "_this_computer", lambda: "0000abcd")
    save(tmp_path / "b.csv")
    assert contents(tmp_path) == ["next", "rows"]
