"""Thousands of seeded actions at the real window. pytest-qt fails the test if any slot raises."""

import os
import random
import traceback
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QTableView,
    QTabWidget,
    QTreeWidget,
)

import roc_app
from roc_app.core.charts.description import Dots
from roc_app.core.examples import EXAMPLES
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.dialogs import files
from roc_app.gui.figure_page.drawer import Drawer
from roc_app.gui.figure_page.outlines import box_of
from roc_app.gui.figure_page.sheet import Sheet
from roc_app.gui.results.section import FeatureSection, Summary
from roc_app.gui.state.pages import MainPage
from roc_app.gui.widgets import Choice, Number
from roc_app.stats.evaluation import evaluate_clean
from tests.gui.driver import LEFT
from tests.support import PAD, write, write_book

# More seeds make a longer walk: ROC_APP_WALKS=40 pytest tests/gui/test_random_walk.py
SEEDS, STEPS = range(int(os.environ.get("ROC_APP_WALKS", 3))), 800
KEYS = [
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_Plus,
    Qt.Key.Key_0,
]
CUSTOM_MENU = Qt.ContextMenuPolicy.CustomContextMenu
TYPED = ["0.05", "3", "-1", "1e999", "abc", "", "0.02; 0.2", "<0.5", "999", "50%", "high"]
SHARES = {
    Plot: 5,
    Sheet: 5,
    QAbstractButton: 6,
    Choice: 3,
    QTableView: 4,
    QTabWidget: 5,
    Number: 1,
    QLineEdit: 1,
    QListWidget: 3,
    QTreeWidget: 2,
}


