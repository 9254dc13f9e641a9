"""Small tables of results."""

import html
from collections.abc import Callable, Iterator

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QTextCursor, QTextTable
from PySide6.QtWidgets import QApplication, QFrame, QTextEdit

from roc_app.analysis.findings import ON_REQUEST
from roc_app.analysis.sheets import Sheet
from roc_app.charts.model import Scene
from roc_app.gui import theme
from roc_app.gui.follower import Follower
from roc_app.gui.state import State
from roc_app.gui.tables.copying import local_decimal_mark
from roc_app.gui.widgets import boxed, button, column, row
from roc_app.report.page_style import cell_text
from roc_app.report.pasting import pasted_result, pasted_sheets, result_columns, users_names
from roc_app.report.plain_text import tab_separated


class _Page(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        # For each table on the page, the columns that hold results.
        self.result_columns: list[set[int]] = []

    def createMimeDataFromSelection(self) -> QMimeData:
        # As HTML, a name that starts with = would paste into a spreadsheet as a formula.
        data = QMimeData()
        data.setText(tab_separated(self._selected_lines()).strip("\n"))
        return data

    def _selected_lines(self) -> Iterator[list[str]]:
        results = iter(self.result_columns)
        block = self.document().begin()
        while block.isValid():
            if table := QTextCursor(block).currentTable():
                yield from self._selected_rows(table, next(results))
                block = table.lastCursorPosition().block()
            else:
                end = block.position() + block.length() - 1
                if text := self._selected_text(block.position(), end):
                    yield [text]
            block = block.next()

    def _selected_rows(self, table: QTextTable, results: set[int]) -> Iterator[list[str]]:
        decimal_mark = local_decimal_mark()
        for row_index in range(table.rows()):
            line = []
            for column_index in range(table.columns()):
                text = self._selected_in_cell(table, row_index, column_index)
                if text is not None:
                    is_result = row_index > 0 and column_index in results
                    line.append(pasted_result(text, decimal_mark) if is_result else text)
            if line:
                yield line

    def _selected_in_cell(self, table: QTextTable, row_index: int, column_index: int) -> str | None:
        cursor = self.textCursor()
        cell = table.cellAt(row_index, column_index)
        if not cursor.hasComplexSelection():
            return self._selected_text(cell.firstPosition(), cell.lastPosition())
        # Qt's "complex" selection is a rectangle of whole cells, between the cursor's two ends.
        corners = [table.cellAt(cursor.anchor()), table.cellAt(cursor.position())]
        if not all(corner.isValid() for corner in corners):
            return None
        top, bottom = sorted(corner.row() for corner in corners)
        left, right = sorted(corner.column() for corner in corners)
        if top <= row_index <= bottom and left <= column_index <= right:
            return self._text(cell.firstPosition(), cell.lastPosition())
        return None

    def _selected_text(self, start: int, end: int) -> str | None:
        """What is selected between two positions, or None if the selection lies elsewhere."""
        cursor = self.textCursor()
        start = max(start, cursor.selectionStart())
        end = min(end, cursor.selectionEnd())
        return self._text(start, end) if start <= end else None

    def _text(self, start: int, end: int) -> str:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selection().toPlainText()


def _as_html(sheet: Sheet) -> str:
    def cells(texts: list[str], style: str) -> str:
        inner = (html.escape(cell_text(text)).replace("\n", "<br>") for text in texts)
        return "<tr>" + "".join(f'<td style="{style}">{text}</td>' for text in inner) + "</tr>"

    muted, line = theme.colours().muted, theme.surface("line")
    style = f"padding: 2px 14px 2px 0; border-bottom: 1px solid {line};"
    rows = cells(sheet.headings, f"{style} color: {muted};") + "".join(
        cells(texts, style) for texts in sheet.rows
    )
    notes = html.escape(" ".join(sheet.notes))
    return (
        f'<p style="margin: 0"><b>{html.escape(sheet.title)}</b></p>'
        f'<table cellspacing="0" style="border-collapse: collapse">{rows}</table>'
        f'<p style="margin: 3px 0 10px 0; color: {muted}">{notes}</p>'
    )


class SheetView(Follower):
    def __init__(
        self,
        state: State,
        name: str,
        sheets: Callable[[Scene], list[Sheet]],
        options: Callable[[State], Follower] | None = None,
    ) -> None:
        super().__init__(state)
        self._make = sheets
        self.page = _Page()
        self.page.setAccessibleName(name)
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.document().setDocumentMargin(8)
        self.sheets: list[Sheet] = []
        self._names: set[str] = set()
        self._html = ""
        self.request = button(
            "Resample now",
            state.resample,
            "link",
            "The data are large, so bootstrap intervals wait to be asked for",
        )
        self.tools = boxed(
            row(self.request, button("Copy table", self.copy, "link"), margin=4, spacing=12)
        )
        self.options = options(state) if options else None
        self.setLayout(column(*filter(None, [self.options]), self.page, spacing=0))

    def refresh(self, scene: Scene) -> None:
        self.sheets = self._make(scene)
        self._names = users_names(scene.analysis)
        self.page.result_columns = [result_columns(sheet, self._names) for sheet in self.sheets]
        self.request.setVisible(
            any(ON_REQUEST in cell for s in self.sheets for r in s.rows for cell in r)
        )
        text = "".join(map(_as_html, self.sheets)) or "Calculating…"
        if text != self._html:
            self._html, bar = text, self.page.verticalScrollBar()
            position = bar.value()
            self.page.setHtml(text)
            bar.setValue(position)

    def copy(self) -> None:
        lines = pasted_sheets(self.sheets, self._names, local_decimal_mark())
        QApplication.clipboard().setText(tab_separated(lines))
        self.state.reported.emit("Copied.")
