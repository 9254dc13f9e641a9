"""Answers stay on show and can be taken back, and each question has its ways on."""

import pytest
from PySide6.QtCore import Qt

from roc_app.core.spec import Score, Spec
from roc_app.core.steps.formulas.steps import Where
from roc_app.core.steps.naming.row_noun import RowNoun
from tests.gui.steps import Steps
from tests.gui.test_questions import auc, banner, filtered_book
from tests.support import write

CT = ["21.5", "24.1", "33.2", "29.4", "35.5", "30.1", "Undetermined", "37.3"]
RUNS = "ill,age,crp,Ct\n" + "".join(
    f"{int(row < 4)},{40 + row * 7 % 11},{row * 5 % 8}.5,{cell}\n" for row, cell in enumerate(CT)
)


@pytest.fixture
def steps(app):
    return Steps(app)


def given(steps):
    return steps.app.texts(steps.panel.given).splitlines()[1:]


def test_an_answer_about_a_cell_is_listed_and_can_be_changed(app, steps, tmp_path):
    app.open(write(tmp_path, RUNS), Spec(outcome="ill", scores=(Score("Ct"),)))
    asked = banner(app)
    app.press("Below every number")
    assert (given(steps), auc(app)) == (["In “Ct”, “Undetermined” is below every number"], 5 / 16)
    app.press("Take back")
    assert (given(steps), banner(app)) == ([], asked)
    app.press("Above every number")
    assert (given(steps), auc(app)) == (["In “Ct”, “Undetermined” is above every number"], 1 / 16)
    assert app.state.project.reading.below == ()


def test_an_answer_about_the_file_can_be_changed(app, steps, tmp_path):
    app.open(filtered_book(tmp_path / "a.xlsx"))
    app.press("Only the visible rows")
    assert (given(steps), auc(app)) == (["Hidden rows are left out"], 1)
    app.press("Take back")
    app.press("All rows")
    assert (given(steps), auc(app)) == (["Hidden rows count"], 4 / 6)


def test_one_answer_is_taken_back_and_the_others_stay(pad, steps):
    columns = tuple(pad.state.project.table.names[:5])
    pad.state.edit(
        lambda project: project.with_reading(keep=("999",), limits_as="half", as_is=columns)
    )
    assert given(steps) == [
        "Formulas take a result such as <0.5 at half its limit",
        "“999” is a real value",
        "5 columns are taken as they are",
    ]
    pad.state.edit(steps.panel.given.answers[1].withdrawn_from)
    reading = pad.state.project.reading
    assert (reading.keep, reading.limits_as, reading.as_is) == ((), "half", columns)


def test_the_preview_keeps_codes_whole(pad):
    codes = ("CRP, serum=-99", "not done, lost", "a;b=9")
    pad.state.edit(lambda project: project.with_reading(missing=codes))
    pad.act("Preview")
    pad.press("Done", pad.dialog)
    assert pad.state.project.reading.missing == codes
    pad.act("Preview")
    pad.dialog.form.missing.insert("; 777, 888")
    pad.press("Done", pad.dialog)
    assert set(pad.state.project.reading.missing) == {*codes, "777", "888"}


def test_the_markers_tab_asks_with_buttons(app, tmp_path):
    app.open(write(tmp_path, RUNS), Spec(outcome="ill", scores=(Score("crp"),)))
    markers = app.table("markers")
    assert "Undetermined" in app.texts(app.window.question)
    assert "has stopped" in markers.note.text()
    app.press("Not now")
    app.press("Resume the calculations")
    app.press("Missing", app.window.question)
    assert sorted(markers.ranked.names) == ["Ct", "age", "crp"]
    assert not app.window.question.isVisible()


def test_ranking_goes_on_after_its_question(app, tmp_path):
    app.open(write(tmp_path, RUNS), Spec(outcome="ill"))
    app.press("Rank all the columns")
    app.press("Missing", app.window.question)
    assert (app.state.analysis.markers[0].name, auc(app)) == ("Ct", 1 / 12)


def test_the_score_question_leads_to_a_ratio_and_tab_ends_a_search(app, steps, tmp_path):
    app.open(write(tmp_path, RUNS), Spec(outcome="ill"))
    app.press("Work it out from columns")
    form = app.dialog.form
    for picker, typed in ((form.left, "cr"), (form.right, "ag")):
        steps.write(picker.lineEdit(), typed)
        app.key(picker, Qt.Key.Key_Tab)
    steps.ok()
    assert app.state.analysis.markers[0].name == "crp / age"


def test_the_outcome_question_leads_to_another_file(app, steps, answer, tmp_path):
    labels = answer(tmp_path / "labels.csv")
    labels.write_text("id,status\nd,0\nc,1\nb,0\na,1\n")
    app.open(write(tmp_path, "id,score\na,4.5\nb,3.5\nc,2.5\nd,1.5\n"))
    app.press("It is in another file")
    app.press("Choose a file", app.dialog)
    steps.ok()
    assert auc(app) == 3 / 4


def test_a_broken_step_is_edited_from_the_banner(pad):
    pad.state.edit(lambda project: project.with_steps([Where("years >= 45")]))
    pad.settle()
    pad.press("Edit step 1")
    assert pad.dialog.formula.text() == "years >= 45"


def test_menus_and_editors_use_the_word_for_a_row(pad, steps):
    pad.state.edit(lambda project: project.with_steps([RowNoun("eye", "eyes")]))
    pad.settle()
    assert [action.text() for action in steps.panel.row_actions([0])] == ["Exclude this eye…"]
    assert "The other eyes are left out" in pad.texts(steps.add("Keep only some eyes"))
