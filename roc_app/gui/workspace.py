"""The left panel, which is always there, and beside it one page at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QWidget

from roc_app.gui.canvas.board import Switches
from roc_app.gui.canvas.tabs import ChartTabs
from roc_app.gui.lazy_tabs import LazyTabs
from roc_app.gui.panels.data_panel import DataPanel
from roc_app.gui.panels.inspector import Inspector
from roc_app.gui.results.outline import Outline, ResultsLink
from roc_app.gui.saving import Saving
from roc_app.gui.state.pages import MainPage
from roc_app.gui.tables.pages import TABLE_PAGES

if TYPE_CHECKING:
    from roc_app.gui.data_page.page import DataPage
    from roc_app.gui.results.page import ResultsPage

# The panels' widths are counted in digits, but their margins and icons do not shrink with the font.
NARROWEST_DIGIT = 7


class Workspace(QSplitter):
    def __init__(
        self, parent: QWidget, saving: Saving, analysis_actions: QMenu, switches: Switches
    ) -> None:
        super().__init__(parent, childrenCollapsible=False, handleWidth=1)
        self.saving = saving
        self.state = state = saving.state
        self.data = DataPanel(state, analysis_actions)
        self.inspector = Inspector(state)
        self.charts = ChartTabs(saving, switches)
        self.tables = LazyTabs(state, "Tables", TABLE_PAGES)
        self.outline = Outline(state, self)
        self.results_link = ResultsLink(self.outline)
        self.tables.add_tool(self.results_link)
        self.charts.currentChanged.connect(self._on_chart_page)
        self._digit = max(self.fontMetrics().horizontalAdvance("0"), NARROWEST_DIGIT)
        self.results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.curves = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._built: dict[MainPage, QWidget] = {MainPage.CURVES: self.curves}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.curves)
        self.data.setMinimumWidth(31 * self._digit)
        self.addWidget(self.data)
        self.addWidget(self._stack)
        # From the outside in: Qt styles all that a widget holds anew when it is put in another.
        self._lay_out_curves()
        self.setStretchFactor(1, 1)
        self.setSizes([35 * self._digit, 2000])
        state.pages.changed.connect(self.refresh)
        state.pages.split_requested.connect(self._offer_split)
        state.selection.show_requested.connect(self._show_section)

    @property
    def splitters(self) -> dict[str, QSplitter]:
        """By the name under which each one's sizes are kept."""
        return {"left panel": self, "inspector": self.curves, "results": self.results}

    @property
    def data_page(self) -> "DataPage":
        return cast("DataPage", self.page(MainPage.DATA))

    @property
    def results_page(self) -> "ResultsPage":
        return cast("ResultsPage", self.page(MainPage.RESULTS))

    def page(self, page: MainPage) -> QWidget:
        """Built on first use."""
        if page not in self._built:
            self._built[page] = _BUILDERS[page](self)
            self._stack.addWidget(self._built[page])
        return self._built[page]

    def refresh(self) -> None:
        state = self.state
        # A question about a file that is not open yet is not about these columns.
        self.data.setVisible(state.opening.asking is None)
        self.curves.setEnabled(state.is_current)
        if state.pages.is_available(state.pages.current):
            self._stack.setCurrentWidget(self.page(state.pages.current))

    def _lay_out_curves(self) -> None:
        self.curves.addWidget(self.results)
        self.results.addWidget(self.charts)
        self.results.addWidget(self.tables)
        self.results.setStretchFactor(0, 3)
        self.results.setStretchFactor(1, 1)
        self.results.setSizes([476, 199])
        self.results.setMinimumWidth(50 * self._digit)
        self.inspector.setMinimumWidth(41 * self._digit)
        self.curves.addWidget(self.inspector)
        self.curves.setStretchFactor(0, 1)
        self.curves.setSizes([2000, 43 * self._digit])

    def _offer_split(self, column: str, role: str) -> None:
        self.data_page.steps.offer_split(column, role)

    def _show_section(self, key: str) -> None:
        if key in self.outline.titles:
            self.state.pages.choose(MainPage.RESULTS)
            self.results_page.go_to(key)

    def _on_chart_page(self) -> None:
        self.outline.follow_chart(self.charts.key)


def _data_page(space: Workspace) -> QWidget:
    # Imported here, so that a tidy file's curves do not wait for it.
    from roc_app.gui.data_page.page import DataPage

    return DataPage(space.state)


def _results_page(space: Workspace) -> QWidget:
    from roc_app.gui.results.page import ResultsPage

    return ResultsPage(space.state, space.outline)


def _figure_page(space: Workspace) -> QWidget:
    from roc_app.gui.figure_page.page import FigurePage

    return FigurePage(space.saving)


_BUILDERS: dict[MainPage, Callable[[Workspace], QWidget]] = {
    MainPage.DATA: _data_page,
    MainPage.RESULTS: _results_page,
    MainPage.FIGURE: _figure_page,
}
