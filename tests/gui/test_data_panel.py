import threading

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from roc_app.core.cohort import NEGATIVE, POSITIVE
from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import Score, Spec
from roc_app.stats.rules import Goal
from tests.support import PAD, write, write_book


def auc(app):
    assert app.state.is_current, app.state.problem
    return app.state.analysis.markers[app.state.active].result.auc.value


def test_three_levels_are_assigned_one_by_one(app, tmp_path):
    app.open(write(tmp_path, "status,level\nill,5\nill,2\nwell,1\nwell,3\nQC,9\n"))
    assert "Which level of “status” is positive?" in app.texts()
    sides = {level.name: choice for level, choice in app.space.data.outcome.sides.items()}
    app.choose(sides["ill"], POSITIVE)
    assert "is negative?" in app.texts()
    app.choose(sides["well"], NEGATIVE)
    assert auc(app) == 0.75
    app.press("1 left out")
    cells = app.space.data_page.table.view.cells
    shown = [cells.text(0, column) for column in range(3)]
    assert shown == ["outcome level left out in “status”", "QC", "9"]


def test_another_sheet_keeps_the_choices(app, tmp_path):
    head = ["status", "level"]
    sheets = {"First": [head, [1, 5], [0, 1], [0, 2]], "Second": [head, [1, 2], [0, 1], [0, 3]]}
    app.open(write_book(tmp_path / "a.xlsx", sheets))
    app.click_cell(app.space.data.scores.view, 0, 1)
    assert auc(app) == 0
    app.choose(app.space.data.sheet, "Second")
    assert (auc(app), app.cutoff.operator) == (0.5, "<=")
    app.act("Undo")
    assert auc(app) == 0


def test_reload_keeps_the_choices_that_fit(app, tmp_path):
    path = write(tmp_path, "status,a,b\n1,5,1\n0,1,2\n0,2,3\n")
    app.open(path)
    for name in "ab":
        app.tick_score(name)
    write(tmp_path, "b,status\n9,1\n2,0\n3,0\n")
    app.press("Reload")
    assert ([score.column for score in app.state.spec.scores], auc(app)) == (["b"], 1)


def test_a_doubtful_decimal_mark_is_one_click(app, tmp_path):
    app.open(write(tmp_path, "status;level\n1;1,234\n0;950\n0;5\n"))
    app.press("Decimal comma")
    assert auc(app) == 0
    app.act("Undo")
    app.press("Decimal point")
    assert auc(app) == 1


def test_the_preview_shows_and_overrides_the_reading(app, tmp_path):
    app.open(write(tmp_path, "A title\nstatus,level\n1,5\n1,77\n0,1\n0,6\n"))
    app.press("Preview")
    preview = app.dialog
    assert "Header in row 2" in preview.about.text()
    assert [preview.view.cells.text(1, column) for column in range(3)] == ["4", "1", "77"]
    preview.form.missing.setText("77")
    app.press("Done", preview)
    assert auc(app) == 0.5


def test_a_file_that_failed_can_be_read_another_way(app, tmp_path):
    app.open(write(tmp_path, "status,level\n1,5,north\n0,1,south\n0,2,south\n"))
    app.press("Choose how to read it")
    (form,) = [child for child in app.dialog.children() if hasattr(child, "separator")]
    form.header.setValue(0)
    app.press("Try again", app.dialog)
    assert len(app.state.project.table.columns) == 3


def test_cases_and_controls_in_two_columns(app, tmp_path):
    app.open(write(tmp_path, "Untreated,Treated\n1.5,4.5\n3.5,2.5\n0.5,\n2,7\n"))
    app.press("My groups are in separate columns")
    editor = app.dialog
    for ticks, name in ((editor.cases, "Treated"), (editor.controls, "Untreated")):
        (item,) = ticks.list.findItems(name, Qt.MatchFlag.MatchExactly)
        item.setCheckState(Qt.CheckState.Checked)
    app.settle()
    app.press("OK", editor)
    assert auc(app) == 11 / 12
    assert "Treated when Value" in app.texts()


