"""What each way of copying puts on the clipboard, where the decimal mark is a point or a comma."""

import csv
import io

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QApplication

from roc_app.core.row_lists import RowList
from roc_app.core.spec import Score, Spec
from roc_app.data.options import Pasted
from roc_app.data.reading import read_table
from roc_app.features.subgroups import GROUP
from roc_app.output.pasting import pasted_numbers
from tests.support import write, write_book


@pytest.fixture(params=["en_US", "de_DE", "fr_FR"])
def mark(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield QLocale().decimalPoint()
    QLocale.setDefault(before)


@pytest.fixture
def study(app, tmp_path):
    """3,000 people. The score, which is named 1.5, has an AUC of 0.75."""
    people = ["1,0.709,2.5,250.10", "1,0.25,0.125,250.1", "0,0.5,2.5,007", "0,0.125,0.125,401.9"]
    source = write(tmp_path, "y,1.5,dose,code\n" + "\n".join(people * 750) + "\n")
    app.open(
        source,
        Spec(outcome="y", positive=("1",), scores=(Score("1.5"),)).with_option(GROUP, "dose"),
    )
    return app


def copied():
    return list(csv.reader(io.StringIO(QApplication.clipboard().text()), delimiter="\t"))


def copy_table(app, key):
    table = app.table(key)
    app.press("Copy table")
    app.settle()
    return table, copied()


def test_the_long_tables(study, mark):
    _, rows = copy_table(study, "table")
    assert rows[2][:5] == [f"0{mark}709", "0", f"0{mark}5", f"0{mark}5", "750"]
    _, rows = copy_table(study, "markers")
    assert ["1.5", "higher", "1500", "1500", f"0{mark}750"] in [row[:5] for row in rows]
    study.choose(study.table("rows").which, "tp")
    _, rows = copy_table(study, "rows")
    assert rows[:2] == [
        ["Row", "y", "1.5", "dose", "code"],
        ["2", "1", f"0{mark}709", f"2{mark}5", "250.10"],
    ]


def test_result_tables_and_selections_in_them(study, mark):
    def copy_first_table(key):
        section = study.table(key)
        block = (section.of_all.blocks + section.of_score.blocks)[0]
        study.click(block.copy)
        return block.grids[0], copied()

    def copy_selection(grid):
        study.key(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        return copied()

    areas, rows = copy_first_table("areas")
    assert rows[1] == ["", "1.5"]
    assert ["Kolmogorov-Smirnov statistic", f"0{mark}500"] in rows
    assert ["Positive / negative", "1500 / 1500"] in rows
    study.key(areas, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert copy_selection(areas) == rows[1:-1]
    study.click_cell(areas, [row[0] for row in rows[1:]].index("Kolmogorov-Smirnov statistic"), 1)
    assert copy_selection(areas) == [[f"0{mark}500"]]

    subgroups, rows = copy_first_table("subgroups")
    assert [row[:2] for row in rows[2:4]] == [["0.125", "750 / 750"], ["2.5", "750 / 750"]]
    assert rows[2][2].startswith(f"1{mark}000")
    study.click_cell(subgroups, 1, 0)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Right):
        study.key(subgroups, key, Qt.KeyboardModifier.ShiftModifier)
    assert copy_selection(subgroups) == [row[:3] for row in rows[2:4]]


@pytest.mark.parametrize(
    ("shown", "with_point", "with_comma"),
    [
        ("3,983", "3983", "3983"),
        ("−1,234.5", "-1234.5", "-1234,5"),
        ("72.9%", "72.9%", "72,9%"),
        ("1.2e-05", "1.2e-05", "1,2e-05"),
        ("0.831, 0.896", "0.831, 0.896", "0,831; 0,896"),
        ("−0.1 (−0.2 to 0.0), p < 0.001", None, "−0,1 (−0,2 to 0,0); p < 0,001"),
    ],
)
def test_printed_numbers(shown, with_point, with_comma):
    assert pasted_numbers(shown, ".") == (with_point or shown)
    assert pasted_numbers(shown, ",") == with_comma


def pasted_row(source, decimal_mark):
    table = read_table(source)
    rows = RowList(table, table.columns)
    first = np.array([0])
    return [rows.pasted_cells(i, first, decimal_mark)[0] for i in range(1, len(rows.headings))]


def test_rows_of_each_kind_of_file(tmp_path):
    english = Pasted("a\tb\tc\n3,983\t0.12345678901234567\t1.50\n1,200.5\t1e-05\t2.25\n")
    assert pasted_row(english, ",") == ["3983", "0,12345678901234567", "1,50"]
    german = Pasted("a;b\n3.983;0,709\n12;1,5\n")
    assert pasted_row(german, ".") == ["3983", "0.709"]
    assert pasted_row(german, ",") == ["3.983", "0,709"]
    book = write_book(tmp_path / "a.xlsx", {"Data": [["a", "b"], [0.709, "2.5"], [1, "3.5"]]})
    assert pasted_row(book, ",") == ["0,709", "2.5"]
