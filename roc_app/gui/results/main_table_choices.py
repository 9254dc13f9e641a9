"""The choice of the main table's columns and figures."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from roc_app.features.overview import MainTable
from roc_app.features.table_choices import APPARENT, COLUMNS, with_column_toggled
from roc_app.gui.results.options import Control
from roc_app.gui.state import State
from roc_app.gui.widgets import AROUND, row
from roc_app.stats.terms import Terms


@dataclass(frozen=True)
class ColumnChoice:
    offered: list[str]
    chosen: list[str]

    @classmethod
    def of(cls, table: MainTable) -> "ColumnChoice":
        return cls(table.offered_columns, table.columns)


class MainTableChoices(QWidget):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent)
        self.state = state
        self.menu = QMenu(self)
        self.ticks = {key: self.menu.addAction("") for key in COLUMNS}
        for key, tick in self.ticks.items():
            tick.setCheckable(True)
            tick.triggered.connect(partial(self._toggle, key))
        self.button = QPushButton("Columns")
        self.button.setMenu(self.menu)
        self.apparent = Control(state, APPARENT)
        self.setLayout(row(self.button, self.apparent, None, spacing=AROUND))
        state.follow_terms(self._reword)

    def _reword(self, terms: Terms) -> None:
        for key, tick in self.ticks.items():
            tick.setText(terms.say(COLUMNS[key]))

    def refresh(self, columns: ColumnChoice) -> None:
        for key, tick in self.ticks.items():
            tick.setVisible(key in columns.offered)
            tick.setChecked(key in columns.chosen)
            # A table keeps at least one.
            tick.setEnabled(columns.chosen != [key])
        self.apparent.refresh()

    def _toggle(self, key: str, _checked: bool = False) -> None:
        self.state.change(with_column_toggled(self.state.spec, key))
