"""Tabs that appear only when they apply, and are built only when they are opened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from roc_app.core.charts.scene import Scene
from roc_app.gui.state import State
from roc_app.gui.widgets import boxed, column, literal, row


@dataclass(frozen=True)
class Page:
    key: str
    title: str
    build: Callable[[State], QWidget]
    applies: Callable[[Scene], bool] = lambda scene: True
    # It comes to the front when the user's choice makes it apply.
    announces: bool = False
    # Where its title follows the user's names.
    title_in: Callable[[Scene], str] | None = None
    # Where it applies, it is in front until the user chooses a tab.
    leads: bool = False


class LazyTabs(QTabWidget):
    def __init__(
        self, state: State, name: str, pages: Sequence[Page], bar: QTabBar | None = None
    ) -> None:
        super().__init__()
        if bar is not None:
            self.setTabBar(bar)
        self.state = state
        self.pages = pages
        self.built: dict[str, QWidget] = {}
        self._has_user_chosen = False
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName(name)
        # A page may have `tools`, which stand beside the tabs while it is open.
        self._corner = row()
        self.setCornerWidget(boxed(self._corner))
        for page in pages:
            holder = QWidget()
            holder.setLayout(column())
            self.setTabVisible(self.addTab(holder, literal(page.title)), page is pages[0])
        self.currentChanged.connect(self._build_current)
        self.currentChanged.connect(self._note_choice)
        self.tabBarClicked.connect(self._note_choice)
        self._build_current()
        state.changed.connect(self._update)
        state.moved.connect(self._update)
        state.opened.connect(self._to_leading)
        state.selection.show_requested.connect(self.open)

    @property
    def key(self) -> str:
        return self.pages[self.currentIndex()].key

    def open(self, key: str) -> None:
        if (index := self._index_of(key)) is not None:
            self.setCurrentIndex(index)

    def add_tool(self, tool: QWidget) -> None:
        """It stands beside the tabs, whichever is open."""
        self._corner.addWidget(tool)

    def _index_of(self, key: str) -> int | None:
        """None where no such tab applies."""
        found = (i for i, page in enumerate(self.pages) if page.key == key and self.isTabVisible(i))
        return next(found, None)

    def _note_choice(self) -> None:
        self._has_user_chosen = True

    def _to_default(self) -> None:
        """To the page that leads, or else the first."""
        leading = (i for i, page in enumerate(self.pages) if page.leads and self.isTabVisible(i))
        self.setCurrentIndex(next(leading, 0))
        self._has_user_chosen = False

    def _to_leading(self) -> None:
        """To the chart of the overall result, where there is one."""
        scene = self.state.scene()
        headline = scene.findings.headline if scene else None
        if headline and (index := self._index_of(headline.panels[0])) is not None:
            self.setCurrentIndex(index)
            self._note_choice()
        else:
            self._to_default()

    def _build_current(self) -> None:
        page = self.pages[self.currentIndex()]
        layout = self.currentWidget().layout()
        if page.key not in self.built and layout is not None:
            self.built[page.key] = page.build(self.state)
            layout.addWidget(self.built[page.key])
            if tools := getattr(self.built[page.key], "tools", None):
                self._corner.insertWidget(0, tools)
        for key, built in self.built.items():
            if tools := getattr(built, "tools", None):
                tools.setVisible(key == page.key)

    def _update(self) -> None:
        if (scene := self.state.scene()) is None:
            return
        for index, page in enumerate(self.pages):
            title = literal(page.title_in(scene) if page.title_in else page.title)
            # Qt would lay the tabs out again even for the same text.
            if title != self.tabText(index):
                self.setTabText(index, title)
            applies = page.applies(scene)
            if applies != self.isTabVisible(index):
                was_in_front = index == self.currentIndex()
                if was_in_front:
                    # Qt would open its neighbour.
                    self.setCurrentIndex(0)
                self.setTabVisible(index, applies)
                if was_in_front or (page.leads and not self._has_user_chosen):
                    self._to_default()
                if applies and page.announces:
                    self.setCurrentIndex(index)
