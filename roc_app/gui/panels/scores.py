"""The list of columns to tick as scores, each with its direction."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QWidget,
)

from roc_app.arrays import Ints
from roc_app.data.table import Column
from roc_app.data.words import fold
from roc_app.gui.column_search import SEARCH_FROM, columns_matching, labelled
from roc_app.gui.dialogs.word_order import ask_order
from roc_app.gui.state import State
from roc_app.gui.tables.long_table import Index
from roc_app.gui.tables.markers import TickModel, score_ticks
from roc_app.gui.widgets import Text, column, row


class ScoreChooser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.search = QLineEdit(placeholderText="Find a column", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a column")
        self.search.textChanged.connect(self.refresh)
        self.view = score_ticks(state, "Scores")
        self.view.stretches = False
        self.view.cells.left_aligned = lambda index: index == 0
        self.view.setFrameShape(QFrame.Shape.StyledPanel)
        self.view.setAlternatingRowColors(False)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setAccessibleDescription(
            "Space ticks a column. On the direction, Space switches it."
        )
        self.view.horizontalHeader().hide()
        self.view.setMinimumHeight(5 * self.view.verticalHeader().defaultSectionSize())
        # The list shrinks to make room for the notices under it.
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.view.clicked.connect(self._on_click)
        self.view.installEventFilter(self)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        self.names: list[str] = []
        self._ticked: set[str] = set()
        self._listed: tuple[object, ...] = ()
        title = row(
            Text("Scores", bold=True, wrap=False), None, Text("positive if", muted=True, wrap=False)
        )
        layout = column(title, self.search, self.view, spacing=4)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)
        state.changed.connect(self.refresh)
        state.opened.connect(self.search.clear)

    def refresh(self) -> None:
        if (project := self.state.project) is None:
            return
        spec = project.spec
        wanted = fold(self.search.text())
        self.search.setVisible(len(project.table.names) > SEARCH_FROM)
        models = [model.name for model in spec.models]
        ticked = [score.column for score in spec.scores]
        other_roles = {spec.outcome, spec.weight} | (spec.design.roles.keys() - ticked)
        listed = (project.table.columns, other_roles, models, wanted)
        if listed != self._listed:
            self._listed = listed
            found = columns_matching(project.table.columns, wanted)
            columns = [one for one in found if one.name not in other_roles]
            columns = [*columns_matching([Column(name=name) for name in models], wanted), *columns]
            self.names = [one.name for one in columns]
            self._fill(columns)
            self._ticked = set()
        if new := [name for name in ticked if name not in self._ticked and name in self.names]:
            index = self.view.cells.index(self.names.index(new[0]), 0)
            # A newly ticked score goes to the top, so it stays in sight if the list shrinks.
            if not self.view.viewport().rect().intersects(self.view.visualRect(index)):
                self.view.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtTop)
        self._ticked = set(ticked)
        self.view.cells.forget()

    def _fill(self, columns: Sequence[Column]) -> None:
        def cells(index: int, positions: Ints) -> list[str]:
            listed = [columns[position] for position in positions]
            if index == 0:
                return [labelled(one) for one in listed]
            ways = {s.column: "lower ⇅" if s.lower else "higher ⇅" for s in self.state.spec.scores}
            return [ways.get(one.name, "") for one in listed]

        assert isinstance(self.view.cells, TickModel)
        self.view.cells.name_at = lambda position: columns[position].name
        # Names often differ only at their ends, but a label's end matters least.
        has_labels = any(one.description for one in columns)
        mode = Qt.TextElideMode.ElideRight if has_labels else Qt.TextElideMode.ElideMiddle
        self.view.setTextElideMode(mode)
        self.view.cells.fill(["Score", "Positive if"], len(self.names), cells)
        self.view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.view.setColumnWidth(1, self.fontMetrics().horizontalAdvance("higher ⇅") + 12)

    def _position(self, index: Index) -> int | None:
        names = [score.column for score in self.state.spec.scores]
        name = self.names[index.row()] if index.isValid() else None
        return names.index(name) if name in names else None

    def _on_click(self, index: Index) -> None:
        if (position := self._position(index)) is None:
            return
        score = self.state.spec.scores[position]
        self.state.activate(score.column)
        if index.column() == 1:
            self.state.change(self.state.spec.flipped([position]))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() == Qt.Key.Key_Space
        )
        if pressed and self.view.currentIndex().column() == 1:
            self._on_click(self.view.currentIndex())
            return True
        return False

    def _show_menu(self, at: QPoint) -> None:
        index = self.view.indexAt(at) if self.view.underMouse() else self.view.currentIndex()
        if (position := self._position(index)) is None:
            return
        spec = self.state.spec
        menu = QMenu(self)
        score = spec.scores[position]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entries = [("Lower means positive", score.lower, spec.flipped([position]))]
        for risk, text in (("percent", "This is a risk in percent"), ("no", "This is not a risk")):
            is_set = score.risk == risk
            toggled = spec.with_score(position, risk="auto" if is_set else risk)
            entries.append((text, is_set, toggled))
        for text, checked, changed in entries:
            action = menu.addAction(text, partial(self.state.change, changed))
            action.setCheckable(True)
            action.setChecked(checked)
        if not spec.is_model(score.column):
            menu.addAction(
                "Put its words in order…", lambda: ask_order(self, self.state, score.column)
            )
        menu.popup(self.view.viewport().mapToGlobal(at))
