"""Which sections the Results page has. The Curves page uses this too, so it imports little."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Part, Tab
from roc_app.core.report_sections import sections_of
from roc_app.core.spec import Spec
from roc_app.features import FEATURES
from roc_app.features.model import MODELS_TAB
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, button, literal, row

SUMMARY_TAB = Tab("summary", "Summary")
PAPER_TAB = Tab("paper", "Text for a paper", Part.REPORTING)
_OF_CHARTS = {
    charts.charts[0].key: feature.tab.key
    for feature in FEATURES
    for charts in feature.chart_tabs
    if feature.tab
}


class Outline(QObject):
    changed = Signal()

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self.state = state
        # Those that apply, in their order.
        self.tabs: list[Tab] = []
        self.titles: dict[str, str] = {}
        # The keys of those that the user's choices have added, until they are seen.
        self.new: list[str] = []
        self._chart = ""
        self._just_added = ""
        self._cutoff_kinds: list[object] = []
        state.changed.connect(self._update)
        state.moved.connect(self._follow_cutoffs)
        state.opened.connect(self._forget_new)

    @property
    def suggested(self) -> str:
        """The section that has just been added, or else the one that goes with the open chart."""
        of_chart = _OF_CHARTS.get(self._chart, "")
        if self._just_added in self.new and of_chart not in self.new:
            return self._just_added
        return of_chart if of_chart in self.titles else SUMMARY_TAB.key

    def follow_chart(self, key: str) -> None:
        self._chart = key
        self._just_added = ""
        self.changed.emit()

    def mark_seen(self, key: str) -> None:
        if key in self.new:
            self.new.remove(key)
            self.changed.emit()

    def _forget_new(self) -> None:
        self.new = []
        self.changed.emit()

    def _follow_cutoffs(self) -> None:
        """No section comes or goes with a cutoff's value, so a drag asks no feature."""
        if _cutoff_kinds(self.state.spec) != self._cutoff_kinds:
            self._update()

    def _update(self) -> None:
        if (scene := self.state.scene()) is None:
            return
        self._cutoff_kinds = _cutoff_kinds(scene.analysis.spec)
        tabs = [SUMMARY_TAB, *sections_of(scene.whole), PAPER_TAB]
        titles = {tab.key: _title(tab, scene) for tab in tabs}
        if tabs != self.tabs or titles != self.titles:
            added = [tab.key for tab in tabs if tab.announces and tab not in self.tabs]
            self.new = [key for key in self.new if key in titles] + added
            if added:
                self._just_added = added[0]
            self.tabs = tabs
            self.titles = titles
            self.changed.emit()


def _cutoff_kinds(spec: Spec) -> list[object]:
    """For each score: a rule or a given value, and how many further cutoffs it has."""
    return [(type(one.cutoff), len(one.zones), len(one.group_cutoffs)) for one in spec.scores]


def _title(tab: Tab, scene: Scene) -> str:
    return "Models" if tab == MODELS_TAB and len(scene.analysis.models) > 1 else tab.title


class ResultsLink(QWidget):
    """The quiet way from a chart to its tables."""

    def __init__(self, outline: Outline) -> None:
        super().__init__()
        self._outline = outline
        self.button = button("", self._follow, "link", "Go to these tables on the Results page")
        self.setLayout(row(self.button))
        self.setContentsMargins(APART, 0, APART, 0)
        outline.changed.connect(self._refresh)

    def _follow(self) -> None:
        self._outline.state.selection.show_requested.emit(self._outline.suggested)

    def _refresh(self) -> None:
        outline = self._outline
        key = outline.suggested
        if key == SUMMARY_TAB.key:
            self.button.setText("All results ›")
        else:
            where = "New in Results" if key in outline.new else "Results"
            self.button.setText(literal(f"{where}: {outline.titles[key]} ›"))
