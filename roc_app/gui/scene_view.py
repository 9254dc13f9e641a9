"""The base of every view of the results."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import Scene
from roc_app.gui.state import State

# With more scores than this, the views together would hold the window up, so they take turns.
MOST_AT_ONCE = 3


class SceneView(QWidget):
    """Shows the state's scene. It does no work while hidden, and catches up when it is shown."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        state.changed.connect(self._refresh_in_turn)
        state.background.arrived.connect(self._refresh_in_turn)
        state.background.stopped.connect(self._refresh_in_turn)
        state.moved.connect(self._on_move)

    def refresh(self, scene: Scene) -> None:
        raise NotImplementedError

    def follow_cutoff(self, scene: Scene) -> None:
        self.refresh(scene)

    def needs_own_turn(self, scene: Scene) -> bool:
        return len(scene.analysis.markers) > MOST_AT_ONCE

    def _refresh_in_turn(self) -> None:
        if self.isVisible() and (scene := self.state.scene()) and self.needs_own_turn(scene):
            self.state.turns.add(self, self._on_change)
        else:
            self._on_change()

    def _on_change(self) -> None:
        self.state.turns.drop(self._on_change)
        if self.isVisible() and (scene := self.state.scene()):
            self.refresh(scene)

    def _on_move(self) -> None:
        if self._on_change in self.state.turns.waiting:
            self._on_change()
        elif self.isVisible() and (scene := self.state.scene()):
            self.follow_cutoff(scene)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_in_turn()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._on_change()
