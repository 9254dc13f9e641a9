"""Questions in the window: the banner, its answers, and the page that is on show."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import Score, Spec
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename
from roc_app.core.study_design import StudyDesign
from roc_app.gui.state.pages import MainPage
from tests.support import PAD, write

TWO_SCORES = "colour,a,b\nred,5.5,1.5\nred,2.5,2.5\nblue,1.5,3.5\nblue,3.5,4.5\nblue,0.5,2.7\n"


def auc(app):
    assert app.state.is_current, app.state.problem
    return app.state.analysis.markers[0].result.auc.value


def banner(app):
    return app.texts(app.space.data_page.banner)


def filtered_book(path):
    """Its hidden row is the only one that spoils the AUC. The first sheet hides none."""
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Filtered")):
        for row in [["status", "level"], [1, 5], [1, 4], [0, 9], [0, 1], [0, 2]]:
            sheet.append(row)
    book["Filtered"].row_dimensions[4].hidden = True
    book.save(path.with_name("both.xlsx"))
    book.remove(book.worksheets[0])
    book.save(path)
    return path


def test_questions_show_the_new_data_and_lead_on_to_curves(pad, tmp_path):
    pad.open(write(tmp_path, TWO_SCORES))
    assert "Which level of “colour” is positive?" in banner(pad)
    assert pad.data_view.cells.headings == ["colour", "a", "b"]
    assert not pad.space.charts.isVisible()
    assert not pad.window.menus.actions["Curves"].isEnabled()
    pad.press("red")
    assert banner(pad) == "Which column is the score?"
    pad.press("a", pad.space.data_page.banner)
    assert pad.space.charts.isVisible()
    assert auc(pad) == 5 / 6


def press_enter_on(app, question):
    assert question in banner(app)
    app.key(app.window.focusWidget(), Qt.Key.Key_Return)


def test_enter_alone_reads_the_endings_of_the_follow_up_example_rightly(app):
    (example,) = [one for one in EXAMPLES if one.spec.design.time]
    app.open(example.path, Spec(outcome="status", design=StudyDesign(time="years", horizons=(3,))))
    press_enter_on(app, "is the event?")
    press_enter_on(app, "means censored?")
    press_enter_on(app, "What does “death” in “status” mean?")
    spec = app.state.spec
    assert (spec.positive, spec.negative) == (("relapse",), ("censored",))
    assert spec.design.competing == ("death",)
    assert auc(app) == pytest.approx(0.738, abs=0.0005)


def test_enter_alone_reads_the_reader_example_rightly(app):
    (example,) = [one for one in EXAMPLES if one.spec.design.reader]
    app.open(example.path)
    press_enter_on(app, "who truly has the condition?")
    press_enter_on(app, "“case”")
    assert app.state.is_current
    assert (app.state.spec.score_columns, app.state.spec.design) == (
        ["rating"],
        example.spec.design,
    )


def test_the_data_page_stays_where_the_user_chose_it(app, tmp_path):
    app.open(write(tmp_path, TWO_SCORES), Spec(scores=(Score("a"),)))
    app.press("Data")
    app.press("red")
    assert (app.data_view.isVisible(), banner(app), auc(app)) == (True, "", 5 / 6)
    app.open(PAD, Spec(outcome="PAD"))
    assert app.state.pages.current is MainPage.CURVES


def test_an_answer_with_a_step_and_a_score_is_one_undo(app, tmp_path):
    rows = ["1,1,0.91", "0,0,0.88", "1,1,0.66", "0,1,0.55", "1,0,0.66", "1,1,0.8", "0,0,0.95"]
    rows += ["0,0,0.59", "1,1,0.73", "0,0,0.78", "0,1,0.62", "1,1,0.97"]
    text = "\n".join(["ill,prediction_label,prediction_score", *rows])
    app.open(write(tmp_path, text), Spec(outcome="ill"))
    asked = banner(app)
    app.press("The confidence")
    assert (len(app.state.project.steps), auc(app)) == (1, pytest.approx(33 / 36))
    app.act("Undo")
    assert (app.state.project.steps, banner(app)) == ((), asked)
    assert not app.window.menus.actions["Undo"].isEnabled()


def test_later_answers_are_in_a_menu(app, tmp_path):
    rows = "".join(f"grade {number % 7},{number * 1.5 % 11}\n" for number in range(21))
    app.open(write(tmp_path, f"grade,score\n{rows}"), Spec(outcome="grade"))
    app.press("3 more")
    app.pick_from_menu("grade 6, against the rest")
    assert app.state.analysis.cohort.positive_name == "grade 6"


def test_a_question_while_reading_keeps_the_open_work(pad, tmp_path):
    pad.type(pad.inspector.field, "0.1")
    book = filtered_book(tmp_path / "a.xlsx")
    pad.open(book)
    assert "1 hidden row" in banner(pad)
    raw = pad.space.data_page.raw
    assert raw.isVisible()
    assert [raw.cells.text(row, 1) for row in range(4)] == ["level", "5", "4", "9"]
    assert not pad.space.data.isVisible()
    pad.press("Go back to “pad_synthetic.csv”")
    assert (pad.space.charts.isVisible(), pad.cutoff.value) == (True, 0.1)
    pad.open(book)
    pad.press("Only the visible rows")
    assert (pad.space.charts.isVisible(), auc(pad)) == (True, 1)
    pad.press("1 left out")
    assert pad.data_view.cells.text(0, 2) == "9"


def test_a_question_about_the_first_file_can_be_cancelled(app, tmp_path):
    app.open(filtered_book(tmp_path / "a.xlsx"))
    app.press("Cancel")
    assert app.window.start.isVisible()


def test_a_question_about_another_sheet_shows_that_sheet(app, tmp_path):
    filtered_book(tmp_path / "a.xlsx")
    app.open(tmp_path / "both.xlsx")
    app.choose(app.space.data.sheet, "Filtered")
    assert app.space.data_page.raw.isVisible()
    assert app.space.data.sheet.value == "Filtered"
    app.press("Only the visible rows")
    assert auc(app) == 1


def test_a_broken_step_shows_the_table_as_far_as_it_got(app, tmp_path):
    app.open(write(tmp_path, "status,a,age\n1,5,30\n0,1,40\n0,2,10\n"), Spec(scores=(Score("a"),)))
    steps = [Derive("twice", "2 * a"), Where("age > 18")]
    app.state.edit(lambda project: project.with_steps(steps))
    app.settle()
    write(tmp_path, "status,a\n1,7\n0,1\n0,2\n")
    app.press("Reload")
    assert banner(app).startswith("Step 2 does not work.")
    assert "“age”" in banner(app)
    cells = app.data_view.cells
    assert (cells.headings, cells.text(0, 2)) == (["status", "a", "twice"], "14")
    assert app.state.project.steps == tuple(steps)
    app.space.data_page.steps.list.setCurrentRow(1)
    app.press("Remove")
    assert (app.state.spec.scores, auc(app)) == ((Score("a"),), 1)


def test_what_was_assumed_shows_for_as_long_as_it_holds(app, tmp_path):
    app.open(write(tmp_path, "status,risk,site\n1,0.5,a\n0,0.1,b\n0,0.2,c\n1,0.7,d\n"))
    assumed = app.space.data.rows.assumed
    whole = (
        "Assumed: “status” is the outcome; “1” is positive; “risk” is the score, with higher "
        "meaning positive."
    )
    assert assumed.text() == whole
    app.state.change(app.state.spec.with_settings(level=0.9))
    app.press("Reload")
    assert assumed.text() == whole
    app.click_cell(app.space.data.scores.view, 0, 1)
    assert assumed.text() == "Assumed: “status” is the outcome; “1” is positive."
    app.choose(app.space.data.outcome.column, "site")
    assert not assumed.isVisible()
    app.act("Undo")
    app.act("Undo")
    assert assumed.text() == whole
    app.state.edit(lambda project: project.with_steps([Rename("status", "ill")]))
    app.settle()
    assert assumed.text() == whole.replace("status", "ill")


@pytest.mark.parametrize(
    ("role", "column"), [("outcome", "age"), ("outcome", "egfr"), ("group", "age")]
)
def test_a_number_offers_to_be_split(pad, role, column):
    panel = pad.space.data
    pad.choose(panel.outcome.column if role == "outcome" else panel.group, column)
    assert f"“{column}” is a number with many values" in banner(pad)
    pad.press(f"Split “{column}”")
    assert pad.dialog.place.column == column


def test_scores_that_lack_different_rows_can_be_judged_on_the_same(app, tmp_path):
    text = "y,a,b,c\n1,5,5,1\n1,1,,\n0,2,1,4\n0,3,2,2\n1,6,7,3\n"
    app.open(write(tmp_path, text), Spec(outcome="y", scores=(Score("b"), Score("c"))))
    complete = app.space.data.complete
    assert not complete.isVisible()
    app.tick_score("a")
    app.click(complete)
    assert [marker.used for marker in app.state.analysis.markers] == [4, 4, 4]
    app.click(complete)
    assert [marker.used for marker in app.state.analysis.markers] == [4, 4, 5]


def test_an_offer_about_earlier_choices_changes_nothing(app, tmp_path):
    rows = "".join(f"{row % 2},{-(row % 2) - row / 99},{row % 2 + row / 99}\n" for row in range(30))
    spec = Spec(outcome="y", scores=(Score("low"), Score("high")))
    app.open(write(tmp_path, f"y,low,high\n{rows}"), spec)
    buttons = app.open_notices().findChildren(QPushButton)
    switch = next(button for button in buttons if "lower" in button.text().lower())
    # Before the notice about “low” is gone, “high” has taken its place in the list.
    app.state.use_score("low", False)
    switch.click()
    app.settle()
    assert app.state.spec.scores == (Score("high"),)
