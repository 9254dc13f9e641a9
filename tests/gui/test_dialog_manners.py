"""What every dialog has in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QPushButton

from roc_app.gui.dialogs.word_order import WordOrder
from roc_app.gui.steps import catalogue

FROM_MENUS = (
    "Preview",
    "Save tables",
    "Rename analysis",
    "Combine columns in a model",
    "Lock and validate",
    "Costs and benefits",
    "Intervals and resampling",
    "2x2 table",
    "Sample size",
    "Manual",
)


def check_and_escape(app):
    dialog = app.dialog
    title = dialog.windowTitle()
    (box,) = dialog.findChildren(QDialogButtonBox)
    (primary,) = dialog.findChildren(QPushButton, "primary")
    assert primary in box.buttons(), title
    assert dialog.width() <= 1366, title
    assert dialog.height() <= 700, title
    for label in dialog.findChildren(QLabel):
        if label.isVisible():
            assert label.height() >= label.heightForWidth(label.width()), label.text()
    app.key(dialog.focusWidget() or dialog, Qt.Key.Key_Escape)
    assert not [one for one in app.window.findChildren(QDialog) if one.isVisible()], title


def test_each_dialog_has_one_primary_button_fits_and_closes_on_escape(pad):
    for name in FROM_MENUS:
        pad.act(name)
        check_and_escape(pad)


def test_so_does_each_step_editor(pad):
    pad.act("Data")
    groups = [entry.menu() for entry in pad.space.data_page.steps.add.menu().actions()]
    entries = [entry for group in groups if group for entry in group.actions()]
    assert len(entries) == sum(map(len, catalogue.ADD_MENU.values()))
    for entry in entries:
        entry.trigger()
        pad.settle()
        check_and_escape(pad)


def test_enter_in_a_field_presses_the_primary_button(pad):
    pad.act("Rename analysis")
    pad.type(pad.dialog.focusWidget(), "Second look")
    assert pad.state.project.analysis.name == "Second look"


def test_the_padded_rows_of_a_list_do_not_overlap(app):
    words = WordOrder(app.window, app.state, "grade", ["low", "high"]).words
    app.settle()
    first, second = (words.visualItemRect(words.item(line)) for line in (0, 1))
    assert first.bottom() < second.top()
