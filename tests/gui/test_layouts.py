"""Choosing the part of a sheet, and the rows that count."""

import openpyxl

from tests.support import write_book

ROWS = [["y", "s"], ["yes", 4], ["no", 1], ["yes", 2], ["no", 9], ["yes", 7], ["no", 3]]


def rows_in(app):
    return app.window.state.project.table.row_numbers.tolist()


def test_hidden_rows_and_the_range_can_be_changed_later(app, tmp_path):
    book = openpyxl.load_workbook(write_book(tmp_path / "a.xlsx", {"Data": ROWS}))
    book["Data"].row_dimensions[4].hidden = True
    book.save(tmp_path / "a.xlsx")
    app.open(tmp_path / "a.xlsx")
    app.press("Only the visible rows")
    assert rows_in(app) == [2, 3, 5, 6, 7]
    app.act("Preview")
    form = app.dialog.form
    app.choose(form.hidden_rows, "keep")
    form.cells.setText("A1:B5")
    app.press("Done", app.dialog)
    assert rows_in(app) == [2, 3, 4, 5]


def test_one_of_two_tables_is_a_click_away(app, tmp_path):
    app.open(write_book(tmp_path / "a.xlsx", {"Data": [*ROWS, [], ["Albumin"], *ROWS[:5]]}))
    app.press("Table 2")
    assert rows_in(app) == [11, 12, 13, 14]
