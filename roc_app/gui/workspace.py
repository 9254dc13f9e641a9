"""Data on the left, charts and tables in the middle, the cutoff on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QWidget

from roc_app.core.formats import elide
from roc_app.core.project import Project
from roc_app.gui.canvas.pages import CHART_PAGES, ChartPage
from roc_app.gui.lazy_tabs import LazyTabs
from roc_app.gui.panels.data_panel import DataPanel
from roc_app.gui.panels.inspector import Inspector
from roc_app.gui.state import State
from roc_app.gui.tables.pages import TABLE_PAGES
from roc_app.gui.widgets import Text, boxed, button, column, literal, row, scrolled


class Workspace(QSplitter):
    def __init__(self, state: State, analysis_actions: QMenu) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.state = state
        self.data = DataPanel(state, analysis_actions)
        self.inspector = Inspector(state)
        self.charts = LazyTabs(state, "Charts", CHART_PAGES)
        self.tables = LazyTabs(state, "Tables", TABLE_PAGES)
        self.charts.currentChanged.connect(self._on_chart_page)
        self.results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.results.addWidget(self.charts)
        self.results.addWidget(self.tables)
        self.results.setStretchFactor(0, 3)
        self.results.setStretchFactor(1, 1)
        self.results.setSizes([480, 195])
        self.stale_text = Text()
        line = row(button("Go back to it", state.go_back), margin=6)
        line.insertWidget(0, self.stale_text, 1)
        self.stale = boxed(line, "note")
        self.waiting = Text(muted=True, scale=1.2)
        self.back = button("", state.go_back, "link")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.middle = QStackedWidget()
        self.middle.addWidget(
            boxed(column(None, self.waiting, row(None, self.back, None), None, margin=40))
        )
        self.middle.addWidget(boxed(column(self.stale, self.results, spacing=0)))
        self.right = scrolled(self.inspector)
        unit = self.fontMetrics().horizontalAdvance("0")
        sides: tuple[tuple[QWidget, int], ...] = (
            (scrolled(self.data), 31),
            (self.middle, 50),
            (self.right, 37),
        )
        for widget, digits in sides:
            widget.setMinimumWidth(digits * unit)
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setSizes([33 * unit, 2000, 39 * unit])
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self.state
        good = state.calculator.good
        shows_results = good is not None and not self._starts_anew(good.project)
        self.middle.setCurrentIndex(1 if shows_results else 0)
        self.right.setVisible(shows_results)
        self.waiting.put(
            f"{state.question or state.problem or ''}\n\n"
            "The curves appear once that is settled, in the panel on the left."
        )
        self.back.setVisible(good is not None)
        self.stale.setVisible(state.problem is not None)
        for part in (self.results, self.inspector):
            part.setEnabled(state.is_current)
        if good is not None:
            file = good.project.table.name
            is_other_analysis = state.has_had_result and state.calculator.shows_other_analysis
            name = good.project.analysis.name if is_other_analysis else file
            self.back.setText(literal(f"Go back to “{elide(name, 50)}”"))
            self.stale_text.put(
                f"Out of date: this is the last result that worked, from “{file}”. See the panel "
                "on the left."
            )

    def _starts_anew(self, shown: Project) -> bool:
        """Whether the results on show are of another analysis, or of a file that was replaced."""
        state = self.state
        if state.problem is None or state.project is None:
            return False
        if state.has_had_result and state.calculator.shows_other_analysis:
            return True
        return state.question is not None and shown.table.origin != state.project.table.origin

    def _on_chart_page(self) -> None:
        page = self.charts.built[self.charts.key]
        assert isinstance(page, ChartPage)
        self.state.selection.charts_on_screen = page.keys
        self.tables.open(self.charts.key)
