"""Every numeric column ranked by AUC. Ticking a row draws it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from roc_app.analysis.comparison_sheets import RANKING_HEADINGS, ranking_note, ranking_row
from roc_app.analysis.screening import Screening
from roc_app.arrays import Ints
from roc_app.charts.model import Scene
from roc_app.data.words import fold
from roc_app.gui.follower import Follower
from roc_app.gui.state import State
from roc_app.gui.tables.copying import copy_rows
from roc_app.gui.tables.long_table import Cells, Index, LongTableView, PagedModel
from roc_app.gui.widgets import Text, boxed, button, column, named, row, tip
from roc_app.report.pasting import pasted_result

# The marker's name and its direction come before the numbers.
WORD_COLUMNS = 2


class TickModel(PagedModel):
    """The first column holds names, each with a tick."""

    is_ticked: Callable[[str], bool]
    on_tick: Callable[[str, bool], None]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            ticked = self.is_ticked(self.text(index.row(), 0))
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.ToolTipRole and index.column() == 0:
            return tip(self.text(index.row(), 0))
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.on_tick(self.text(index.row(), 0), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


def score_ticks(state: State, name: str, *, ranked: bool = False) -> LongTableView:
    """A table whose ticks are the scores in use."""
    view = LongTableView(name, TickModel)
    assert isinstance(view.cells, TickModel)
    view.cells.is_ticked = lambda marker: any(score.column == marker for score in state.spec.scores)
    view.cells.on_tick = partial(state.use_score, screened=ranked)
    state.changed.connect(view.viewport().update)
    return view


class Markers(Follower):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view, self.note = (
            score_ticks(state, "Markers by AUC", ranked=True),
            Text(muted=True, scale=0.92),
        )
        self.view.cells.left_aligned = lambda index: index < WORD_COLUMNS
        self.screening: Screening | None = None
        self._cells: Cells = lambda index, positions: []
        self.search = named(QLineEdit(placeholderText="Find"), "Find a marker")
        self.search.setFixedSize(90, self.fontMetrics().height() + 4)
        self.search.textChanged.connect(self._fill)
        copy = button("Copy table", lambda: self.copy([range(self.view.cells.length)]), "link")
        self.tools = boxed(row(self.search, copy, margin=3, spacing=10))
        self.setLayout(column(self.view, column(self.note, margin=3), spacing=0))
        self.view.allow_sorting()
        self.view.clicked.connect(self._activate)
        self.view.sort_requested.connect(self.sort_by)
        self.view.copy_requested.connect(lambda: self.copy(self.view.selected_ranges()))

    def _activate(self, index: Index) -> None:
        name = self.view.cells.text(index.row(), 0)
        if any(score.column == name for score in self.state.spec.scores):
            self.state.activate(name)

    def refresh(self, scene: Scene) -> None:
        screening = scene.findings.screening()
        self.note.put(ranking_note(screening) if screening else "Ranking the columns…")
        if screening is not self.screening:
            self.screening = screening
            self._fill()

    def follow_cutoff(self, scene: Scene) -> None:
        """No cutoff changes an AUC."""

    def sort_by(self, index: int) -> None:
        current, descending = self.view.cells.sorted_by or (None, True)
        smallest_first = RANKING_HEADINGS[index].startswith(("Marker", "p"))
        self.view.cells.sorted_by = index, not (descending if index == current else smallest_first)
        self._fill()

    def _fill(self) -> None:
        screening, sorted_by = self.screening, self.view.cells.sorted_by
        if screening is None:
            self.view.cells.fill(RANKING_HEADINGS, 0, self._cells)
            return
        ranking, names = screening.ranking, screening.names
        alphabetical = np.argsort(np.argsort([name.casefold() for name in names]))
        lowered = np.array([name in screening.lowered for name in names], dtype=int)
        keys = (
            alphabetical,
            lowered,
            ranking.positives,
            ranking.negatives,
            ranking.auc,
            ranking.low,
            ranking.high,
            ranking.p,
            ranking.q,
        )
        order = ranking.order
        if sorted_by:
            order = np.argsort((-1 if sorted_by[1] else 1) * keys[sorted_by[0]], kind="stable")
        wanted = fold(self.search.text())
        order = order[[wanted in fold(names[marker]) for marker in order]] if wanted else order

        def cells(index: int, positions: Ints) -> list[str]:
            return [ranking_row(screening, marker)[index] for marker in order[positions]]

        self._cells = cells
        self.view.cells.fill(RANKING_HEADINGS, len(order), cells)

    def copy(self, ranges: list[range]) -> None:
        shown_cells = self._cells

        def cells(index: int, positions: Ints, decimal_mark: str) -> Sequence[str]:
            texts = shown_cells(index, positions)
            if index < WORD_COLUMNS:
                return texts
            return [pasted_result(text, decimal_mark) for text in texts]

        copy_rows(self.state, RANKING_HEADINGS, cells, ranges)
