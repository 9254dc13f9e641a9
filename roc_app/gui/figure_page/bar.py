"""Above the figure: which figure it is, its style, and the ways to save it."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from roc_app.core.figure_edits import Style
from roc_app.gui.dialogs.analysis_name import ask_name
from roc_app.gui.figure_page.style_menu import StyleMenu
from roc_app.gui.icons import icon
from roc_app.gui.saving import FIGURE_KINDS, Saving
from roc_app.gui.widgets import APART, Choice, button, icon_button, more_button, row


class Bar(QFrame):
    def __init__(self, saving: Saving) -> None:
        super().__init__()
        self.setObjectName("tools")
        self._saving = saving
        self._figures = figures = saving.state.figures
        self.names = Choice("Figure", characters=10)
        self.names.chosen.connect(lambda name: figures.change(figures.kept.switched_to(name)))
        self.add = icon_button("add", "New figure", self._add)
        menu = QMenu(self)
        menu.addAction("Duplicate", lambda: figures.change(figures.kept.with_duplicate()))
        menu.addAction("Rename…", self._ask_name)
        menu.addAction("Reset every edit", self._reset)
        self._delete = menu.addAction(
            "Delete", lambda: figures.change(figures.kept.without_current())
        )
        self.more = more_button("Duplicate, rename, reset or delete", menu)
        self.styles = StyleMenu(self, saving.state, saving.preferences)
        self.style_button = QPushButton("Style")
        self.style_button.setMenu(self.styles)
        self.format = Choice("File format", FIGURE_KINDS, 9)
        self.format.view().setMinimumWidth(self.format.view().sizeHintForColumn(0) + 3 * APART)
        self.format.chosen.connect(self._use_format)
        self.copy = button("Copy", saving.copy_figure, help="To the clipboard, as an image")
        self.copy.setIcon(icon("copy"))
        self.save = button("Save…", saving.save_figure, "primary")
        left = (self.names, self.add, self.more, self.style_button)
        right = (self.copy, self.format, self.save)
        self.setLayout(row(*left, None, *right, margin=APART, spacing=APART))

    def refresh(self) -> None:
        kept = self._figures.kept
        self.names.offer_names(kept.names)
        self.names.put(kept.current.name)
        self._delete.setEnabled(len(kept.specs) > 1)

    def allow_saving(self, is_allowed: bool) -> None:
        self.copy.setEnabled(is_allowed)
        self.save.setEnabled(is_allowed)

    def _use_format(self, extension: str) -> None:
        self._saving.figure_extension = extension

    def _add(self) -> None:
        charts = self._saving.state.selection.charts_on_screen
        self._figures.change(self._figures.kept.with_new(charts))

    def _reset(self) -> None:
        figure = self._figures.kept.current
        self._saving.state.change_figure(replace(figure, edits=(), style=Style()))

    def _ask_name(self) -> None:
        figures = self._figures
        ask_name(
            self,
            "Rename the figure",
            figures.kept.current.name,
            "Rename",
            lambda text: figures.change(figures.kept.renamed(text)),
        )
