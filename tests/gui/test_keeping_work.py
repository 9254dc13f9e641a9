import errno
import json
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import docx
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QCheckBox

from roc_app.cli import main
from roc_app.core.examples import EXAMPLES
from roc_app.gui.figure_page.figure_forms import Whole
from roc_app.gui.safety import ErrorReporter
from tests.support import PAD


def test_undo_and_redo_walk_through_every_choice(pad):
    def now():
        return (
            pad.state.spec,
            pad.state.project.figure,
            [cutoff.value for cutoff in pad.state.analysis.cutoffs],
        )

    steps = [now()]
    for action in (
        lambda: pad.drag(pad.plot("roc"), (0.2, 0.5), (0.4, 0.7), (0.7, 0.95)),
        lambda: pad.tick_score("age"),
        lambda: pad.choose(pad.inspector.chooser.wish, "cost"),
        lambda: pad.act("Label cutoffs"),
        lambda: pad.choose(pad.space.data.group, "sex"),
        lambda: pad.choose(pad.space.data.outcome.column, "diabetes"),
    ):
        action()
        steps.append(now())
    for name, expected in (("Undo", steps[-2::-1]), ("Redo", steps[1:])):
        for step in expected:
            pad.act(name)
            assert now() == step
        assert not pad.window.menus.actions[name].isEnabled()


def test_unsaved_work_is_asked_about(pad, answer, tmp_path):
    pad.type(pad.inspector.field, "0.1")
    pad.window.close()
    pad.press("Cancel", pad.dialog)
    assert pad.window.isVisible()
    pad.act(EXAMPLES[2].title)
    project = answer(tmp_path / "a.rocproj")
    pad.press("Save", pad.dialog)
    assert "Which columns" in pad.texts(pad.dialog)
    pad.press("Save", pad.dialog)
    assert pad.state.project.table.name == EXAMPLES[2].file
    assert pad.window.preferences.recent == [project]
    pad.act("Open")
    assert (pad.cutoff.value, pad.state.is_unsaved) == (0.1, False)
    pad.type(pad.inspector.field, "0.2")
    pad.window.close()
    pad.press("Don’t save", pad.dialog)
    assert not pad.window.isVisible()


