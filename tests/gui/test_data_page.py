"""The Data page's table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QTableView

from roc_app.core.spec import Holdout, Score, SecondFile, Spec
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.gui.state.pages import MainPage
from roc_app.gui.theme import colours, surface
from tests.support import write

STUDY = """id,ill,level,age,site,seen,notes
P1,yes,5,40,north,2024-01-02,
P2,no,1,12,south,2024-01-03,
P3,,4,50,north,2024-01-04,
P4,no,NA,60,east,2024-01-05,
P5,yes,2,70,,2024-01-06,
P6,no,3,30,south,2024-01-07,
Total,,15,262,,,
"""
SPEC = Spec(outcome="ill", scores=(Score("level"),))
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def study(app, tmp_path):
    app.open(write(tmp_path, STUDY), SPEC)
    app.press("Data")
    return app


def add_steps(app, *steps):
    app.state.edit(lambda project: project.with_steps([*project.steps, *steps]))
    app.settle()


def listed(app, *headings):
    """Each row's number, with its cells under these headings."""
    cells = app.data_view.cells
    return [
        (
            cells.headerData(position, Qt.Orientation.Vertical),
            *(cells.index(position, cells.headings.index(name)).data() for name in headings),
        )
        for position in range(cells.rowCount())
    ]


def heading(app, name):
    view = app.data_view
    section = view.cells.headings.index(name)
    view.scrollTo(view.cells.index(0, section))
    app.settle()
    role = Qt.ItemDataRole.AccessibleTextRole
    return view.cells.headerData(section, Qt.Orientation.Horizontal, role)


def from_column_menu(app, name, text):
    view = app.data_view
    view.scrollTo(view.cells.index(0, view.cells.headings.index(name)))
    app.click_heading(view, view.cells.headings.index(name))
    app.pick_from_menu(text)


def test_a_tidy_file_opens_on_curves_and_builds_no_data_page(pad):
    assert pad.space.charts.isVisible()
    assert not pad.window.findChildren(QTableView, "data")
    pad.act("Data")
    assert pad.data_view.isVisible()
    assert pad.space.data.isVisible()
    assert not pad.space.charts.isVisible()
    pad.press("Curves")
    assert pad.space.charts.isVisible()


def test_rows_left_out_stay_in_place_with_their_cells_and_reasons(study):
    add_steps(study, Where("age >= 18"), Derive("twice", "2 * level"), Rename("age", "years"))
    assert listed(study, "Why left out", "id", "years", "twice") == [
        ("2", "", "P1", "40", "10"),
        ("3", "not meeting years ≥ 18", "P2", "12", ""),
        ("4", "no outcome in “ill”", "P3", "50", "8"),
        ("5", "marked as missing in “level”", "P4", "60", ""),
        ("6", "", "P5", "70", "4"),
        ("7", "", "P6", "30", "6"),
        ("8", "a summary row (total)", "Total", "262", ""),
    ]
    study.press("Used  3")
    assert listed(study, "id") == [("2", "P1"), ("6", "P5"), ("7", "P6")]
    study.press("Left out  4")
    assert listed(study, "id") == [("3", "P2"), ("4", "P3"), ("5", "P4"), ("8", "Total")]
    study.press("All  7")
    assert len(listed(study)) == 7


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_rows_left_out_are_painted_grey_and_columns_in_use_are_tinted(study, theme):
    study.window.set_theme(theme)
    study.settle()
    view = study.data_view
    picture = view.viewport().grab().toImage()
    places = (view.visualRect(view.cells.index(position, 1)) for position in range(7))
    painted = [picture.pixelColor(place.right() - 3, place.center().y()) for place in places]
    paper = QColor(colours().paper)
    grey = QColor(surface("left_out"))
    assert painted == [paper, paper, grey, grey, paper, paper, grey]
    header = view.header.grab().toImage()
    tops = [header.pixelColor(view.columnViewportPosition(section) + 2, 2) for section in range(5)]
    assert [top == QColor(surface("tint")) for top in tops] == [False, False, True, True, False]


def test_headings_give_kind_missing_count_and_role(study):
    study.choose(study.space.data.group, "site")
    assert [heading(study, name) for name in study.state.project.table.names] == [
        "id · id · none missing · unused",
        "ill · words, 2 levels · 1 missing · outcome",
        "level · number · 1 missing · score",
        "age · number · none missing · unused",
        "site · words, 3 levels · 1 missing · subgroups",
        "seen · date · none missing · unused",
        "notes · empty · 6 missing · unused",
    ]


def test_a_heading_s_menu_gives_roles_and_steps(study):
    from_column_menu(study, "age", "Use as score")
    assert [score.column for score in study.state.spec.scores] == ["level", "age"]
    # The reasons are those of the selected score, which is now age.
    assert listed(study, "Why left out")[3] == ("5", "")
    from_column_menu(study, "age", "Rename…")
    study.type(study.dialog.name, "years")
    assert "years" in study.data_view.cells.headings
    from_column_menu(study, "site", "Use as outcome")
    assert "Which level of “site” is positive?" in study.texts()


def test_sorting_goes_by_value_and_copying_follows_it(study):
    from_column_menu(study, "level", "Sort from the highest")
    ids = [name for _, name in listed(study, "id")]
    assert ids == ["P1", "P3", "P6", "P5", "P2", "P4", "Total"]
    study.type(study.space.data_page.table.search, "LEV")
    study.click_cell(study.data_view, 1)
    study.key(study.data_view, Qt.Key.Key_C, CONTROL)
    pasted = QApplication.clipboard().text().splitlines()
    assert pasted == ["Row\tWhy left out\tlevel", "4\tno outcome in “ill”\t4"]


