"""A range of cells, and tables under one another."""

import pytest

from roc_app import InputError
from roc_app.core.choices import Choices
from roc_app.core.project import Project
from roc_app.core.spec import SecondFile, Spec
from roc_app.data.options import ReadOptions
from roc_app.data.reading import read_table
from roc_app.errors import Question
from roc_app.storage.reconnecting import read_for
from tests.data.layouts import answered, rows_of, saved
from tests.support import write, write_book

both_kinds = pytest.mark.parametrize("kind", ["csv", "xlsx"])
SHEET = [
    ["Notes", "on", "the", "study", "here"],
    [],
    [None, "y", "s", None, "other"],
    [None, "yes", 4, None, 10],
    [None, "no", 1, None, 20],
    [None, "yes", 2, None, 30],
    [None, "no", 9, None, 70],
]
FIRST = [["a", "b"], [1.5, 5], [2, 9], [7, 6]]
SECOND = [["a", "b"], [31, 52], [44, 50], [38, 59]]


@both_kinds
@pytest.mark.parametrize(
    ("cells", "rows"),
    [
        ("B3:C6", [4, 5, 6]),
        ("$b$3:$c$6", [4, 5, 6]),
        ("B3:C", [4, 5, 6, 7]),
        ("B:C", [4, 5, 6, 7]),
        ("A2:D99", [4, 5, 6, 7]),
    ],
)
def test_a_range_keeps_the_rows_numbers(kind, cells, rows, tmp_path):
    table = read_table(saved(SHEET, kind, tmp_path), ReadOptions(cell_range=cells))
    assert (table.names, rows_of(table), table.found.header_row) == (["y", "s"], rows, 3)
    assert table.column("s").cells() == ["4", "1", "2", "9"][: len(rows)]


@both_kinds
def test_a_range_far_down_with_its_header_row(kind, tmp_path):
    path = saved([["x", row] for row in range(300)] + SECOND, kind, tmp_path)
    table = read_table(path, ReadOptions(cell_range="301:303", header_row=301))
    assert (table.names, rows_of(table)) == (["a", "b"], [302, 303])
    with pytest.raises(InputError, match="no row 2 in the range"):
        read_table(path, ReadOptions(cell_range="301:303", header_row=2))


@both_kinds
@pytest.mark.parametrize("cells", ["B3", ":", "C3:B9", "B9:C3", "A0:B4", "X1:Z9", "A50:C60"])
def test_a_range_that_holds_nothing_is_refused(kind, cells, tmp_path):
    with pytest.raises(InputError, match="range") as refused:
        read_table(saved(SHEET, kind, tmp_path), ReadOptions(cell_range=cells))
    assert refused.value.choice == "range"


def test_a_range_holds_for_its_own_file_alone(tmp_path):
    text = "y,s\nyes,4\nno,1\nyes,2\nno,9\n"
    own, other = write(tmp_path, text), tmp_path / "other.csv"
    other.write_text(text + "yes,7\n")
    spec = Spec(validation=SecondFile(str(other)))
    choices = Choices(reading=ReadOptions(cell_range="A1:B4")).with_spec(spec)
    project = Project.read(own, choices).prepared()
    assert len(project.table) == len(read_for(project, own)) == 3
    assert len(project.second_table) == len(read_for(project, other)) == 5


@both_kinds
@pytest.mark.parametrize(
    "between", [[[], ["Albumin"], ["a", "b"]], [["Albumin"], ["a", "b"]], [[], ["c", "d"]]]
)
@pytest.mark.parametrize("header_row", [None, 2])
def test_each_table_under_another_can_be_chosen(kind, between, header_row, tmp_path):
    path = saved([["IL-6"], *FIRST, *between, *SECOND[1:]], kind, tmp_path)
    tables = answered(path, "Another table", ReadOptions(header_row=header_row))
    first, second = ["5", "9", "6"], ["52", "50", "59"]
    assert [table.columns[1].cells() for table in tables] == [first, second, first + second]


def test_a_header_that_names_another_marker_starts_another_table(tmp_path):
    text = "id,y,crp\n1,yes,4\n2,no,1\n3,no,8\nid,y,pct\n1,yes,0.5\n2,no,0.1\n3,no,0.2\n"
    tables = answered(write(tmp_path, text), "row 5")
    assert [table.names[2] for table in tables] == ["crp", "pct", "crp"]


@both_kinds
@pytest.mark.parametrize(
    "between", [[], [[]], [[], ["Results"]], [["Page 1 of 2"], ["Results (page 2)"]]]
)
def test_a_header_on_each_printed_page_starts_no_table(kind, between, tmp_path):
    table = read_table(saved([["Results"], *FIRST, *between, *SECOND], kind, tmp_path))
    assert list(filter(None, table.column("b").cells())) == ["5", "9", "6", "52", "50", "59"]


def test_a_sheet_that_is_not_used_raises_no_question(tmp_path):
    sheets = {"Panels": [*FIRST, ["Albumin"], *SECOND], "Data": [row[1:3] for row in SHEET[2:]]}
    assert len(read_table(write_book(tmp_path / "a.xlsx", sheets), wanted=["y"])) == 4


def test_no_range_is_offered_for_a_validation_file(tmp_path):
    second = saved([*FIRST, ["Albumin"], *SECOND], "xlsx", tmp_path)
    choices = Choices().with_spec(Spec(validation=SecondFile(str(second))))
    project = Project.read(saved(FIRST, "csv", tmp_path), choices)
    with pytest.raises(Question, match="file of its own") as asked:
        project.prepared()
    assert [answer.options for answer in asked.value.answers] == [(("pool_tables", ""),)]
    assert len(project.with_reading(pool_tables=True).prepared().second_table) == 6