def test_words_are_put_in_order(pad):
    pad.tick_score("smoking")
    pad.press("Put the words in order")
    pad.press("Move down", pad.dialog)
    pad.press("Use this order", pad.dialog)
    assert pad.state.spec.scores[1].order == ("former", "never", "current")
    assert pad.inspector.field.text() == "current"


def test_counts_are_offered(app):
    app.open(EXAMPLES[2].path)
    app.press("Use it as counts")
    assert round(auc(app), 3) == 0.893


def test_many_columns_are_searched_and_ranked(app):
    app.open(EXAMPLES[1].path)
    app.press("Rank all the columns")
    view = app.space.tables.built["markers"].view
    assert [view.cells.text(0, column) for column in (0, 4)] == ["worst perimeter", "0.975"]
    app.click_heading(view, 0)
    app.click_cell(view, 0, tick=True)
    assert app.inspector.score.values == ["worst perimeter", "area error"]
    scores = app.space.data.scores
    app.type(scores.search, "MEAN CON")
    assert scores.names == ["mean concavity", "mean concave points"]
    scores.view.setCurrentIndex(scores.view.cells.index(0, 0))
    app.key(scores.view, Qt.Key.Key_Space)
    assert app.inspector.score.value == "mean concavity"


def test_loading_is_off_the_gui_thread_and_can_be_cancelled(pad):
    release, threads = threading.Event(), []

    def slow(progress):
        threads.append(threading.current_thread())
        release.wait(30)
        progress(0.5)
        threads.append("went on")

    pad.state.opening.open_with(PAD, slow, None)
    pad.wait_until(pad.window.activity.cancel.isVisible)
    assert "Reading pad_synthetic.csv" in pad.texts()
    pad.click(pad.window.activity.cancel)
    release.set()
    assert pad.cutoff.value == 0.0699
    pad.window.close_without_asking()
    (worker,) = threads
    assert worker is not threading.main_thread()


def test_a_pick_from_the_ranking_is_on_record(app, answer, tmp_path):
    app.open(EXAMPLES[1].path)
    app.press("Rank all the columns")
    assert "picked from a ranking" not in app.texts()
    view = app.space.tables.built["markers"].view
    app.click_cell(view, 1, tick=True)
    app.click_cell(view, 0, 4)
    assert app.inspector.score.value == "worst perimeter"
    app.act("Copy text for a paper")
    assert "picked after ranking" in QApplication.clipboard().text()
    answer(tmp_path / "a.xlsx")
    app.act("Save tables")
    app.press("Save…", app.dialog)
    ranking = pd.read_excel(tmp_path / "a.xlsx", "Markers by AUC", engine="openpyxl")
    assert (len(ranking), ranking.Marker[0]) == (30, "worst perimeter")
    assert ranking.AUC[0] == auc(app)


def test_the_scores_stay_in_sight_among_long_names_and_notices(app, tmp_path):
    long = "Final adjudicated diagnosis at thirty days by two independent cardiologists " * 2
    rows = "".join(f"{i % 2},{i if i > 1 else 'haemolysed'},{-i}\n" for i in range(12))
    app.window.resize(1100, 500)
    app.open(
        write(tmp_path, f"y,{long},b\n{rows}"),
        Spec(outcome="y", scores=(Score(long.strip()), Score("b"))),
    )
    scores = app.space.data.scores
    assert scores.rect().contains(scores.view.geometry())
    assert scores.view.height() >= 4 * scores.view.rowHeight(0)


def test_one_click_says_which_of_two_levels_is_positive(app, tmp_path):
    app.open(write(tmp_path, "status,level\nred,5\nred,2\nblue,1\nblue,3\n"))
    app.press("red")
    assert auc(app) == 0.75


def test_a_pick_by_hand_ends_the_notice_of_an_unmet_target(pad):
    pad.state.cutoffs.choose_rule(Goal("ppv", 0.99))
    pad.settle()
    assert "Target not met" in pad.read_notices()
    pad.click_plot(pad.plot("roc"), 0.2, 0.53)
    assert "Target not met" not in pad.texts() + pad.read_notices()
