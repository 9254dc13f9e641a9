"""Headers of two rows, and those that programs write."""

import pytest

from roc_app import InputError
from roc_app.core.spec import Spec
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.data.options import Pasted
from roc_app.data.reading import read_table
from tests.data.layouts import answered, rows_of
from tests.support import findings_of, write_book

BODY = "P1,yes,40,182,0.5,0.2\nP2,no,47,24,1.5,1.2\nP3,yes,43,132,2.5,2.9\nP4,no,50,11,0.7,3.2\n"
NAMES = ["ID", "y", "CRP Day 1", "CRP Day 3", "PCT Day 1", "PCT Day 3"]
DAYS = "Day 1,Day 3,Day 1,Day 3"


@pytest.mark.parametrize(
    "header",
    [
        f"ID,y,CRP,,PCT,\n,,{DAYS}",
        f",,CRP,,PCT,\nID,y,{DAYS}",
        f"ID,y,CRP,CRP,PCT,PCT\n,,{DAYS}",
        f",,CRP,CRP,PCT,PCT\nID,y,{DAYS}",
        f"Sepsis study\nID,y,CRP,,PCT,\n,,{DAYS}\n,,mg/L,mg/L,ng/L,ng/L",
    ],
)
def test_two_rows_name_a_column_by_both_parts(header):
    table = read_table(Pasted(f"{header}\n{BODY}"))
    assert (table.names, len(table), table.set_aside) == (NAMES, 4, ())


def test_the_parts_may_be_numbers():
    table = read_table(Pasted(f"ID,y,CRP,,PCT,\n,,0,24,0,24\n{BODY}"))
    assert (table.names[2:], len(table)) == (["CRP 0", "CRP 24", "PCT 0", "PCT 24"], 4)


def test_a_merged_title_ends_where_its_cell_does(tmp_path):
    rows = [["y", "CRP"], [None, "early", "late", "age"], [1, 4, 5, 60], [0, 2, 3.5, 71]]
    path = write_book(tmp_path / "a.xlsx", {"Data": rows}, ["B1:C1"])
    assert read_table(path).names == ["y", "CRP early", "CRP late", "age"]


def test_a_name_from_one_row_still_finds_its_column():
    table = read_table(Pasted(f"ID,y,CRP,,PCT,\n,,Day 1,Day 3,Day 2,Day 3\n{BODY}"))
    assert table.column("Day 3 (column 4)").name == "CRP Day 3"
    assert table.column("Day 2").name == "PCT Day 2"


def test_a_title_over_two_columns_means_neither():
    table = read_table(Pasted("Patients,,Healthy,\nID,IL-6,ID,IL-6\n1,0.9,1,0.1\n2,0.6,2,0.5\n"))
    with pytest.raises(InputError, match="“Patients ID”, “Patients IL-6”"):
        table.column("Patients")


@pytest.mark.parametrize("top", ["Site,North", ",,Sepsis study"])
def test_a_detail_or_a_title_above_the_names_is_no_part_of_them(top):
    assert read_table(Pasted(f"{top}\nID,y,a,b,c,d\n{BODY}")).names == ["ID", "y", *"abcd"]


def test_nor_does_a_merged_heading_with_no_row_under_it(tmp_path):
    rows = [["Patients", None, "Healthy", None], [1, 0.9, 1, 0.1], [2, 0.6, 2, 0.5]]
    table = read_table(write_book(tmp_path / "a.xlsx", {"Data": rows}, ["A1:B1", "C1:D1"]))
    assert table.column("Column 2").cells() == ["0.9", "0.6"]
    with pytest.raises(InputError, match="More than one column"):
        table.column("Patients")


def test_a_tall_header_may_come_again_on_each_page():
    table = read_table(Pasted("A,,B,\nID,s,ID,s\n1,0.9,1,0.1\nID,s,ID,s\n2,0.6,2,0.5\n3,1,3,7\n"))
    assert (table.names[1], rows_of(table)) == ("A s", [3, 5, 6])


def test_a_column_with_no_name_costs_no_row():
    table = read_table(Pasted("y,s,\nyes,4,late\nno,1,\nyes,2,\nno,9,\n"))
    assert (table.names, len(table)) == (["y", "s", "Column 3"], 4)


@pytest.mark.parametrize("separator", ",\t ")
def test_r_gives_its_row_names_no_heading(separator):
    text = '"y","s"\n"1",1,0.9\n"2",0,0.1\n"3",1,4\n'.replace(",", separator)
    table = read_table(Pasted(text))
    assert table.column("s").cells() == ["0.9", "0.1", "4"]


def test_decimal_commas_are_no_sign_of_row_names():
    with pytest.raises(InputError, match="more cells"):
        read_table(Pasted("id,y,s\n1,1,0,9\n2,0,0,1\n3,1,4,5\n"))


@pytest.mark.parametrize(
    "text", [",0,1\n0,1,3\n1,0,1\n2,1,2\n", "0,1\n1,0.9\n0,0.1\n1,1.0\n", "0,1\na,3\nb,1\na,2\n"]
)
def test_pandas_numbers_are_a_header(text):
    assert rows_of(read_table(Pasted(text))) == [2, 3, 4]


def test_numbers_that_could_be_ratings_are_asked_about():
    tables = answered(Pasted("0,1,2\n1,4,3\n0,2,2\n1,5,1\n"), "Row 1 counts")
    assert [len(table) for table in tables] == [3, 4]


def test_a_column_may_be_named_by_one_of_its_values():
    text = "id,y,risk,3\nP1,Yes,0.9,1\nP2,No,0.2,3\nP3,Yes,0.4,3\nP4,No,0.5,1\n"
    assert read_table(Pasted(text)).names == ["id", "y", "risk", "3"]


def test_groups_whose_names_differ_only_in_capitals_stay_apart():
    step = Stack(("Level",), ("level",))
    positive = step.with_roles(Spec()).positive
    findings = findings_of("Level,level\n4,1\n2,3\n7,\n", "Group", "Value", *positive, steps=[step])
    curve = findings.analysis.markers[0].curve
    assert (curve.positives, curve.negatives) == (3, 2)
