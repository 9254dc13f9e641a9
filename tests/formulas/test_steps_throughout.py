"""Steps at every end: the outputs, validation data, projects, Reload and the copied command."""

import json
import zipfile

import pandas as pd
import pytest

import roc_app
from roc_app.cli import main
from roc_app.command.copying import as_arguments
from roc_app.command.steps import steps_in
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.errors import InputError
from roc_app.storage.project import open_project
from tests.support import analysis_of, write

HEADER = "id,y,age,sex,a,b,surname\n"
ROWS = [
    "P1,1,13,M,4.0,4.8,Ash",
    "P2,0,56,M,3.3,6.2,Birch",
    "P3,1,37,F,3.1,5.2,Cedar",
    "P4,0,,M,2.8,6.0,Elm",
    "P5,1,44,F,4.5,6.5,Fir",
    "P6,0,51,F,3.7,5.3,Larch",
    "P7,1,66,M,2.1,,Oak",
    "P8,0,36,F,2.1,5.8,Pine",
    "P9,1,24,M,4.0,5.7,Rowan",
    "P10,0,9,M,3.1,6.6,Yew",
]
DATA = HEADER + "\n".join(ROWS)
OTHER_PEOPLE = DATA.replace("P", "V")
ROLES = {"outcome": "y", "score": "ratio"}
PREPARED = {
    "where": "age >= 18",
    "exclude": {"id": ["P3", "P10"]},
    "because": "haemolysed",
    "derive": {"ratio": "a / b"},
}


@pytest.fixture
def data(tmp_path):
    return write(tmp_path, DATA)


def as_json(capsys, *arguments):
    assert main(["analyze", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_result_is_that_of_the_same_work_in_pandas(data):
    frame = pd.read_csv(data).query("age >= 18 and id != 'P3'").eval("ratio = a / b").dropna()
    (marker,) = roc_app.analyze(data, **ROLES, **PREPARED).to_dict()["markers"]
    assert marker["auc"]["value"] == roc_app.evaluate(frame.y, frame.ratio).auc.value
    assert (marker["positives"], marker["negatives"], marker["excluded"]) == (2, 3, 5)


def test_each_output_states_the_steps_with_their_counts(data, tmp_path):
    study = roc_app.analyze(data, **ROLES, **PREPARED)
    steps = study.to_dict()["steps"]
    assert [(s["kind"], s["rows_before"], s["excluded"], s["rows_after"]) for s in steps] == [
        ("where", 10, 3, 7),
        ("exclude", 7, 1, 6),
        ("derive", 6, 0, 6),
    ]
    assert [reason["rows"] for reason in steps[0]["reasons"]] == [2, 1]
    assert (
        "The analysis was restricted to age ≥ 18 (3 rows left out: 2 not meeting age ≥ 18, "
        "1 unknown whether age ≥ 18; 7 remained). "
        "Records were excluded individually for the reason “haemolysed” (1 row left out; "
        "6 remained). The variable “ratio” was calculated as a / b."
    ) in study.paper()
    for line in ("2 rows: not meeting age ≥ 18", "1 row: unknown whether", "1 row: haemolysed"):
        assert line in study.summary()
    study.save(tmp_path / "report.docx")
    with zipfile.ZipFile(tmp_path / "report.docx") as package:
        report = package.read("word/document.xml").decode()
    assert "1. Restricted to age" in report
    assert "Flow diagram" in report
    assert "P10" not in report


def test_a_row_that_a_step_left_out_counts_in_its_own_sample(data):
    study = roc_app.analyze(data, outcome="y", score="a", where="age > 9", validate_rows="sex=F")
    (marker,) = study.to_dict()["markers"]
    assert (marker["excluded"], marker["validation"]["excluded"]) == (2, 0)
    study = roc_app.analyze(data, outcome="y", score="a", exclude="id=P3", validate_rows="sex=F")
    (marker,) = study.to_dict()["markers"]
    assert (marker["excluded"], marker["validation"]["excluded"]) == (0, 1)


def test_validation_data_take_the_steps_but_not_row_numbers_and_may_lack_an_id(data, tmp_path):
    second = write(tmp_path, OTHER_PEOPLE, "second.csv")
    study = roc_app.analyze(data, **ROLES, exclude_rows="3", **PREPARED, validate_file=second)
    results = study.to_dict()
    assert [step["excluded"] for step in results["steps"]] == [1, 3, 1, 0]
    assert [step["excluded"] for step in results["validation_steps"]] == [3, 0, 0]
    assert results["markers"][0]["validation"]["excluded"] == 4
    assert "except exclusion by row number" in study.paper()
    assert "validation file (3 left out; 7 remained)" in study.paper()


def test_a_level_that_validation_data_lack_is_asked_about(data, tmp_path):
    second = write(tmp_path, OTHER_PEOPLE.replace(",M,", ",F,"), "second.csv")
    options = {"outcome": "y", "score": "a", "where": 'sex != "M"', "validate_file": second}
    with pytest.raises(InputError, match="as_is='sex'"):
        roc_app.analyze(data, **options)
    results = roc_app.analyze(data, **options, as_is="sex").to_dict()
    assert results["validation_steps"][0]["rows_after"] == 10


def test_a_project_keeps_only_the_columns_needed_and_gives_the_same_results(data, tmp_path, capsys):
    study = roc_app.analyze(data, **ROLES, exclude_rows="3", **PREPARED)
    path = tmp_path / "study.rocproj"
    study.save(path)
    data.unlink()
    assert open_project(path).data.as_read.names == ["id", "y", "age", "a", "b"]
    with zipfile.ZipFile(path) as package:
        assert b"surname" not in package.read("project.json")
    assert as_json(capsys, path) == study.to_dict()


def test_new_data_take_the_steps_again(data, tmp_path, capsys):
    path = tmp_path / "study.rocproj"
    study = roc_app.analyze(data, **ROLES, **PREPARED)
    study.save(path)
    write(tmp_path, HEADER + "\n".join([*reversed(ROWS), "P11,0,5,M,1,2,Teak"]))
    results = as_json(capsys, path, "--data", data)
    assert results["markers"][0]["auc"] == study.to_dict()["markers"][0]["auc"]
    assert results["steps"][0]["excluded"] == 4


def test_row_numbers_never_meet_a_changed_file(data, tmp_path, capsys):
    path = tmp_path / "study.rocproj"
    roc_app.analyze(data, outcome="y", score="a", exclude_rows="3,4").save(path)
    copied = as_arguments(open_project(path))
    assert as_json(capsys, data, *copied)["markers"][0]["excluded"] == 2
    assert as_json(capsys, path, "--data", data)["markers"][0]["excluded"] == 2
    write(tmp_path, HEADER + "\n".join(reversed(ROWS)))
    for arguments in ([str(path), "--data", str(data)], [str(data), *copied]):
        assert main(["analyze", *arguments]) != 0
        assert "may now be other people" in capsys.readouterr().err


def test_the_copied_command_repeats_the_steps_in_order(data, capsys):
    arguments = [
        *("--derive", "old=AGE >= 40", "--exclude", "1=P2", "--exclude-rows", "10"),
        *("--because=-late-", "--where", "old or sex = 'f'", "--derive", "ratio=-a / b"),
        *("--outcome", "old", "--score", "ratio", "--score", "a", "--complete-rows"),
    ]
    results = as_json(capsys, data, *arguments)
    path = data.with_suffix(".rocproj")
    assert main(["report", str(data), *arguments, "--out", str(path)]) == 0
    assert as_json(capsys, data, *as_arguments(open_project(path))) == results
    assert results["outcome"]["positive"] == "Yes"
    assert [step["description"] for step in results["steps"][1:3]] == [
        "Excluded by “id”",
        "Excluded by row number: -late-",
    ]


@pytest.mark.parametrize(
    "step",
    [
        Derive("a=b]", "x >= 1"),
        Derive("[x", "[a=b] = 2"),
        Derive("x>", "1"),
        Exclude('id="x"', ("a,b", 'c"d', "e=f"), "why, and how"),
        Exclude(None, ("5", "9"), "", "abc"),
        Where('a = "b"'),
    ],
)
def test_any_name_survives_the_command_line(step):
    assert steps_in({option: [text] for option, text in step.as_options()}) == (step,)


def test_each_exclusion_takes_its_own_reason_in_python(data):
    options = {"exclude": ["id=P1", "id=P2"], "because": ["late", "lost"]}
    steps = roc_app.analyze(data, outcome="y", score="a", **options).to_dict()["steps"]
    assert [step["reasons"][0]["reason"] for step in steps] == ["late", "lost"]


def test_ids_with_leading_zeros_differ():
    text = "id,y,s\n007,yes,1\n7,yes,2\n8,no,3\n9,no,4"
    table = analysis_of(text, steps=[Exclude("id", ("007",))]).table
    assert table.column("id").cells() == ["7", "8", "9"]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"derive": {"AGE": "a"}}, "already has a column"),
        ({"derive": "age >= 40"}, "NAME=EXPR"),
        ({"where": "age > 200"}, "No row"),
        ({"where": "age"}, "no condition"),
        ({"exclude": "id=P33"}, "Did you mean “P3”"),
        ({"exclude": "P3"}, "COL=V1,V2"),
        ({"exclude_rows": "1"}, "no data in row 1"),
        ({"exclude_rows": "x"}, "by their numbers"),
        ({"because": "late"}, "follows --exclude"),
    ],
)
def test_mistakes_are_explained(data, options, told):
    with pytest.raises(InputError, match=told):
        roc_app.analyze(data, outcome="y", score="a", **options)


