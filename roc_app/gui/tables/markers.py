"""Every numeric column ranked by AUC. Ticking a row draws it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton

from roc_app.arrays import Ints
from roc_app.core.charts.scene import Scene
from roc_app.core.screening import PRESPECIFIED, SCREENED
from roc_app.data.words import fold
from roc_app.features.ranking import HEADINGS, ColumnRanking, RankedColumns
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.tables.copying import copy_button, copy_rows
from roc_app.gui.tables.long_table import Index, LongTableView
from roc_app.gui.tables.ticks import TickModel, tick_the_scores
from roc_app.gui.widgets import (
    APART,
    AROUND,
    CLOSE,
    SMALL,
    Text,
    boxed,
    button,
    column,
    literal,
    named,
    row,
    tip,
)
from roc_app.output.pasting import pasted_cell

# The marker's name and its direction come before the numbers.
WORD_COLUMNS = 2
# A first click sorts these columns, the name and the p-values, from the smallest up.
RISING_COLUMNS = (0, 7, 8)
PANEL_SIZES = range(2, 11)
STOPPED = "The ranking has stopped. “Resume the calculations”, below, starts it again."


def _combine_button(state: State) -> QPushButton:
    combine = QPushButton("Combine the best")
    combine.setToolTip(tip("In a logistic model, whose cross-validation repeats the pick"))
    sizes = QMenu(combine)
    for size in PANEL_SIZES:
        sizes.addAction(f"{size} markers", partial(state.combine_best, size))
    combine.setMenu(sizes)
    return combine


def _beforehand_button(state: State) -> QPushButton:
    beforehand = QPushButton("Chosen beforehand")
    beforehand.setToolTip(tip("The columns in use that you did not pick from this ranking"))
    menu = QMenu(beforehand)

    def mark(name: str, is_marked: bool) -> None:
        others = tuple(other for other in state.spec.get(PRESPECIFIED) if other != name)
        state.change(state.spec.with_option(PRESPECIFIED, (*others, name) if is_marked else others))

    def fill() -> None:
        menu.clear()
        for name in dict.fromkeys(state.spec.measured):
            action = menu.addAction(literal(name))
            action.setCheckable(True)
            action.setChecked(name in state.spec.get(PRESPECIFIED))
            action.toggled.connect(partial(mark, name))

    menu.aboutToShow.connect(fill)
    beforehand.setMenu(menu)
    return beforehand


class Markers(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = LongTableView("Markers by AUC", TickModel)
        tick_the_scores(self.view, state, partial(state.use_score, screened=True))
        self.note = Text(muted=True, scale=SMALL)
        self.view.cells.left_aligned = lambda index: index < WORD_COLUMNS
        self.ranked: RankedColumns | None = None
        # The markers that are listed, in their order.
        self._listed: Ints = np.empty(0, dtype=np.int64)
        self.search = named(QLineEdit(placeholderText="Find"), "Find a marker")
        self.search.setFixedSize(90, self.fontMetrics().height() + 4)
        self.search.textChanged.connect(self._fill)
        copy = copy_button(self.view, self.copy)
        self.tools = boxed(row(self.search, copy, margin=CLOSE, spacing=AROUND))
        self.beforehand = _beforehand_button(state)
        self.explain = button("Notes", self._on_change, "link", "About this ranking")
        self.explain.setCheckable(True)
        footer = row(
            self.note,
            self.explain,
            self.beforehand,
            _combine_button(state),
            margin=CLOSE,
            spacing=APART,
        )
        footer.setStretch(0, 1)
        self.setLayout(column(self.view, footer, spacing=0))
        self.view.allow_sorting()
        self.view.clicked.connect(self._activate)
        self.view.sort_requested.connect(self.sort_by)

    def _activate(self, index: Index) -> None:
        name = self.view.cells.text(index.row(), 0)
        if name in self.state.spec.score_columns:
            self.state.activate(name)

    def refresh(self, scene: Scene) -> None:
        result = ColumnRanking(scene.findings.in_development)
        ranked = result.ranked()
        spec = scene.analysis.spec
        is_open = len(set(spec.measured)) > 1 or bool(spec.get(PRESPECIFIED))
        self.beforehand.setVisible(spec.get(SCREENED) and is_open)
        waiting = STOPPED if scene.findings.stopped else "Ranking the columns…"
        if ranked is None:
            self.note.put(waiting)
        else:
            self.note.put(result.note(ranked) if self.explain.isChecked() else result.brief_note())
        if ranked is not self.ranked:
            self.ranked = ranked
            self._fill()

    def follow_cutoff(self, scene: Scene) -> None:
        """No cutoff changes an AUC."""

    def sort_by(self, index: int) -> None:
        self.view.cells.turn_sorting(index, starts_descending=index not in RISING_COLUMNS)
        self._fill()

    def _fill(self) -> None:
        if (ranked := self.ranked) is None:
            self.view.cells.fill(HEADINGS, 0, lambda index, positions: [])
            return
        listed = ranked.ranking.order
        if self.view.cells.sorted_by:
            index, descending = self.view.cells.sorted_by
            keys = _sort_keys(ranked)[index]
            listed = np.argsort(-keys if descending else keys, kind="stable")
        if wanted := fold(self.search.text()):
            listed = listed[[wanted in fold(ranked.names[marker]) for marker in listed]]

        def cells(index: int, positions: Ints) -> list[str]:
            return [str(ranked.cells(marker)[index]) for marker in listed[positions]]

        self._listed = listed
        self.view.cells.fill(HEADINGS, len(listed), cells)

    def copy(self, ranges: list[range]) -> None:
        ranked = self.ranked
        listed = self._listed
        if ranked is None:
            return

        def cells(index: int, positions: Ints, decimal_mark: str) -> Sequence[str]:
            return [pasted_cell(ranked.cells(at)[index], decimal_mark) for at in listed[positions]]

        copy_rows(self.state, HEADINGS, cells, ranges)


def _sort_keys(ranked: RankedColumns) -> list[Any]:
    """An array for each of HEADINGS."""
    ranking = ranked.ranking
    alphabetical = np.argsort(np.argsort([name.casefold() for name in ranked.names]))
    lowered = np.array([name in ranked.lowered for name in ranked.names], dtype=int)
    sizes = [ranking.positives, ranking.negatives]
    areas = [ranking.auc, ranking.low, ranking.high]
    return [alphabetical, lowered, *sizes, *areas, ranking.p, ranking.q]
