"""Validation files and projects, which each bring data from elsewhere to an analysis."""

import json
import shlex

import pytest

from roc_app.cli import main
from roc_app.command.copying import as_command
from roc_app.core.choices import Choices
from roc_app.core.spec import Score, Spec
from tests.support import write, write_book

ROWS = [(y, int(i % 4 < 1 + 2 * y), 1.125 + i % 7 + 2 * y) for i in range(24) for y in (0, 1)]
PLAIN = "y,test,x\n" + "".join(f"{y},{test},{x}\n" for y, test, x in ROWS)
WORDED = "y,test,x\n" + "".join(f"{y},{('no', 'yes')[test]},{x}\n" for y, test, x in ROWS)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, PLAIN, "plain.csv")
    write(tmp_path, WORDED, "worded.csv")

    def command(text, status=0):
        assert main([*shlex.split(text), "--replicates", "100"]) == status
        out, err = capsys.readouterr()
        return json.loads(out)["markers"][0] if "--json" in text else err

    return command


@pytest.mark.parametrize("choices", ["--score test", "--predictor test --predictor x"])
def test_words_are_not_validated_against_numbers(run, choices):
    said = run(f"analyze plain.csv --outcome y {choices} --validate-file worded.csv", 1)
    assert "“test” holds words, not numbers" in said


def test_numbers_are_not_validated_against_words(run):
    said = run("analyze worded.csv --outcome y --score test --validate-file plain.csv", 1)
    assert "“test” holds numbers, not words" in said


def test_the_development_sheet_is_no_validation(run, tmp_path):
    rows = [("y", "test", "x"), *ROWS]
    write_book(tmp_path / "b.xlsx", {"dev": rows, "val": rows[:-4]})
    command = "analyze b.xlsx --outcome y --score x --sheet dev --validate-file b.xlsx"
    assert "development data again" in run(command, 1)
    assert run(f"{command} --validate-sheet val --json")["validation"]["positives"] == 22


@pytest.mark.parametrize("second", [PLAIN, PLAIN.replace(",", ";").replace(".", ",")])
def test_a_chosen_decimal_mark_holds_only_for_a_like_file(run, tmp_path, second):
    write(tmp_path, PLAIN.replace(",", ";").replace(".", ","), "eu.csv")
    write(tmp_path, second, "second.csv")
    marker = run(
        "analyze eu.csv --outcome y --score x --decimal comma --validate-file second.csv --json"
    )
    assert marker["validation"]["cutoff"]["fp"] == marker["cutoff"]["fp"] < 24


def test_an_export_from_a_project_spares_its_data_file(run, tmp_path):
    run("report plain.csv --outcome y --score x --out p.rocproj")
    write(tmp_path, PLAIN, "renamed.csv")
    write(tmp_path, PLAIN + "1,1,5\n", "plain.csv")
    for name in ("plain.csv", "renamed.csv"):
        assert "never overwritten" in run(f"report p.rocproj --out {name}", 1)
        assert (tmp_path / name).read_text().startswith(PLAIN)
    run("report p.rocproj --out worded.csv")


def test_an_export_spares_a_file_that_the_project_keeps_unused(run, tmp_path):
    second = write(tmp_path, PLAIN + "1,1,5\n", "second.csv")
    run("report plain.csv --outcome y --score x --validate-file second.csv --out p.rocproj")
    said = run("report p.rocproj --validate-rows test=1 --out second.csv", 1)
    assert "never overwritten" in said
    assert second.read_text().startswith(PLAIN)


def test_naming_a_projects_score_keeps_its_choices(run):
    run("report plain.csv --outcome y --score x --lower x --cutoff 4 --out p.rocproj")
    assert run("analyze p.rocproj --score X --json") == run("analyze p.rocproj --json")


def test_a_command_copied_from_a_project_drops_what_was_switched_off(run):
    choices = "--outcome y --score x"
    run(
        f"report plain.csv {choices} --prevalence 0.02 --missing 3.125 --validate-rows test=1 "
        "--out p.rocproj"
    )
    copied = as_command("p.rocproj", Choices().with_spec(Spec(outcome="y", scores=(Score("x"),))))
    assert run(f"{copied.removeprefix('roc-app')} --json") == run(
        f"analyze plain.csv {choices} --json"
    )
