"""Above the figure: which figure it is, and the ways to save it."""

from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QPushButton

from roc_app.gui.dialogs.analysis_name import LONGEST_NAME
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.saving import FIGURE_KINDS, Saving
from roc_app.gui.widgets import APART, Choice, button, named, row


class Bar(QFrame):
    def __init__(self, saving: Saving) -> None:
        super().__init__()
        self.setObjectName("tools")
        self._saving = saving
        self._figures = figures = saving.state.figures
        self.names = Choice("Figure", characters=12)
        self.names.chosen.connect(lambda name: figures.change(figures.kept.switched_to(name)))
        menu = QMenu(self)
        menu.addAction(
            "New figure",
            lambda: figures.change(figures.kept.with_new(saving.state.selection.charts_on_screen)),
        )
        menu.addAction("Duplicate", lambda: figures.change(figures.kept.with_duplicate()))
        menu.addAction("Rename…", self._ask_name)
        self._delete = menu.addAction(
            "Delete", lambda: figures.change(figures.kept.without_current())
        )
        self.more = named(QPushButton("Figures"), "Add, duplicate, rename or delete a figure")
        self.more.setMenu(menu)
        self.format = Choice("File format", FIGURE_KINDS, 17)
        self.format.chosen.connect(self._use_format)
        self.copy = button("Copy", saving.copy_figure, help="To the clipboard, as an image")
        self.save = button("Save…", saving.save_figure, "primary")
        saving_parts = (self.format, self.copy, self.save)
        self.setLayout(row(self.names, self.more, None, *saving_parts, margin=APART, spacing=APART))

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

    def _ask_name(self) -> None:
        figures = self._figures
        field = QLineEdit(figures.kept.current.name, maxLength=LONGEST_NAME)
        Dialog(self, "Rename the figure").lay_out(
            form(("Name", field)),
            action="Rename",
            apply=lambda: figures.change(figures.kept.renamed(field.text())),
        )
        field.selectAll()
        field.setFocus()
