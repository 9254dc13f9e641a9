"""Steps beside validation files, codes for missing, repeated ids, and what a save gives away."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.errors import InputError
from roc_app.storage.project import open_project

ROLES = {"outcome": "y", "score": "s", "resampling": "never"}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def people(size=40, first=0, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, size)
    ids = [f"P{first + number}" for number in range(size)]
    return pd.DataFrame({"id": ids, "y": y, "s": (random.normal(9, 1, size) + y).round(2)})


def at_visits(frame, *visits):
    return pd.concat([frame.assign(visit=visit, s=frame.s + visit) for visit in visits])


def saved(frame, name):
    frame.to_csv(name, index=False)
    return name


def written(text, name="data.csv"):
    Path(name).write_text(text)
    return name


def marker(data, **options):
    return roc_app.analyze(data, **options).to_dict()["markers"][0]


def sizes(found):
    return found["positives"], found["negatives"]


# Validation files

COUNTS = pd.DataFrame({"y": [1, 1, 1, 0, 0, 0], "s": [8, 9, 10] * 2, "n": [3, 9, 40, 40, 9, 2]})
NAMED_ONCE = pd.DataFrame({"y": [1, None, None, 0, None], "s": [9.1, 8.2, 9.3, 7.7, 8.4]})


@pytest.mark.parametrize(
    ("second", "keyword", "column", "rows"),
    [
        (at_visits(people(first=100), 1, 2), "cluster", "id", 80),
        (COUNTS, "as_is", "n", 6),
        (NAMED_ONCE, "as_is", "y", 2),
    ],
)
def test_a_validation_file_is_asked_about_its_shape(second, keyword, column, rows):
    options = ROLES | {"validate_file": saved(second, "second.csv")}
    with pytest.raises(InputError, match="In the validation data") as raised:
        marker(people(), **options)
    assert str(raised.value).splitlines()[1].endswith(f"{keyword}='{column}'")
    assert sum(sizes(marker(people(), **options, **{keyword: column})["validation"])) == rows


def test_a_validation_file_has_no_averaged_outcome():
    second = at_visits(people(first=100), 1, 2).assign(y=[0, 1, 1] * 26 + [0, 1])
    with pytest.raises(InputError, match=r"validation data.*cannot be averaged"):
        marker(people(), **ROLES, one_row_per="id=mean", validate_file=saved(second, "v.csv"))


def test_a_long_validation_file_may_lack_an_excluded_id():
    second = saved(at_visits(people(first=100), 1, 2), "second.csv")
    steps = {"exclude": "id=P3", "one_row_per": "id"}
    found = marker(at_visits(people(), 1, 2), **ROLES, **steps, validate_file=second)
    assert (sum(sizes(found)), sum(sizes(found["validation"]))) == (39, 40)


def test_a_visit_that_the_validation_file_lacks_is_not_taken_for_a_position():
    second = saved(at_visits(people(first=100), 1, 2), "second.csv")
    options = {"widen": "visit=s", "on": "id", "validate_file": second}
    with pytest.raises(InputError, match="validation data: There is no column “3”"):
        marker(at_visits(people(), 1, 2, 3), outcome="y", score="3", **options)


def test_no_answer_about_the_shape_settles_a_score():
    # No column has few levels, but the first row has two.
    frame = pd.DataFrame({"s": [1.5, 2.5, 999, 0.5, 3.5, 1.7, 1.9, 2.1], "y": range(1, 9)})
    frame = frame.assign(a=frame.y, b=frame.y * 2, c=frame.y * 2)
    with pytest.raises(InputError, match="999 in 1 row"):
        marker(frame, **ROLES, positive=8, negative="*")


# What cells mean

GROUPS = "ill,well\n5,1\n0,0\n7,2\n6,ND\n4,ND\n"


@pytest.mark.parametrize(
    ("meanings", "expected"),
    [
        ({"missing": "ill=0", "below": "well=ND"}, (4, 5)),
        ({"missing": ["well=0", "well=ND"]}, (5, 2)),
        ({"missing": ["0", "ND"], "keep": "well=0"}, (4, 3)),
        ({"missing": ["0", "ND"], "keep": "Value=0"}, (5, 3)),
    ],
)
def test_what_is_said_of_a_column_holds_after_stacking(meanings, expected):
    assert sizes(marker(written(GROUPS), cases="ill", controls="well", **meanings)) == expected


def test_a_copied_column_keeps_its_code_for_missing():
    data = written("y,s\n1,3\n1,0\n1,2\n0,1\n0,2\n")
    assert sizes(marker(data, outcome="y", score="c", derive="c=s", missing="s=0")) == (2, 2)


def test_a_mean_that_equals_a_code_is_no_code():
    data = written("id,y,s\n1,1,8\n1,1,10\n2,1,7\n2,1,9\n3,0,6\n4,0,8\n")
    assert sizes(marker(data, **ROLES, one_row_per="id=mean", missing="9")) == (2, 2)


@pytest.mark.parametrize("step", [{"join": "more.tsv", "on": "id"}, {"append": "more.tsv"}])
def test_a_doubtful_number_in_a_second_file_matters_only_if_it_is_used(step):
    more = people(12)[["id", "y"]].assign(cost="1,234", lab=range(12))
    more.to_csv("more.tsv", sep="\t", index=False)
    data = saved(people(), "data.csv")
    study = roc_app.analyze(data, outcome="y", score="lab", **step)
    assert sum(sizes(study.to_dict()["markers"][0])) == 12
    assert any("in doubt there: “cost”" in notice for notice in study.notices)
    with pytest.raises(InputError, match="“cost” in “more"):
        marker(data, outcome="y", score="cost", **step)


# What a report says


def test_visits_that_were_left_out_are_not_called_patients():
    first, second = at_visits(people(), 1, 2), at_visits(people(first=100), 1, 2)
    first = pd.concat([first, first[:3].assign(id=None)])
    second = second.assign(y=second.y.mask(second.id == "P105"))
    study = roc_app.analyze(
        first,
        **ROLES,
        row_is="patient",
        append=people(1, first=101),
        exclude="id=P3,P101",
        because="withdrew",
        one_row_per="id",
        validate_file=saved(second, "second.csv"),
    )
    found = study.to_dict()["markers"][0]
    assert found["left_out"] == ["3 rows: withdrew", "3 rows: no id in “id”"]
    assert found["validation"]["left_out"] == ["1 patient: no outcome in “y”", "2 rows: withdrew"]
    assert "(3 rows left out: 3 with no id in “id”; the rest gave 39 patients)" in study.paper()
    assert (
        "The same steps, except appending, were applied to the 80 rows of the validation file "
        "(2 left out; the rest gave 39 patients)."
    ) in study.paper()
    with zipfile.ZipFile(study.save("report.docx")) as report:
        text = report.read("word/document.xml").decode()
    assert "In preparing the data, 2 rows were left out before reshaping." in text
    assert "after 1 more patient was left out, results were available for 38 patients" in text
    assert "Patients left out" not in text


# What a save holds


def columns_kept(study):
    study.save("study.rocproj")
    return [table.names for table in open_project(Path("study.rocproj")).tables]


def test_a_visit_named_by_a_number_keeps_no_column_at_that_position():
    frame = at_visits(people(), 1, 2)
    frame.insert(1, "surname", "Name" + frame.id)
    study = roc_app.analyze(frame, outcome="y", score="2", widen="visit=s", on="id")
    assert columns_kept(study) == [["id", "y", "s", "visit"]]


def test_a_file_that_is_joined_after_transposing_is_not_kept_whole():
    frame = people()
    turned = saved(
        frame[["id", "s"]].assign(t=1).set_index("id").T.reset_index(names="id"), "t.csv"
    )
    clinical = saved(frame[["id", "y"]].assign(surname="Name"), "clinical.csv")
    study = roc_app.analyze(turned, **ROLES, transpose=True, join=clinical, on="id")
    assert columns_kept(study)[1] == ["id", "y"]
    assert marker("study.rocproj") == study.to_dict()["markers"][0]


def test_no_excluded_id_in_a_report_and_no_folder_in_either_file():
    Path("ward seven").mkdir()
    Path("out").mkdir()
    labs = saved(people().rename(columns={"s": "lab"})[["id", "lab"]], "ward seven/labs.csv")
    steps = {"join": labs, "on": "id", "exclude": "id=P37", "because": "haemolysed"}
    study = roc_app.analyze(saved(people(), "data.csv"), **ROLES | {"score": "lab"}, **steps)
    with zipfile.ZipFile(study.save("out/report.docx")) as report:
        text = report.read("word/document.xml").decode()
    assert "haemolysed" in text
    assert "P37" not in text
    with zipfile.ZipFile(study.save("out/study.rocproj")) as project:
        assert "ward seven" not in text + project.read("project.json").decode()
