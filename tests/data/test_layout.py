"""Headers, titles, units, totals and notes, in text and in workbooks."""

import pytest

from roc_app import InputError
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from tests.support import analysis_of, scores_of, write, write_book

EXPECTED = ([4.5, 2.5, 7.0], [1.5, 3.5, 0.5])
BODY = [["yes", 4.5], ["no", 1.5], ["yes", 2.5], ["no", 3.5], ["yes", 7], ["no", 0.5]]
TOPS = {
    "plain": [],
    "title": [["Study of 2024"], []],
    "title with no gap": [["Study of 2024"]],
    "blank rows": [[], []],
    "export details": [["Exported by", "Lab system"], ["Date", "2024-03-01"], ["Rows", 6], []],
    "details with no gap": [["Version", 3], ["Site", "North"]],
    "a lone number": [[2024], ["Notes, as typed; with marks"]],
    "group titles": [["Patient", "Laboratory"]],
}
FEET = {
    "none": [],
    "total": [["Total", 19.5]],
    "statistics": [[], ["Mean", 3.25], ["SD", 2.3], ["n", 6]],
    "notes": [[], ["* measured twice"], ["Source: the lab"]],
}


def saved(rows, kind, folder):
    if kind == "xlsx":
        return write_book(folder / "data.xlsx", {"Data": rows})
    cells = ([f'"{c}"' if kind in str(c) else str(c) for c in row] for row in rows)
    return write(folder, "".join(kind.join(row) + "\n" for row in cells))


@pytest.mark.parametrize("kind", [",", ";", "\t", "xlsx"])
@pytest.mark.parametrize("top", TOPS)
@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("coded", [False, True])
def test_rows_around_the_table_change_nothing(kind, top, wide, coded, tmp_path):
    body = [[int(y == "yes") if coded else y, s] for y, s in BODY]
    header = ["y", "s"] + ["id", "age", "note"] * wide
    body = [row + [f"P{i}", 40 + i, "seen" * (i == 2)] * wide for i, row in enumerate(body)]
    for units in ([], [["(0/1)", "mg/L"]]):
        for name, foot in FEET.items():
            path = saved([*TOPS[top], header, *units, *body, *foot], kind, tmp_path)
            assert scores_of(path, positive="1" if coded else "yes") == EXPECTED, (units, name)


def test_rows_keep_their_numbers_in_the_file(tmp_path):
    rows = [
        ["Title"],
        [],
        ["y", "s"],
        ["yes", 1],
        [],
        ["no", "lost"],
        ["no", 0],
        ["yes", 3],
        ["Total", 4],
    ]
    for kind in (",", "xlsx"):
        table = read_table(saved(rows, kind, tmp_path))
        assert table.row_numbers.tolist() == [4, 6, 7, 8]
        assert [(row.number, row.cell) for row in table.set_aside] == [(9, "Total")]


def test_a_table_may_start_away_from_the_corner(tmp_path):
    rows = [[], [], *([None, None, y, None, s] for y, s in [["y", "s"], *BODY])]
    table = read_table(write_book(tmp_path / "a.xlsx", {"Data": rows}))
    assert (table.names, table.row_numbers[0]) == (["y", "s"], 4)


@pytest.mark.parametrize(
    "text",
    [
        "yes,4.5\nno,1.5\nyes,2.5\nno,3.5\n",
        "A title\n\nyes,4.5\nno,1.5\nyes,2.5\nno,3.5\n",
        "yes,4.5\nno,1.5\nyes,lost\nyes,2.5\nno,3.5\n",
        "yes,NA\nyes,4.5\nno,1.5\nyes,2.5\nno,3.5\n",
        "yes,lost\nyes,4.5\nno,1.5\nyes,2.5\nno,3.5\n",
    ],
)
def test_without_a_header_no_row_is_lost(text):
    reading = ReadOptions(missing=("lost",))
    assert scores_of(text, outcome="1", score="2", reading=reading) == ([4.5, 2.5], [1.5, 3.5])


@pytest.mark.parametrize("first", ["yes,lost", "yes,", "yes,NA", "no,n/a"])
def test_a_first_row_with_no_score_is_counted_and_not_taken_for_a_header(first):
    text = f"y,s\n{first}\nyes,4\nno,1\nyes,2\nno,3\n"
    analysis = analysis_of(text, reading=ReadOptions(missing=("lost",)))
    assert (analysis.markers[0].used, analysis.markers[0].excluded) == (4, 1)


@pytest.mark.parametrize(
    "header", ["class,400,402,404", "class,2019,2020,2021", "class,1007,53,121", "class,a,b,30"]
)
@pytest.mark.parametrize("levels", [("yes", "no"), ("1", "0")])
def test_names_may_be_numbers(header, levels):
    rows = "".join(f"{levels[i % 2]},0.{i + 1},1.{i},2.{9 - i}\n" for i in range(8))
    assert read_table(Pasted(f"{header}\n{rows}")).names == header.split(",")


def test_a_table_of_words_alone_has_its_header():
    table = read_table(
        Pasted("Raters\n\ntruth,a\nyes,high\nno,low\nyes,low\nno,middling\nyes,high\n")
    )
    assert (table.names, len(table)) == (["truth", "a"], 5)


def test_a_tall_header_answers_to_either_row():
    text = "y,s\nDiagnosis,Serum level\nyes,4\nno,1\nyes,2\nno,3\n"
    assert scores_of(text) == scores_of(text, outcome="Diagnosis", score="serum level")


