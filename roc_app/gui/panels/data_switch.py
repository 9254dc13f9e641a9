"""Whether the charts and tables are of the validation or of the development data."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from roc_app.core.charts.scene import Scene
from roc_app.gui.state import State
from roc_app.gui.widgets import CLOSE, button, row


class DataSwitch(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._group = QButtonGroup(self)
        self.validation = self._side("validation", development=False)
        self.development = self._side("development", development=True)
        self.setLayout(row(self.validation, self.development, spacing=CLOSE))

    def _side(self, name: str, *, development: bool) -> QPushButton:
        show = partial(self._state.change_look, development=development)
        side = button(
            f"{name.capitalize()} data", show, "segment", f"Show results in the {name} data"
        )
        side.setCheckable(True)
        self._group.addButton(side)
        return side

    def show_scene(self, scene: Scene) -> None:
        self.setVisible(scene.analysis.validation is not None)
        (self.development if scene.look.development else self.validation).setChecked(True)
