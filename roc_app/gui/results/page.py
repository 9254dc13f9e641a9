"""The contents beside one long page, on which only the sections in sight do any work."""

from PySide6.QtCore import QDeadlineTimer, QTimer
from PySide6.QtGui import QHideEvent

from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Tab
from roc_app.features.model import MODELS_TAB
from roc_app.gui.results.contents import Contents
from roc_app.gui.results.models import Models
from roc_app.gui.results.outline import PAPER_TAB, SUMMARY_TAB, Outline
from roc_app.gui.results.paper import PaperSection
from roc_app.gui.results.section import FeatureSection, Section, Summary
from roc_app.gui.results.sheet import Sheet
from roc_app.gui.results.stack import Stack
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.widgets import AROUND, row

MARGIN = 2 * AROUND
# After this long, the next section waits until the window has answered the user.
LONGEST_TURN_MS = 20
_DESIGNED_BY_HAND: dict[Tab, type[Section]] = {
    SUMMARY_TAB: Summary,
    MODELS_TAB: Models,
    PAPER_TAB: PaperSection,
}


class ResultsPage(SceneView):
    def __init__(self, state: State, outline: Outline) -> None:
        super().__init__(state)
        self.outline = outline
        self.sections: dict[str, Section] = {}
        self.contents = Contents(outline)
        self.sheet = Sheet(Stack(3 * AROUND), MARGIN)
        self.sheet.setAccessibleName("Results")
        self.setLayout(row(self.contents, self.sheet, spacing=0))
        # Results arrive in bursts, which share one update.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up)
        self.sheet.view_changed.connect(self._soon.start)
        self.contents.chosen.connect(self.go_to)
        self.contents.itemActivated.connect(self._enter_section)
        outline.changed.connect(self.contents.refresh)
        state.opened.connect(lambda: self.go_to(SUMMARY_TAB.key))
        self.contents.refresh()

    def go_to(self, key: str) -> None:
        self._list_sections()
        section = self.sections[key]
        self.sheet.bring_to_top(section.heading)
        self.contents.point_at(key)
        self._catch_up()

    def refresh(self, scene: Scene) -> None:
        for section in self.sections.values():
            section.is_stale = True
        self.setEnabled(self.state.is_current)
        self._soon.start()

    def hideEvent(self, event: QHideEvent) -> None:
        for section in self.sections.values():
            section.rest()

    def _enter_section(self) -> None:
        """Tab then goes on from its heading."""
        self.sections[self.contents.key].heading.setFocus()

    @property
    def _listed(self) -> list[Section]:
        return [self.sections[tab.key] for tab in self.outline.tabs]

    def _list_sections(self) -> None:
        for tab in self.outline.tabs:
            if tab.key not in self.sections:
                self.sections[tab.key] = _DESIGNED_BY_HAND.get(tab, FeatureSection)(self.state, tab)
            self.sections[tab.key].heading.put(self.outline.titles[tab.key])
        if self._listed != self.sheet.stack.parts:
            with self.sheet.holding_place():
                self.sheet.stack.set_parts(self._listed)

    def _catch_up(self) -> None:
        if not self.isVisible() or (scene := self.state.scene()) is None:
            return
        self._list_sections()
        # One at a time, since each may push the next out of sight.
        turn = QDeadlineTimer(LONGEST_TURN_MS)
        while stale := [section for section in self._in_sight() if section.is_stale]:
            if turn.hasExpired():
                self._soon.start()
                break
            with self.sheet.holding_place():
                stale[0].refresh(scene)
        self._follow_reader()

    def _in_sight(self) -> list[Section]:
        return [section for section in self._listed if self.sheet.is_in_sight(section)]

    def _follow_reader(self) -> None:
        """The contents point at the section that is at the top."""
        begun = [section for section in self._listed if self.sheet.top_of(section) <= 2 * MARGIN]
        self.contents.point_at(begun[-1].tab.key)
        for section in self._listed:
            if self.sheet.is_in_sight(section):
                self.outline.mark_seen(section.tab.key)
            else:
                section.rest()
