"""Runs the tasks of run.py under Wine, each in a prefix and a copy of the checkout of its own."""

import shutil
import subprocess
from pathlib import Path

from product import FOLDER, check_size
from run import ROOT
from windows_installer import ICON, make_installer

from wine.lab import LAB, PYTHON, WHEELS, booted, in_debian

# A test that hangs ends its worker and fails, and another worker takes the rest.
_TIME_LIMIT = ("-ofaulthandler_timeout=600", "-ofaulthandler_exit_on_timeout=true")


def build() -> None:
    copy = _run_task("build", "--unpacked")
    folder, icon = (copy / path.relative_to(ROOT) for path in (FOLDER, ICON))
    check_size(make_installer(folder, icon, in_debian("makensis")))


def test(*pytest_arguments: str) -> None:
    _run_task("test", "-q", *_TIME_LIMIT, *pytest_arguments)


def _run_task(task: str, *arguments: str) -> Path:
    copy = LAB / "checkouts" / task
    _copy_checkout(copy)
    with booted(task) as windows:
        windows.variables |= {
            "PIP_NO_INDEX": "1",
            "PIP_COMPILE": "0",
            "PIP_FIND_LINKS": windows.path(WHEELS),
        }
        windows.run(PYTHON / "python.exe", "-u", "packaging/run.py", task, *arguments, cwd=copy)
    return copy


def _copy_checkout(copy: Path) -> None:
    """With changes that are not yet committed. The copy keeps its environment."""
    copy.mkdir(parents=True, exist_ok=True)
    for old in copy.iterdir():
        if old.is_file():
            old.unlink()
        elif old.name != ".venv":
            shutil.rmtree(old)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)
