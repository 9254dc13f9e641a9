"""Choosing the tables to save."""

from PySide6.QtWidgets import QCheckBox, QWidget

from roc_app.core.screening import SCREENED
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.saving import Saving
from roc_app.gui.widgets import APART, Text, column
from roc_app.output.export import table_choices, tables_of_scores


def ask_tables(parent: QWidget, saving: Saving) -> None:
    dialog = Dialog(parent, "Save tables")
    boxes = {key: QCheckBox(text) for key, text in table_choices(FEATURES).items()}
    # The user's own rows leave the machine only by choice.
    for key in tables_of_scores(FEATURES):
        boxes[key].setChecked(True)
    boxes["ranking"].setChecked(saving.state.spec.get(SCREENED))

    def apply() -> bool:
        wanted = [key for key, box in boxes.items() if box.isChecked()]
        if not wanted:
            raise InputError("Tick at least one table.")
        return saving.save_tables(wanted, dialog)

    note = (
        "A workbook holds them all, with the prediction as a live formula beside your rows. A CSV "
        "file holds one."
    )
    ticks = column(*boxes.values(), spacing=APART)
    question = Text("Which tables should the file hold?")
    dialog.lay_out(question, ticks, Text(note, muted=True), action="Save…", apply=apply)
