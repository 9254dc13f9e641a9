"""Where the keyboard starts on each page: at what the user most likely came for."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from roc_app.gui.state.pages import MainPage

if TYPE_CHECKING:
    from roc_app.gui.figure_page.page import FigurePage
    from roc_app.gui.workspace import Workspace


def focus_on_page(space: "Workspace") -> None:
    # A chart shows its ring only to someone who moves by Tab.
    uses_tab = space.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    reason = Qt.FocusReason.TabFocusReason if uses_tab else Qt.FocusReason.OtherFocusReason
    _first_stop(space).setFocus(reason)


def _first_stop(space: "Workspace") -> QWidget:
    page = space.state.pages.current
    if page is MainPage.DATA:
        return space.data_page.banner.first_way or space.data_page.table.view
    if page is MainPage.RESULTS:
        return space.results_page.contents
    if page is MainPage.FIGURE:
        return cast("FigurePage", space.page(page)).bar.save
    board = space.charts.board
    return board.views[board.shown[0]].plot
