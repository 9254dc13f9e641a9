"""The Figure page, by mouse and keyboard. What counts is what the saved file holds."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

import roc_app
from roc_app.cli import main
from roc_app.core.examples import EXAMPLES
from roc_app.core.figure_edits import Dash, Kind, Place
from roc_app.gui.figure_page.drawer import SLOT
from roc_app.gui.figure_page.figure_forms import Whole
from tests.gui.driver import LEFT

SVG = "{http://www.w3.org/2000/svg}"


def texts_in(svg):
    """Each text with its place, in points."""
    found = {}
    for text in ElementTree.fromstring(svg).iter(f"{SVG}text"):
        place = text.get("x"), text.get("y")
        if place[0] is None:
            place = re.findall(r"[\d.]+", text.get("transform"))[:2]
        found.setdefault(text.text, np.array(place, dtype=float))
    return found


class Editor:
    def __init__(self, app, answer, folder):
        self.app, self.answer, self.folder = app, answer, folder
        app.act("Figure")
        self.page = app.figure_page
        self.sheet = self.page.sheet

    def control(self, label):
        return self.page.side.form.controls[label]

    def part(self, title):
        return next(one.part for one in self.sheet.preview.parts if one.title.startswith(title))

    def place_of(self, title):
        region = self.sheet.regions(self.part(title))[0]
        points = region.points
        point = points.mean(axis=0) if region.shape == "box" else points[len(points) * 3 // 4]
        return self.sheet.to_widget.map(QPointF(*point)).toPoint()

    def click(self, title):
        self.app.click(self.sheet, self.place_of(title))
        assert self.page.side.title.text().startswith(title)

    def drag(self, title, right, down):
        """Returns how far that is in points."""
        start = self.place_of(title)
        scale = self.sheet.to_widget.m11()
        QTest.mousePress(self.sheet, LEFT, pos=start)
        for share in (0.5, 1):
            QTest.mouseMove(self.sheet, start + QPoint(right, down) * share)
        QTest.mouseRelease(self.sheet, LEFT, pos=start + QPoint(right, down))
        self.app.settle()
        return np.array([right, down]) / scale

    def pick(self, subject):
        parts = self.page.side.parts
        parts.scrollToItem(parts.rows[subject])
        self.app.click(parts.viewport(), parts.visualItemRect(parts.rows[subject]).center())

    def from_menu(self, button, text):
        QTimer.singleShot(0, lambda: self._click_entry(text))
        self.app.click(button)

    def _click_entry(self, text):
        menu = QApplication.activePopupWidget()
        found = [action for action in menu.actions() if action.text() == text]
        if found:
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(found[0]).center())
        menu.close()
        assert found, text

    def give_name(self, name):
        self.app.type(self.app.dialog.findChild(QLineEdit), name)

    def saved(self, extension=".svg"):
        path = self.answer(self.folder / f"saved{extension}")
        self.app.click(self.page.bar.save)
        return path.read_text("utf-8") if extension == ".svg" else path.read_bytes()


@pytest.fixture
def pad(app):
    app.open(EXAMPLES[0].path, replace(EXAMPLES[0].spec, resampling="never"))
    return app


@pytest.fixture
def editor(pad, answer, tmp_path):
    return Editor(pad, answer, tmp_path)


def test_the_sheet_shows_the_pixels_that_are_saved(editor):
    preview = editor.sheet.preview
    saved = Image.open(io.BytesIO(editor.saved(".png"))).convert("L")
    shown = Image.fromarray(preview.rgba).convert("L")
    assert shown.width / shown.height == pytest.approx(saved.width / saved.height, abs=0.01)
    assert editor.sheet.paper.width() * editor.sheet.devicePixelRatioF() == shown.width
    small = [np.array(one.resize((80, 45), Image.BOX), dtype=float) for one in (saved, shown)]
    assert np.corrcoef(small[0].ravel(), small[1].ravel())[0, 1] > 0.95


def test_a_renamed_series_is_listed_by_its_new_name(editor, pad):
    side = editor.page.side
    editor.click("risk")
    series, before = side.selected, side.title.text()
    pad.type(editor.control("Name"), "Our model")
    assert side.parts.rows[series].text(0) == side.title.text() == "Our model"
    pad.act("Undo")
    assert side.parts.rows[series].text(0) == side.title.text() == before


def test_a_curve_is_clicked_and_restyled_and_no_number_changes(editor, pad):
    before = editor.saved()
    QTest.mouseMove(editor.sheet, editor.place_of("risk"))
    assert editor.sheet.hovered.kind is Kind.SERIES
    editor.click("risk")
    pad.choose(editor.control("Colour"), "#009e73")
    pad.type(editor.control("Width"), "3")
    pad.choose(editor.control("Dash"), Dash.DOTTED)
    pad.type(editor.control("Name"), "PAD score")
    svg = editor.saved()
    # A curve and its key in each of the two panels.
    assert len(re.findall(r"stroke-dasharray: 3,[^\"]*#009e73; stroke-width: 3\b", svg)) == 4
    assert "#0072b2" not in svg
    assert " ".join(texts_in(svg)) == " ".join(texts_in(before)).replace("risk", "PAD score")
    assert len(pad.state.document.history.past) == 4
    pad.act("Undo")
    assert editor.control("Name").text() == ""
    assert "#009e73" in editor.saved()
    pad.click(editor.page.side.reset)
    assert editor.saved() == before


@pytest.mark.parametrize(("title", "text"), [("Legend", "risk: AUC"), ("Label “≥", "≥ 0.0699")])
def test_a_drag_moves_it_as_far_in_the_saved_file(editor, pad, title, text):
    def place():
        return next(at for one, at in texts_in(editor.saved()).items() if one.startswith(text))

    start = place()
    moved = editor.drag(title, -40, -30)
    assert place() - start == pytest.approx(moved, abs=0.3)
    assert len(pad.state.document.history.past) == 1
    pad.key(editor.sheet, Qt.Key.Key_Down)
    assert place() - start == pytest.approx(moved + np.array([0, 2]), abs=0.3)
    editor.drag(title, -900, -900)
    assert (editor.sheet.regions(editor.part(title))[0].points > 0).all()
    pad.click(editor.page.side.reset)
    assert place() == pytest.approx(start)


def test_an_axis_takes_a_title_a_range_ticks_and_a_grid(editor, pad):
    editor.click("X axis")
    pad.type(editor.control("Title"), "False alarms, $ & <b>")
    pad.type(editor.control("To"), "0.5")
    pad.type(editor.control("A tick every"), "0,25")
    pad.click(editor.control("Grid lines"))
    svg = editor.saved()
    assert list(texts_in(svg))[:4] == ["0.00", "0.25", "0.50", "False alarms, $ & <b>"]
    assert svg.count("stroke: #dddddd") == 3 + 6
    for label, text, why in (
        ("From", "0.7", "must end above"),
        ("From", "nan", "not a number"),
        ("To", "1,000", "can be read in two ways"),
        ("A tick every", "1e-9", "more than 50 ticks"),
    ):
        pad.type(editor.control(label), text)
        assert why in pad.texts(editor.page)
    assert editor.saved() == svg


def test_the_legend_and_the_caption_lose_the_interval_together(editor, pad):
    pad.state.figures.open(["roc"])
    pad.settle()
    editor.click("Legend")
    pad.click(editor.control("With its interval"))
    pad.choose(editor.control("Place"), Place.BELOW)
    texts = texts_in(editor.saved())
    assert texts["risk: AUC 0.740"][1] > texts["1 − specificity"][1]
    assert "95%" not in " ".join(texts)
    pad.click(editor.control("With the statistic"))
    assert "risk" in texts_in(editor.saved())
    pad.click(editor.control("risk"))
    assert "risk" not in texts_in(editor.saved())


def test_marks_are_turned_off_by_keyboard_alone(editor, pad):
    parts = editor.page.side.parts
    before = texts_in(editor.saved())
    parts.setFocus()
    for title in ("Panel letters", "Best Youden"):
        while not parts.currentItem().text(0).startswith(title):
            QTest.keyClick(parts, Qt.Key.Key_Right)
            QTest.keyClick(parts, Qt.Key.Key_Down)
        pad.key(parts, Qt.Key.Key_Space)
    assert set(before) - set(texts_in(editor.saved())) == {"A", "B", "best J = 0.364"}


def test_the_flow_diagram_is_added_above_the_plots(editor, pad):
    pad.choose(editor.control("Panels").more, "flow")
    places = texts_in(editor.saved())
    assert places["Analyzed for risk (n = 3,983)"][1] < places["1 − specificity"][1]


def test_panels_are_added_ordered_and_stacked(editor, pad):
    panels = editor.control("Panels")
    pad.choose(panels.more, "calibration")
    pad.click(panels.earlier)
    pad.click(panels.earlier)
    pad.choose(editor.control("Side by side"), 1)
    texts = texts_in(editor.saved())
    risk = next(at for text, at in texts.items() if text.startswith("Predicted risk"))
    assert texts["A"][1] < risk[1] < texts["B"][1] < texts["1 − specificity"][1] < texts["C"][1]


def test_quick_edits_share_a_drawing_and_the_old_picture_stays(editor, pad):
    editor.pick(editor.part("Title"))
    old = editor.sheet.preview
    drawings = set()
    for letter in "A long title":
        QTest.keyClick(editor.control("Title"), letter)
        drawings.add(pad.state.tasks.running[SLOT])
    assert (len(drawings), editor.sheet.preview) == (1, old)
    pad.settle()
    (title,) = editor.sheet.regions(editor.part("Title"))
    assert np.ptp(title.points[:, 0]) > 40


def test_a_stopped_drawing_says_that_the_picture_is_old(editor, pad):
    pad.state.change_look(percent=True)
    pad.state.tasks.cancel_all()
    assert "out of date" in editor.page.problem.text()
    assert editor.page.problem.isVisible()
    pad.act("Undo")
    assert not editor.page.problem.isVisible()


def test_named_figures_are_kept_and_saved_by_every_door(editor, pad, answer, tmp_path):
    bar = editor.page.bar
    plain = editor.saved()
    editor.from_menu(bar.more, "Duplicate")
    editor.from_menu(bar.more, "Rename…")
    editor.give_name("For the talk")
    editor.drag("Legend", -30, -60)
    edited = editor.saved()
    pad.choose(bar.names, "Figure 1")
    assert editor.saved() == plain != edited
    pad.window.saving.open_figure(["calibration"])
    pad.settle()
    assert bar.names.values == ["Figure 1", "For the talk", "Figure 3"]
    editor.from_menu(bar.more, "Delete")
    pad.choose(bar.names, "Figure 1")
    project = answer(tmp_path / "p.rocproj")
    pad.save_project()
    out = tmp_path / "out.svg"
    assert main(["report", str(project), "--figure", "for the talk", "--out", str(out)]) == 0
    assert out.read_text("utf-8") == edited
    study = roc_app.analyze(project)
    assert study.save(tmp_path / "py.svg", figure="For the talk").read_text("utf-8") == edited
    with pytest.raises(ValueError, match=r"no figure “Figure 3”.*“For the talk”"):
        study.save(out, figure="Figure 3")


def test_a_style_is_reused_in_another_figure_and_another_project(editor, pad, new_window):
    editor.click("risk")
    pad.choose(editor.control("Colour"), "#e69f00")
    editor.pick(Whole.FONTS)
    pad.choose(editor.control("Font"), "DejaVu Serif")
    pad.type(editor.control("Ticks"), "6.5")
    editor.from_menu(editor.page.bar.style_button, "Keep this style for other projects…")
    editor.give_name("Our lab")
    pad.click(editor.page.bar.add)
    assert "#e69f00" not in editor.saved()
    editor.from_menu(editor.page.bar.style_button, "As in Figure 1")
    other = new_window()
    other.open(EXAMPLES[1].path, replace(EXAMPLES[1].spec, resampling="never"))
    second = Editor(other, editor.answer, editor.folder)
    second.from_menu(second.page.bar.style_button, "Use “Our lab”")
    for svg in (editor.saved(), second.saved()):
        assert "stroke: #e69f00" in svg
        assert re.search(r"font-size: 6.5px; font-family: 'DejaVu Serif'", svg)


def test_bands_that_are_asked_for_here_arrive_and_can_be_left_off_one_panel(app, answer, tmp_path):
    spec = EXAMPLES[1].spec
    settings = replace(spec.settings, replicates=100)
    app.open(EXAMPLES[1].path, replace(spec, resampling="never", settings=settings))
    editor = Editor(app, answer, tmp_path)
    editor.pick(Whole.LOOK)
    app.click(editor.control("Confidence bands"))
    bands = editor.part("Bands")
    assert editor.sheet.regions(bands)
    with_bands = editor.saved().count("fill-opacity")
    editor.pick(bands)
    app.click(editor.control("Show it"))
    assert editor.saved().count("fill-opacity") == with_bands - len(app.state.spec.scores)


def test_a_figure_keeps_its_score_once_it_is_worked_on(editor, pad):
    def caption_after_selecting(score):
        pad.state.activate(score)
        pad.settle()
        return next(text for text in texts_in(editor.saved()) if text.startswith("At "))

    pad.state.use_score("age", True)
    pad.settle()
    assert caption_after_selecting("age").startswith("At age")
    assert caption_after_selecting("risk").startswith("At risk")
    editor.drag("Label “≥", 10, 10)
    assert caption_after_selecting("age").startswith("At risk")
    editor.pick(Whole.LAYOUT)
    pad.choose(editor.control("Score"), "age")
    assert caption_after_selecting("risk").startswith("At age")
