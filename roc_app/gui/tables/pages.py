"""The tabs of tables under the charts. Every other table is on the Results page."""

from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import Scene
from roc_app.features.ranking import MARKERS_TAB
from roc_app.gui.lazy_tabs import Page
from roc_app.gui.state import State
from roc_app.gui.tables.markers import Markers
from roc_app.gui.tables.roc_table import RocTable
from roc_app.gui.tables.rows import Rows


def _has_ranking(scene: Scene) -> bool:
    return bool(scene.findings.on_tab(MARKERS_TAB))


def _has_several_scores(scene: Scene) -> bool:
    return len(scene.analysis.markers) > 1


def _scores_table(state: State) -> QWidget:
    # Imported here, so that one marker's curves do not wait for it.
    from roc_app.gui.tables.scores import ScoresTable

    return ScoresTable(state)


TABLE_PAGES = (
    Page("table", "ROC table", RocTable),
    Page("scores", "Scores", _scores_table, _has_several_scores, leads=True),
    Page("rows", "Rows", Rows, title_in=lambda scene: scene.analysis.cohort.row_noun.title),
    Page(MARKERS_TAB.key, MARKERS_TAB.title, Markers, _has_ranking),
)
