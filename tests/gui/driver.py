"""Drives the real window with real mouse and key events."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from roc_app.gui.state.pages import MainPage

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, window):
        self.window, self.state = window, window.state

    def wait_until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            QApplication.processEvents()
            # Unlike QTest.qWait, this lets the workers have the GIL.
            time.sleep(0.002)

    def settle(self):
        """Until nothing has been running for three turns of the event loop."""
        idle_turns = 0
        while idle_turns < 3:
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            idle_turns = 0 if self.state.is_busy else idle_turns + 1
            self.wait_until(lambda: not self.state.is_busy)

    def open(self, source, spec=None):
        self.state.open(source, spec)
        self.settle()

    @property
    def space(self):
        return self.window.workspace

    @property
    def inspector(self):
        return self.space.inspector

    @property
    def data_view(self):
        return self.space.data_page.table.view

    @property
    def figure_page(self):
        return self.space.page(MainPage.FIGURE)

    @property
    def cutoff(self):
        return self.state.analysis.cutoffs[self.state.active]

    @property
    def dialog(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def texts(self, widget=None):
        labels = (widget or self.window).findChildren(QLabel)
        text = "\n".join(label.text() for label in labels if label.isVisible())
        return text.replace("\u200b", "").replace("\xa0", " ")

    def measure_in_table(self, key):
        """The inspector's figure for the 2x2 table, whether or not another one leads."""
        line = self.inspector.measures.lines[key]
        return line.seen.text() or line.value.text()

    def click(self, widget, at=None):
        assert widget.isVisible()
        assert widget.isEnabled()
        if at is None and (widget.inherits("QCheckBox") or widget.inherits("QRadioButton")):
            at = widget.rect().center()
            at.setX(6)
        QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        self.settle()

    def press(self, text, within=None):
        """Clicks the one visible button that starts with this text. An icon goes by its name."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        (found,) = [
            b
            for b in buttons
            if b.isVisible() and (b.text().replace("&", "") or b.accessibleName()).startswith(text)
        ]
        self.click(found)

    def act(self, name):
        action = self.window.menus.actions[name]
        assert action.isEnabled(), name
        action.trigger()
        self.settle()

    def save_project(self, columns="Every column", action="Save project"):
        """For a save that asks which columns to keep."""
        self.act(action)
        self.press(columns, self.dialog)
        self.press("Save", self.dialog)

    def choose(self, choice, value):
        """Through the drop-down's own list."""
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.values.index(value), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, field, text):
        field.selectAll()
        QTest.keyClicks(field, text)
        self.key(field, Qt.Key.Key_Return)

    def keys(self, widget, text):
        QTest.keyClicks(widget, text)
        self.settle()

    def pick_from_menu(self, text):
        """Clicks an entry of the menu that is open."""
        menu = QApplication.activePopupWidget()
        (action,) = [action for action in menu.actions() if action.text() == text]
        self.click(menu, menu.actionGeometry(action).center())

    def key(self, widget, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(widget, key, modifier)
        self.settle()

    def show_page(self, page):
        self.state.pages.choose(page)
        self.settle()

    def tab(self, tabs, key):
        self.state.pages.choose(MainPage.CURVES)
        index = [page.key for page in tabs.pages].index(key)
        assert tabs.isTabVisible(index), key
        tabs.setCurrentIndex(index)
        self.settle()
        return tabs.built[key]

    def table(self, key):
        """A tab under the charts, or else a section of the Results page."""
        if key in [page.key for page in self.space.tables.pages]:
            return self.tab(self.space.tables, key)
        self.show_page(MainPage.RESULTS)
        page = self.space.results_page
        self.click_cell(page.contents, page.contents.row(page.contents.item_of[key]))
        return page.sections[key]

    def printed(self, key):
        """The words and numbers in the tables of a section of the Results page."""
        lines, before = [], self.state.pages.current
        for table in self.table(key).tables:
            lines += [table.title, *map(" | ".join, [table.headings, *table.texts]), *table.notes]
        self.show_page(before)
        return "\n".join(lines)

    def plot(self, key, page="roc"):
        return self.tab(self.space.charts, page).views[key].plot

    def chart_menu(self, plot):
        """Opens it by a right click, and gives its entries by their plain text."""
        at = plot.mapTo(self.window, plot.rect().center())
        # Qt opens the menu of the widget that the pointer last entered.
        for place in (at + QPoint(1, 1), at):
            QTest.mouseMove(self.window.windowHandle(), place)
        QTest.mouseClick(self.window.windowHandle(), Qt.MouseButton.RightButton, pos=at)
        actions = QApplication.activePopupWidget().actions()
        return {action.text().replace("&", "").split("\t")[0]: action for action in actions}

    def use_chart_menu(self, plot, entry):
        self.pick_from_menu(self.chart_menu(plot)[entry].text())

    def click_plot(self, plot, x, y):
        self.click(plot.viewport(), plot.to_widget(x, y).toPoint())

    def drag(self, plot, *points, modifier=Qt.KeyboardModifier.NoModifier):
        places = [plot.to_widget(*point).toPoint() for point in points]
        QTest.mousePress(plot.viewport(), LEFT, modifier, places[0])
        for place in places[1:]:
            # pyqtgraph drops moves that come faster than 100 a second.
            time.sleep(0.012)
            QTest.mouseMove(plot.viewport(), place)
        QTest.mouseRelease(plot.viewport(), LEFT, modifier, places[-1])
        self.settle()

    def click_cell(self, view, position, column=0, *, tick=False):
        index = view.model().index(position, column)
        view.scrollTo(index)
        at = view.visualRect(index).center()
        if tick:
            at.setX(view.visualRect(index).left() + 9)
        self.click(view.viewport(), at)

    def click_heading(self, view, column):
        header = view.horizontalHeader()
        at = header.rect().center()
        at.setX(header.sectionViewportPosition(column) + header.sectionSize(column) // 2)
        self.click(header.viewport(), at)

    def open_notices(self):
        """Gives the list that opens."""
        self.click(self.space.data.notices.line)
        return QApplication.activePopupWidget()

    def read_notices(self):
        if not self.space.data.notices.line.isVisible():
            return ""
        opened = self.open_notices()
        texts = self.texts(opened)
        self.key(opened, Qt.Key.Key_Escape)
        return texts

    def tick_score(self, name):
        scores = self.space.data.scores
        self.click_cell(scores.view, scores.names.index(name), tick=True)
