"""Choosing a report's format, and the sections that it has in full."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from roc_app.core.report_sections import EVERY_SECTION, is_chosen, sections_of
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.saving import REPORT_KINDS, Saving
from roc_app.gui.widgets import APART, Choice, Text, button

COLUMNS = 2


def ask_report(parent: QWidget, saving: Saving) -> None:
    state, dialog = saving.state, Dialog(parent, "Save report")
    scene = state.scene()
    assert scene is not None
    kept = state.shown_project().analysis.report_sections
    kind = Choice("Format", REPORT_KINDS)
    kind.put(saving.report_extension)
    boxes, ticks = {}, QGridLayout()
    ticks.setSpacing(APART)
    for position, section in enumerate(sections_of(scene.whole)):
        boxes[section.key] = box = QCheckBox(section.title)
        box.setChecked(is_chosen(section, kept))
        ticks.addWidget(box, *divmod(position, COLUMNS))

    def tick_all_or_none() -> None:
        lacks_one = not all(box.isChecked() for box in boxes.values())
        for box in boxes.values():
            box.setChecked(lacks_one)

    def apply() -> bool:
        ticked = tuple(key for key, box in boxes.items() if box.isChecked())
        state.change_report_sections((EVERY_SECTION,) if len(ticked) == len(boxes) else ticked)
        saving.report_extension = kind.value
        return saving.save_report(dialog)

    about = Text(
        "The report has the main table and figure, Methods and Results, and what a reviewer needs "
        "to judge them. Tick any section to add all of its tables and figures."
    )
    others = (button("Tick all or none", tick_all_or_none),)
    dialog.lay_out(form(("Format", kind)), about, ticks, action="Save…", apply=apply, others=others)
