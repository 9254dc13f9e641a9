"""Filling the canvas, hiding, a chart's menu, hovering and the tabs, with real mouse events."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import GROUP
from roc_app.gui.state.pages import MainPage
from tests.gui.driver import LEFT
from tests.gui.screen import open_case
from tests.support import PAD

DATA = pd.read_csv(PAD)
ILL = DATA.PAD == "Yes"
MAIN = ["roc", "pr", "distribution"]


def in_sight(app):
    views = app.space.charts.board.views
    return [key for key, view in views.items() if view.isVisible()]


def in_window(app, plot, x, y):
    return plot.mapTo(app.window, plot.to_widget(x, y).toPoint())


def double_click(app, plot, x, y):
    """Through the window, so that the chart gets both clicks as it would from a mouse."""
    QTest.mouseDClick(app.window.windowHandle(), LEFT, pos=in_window(app, plot, x, y))
    app.settle()


def point_at(app, plot, x, y):
    """The lines of the card that shows."""
    QTest.mouseMove(app.window.windowHandle(), in_window(app, plot, x, y))
    app.settle()
    return app.texts(app.space.charts).splitlines()


def data_area(app, plot):
    area = plot.mapFromScene(plot.box.sceneBoundingRect()).boundingRect()
    return QRect(plot.mapTo(app.window, area.topLeft()), area.size())


@pytest.mark.parametrize("size", [(1366, 740), (1920, 1040)])
def test_the_plots_are_square_and_in_line_and_the_roc_takes_the_height(pad, size):
    pad.window.resize(*size)
    pad.settle()
    roc, pr, strip = (data_area(pad, pad.plot(key)) for key in MAIN)
    for one, other in (
        (roc.width(), roc.height()),
        (pr.width(), pr.height()),
        (roc.top(), pr.top()),
        (roc.bottom(), strip.bottom()),
        (pr.left(), strip.left()),
        (pr.right(), strip.right()),
    ):
        assert one == pytest.approx(other, abs=1)
    assert roc.height() > pad.space.charts.board.height() - 60


def test_the_roc_keeps_the_height_of_a_low_canvas(pad):
    pad.window.resize(1366, 620)
    pad.settle()
    assert data_area(pad, pad.plot("roc")).height() > pad.space.charts.board.height() - 60


def test_a_strip_lines_up_with_the_chart_over_it(pad):
    metrics, strip = (data_area(pad, pad.plot(key, "metrics")) for key in ("metrics", "stability"))
    assert (strip.left(), strip.right()) == pytest.approx((metrics.left(), metrics.right()), abs=1)


@pytest.mark.parametrize("key", MAIN)
def test_a_double_click_fills_the_canvas_and_changes_nothing(pad, key):
    pad.tick_score("age")
    pad.state.step(5)
    pad.act("Undo")
    plot, history = pad.plot(key), pad.state.document.history
    before = (
        pad.state.spec,
        pad.state.active,
        pad.cutoff.value,
        [*history.past],
        [*history.future],
    )
    width, moves = data_area(pad, plot).width(), []
    pad.state.document.spec_edited.connect(lambda: moves.append(pad.state.spec))
    place = (60, 0.5) if key == "distribution" else (0.2, 0.53)
    double_click(pad, plot, *place)
    assert moves, "the first click should have moved the cutoff"
    assert in_sight(pad) == [key]
    assert data_area(pad, plot).width() >= width
    assert pad.state.selection.charts_on_screen == (key,)
    double_click(pad, plot, *place)
    assert in_sight(pad) == MAIN
    history = pad.state.document.history
    assert (
        pad.state.spec,
        pad.state.active,
        pad.cutoff.value,
        history.past,
        history.future,
    ) == before


def test_a_click_well_before_a_double_click_stays(pad):
    plot = pad.plot("roc")
    QTest.mouseClick(pad.window.windowHandle(), LEFT, pos=in_window(pad, plot, 0.2, 0.53))
    pad.settle()
    clicked = pad.cutoff.value
    double_click(pad, plot, 0.7, 0.93)
    assert pad.cutoff.value == clicked != 0.0699


def test_escape_and_a_button_lead_back_from_a_filled_canvas(pad):
    pad.window.activateWindow()
    pad.use_chart_menu(pad.plot("pr"), "Fill the canvas")
    assert in_sight(pad) == ["pr"]
    pad.key(pad.plot("pr"), Qt.Key.Key_Escape)
    assert in_sight(pad) == MAIN
    pad.use_chart_menu(pad.plot("pr"), "Fill the canvas")
    pad.press("Back", pad.space.charts)
    assert in_sight(pad) == MAIN


def test_a_hidden_chart_is_remembered_and_left_out_of_the_figure(pad, new_window, answer):
    answer(None)
    pad.use_chart_menu(pad.plot("pr"), "Hide")
    assert in_sight(pad) == ["roc", "distribution"]
    pad.act("Save figure")
    assert pad.state.figures.shown.panels == ("roc",)
    later = new_window()
    later.open(EXAMPLES[0].path, EXAMPLES[0].spec)
    assert in_sight(later) == ["roc", "distribution"]
    later.use_chart_menu(later.plot("distribution"), "Hide")
    assert not later.chart_menu(later.plot("roc"))["Hide"].isEnabled()
    QApplication.activePopupWidget().close()
    later.press("Show 2 hidden charts")
    assert set(in_sight(later)) == set(MAIN)
    assert later.state.selection.charts_on_screen == ("roc", "pr")


def test_the_menu_copies_saves_and_edits_its_own_chart(pad, answer, tmp_path):
    plot = pad.plot("pr")
    pad.use_chart_menu(plot, "Copy")
    assert QApplication.clipboard().image().width() == pytest.approx(85 / 25.4 * 300, abs=1)
    saved = answer(tmp_path / "chart.svg")
    pad.use_chart_menu(plot, "Save…")
    assert "AP 0.185" in saved.read_text("utf-8")
    assert "AUC" not in saved.read_text("utf-8")
    pad.use_chart_menu(plot, "Edit as a figure")
    assert pad.state.pages.current is MainPage.FIGURE
    assert pad.state.figures.shown.panels == ("pr",)
    assert pad.cutoff.value == 0.0699


def test_each_chart_has_its_own_switches(pad):
    switches = {"Shade the area", "Label cutoffs", "Confidence bands", "Score axis"}
    for key, page, expected in (
        ("distribution", "roc", {"Score axis"}),
        ("lift", "gains", set()),
        ("roc", "roc", switches - {"Score axis"}),
    ):
        assert switches & set(pad.chart_menu(pad.plot(key, page))) == expected
        QApplication.activePopupWidget().close()
    plot = pad.plot("roc")

    def is_blank(x, y):
        return plot.grab().toImage().pixelColor(plot.to_widget(x, y).toPoint()).name() == "#ffffff"

    assert is_blank(0.9, 0.5)
    pad.use_chart_menu(plot, "Shade the area")
    assert not is_blank(0.9, 0.5)
    assert is_blank(0.1, 0.7)


def test_the_menu_key_and_the_corner_button_open_the_menu(pad):
    plot = pad.plot("pr")
    QApplication.sendEvent(
        plot, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    )
    pad.pick_from_menu("&Fill the canvas\tDouble click")
    assert in_sight(pad) == ["pr"]
    point_at(pad, plot, 0.5, 0.6)
    corner = plot.parent().findChild(QToolButton, "corner")
    pad.click(corner)
    pad.pick_from_menu("&Hide")
    assert in_sight(pad) == ["roc", "distribution"]


def test_the_cutoff_is_dragged_on_the_dot_plot(pad):
    pad.use_chart_menu(pad.plot("distribution"), "Dot plot by outcome")
    assert in_sight(pad) == ["roc", "pr", "dots"]
    pad.drag(pad.plot("dots"), (0.05, 0.5), (0.1, 0.5), (0.15, -0.5))
    assert pad.cutoff.value == pytest.approx(0.15, abs=0.004)


def test_pointing_gives_each_charts_own_values(pad):
    def card(key, page, x, y):
        heading, *lines = point_at(pad, pad.plot(key, page), x, y)
        cutoff = float(heading.removeprefix("risk ≥ "))
        return cutoff, DATA.risk >= cutoff, lines

    _, positive, lines = card("pr", "roc", 0.5, 0.17)
    assert lines == [
        f"PPV (precision): {ILL[positive].mean():.1%}",
        f"Sensitivity (recall): {positive[ILL].mean():.1%}",
    ]
    _, positive, lines = card("lift", "gains", 0.2, 2.5)
    chart = pad.plot("lift", "gains").chart
    assert lines == [
        f"{chart.y.label}: {ILL[positive].mean() / ILL.mean():.2f}",
        f"{chart.x.label}: {positive.mean():.1%}",
    ]
    cutoff, positive, lines = card("decision", "decision", 0.06, 0.03)
    benefit = np.mean(positive * np.where(ILL, 1, -cutoff / (1 - cutoff)))
    assert lines[:2] == ["Net benefit", f"risk: {benefit:.3f}"]
    _, positive, lines = card("metrics", "metrics", 0.1, 0.3)
    assert f"Specificity: {1 - positive[~ILL].mean():.1%}" in lines
    assert point_at(pad, pad.plot("roc"), 0.9, 0.3) == []


def test_pointing_at_a_forest_plot_names_the_row(pad):
    pad.state.change(pad.state.spec.with_option(GROUP, "sex"))
    pad.settle()
    assert point_at(pad, pad.plot("forest", "subgroups"), 0.74, -2) == [
        "sex: All",
        "AUC of risk (95% CI): 0.740",
    ]


def test_the_stability_of_a_locked_cutoff_is_read_in_the_development_data(app, tmp_path):
    open_case(app, "validation", tmp_path)
    plot = app.plot("stability", "metrics")
    highest = app.state.analysis.in_development.markers[0].extremes[1]
    (heading,) = point_at(app, plot, highest, 0.5)
    assert float(heading.removeprefix("egfr ≤ ")) == pytest.approx(highest, abs=1)


def test_tabs_without_room_wait_under_more(pad):
    charts, bar = pad.space.charts, pad.space.charts.tabBar()
    assert not charts.more.isVisible()
    pad.state.change(pad.state.spec.with_option(GROUP, "sex"))
    pad.window.resize(1050, 740)
    pad.settle()
    charts.open("roc")

    def on_the_bar():
        return [bar.tabText(i) for i in range(bar.count()) if bar.tabRect(i).width() > 0]

    menu = charts.more.menu()
    menu.popup(QPoint())
    folded = [action.text() for action in menu.actions()]
    assert charts.more.isVisible()
    assert len(folded + on_the_bar()) == sum(map(charts.isTabVisible, range(charts.count())))
    pad.pick_from_menu(folded[0])
    assert charts.tabText(charts.currentIndex()) == folded[0]
    assert folded[0] in on_the_bar()
    right = max(bar.tabRect(index).right() for index in range(bar.count()))
    assert right < charts.more.mapTo(bar.parent(), QPoint()).x()