def test_odd_names():
    table = read_table(Pasted(' Y ,s,s,,"two\nlines"\nyes,1,2,3,4\nno,5,6,7,8\n'))
    assert table.names == ["Y", "s (column 2)", "s (column 3)", "Column 4", "two lines"]
    assert table.column("y").name == "Y"
    with pytest.raises(InputError, match="More than one column"):
        table.column("s")


def test_a_level_named_total_is_no_totals_row():
    text = "y,s\nTotal,4\nPartial,1\nPartial,3\nTotal,2\n"
    assert scores_of(text, positive="Total") == ([4, 2], [1, 3])


def test_a_last_row_with_the_only_negative_is_kept():
    assert scores_of("y,s\nY,4\nY,3\nN,1\n", positive="Y") == ([4, 3], [1])


def test_a_totals_row_with_no_label_is_set_aside():
    table = read_table(Pasted("a,b\n1,2\n3,4\n5,6\n7,8\n9,\n25,20\n"))
    assert (len(table), table.set_aside[0].number) == (5, 7)


def test_joined_files_repeat_their_header():
    assert scores_of("y,s\nyes,4\nno,1\ny,s\nyes,2\nno,3\n") == ([4, 2], [1, 3])


def test_the_header_row_can_be_chosen():
    text = "1,2\n1,5\n0,3\n"
    assert len(read_table(Pasted(text))) == 3
    assert read_table(Pasted(text), ReadOptions(header_row=1)).names == ["1", "2"]
    assert len(read_table(Pasted("y,s\n1,5\n0,3\n"), ReadOptions(header_row=0))) == 3


def test_a_merged_label_stands_for_each_of_its_rows(tmp_path):
    rows = [["y", "s"], ["yes", 4], [None, 2], ["no", 1], [None, 3]]
    path = write_book(tmp_path / "a.xlsx", {"Data": rows}, ["A2:A3", "A4:A5"])
    assert scores_of(path) == ([4, 2], [1, 3])


def test_the_sheet_with_the_table_is_found(tmp_path):
    sheets = {
        "Read me": [["These data are invented."], ["Author", "nobody"], ["Year", 2024]],
        "Other": [["a", "b"], *BODY],
        "Data": [["y", "s"], *BODY],
    }
    path = write_book(tmp_path / "a.xlsx", sheets)
    assert read_table(path).found.sheet == "Other"
    assert read_table(path, wanted=["y", "s"]).found.sheet == "Data"
    assert read_table(path, ReadOptions(sheet=" data")).names == ["y", "s"]
    with pytest.raises(InputError, match="“Read me”, “Other”, “Data”"):
        read_table(path, ReadOptions(sheet="Results"))


def test_cases_and_controls_in_two_columns():
    text = "Controls,Patients\n1.5,4.5\n3.5,<0.1\n0.5,\n2,\n"
    steps = [Stack(("Patients",), ("Controls",))]
    analysis = analysis_of(text, "Group", "Value", "Patients", steps=steps)
    marker = analysis.markers[0]
    assert (marker.curve.positives, marker.curve.negatives, marker.excluded) == (2, 4, 0)
    assert marker.result.auc.value == 0.5
    assert analysis.table.row_numbers.tolist() == [2, 3, 2, 3, 4, 5]


GROUPS = ",a,b\n,1,5\n,2,6\n,3,7\n,4,9\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{GROUPS},,\nMean,2.5,6.75\nSD,1.29,1.71\nSE,0.65,0.85\np value,0.01,\n",
        f"{GROUPS}Mean,2.5,6.75\n95% CI,0.4,0.5\n",
        f"{GROUPS}\n,2.5,6.75\n,1.29,1.71\n",
        "a,b,\n1,5,\n2,6,\n3,7,\n4,9,\n\n2.5,6.75,mean\n1.29,1.71,SD\n",
        "id,a,b\nP1,1,5\nP2,2,6\nP3,3,7\nP4,4,9\n\nMean,0,3\nMean,1,7\n",
        "a,b,,,,\n1,5,,,,\n2,6,,,Controls,Cases\n3,7,,Mean,3,6.8\n4,9,,SD,1.6,1.9\n",
        "id,a,b\nAB,1,5\nSD,2,6\nMax,3,7\nCD,4,9\n",
    ],
    ids=range(7),
)
def test_summaries_are_never_people_and_people_never_summaries(text):
    assert scores_of(
        text, outcome="Group", score="Value", positive="b", steps=[Stack(("a",), ("b",))]
    ) == ([5, 6, 7, 9], [1, 2, 3, 4])


def test_last_rows_that_stand_apart_are_pointed_out():
    rows = "".join(f"{i % 2},{i}\n" for i in range(30))
    assert "from row 33 on" in read_table(Pasted(f"y,s\n{rows}\n1,77\n")).notices[0]


def test_worded_limits_are_data_in_the_first_and_last_row():
    table = read_table(Pasted("a,b\n<LOD,<LOD\n1,5\n2,6\n<LOD,\n"))
    assert (table.names, len(table)) == (["a", "b"], 4)


def test_the_first_of_several_header_rows_gives_the_names():
    text = 'id,Q1,Q2\nWho,Are you ill?,How much?\n{"a":1},{"a":2},{"a":3}\nP1,1,4\nP2,0,1\nP3,0,2\n'
    table = read_table(Pasted(text))
    assert (table.names, len(table)) == (["id", "Q1", "Q2"], 3)
    assert [row.number for row in table.set_aside] == [2, 3]
