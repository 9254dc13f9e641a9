"""What the canvas paints, and what it leaves alone."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roc_app.core.charts.description import Axis, Chart, Dots, LegendEntry, Line, Note, Role, Series
from roc_app.core.charts.palette import DASHES
from roc_app.gui.canvas.drawing import Backdrop
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.canvas.surface import PIXELS_PER_POINT
from roc_app.stats.estimate import Estimate

INK = Series(Role.SCORE, 0, "first")
UNIT = Chart(x=Axis("x"), y=Axis("y"), layers=[])


@pytest.fixture
def plot(new_window):
    """A plot by itself. `new_window` checks that it does not leak."""
    plot = Plot()
    plot.resize(600, 400)
    plot.show()
    yield plot
    plot.deleteLater()


def pixels(image):
    return np.asarray(ImageQt.fromqpixmap(image).convert("RGB")).astype(int)


def on_screen(plot):
    """As it was last painted. A widget's own grab would paint all of it again."""
    QApplication.processEvents()
    window = plot.window()
    corner = plot.mapTo(window, QPoint(0, 0))
    area = (corner.x(), corner.y(), plot.width(), plot.height())
    return pixels(plot.screen().grabWindow(window.winId(), *area))


def show(plot, *layers, chart=UNIT):
    plot.show_chart(replace(chart, layers=list(layers)))
    QApplication.processEvents()
    return pixels(plot.grab())


def is_inked(picture, plot, x, y):
    place = plot.to_widget(x, y).toPoint()
    return picture[place.y(), place.x()].min() < 200


@pytest.mark.parametrize("points", [2, 5000])
@pytest.mark.parametrize("dash", range(1, len(DASHES)))
@pytest.mark.parametrize("view", [(0, 1), (0.5, 0.52)])
def test_a_line_has_its_dashes_however_many_points_it_has(plot, points, dash, view):
    show(plot, Line(np.linspace(0, 1, points), np.full(points, 0.5), INK, dash, width=3))
    plot.box.setXRange(*view, padding=0)
    picture = pixels(plot.grab())
    start = plot.to_widget(view[0], 0.5).toPoint()
    inked = picture[start.y(), start.x() + 5 : start.x() + 505, 0] < 128
    pattern = np.array(DASHES[dash]) * 3 * PIXELS_PER_POINT
    dashes = np.count_nonzero(inked[1:] & ~inked[:-1])
    assert dashes == pytest.approx(500 / pattern.sum() * len(pattern) / 2, abs=2)
    assert inked.mean() == pytest.approx(pattern[::2].sum() / pattern.sum(), abs=0.12)


@pytest.mark.parametrize("span", [1e-200, 1, 1e200])
@pytest.mark.parametrize("places", [[0.25], [0.25, 0.75]])
def test_dots_are_drawn_on_an_axis_of_any_size(plot, span, places):
    dots = Dots(np.multiply(places, span), [0.5] * len(places), INK)
    picture = show(plot, dots, chart=replace(UNIT, x=Axis("x", 0, span)))
    # The same shares of an ordinary axis, to find the pixels.
    show(plot)
    assert all(is_inked(picture, plot, place, 0.5) for place in places)
    assert not is_inked(picture, plot, 0.5, 0.5)


def test_a_chart_leaves_nothing_of_the_one_before(plot):
    line = Line([0, 1], [0, 1], INK, label=LegendEntry("kept"))
    first = show(plot, line)
    others = [
        Line([0, 1], [n / 9, 0.5], replace(INK, number=n), n % 5, label=LegendEntry(f"other {n}"))
        for n in range(9)
    ]
    crowded = show(plot, *others, Dots([0.2], [0.8], "text"), Note(0.5, 0.5, "note", strong=True))
    assert (crowded != first).any()
    assert (show(plot, line) == first).all()


def test_markup_in_a_legend_or_a_note_is_shown_as_typed(plot):
    def with_legend(text):
        return show(plot, Line([0, 1], [0, 1], INK, label=LegendEntry(text)))

    def with_note(text):
        return show(plot, Note(0.5, 0.5, text))

    def dark_pixels(picture):
        return np.count_nonzero(picture.max(axis=2) < 150)

    for draw in (with_legend, with_note):
        assert dark_pixels(draw("a<!-- hidden -->")) > dark_pixels(draw("a")) + 50


