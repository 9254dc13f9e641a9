"""Small tables of results."""

from collections.abc import Iterator, Sequence
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QTextCursor, QTextDocument, QTextOption, QTextTable
from PySide6.QtWidgets import QApplication, QFrame, QTextEdit

from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Tab
from roc_app.core.options import Option
from roc_app.core.tables import ResultTable
from roc_app.gui import theme
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.tables.copying import local_decimal_mark
from roc_app.gui.tables.options import OptionBar, options_on
from roc_app.gui.widgets import boxed, button, column, row
from roc_app.output.as_html import as_html
from roc_app.output.pasting import pasted_numbers, pasted_tables
from roc_app.output.plain_text import tab_separated

ROOM_ABOVE = 24


class TablesPage(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        # A wide table then scrolls, where by default it would break a number in two.
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.tables: list[ResultTable] = []

    def createMimeDataFromSelection(self) -> QMimeData:
        # As HTML, a name that starts with = would paste into a spreadsheet as a formula.
        data = QMimeData()
        data.setText(tab_separated(self._selected_lines()).strip("\n"))
        return data

    def labels(self) -> list[str]:
        """The tables' titles, and what each of their rows is called."""
        labels = []
        for table in self.tables:
            labels += [table.title, *(str(cells[0]) for cells in table.rows)]
        return labels

    def scroll_to(self, label: str) -> None:
        found = self.document().find(label, 0, QTextDocument.FindFlag.FindCaseSensitively)
        if not found.isNull():
            # Asking for the size finishes the layout, and so gives the scroll bar its range.
            self.document().size()
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self.cursorRect(found).top() - ROOM_ABOVE)

    def _selected_lines(self) -> Iterator[list[str]]:
        results = iter(self.tables)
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

    def _selected_rows(self, table: QTextTable, results: ResultTable) -> Iterator[list[str]]:
        decimal_mark = local_decimal_mark()
        for row_index in range(table.rows()):
            line = []
            for column_index in range(table.columns()):
                text = self._selected_in_cell(table, row_index, column_index)
                if text is not None:
                    # The first row holds the headings.
                    is_text = not row_index or isinstance(
                        results.rows[row_index - 1][column_index], str
                    )
                    line.append(text if is_text else pasted_numbers(text, decimal_mark))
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


class ResultView(SceneView):
    """The tables of the features on a tab, under the controls of their options."""

    def __init__(self, state: State, tab: Tab, more_options: Sequence[Option[Any]] = ()) -> None:
        super().__init__(state)
        self.tab = tab
        self.page = TablesPage()
        self.page.setAccessibleName(tab.title)
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.document().setDocumentMargin(8)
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
        self.options = OptionBar(state, [*options_on(tab), *more_options])
        # The page is short, so what a tick adds to it would often lie out of sight.
        self._labels_before_tick: set[str] = set()
        for control in self.options.controls.values():
            control.tick.clicked.connect(self._on_tick)
        self.setLayout(column(self.options, self.page, spacing=0))

    def _on_tick(self, is_on: bool) -> None:
        self._labels_before_tick = set(self.page.labels()) if is_on else set()

    def refresh(self, scene: Scene) -> None:
        tables = self.page.tables = scene.findings.tables_on_tab(self.tab, scene.active)
        self.request.setVisible(any(table.waits_for_request for table in tables))
        muted = theme.colours().muted
        line = theme.surface("line")
        text = "".join(as_html(table, muted, line) for table in tables) or self.tab.when_empty
        if text != self._html:
            self._html = text
            bar = self.page.verticalScrollBar()
            position = bar.value()
            self.page.setHtml(text)
            bar.setValue(position)
        earlier = self._labels_before_tick
        if earlier and (added := [label for label in self.page.labels() if label not in earlier]):
            self._labels_before_tick = set()
            self.page.scroll_to(added[0])

    def copy(self) -> None:
        lines = pasted_tables(self.page.tables, local_decimal_mark())
        QApplication.clipboard().setText(tab_separated(lines))
        self.state.reported.emit("Copied.")
