"""Steps that read a second file: ids, notations, validation data, projects and options."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.command.copying import as_arguments
from roc_app.command.steps import steps_in
from roc_app.core.findings import Findings
from roc_app.core.steps.reshaping import Append, Join, Widen
from roc_app.core.steps.reshaping.second_files import file_at
from roc_app.data.levels import read_levels
from roc_app.data.options import Frame
from roc_app.data.reading import read_table
from roc_app.data.scores import read_score
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.output.as_json import as_json
from roc_app.storage.project import open_project, save_project
from roc_app.storage.reconnecting import read_for, reconnect
from tests.core.test_reshaping import SECOND, table_of
from tests.saving.projects import held_columns
from tests.support import write, write_book

SCORES = "id,s,age,name\n1,5,40,A\n2,1,41,B\n3,2,50,C\n4,9,30,D\n5,3,60,E\n"
LABELS = "id,y,age,ward\n5,1,7,V\n4,1,9,W\n3,0,8,X\n2,0,1,Y\n1,0,2,Z\n11,1,3,U\n12,0,4,T\n"


def as_table(source):
    return table_of(source) if isinstance(source, str) else read_table(Frame(pd.DataFrame(source)))


def joined(first, second, on="id"):
    return Join(SECOND, on).apply(as_table(first), {SECOND: as_table(second)})


def matches(ids, other_ids):
    """The position of each id's match."""
    first = {"id": ids, "a": 0}
    return joined(first, {"id": other_ids, "at": range(len(other_ids))}).column("at").cells()


@pytest.mark.parametrize(
    ("ids", "other_ids", "expected"),
    [
        ([7, 8.0, None], ["8.0", " 7", None], ["1", "0", ""]),
        (["p1", "P2 ", "NA", "Ä"], ["ä", "na", "p2", "P1"], ["3", "2", "", "0"]),
        (["1.1", "1.10", "1.000"], ["1.10", "1.1", "1"], ["1", "0", ""]),
        (["007", "012"], [12, 7], ["1", "0"]),
        (["007", "7"], [7], ["", "0"]),
        (["007", "08"], ["7", "08"], ["", "1"]),
        ([f"{2**70}", f"{2**70 + 1}"], [f"{2**70 + 1}"], ["", "0"]),
        ([2**60, 2**60 + 1], [f"{2**60 + 1}"], ["", "0"]),
        ([123456789012345.0], ["x", "123456789012345"], ["1"]),
    ],
)
def test_ids_match_as_people_mean_them(ids, other_ids, expected):
    assert matches(ids, other_ids) == expected


def test_ids_that_lost_digits_or_match_nothing_are_refused():
    with pytest.raises(InputError, match="last digits may be lost"):
        matches([float(2**60)], [float(2**60)])
    with pytest.raises(InputError, match=r"such as “P1”, is among those of .*, such as “1”"):
        matches(["P1"], [1])


def test_a_repeated_id_is_refused_unless_its_rows_are_copies():
    assert "exact copies of another: 1 row" in joined(SCORES, LABELS + "4,1,9,W\n").notices[0]
    with pytest.raises(InputError, match="more than one row for “4”, and they differ in “y”"):
        joined(SCORES, LABELS + "4,0,9,W\n")


def test_columns_of_one_name_are_kept_apart():
    table = joined(SCORES, LABELS.replace("id", "patient"), "id=patient")
    assert table.names == ["id", "s", "age", "name", "y", "age (Pasted data)", "ward"]
    assert table.column("age").cells()[0] == "40"


POINTS = 'id,a\n1,0.5\n2,"1,250"\n3,<1.125\n'
COMMAS = "id;a\n1;0,5\n2;1.250\n3;<1,125\n"
VALUES = [0.5, 1250, np.nextafter(1.125, 0)]


