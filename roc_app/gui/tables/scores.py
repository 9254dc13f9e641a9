"""The Scores table: a row for each score, sharing the selection with every other view."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from roc_app.arrays import Ints
from roc_app.core.charts.scene import Scene
from roc_app.core.charts.short_names import short_names
from roc_app.core.spec import Score
from roc_app.core.tables import ResultTable
from roc_app.gui.colour_key import colour_key
from roc_app.gui.icons import ICON_SIZE
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.tables.copying import copy_table
from roc_app.gui.tables.long_table import Index, LongTableView, PagedModel
from roc_app.gui.tables.score_lines import (
    AUC,
    FIRST_MEASURE,
    NAME,
    ScoreLine,
    in_order,
    score_line,
    scores_table,
)
from roc_app.gui.widgets import AROUND, CLOSE, SMALL, Text, boxed, button, column, row, tip

# The least width of each column after the name, in digits. It stays put while the figures change.
AUC_DIGITS = 20
CUTOFF_DIGITS = 10
# The measures share these.
MEASURE_DIGITS = 24


class _KeyedModel(PagedModel):
    key_at: Callable[[int], QIcon]
    name_at: Callable[[int], str]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and index.column() == NAME:
            return self.name_at(index.row())
        if role == Qt.ItemDataRole.DecorationRole and index.column() == NAME:
            return self.key_at(index.row())
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.text(index.row(), index.column()))
        return super().data(index, role)


class ScoresTable(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = view = LongTableView("Scores table", _KeyedModel)
        self.note = Text(muted=True, scale=SMALL)
        self.note.setContentsMargins(AROUND, CLOSE, AROUND, CLOSE)
        # These three are in the order of the analysis's scores.
        self._scores: tuple[Score, ...] = ()
        self._lines: list[ScoreLine] = []
        self._keys: list[QIcon] = []
        # For each row, the position of its score.
        self._order: list[int] = []
        self._table = ResultTable("Scores", [], [])
        # For each row, its name as it fits the column.
        self._names: list[str] = []
        self._following = False
        copy = button("Copy table", self.copy, "link")
        self.tools = boxed(row(copy, margin=CLOSE))
        self.setLayout(column(view, self.note, spacing=0))
        assert isinstance(view.cells, _KeyedModel)
        view.cells.key_at = lambda position: self._keys[self._order[position]]
        view.cells.name_at = lambda position: self._names[position]
        view.horizontalHeader().sectionResized.connect(self._fit_names)
        view.cells.left_aligned = lambda index: index == NAME
        view.stretches = False
        view.setIconSize(ICON_SIZE)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        view.allow_sorting()
        view.sort_requested.connect(self.sort_by)
        view.selectionModel().currentRowChanged.connect(self._on_row)
        view.copy_requested.connect(self.copy)

    def refresh(self, scene: Scene) -> None:
        self._scores = scene.analysis.spec.scores
        positions = range(len(self._scores))
        self._lines = [score_line(scene, index) for index in positions]
        sorted_by = self.view.cells.sorted_by
        if sorted_by and sorted_by[0] >= len(self._lines[0].cells):
            # Other terms have taken that column away.
            self.view.cells.sorted_by = None
        self._keys = [colour_key(scene.score_ink(index)) for index in positions]
        self._show(scene)
        self._widen_columns()

    def follow_cutoff(self, scene: Scene) -> None:
        """Only a score whose cutoff has moved is worked out again."""
        scores = scene.analysis.spec.scores
        for index, (now, before) in enumerate(zip(scores, self._scores, strict=True)):
            if now != before:
                self._lines[index] = score_line(scene, index)
        self._scores = scores
        self._show(scene)

    def sort_by(self, index: int) -> None:
        self.view.cells.turn_sorting(index, starts_descending=index != NAME)
        self.view.horizontalHeader().viewport().update()
        self._on_change()

    def _show(self, scene: Scene) -> None:
        cells = self.view.cells
        self._order = list(range(len(self._lines)))
        if cells.sorted_by:
            self._order = in_order(self._lines, *cells.sorted_by)
        self._table = scores_table(scene, self._lines, self._order)
        self._fit_names()
        self.note.put(" ".join(self._table.notes))
        self._following = True
        titles = self._table.headings
        if (titles, len(self._lines)) != (cells.headings, cells.length):
            cells.fill(titles, len(self._lines), self._texts)
        cells.forget()
        self.view.viewport().update()
        self._select(self._order.index(scene.active))
        self._following = False

    def _fit_names(self) -> None:
        """Qt would cut out the middle, which may be all that tells two names apart."""
        room = self.view.columnWidth(NAME) - ICON_SIZE.width() - 3 * AROUND
        marked = self._names = [str(row[NAME]) for row in self._table.rows]
        widest = max(map(self.view.fontMetrics().horizontalAdvance, marked), default=0)
        if widest > max(room, 0):
            names = [str(self._lines[position].cells[NAME]) for position in self._order]
            short = short_names(names, max(map(len, names)) * (room - AROUND) // widest)
            # A footnote's mark is never cut.
            self._names = list(map(str.replace, marked, names, short))

    def _texts(self, index: int, positions: Ints) -> list[str]:
        return [str(self._table.rows[position][index]) for position in positions]

    def _select(self, position: int) -> None:
        if self.view.currentIndex().row() != position or not self.view.selected_ranges():
            self.view.select_only(position)

    def _on_row(self, current: Index) -> None:
        if not self._following and current.isValid():
            self.state.activate(self._scores[self._order[current.row()]].column)

    def _widen_columns(self) -> None:
        """Width that no column needs is shared, so that a name is never far from its figures."""
        if not self._lines:
            return
        width_of = self.view.fontMetrics().horizontalAdvance

        def needed(index: int) -> int:
            texts = [self._table.headings[index], *(line.cells[index] for line in self._lines)]
            return max(width_of(str(text)) for text in texts) + 2 * AROUND

        widths = {}
        measures = len(self._lines[0].cells) - FIRST_MEASURE
        in_digits = [AUC_DIGITS, CUTOFF_DIGITS, *[MEASURE_DIGITS // measures] * measures]
        for index, digits in enumerate(in_digits, AUC):
            least = digits * width_of("0")
            widths[index] = min(max(needed(index), least), 2 * least)
        for_name = needed(NAME) + ICON_SIZE.width() + 2 * AROUND
        spare = max(self.width() - for_name - sum(widths.values()), 0)
        self.view.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for index, width in widths.items():
            self.view.setColumnWidth(index, width + spare // (len(widths) + 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widen_columns()

    def copy(self) -> None:
        copy_table(self._table)
        self.state.reported.emit("Copied the table.")
