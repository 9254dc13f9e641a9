"""A leading table on a sheet of its own: as a paper prints it, and under that as numbers."""

import math

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from roc_app.core.tables import ResultTable
from roc_app.output.page_style import clean, column_width, text_width
from roc_app.output.summary import as_numbers

# In characters.
NARROWEST, WIDEST = 11, 32
LINE_POINTS = 15
NUMBERS_TITLE = "The same as numbers, unrounded"
Style = dict[str, object]
_CELL: Style = {"text_wrap": True, "valign": "top", "num_format": "@"}


def add_paper_sheet(book: Workbook, name: str, table: ResultTable) -> None:
    sheet = book.add_worksheet(name)
    sheet.hide_gridlines(2)
    rows = table.texts
    widths = [_width(cells) for cells in zip(table.headings, *rows, strict=True)]
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    printer = _Printer(book, sheet, widths)
    printer.across(table.title, {"bold": True})
    printer.row(table.headings, {"bold": True, "top": 1, "bottom": 1})
    for position, texts in enumerate(rows):
        if heading := table.block_headings.get(position):
            printer.across(heading, {"bold": True})
        printer.row(texts, {"bottom": 1} if position == len(table.rows) - 1 else {})
    for note in table.notes:
        printer.across(note, {"font_size": 9})
    sheet.print_area(0, 0, printer.next_row - 1, len(widths) - 1)
    sheet.fit_to_pages(1, 0)
    _add_numbers(book, sheet, printer.next_row + 1, table)


def _width(cells: tuple[str, ...]) -> int:
    return min(max(column_width(cells) + 2, NARROWEST), WIDEST)


class _Printer:
    """Writes rows of text from the top. A spreadsheet does not size a merged row by itself."""

    def __init__(self, book: Workbook, sheet: Worksheet, widths: list[int]) -> None:
        self.book = book
        self.sheet = sheet
        self.widths = widths
        self.next_row = 0

    def row(self, texts: list[str], style: Style) -> None:
        for column, text in enumerate(texts):
            look = self.book.add_format(_CELL | style | {"align": "center" if column else "left"})
            self.sheet.write_string(self.next_row, column, clean(text), look)
        self._end_row(max(map(_lines, texts, self.widths)))

    def across(self, text: str, style: Style) -> None:
        look = self.book.add_format(_CELL | style)
        # Merged empty and then written, so that a name that starts with "=" stays text.
        self.sheet.merge_range(self.next_row, 0, self.next_row, len(self.widths) - 1, "", look)
        self.sheet.write_string(self.next_row, 0, clean(text), look)
        self._end_row(_lines(text, sum(self.widths)))

    def _end_row(self, lines: int) -> None:
        self.sheet.set_row(self.next_row, LINE_POINTS * lines)
        self.next_row += 1


def _lines(text: str, width: int) -> int:
    return sum(max(1, math.ceil(text_width(line) / width)) for line in text.split("\n"))


def _add_numbers(book: Workbook, sheet: Worksheet, top: int, table: ResultTable) -> None:
    headings, rows = as_numbers(table)
    sheet.write_string(top, 0, NUMBERS_TITLE, book.add_format({"bold": True}))
    look = book.add_format({"bold": True, "text_wrap": True, "bottom": 1})
    for column, heading in enumerate(headings):
        sheet.write_string(top + 1, column, clean(heading), look)
    for row, cells in enumerate(rows, top + 2):
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                sheet.write_string(row, column, clean(cell))
            elif cell is not None:
                sheet.write_number(row, column, cell)
