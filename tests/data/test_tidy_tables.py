"""Tidy tables that resemble untidy ones meet no question and lose no row."""

import pytest

from roc_app.data.options import Pasted
from roc_app.data.reading import read_table
from roc_app.data.scores import read_score
from roc_app.data.table import Column
from tests.data.layouts import answered, rows_of


@pytest.mark.parametrize(
    "text",
    [
        "y,s\nY,80\nY,59\nN,61\nN,70\nN,73\n",
        "y,s\nY,80\nY,59\nY,3\n\nN,61\nN,70\n",
        "y,s\nPartial,80\nPartial,59\nTotal,61\nTotal,70\n",
        "id,y,s\nMS,N,3\nED,N,1\nDM,Y,2\nSE,Y,1\n",
        "name,y,s\nAnna,no,3\nBen,no,1\nEva,yes,2\nMax,yes,7\n",
        "id,y,s\n#A,no,low\n#B,yes,high\n#C,no,low\n#D,yes,high\n",
        "id,y,s\n" + "".join(f"{n},{n % 2},{n % 2 + n / 7}\n" for n in range(9)),
        "y,s\nyes,5\n,6\n,2\nno,1\n,3\n",
        "y,s\n" + "".join(f"{'ab'[n % 2]},{n * n / 1000}\n" for n in range(400)) + ",159.201\n",
        "y,s\n" + "".join(f"{'ab'[n % 2]},{n / 100}\n" for n in range(30, 99)) + "c,1\n" * 4,
    ],
)
def test_every_row_stays(text):
    assert len(read_table(Pasted(text))) == len(text.split()) - 1


def test_a_mean_under_the_last_level_goes_alone():
    table = read_table(Pasted("y,s\nY,80\nY,59\nN,61\nN,70\nMean,67.5\n"))
    assert rows_of(table) == [2, 3, 4, 5]


def test_a_row_with_an_outcome_and_no_label_is_at_most_asked_about():
    text = "id,y,s\n1,a,5\n2,a,7\n3,a,2\n,a,4.667\n,a,2.517\n4,b,1\n5,b,3\n6,b,4\n"
    assert [len(table) for table in answered(Pasted(text), "Row 5 equals the mean")] == [6, 8]


def test_a_stale_mean_among_ids_with_letters_is_asked_about():
    text = "id,y,s\nP1,yes,5\nP2,yes,7\nP3,yes,2\nMean,yes,9\nP4,no,1\nP5,no,3\nP6,no,8\n"
    assert [len(table) for table in answered(Pasted(text), "Row 5 is labelled")] == [6, 7]


@pytest.mark.parametrize(
    "values", [[6, 6, 7, 7, 7, 9], [0, 0, 0, 1, 1, 2, 2, 3, 4, 7], [0, 0, 1, 1, 2, 3, 4, 5, 6, 8]]
)
def test_the_end_of_a_count_or_of_a_high_scale_is_no_code(values):
    table = read_table(Pasted("y,s\n" + "".join(f"a,{value}\n" for value in values)))
    assert read_score(table, table.column("s")).values.tolist() == values


@pytest.mark.parametrize("last", ["b", 2.0])
def test_a_workbook_s_texts_are_trimmed(last):
    cells = Column.from_cells([" a\xa0", "\t ", None, last])
    assert cells.values() == ["a", None, None, last]


@pytest.mark.parametrize("ids", ["1 2 3 4 5 6", "Al Bo Cy Di Ed Flo"])
@pytest.mark.parametrize("labels", ["Mean", "n,Mean,SD", "Mean yes", "Mean ± SD"])
@pytest.mark.parametrize("line", ["{id},{y},{s}\n", "{y},{id},{s}\n"])
def test_labelled_rows_are_asked_about_whatever_the_ids(ids, labels, line):
    rows = list(zip(ids.split(), ["yes"] * 3 + ["no"] * 3, "572138", strict=True))
    rows[3:3] = [(label, "yes", "9") for label in labels.split(",")]
    text = "".join(line.format(id=id, y=y, s=s) for id, y, s in [("id", "y", "s"), *rows])
    assert [len(table) for table in answered(Pasted(text), "Row 5 is labelled")] == [6, len(rows)]


def test_a_mean_with_its_sd_in_one_cell_is_set_aside():
    table = read_table(Pasted("id,y,s\n1,a,5\n2,a,7\n3,b,2\n4,b,3\nMean ± SD,,4.3 ± 2.2\n"))
    assert rows_of(table) == [2, 3, 4, 5]


def test_the_group_under_a_mean_is_no_part_of_it():
    text = "id,y,s\n1,a,5\n2,a,7\n3,a,2\n\nMean,,4.667\n\n4,b,1\n5,b,3\n6,b,4\n"
    assert rows_of(read_table(Pasted(text))) == [2, 3, 4, 8, 9, 10]


def test_a_zero_is_no_rounded_mean():
    rows = "".join(f"{n / 1000},{'ab'[n % 2]}\n" for n in [*range(800, 0, -2), 2, 0])
    assert len(read_table(Pasted("s,y\n" + rows))) == 402


def test_both_rows_of_a_repeated_header_are_set_aside():
    page = "id,y,CRP,\n,,Day 1,Day 3\n1,a,5,3\n2,b,7,1\n3,a,2,8\n4,b,1,9\n"
    assert rows_of(read_table(Pasted(page + page))) == [3, 4, 5, 6, 9, 10, 11, 12]