def test_a_failed_save_keeps_the_window_and_the_work(pad, answer, tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(errno.EACCES, "")

    pad.type(pad.inspector.field, "0.1")
    answer(tmp_path / "a.rocproj")
    monkeypatch.setattr(Path, "replace", locked)
    pad.window.close()
    pad.press("Save", pad.dialog)
    pad.press("Save", pad.dialog)
    assert "open in another program" in pad.texts()
    assert pad.window.isVisible()
    assert pad.state.is_unsaved


def test_choices_are_recovered_after_a_crash(new_window, tmp_path):
    first = new_window()
    first.open(Path(shutil.copy(PAD, tmp_path)), EXAMPLES[0].spec)
    first.type(first.inspector.field, "0.1")
    kept = first.window.recovery.path
    first.wait_until(kept.exists)
    assert "unsaved choices" not in new_window().texts()
    # A crash leaves the file behind, with no live lock.
    shutil.copy(kept, kept.with_stem("crashed"))
    first.window.close_without_asking()
    second = new_window()
    second.press("Recover")
    assert (second.cutoff.value, second.state.is_unsaved) == (0.1, True)
    second.window.close_without_asking()
    assert list(kept.parent.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="splits the command as a POSIX shell does")
def test_the_copied_command_repeats_the_analysis(pad, capsys):
    pad.tick_score("age")
    pad.click_plot(pad.plot("roc"), 0.2, 0.53)
    pad.act("Copy as command")
    assert main([*shlex.split(QApplication.clipboard().text())[1:], "--json"]) == 0
    markers = json.loads(capsys.readouterr().out)["markers"]
    assert [marker["cutoff"]["tp"] for marker in markers] == [
        cutoff.tp for cutoff in pad.state.analysis.cutoffs
    ]


def test_a_report_and_tables_are_saved(pad, answer, tmp_path):
    answer(tmp_path / "a.docx")
    pad.act("Save report")
    pad.press("Save", pad.dialog)
    assert docx.Document(tmp_path / "a.docx").paragraphs[0].text == "Accuracy of risk for PAD"
    answer(tmp_path / "a.csv")
    pad.act("Save tables")
    for box in pad.dialog.findChildren(QCheckBox):
        if box.isChecked() != box.text().startswith("Your rows"):
            pad.click(box)
    pad.press("Save", pad.dialog)
    assert (pd.read_csv(tmp_path / "a.csv")["risk: predicted PAD"] == "Yes").sum() == 1570


def test_the_figure_preview_is_live(pad):
    pad.act("Figure")
    page = pad.figure_page
    assert page.sheet.image.width() > page.sheet.image.height()
    pad.choose(page.side.form.controls["Size"], "single")
    assert page.sheet.image.width() < page.sheet.image.height()
    page.side.select(Whole.FONTS)
    pad.type(page.side.form.controls["Font size"], "40")
    assert "too small for its text" in pad.texts(page)
    assert not page.bar.save.isEnabled()


def test_an_unexpected_error_is_shown_and_logged_and_the_app_lives(pad, monkeypatch, tmp_path):
    def broken(*_):
        raise KeyError(str(tmp_path))

    monkeypatch.setattr(sys, "excepthook", ErrorReporter(pad.window, tmp_path / "log").report)
    with monkeypatch.context() as patch:
        patch.setattr("roc_app.core.findings.analyze", broken)
        pad.tick_score("age")
    assert "Something went wrong" in pad.dialog.text()
    log = (tmp_path / "log").read_text()
    assert "KeyError" in log
    assert str(tmp_path) not in log
    pad.dialog.accept()
    pad.tick_score("age")
    assert len(pad.state.analysis.markers) == 2


def test_the_theme_and_the_layout_are_remembered(new_window):
    first = new_window()
    first.open(PAD, EXAMPLES[0].spec)
    first.space.results.setSizes([350, 300])
    first.act("Dark")
    sizes = first.space.results.sizes()
    assert first.plot("roc").grab().toImage().pixelColor(2, 2).lightness() < 60
    first.window.close()
    second = new_window()
    second.open(PAD, EXAMPLES[0].spec)
    assert (second.window.preferences.theme, second.space.results.sizes()) == ("dark", sizes)
    second.act("Light")


def test_the_text_for_a_paper_is_copied_under_the_users_names(pad):
    pad.state.change_names({"risk": "PAD score", "Yes": "present"})
    pad.act("Copy text for a paper")
    text = QApplication.clipboard().text()
    assert "With PAD score ≥ 0.0699 as the cutoff, corrected" in text
    assert "for optimism, sensitivity was 71.4%" in text
    assert "PAD was recorded as “present”" in text
    assert "DeLong ER" in text


def test_the_figure_is_of_the_charts_on_screen(pad, answer):
    answer(None)
    for page, panels in (("decision", ("decision", "avoided")), ("roc", ("roc", "pr"))):
        pad.tab(pad.space.charts, page)
        pad.act("Save figure")
        assert pad.state.figures.shown.panels == panels
        pad.act("Curves")


def test_a_figure_larger_than_qt_would_load_is_copied(pad):
    figure = replace(pad.state.project.figure, dpi=1200, width_mm=175, height_mm=185)
    pad.state.change_figure(figure)
    pad.act("Copy figure")
    image = QApplication.clipboard().image()
    assert image.width() == pytest.approx(175 / 25.4 * 1200, abs=1)
    assert image.sizeInBytes() > 256 * 2**20


def test_a_figure_that_cannot_be_loaded_is_not_called_copied(pad, monkeypatch):
    monkeypatch.setattr("roc_app.output.figure.render_figure", lambda *_: b"")
    pad.act("Copy figure")
    assert "Lower its size" in pad.texts()
    assert "Copied" not in pad.window.statusBar().currentMessage()


def test_an_open_problem_does_not_skip_the_question_about_unsaved_work(pad):
    pad.type(pad.inspector.field, "0.1")
    pad.tick_score("smoking")
    pad.window.close()
    assert pad.window.isVisible()
    pad.press("Cancel", pad.dialog)
