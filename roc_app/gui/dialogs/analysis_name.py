"""Renaming the current analysis."""

from PySide6.QtWidgets import QLineEdit, QWidget

from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State

LONGEST_NAME = 80


def ask_analysis_name(parent: QWidget, state: State) -> None:
    if state.project is None:
        return
    field = QLineEdit(state.project.analysis.name, maxLength=LONGEST_NAME)
    Dialog(parent, "Rename the analysis").lay_out(
        form(("Name", field)),
        action="Rename",
        apply=lambda: state.edit(lambda project: project.with_analysis_named(field.text())),
    )
    field.selectAll()
    field.setFocus()
