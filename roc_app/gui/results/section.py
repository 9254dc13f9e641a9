"""The sections of the page: a heading, the controls of some options, and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Tab
from roc_app.core.options import Option
from roc_app.core.tables import ResultTable
from roc_app.features.overview import MainTable
from roc_app.gui.colour_key import colour_key
from roc_app.gui.icons import ICON_SIZE
from roc_app.gui.results.assembly import Assembly
from roc_app.gui.results.lettering import LetteredTable, lettered
from roc_app.gui.results.main_table_choices import ColumnChoice, MainTableChoices
from roc_app.gui.results.options import OptionBar, options_on
from roc_app.gui.results.stack import Stack
from roc_app.gui.results.table import Paragraphs, TableList
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, AROUND, HEADLINE, Choice, Text, boxed, button, row

# Of a section that has not been in sight yet.
GUESSED_HEIGHT = 360


class Section(Stack):
    """Until it first comes into sight, it is only a heading."""

    def __init__(self, state: State, tab: Tab) -> None:
        super().__init__(AROUND)
        self.state = state
        self.tab = tab
        self.heading = Text(tab.title, bold=True, scale=HEADLINE)
        self.heading.setObjectName("heading")
        # Tab stops here, and so brings it into sight, while it has nothing else to stop at.
        self.heading.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.is_stale = True
        self._is_built = False
        self._is_filled = False
        self.set_parts([self.heading])

    def build(self) -> None:
        raise NotImplementedError

    def show_scene(self, scene: Scene) -> list[QWidget]:
        """Gives the parts that stand under the heading, or none while they are on their way."""
        raise NotImplementedError

    def rest(self) -> None:
        """It is out of sight, so any work that only it needs may stop."""

    def refresh(self, scene: Scene) -> None:
        if not self._is_built:
            self._is_built = True
            self.build()
        self.is_stale = False
        if parts := self.show_scene(scene):
            self._is_filled = True
            self.heading.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.set_parts([self.heading, *parts])

    def ask_for_refresh(self) -> None:
        """A worker has brought something for it to show."""
        self.is_stale = True
        self.ask_for_room()

    def fit(self, width: int) -> int:
        height = super().fit(width)
        return height if self._is_filled else GUESSED_HEIGHT


class ScoreChooser(QWidget):
    """Says whose results follow. It selects the score for the whole window."""

    def __init__(self, state: State, parent: QWidget, label: str = "For the score") -> None:
        super().__init__(parent)
        self.choice = Choice(label, characters=32)
        self._key = QLabel()
        self.choice.chosen.connect(state.activate)
        self.setLayout(row(label, self.choice, self._key, None, spacing=APART))

    def offer(self, names: Sequence[str], scene: Scene, shown: int) -> None:
        self.choice.offer_names(names)
        self.choice.put(scene.analysis.spec.score_columns[shown])
        self._key.setPixmap(colour_key(scene.score_ink(shown)).pixmap(ICON_SIZE))


@dataclass(frozen=True)
class _Overview:
    tables: list[LetteredTable]
    paragraphs: list[str]
    # None where there is no main table.
    columns: ColumnChoice | None
    # Whether the paragraphs are of one score among several.
    is_of_one_score: bool

    @classmethod
    def of(cls, scene: Scene) -> "_Overview":
        leading = scene.whole.leading
        main_table = MainTable(scene.whole.in_development)
        return cls(
            lettered(scene.whole.leading_tables()),
            leading.first_page(scene.active),
            ColumnChoice.of(main_table) if main_table.applies() else None,
            not leading.headline and len(scene.analysis.spec.scores) > 1,
        )


class Summary(Section):
    """The tables that a paper prints, and what a report's first page says."""

    def build(self) -> None:
        self.choices = MainTableChoices(self.state, self)
        self.leading = TableList(self.state.reported.emit)
        self.chooser = ScoreChooser(self.state, self)
        self.paragraphs = Paragraphs()
        self._assembly = Assembly(self.state.tasks, _Overview.of, self.ask_for_refresh)
        for part in (self.leading, self.paragraphs):
            part.setParent(self)

    def show_scene(self, scene: Scene) -> list[QWidget]:
        self._assembly.follow(scene)
        if (overview := self._assembly.latest) is None:
            return []
        is_current = self._assembly.is_of(scene)
        self.leading.put(overview.tables, are_outdated=not is_current)
        self.paragraphs.put(overview.paragraphs)
        self.paragraphs.setEnabled(is_current)
        parts: list[QWidget] = [self.leading]
        if overview.columns:
            self.choices.refresh(overview.columns)
            parts.insert(0, self.choices)
        if overview.is_of_one_score:
            self.chooser.offer(scene.analysis.spec.score_columns, scene, scene.active)
            parts.append(self.chooser)
        return [*parts, self.paragraphs]


class FeatureSection(Section):
    """The tables of every score together, and then those of one score."""

    chooser_label = "For the score"

    def offered_options(self) -> list[Option[Any]]:
        return options_on(self.tab)

    def offered_scores(self, scene: Scene) -> list[str]:
        return scene.analysis.spec.score_columns

    def shown_score(self, scene: Scene) -> int:
        """The selected one if it is offered here, and else the first that is."""
        names = scene.analysis.spec.score_columns
        offered = self.offered_scores(scene)
        return scene.active if names[scene.active] in offered else names.index(offered[0])

    @property
    def tables(self) -> list[ResultTable]:
        return self.of_all.tables + self.of_score.tables

    def build(self) -> None:
        state = self.state
        self.options = OptionBar(state, self.offered_options())
        self.chooser = ScoreChooser(state, self, self.chooser_label)
        self.of_all = TableList(state.reported.emit)
        self.of_score = TableList(state.reported.emit)
        self._empty = Text(self.tab.when_empty, muted=True)
        why = Text("The data are large, so some intervals wait.", muted=True, wrap=False)
        self.request = button("Resample now", state.resample, "link")
        self._request_line = boxed(row(why, self.request, None, spacing=APART))
        self._assembly = Assembly(state.tasks, self._assemble, self.ask_for_refresh)
        optional = (self.options, self.chooser, self._empty, self._request_line)
        for part in (*optional, self.of_all, self.of_score):
            part.setParent(self)

    def show_scene(self, scene: Scene) -> list[QWidget]:
        self._assembly.follow(scene)
        if self._assembly.latest is None:
            return []
        of_all, of_score = self._assembly.latest
        are_outdated = not self._assembly.is_of(scene)
        self.options.refresh()
        self.of_all.put(of_all, are_outdated=are_outdated)
        self.of_score.put(of_score, are_outdated=are_outdated)
        if offered := self.offered_scores(scene):
            self.chooser.offer(offered, scene, self.shown_score(scene))
        parts: list[QWidget] = [self.options] if self.options.controls else []
        if any(table.waits_for_request for table in (*of_all, *of_score)):
            parts.append(self._request_line)
        parts.append(self.of_all)
        if len(offered) > 1 and scene.whole.has_score_tables(self.tab):
            parts.append(self.chooser)
        parts.append(self.of_score)
        return parts if self.tables else [*parts, self._empty]

    def _assemble(self, scene: Scene) -> tuple[list[LetteredTable], list[LetteredTable]]:
        """On a worker: the tables of all the scores, and those of the one on show."""
        of_all = lettered(scene.whole.tables_on_tab(self.tab))
        if not self.offered_scores(scene):
            return of_all, []
        return of_all, lettered(scene.whole.score_tables_on_tab(self.tab, self.shown_score(scene)))