@pytest.mark.parametrize(("first", "second"), [(POINTS, COMMAS), (COMMAS, POINTS)])
def test_each_file_keeps_its_decimal_mark(first, second):
    table = joined(first, second)
    assert [read_score(table, c).values.tolist() for c in table.columns[1:]] == [VALUES, VALUES]
    table = Append(SECOND).apply(table_of(first), {SECOND: table_of(second)})
    assert read_score(table, table.column("a")).values.tolist() == VALUES * 2


def appended_levels(upper, lower):
    def labelled(cells, **more):
        table = as_table({"y": cells})
        return replace(table, columns=(replace(table.columns[0], **more),))

    first, second = labelled(upper[0], **upper[1]), labelled(lower[0], **lower[1])
    table = Append(SECOND).apply(first, {SECOND: second})
    levels = read_levels(table, table.column("y"))
    return [levels.levels[code].name if code >= 0 else None for code in levels.codes]


def test_each_file_keeps_its_labels_and_missing_codes():
    upper = ([1, 2], {"labels": {"1": "ill", "2": "well"}})
    for lower in (
        ([2, 1], {"labels": {"2": "ill", "1": "well"}}),
        ([1, 0], {"labels": {"1": "ill", "0": "well"}}),
        (["ill", "well"], {}),
        ([1, 2], {}),
    ):
        assert appended_levels(upper, lower) == ["ill", "well", "ill", "well"]
    assert appended_levels(([1, 9], {"missing": ("9",)}), ([9], {})) == ["1", None, "9"]


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, SCORES, "scores.csv")
    write(tmp_path, LABELS, "labels.csv")
    write(tmp_path, "y,s,source\n1,5,a\n0,1,b\n0,6,c\n", "north.csv")
    write(tmp_path, "S,Y\n7,1\n2,0\n", "south.csv")

    def open_with(line):
        words = line.split() if isinstance(line, str) else line
        return open_with_choices(*parse("analyze", words))[0]

    return open_with


def results(project):
    return as_json(Findings.of(project, FEATURES))["markers"]


JOINED = "scores.csv --join labels.csv --on id --outcome y --score s"
APPENDED = "north.csv --append south.csv --outcome y --score s"


@pytest.mark.parametrize(
    ("words", "held"),
    [
        (JOINED.split(), [["id", "s"], ["id", "y"]]),
        ([*JOINED.split()[:-1], "age (labels.csv)"], [["id", "age"], ["id", "y", "age"]]),
        ([*APPENDED.split(), "--group", "source"], [["y", "s"], ["S", "Y"]]),
    ],
)
def test_a_project_opens_without_its_files(opened, tmp_path, words, held):
    project = opened(words)
    save_project(project, tmp_path / "p.rocproj")
    assert held_columns(tmp_path / "p.rocproj") == held
    assert results(opened([words[0], *as_arguments(project)])) == results(project)
    for file in tmp_path.glob("*.csv"):
        file.unlink()
    assert results(open_project(tmp_path / "p.rocproj")) == results(project)


def test_a_saved_project_finds_the_other_columns_of_its_second_file(opened, tmp_path):
    save_project(opened(JOINED), tmp_path / "p.rocproj")
    assert opened("p.rocproj --group ward").table.column("ward").cells() == [*"ZYXWV"]


def test_reload_reads_the_second_file_again(opened, tmp_path):
    save_project(opened(JOINED), tmp_path / "p.rocproj")
    projects = [opened(JOINED), reconnect(open_project(tmp_path / "p.rocproj"))]
    write(tmp_path, LABELS.replace("1,0,2", "1,1,2"), "labels.csv")
    for project in projects:
        reloaded = project.with_new_data(read_for(project, tmp_path / "scores.csv")).prepared()
        assert reloaded.table.column("y").cells() == ["1", "0", "0", "1", "1"]


