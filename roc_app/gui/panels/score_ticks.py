"""The rows of the list of scores: a tick, a name, and a ticked one's colour and direction."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from roc_app.arrays import Ints
from roc_app.data.table import Column
from roc_app.gui.colour_key import colour_key
from roc_app.gui.column_search import labelled
from roc_app.gui.state import State
from roc_app.gui.tables.long_table import Index
from roc_app.gui.tables.ticks import TickModel
from roc_app.gui.theme import surface
from roc_app.gui.widgets import tip

NAME, DIRECTION = 0, 1
# By whether lower values mean positive.
WORDS = {False: "higher", True: "lower"}
ARROWS = {False: "↑", True: "↓"}
_ROLE = Qt.ItemDataRole


class ScoreTicks(TickModel):
    state: State
    columns: Sequence[Column] = ()
    directions = WORDS
    short_names: Mapping[str, str]
    # Models that were unticked, and so deleted, but whose rows have not gone yet.
    gone: frozenset[str] = frozenset()

    def list_columns(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.name_at = lambda position: columns[position].name
        self.fill(["Score", "Positive if"], len(columns), self._texts)

    def _texts(self, index: int, positions: Ints) -> list[str]:
        listed = [self.columns[position] for position in positions]
        if index == NAME:
            return [labelled(one) for one in listed]
        ways = {score.column: self.directions[score.lower] for score in self.state.spec.scores}
        return [ways.get(one.name, "") for one in listed]

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.isValid() and self.name_at(index.row()) in self.gone:
            return Qt.ItemFlag.NoItemFlags
        return super().flags(index)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        name = self.name_at(index.row())
        if index.column() == NAME and name in self.short_names:
            if role == _ROLE.DisplayRole:
                return self.short_names[name]
            if role == _ROLE.AccessibleTextRole:
                return name
        if role == _ROLE.BackgroundRole:
            return self._background(name)
        if index.column() == DIRECTION and self.is_ticked(name):
            if role == _ROLE.DecorationRole:
                return self._key(name)
            if role == _ROLE.ForegroundRole:
                return QColor(surface("accent"))
            if role == _ROLE.ToolTipRole:
                return tip(f"{self._in_words(name)} Click to switch.")
            if role == _ROLE.AccessibleTextRole:
                return self._in_words(name)
        return super().data(index, role)

    def _warnings(self, name: str) -> list[str]:
        notices = self.state.latest.notices if self.state.latest else []
        return [notice.warning for notice in notices if notice.warning and name in notice.scores]

    def _in_words(self, name: str) -> str:
        lower = next(score.lower for score in self.state.spec.scores if score.column == name)
        sentences = [*self._warnings(name), f"{WORDS[lower].capitalize()} values mean positive"]
        return ". ".join(sentences) + "."

    def _background(self, name: str) -> QColor | None:
        if not self.is_ticked(name):
            return None
        if self._warnings(name):
            return QColor(surface("note"))
        drawn = self._drawn()
        is_selected = len(drawn) > 1 and drawn[self.state.active] == name
        return QColor(surface("tint")) if is_selected else None

    def _drawn(self) -> list[str]:
        """The scores of the result on show, which a new tick is not among at once."""
        analysis = self.state.analysis
        return analysis.spec.score_columns if analysis else []

    def _key(self, name: str) -> object:
        scene = self.state.scene()
        if scene is None or name not in self._drawn():
            return None
        return colour_key(scene.score_ink(self._drawn().index(name)))
