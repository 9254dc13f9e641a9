"""The window follows View > Terms everywhere, and writes its numbers by one convention."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QTableView,
    QTextEdit,
    QWidget,
)

from roc_app.core.cache import Job
from roc_app.core.examples import EXAMPLES
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.state.pages import MainPage
from roc_app.stats.terms import CLINICAL, MACHINE_LEARNING
from tests.gui.screen import each_tab, read_section
from tests.outputs import cases
from tests.outputs.reading import Table
from tests.outputs.sweeping import CLINICAL_TERMS, OUR_OWN_WORDS, assert_one_convention, found

IN_ML = "Machine learning (recall, precision)"
IN_CLINICAL = "Clinical (sensitivity, PPV)"
STUDY = (
    f"{cases.CLINIC} --score risk --score scan --group site --rule-per-group --costs 5 "
    "--rule sensitivity=0.8 --at-specificity 0.9 --replicates 100 --columns all"
)
ROWS_READ = 12


def on_show(within):
    """Every text, tooltip and accessible name of what is visible, and of every menu."""
    blocks = []
    for action in within.findChildren(QAction):
        blocks += [action.text().replace("&", ""), action.toolTip()]
    for widget in (within, *within.findChildren(QWidget)):
        if widget.isVisible():
            blocks += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
            blocks += [widget.windowTitle(), *_contents(widget)]
    return blocks


def _contents(widget):
    if isinstance(widget, QLabel | QAbstractButton):
        return [widget.text()]
    if isinstance(widget, QComboBox):
        return [widget.itemText(index) for index in range(widget.count())]
    if isinstance(widget, QTextEdit):
        return [widget.toPlainText()]
    if isinstance(widget, Plot) and (chart := widget.chart):
        labels = (getattr(layer, "label", None) for layer in chart.layers)
        return [chart.x.label, chart.y.label, *(label.text for label in labels if label)]
    if isinstance(widget, QTableView):
        return _table(widget.model())
    if isinstance(widget, QAbstractItemView) and widget.inherits("QListView"):
        return [widget.model().index(row, 0).data() for row in range(widget.model().rowCount())]
    return []


def _table(model):
    columns = range(model.columnCount())
    headings, tips = (
        [model.headerData(column, Qt.Orientation.Horizontal, role) or "" for column in columns]
        for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
    )
    rows = [
        [model.index(row, column).data() or "" for column in columns]
        for row in range(min(model.rowCount(), ROWS_READ))
    ]
    return [Table([list(map(str, headings)), *rows]), *tips]


def everywhere(app):
    blocks = []
    for name in ("Charts", "Tables"):
        for _ in each_tab(app, name):
            blocks += on_show(app.window)
    for key in app.space.outline.titles:
        blocks += read_section(app.table(key)) + on_show(app.table(key))
    for page in MainPage:
        app.show_page(page)
        blocks += on_show(app.window)
    app.show_page(MainPage.CURVES)
    plot = app.plot("roc")
    QTest.mouseMove(plot.viewport(), plot.to_widget(0.2, 0.65).toPoint())
    return blocks + on_show(app.window)


def test_the_whole_window_follows_and_nothing_is_worked_out_again(app, tmp_path, monkeypatch):
    cases.run("report", *STUDY.split(), "--out", tmp_path / "study.rocproj")
    app.open(tmp_path / "study.rocproj")
    app.press("More measures")
    app.press("About this cutoff")
    clinical = everywhere(app)
    monkeypatch.setattr(Job, "run", lambda job, _: pytest.fail(f"{job.function} ran again"))
    app.act(IN_ML)
    in_ml = on_show(app.window) + everywhere(app)
    assert len(found(CLINICAL_TERMS, clinical)) > 30
    assert found(CLINICAL_TERMS, in_ml) == []
    assert found(OUR_OWN_WORDS, clinical + in_ml) == []
    assert_one_convention(clinical + in_ml)
    app.act("Undo")
    assert found("recall at|TNR", on_show(app.window)) == []


def test_the_start_screen_and_the_open_calculators_follow(app):
    app.act("2x2 table")
    table = app.dialog
    table.form.put({"tp": ["44"], "fp": ["13"], "fn": ["7"], "tn": ["45"]})
    app.act("Sample size")
    plan = app.window.plan_calculator
    app.choose(plan.aim, "accuracy")
    app.act(IN_ML)
    assert found(CLINICAL_TERMS, on_show(app.window)) == []
    assert "recall was 86.3%" in table.worked.paragraph
    assert plan.aim.currentText() == "Recall and true negative rate"


def test_a_notice_follows(app, tmp_path):
    options = "--score age --rule ppv=0.99,confident --resampling never"
    cases.run("report", *f"{cases.CLINIC} {options}".split(), "--out", tmp_path / "age.rocproj")
    app.open(tmp_path / "age.rocproj")
    assert "99% PPV" in app.read_notices()
    app.act(IN_ML)
    assert "99% precision" in app.read_notices()


def test_new_files_get_the_last_terms_and_a_project_keeps_its_own(app, new_window, project):
    example = EXAMPLES[2]
    app.open(example.path, example.spec)
    app.act(IN_ML)
    assert app.state.is_unsaved
    app.save_project()
    later = new_window()
    later.open(example.path, example.spec)
    assert later.state.terms == MACHINE_LEARNING
    later.act(IN_CLINICAL)
    later.open(project)
    assert later.plot("roc").chart.x.label == "False positive rate"
    assert later.window.menus.actions[IN_ML].isChecked()
    later.open(example.path, example.spec)
    assert later.state.terms == CLINICAL
