"""Each step editor, and the list of steps, with real events."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLineEdit

from roc_app.core.column_roles import Role
from roc_app.core.spec import Score, Spec
from roc_app.core.steps import STEPS
from roc_app.core.steps.editing.conditions import Comparison
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun
from roc_app.core.steps.reshaping.fill_down import FillDown
from roc_app.core.steps.reshaping.one_row_per import OneRowPer
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.core.steps.reshaping.widen import Widen
from roc_app.data.options import ReadOptions
from roc_app.data.words import ROW
from roc_app.features.subgroups import GROUP
from roc_app.gui.steps import catalogue
from tests.gui.steps import Steps
from tests.gui.test_step_journeys import areas, auc, patients, predictions

SPEC = Spec(outcome="Diagnosis", scores=(Score("CSF glucose"),))


@pytest.fixture
def open_frame(app, tmp_path):
    def open_it(frame, spec=SPEC):
        frame.to_csv(tmp_path / "study.csv", index=False)
        app.open(tmp_path / "study.csv", spec)
        return Steps(app)

    return open_it


@pytest.fixture
def steps(open_frame):
    return open_frame(patients())


def give(app, *steps):
    app.state.edit(lambda project: project.with_steps(steps))
    app.settle()


def test_every_kind_of_step_has_an_editor():
    assert set(catalogue.EDITORS) == set(STEPS)


def test_every_editor_names_its_controls_and_cancels_without_a_trace(app, steps):
    assert "No steps yet" in app.texts(steps.panel)
    for entries in catalogue.ADD_MENU.values():
        for entry in entries:
            editor = steps.add(entry.text_for(ROW))
            for kind in (QLineEdit, QComboBox, QAbstractItemView):
                for control in editor.findChildren(kind):
                    if control.isVisible() and not isinstance(control.parent(), QComboBox):
                        assert control.accessibleName() or control.inherits("QHeaderView")
            app.key(editor, Qt.Key.Key_Escape)
    assert steps.saved == ()
    assert not app.state.document.history.past


def test_a_filter_of_several_lines_opens_again_as_those_lines(app, steps):
    frame = patients()
    editor = steps.on_column("Sex", "Keep only")
    steps.tick(editor.conditions.lines[0].words, "F")
    app.click(editor.conditions.add)
    assert not editor.primary.isEnabled()
    second = editor.conditions.lines[1]
    steps.pick(second.column, "Age")
    app.choose(second.comparison, Comparison.MISSING)
    app.choose(editor.conditions.joiner, "or")
    assert editor.formula.text() == 'Sex = "F" or missing(Age)'
    steps.ok()
    assert len(app.state.project.table) == ((frame["Sex"] == "F") | frame["Age"].isna()).sum()

    conditions = steps.edit(0).conditions
    assert conditions.joiner.value == "or"
    assert conditions.lines[0].words.ticked == ["F"]
    app.click(conditions.lines[0].remove)
    steps.ok()
    assert steps.saved == (Where("missing(Age)"),)


def test_a_typed_formula_fills_the_form_or_stays_a_formula(app, steps):
    editor = steps.add("Keep only")
    steps.write(editor.formula, "Age<65")
    assert editor.conditions.lines[0].comparison.value is Comparison.BELOW
    steps.write(editor.formula, "Age <")
    assert "is missing" in editor.error.text()
    assert not editor.primary.isEnabled()
    app.type(editor.formula, "Age * 12 > 216")
    assert steps.saved == (Where("Age * 12 > 216"),)
    editor = steps.edit(0)
    assert editor.form is None
    assert editor.formula.text() == "Age * 12 > 216"
    editor.reject()


@pytest.mark.parametrize(
    ("typed", "problem"), [("1,000", "two ways"), ("18 y", "not a number"), ("500", "No row")]
)
def test_a_value_that_cannot_be_used_is_refused_in_place(app, steps, typed, problem):
    editor = steps.on_column("Age", "Keep only")
    limit = editor.conditions.lines[0].limit
    app.type(limit, typed)
    assert problem in editor.error.text()
    assert not editor.primary.isEnabled()
    assert steps.saved == ()
    app.type(limit, "17,5")
    assert steps.saved == (Where("Age >= 17.5"),)


def test_an_edited_step_is_tried_on_the_table_before_it(app, steps):
    give(app, Where("Age >= 18"), Where("Age >= 60"))
    editor = steps.edit(0)
    assert "of 200 rows" in editor.summary.text()
    editor.reject()


@pytest.mark.parametrize(
    "formula",
    [
        "Age / [CSF glucose]",
        "Age - [CSF glucose]",
        "log10(Age)",
        "bands(Age, 18, 65)",
        "Age >= 65",
        'Age > 65 and Sex != "F"',
    ],
)
def test_each_form_recognises_its_formula_and_writes_it_again(app, steps, formula):
    give(app, Derive("New", formula))
    editor = steps.edit(0)
    editor.formula.clear()
    assert editor.form is not None
    app.choose(editor.kind, editor.kind.value)
    assert editor.formula.text() == formula
    assert editor.name.text() == "New"
    assert not editor.use.isChecked()
    editor.reject()


def test_renaming_a_derived_column_keeps_its_uses(app, steps):
    steps.on_column("Age", "Take the log")
    steps.ok()
    give(app, *steps.saved, Where("[ln Age] > 2"))
    before = areas(app)["ln Age"]
    app.type(steps.edit(0).name, "Log age")
    assert steps.saved[1] == Where("[Log age] > 2")
    assert areas(app)["Log age"] == before


def test_a_split_becomes_the_outcome_in_one_step_of_undo(app, steps):
    frame = patients().dropna()
    before = app.state.spec
    steps.panel.offer_split("Age", "outcome")
    app.settle()
    assert app.dialog.role.value is Role.OUTCOME
    app.type(app.dialog.form.lines[0].limit, "65")
    assert (app.state.spec.outcome, app.state.spec.positive) == ("Age ≥ 65", ("Yes",))
    expected = auc(frame["CSF glucose"], frame["Age"] >= 65)
    assert areas(app) == {"CSF glucose": pytest.approx(expected)}
    app.act("Undo")
    assert (steps.saved, app.state.spec) == ((), before)


def test_bands_become_the_subgroups(app, steps):
    steps.panel.offer_split("Age", "group")
    app.settle()
    editor = app.dialog
    steps.write(editor.form.edges[0], "65")
    steps.write(editor.form.edges[1], "40")
    assert editor.summary.text().startswith(f"“< 40” has {(patients()['Age'] < 40).sum()} rows")
    steps.ok()
    assert steps.saved == (Derive("Age band", "bands(Age, 40, 65)"),)
    assert app.state.spec.get(GROUP) == "Age band"
    assert app.state.problem is None


def test_selected_rows_are_excluded_by_id_only_where_it_identifies_them(app, open_frame):
    frame = patients()
    frame.loc[9, "Patient ID"] = "P9"
    steps = open_frame(frame)
    app.type(steps.run(*steps.panel.row_actions(np.array([0, 3]))).reason, "haemolysed")
    assert steps.saved == (Exclude("Patient ID", ("P1", "P4"), "haemolysed"),)
    steps.run(*steps.panel.row_actions([6]))
    steps.ok()
    assert (steps.saved[1].column, steps.saved[1].values) == (None, ("10",))
    assert len(app.state.project.table) == 197


def test_typed_ids_must_be_whole_and_known(app, open_frame):
    steps = open_frame(patients(count=3000))
    ids = steps.add("Exclude").ids
    assert "of 3,000" in ids.note.text()
    app.type(ids.search, "P2999, P30001")
    assert ids.ticked == []
    assert "“P30001”" in ids.note.text()
    app.type(ids.search, "P2999, p12")
    assert ids.ticked == ["P2999", "P12"]
    steps.ok()
    assert len(app.state.project.table) == 2998


def test_a_join_proposes_the_id_and_tells_what_matched(app, steps, answer, tmp_path):
    labs = pd.DataFrame({"Sample": 1, "patient id": [f"P{n}" for n in range(11, 206)]})
    labs["CRP"] = np.linspace(1, 99, len(labs)).round(2) % 50
    editor = steps.add("Add its columns")
    pd.concat([labs, labs[:1].assign(CRP=5.5)]).to_csv(answer(tmp_path / "bad.csv"), index=False)
    app.click(editor.browse)
    assert "more than one row for “P11”" in editor.error.text()
    labs.to_csv(answer(tmp_path / "labs.csv"), index=False)
    app.click(editor.browse)
    assert (editor.ids.value, editor.other_ids.value) == ("Patient ID", "patient id")
    assert editor.summary.text() == "Finds a match for 190 of 200 rows, and adds 2 columns"
    assert "5 rows of “labs.csv”" in editor.notices.text()
    steps.ok()
    assert app.state.project.table.column("CRP").cell(10) == "1.0"
    editor = steps.edit(0)
    assert editor.summary.text().startswith("Finds a match for 190")
    steps.ok()
    assert len(app.state.document.history.past) == 1


def test_another_sheet_is_appended(app, tmp_path):
    with pd.ExcelWriter(tmp_path / "sites.xlsx") as workbook:
        for seed, sheet in enumerate(("North", "South", "West")):
            patients(seed, 200 - 50 * seed).to_excel(workbook, sheet_name=sheet, index=False)
    app.state.open(tmp_path / "sites.xlsx", SPEC, ReadOptions(sheet="North"))
    app.settle()
    steps = Steps(app)
    editor = steps.add("Add its rows")
    assert editor.summary.text() == "Adds 150 rows, making 350"
    app.choose(editor.sheet, "West")
    steps.ok()
    assert len(app.state.project.table) == 300


def test_names_are_given_and_stay_text(app, steps):
    app.type(steps.on_column("CSF glucose", "Rename…").name, "<b>CSF</b> & co")
    app.type(steps.on_column("Age", "Give a unit").unit, "years")
    app.type(steps.on_column("Sex", "Rename or merge").names["F"], "Women")
    app.type(steps.add("Say what").one, "child")
    assert steps.saved == (
        Rename("CSF glucose", "<b>CSF</b> & co"),
        Unit("Age", "years"),
        RenameLevels("Sex", (("F", "Women"),)),
        RowNoun("child", "children"),
    )
    assert list(areas(app)) == ["<b>CSF</b> & co"]
    assert "&lt;b&gt;" in steps.panel.list.item(0).toolTip()
    assert steps.edit(2).names["F"].text() == "Women"
    steps.ok()


def test_the_layout_is_changed(app, open_frame):
    frame = pd.DataFrame({"id": ["a", None, "b", None], "ill": [5, 7, 6, 8], "well": [1, 3, 2, 9]})
    steps = open_frame(frame, Spec())
    assert steps.on_column("id", "Fill down").summary.text() == "Fills 2 empty cells"
    steps.ok()
    app.choose(steps.add("One row for each").how, "mean")
    steps.ok()
    assert steps.add("Swap").preview.cells.headings == ["Row", "id", "a", "b"]
    app.dialog.reject()
    editor = steps.add("Cases and controls")
    steps.tick(editor.cases, "ill")
    steps.tick(editor.controls, "well")
    steps.ok()
    assert steps.saved == (FillDown("id"), OneRowPer("id", "mean"), Stack(("ill",), ("well",)))
    assert app.state.project.table.column("Value").cells() == ["6", "7", "2", "5.5"]


def test_steps_are_moved_and_removed_by_keyboard_and_a_failure_is_marked(app, steps):
    derive = Derive("Months", "Age * 12")
    where = Where("Months > 216")
    give(app, derive, where, RowNoun("patient", "patients"))
    steps.select(1)
    steps.key(Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    assert steps.saved[:2] == (where, derive)
    effects = [effect for _, effect in steps.panel.list.cards]
    assert [effect.has_failed for effect in effects] == [True, False, False]
    assert "no column “Months”" in effects[0].text
    steps.key(Qt.Key.Key_Return)
    assert "no column “Months”" in app.dialog.error.text()
    app.key(app.dialog, Qt.Key.Key_Escape)
    steps.key(Qt.Key.Key_Delete)
    assert steps.cards[1] == (steps.saved[1].sentence, "200 patients, 7 columns")
    app.act("Undo")
    app.act("Undo")
    assert steps.saved[:2] == (derive, where)
    assert app.state.problem is None


def test_the_actions_suit_the_column(steps):
    def texts(column):
        return [action.text() for action in steps.panel.column_actions(column)]

    assert "Split into bands…" in texts("Age")
    assert "Split into bands…" not in texts("Sex")
    assert "Rename or merge levels…" in texts("Sex")
    assert "Fill down…" not in texts("Sex")


def test_a_question_about_a_column_is_answered_in_the_editor(app, open_frame):
    frame = patients()
    frame.loc[20:29, "Age"] = 999
    steps = open_frame(frame)
    editor = steps.on_column("Age", "Keep only")
    steps.write(editor.conditions.lines[0].limit, "18")
    assert "999" in editor.question.text.text()
    assert not editor.primary.isEnabled()
    app.click(editor.question.buttons.itemAt(0).widget())
    steps.ok()
    assert len(app.state.project.table) == frame["Age"].between(18, 120).sum()
    app.act("Undo")
    assert (steps.saved, app.state.project.reading.missing) == ((), ())


def test_a_question_about_the_second_file_is_answered_in_the_editor(app, steps, answer, tmp_path):
    with pd.ExcelWriter(answer(tmp_path / "more.xlsx"), engine="openpyxl") as workbook:
        patients(2, 50).to_excel(workbook, sheet_name="More", index=False)
        workbook.sheets["More"].row_dimensions[5].hidden = True
    editor = steps.add("Add its rows")
    app.click(editor.browse)
    app.press("Only the visible", editor)
    steps.ok()
    assert len(app.state.project.table) == 249


def test_enter_ends_a_search_for_a_column_and_does_not_press_ok(app, steps):
    editor = steps.on_column("Age", "Take the log")
    picker = editor.form.column
    steps.write(picker.lineEdit(), "blood")
    app.key(picker.completer().popup(), Qt.Key.Key_Return)
    assert (picker.value, editor.name.text()) == ("Blood glucose", "ln Blood glucose")
    steps.write(picker.lineEdit(), "no such column")
    app.key(picker, Qt.Key.Key_Return)
    assert steps.saved == ()
    editor.reject()


def test_editing_does_not_pass_old_row_numbers_for_those_of_a_changed_file(app, steps, tmp_path):
    give(app, Exclude(None, ("5",)))
    patients(seed=2).to_csv(tmp_path / "study.csv", index=False)
    app.state.opening.reload()
    app.settle()
    editor = steps.edit(0)
    assert "has changed" in editor.error.text()
    steps.tick(editor.ids, "5")
    steps.tick(editor.ids, "7")
    steps.ok()
    assert app.state.problem is None


def test_widening_proposes_nothing_for_a_table_that_is_not_long(steps):
    editor = steps.add("One column for each")
    assert (editor.ids.value, editor.names.value, editor.values.value) == (None, None, None)
    editor.reject()


def test_widening_proposes_lists_in_one_order_where_there_is_no_id(open_frame):
    frame = predictions().sort_values(["model", "case_id"]).drop(columns="case_id")
    steps = open_frame(frame, Spec())
    steps.add("One column for each")
    steps.ok()
    assert steps.saved == (Widen("model", "prediction"),)


def test_cancel_wins_over_an_ok_that_is_still_waiting_for_the_preview(app, steps):
    editor = steps.on_column("Age", "Keep only")
    editor.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    QTest.keyClicks(editor.conditions.lines[0].limit, "18\r")
    app.key(editor, Qt.Key.Key_Escape)
    assert steps.saved == ()


def test_a_step_that_leaves_no_row_is_refused(app, steps):
    editor = steps.add("Exclude")
    steps.pick(editor.column, "Sex")
    app.type(editor.ids.search, "F, M")
    assert "leaves no row" in editor.error.text()
    assert not editor.primary.isEnabled()
    editor.reject()
