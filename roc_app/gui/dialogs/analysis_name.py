"""Asking for a name: that of the current analysis, of a figure or of a style."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State

LONGEST_NAME = 80


def ask_name(
    parent: QWidget, title: str, name: str, action: str, use: Callable[[str], object]
) -> None:
    field = QLineEdit(name, maxLength=LONGEST_NAME)
    Dialog(parent, title).lay_out(
        form(("Name", field)), action=action, apply=lambda: use(field.text())
    )
    field.selectAll()
    field.setFocus()


def ask_analysis_name(parent: QWidget, state: State) -> None:
    def rename(text: str) -> None:
        state.edit(lambda project: project.with_analysis_named(text))

    if state.project is not None:
        ask_name(parent, "Rename the analysis", state.project.analysis.name, "Rename", rename)
