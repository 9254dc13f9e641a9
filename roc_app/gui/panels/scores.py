"""The list of columns to tick as scores, each with its direction."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from roc_app.core.charts.short_names import short_names
from roc_app.core.project import Project
from roc_app.data.table import Column
from roc_app.data.words import fold
from roc_app.gui.column_search import SEARCH_FROM, columns_matching, labelled
from roc_app.gui.dialogs.word_order import ask_order
from roc_app.gui.icons import ICON_SIZE
from roc_app.gui.panels.pinned_list import NameList, PinnedList
from roc_app.gui.panels.score_ticks import ARROWS, DIRECTION, WORDS, ScoreTicks
from roc_app.gui.state import State
from roc_app.gui.tables.long_table import Index
from roc_app.gui.tables.ticks import tick_the_scores
from roc_app.gui.widgets import AROUND, CLOSE, SMALL, Text, column, named, popup_menu, row

# Beside names of more characters than this, an arrow stands for "higher" or "lower".
SHORT_NAME = 16
# In characters: a name that fits the list, and the least that Qt leaves of a longer one.
FITTING_NAME = 22
KEPT_START = 8
KEPT_END = 8
# Each is compared with every other.
MOST_ALIKE = 50
_NO_LIMIT = QSize(16_777_215, 16_777_215)


def _ticks(view: NameList) -> ScoreTicks:
    assert isinstance(view.cells, ScoreTicks)
    return view.cells


def _column_or_model(project: Project, name: str) -> Column:
    return project.table.column(name) if name in project.table.names else Column(name=name)


def _told_apart(names: Sequence[str]) -> dict[str, str]:
    """Short forms of those that would read the same once Qt has cut out their middles."""
    alike = defaultdict(list)
    for name in names:
        if len(name) > FITTING_NAME:
            alike[name[:KEPT_START], name[-KEPT_END:]].append(name)
    short: dict[str, str] = {}
    for group in alike.values():
        if 1 < len(group) <= MOST_ALIKE:
            short.update(zip(group, short_names(group, FITTING_NAME), strict=True))
    return short


class ScoreChooser(QWidget):
    """While it is being clicked it holds still: its height stays, and so do unticked rows."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.search = named(QLineEdit(clearButtonEnabled=True), "Find a column")
        self.search.setPlaceholderText("Find a column")
        self.search.textChanged.connect(self._let_go)
        self.view = self._new_list("Scores")
        self.pinned = self._new_list("Ticked scores")
        self.lists = PinnedList(self.view, self.pinned, self._pin)
        self.hint = Text(muted=True, scale=SMALL, wrap=False)
        self.names: list[str] = []
        self._rows: dict[str, int] = {}
        self._listed: tuple[object, ...] = ()
        self._models: list[str] = []
        self._is_held = False
        title = row(Text("Scores", bold=True, wrap=False), None, self.hint)
        self.setLayout(column(title, self.search, self.lists, spacing=CLOSE))
        state.changed.connect(self.refresh)
        state.opened.connect(self.search.clear)
        state.opened.connect(self._let_go)

    @property
    def pinned_names(self) -> list[str]:
        return [one.name for one in _ticks(self.pinned).columns]

    def _new_list(self, name: str) -> NameList:
        view = NameList(name, ScoreTicks)
        _ticks(view).state = self.state
        tick_the_scores(view, self.state, self._on_tick)
        view.setIconSize(ICON_SIZE)
        view.setAccessibleDescription("Space ticks a column. On the direction, Space switches it.")
        view.clicked.connect(partial(self._on_click, view))
        view.installEventFilter(self)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(self._show_menu, view))
        return view

    def refresh(self) -> None:
        if (project := self.state.project) is None:
            return
        spec = project.spec
        ticked = spec.score_columns
        models = [model.name for model in spec.models]
        if not self._is_held or not set(models) <= set(self._models):
            self._models = models
        self.search.setVisible(len(project.table.names) > SEARCH_FROM)
        other_roles = {spec.outcome, spec.weight} | (spec.design.roles.keys() - ticked)
        listed = (project.table.columns, other_roles, self._models, fold(self.search.text()))
        if listed != self._listed:
            self._listed = listed
            every = [Column(name=name) for name in self._models]
            every += [one for one in project.table.columns if one.name not in other_roles]
            self._list(every)
        lingering = self.pinned_names if self._is_held else []
        self.lists.keep_in_sight([*lingering, *ticked], self._rows)
        for view in (self.view, self.pinned):
            _ticks(view).gone = frozenset(self._models).difference(models)
            view.cells.forget()

    def _list(self, every: Sequence[Column]) -> None:
        columns = columns_matching(every, self.search.text())
        self.names = [one.name for one in columns]
        self._rows = {name: position for position, name in enumerate(self.names)}
        has_room = all(len(labelled(one)) <= SHORT_NAME for one in every)
        self.hint.put("positive if" if has_room else "↑ higher is positive")
        # Names often differ only at their ends, but a label's end matters least.
        has_labels = any(one.description for one in columns)
        mode = Qt.TextElideMode.ElideRight if has_labels else Qt.TextElideMode.ElideMiddle
        short = _told_apart([one.name for one in every if labelled(one) == one.name])
        for view in (self.view, self.pinned):
            _ticks(view).short_names = short
            _ticks(view).directions = WORDS if has_room else ARROWS
            view.setTextElideMode(mode)
        self._fill(self.pinned, [])
        self._fill(self.view, columns)

    def _fill(self, view: NameList, columns: Sequence[Column]) -> None:
        ticks = _ticks(view)
        ticks.list_columns(columns)
        widest = max(map(self.fontMetrics().horizontalAdvance, ticks.directions.values()))
        view.set_side_width(ICON_SIZE.width() + widest + AROUND + CLOSE)

    def _pin(self, names: list[str]) -> None:
        if names != self.pinned_names and (project := self.state.project):
            self._fill(self.pinned, [_column_or_model(project, name) for name in names])

    # Holding still

    def keep_height(self, keeps: bool) -> None:
        """While something long is open under it, the panel scrolls instead."""
        self.lists.setMinimumHeight(self.lists.height() if keeps else 0)

    def _hold(self) -> None:
        self._is_held = True
        self.setFixedHeight(self.height())

    def _let_go(self) -> None:
        self._is_held = False
        self.setMinimumHeight(0)
        self.setMaximumSize(_NO_LIMIT)
        self.refresh()

    def _is_in_use(self) -> bool:
        return self.underMouse() or self.view.hasFocus() or self.pinned.hasFocus()

    def leaveEvent(self, event: QEvent) -> None:
        self._let_go()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not self._is_in_use():
            self._let_go()
        is_space = (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() == Qt.Key.Key_Space
        )
        if is_space and isinstance(watched, NameList):
            index = watched.currentIndex()
            if index.column() == DIRECTION:
                self._on_click(watched, index)
                return True
        return False

    # Choices

    def _on_tick(self, name: str, is_ticked: bool) -> None:
        self._hold()
        self.state.use_score(name, is_ticked)

    def _position(self, view: NameList, index: Index) -> int | None:
        names = self.state.spec.score_columns
        name = _ticks(view).name_at(index.row()) if index.isValid() else None
        return names.index(name) if name in names else None

    def _on_click(self, view: NameList, index: Index) -> None:
        if (position := self._position(view, index)) is None:
            return
        self._hold()
        self.state.activate(self.state.spec.scores[position].column)
        if index.column() == DIRECTION:
            self.state.change(self.state.spec.flipped([position]))

    def _show_menu(self, view: NameList, at: QPoint) -> None:
        index = view.indexAt(at) if view.underMouse() else view.currentIndex()
        if (position := self._position(view, index)) is None:
            return
        spec = self.state.spec
        menu = popup_menu(self)
        score = spec.scores[position]
        entries = [("Lower means positive", score.lower, spec.flipped([position]))]
        statements = {
            "yes": "This is a predicted risk",
            "percent": "This is a risk in percent",
            "no": "This is not a risk",
        }
        for risk, text in statements.items():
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
        menu.popup(view.viewport().mapToGlobal(at))
