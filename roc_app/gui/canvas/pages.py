"""What each tab of charts holds."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import ChartTab, Scene
from roc_app.features import FEATURES
from roc_app.features.cutoff.charts import METRICS, METRICS_BY_CUTOFF
from roc_app.gui.canvas.board import Board, Switches
from roc_app.gui.lazy_tabs import Page
from roc_app.gui.saving import Saving
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.widgets import check, column, row
from roc_app.stats.terms import Terms


class _MetricChooser(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.boxes = {key: check("", self._choose) for key in METRICS}
        state.follow_terms(self._reword)
        self.setLayout(row(None, *self.boxes.values(), None, margin=4, spacing=14))

    def _reword(self, terms: Terms) -> None:
        for key, box in self.boxes.items():
            box.setText(terms.say(METRICS[key]))

    def _choose(self, _checked: bool) -> None:
        self.state.change_look(
            metrics=tuple(key for key, box in self.boxes.items() if box.isChecked())
        )

    def refresh(self, scene: Scene) -> None:
        for key, box in self.boxes.items():
            box.setChecked(key in scene.look.metrics)


class ChartPage(QWidget):
    """One tab's charts, under any choices that are theirs alone."""

    def __init__(self, state: State, saving: Saving, switches: Switches, tab: ChartTab) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.board = Board(saving, switches, tab)
        self.views = self.board.views
        layout = column(spacing=0)
        if METRICS_BY_CUTOFF in tab.charts:
            layout.addWidget(_MetricChooser(state))
        layout.addWidget(self.board, 1)
        self.setLayout(layout)


def chart_pages(saving: Saving, switches: Switches) -> list[Page]:
    pages = []
    for tab in (tab for feature in FEATURES for tab in feature.chart_tabs):
        first = tab.charts[0]
        build = partial(ChartPage, saving=saving, switches=switches, tab=tab)
        pages.append(Page(first.key, tab.title, build, first.applies, tab.announces))
    return pages
