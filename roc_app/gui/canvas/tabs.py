"""The tabs over the canvas. Those that have no room wait under "More"."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QTabBar, QToolButton

from roc_app.gui.canvas.board import Board, Switches
from roc_app.gui.canvas.pages import ChartPage, chart_pages
from roc_app.gui.icons import icon
from roc_app.gui.lazy_tabs import LazyTabs
from roc_app.gui.saving import Saving
from roc_app.gui.widgets import APART, button, named, tip


class _FoldingBar(QTabBar):
    """A folded tab has no width. The arrow keys still reach it, which unfolds it."""

    def __init__(self) -> None:
        super().__init__()
        self.setDrawBase(False)
        self.folded: list[int] = []

    def full_width(self, index: int) -> int:
        return super().tabSizeHint(index).width()

    def tabSizeHint(self, index: int) -> QSize:
        size = super().tabSizeHint(index)
        return QSize(0, size.height()) if index in self.folded else size

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def fold(self, indices: list[int]) -> None:
        if indices != self.folded:
            self.folded = indices
            # Qt has no call that only measures the tabs again.
            self.setElideMode(Qt.TextElideMode.ElideRight)


class ChartTabs(LazyTabs):
    def __init__(self, saving: Saving, switches: Switches) -> None:
        self._bar = _FoldingBar()
        super().__init__(saving.state, "Charts", chart_pages(saving, switches), self._bar)
        self.setUsesScrollButtons(False)
        # The last tab that was taken from the menu keeps its place.
        self._guest = 0
        self._boards: set[Board] = set()
        self.more = named(QToolButton(), "More charts")
        self.more.setText("More")
        self.more.setObjectName("export")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = QMenu(self.more)
        self._menu.aboutToShow.connect(self._list_folded)
        self.more.setMenu(self._menu)
        self.way_back = button("", lambda: self.board.show_again(), "aside")
        self.add_tool(self.more)
        self.add_tool(self.way_back)
        self.currentChanged.connect(self._follow_board)
        self.state.changed.connect(self._fold)
        self.state.moved.connect(self._fold_if_tabs_changed)
        self._offered: list[int] = []
        self._follow_board()

    @property
    def board(self) -> Board:
        page = self.built[self.key]
        assert isinstance(page, ChartPage)
        return page.board

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()
        super().resizeEvent(event)

    def _follow_board(self) -> None:
        board = self.board
        if board not in self._boards:
            self._boards.add(board)
            board.changed.connect(self._follow_board)
        self.state.selection.charts_on_screen = board.for_a_figure
        hidden = board.hidden_titles
        if board.filling:
            text, icon_name, help_text = "Back", "collapse", "Back to the other charts (Esc)"
        else:
            text = "Show hidden chart" if len(hidden) == 1 else f"Show {len(hidden)} hidden charts"
            icon_name, help_text = "add", ", ".join(hidden)
        self.way_back.setText(text)
        self.way_back.setIcon(icon(icon_name, "accent"))
        self.way_back.setToolTip(tip(help_text))
        self.way_back.setVisible(bool(board.filling or hidden))
        self._fold()

    def _tabs_that_apply(self) -> list[int]:
        return [index for index in range(self.count()) if self.isTabVisible(index)]

    def _fold_if_tabs_changed(self) -> None:
        if self._tabs_that_apply() != self._offered:
            self._fold()

    def _fold(self) -> None:
        """Keeps the first tabs, and the open one."""
        self._offered = self._tabs_that_apply()
        widths = {index: self._bar.full_width(index) for index in self._offered}
        room = self.width() - APART
        if not self.way_back.isHidden():
            room -= self.way_back.sizeHint().width() + APART
        if sum(widths.values()) > room:
            room -= self.more.sizeHint().width()
        if self.currentIndex() in self._bar.folded:
            self._guest = self.currentIndex()
        kept = list(self._offered)
        for index in reversed(self._offered):
            is_needed = index in (self.currentIndex(), self._guest)
            if not is_needed and sum(widths[each] for each in kept) > room:
                kept.remove(index)
        self._bar.fold([index for index in self._offered if index not in kept])
        self.more.setVisible(bool(self._bar.folded))

    def _list_folded(self) -> None:
        self._menu.clear()
        for index in self._bar.folded:
            self._menu.addAction(self.tabText(index), partial(self.setCurrentIndex, index))
