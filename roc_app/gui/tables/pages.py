"""The tabs of tables."""

from functools import partial

from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Tab
from roc_app.features import FEATURES
from roc_app.features.model import MODELS_TAB
from roc_app.features.ranking import MARKERS_TAB
from roc_app.gui.lazy_tabs import Page
from roc_app.gui.tables.markers import Markers
from roc_app.gui.tables.models import Models
from roc_app.gui.tables.result_view import ResultView
from roc_app.gui.tables.roc_table import RocTable
from roc_app.gui.tables.rows import Rows

# The tabs that are designed by hand.
_VIEWS = {MARKERS_TAB: Markers, MODELS_TAB: Models}
_TITLES = {MODELS_TAB: lambda scene: "Models" if len(scene.analysis.models) > 1 else "Model"}


def _page(tab: Tab) -> Page:
    def applies(scene: Scene) -> bool:
        return bool(scene.findings.on_tab(tab))

    view = _VIEWS.get(tab) or partial(ResultView, tab=tab)
    return Page(tab.key, tab.title, view, applies, tab.announces, _TITLES.get(tab))


_ROWS = Page("rows", "Rows", Rows, title_in=lambda scene: scene.analysis.cohort.row_noun.title)
_TABS = dict.fromkeys(feature.tab for feature in FEATURES if feature.tab)
TABLE_PAGES = (Page("table", "ROC table", RocTable), *map(_page, _TABS), _ROWS)
