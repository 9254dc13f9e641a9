"""Tables of results, each with its title, its Copy and its notes."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from roc_app.core.tables import ResultTable
from roc_app.gui.results.columns import Fitter
from roc_app.gui.results.grid import Cells, Grid
from roc_app.gui.results.lettering import LetteredTable, breakable
from roc_app.gui.results.stack import Stack
from roc_app.gui.tables.copying import copy_cells, copy_table
from roc_app.gui.widgets import APART, AROUND, CLOSE, SMALL, Text, boxed, button, row

# In digits: the longest line of prose.
LINE = 96
Report = Callable[[str], object]


class Prose(Text):
    """A paragraph that can be selected, with some air between its lines."""

    def __init__(self, *, muted: bool = False, scale: float = 1) -> None:
        super().__init__(muted=muted, scale=scale)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)

    def put(self, text: str) -> None:
        self.words = text
        self.setText(f'<p style="line-height: 125%; white-space: pre-wrap">{escape(text)}</p>')


class Paragraphs(Stack):
    def __init__(self) -> None:
        super().__init__(APART)
        self._made: list[Prose] = []

    def put(self, texts: Sequence[str]) -> None:
        self._made += [Prose() for _ in texts[len(self._made) :]]
        for paragraph, text in zip(self._made, texts, strict=False):
            paragraph.put(text)
        self.set_parts(self._made[: len(texts)])

    def fit(self, width: int) -> int:
        return super().fit(min(width, LINE * self.fontMetrics().horizontalAdvance("0")))


class TableBlock(Stack):
    def __init__(self, report: Report, parent: QWidget) -> None:
        super().__init__(CLOSE, parent)
        self.lettered = LetteredTable(ResultTable("", [], []))
        self.cells = Cells()
        self.cells.setParent(self)
        self.grids: list[Grid] = []
        self.title = Text(bold=True)
        self.notes = Prose(muted=True, scale=SMALL)
        self.copy = button("Copy", self._copy, "link", "Copy this table, for Word or Excel")
        self._bands = Stack(AROUND, self)
        self._report = report
        self._fitter: Fitter | None = None
        self._fitted_to = 0
        head = row(self.title, self.copy, spacing=AROUND)
        head.setStretchFactor(self.title, 1)
        self._head = boxed(head)
        self.notes.setParent(self)

    @property
    def table(self) -> ResultTable:
        return self.lettered.table

    def put(self, lettered: LetteredTable) -> None:
        self.lettered = lettered
        self.title.setText(breakable(self.table.title))
        self.copy.setAccessibleName(f"Copy the table {self.table.title}")
        self.notes.put(" ".join(self.table.notes))
        if lettered.texts != self.cells.texts:
            self.cells.put(lettered.texts)
            self._fitter = None

    def set_outdated(self, is_outdated: bool) -> None:
        """Numbers that are about to be replaced are grey, and cannot be copied."""
        self.copy.setEnabled(not is_outdated)
        self.cells.set_outdated(is_outdated)

    def fit(self, width: int) -> int:
        if self._fitter is None or width != self._fitted_to:
            self._fitter = self._fitter or Fitter(self.lettered, self.fontMetrics())
            self._fitted_to = width
            fit = self._fitter.fit(width)
            self.grids += [
                Grid(self.cells, self._copy_selection, self._bands)
                for _ in fit.bands[len(self.grids) :]
            ]
            for grid, band in zip(self.grids, fit.bands, strict=False):
                grid.lay_out(fit.columns, band, self.lettered.heading_rows)
            self._bands.set_parts(self.grids[: len(fit.bands)])
        parts: list[QWidget] = [self._head, self._bands]
        self.set_parts([*parts, self.notes] if self.table.notes else parts)
        for grid in self.grids:
            grid.setAccessibleName(self.table.title)
        return super().fit(max(grid.sizeHint().width() for grid in self._bands.parts))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fitter = None

    def _copy(self) -> None:
        copy_table(self.table)
        self._report("Copied the table.")

    def _copy_selection(self) -> None:
        selected = [index for grid in self.grids for index in grid.selectedIndexes()]
        if selected and not self.cells.is_outdated:
            copy_cells(self.table, {(index.row(), index.column()) for index in selected})
            self._report("Copied the selected cells.")


class TableList(Stack):
    """A table that is there already is kept, and only its changed cells are laid out again."""

    def __init__(self, report: Report = lambda text: None) -> None:
        super().__init__(2 * AROUND)
        self.blocks: list[TableBlock] = []
        self._spare: list[TableBlock] = []
        self._report = report

    @property
    def tables(self) -> list[ResultTable]:
        return [block.table for block in self.blocks]

    def put(self, tables: Sequence[LetteredTable], *, are_outdated: bool = False) -> None:
        by_title = {block.table.title: block for block in self.blocks}
        kept = [by_title.pop(lettered.table.title, None) for lettered in tables]
        # A title may hold the cutoff, so a block whose title has gone takes the next new table.
        self._spare = [block for block in self.blocks if block not in kept] + self._spare
        self.blocks = [block or self._another_block() for block in kept]
        for block, lettered in zip(self.blocks, tables, strict=True):
            block.put(lettered)
            block.set_outdated(are_outdated)
        self.set_parts(self.blocks)

    def _another_block(self) -> TableBlock:
        return self._spare.pop(0) if self._spare else TableBlock(self._report, self)