def test_the_row_menu_is_about_the_rows_that_are_seen(study):
    add_steps(study, Where("age >= 18"))
    view = study.data_view
    place = view.visualRect(view.cells.index(4, 1)).center()
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(reason, place, QPoint()))
    assert view.selected_table_rows().tolist() == [3]
    study.pick_from_menu("Copy")
    assert "\tP5\t" in QApplication.clipboard().text()


def test_stacked_columns_are_listed_in_their_new_order(app, tmp_path):
    app.open(write(tmp_path, "A,B\n4,1\n5,2\n6,\n"))
    add_steps(app, Stack(("A",), ("B",)), Where("Value != 5"))
    app.press("1 left out")
    assert listed(app, "Group", "Value") == [("3", "A", "5")]
    app.press("All")
    assert [value for _, value in listed(app, "Value")] == ["4", "6", "1", "2", "5"]


def test_validation_rows_count_as_used(app, tmp_path):
    text = "y,s,part\n1,5,a\n0,1,a\n0,,a\n1,4,b\n0,2,b\n1,,b\n"
    spec = Spec(outcome="y", scores=(Score("s"),), validation=Holdout("part", "b"))
    app.open(write(tmp_path, text), spec)
    app.press("1 left out")
    assert listed(app, "part") == [("4", "a"), ("7", "b")]


def test_the_rows_left_out_of_a_validation_file(app, tmp_path):
    second = SecondFile(str(write(tmp_path, "ill,level\nyes,4\nno,\nno,2\n", "second.csv")))
    app.open(write(tmp_path, STUDY), Spec(outcome="ill", scores=SPEC.scores, validation=second))
    app.press("1 left out")
    assert listed(app, "Why left out") == [("3", "empty cell in “level”")]
    app.choose(app.space.data_page.table.file, 0)
    assert [number for (number,) in listed(app)] == ["4", "5", "8"]


def test_variable_labels_show_and_are_searched(app, tmp_path):
    names = [f"v{number}" for number in range(14)]
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 14)), columns=names)
    frame["v3"] = [0, 1] * 10
    labels = {"v3": "Died in <b>hospital</b>", "v9": "Serum lactate"}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", column_labels=labels)
    app.open(tmp_path / "a.sav", Spec(outcome="v0"))
    app.type(app.space.data_page.table.search, "lactate serum")
    assert heading(app, "v9") == "v9 · Serum lactate · number · none missing · unused"
    assert "1 of 14 columns" in app.texts()
    outcome = app.space.data.outcome.column
    outcome.lineEdit().selectAll()
    app.keys(outcome, "hospital")
    popup = outcome.completer().popup()
    app.key(popup, Qt.Key.Key_Down)
    app.key(popup, Qt.Key.Key_Return)
    assert outcome.currentText() == "v3 – Died in <b>hospital</b>"
    assert app.state.spec.outcome == "v3"
    scores = app.space.data.scores
    app.type(scores.search, "LACT")
    assert scores.view.cells.text(0, 0) == "v9 – Serum lactate"
    app.tick_score("v9")
    assert app.state.pages.current is MainPage.CURVES


def test_only_the_columns_on_screen_are_described(app, tmp_path):
    head = ",".join(f"g{number}" for number in range(3000))
    rows = "".join(",".join([f"{row}.5"] * 3000) + "\n" for row in (3, 1, 2))
    app.open(write(tmp_path, f"{head}\n{rows}"))
    cells = app.data_view.cells
    assert cells.heading(0).facts.kind == "number"
    assert cells.heading(2999).facts is None
    assert heading(app, "g2999") == "g2999 · number · none missing · unused"


def test_cancel_never_leaves_an_earlier_table_on_show(pad):
    pad.act("Data")
    # By then the page has asked for the new table's rows.
    pad.state.calculator.finished.connect(pad.state.tasks.cancel_all)
    pad.state.edit(lambda project: project.with_steps([Where("age >= 60")]))
    pad.settle()
    fates = pad.data_view.cells.listing.fates
    assert fates.table is pad.state.project.table
    assert fates.used == pad.state.analysis.markers[0].used < len(pad.state.project.data.as_read)


def test_a_worked_out_number_is_shortened_but_for_its_tooltip_and_its_copy(app, tmp_path):
    stored = "0.12345678901234566"
    text = f"ill,level,stored\nyes,1,{stored}\nno,900000001,1\nyes,3,2\nno,2,3\n"
    app.open(write(tmp_path, text), SPEC)
    app.press("Data")
    add_steps(app, Derive("third", "level / 3"), Derive("copy", "stored"))
    assert listed(app, "third", "stored", "copy")[:3] == [
        ("2", "0.3333333", stored, stored),
        ("3", "300000000", "1", "1"),
        ("4", "1", "2", "2"),
    ]
    view = app.data_view
    cell = view.cells.index(0, view.cells.headings.index("third"))
    assert repr(1 / 3) in cell.data(Qt.ItemDataRole.ToolTipRole)
    view.selectRow(0)
    app.key(view, Qt.Key.Key_C, CONTROL)
    assert repr(1 / 3) in QApplication.clipboard().text()


def test_words_are_put_in_order_only_for_a_score(study):
    study.state.change(replace(SPEC, weight="site"))
    study.settle()
    assert "needs a count of people" in study.space.data_page.banner.accessibleDescription()
    assert study.space.data_page.banner.first_way.text() == "Go back to the last result"


def test_listing_the_rows_left_out_brings_their_reasons_into_sight(study):
    add_steps(study, Derive("twice", "level * 2"))
    view = study.data_view
    assert view.columnViewportPosition(0) < 0
    study.press("Left out")
    assert view.cells.headings[0] == "Why left out"
    assert view.columnViewportPosition(0) == 0
