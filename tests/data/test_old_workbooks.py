"""Excel 97 workbooks. The file is synthetic, and was saved by LibreOffice with row 4 hidden."""

from pathlib import Path

from tests.data.layouts import answered, rows_of

HIDDEN_ROW = Path(__file__).parent / "files" / "hidden_row.xls"


def test_hidden_rows_are_asked_about():
    visible, whole = answered(HIDDEN_ROW, "1 hidden row among its 8, from row 4")
    assert rows_of(visible) == [2, 3, 5, 6, 7, 8, 9]
    assert len(whole) == 8
