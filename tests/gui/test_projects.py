"""Saving, reopening, reloading and recovering, in each order that could lose work."""

import shutil
import threading
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import pandas as pd
import pytest
import shiboken6
from PySide6.QtWidgets import QApplication, QDialog

from roc_app.cli import main
from roc_app.core.spec import Score, SecondFile, Spec
from roc_app.core.steps.formulas.steps import Where
from roc_app.core.steps.naming import RowNoun
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.reading import ReadingForm
from roc_app.gui.state import opening
from roc_app.storage.project import open_project
from tests.saving.projects import VERSION1, held_columns

SPEC = Spec(outcome="ill", positive=("yes",), scores=(Score("a"),))
ONLY_USED = "Only those in use"


@pytest.fixture
def work(app, data, project):
    app.open(data, SPEC)
    app.type(app.inspector.field, "5.5")
    return app


@pytest.fixture
def slow_reading(monkeypatch):
    """A Reload waits until this is set."""
    gate, read = threading.Event(), opening.read_for
    monkeypatch.setattr(opening, "read_for", lambda *given: gate.wait(30) and read(*given))
    yield gate
    gate.set()


def shorten(data, drop=()):
    pd.read_csv(data).drop(columns=list(drop))[:30].to_csv(data, index=False)


def rows(app):
    return app.state.analysis.markers[0].used


def asks(app):
    return any(dialog.isVisible() for dialog in app.window.findChildren(QDialog))


def after_a_crash(app, new_window):
    recovery = app.window.recovery
    recovery.write()
    shutil.copy(recovery.path, recovery.path.with_stem("crashed"))
    app.window.close_without_asking()
    return new_window()


def test_the_question_of_columns_may_be_deleted_while_the_file_dialog_is_open(
    work, project, monkeypatch
):
    work.act("Save project")
    question = work.dialog

    def ask_save(*_):
        # As happens while Windows' own file dialog is open.
        shiboken6.delete(question)
        return project

    monkeypatch.setattr(files, "ask_save", ask_save)
    question.primary.click()
    work.settle()
    assert project.exists()


def test_the_first_save_asks_and_the_answer_is_kept(work, new_window, project, data):
    work.save_project()
    data.unlink()
    again = new_window()
    again.open(project)
    assert (
        "“study.csv” was not found near the project. The project uses its own copy."
        in again.texts()
    )
    again.tick_score("b")
    again.act("Save project")
    assert (asks(again), again.state.is_unsaved) == (False, False)
    assert len(held_columns(project)[0]) == 10
    again.act("Save project as")
    assert "This leaves out “grade”" in again.texts(again.dialog)
    again.press(ONLY_USED, again.dialog)
    again.press("Save", again.dialog)
    assert held_columns(project) == [["ill", "a", "b"]]


def test_a_project_for_sharing_reconnects_and_neither_swells_nor_shrinks(work, new_window, project):
    work.save_project(ONLY_USED)
    again = new_window()
    again.open(project)
    assert (again.state.is_unsaved, again.space.data.files.isVisible()) == (False, False)
    for name in ("b", "a", "b", "px"):
        again.tick_score(name)
        if again.state.is_current:
            again.act("Save project")
    again.act("Undo")
    again.act("Undo")
    again.act("Save project")
    assert held_columns(project) == [["ill", "a", "b", "px"]]


def test_a_changed_file_is_used_only_when_asked(work, project, data):
    work.save_project(ONLY_USED)
    shorten(data)
    work.open(project)
    assert "“study.csv” has changed" in work.texts()
    assert (rows(work), work.state.project.table.names) == (80, ["ill", "a"])
    work.press("Use the changed file")
    assert (rows(work), work.cutoff.value, work.state.is_unsaved) == (30, 5.5, True)
    assert "has changed" not in work.texts()
    work.act("Undo")
    assert (rows(work), work.state.is_unsaved) == (80, False)
    work.act("Redo")
    work.act("Save project")
    assert len(open_project(project).table) == 30


def test_a_moved_file_is_pointed_out(work, project, data, answer):
    work.save_project(ONLY_USED)
    moved = data.rename(data.with_name("moved.csv"))
    work.open(project)
    answer(moved)
    work.act("Use another data file")
    assert (work.cutoff.value, work.state.is_unsaved) == (5.5, True)
    work.act("Save project")
    work.open(project)
    assert "b" in work.state.project.table.names


def test_new_data_that_lack_a_held_column_are_asked_about(work, project, data):
    work.save_project()
    shorten(data, drop=["b"])
    work.press("Reload")
    work.act("Save project")
    assert "holds “b”" in work.texts(work.dialog)
    assert "b" in held_columns(project)[0]
    work.press("Replace", work.dialog)
    assert "b" not in held_columns(project)[0]


