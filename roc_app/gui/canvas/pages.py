"""The tabs of charts."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import ChartTab, Scene
from roc_app.features import FEATURES
from roc_app.features.cutoff.charts import METRICS, METRICS_BY_CUTOFF
from roc_app.gui.canvas.chart_view import ChartView
from roc_app.gui.lazy_tabs import Page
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
    """Charts side by side, over an optional strip."""

    def __init__(self, state: State, tab: ChartTab) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.keys = tuple(kind.key for kind in tab.charts)
        self.views = {kind.key: ChartView(state, kind) for kind in tab.charts}
        layout = column(spacing=0)
        side_by_side = row(spacing=0)
        if METRICS_BY_CUTOFF in tab.charts:
            layout.addWidget(_MetricChooser(state))
        for view in self.views.values():
            side_by_side.addWidget(view, 1)
        layout.addLayout(side_by_side, 3)
        if tab.strip:
            strip = self.views[tab.strip.key] = ChartView(state, tab.strip)
            strip.setMinimumHeight(100)
            strip.setMaximumHeight(190)
            layout.addWidget(strip, 1)
        self.setLayout(layout)


def _page(tab: ChartTab) -> Page:
    first = tab.charts[0]
    return Page(first.key, tab.title, partial(ChartPage, tab=tab), first.applies, tab.announces)


CHART_PAGES = tuple(_page(tab) for feature in FEATURES for tab in feature.chart_tabs)
