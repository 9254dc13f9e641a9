"""What a workbook holds besides its cells: hidden rows, formulas, merges and binary fractions."""

import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
import xlsxwriter

from roc_app.core.choices import Choices
from roc_app.core.project import Project
from roc_app.core.project_file import ProjectFile
from roc_app.data.formats.worksheet import as_shown
from roc_app.data.options import ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.words import UNCALCULATED
from roc_app.errors import Question
from roc_app.storage.project import open_project, save_project
from tests.data.layouts import answered, rows_of
from tests.support import scores_of, write_book

ROWS = [["Study"], ["y", "s"], ["yes", 4], ["no", 1], ["yes", 2], ["no", 9]]


def with_hidden(path, hidden):
    book = openpyxl.load_workbook(write_book(path, {"Notes": [["None"]], "A & B": ROWS}))
    for row in hidden:
        book["A & B"].row_dimensions[row].hidden = True
    book.save(path)
    return path


def write_ods(path, rows):
    """Each row is its attributes and its cells' XML. An empty sheet comes first."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row {how}>{cells}</table:table-row>" for how, cells in rows)
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            '<table:table table:name="Notes"><table:table-row table:visibility="collapse" '
            'table:number-rows-repeated="9"><table:table-cell/></table:table-row></table:table>'
            f'<table:table table:name="A &amp; B">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def word(text, attributes=""):
    start = f'<table:table-cell office:value-type="string" {attributes}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def number(value):
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def test_hidden_rows_are_asked_about(tmp_path):
    visible, every = answered(with_hidden(tmp_path / "a.xlsx", [1, 4, 6, 50]), "2 hidden rows")
    assert (rows_of(visible), rows_of(every)) == ([3, 5], [3, 4, 5, 6])
    assert (visible.rows_outside, visible.removed[0].reason) == (2, "hidden in the workbook")


def test_hidden_rows_outside_the_table_are_not(tmp_path):
    path = with_hidden(tmp_path / "a.xlsx", [1, 6, 50])
    assert len(read_table(path, ReadOptions(cell_range="A1:B5"))) == 3


def test_a_project_remembers_the_hidden_rows(tmp_path):
    path = with_hidden(tmp_path / "a.xlsx", [4])
    choices = Choices(reading=ReadOptions(hidden_rows="skip"))
    save_project(
        replace(Project.read(path, choices), file=ProjectFile(keep="all")), tmp_path / "a.rocproj"
    )
    path.unlink()
    assert open_project(tmp_path / "a.rocproj").table.row_numbers_outside.tolist() == [4]


def test_ods_hides_rows_and_merges_labels_too(tmp_path):
    covered = "<table:covered-table-cell/>"
    rows = [
        ("", word("y") + word("s")),
        ("", word("yes", 'table:number-rows-spanned="2"') + number(4)),
        ("", covered + number(2)),
        ('table:number-rows-repeated="2" table:visibility="filter"', word("no") + number(1)),
        ("", word("no") + '<table:table-cell table:formula="of:=1+1"/>'),
    ]
    visible, _ = answered(write_ods(tmp_path / "a.ods", rows), "2 hidden rows")
    assert rows_of(visible) == [2, 3, 6]
    assert visible.column("y").cells() == ["yes", "yes", "no"]
    assert visible.column("s").cells() == ["4", "2", UNCALCULATED]


def with_formulas(path, results):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y", "a", "s"])
        for row, result in enumerate(results, 1):
            sheet.write_row(row, 0, ["yes" if row % 2 else "no", row**2])
            sheet.write_formula(row, 2, f"=B{row + 1}-1", None, result)
    return path


def test_a_formula_with_no_result_is_neither_empty_nor_zero(tmp_path):
    zeros = with_formulas(tmp_path / "a.xlsx", [0, 0, 0])
    rows = [["y", "s"], ["yes", "=1+1"], ["no", "=1+2"], [None, "=1+3"]]
    for path in (zeros, write_book(tmp_path / "b.xlsx", {"Data": rows})):
        assert read_table(path).column("s").cells() == [UNCALCULATED] * 3


@pytest.mark.parametrize("row", [["yes", "=1+1", 1], ['=IF(1,"yes")', 2, 1]])
def test_it_stops_the_analysis_only_in_a_column_that_is_used(row, tmp_path):
    rows = [["y", "s", "unused"], ["yes", 4, "=1+1"], ["no", 1, "=1+1"], ["no", 3, 5]]
    assert scores_of(write_book(tmp_path / "a.xlsx", {"Data": rows})) == ([4], [1, 3])
    path = write_book(tmp_path / "b.xlsx", {"Data": [*rows, row]})
    with pytest.raises(Question, match="1 formula that the workbook never calculated") as asked:
        scores_of(path)
    settled = ReadOptions(as_is=tuple(asked.value.answers[0].texts()["as_is"]))
    assert scores_of(path, reading=settled) == ([4], [1, 3])


def test_a_result_of_zero_is_a_result(tmp_path):
    path = with_formulas(tmp_path / "a.xlsx", [0, 3, 8])
    assert read_table(path).column("s").cells() == ["0", "3", "8"]


def test_numbers_have_the_digits_that_a_spreadsheet_shows(tmp_path):
    path = write_book(tmp_path / "a.xlsx", {"Data": [["y", "s"], [1, 0.3 - 0.1], [0, 0.9 - 0.7]]})
    assert read_table(path).column("s").cells() == ["0.2", "0.2"]
    random = np.random.default_rng(1)
    values = random.normal(size=20_000) * 10.0 ** random.integers(-20, 14, 20_000)
    assert as_shown(values).tolist() == [float(f"{value:.15g}") for value in values]
