"""A table whose first column has a tick for each score."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt

from roc_app.gui.state import State
from roc_app.gui.tables.long_table import Index, LongTableView, PagedModel
from roc_app.gui.widgets import tip


class TickModel(PagedModel):
    """The first column holds names, each with a tick."""

    is_ticked: Callable[[str], bool]
    on_tick: Callable[[str, bool], None]
    # The name that a row stands for, which its text may add to.
    name_at: Callable[[int], str]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            ticked = self.is_ticked(self.name_at(index.row()))
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.ToolTipRole and index.column() == 0:
            return tip(self.text(index.row(), 0))
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.on_tick(self.name_at(index.row()), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


def tick_the_scores(
    view: LongTableView, state: State, on_tick: Callable[[str, bool], None]
) -> None:
    """Makes a table's ticks stand for the scores in use."""
    assert isinstance(view.cells, TickModel)
    view.cells.is_ticked = lambda marker: marker in state.spec.score_columns
    view.cells.name_at = partial(view.cells.text, column=0)
    view.cells.on_tick = on_tick
    state.changed.connect(view.viewport().update)
