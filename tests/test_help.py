"""--help fits a terminal, lists each option once, and gives examples that run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from roc_app import features
from roc_app.calculators.plans import PLANS
from roc_app.cli import main
from roc_app.command.choices import OPTIONS, open_with_choices
from roc_app.command.groups import GROUPS
from roc_app.gui import app

COMMANDS = ["", "analyze", "report", "table", "plan", *(f"plan {key}" for key in PLANS)]


@pytest.fixture
def help_of(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    def printed(command):
        with pytest.raises(SystemExit):
            main([*command.split(), "--help"])
        return capsys.readouterr().out

    return printed


def examples_folder(text):
    return re.search(r"copy the files in:\n  (.*)", text)[1]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_run_on_the_files_that_ship(command, help_of, tmp_path, monkeypatch):
    def open_without_a_window(file, given):
        project, _ = open_with_choices(file, given)
        return 0 if project.spec.scores else 1

    monkeypatch.setattr(app, "run_window", open_without_a_window)
    monkeypatch.chdir(shutil.copytree(examples_folder(help_of("")), tmp_path / "examples"))
    examples = re.findall(r"^  roc-app (.*)", help_of(command), re.M)
    assert 2 <= len(examples) <= 4
    for words in map(shlex.split, examples):
        assert main(words) == 0, words
        assert "--out" not in words or Path(words[-1]).stat().st_size


@pytest.mark.parametrize("command", COMMANDS)
def test_it_fits_80_columns(command, help_of):
    text = help_of(command).replace(examples_folder(help_of("")), "")
    assert [line for line in text.splitlines() if len(line) > 80] == []


def test_analyze_lists_each_option_once(help_of):
    assert sum(map(len, GROUPS.values())) == len(OPTIONS)
    assert features.OPTIONS.keys() <= OPTIONS.keys()
    listed = re.findall(r"^  (--[a-z-]+)", help_of("analyze").partition("\noptions:")[2], re.M)
    flags = [option.flag for option in OPTIONS.values()]
    assert sorted(listed) == sorted([*flags, "--json", "--version"])