def test_the_validation_file_is_kept_and_reconnects(work, project, tmp_path, answer):
    second = answer(Path(shutil.copy(VERSION1 / "later.csv", tmp_path)))
    work.act("Lock and validate")
    work.press("Choose a file", work.dialog)
    answer(project)
    work.save_project(ONLY_USED)
    work.open(project)
    work.tick_score("b")
    assert len(work.state.analysis.validation.markers) == 2
    shorten(second)
    work.open(project)
    work.press("Reload")
    assert work.state.analysis.validation.markers[0].used == 40
    work.press("Use the changed file")
    assert work.state.analysis.validation.markers[0].used == 30
    work.act("Undo")
    work.state.change(SPEC)
    work.settle()
    work.act("Save project")
    second.unlink()
    work.open(project)
    work.act("Lock and validate")
    work.press("Use the project’s", work.dialog)
    assert work.state.spec.validation == SecondFile("later.csv")
    assert work.state.analysis.validation.markers[0].used == 40


@pytest.mark.parametrize(
    ("choice", "cutoff"), [("Cancel", "6"), ("Replace", "7"), ("Save as another", "6")]
)
def test_two_windows_on_one_project(work, new_window, project, answer, tmp_path, choice, cutoff):
    work.save_project()
    other = new_window()
    other.open(project)
    other.type(other.inspector.field, "6")
    other.act("Save project")
    work.type(work.inspector.field, "7")
    work.window.close()
    work.press("Save", work.dialog)
    assert "changed elsewhere" in work.texts(work.dialog)
    another = answer(tmp_path / "q.rocproj")
    work.press(choice, work.dialog)
    assert open_project(project).spec.scores[0].cutoff.text == cutoff
    assert work.window.isVisible() == (choice == "Cancel")
    assert another.exists() == (choice == "Save as another")


def test_a_save_by_a_command_is_noticed_and_the_windows_own_is_not(work, project):
    work.save_project()
    for _ in range(3):
        work.window.menus.actions["Save project"].trigger()
    work.settle()
    assert not asks(work)
    assert main(["report", str(project), "--title", "Theirs", "--out", str(project)]) == 0
    work.act("Save project")
    assert "changed elsewhere" in work.texts(work.dialog)
    work.press("Cancel", work.dialog)


def test_a_question_after_reload_loses_nothing(work, project, data):
    shorten(data, drop=["a"])
    work.press("Reload")
    assert work.state.question
    work.window.close()
    work.window.recovery.write()
    assert "5.5" in work.window.recovery.path.read_text()
    work.press("Save", work.dialog)
    work.press("Save", work.dialog)
    saved = open_project(project)
    assert (len(saved.table), saved.spec.scores[0].cutoff.text) == (80, "5.5")


@pytest.mark.parametrize("way_back", ["document.undo", "go_back"])
def test_going_back_from_a_question_keeps_the_figure_and_the_project(work, data, way_back):
    work.act("Label cutoffs")
    work.save_project()
    shorten(data, drop=["a"])
    work.press("Reload")
    attrgetter(way_back)(work.state)()
    work.settle()
    assert (rows(work), work.cutoff.value, work.state.is_unsaved) == (80, 5.5, False)


def test_going_back_from_another_file_keeps_the_figure_and_the_project(work, project):
    work.act("Label cutoffs")
    work.save_project()
    work.open(VERSION1 / "later.csv")
    work.press("Go back to “study.csv”")
    assert (work.state.document.saved.file.path, work.state.is_unsaved) == (project, False)


def test_reload_makes_the_project_unsaved_only_if_the_data_changed(work, data):
    work.save_project()
    data.write_bytes(data.read_bytes())
    work.press("Reload")
    assert not work.state.is_unsaved
    shorten(data)
    work.press("Reload")
    assert "•" in work.window.windowTitle()
    work.window.close()
    work.press("Cancel", work.dialog)


@pytest.mark.parametrize(
    ("meanwhile", "cutoff"),
    [
        (lambda state: state.pick(3), lambda data: data.a.drop_duplicates().nlargest(3).min()),
        (lambda state: state.document.redo(), lambda data: 6),
        (lambda state: state.use_score("b", True), lambda data: 5.5),
    ],
)
def test_a_change_during_a_reload_keeps_both(work, data, slow_reading, meanwhile, cutoff):
    work.type(work.inspector.field, "6")
    work.act("Undo")
    expected = cutoff(pd.read_csv(data))
    shorten(data)
    work.state.opening.reload()
    meanwhile(work.state)
    spec = work.state.spec
    slow_reading.set()
    work.settle()
    assert (rows(work), work.state.spec, work.state.analysis.cutoffs[0].value) == (
        30,
        spec,
        expected,
    )
    work.act("Undo")
    assert (rows(work), work.state.spec) == (80, spec)


def test_a_cutoff_moved_while_reloaded_data_are_analyzed_keeps_both(work, data):
    shorten(data)
    work.state.opening.reload()
    work.wait_until(lambda: len(work.state.project.table) == 30)
    work.state.pick(3)
    spec = work.state.spec
    work.settle()
    assert (rows(work), work.state.spec) == (30, spec)


def test_saving_during_a_reload_waits_for_it(work, project, data, slow_reading):
    work.save_project()
    shorten(data)
    work.state.opening.reload()
    work.window.menus.actions["Save project"].trigger()
    work.window.close()
    QApplication.processEvents()
    assert work.window.isVisible()
    slow_reading.set()
    work.wait_until(lambda: not work.window.isVisible())
    assert len(open_project(project).table) == 30


