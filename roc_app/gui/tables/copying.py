"""Tables to the clipboard, as a spreadsheet or a word processor pastes them."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtWidgets import QApplication, QPushButton

from roc_app.arrays import Ints
from roc_app.core.tables import ResultTable
from roc_app.data.words import count_of
from roc_app.errors import InputError
from roc_app.gui.state import State
from roc_app.gui.tables.long_table import LongTableView
from roc_app.gui.widgets import button
from roc_app.output.pasting import (
    Rows,
    listing_as_html,
    pasted_html,
    pasted_text,
    table_as_html,
    table_as_text,
)
from roc_app.output.plain_text import tab_separated
from roc_app.progress import Progress

MOST_ROWS = 1_048_575
MOST_CELLS = 30_000_000
# More would not go into a document, and a spreadsheet pastes plain text far sooner.
MOST_CELLS_FOR_A_DOCUMENT = 50_000
BLOCK = 2000
# The texts of one column at these positions, with this decimal mark in their numbers.
PastedCells = Callable[[int, Ints, str], Sequence[str]]


def local_decimal_mark() -> str:
    """The one that a spreadsheet on this computer expects."""
    return QLocale().decimalPoint()


def copy_table(table: ResultTable) -> None:
    mark = local_decimal_mark()
    _copy(table_as_text(table, mark), table_as_html(table, mark))


def copy_cells(table: ResultTable, places: set[tuple[int, int]]) -> None:
    """Each place is a row and a column. The headings are row 0."""
    cells: Rows = [table.headings, *table.printed_rows]
    columns = sorted({column for _, column in places})
    rows = [
        [cells[row][column] if (row, column) in places else "" for column in columns]
        for row in sorted({row for row, _ in places})
    ]
    mark = local_decimal_mark()
    _copy(pasted_text(rows, mark).removesuffix("\n"), pasted_html(rows, mark))


def _copy(text: str, html: str | None) -> None:
    data = QMimeData()
    data.setText(text)
    if html is not None:
        data.setHtml(html)
    QApplication.clipboard().setMimeData(data)


def copy_button(view: LongTableView, copy: Callable[[list[range]], None]) -> QPushButton:
    """It copies every row, and Ctrl+C in the table those that are selected."""
    view.copy_requested.connect(lambda: copy(view.selected_ranges()))
    return button(
        "Copy table",
        lambda: copy([range(view.cells.length)]),
        "link",
        "Ctrl+C copies the selected rows",
    )


def copy_rows(
    state: State, headings: Sequence[str], cells: PastedCells, ranges: Sequence[range]
) -> None:
    """`cells` runs on a worker, so it must hold plain data only."""
    total = sum(map(len, ranges))
    decimal_mark = local_decimal_mark()

    def work(progress: Progress) -> tuple[str, str | None]:
        if total > MOST_ROWS or total * len(headings) > MOST_CELLS:
            raise InputError(
                "That is more than a spreadsheet can paste. Select fewer rows, or use File > Save "
                "tables."
            )
        positions = np.concatenate(
            [np.arange(span.start, span.stop) for span in (range(0), *ranges)]
        )
        parts = [tab_separated([headings])]
        suits_a_document = total * len(headings) <= MOST_CELLS_FOR_A_DOCUMENT
        kept: list[Sequence[str]] = []
        for start in range(0, total, BLOCK):
            progress(start / total)
            block = positions[start : start + BLOCK]
            columns = [cells(column, block, decimal_mark) for column in range(len(headings))]
            rows = list(zip(*columns, strict=True))
            parts.append(tab_separated(rows))
            if suits_a_document:
                kept += rows
        html = listing_as_html(headings, kept, decimal_mark) if suits_a_document else None
        return "".join(parts), html

    def done(copied: tuple[str, str | None]) -> None:
        _copy(*copied)
        state.reported.emit(f"Copied {count_of(total, 'row')}.")

    state.tasks.start("copy", "Copying", work, done)
