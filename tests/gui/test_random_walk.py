"""Thousands of seeded actions at the real window. pytest-qt fails the test if any slot raises."""

import os
import random
import traceback

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLineEdit,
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
        self.data_page_checks = 0

    def pick(self, kind):
        window = self.app.window
        top = next(
            (dialog for dialog in reversed(window.findChildren(QDialog)) if dialog.isVisible()),
            window,
        )
        found = [
            widget for widget in top.findChildren(kind) if widget.isVisible() and widget.isEnabled()
        ]
        return self.random.choice(found) if found else None

    def point(self, widget):
        return QPoint(
            self.random.randint(0, widget.width()), self.random.randint(0, widget.height())
        )

    def step(self):
        app, choose = self.app, self.random.choice
        in_dialog = any(dialog.isVisible() for dialog in app.window.findChildren(QDialog))
        move = self.random.choices(
            ["widget", "menu", "analyses", "page", "open", "cancel", "leave"],
            [80, 14, 4, 4, 2, 1, 12 if in_dialog else 0],
        )[0]
        if move == "leave":
            app.dialog.reject()
        elif move == "cancel":
            app.state.tasks.cancel_all()
        elif move == "open" and not in_dialog:
            app.state.open(*choose(self.sources))
        elif move == "page" and not in_dialog:
            app.window.menus.actions[choose(["Data", "Data", "Curves"])].trigger()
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
            kinds = [
                Plot,
                QAbstractButton,
                Choice,
                QTableView,
                QTabWidget,
                Number,
                QLineEdit,
                QTreeWidget,
            ]
            self.use(self.pick(self.random.choices(kinds, [5, 6, 3, 4, 5, 1, 1, 2])[0]))
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            choose(menu.actions()).trigger()
        for menu in app.window.findChildren(QMenu):
            menu.close()

    def use(self, widget):
        random = self.random
        if isinstance(widget, Plot):
            QTest.mouseMove(widget.viewport(), self.point(widget))
            QTest.mousePress(widget.viewport(), LEFT, pos=self.point(widget))
            QTest.mouseMove(widget.viewport(), self.point(widget))
            QTest.mouseRelease(widget.viewport(), LEFT)
            QTest.keyClick(widget, random.choice(KEYS))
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
            widget.topLevelItem(random.randrange(widget.topLevelItemCount())).setCheckState(
                0, Qt.CheckState.Checked
            )

    def check_data_page(self):
        state = self.app.state
        page = self.app.space.data_page
        self.data_page_checks += 1
        assert not self.app.space.charts.isVisible()
        assert page.banner.isVisible() == bool(state.problem or state.opening.asking)
        if page.table.isVisible():
            fates = page.table.view.cells.listing.fates
            assert fates.table in (state.project.table, state.project.second_table)
            # The curve is of one modality, or of one set of data, and the page is of all rows.
            if state.is_current and not (state.spec.validation or state.spec.design.modality):
                assert fates.used == state.analysis.markers[state.active].used

    def check_views(self):
        """Returns whether there was a result to check."""
        app, state = self.app, self.app.state
        app.settle()
        chooser = app.space.data.analyses.choice
        assert chooser.values == state.project.analysis_names
        assert chooser.value == state.project.analysis.name
        self.most_analyses = max(self.most_analyses, len(chooser.values))
        if state.pages.current is MainPage.DATA:
            self.check_data_page()
            if not state.pages.is_available(MainPage.CURVES):
                return False
            app.act("Curves")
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
        if app.space.tables.key == "table":
            table = app.space.tables.built["table"]
            assert table.order.rows(np.array([table.view.currentIndex().row()])) == expected.row
        if app.space.charts.key == "roc":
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
    assert walker.data_page_checks > 0
    assert checked > STEPS / 8 / 3
    # The window closes with work under way, though it would wait for a save.
    app.settle()
    app.state.open(PAD, EXAMPLES[0].spec)
    app.window.close_without_asking()
    assert not app.state.tasks.running
