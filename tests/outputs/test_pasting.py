"""The HTML on the clipboard says which cells are text and which are numbers."""

import docx
import openpyxl

from roc_app.core import formats
from roc_app.core.tables import ResultTable, count, number, size_cell
from roc_app.output.pasting import table_as_html
from tests.support import libreoffice

NAMES = ["=1+1", "<b>", "1-2", "007", "2.5", "Größe ≥ 3"]
CELLS = [number(-0.75), number(0.729, formats.percent), count(3983), *size_cell(1, 2).values()]
TABLE = ResultTable("=2+2", ["3/4", "A", "B", "C", "D"], [[n, *CELLS] for n in NAMES], ["=3+3"])


def test_names_are_escaped_and_marked_as_text():
    html = table_as_html(TABLE, ",")
    assert "<b>" not in html
    assert """mso-number-format: '\\@';">=1+1<""" in html
    assert """mso-number-format: '0.000';">-0,750<""" in html


def imported(folder, kind, ending):
    """What LibreOffice makes of the table, with a decimal point and with a decimal comma."""
    pages = [folder / "point.html", folder / "comma.html"]
    for page, mark in zip(pages, ".,", strict=True):
        page.write_text(table_as_html(TABLE, mark), "utf-8")
    convert = [f"--infilter=HTML ({kind})", "--convert-to", ending, "--outdir", folder]
    libreoffice({"StarCalc": "scalc", "StarWriter": "swriter"}[kind], folder, *convert, *pages)
    return [page.with_suffix(f".{ending}") for page in pages]


def test_a_spreadsheet_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    for book in imported(tmp_path, "StarCalc", "xlsx"):
        rows = list(openpyxl.load_workbook(book).active.rows)
        first = [(row[0].value, row[0].data_type) for row in rows]
        assert first == [(text, "s") for text in ("=2+2", "3/4", *NAMES, "=3+3")]
        assert [cell.value for cell in rows[2][1:]] == [-0.75, 0.729, 3983, "1 / 2"]


def test_a_word_processor_gets_a_table_in_the_decimal_mark(tmp_path):
    for path, mark in zip(imported(tmp_path, "StarWriter", "docx"), ".,", strict=True):
        (table,) = docx.Document(path).tables
        rows = [[cell.text for cell in row.cells] for row in table.rows[2:-1]]
        assert rows == [[name, f"-0{mark}750", f"72{mark}9%", "3983", "1 / 2"] for name in NAMES]
