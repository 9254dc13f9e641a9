"""The toolbar: the file on the left, the pages in the middle, and what goes out on the right."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from roc_app.gui.icons import ICON_WITH_GAP, icon
from roc_app.gui.state.pages import MainPage
from roc_app.gui.widgets import APART, CLOSE, boxed, named, row

# The names of the menus' actions, in groups.
_EXPORTS = (
    ("Save figure", "Save report", "Save tables"),
    ("Copy text for a paper", "Copy as command"),
)


class Toolbar(QToolBar):
    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__("Tools", movable=False)
        self.toggleViewAction().setVisible(False)
        left = row(
            _tool(actions["Open"], "Open", "open"),
            _tool(actions["Save project"], "Save", "save"),
            _tool(actions["Undo"], "Undo", "undo"),
            _tool(actions["Redo"], "Redo", "redo"),
            None,
            spacing=CLOSE,
        )
        pages = boxed(row(*(_page(actions[page.value]) for page in MainPage), spacing=0), "pages")
        copy = _tool(actions["Copy figure"], "Copy figure", "copy")
        self.export = self._export_button(actions)
        right = row(None, copy, self.export, spacing=CLOSE)
        layout = row(left, pages, right, spacing=APART)
        # Equal halves keep the pages in the middle of the window.
        layout.setStretchFactor(left, 1)
        layout.setStretchFactor(right, 1)
        self.addWidget(boxed(layout))

    def _export_button(self, actions: Mapping[str, QAction]) -> QToolButton:
        menu = QMenu(self)
        for group in _EXPORTS:
            menu.addSeparator()
            menu.addActions([actions[name] for name in group])
        export = _tool(menu.menuAction(), "Export", "export")
        export.setObjectName("export")
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return export


def _tool(action: QAction, label: str, icon_name: str) -> QToolButton:
    action.setIconText(label)
    action.setIcon(icon(icon_name))
    action.setIconVisibleInMenu(False)
    tool = named(QToolButton(), label)
    tool.setDefaultAction(action)
    tool.setIconSize(ICON_WITH_GAP)
    tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return tool


def _page(action: QAction) -> QWidget:
    segment = named(QToolButton(), f"{action.iconText()} page")
    segment.setObjectName("page")
    segment.setDefaultAction(action)
    return segment