def test_complete_rows(data, tmp_path):
    second = write(tmp_path, OTHER_PEOPLE.replace("V2,0,56,M,3.3", "V2,0,56,M,"), "second.csv")
    options = {"outcome": "y", "score": ["a", "b", "age"], "validate_file": second}
    study = roc_app.analyze(data, **options, complete_rows=True)
    for marker in study.to_dict()["markers"]:
        for file, result in ((data, marker), (second, marker["validation"])):
            frame = pd.read_csv(file).dropna()
            assert result["excluded"] == 10 - len(frame)
            assert (
                result["auc"]["value"] == roc_app.evaluate(frame.y, frame[marker["name"]]).auc.value
            )
    assert "1 row: incomplete, with no value in “b” (1 positive)" in study.summary()
    assert "complete-case" in study.paper()


def test_complete_rows_hold_for_a_model_and_tell_of_uneven_loss():
    rows = range(120)
    frame = pd.DataFrame({"y": [n % 2 for n in rows], "a": [n % 7 + n % 2 for n in rows]})
    frame["b"] = [None if n < 40 and n % 2 else n % 11 for n in rows]
    frame["c"] = [None if n > 115 else n % 13 for n in rows]
    options = {"outcome": "y", "score": "b", "predictor": ["a", "c"]}
    study = roc_app.analyze(frame, **options, complete_rows=True)
    alone = roc_app.analyze(frame.dropna(), **options).to_dict()
    assert study.to_dict()["model"] == alone["model"]
    assert [m["auc"] for m in study.to_dict()["markers"]] == [m["auc"] for m in alone["markers"]]
    assert sum("uneven loss" in notice for notice in study.notices) == 1
