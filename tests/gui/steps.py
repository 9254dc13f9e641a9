"""Drives the steps panel and its editors."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roc_app.gui.state.pages import MainPage
from tests.gui.driver import LEFT


class Steps:
    def __init__(self, app):
        self.app = app

    @property
    def panel(self):
        self.app.state.pages.choose(MainPage.DATA)
        self.app.settle()
        return self.app.space.data_page.steps

    @property
    def saved(self):
        return self.app.state.project.steps

    @property
    def cards(self):
        return [(sentence, effect.text) for sentence, effect in self.panel.list.cards]

    def add(self, text):
        """Clicks through the Add menu to the entry that starts with this text."""
        menu = self.panel.add.menu()
        # The button itself would open its menu in an event loop of its own.
        menu.popup(self.panel.add.mapToGlobal(self.panel.add.rect().bottomLeft()))
        for group in menu.actions():
            entries = group.menu().actions() if group.menu() else []
            for entry in entries:
                if entry.text().startswith(text):
                    self._click_entry(menu, group)
                    self.app.wait_until(group.menu().isVisible)
                    self._click_entry(group.menu(), entry)
                    return self.app.dialog
        raise AssertionError(text)

    def _click_entry(self, menu, action):
        self.app.click(menu, menu.actionGeometry(action).center())

    def on_column(self, column, text):
        (action,) = [a for a in self.panel.column_actions(column) if a.text().startswith(text)]
        return self.run(action)

    def run(self, action):
        assert action.isEnabled()
        action.trigger()
        self.app.settle()
        return self.app.dialog

    def select(self, position):
        view = self.panel.list
        at = view.visualItemRect(view.item(position)).center()
        self.app.click(view.viewport(), at)
        return at

    def edit(self, position):
        at = self.select(position)
        QTest.mouseDClick(self.panel.list.viewport(), LEFT, pos=at)
        self.app.settle()
        return self.app.dialog

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        window, view = self.app.window, self.panel.list
        self.app.wait_until(lambda: window.activateWindow() or window.isActiveWindow())
        view.setFocus()
        assert view.hasFocus()
        self.app.key(view, key, modifier)

    def write(self, field, text):
        """Without Enter, which would press OK."""
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        self.app.settle()

    def pick(self, picker, column):
        picker.showPopup()
        view = picker.view()
        view.setCurrentIndex(picker.model().index(picker.values.index(column)))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.app.settle()
        assert picker.value == column

    def search(self, picker, text):
        """Takes the first match."""
        picker.setFocus()
        self.app.settle()
        self.write(picker.lineEdit(), text)
        popup = picker.completer().popup()
        self.app.click(popup.viewport(), popup.visualRect(popup.model().index(0, 0)).center())

    def tick(self, ticks, text):
        (item,) = ticks.list.findItems(text, Qt.MatchFlag.MatchExactly)
        ticks.list.scrollToItem(item)
        at = ticks.list.visualItemRect(item).center()
        at.setX(9)
        self.app.click(ticks.list.viewport(), at)

    def ok(self):
        editor = self.app.dialog
        assert editor.primary.isEnabled(), self.app.texts(editor)
        self.app.click(editor.primary)
        assert QApplication.activeModalWidget() is None