def sources(folder):
    small = pd.read_csv(PAD)[:400]
    rows = [
        ["status", "level", "grade"],
        *([i % 3, [i / 7, "<0.5", None][i % 5 // 2], "low"] for i in range(40)),
    ]
    return [
        (write(folder, small.to_csv(index=False), "pad.csv"), EXAMPLES[0].spec),
        (folder / "pad.csv", EXAMPLES[0].spec),
        *((example.path, example.spec) for example in EXAMPLES[1:]),
        (write(folder, "status;a\n1;inf\n0;1\n0;2,5\n", "tiny.csv"), None),
        (write_book(folder / "book.xlsx", {"A": rows, "B": rows[:9], "C": []}), None),
        (write(folder, "", "empty.csv"), None),
        (write_book(folder / "two.xlsx", {"A": [*rows[:12], [], ["More"], *rows[:12]]}), None),
        (folder / "out.rocproj", None),
    ]


class StrayWindows(QObject):
    """A widget that is shown before it has a parent flashes up as a window of its own."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def eventFilter(self, watched, event):
        if (
            event.type() == QEvent.Type.Show
            and watched.isWidgetType()
            and watched.parent() is None
            and not watched.inherits("QMainWindow")
            and not watched.inherits("QTipLabel")
            # A completer's list.
            and watched.windowType() != Qt.WindowType.Popup
        ):
            self.seen.append((type(watched).__name__, traceback.format_stack(limit=3)))
        return False


class Walker:
    def __init__(self, app, seed, folder):
        self.app, self.random, self.sources = app, random.Random(seed), sources(folder)
        self.most_analyses = 0
        self.checks = Counter()

    def pick(self):
        """One of the kinds of widget that are in sight, and then one of that kind."""
        window = self.app.window
        top = next(
            (dialog for dialog in reversed(window.findChildren(QDialog)) if dialog.isVisible()),
            window,
        )
        usable = {
            kind: [one for one in top.findChildren(kind) if one.isVisible() and one.isEnabled()]
            for kind in SHARES
        }
        kinds = [kind for kind in SHARES if usable[kind]]
        (kind,) = self.random.choices(kinds, [SHARES[kind] for kind in kinds])
        return self.random.choice(usable[kind])

    def point(self, widget):
        return QPoint(
            self.random.randint(0, widget.width()), self.random.randint(0, widget.height())
        )

    def place_on_figure(self, sheet):
        """Mostly on a legend or a label, which a blind click would seldom hit."""
        movable = [one for one in sheet.preview.regions if one.movable] if sheet.preview else []
        if not movable or self.random.random() < 0.4:
            return self.point(sheet)
        return sheet.to_widget.map(box_of(self.random.choice(movable)).center()).toPoint()

    def step(self):
        app, choose = self.app, self.random.choice
        in_dialog = any(dialog.isVisible() for dialog in app.window.findChildren(QDialog))
        move = self.random.choices(
            ["widget", "menu", "analyses", "page", "open", "cancel", "leave"],
            [80, 14, 4, 10, 2, 1, 12 if in_dialog else 0],
        )[0]
        if move == "leave":
            app.dialog.reject()
        elif move == "cancel":
            app.state.tasks.cancel_all()
        elif move == "open" and not in_dialog:
            app.state.open(*choose(self.sources))
        elif move == "page" and not in_dialog:
            app.window.menus.actions[choose(list(MainPage)).value].trigger()
        elif move == "analyses" and not in_dialog:
            verb = choose(["New", "Duplicate", "Duplicate", "Delete", "Next", "Previous"])
            app.window.menus.actions[f"{verb} analysis"].trigger()
        elif move == "menu" and not in_dialog:
            skipped = (
                "Quit",
                "About",
                "Dark",
                "Light",
                "Follow the system",
                *(example.title for example in EXAMPLES),
            )
            actions = [
                action for name, action in app.window.menus.actions.items() if name not in skipped
            ]
            choose([*actions, *[app.window.menus.actions["Undo"]] * 8]).trigger()
        else:
            self.use(self.pick())
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            choose(menu.actions()).trigger()
        while popup := QApplication.activePopupWidget():
            popup.close()

    def use(self, widget):
        random = self.random
        if isinstance(widget, Plot):
            QTest.mouseMove(widget.viewport(), self.point(widget))
            QTest.mousePress(widget.viewport(), LEFT, pos=self.point(widget))
            QTest.mouseMove(widget.viewport(), self.point(widget))
            QTest.mouseRelease(widget.viewport(), LEFT)
            QTest.keyClick(widget, random.choice(KEYS))
            if random.random() < 0.15:
                QTest.mouseDClick(widget.viewport(), LEFT, pos=self.point(widget))
            elif random.random() < 0.15:
                asked = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
                QApplication.sendEvent(widget, asked)
        elif isinstance(widget, Sheet):
            QTest.mousePress(widget, LEFT, pos=self.place_on_figure(widget))
            QTest.mouseMove(widget, self.point(widget))
            QTest.mouseRelease(widget, LEFT)
            QTest.keyClick(widget, random.choice(KEYS))
        elif isinstance(widget, QListWidget):
            QTest.mouseClick(widget.viewport(), LEFT, pos=self.point(widget.viewport()) / 2)
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, Choice) and widget.count():
            widget.setCurrentIndex(random.randrange(widget.count()))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QTableView):
            target = random.choice([widget, widget, widget.horizontalHeader()]).viewport()
            at = self.point(target)
            QTest.mouseClick(target, LEFT, pos=QPoint(random.choice([9, at.x()]), at.y() // 2))
            if random.random() < 0.2 and widget.contextMenuPolicy() == CUSTOM_MENU:
                widget.customContextMenuRequested.emit(at)
        elif isinstance(widget, QTabWidget):
            widget.setCurrentIndex(
                random.choice([i for i in range(widget.count()) if widget.isTabVisible(i)])
            )
        elif isinstance(widget, Number):
            widget.stepBy(random.choice([-30, -1, 1, 4]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, random.choice(TYPED))
            widget.editingFinished.emit()
        elif isinstance(widget, QTreeWidget) and widget.topLevelItemCount():
            item = widget.topLevelItem(random.randrange(widget.topLevelItemCount()))
            if item.childCount():
                item = item.child(random.randrange(item.childCount()))
            widget.setCurrentItem(item)
            if item.data(0, Qt.ItemDataRole.CheckStateRole) is not None:
                QTest.keyClick(widget, Qt.Key.Key_Space)

    def check_results_page(self):
        """The tables in sight are those of the present choices."""
        page, findings = self.app.space.results_page, self.app.state.scene().whole
        for section in page.sections.values():
            in_sight = section.isVisible() and page.sheet.is_in_sight(section)
            if in_sight and isinstance(section, FeatureSection):
                expected = findings.tables_on_tab(section.tab)
                assert [one.texts for one in section.of_all.tables] == [e.texts for e in expected]
                self.checks[MainPage.RESULTS] += 1
            elif in_sight and isinstance(section, Summary):
                expected = findings.leading_tables()
                assert [one.texts for one in section.leading.tables] == [e.texts for e in expected]
                self.checks[MainPage.RESULTS] += 1

    def check_figure_page(self):
        """The picture is the one that the present choices give when it is drawn afresh."""
        app = self.app
        page = app.figure_page
        if page.problem.isVisible():
            return
        shown = page.sheet.image
        fresh = Drawer(app.state, page)
        fresh.drawn.connect(page.sheet.show_preview)
        fresh.draw(page.sheet.pixels)
        app.settle()
        fresh.deleteLater()
        assert page.sheet.image is not shown
        assert page.sheet.image == shown
        self.checks[MainPage.FIGURE] += 1

    def check_data_page(self):
        state = self.app.state
        page = self.app.space.data_page
        self.checks[MainPage.DATA] += 1
        assert not self.app.space.charts.isVisible()
        assert page.banner.isVisible() == bool(state.problem or state.opening.asking)
        if page.table.isVisible():
            fates = page.table.view.cells.listing.fates
            assert fates.table in (state.project.table, state.project.second_table)
            # The curve is of one modality, or of one set of data, and the page is of all rows.
            if state.is_current and not (state.spec.validation or state.spec.design.modality):
                marker = state.analysis.markers[state.active]
                # A table of counts may be analyzed with a row for each person.
                if counted := marker.cohort.table.expanded_from:
                    assert len(counted) == len(fates.table)
                else:
                    assert fates.used == marker.used

    def check_views(self):
        """Returns whether there was a result to check."""
        app, state = self.app, self.app.state
        app.settle()
        chooser = app.space.data.analyses.choice
        assert chooser.values == state.project.analysis_names
        assert chooser.value == state.project.analysis.name
        self.most_analyses = max(self.most_analyses, len(chooser.values))
        page = state.pages.current
        if page is MainPage.DATA:
            self.check_data_page()
        elif page is MainPage.RESULTS and state.is_current:
            self.check_results_page()
        elif page is MainPage.FIGURE and state.is_current:
            self.check_figure_page()
        if not state.pages.is_available(MainPage.CURVES):
            return False
        app.act("Curves")
        had_result = self.check_curves_page()
        if self.random.random() < 0.5:
            app.act(page.value)
        return had_result

    def check_curves_page(self):
        app, state = self.app, self.app.state
        assert app.space.charts.isVisible()
        if not state.is_current:
            return False
        assert state.shown_project().has_same_choices(state.project)
        table = state.analysis.table
        assert (table.origin, table.options) == (state.project.table.origin, state.project.reading)
        assert state.analysis.spec == state.spec
        analysis = state.scene().analysis
        marker, choice = analysis.markers[state.active], state.spec.cutoff_for(state.active)
        is_by_rule = analysis.cutoffs[state.active].optimum is not None
        cohort, lower = marker.cohort, state.spec.scores[state.active].lower
        if cohort.design.independent:
            options = {"weights": cohort.design.weights, **vars(state.spec.settings)}
            core = roc_app.evaluate(cohort.positive, marker.values, lower=lower, **options)
        else:
            settings = state.spec.settings
            core = evaluate_clean(cohort.positive, marker.values, cohort.design, lower, settings)
        expected = core.cutoff(choice if is_by_rule else analysis.cutoffs[state.active].value)
        shown = [
            float(cell.text().split()[-1].replace(",", ""))
            for cell in app.inspector.table.cells.values()
        ]
        cells = [expected.tp, expected.fp, expected.fn, expected.tn]
        assert shown == pytest.approx(cells, abs=0.5 if core.curve.is_weighted else 0, rel=0)
        # A locked cutoff does not follow the row that is selected for copying.
        if app.space.tables.key == "table" and not state.is_locked:
            table = app.space.tables.built["table"]
            assert table.order.rows(np.array([table.view.currentIndex().row()])) == expected.row
        if "roc" in app.space.charts.board.shown:
            dot = [
                layer
                for layer in app.plot("roc").marks
                if isinstance(layer, Dots) and not layer.hollow
            ][-1]
            assert (dot.x[0], dot.y[0]) == (
                expected.fp / core.negatives,
                expected.tp / core.positives,
            )
        return True


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_raises_leaks_or_disagrees(app, seed, tmp_path, monkeypatch):
    walker, strays, checked = Walker(app, seed, tmp_path), StrayWindows(), 0
    monkeypatch.setattr(files, "ask_open", lambda *_: walker.random.choice(walker.sources)[0])
    monkeypatch.setattr(
        files,
        "ask_save",
        lambda *arguments: tmp_path / f"out{walker.random.choice(list(arguments[3]))}",
    )
    QApplication.instance().installEventFilter(strays)
    try:
        app.open(*walker.sources[0])
        for step in range(STEPS):
            walker.step()
            QApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if step % 8 == 0:
                checked += walker.check_views()
                if app.state.problem and walker.random.random() < 0.5:
                    app.state.go_back()
    finally:
        QApplication.instance().removeEventFilter(strays)
    assert strays.seen == []
    assert walker.most_analyses > 1
    assert set(walker.checks) == {MainPage.DATA, MainPage.RESULTS, MainPage.FIGURE}
    assert checked > STEPS / 8 / 3
    # The window closes with work under way, though it would wait for a save.
    app.settle()
    app.state.open(PAD, EXAMPLES[0].spec)
    app.window.close_without_asking()
    assert not app.state.tasks.running
