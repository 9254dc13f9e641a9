"""The list of a figure's parts, which selects by keyboard what a click on the figure does."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from roc_app.core.charts.palette import LIGHT
from roc_app.core.charts.parts import Listed
from roc_app.core.figure_edits import Kind, Part
from roc_app.gui.colour_key import colour_patch
from roc_app.gui.figure_page.figure_forms import Whole
from roc_app.gui.figure_page.part_forms import shown_title, visibility
from roc_app.gui.state import State
from roc_app.gui.widgets import AROUND, tip

Subject = Whole | Part
_SERIES = "Series"


class PartsList(QTreeWidget):
    # With a Subject.
    chosen = Signal(object)

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._listed: dict[Part, Listed] = {}
        self.rows: dict[Subject, QTreeWidgetItem] = {}
        self._groups: dict[str, QTreeWidgetItem] = {}
        self._opened = {_SERIES: True}
        self.setAccessibleName("Parts of the figure")
        self.setObjectName("parts")
        self.setHeaderHidden(True)
        self.setIndentation(AROUND + 2)
        self.setExpandsOnDoubleClick(False)
        self.currentItemChanged.connect(self._on_current)
        self.itemChanged.connect(self._on_tick)
        self.itemClicked.connect(lambda row: row.setExpanded(not row.isExpanded()))
        self._fill()

    def show_parts(self, parts: Sequence[Listed]) -> None:
        listed = {one.part: one for one in parts if one.part.kind is not Kind.ENTRY}
        if list(listed.values()) != list(self._listed.values()):
            self._listed = listed
            self._fill()
        self.refresh()

    def refresh(self) -> None:
        figure = self._state.figures.kept.current
        with QSignalBlocker(self):
            for part, listed in self._listed.items():
                if part.kind is Kind.SERIES and listed.ink:
                    name = shown_title(listed, figure)
                    self.rows[part].setText(0, name)
                    self.rows[part].setToolTip(0, tip(name))
                    colour = figure.edit_of(part).colour or LIGHT.colour(listed.ink)
                    self.rows[part].setIcon(0, colour_patch(colour))
                if shown := visibility(listed):
                    tick = Qt.CheckState.Checked if shown.read(figure) else Qt.CheckState.Unchecked
                    self.rows[part].setCheckState(0, tick)

    def put(self, subject: Subject) -> None:
        with QSignalBlocker(self):
            self.setCurrentItem(self.rows[subject])
        self.scrollToItem(self.rows[subject])

    def _fill(self) -> None:
        current = self._subject_of(self.currentItem())
        self._opened |= {title: group.isExpanded() for title, group in self._groups.items()}
        scrolled = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self.rows = {whole: QTreeWidgetItem(self, [whole.value]) for whole in Whole}
            self._groups = {}
            for part, listed in self._listed.items():
                group = _SERIES if part.kind is Kind.SERIES else listed.panel
                if group and group not in self._groups:
                    self._groups[group] = QTreeWidgetItem(self, [group])
                    self._groups[group].setExpanded(self._opened.get(group, False))
                parent = self._groups.get(group, self.invisibleRootItem())
                self.rows[part] = QTreeWidgetItem(parent, [listed.title])
                self.rows[part].setToolTip(0, tip(listed.title))
            self.setCurrentItem(self.rows.get(current or Whole.LAYOUT, self.rows[Whole.LAYOUT]))
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _subject_of(self, row: QTreeWidgetItem | None) -> Subject | None:
        return next((subject for subject, known in self.rows.items() if known is row), None)

    def _on_current(self, row: QTreeWidgetItem | None) -> None:
        if subject := self._subject_of(row):
            self.chosen.emit(subject)

    def _on_tick(self, row: QTreeWidgetItem) -> None:
        part = self._subject_of(row)
        if isinstance(part, Part) and (shown := visibility(self._listed[part])):
            is_ticked = row.checkState(0) == Qt.CheckState.Checked
            self._state.change_figure(shown.write(self._state.figures.kept.current, is_ticked))