def test_a_drag_repaints_the_marks_but_not_the_curves(pad, monkeypatch):
    plots = [pad.plot(key) for key in ("roc", "pr", "distribution")]
    pad.click_plot(plots[0], 0.2, 0.53)
    before = [on_screen(plot) for plot in plots]
    painted = []
    monkeypatch.setattr(Backdrop, "paint", lambda *arguments: painted.append(arguments))
    pad.drag(plots[0], (0.2, 0.53), (0.4, 0.7), (0.7, 0.95))
    assert painted == []
    monkeypatch.undo()
    for plot, earlier in zip(plots, before, strict=True):
        dragged = on_screen(plot)
        assert (dragged != earlier).any()
        plot._redraw()
        assert (on_screen(plot) == dragged).all()


def test_the_mouse_does_nothing_to_the_legend(pad):
    plot, spec = pad.plot("roc"), pad.state.spec
    # With the focus comes the button in the corner.
    plot.setFocus()
    before = on_screen(plot)
    for x in np.linspace(0.5, 0.95, 10):
        assert not plot.is_on_data(plot.to_widget(x, 0.03))
        pad.click_plot(plot, x, 0.03)
    pad.drag(plot, (0.8, 0.03), (0.7, 0.2), (0.6, 0.4))
    # With Shift, the event goes on to pyqtgraph.
    pad.drag(plot, (0.8, 0.03), (0.7, 0.2), (0.6, 0.4), modifier=Qt.KeyboardModifier.ShiftModifier)
    QTest.mouseMove(plot.viewport(), QPoint(1, 1))
    assert pad.state.spec == spec
    assert (on_screen(plot) == before).all()


def test_the_focus_ring_comes_and_goes(plot):
    plain = show(plot)
    plot.show_focus(True)
    assert (on_screen(plot) != plain).any()
    plot.show_focus(False)
    assert (on_screen(plot) == plain).all()


def test_a_note_stays_legible_as_it_moves_and_changes(plot):
    show(plot)
    for step in range(30):
        x = 0.2 + step / 97
        plot.show_marks([Note(x, 0.5, f"≥ {step // 2:02}", strong=step % 3 == 0)], [])
        corner = plot.to_widget(x, 0.5).toPoint()
        beside = on_screen(plot)[corner.y() : corner.y() + 20, corner.x() : corner.x() + 50]
        assert np.count_nonzero(beside.max(axis=2) < 150) > 20, step


@pytest.mark.parametrize("square", [False, True])
def test_resizing_loses_no_note_dot_or_axis(plot, square):
    """Qt caches pictures of items, and a move by part of a pixel can leave one blank."""
    places = (0.113, 0.377, 0.619)
    show(plot, chart=replace(UNIT, square=square))
    dots = [Dots([x], [0.8], INK) for x in places]
    plot.show_marks([*dots, *(Note(x, 0.5, "≥ 0.0699", strong=True) for x in places)], [])
    for step in range(40):
        plot.resize(600 + step % 7, 400 + step // 10)
        picture = on_screen(plot)
        is_dark = picture.max(axis=2) < 150
        for x in places:
            assert is_inked(picture, plot, x, 0.8), step
            corner = plot.to_widget(x, 0.5).toPoint()
            assert is_dark[corner.y() :, corner.x() :][:20, :50].sum() > 40, step
        origin = plot.to_widget(-0.02, -0.02).toPoint()
        assert is_dark[: origin.y(), origin.x() - 25 : origin.x() - 5].sum() > 40, step
        assert is_dark[origin.y() + 6 : origin.y() + 20, origin.x() :].sum() > 40, step


def test_a_legend_is_not_shortened_to_uncover_a_reference_line(plot):
    entry = LegendEntry("Adjusted for age and for the site at which the sample was drawn")
    references = [Line([x, x], [0, 1], "muted") for x in np.linspace(0, 1, 40)]
    show(plot, Line([], [], INK, label=entry), *references)
    assert [cell.row.name for cell in plot.legend.fit.table.cells] == [entry.name]


def test_a_legend_gives_every_interval_or_none(plot):
    auc = Estimate(0.8, 0.7, 0.9)
    names = ("a", "b", "c", "W" * 10)
    lines = [Line([], [], INK, label=LegendEntry(name, "AUC", auc)) for name in names]
    counts = set()
    for width in range(350, 700, 50):
        plot.resize(width, 400)
        show(plot, *lines)
        texts = [cell.figures for cell in plot.legend.fit.table.cells]
        counts.add(sum("0.700 to 0.900" in text for text in texts))
    assert counts == {0, 4}
