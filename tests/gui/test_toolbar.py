"""The toolbar."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFrame, QToolBar, QToolButton

from roc_app.core.examples import EXAMPLES
from roc_app.gui.state.pages import MainPage


def tools(app):
    return [tool for tool in app.window.toolbar.findChildren(QToolButton) if tool.isVisible()]


def test_the_tools_come_with_the_data_and_the_pages_are_centred(app):
    assert not [bar for bar in app.window.findChildren(QToolBar) if bar.isVisible()]
    app.open(EXAMPLES[0].path, EXAMPLES[0].spec)
    pages = [page.value for page in MainPage]
    expected = ["Open", "Save", "Undo", "Redo", *pages, "Copy figure", "Export"]
    assert [tool.text() for tool in tools(app)] == expected
    segments = app.window.toolbar.findChild(QFrame, "pages")
    middle = segments.mapTo(app.window, segments.rect().center()).x()
    assert middle == pytest.approx(app.window.width() / 2, abs=3)


def test_the_tab_key_passes_through_the_tools_from_left_to_right(pad):
    enabled = [tool for tool in tools(pad) if tool.isEnabled()]
    enabled[0].setFocus()
    for following in enabled[1:]:
        pad.key(pad.window.focusWidget(), Qt.Key.Key_Tab)
        assert pad.window.focusWidget() is following


def test_export_opens_a_menu_whose_entries_work(pad):
    def pick():
        menu = QApplication.activePopupWidget()
        entry = menu.actionGeometry(pad.window.menus.actions["Copy as command"])
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=entry.center())

    # The menu blocks until it closes.
    QTimer.singleShot(0, pick)
    pad.press("Export", pad.window.toolbar)
    assert "roc-app" in QApplication.clipboard().text()
