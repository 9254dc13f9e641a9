"""The figure's panels in their order, with ways to add, move and remove one."""

from string import ascii_uppercase

from PySide6.QtWidgets import QListWidget, QWidget

from roc_app.core.figure_spec import FigureSpec
from roc_app.gui.figure_page.form import Form, of_figure
from roc_app.gui.widgets import CLOSE, Choice, button, column, named, row

_MOST_LINES = 4


class PanelList(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form = form
        self._panels: list[str] = []
        self.list = named(QListWidget(), "Panels")
        self.list.setObjectName("parts")
        self.list.currentRowChanged.connect(self._enable)
        self.earlier = button("Move up", lambda: self._move(-1), "link")
        self.later = button("Move down", lambda: self._move(1), "link")
        self.remove = button("Remove", self._remove, "link")
        self.more = Choice("Add a panel")
        self.more.setPlaceholderText("Add a panel")
        self.more.chosen.connect(lambda key: self._set([*self._panels, key], len(self._panels)))
        actions = row(self.earlier, self.later, None, self.remove, spacing=3 * CLOSE)
        self.setLayout(column(self.list, actions, self.more, spacing=CLOSE))
        form.follow(self._show)

    def _show(self, figure: FigureSpec) -> None:
        scene = self._form.state.scene()
        assert scene is not None
        kinds = scene.for_figure(figure).chart_kinds
        if list(figure.panels) != self._panels:
            self._panels = list(figure.panels)
            self.list.clear()
            for letter, key in zip(ascii_uppercase, self._panels, strict=False):
                self.list.addItem(f"{letter}   {kinds[key].title}")
            self.list.setCurrentRow(0)
            lines = min(len(self._panels), _MOST_LINES)
            self.list.setFixedHeight(
                lines * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth()
            )
        self.more.offer({key: kind.title for key, kind in kinds.items() if key not in self._panels})
        self.more.setCurrentIndex(-1)

    def _enable(self, position: int) -> None:
        self.earlier.setEnabled(position > 0)
        self.later.setEnabled(position < len(self._panels) - 1)
        self.remove.setEnabled(len(self._panels) > 1)

    def _move(self, places: int) -> None:
        panels = list(self._panels)
        position = self.list.currentRow()
        panels.insert(position + places, panels.pop(position))
        self._set(panels, position + places)

    def _remove(self) -> None:
        panels = list(self._panels)
        del panels[self.list.currentRow()]
        self._set(panels, 0)

    def _set(self, panels: list[str], selected: int) -> None:
        self._form.change(of_figure("panels"), tuple(panels))
        self.list.setCurrentRow(selected)