def test_sheets_of_the_datas_own_workbook_follow_the_data(opened, tmp_path):
    def book(name, last):
        sheets = {"A": [[1, 5], [0, 1]], "B": [[1, 2]], "C": [[0, last]]}
        return write_book(tmp_path / name, {n: [["y", "s"], *rows] for n, rows in sheets.items()})

    book("b.xlsx", 3)
    project = opened("b.xlsx --append-sheet B --append-sheet C --outcome y --score s")
    assert project.table.column("source").cells() == [*"AABC"]
    save_project(project, tmp_path / "p.rocproj")
    book("new.xlsx", 9)
    assert opened("p.rocproj --data new.xlsx").table.column("s").cells() == [*"5129"]
    (tmp_path / "b.xlsx").unlink()
    assert results(opened("p.rocproj")) == results(project)


def test_nothing_is_appended_to_validation_data(opened, tmp_path):
    write(tmp_path, "y,s\n1,8\n0,3\n", "west.csv")
    project = opened(f"{APPENDED} --validate-file west.csv")
    assert (len(project.table), len(project.second_table)) == (5, 2)
    with pytest.raises(InputError, match="appended to the development data"):
        opened(f"{APPENDED} --validate-file south.csv")


def test_validation_data_look_up_only_what_they_lack_and_only_for_other_people(opened, tmp_path):
    def outcomes(text):
        write(tmp_path, text, "new.csv")
        findings = Findings.of(opened(f"{JOINED} --validate-file new.csv"), FEATURES)
        return findings.analysis.validation.cohort.positive.tolist()

    assert outcomes("s,y\n1,0\n2,1\n") == outcomes("id,s,y\n4,1,0\n3,2,1\n") == [False, True]
    assert outcomes("id,s\n12,1\n11,2\n") == [False, True]
    with pytest.raises(InputError, match="“3”, “4” are in the development data too"):
        outcomes("id,s\n3,1\n4,2\n")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--on id --join a", [("a", None, "id")]),
        ("--join a --join b --on id", [("a", None, "id"), ("b", None, "id")]),
        ("--join a --join b --on x --on y", [("a", None, "x"), ("b", None, "y")]),
        ("--join a --on x --join b --on y --join-sheet S", [("a", None, "x"), ("b", "S", "y")]),
        ("--join-sheet S --widen n=v --on id", [("", "S", "id"), Widen("n", "v", "id")]),
        ("--append a --append-sheet S --append-sheet T", [("a", "S"), ("a", "T")]),
    ],
)
def test_an_id_and_a_sheet_find_their_step(line, expected):
    def step(parts):
        if isinstance(parts, Widen):
            return parts
        return Join(file_at(*parts[:2]), parts[2]) if parts[2:] else Append(file_at(*parts))

    assert steps_in(parse("analyze", ["data", *line.split()])[1]) == tuple(map(step, expected))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scores.csv --on id", "goes with a --join"),
        ("scores.csv --join labels.csv", "needs the column with the ids"),
        ("scores.csv --join labels.csv --on name", "In “labels.csv”: There is no column “name”"),
        ("scores.csv --append scores.csv", "both the data and what is to be added"),
    ],
)
def test_what_cannot_be_done_is_told(opened, line, message):
    with pytest.raises(InputError, match=message):
        opened(line)


def test_python_takes_data_frames(opened, tmp_path):
    scores, labels = pd.read_csv("scores.csv"), pd.read_csv("labels.csv")
    study = roc_app.analyze(
        scores[:2], append=[scores[2:4], scores[4:]], join=labels, on="id", outcome="y", score="s"
    )
    study.save("p.rocproj")
    expected = results(opened(JOINED))
    assert study.to_dict()["markers"] == results(opened("p.rocproj")) == expected


def test_cells_that_are_appended_under_a_formula_are_read(opened):
    project = opened("scores.csv --derive y=s>4 --append south.csv --outcome y --score s")
    (marker,) = Findings.of(project, FEATURES).analysis.markers
    assert marker.cohort.sizes == (3, 4)
    project = opened("labels.csv --derive s=age*2 --append south.csv --outcome y --score s")
    assert read_score(project.table, project.table.column("s")).values[-2:].tolist() == [7, 2]
