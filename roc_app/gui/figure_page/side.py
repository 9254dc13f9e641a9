"""Beside the figure: the list of its parts, and the controls of the selected one."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from roc_app.core.figure_edits import Kind
from roc_app.gui.figure_page.figure_forms import Whole, fill_whole, nameable
from roc_app.gui.figure_page.form import Form
from roc_app.gui.figure_page.part_forms import fill_part, shown_title
from roc_app.gui.figure_page.parts_list import PartsList, Subject
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, AROUND, TITLE, Text, boxed, button, column, row, scrolled

if TYPE_CHECKING:
    from roc_app.output.preview import Preview


class Side(QFrame):
    selection_changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setFixedWidth(42 * self.fontMetrics().horizontalAdvance("0"))
        self._state = state
        self._preview: Preview | None = None
        self.selected: Subject = Whole.LAYOUT
        # What the form was built for. It is built anew only when that changes, to keep the focus.
        self._basis: object = None
        self.parts = PartsList(state)
        self.parts.chosen.connect(self.select)
        self.title = Text(bold=True, scale=TITLE)
        self.reset = button("Reset", lambda: state.change_figure(self.form.as_reset()), "link")
        self.form = Form(state)
        self._area = scrolled(QWidget())
        heading = row(self.title, self.reset)
        heading.setStretchFactor(self.title, 1)
        layout = column(self.parts, heading, self._area, margin=AROUND, spacing=APART)
        layout.setStretchFactor(self.parts, 5)
        layout.setStretchFactor(self._area, 6)
        self.setLayout(layout)

    def select(self, subject: Subject) -> None:
        self.selected = subject
        self.parts.put(subject)
        self.refresh()
        self.selection_changed.emit()

    def show_preview(self, preview: "Preview") -> None:
        self._preview = preview
        self.parts.show_parts(preview.parts)
        if self.selected in self.parts.rows:
            self.refresh()
        else:
            self.select(Whole.LAYOUT)

    def refresh(self) -> None:
        self._build_form()
        self.form.refresh()
        self.parts.refresh()
        self.reset.setVisible(bool(self.form.values))
        self.reset.setEnabled(self.form.as_reset() != self._state.figures.kept.current)

    def _build_form(self) -> None:
        subject = self.selected
        fill: partial[None]
        if isinstance(subject, Whole):
            title = subject.value
            fonts = self._preview.fonts if self._preview and subject is Whole.FONTS else []
            basis: object = (subject, fonts, nameable(self._state))
            fill = partial(fill_whole, whole=subject, fonts=fonts)
        else:
            parts = self._preview.parts if self._preview else []
            listed = next(one for one in parts if one.part == subject)
            title = shown_title(listed, self._state.figures.kept.current)
            of_panel = (one for one in parts if one.part.owner == subject.owner)
            entries = [one for one in of_panel if one.part.kind is Kind.ENTRY]
            basis = (listed, entries if subject.kind is Kind.LEGEND else [])
            fill = partial(fill_part, listed=listed, entries=entries)
        self.title.put(title)
        if basis != self._basis:
            self._basis = basis
            self.form = Form(self._state)
            fill(self.form)
            self._show_form()

    def _show_form(self) -> None:
        # One of the old controls may be in the middle of the very edit that led here.
        old = self._area.takeWidget()
        old.setParent(self)
        old.deleteLater()
        content = boxed(column(self.form, None))
        content.setSizePolicy(old.sizePolicy())
        self._area.setWidget(content)