def test_a_cancelled_or_failed_reload_changes_nothing(work, data, slow_reading):
    work.act("Label cutoffs")
    study, steps = work.state.project, len(work.state.document.history.past)
    work.state.opening.reload()
    work.state.tasks.cancel_all()
    slow_reading.set()
    data.unlink()
    work.press("Reload")
    assert "Cannot read" in work.texts()
    assert (work.state.project, len(work.state.document.history.past)) == (study, steps)


def test_cancelling_a_calculation_keeps_the_figure(work):
    work.act("Label cutoffs")
    work.state.use_score("b", True)
    work.state.tasks.cancel_all()
    assert work.state.project.figure.look.label_cutoffs


def test_reading_again_after_a_failed_reload_keeps_the_choices(work, data):
    work.act("Preview")
    work.choose(work.dialog.form.encoding, "ascii")
    work.press("Done", work.dialog)
    data.write_text(data.read_text().replace("Synthetic", "Synthétic"), "utf-8")
    work.press("Reload")
    work.press("Choose how to read it")
    work.choose(work.dialog.findChild(ReadingForm).encoding, "utf-8")
    work.press("Try again", work.dialog)
    assert (work.cutoff.value, work.state.project.reading.encoding) == (5.5, "utf-8")


@pytest.mark.parametrize("reloads", [False, True])
def test_recovery_goes_back_into_the_project(work, new_window, project, data, reloads):
    work.save_project(ONLY_USED)
    work.type(work.inspector.field, "6")
    shorten(data)
    if reloads:
        work.press("Reload")
    for _ in range(2):
        work = after_a_crash(work, new_window)
        work.press("Recover")
        assert (rows(work), work.cutoff.value) == (30 if reloads else 80, 6)
    work.act("Save project")
    assert (asks(work), work.state.is_unsaved) == (False, False)
    assert held_columns(project) == [["ill", "a"]]


def test_a_recovery_that_raises_a_question_stays_on_offer(work, new_window, data):
    whole = data.read_bytes()
    shorten(data, drop=["a"])
    second = after_a_crash(work, new_window)
    second.press("Recover")
    assert second.state.question
    second.window.close()
    data.write_bytes(whole)
    third = new_window()
    third.press("Recover")
    assert third.cutoff.value == 5.5


def test_recovery_keeps_the_projects_own_validation_data(work, new_window, tmp_path):
    second = shutil.copy(VERSION1 / "later.csv", tmp_path)
    work.state.change(replace(SPEC, validation=SecondFile(second)))
    work.settle()
    work.save_project()
    work.act("Label cutoffs")
    shorten(second)
    again = after_a_crash(work, new_window)
    again.press("Recover")
    assert again.state.analysis.validation.markers[0].used == 40


def test_a_file_that_opens_behind_the_question_is_not_saved_over_the_project(app, tmp_path):
    project = Path(shutil.copy(VERSION1 / "costs.rocproj", tmp_path))
    app.open(project)
    app.act("Save project")
    app.open(VERSION1 / "later.csv", SPEC)
    app.press("Save", app.dialog)
    assert "Nothing was saved" in app.texts()
    assert project.read_bytes() == (VERSION1 / "costs.rocproj").read_bytes()


def test_a_version_1_project_reconnects_and_enter_alone_adds_no_column(app, data, tmp_path):
    project = Path(shutil.copy(VERSION1 / "costs.rocproj", tmp_path))
    app.open(project)
    assert "name" in app.state.project.table.names
    app.act("Save project")
    app.press("Save", app.dialog)
    assert (held_columns(project), open_project(project).file.keep) == ([["ill", "a"]], "used")


@pytest.mark.parametrize("columns", ["Every column", ONLY_USED])
@pytest.mark.parametrize("step", [Where("a > 2"), RowNoun("eye", "eyes"), Where("gone > 2")])
def test_steps_made_before_the_first_curve_are_kept(
    app, new_window, tmp_path, project, columns, step
):
    data = tmp_path / "unplain.csv"
    data.write_text(
        "p,q,a,b\n" + "".join(f"{i % 2},{i % 3 % 2},{i * 7 % 9},{i}.5\n" for i in range(30))
    )
    app.open(data)
    app.state.edit(lambda work: work.with_steps([step]))
    app.settle()
    assert app.state.findings is None
    assert not app.window.close()
    app.press("Cancel", app.dialog)
    app.save_project(columns)
    assert not app.state.has_work_to_lose
    again = new_window()
    again.open(project)
    assert again.state.project.steps == (step,)
    assert again.state.project.data.as_read.names == ["p", "q", "a", "b"]
    data.unlink()
    alone = new_window()
    alone.open(project)
    assert alone.state.project.steps == (step,)


def test_a_step_that_raises_a_question_is_saved(work, project):
    step = Where("gone > 2")
    work.state.edit(lambda work: work.with_steps([step]))
    work.settle()
    work.save_project()
    saved = open_project(project)
    assert (saved.steps, saved.spec.scores[0].cutoff.text) == ((step,), "5.5")
