"""Several analyses in one project."""

import json
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

import roc_app
from roc_app.cli import main
from roc_app.core.spec import SecondFile
from roc_app.storage.project import open_project
from tests.gui.test_projects import ONLY_USED, SPEC, after_a_crash, shorten
from tests.saving.projects import VERSION1, every_byte, held_columns

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def two(app, data, project):
    """Main has the score a, cut at 5.5. Second has b, and is on show."""
    app.open(data, SPEC)
    app.type(app.inspector.field, "5.5")
    app.act("New analysis")
    assert "Which column is the score?" in app.texts()
    assert not app.inspector.isVisible()
    app.tick_score("b")
    rename(app, "Second")
    return app


def rename(app, name):
    app.act("Rename analysis")
    app.dialog.findChild(QLineEdit).setText(name)
    app.press("Rename", app.dialog)


def switch(app, name):
    app.choose(app.space.data.analyses.choice, name)


def shown(app):
    chooser = app.space.data.analyses.choice
    return chooser.values, chooser.value, [marker.name for marker in app.state.analysis.markers]


def test_each_change_to_the_analyses_is_one_step_of_undo(two):
    seen = [shown(two)]
    for action in (
        lambda: two.act("Duplicate analysis"),
        lambda: rename(two, "Third"),
        lambda: switch(two, "Main"),
        lambda: two.act("Delete analysis"),
    ):
        action()
        seen.append(shown(two))
    assert seen[1] == (["Main", "Second", "Second 2"], "Second 2", ["b"])
    assert seen[-1] == (["Second", "Third"], "Second", ["b"])
    for name, expected in (("Undo", seen[-2::-1]), ("Redo", seen[1:])):
        for step in expected:
            two.act(name)
            assert shown(two) == step


def test_a_name_must_be_free_and_the_last_analysis_stays(two):
    rename(two, " main ")
    assert "Another analysis" in two.texts(two.dialog)
    two.press("Cancel", two.dialog)
    two.act("Delete analysis")
    assert not two.window.menus.actions["Delete analysis"].isEnabled()


def test_switching_back_calculates_nothing_and_keeps_figure_and_selection(two):
    two.tick_score("px")
    two.act("Label cutoffs")
    two.save_project()
    second = two.state.analysis
    two.window.activateWindow()
    two.wait_until(two.window.isActiveWindow)
    two.key(two.inspector.field, Qt.Key.Key_PageUp, CONTROL)
    assert (two.cutoff.value, two.state.scene().look.label_cutoffs) == (5.5, False)
    two.window.menus.actions["Next analysis"].trigger()
    assert two.state.analysis is second
    assert (two.state.scene().marker.name, two.state.scene().look.label_cutoffs) == ("px", True)
    assert not two.state.is_unsaved


def test_a_drag_does_not_reach_an_analysis_that_is_not_on_show_yet(two, project):
    two.tick_score("a")
    two.save_project()
    two.open(project)
    two.window.menus.actions["Previous analysis"].trigger()
    two.state.activate("a")
    two.state.pick(3)
    two.settle()
    assert two.cutoff.value == 5.5


def test_going_back_from_an_unfinished_analysis_keeps_it(two):
    two.act("New analysis")
    two.press("Go back to “Second”")
    assert shown(two) == (["Main", "Second", "Analysis 3"], "Second", ["b"])


def test_a_save_holds_the_columns_of_every_analysis(two, project, data):
    two.save_project(ONLY_USED)
    assert held_columns(project) == [["ill", "a", "b"]]
    data.unlink()
    two.open(project)
    assert shown(two) == (["Main", "Second"], "Second", ["b"])
    switch(two, "Main")
    assert two.cutoff.value == 5.5


def test_new_data_cost_an_analysis_its_choices_only_once_it_is_shown(two, data):
    whole = data.read_bytes()
    shorten(data, drop=["a"])
    two.press("Reload")
    switch(two, "Main")
    assert "No longer used, as the data lack it: “a”" in two.texts()
    two.act("Undo")
    data.write_bytes(whole)
    two.press("Reload")
    switch(two, "Main")
    assert two.cutoff.value == 5.5


def test_validation_files_of_one_name_stay_apart(two, project, tmp_path):
    files = []
    for name, folder in (("Main", "north"), ("Second", "south")):
        (tmp_path / folder).mkdir()
        files.append(Path(shutil.copy(VERSION1 / "later.csv", tmp_path / folder)))
        if name == "Second":
            shorten(files[-1])
        switch(two, name)
        two.state.change(replace(two.state.spec, validation=SecondFile(str(files[-1]))))
        two.settle()
    two.save_project(ONLY_USED)
    two.act("Save project")
    assert held_columns(project) == [["ill", "a", "b"], ["ill", "a"], ["ill", "b"]]
    assert tmp_path.name.encode() not in every_byte(project)
    for file in files:
        file.unlink()
    two.open(project)
    assert two.state.analysis.validation.markers[0].used == 30
    two.act("Delete analysis")
    assert two.state.analysis.validation.markers[0].used == 40
    two.act("Save project")
    assert len(held_columns(project)) == 3


def test_every_analysis_is_recovered(two, new_window):
    two.act("New analysis")
    again = after_a_crash(two, new_window)
    again.press("Recover")
    assert again.state.project.analysis_names == ["Main", "Second", "Analysis 3"]
    switch(again, "Main")
    assert again.cutoff.value == 5.5


@pytest.mark.skipif(sys.platform == "win32", reason="splits the command as a POSIX shell does")
def test_the_command_line_and_python_reach_each_analysis(two, project, data, capsys):
    def scores(*words):
        assert main([*words, "--json", "--resampling", "never"]) == 0
        return [marker["name"] for marker in json.loads(capsys.readouterr().out)["markers"]]

    two.save_project()
    assert scores("analyze", str(project)) == ["b"]
    assert scores("analyze", str(project), "--analysis", "main") == ["a"]
    assert "a: AUC" in repr(roc_app.analyze(project, analysis="Main"))
    assert main(["analyze", str(project), "--analysis", "Third"]) == 1
    assert "“Main”, “Second”" in capsys.readouterr().err
    data.unlink()
    two.open(project)
    switch(two, "Main")
    two.act("Copy as command")
    assert scores(*shlex.split(QApplication.clipboard().text())[1:]) == ["a"]
    assert main(["report", str(project), "--score", "px", "--out", str(project)]) == 0
    saved = open_project(project).analyses
    assert [analysis.spec.scores[0].column for analysis in saved] == ["a", "px"]
