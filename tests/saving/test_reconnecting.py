"""A project and its data files, on the command line."""

import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import roc_app
from roc_app.cli import main
from roc_app.core.project_file import WouldLoseWork
from roc_app.core.sources import DataSource
from roc_app.storage import reconnecting
from roc_app.storage.project import open_project, save_project
from roc_app.storage.reconnecting import reconnect
from tests.saving.projects import VERSION1, every_byte, held_columns, manifest_of, rewritten

PROJECT = Path("p.rocproj")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In a folder with a project of study.csv, which is validated on later.csv."""

    def command(text, status=0):
        assert main([*shlex.split(text), "--replicates", "100"]) == status, capsys.readouterr().err
        return capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    for name in ("study.csv", "later.csv"):
        shutil.copy(VERSION1 / name, name)
    command("report study.csv --outcome ill --score a --validate-file later.csv --out p.rocproj")
    return command


def shorten(name, drop=()):
    pd.read_csv(name).drop(columns=list(drop))[:30].to_csv(name, index=False)


def test_one_more_marker_comes_from_both_files(run, results):
    choices = ("--score", "a", "--score", "b", "--replicates", 100)
    assert results(PROJECT, *choices) == results(
        "study.csv", "--outcome", "ill", "--validate-file", "later.csv", *choices
    )


def test_a_marker_that_only_the_validation_table_lacks_comes_from_its_file(run, results):
    run("report study.csv --outcome ill --score a --columns all --out p.rocproj --overwrite")
    run("report p.rocproj --validate-file later.csv --out p.rocproj")
    rewritten(PROJECT, lambda m: m["tables"][1].update(columns=m["tables"][1]["columns"][:3]))
    rewritten(PROJECT, lambda m: m["tables"][1].update(has_all_columns=False))
    assert results(PROJECT, "--score", "b")["markers"][0]["validation"]["positives"] == 14


def test_the_file_is_read_only_where_it_is_needed(run, results, monkeypatch):
    assert {"a", "b", "px"} <= {row["name"] for row in results(PROJECT, "--rank")["ranking"]}
    run("report p.rocproj --table rows --out rows.csv")
    assert "site" in pd.read_csv("rows.csv")
    monkeypatch.setattr(reconnecting, "_join", lambda *_: pytest.fail("It read the data file."))
    assert results(PROJECT, "--score", "2")["markers"][0]["name"] == "a"
    run("report p.rocproj --out q.rocproj")
    assert manifest_of("q.rocproj")["tables"][0]["path"] == "study.csv"


def test_the_projects_own_columns_win(run):
    study = open_project(PROJECT)
    joined = reconnect(study).table
    assert joined.names == list(pd.read_csv("study.csv"))
    assert joined.column("a") is study.table.column("a")
    assert (study.table.has_all_columns, joined.has_all_columns) == (False, True)


def test_the_projects_own_rows_win(run):
    study = open_project(PROJECT)
    fewer = replace(study, data=DataSource(study.table.take(study.table.row_numbers[:9] * 2)))
    rows = fewer.table.row_numbers
    assert reconnect(fewer).table.column("name").cells() == [f"Synthetic {n - 2}" for n in rows]


@pytest.mark.parametrize(("harm", "words"), [(shorten, "has changed"), (Path.unlink, "not found")])
def test_a_changed_or_missing_file_is_not_used(run, results, harm, words):
    before = results(PROJECT)
    harm(Path("study.csv"))
    assert results(PROJECT) == before
    said = run("analyze p.rocproj --score b", 1)
    assert words in said
    assert "--data PATH" in said
    assert words in run("analyze p.rocproj --rank")
    assert not reconnect(open_project(PROJECT)).table.has_all_columns


def test_a_project_is_pointed_at_an_updated_file_with_its_choices(run, results):
    run("report p.rocproj --cutoff 5.5 --out p.rocproj")
    shorten("study.csv")
    pd.read_csv("study.csv").to_excel("new.xlsx", index=False)
    run("report p.rocproj --data new.xlsx --out p.rocproj")
    data, (marker,) = pd.read_csv("study.csv"), results(PROJECT)["markers"]
    assert marker["cutoff"]["fp"] == ((data.a >= 5.5) & (data.ill == "no")).sum()
    assert marker["positives"] + marker["negatives"] == 30
    assert manifest_of(PROJECT)["tables"][0]["path"] == "new.xlsx"
    assert "no project" in run("analyze study.csv --data new.xlsx", 1)


def test_a_column_is_dropped_only_when_asked_and_none_is_added_unasked(run):
    run("report p.rocproj --score b --out p.rocproj")
    assert held_columns(PROJECT) == [["ill", "a", "b"]] * 2
    run("report p.rocproj --fresh --outcome ill --score b --out p.rocproj")
    assert held_columns(PROJECT) == [["ill", "a", "b"]] * 2
    run("report p.rocproj --columns used --out p.rocproj")
    assert held_columns(PROJECT) == [["ill", "b"]]
    run("report p.rocproj --columns all --out p.rocproj")
    Path("study.csv").unlink()
    run("report p.rocproj --score px --out p.rocproj")
    assert len(held_columns(PROJECT)[0]) == 10


def test_new_data_do_not_cost_a_column_unasked(run):
    run("report p.rocproj --score b --out p.rocproj")
    shorten("study.csv", drop=["a"])
    assert "holds “a”" in run("report p.rocproj --data study.csv --out p.rocproj", 1)
    assert held_columns(PROJECT)[0] == ["ill", "a", "b"]
    run("report p.rocproj --data study.csv --columns used --out p.rocproj")
    assert held_columns(PROJECT)[0] == ["ill", "b"]


def test_a_validation_file_that_is_gone_is_still_named_by_a_command(run, results):
    before = results(PROJECT)
    Path("later.csv").unlink()
    choices = "--fresh --outcome ill --score a --validate-file later.csv --replicates 100"
    assert results(PROJECT, *choices.split()) == before


def test_a_save_from_elsewhere_is_not_overwritten(run):
    study = open_project(PROJECT)
    run("report p.rocproj --title Theirs --out p.rocproj")
    with pytest.raises(WouldLoseWork, match="changed elsewhere"):
        save_project(study, PROJECT)
    assert open_project(PROJECT).figure.title == "Theirs"


@pytest.mark.parametrize(
    ("data", "project", "stored", "reconnects"),
    [
        ("home/alice/trial", "home/alice/trial", "study.csv", True),
        ("home/alice/trial/raw[1]", "home/alice/trial", "raw[1]/study.csv", True),
        ("home/alice/trial", "home/alice/trial/out", "../study.csv", True),
        ("home/alice/trial", "home/alice/out", "../*/study.csv", True),
        ("home/alice", "out", "../*/*/study.csv", True),
        ("home/alice/trial", "home", "*/*/study.csv", True),
        ("home/alice/trial", "out", "study.csv", False),
    ],
)
def test_no_byte_names_the_user_or_a_folder_above_the_project(
    report, tmp_path, monkeypatch, data, project, stored, reconnects
):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home/alice")
    for folder in (data, project):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    first, second = (shutil.copy(VERSION1 / n, tmp_path / data) for n in ("study.csv", "later.csv"))
    choices = ("--outcome", "ill", "--score", "a", "--validate-file", second)
    saved = report(f"{project}/p.rocproj", file=first, choices=choices)
    assert manifest_of(saved)["tables"][0]["path"] == stored
    for secret in ("home", "alice", "trial", tmp_path.name, tmp_path.parent.name):
        assert secret.encode() not in every_byte(saved)
    joined = reconnect(open_project(saved))
    assert [table.has_all_columns for table in joined.tables] == [reconnects] * 2


@pytest.mark.parametrize("path", ["{}/study.csv", "C:study.csv", "a\0b", "*/*/*/study.csv"])
def test_a_path_that_the_app_would_not_store_is_not_followed(run, tmp_path, path):
    rewritten(PROJECT, lambda m: m["tables"][0].update(path=path.format(tmp_path)))
    assert reconnect(open_project(PROJECT)).table.origin.path is None


@pytest.mark.parametrize("is_damaged", [False, True])
def test_another_project_is_replaced_only_on_request(run, is_damaged):
    if is_damaged:
        PROJECT.write_bytes(PROJECT.read_bytes()[:-50])
    before = PROJECT.read_bytes()
    command = "report later.csv --outcome ill --score b --out p.rocproj"
    assert "Use another name, or --overwrite." in run(command, status=1)
    assert PROJECT.read_bytes() == before
    run(f"{command} --overwrite")
    assert open_project(PROJECT).spec.score_columns == ["b"]


def test_the_command_that_made_a_project_can_be_repeated_until_that_changes(run):
    command = "report study.csv --outcome ill --score a --validate-file later.csv --out p.rocproj"
    run(command)
    run("report p.rocproj --title Mine --out p.rocproj")
    run(command, status=1)
    assert open_project(PROJECT).figure.title == "Mine"


def test_python_replaces_a_project_only_on_request(run):
    study = roc_app.analyze("later.csv", outcome="ill", score="b")
    with pytest.raises(roc_app.InputError, match="or overwrite=True"):
        study.save(PROJECT)
    study.save(PROJECT, overwrite=True)
    study.save(PROJECT, title="Second")
    run("report p.rocproj --title Theirs --out p.rocproj")
    study.save(PROJECT, title="Third", overwrite=True)
    assert open_project(PROJECT).figure.title == "Third"
