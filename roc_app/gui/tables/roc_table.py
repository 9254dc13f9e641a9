"""The ROC table: a row for every cutoff, sharing the selection with the charts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from roc_app.arrays import Ints
from roc_app.core.amounts import COST
from roc_app.core.charts.scene import Scene
from roc_app.core.marker import Marker
from roc_app.core.roc_table import (
    COLUMNS,
    CUTOFF,
    DEFAULT_COLUMNS,
    STAR,
    RocColumn,
    roc_columns,
    starred,
)
from roc_app.core.wording import CELL_NAMES
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.tables.copying import copy_button, copy_rows
from roc_app.gui.tables.long_table import LongTableView
from roc_app.gui.widgets import AROUND, CLOSE, SMALL, Text, boxed, button, column, row
from roc_app.progress import Progress
from roc_app.stats.costs import Costs
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.rules import Goal


@dataclass(frozen=True, eq=False)
class _Order:
    """From the table's positions to the curve's rows, and back."""

    rows: Callable[[Ints], Ints]
    position: Callable[[int], int]

    @classmethod
    def by_cutoff(cls, length: int, *, strictest_first: bool) -> "_Order":
        if strictest_first:
            return cls(lambda at: at, lambda row: row)
        return cls(lambda at: length - 1 - at, lambda row: length - 1 - row)

    @classmethod
    def by_column(
        cls, marker: Marker, key: RocColumn, descending: bool, progress: Progress
    ) -> "_Order":
        rows = key.order(marker, descending, progress)
        positions = np.empty(len(rows), dtype=np.int32)
        positions[rows] = np.arange(len(rows), dtype=np.int32)
        return cls(rows.take, lambda row: int(positions[row]))


def _refusal(cutoff: Cutoff) -> str:
    """Sensitivity and specificity lack an interval only where the design refuses it."""
    for key in ("sensitivity", "specificity"):
        if (estimate := cutoff.estimate(key)).low is None:
            return f"Some intervals are undefined: {estimate.reason}."
    return ""


class RocTable(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = LongTableView("ROC table")
        self.marker: Marker | None = None
        self._data_name = ""
        self.costs: Costs | None = None
        self.columns: list[RocColumn] = []
        self.order = _Order.by_cutoff(0, strictest_first=True)
        # The key of the column that it is sorted by, and whether from the highest down.
        self._sort: tuple[str, bool] | None = None
        self._following = False
        self.menu = QMenu(self)
        self.toggles = {
            key: self._toggle(state.terms.say(entry.heading), key in DEFAULT_COLUMNS)
            for key, entry in COLUMNS.items()
            if key != CUTOFF
        }
        self.cost_toggle = self._toggle("Cost or profit", True)
        self.menu.addSeparator()
        self.intervals = self._toggle("Confidence intervals", False)
        chooser = button(
            "Columns…",
            lambda: self.menu.popup(chooser.mapToGlobal(chooser.rect().bottomLeft())),
            "link",
            "Add more measures, and their intervals",
        )
        copy = copy_button(self.view, self.copy)
        self.tools = boxed(row(chooser, copy, margin=CLOSE, spacing=AROUND))
        self.why_no_interval = Text(muted=True, scale=SMALL)
        self.setLayout(column(self.view, self.why_no_interval, spacing=0))
        state.reworded.connect(self._fill)
        self.view.allow_sorting()
        self.view.sort_requested.connect(self.sort_by)
        self.view.selectionModel().selectionChanged.connect(self._on_selection)

    def _toggle(self, text: str, checked: bool) -> QAction:
        action = QAction(text, self.menu, checkable=True, checked=checked)
        action.toggled.connect(self._fill)
        self.menu.addAction(action)
        return action

    def refresh(self, scene: Scene) -> None:
        costs = scene.analysis.spec.costs_for(scene.active)
        if scene.marker is not self.marker or costs != self.costs:
            self.marker = scene.marker
            self._data_name = scene.analysis.data_name
            self.costs = costs
            self.order = _Order.by_cutoff(len(scene.marker.curve), strictest_first=True)
            self._fill()
            self._start_sort()
        self.follow_cutoff(scene)

    def follow_cutoff(self, scene: Scene) -> None:
        cutoff = scene.analysis.cutoffs[scene.active]
        self.why_no_interval.show_text(_refusal(cutoff) if self.intervals.isChecked() else "")
        position = self.order.position(cutoff.row)
        current = self.view.currentIndex()
        if current.row() != position:
            self._following = True
            index = self.view.cells.index(position, max(current.column(), 0))
            if not self.view.viewport().rect().contains(self.view.visualRect(index).center()):
                self.view.scrollTo(index, self.view.ScrollHint.PositionAtCenter)
            self.view.select_only(position)
            self._following = False

    def _on_selection(self) -> None:
        ranges = self.view.selected_ranges()
        if not self._following and len(ranges) == 1 and len(ranges[0]) == 1:
            self._following = True
            self.state.pick(int(self.order.rows(np.array([ranges[0].start]))[0]))
            self._following = False

    def _fill(self) -> None:
        if (marker := self.marker) is None:
            return
        terms = self.state.terms
        toggles = self.toggles | {COST: self.cost_toggle}
        keys = (CUTOFF, *(key for key, action in toggles.items() if action.isChecked()))
        self.columns = columns = roc_columns(marker, self.costs, keys, self.intervals.isChecked())
        self.cost_toggle.setVisible(self.costs is not None)
        for name, toggle in self.toggles.items():
            toggle.setText(terms.say(COLUMNS[name].heading))
            toggle.setVisible(COLUMNS[name].applies(marker))
        order = self.order

        def cells(index: int, positions: Ints) -> list[str]:
            rows = order.rows(positions)
            texts = columns[index].texts(marker, rows)
            if columns[index].key != STAR:
                return texts
            return [
                f"* {text}" if star else text
                for text, star in zip(texts, starred(marker, rows), strict=True)
            ]

        key, descending = self._sorting()
        self.view.cells.sorted_by = next(
            ((i, descending) for i, c in enumerate(columns) if c.key == key), None
        )
        headings = [
            # On one line, these would push the last columns out of sight.
            f"{terms.say(entry.heading)}\nweighted"
            if entry.key in CELL_NAMES and marker.curve.is_weighted
            else title
            for entry, title in zip(columns, self._titles(marker), strict=True)
        ]
        helps = [terms.say(entry.help) for entry in columns]
        self.view.cells.fill(headings, len(marker.curve), cells, helps)
        if (scene := self.state.scene()) and scene.marker is marker:
            self.follow_cutoff(scene)

    def _titles(self, marker: Marker) -> list[str]:
        first, *others = (column.title(marker, self.state.terms) for column in self.columns)
        return [f"{self._data_name.capitalize()}: {first}" if self._data_name else first, *others]

    def sort_by(self, index: int) -> None:
        key = self.columns[index].key
        current, descending = self._sorting()
        self._sort = key, not descending if key == current else True
        self._start_sort()

    def _sorting(self) -> tuple[str, bool]:
        return self._sort or (CUTOFF, self.marker is not None and not self.marker.curve.lower)

    def _start_sort(self) -> None:
        marker = self.marker
        key, descending = self._sorting()
        by = next((c for c in self.columns if c.key == key), None)
        self.state.tasks.drop("sort")
        if marker is None or by is None or self._sort is None:
            return

        def done(order: _Order) -> None:
            self.order = order
            self._fill()
            if key == STAR:
                self._show_star(marker)

        if key == CUTOFF:
            strictest_first = descending != marker.curve.lower
            done(_Order.by_cutoff(len(marker.curve), strictest_first=strictest_first))
        else:
            self.state.tasks.start(
                "sort",
                "Sorting",
                lambda progress: _Order.by_column(marker, by, descending, progress),
                done,
            )

    def _show_star(self, marker: Marker) -> None:
        """It may be far from the selected row."""
        best = int(marker.result.optimum(Goal()).rows[0])
        in_sight = max(self.view.columnAt(self.view.viewport().width() // 2), 0)
        index = self.view.cells.index(self.order.position(best), in_sight)
        self.view.scrollTo(index, self.view.ScrollHint.PositionAtCenter)

    def copy(self, ranges: list[range]) -> None:
        marker = self.marker
        order = self.order
        columns = self.columns
        if marker is None:
            return

        def cells(index: int, positions: Ints, decimal_mark: str) -> list[str]:
            rows = order.rows(positions)
            if index == len(columns):
                return ["*" if star else "" for star in starred(marker, rows)]
            return columns[index].plain_texts(marker, rows, decimal_mark)

        copy_rows(self.state, [*self._titles(marker), "Highest J"], cells, ranges)
