"""Legends are whole, cover nothing, keep still, and select a score."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QApplication

from roc_app.core.charts.description import Line
from roc_app.core.charts.short_names import short_names
from roc_app.core.spec import GROUP, Score, Spec
from roc_app.gui.canvas.board import Board
from roc_app.gui.status import Activity
from tests.support import write

LONG = [f"Plasma biomarker panel {number:02}" for number in range(10)]


def open_study(app, folder, names, seed=0, sites=2):
    random = np.random.default_rng(seed)
    ill = np.arange(400) // sites % 2
    scores = random.normal(ill[:, None] * random.uniform(-0.5, 2.5, len(names)))
    lines = [",".join(["y", "site", *names])]
    for row, values in enumerate(scores.round(3)):
        lines.append(",".join(map(str, [ill[row], row % sites, *values])))
    spec = Spec(outcome="y", positive=("1",), scores=tuple(map(Score, names)), resampling="never")
    app.open(write(folder, "\n".join(lines)), spec)


def board_of(plot):
    QApplication.processEvents()
    return next(one for one in plot.window().findChildren(Board) if one.isAncestorOf(plot))


def names_in(table):
    return [cell.row.name for cell in table.cells]


def assert_legible(plot, names):
    """Inside and clear of every curve and label, or outside and clear of every chart."""
    board = board_of(plot)
    shared = board.legends.shared
    plot.grab()
    if plot.legend.fit is None:
        assert shared.isVisible()
        assert set(names) <= set(names_in(shared.sheet.table))
        assert board.rect().contains(shared.geometry())
        assert shared.rect().contains(shared.sheet.geometry())
        cells = [board.views[key].geometry() for key in board.shown]
        assert not any(map(shared.geometry().intersects, cells))
        return
    table, area = plot.legend.fit
    surface = plot.measure_surface()
    assert set(names) <= set(names_in(table))
    assert QRectF(0, 0, surface.width, surface.height).contains(area)
    labels = plot._backdrop.place_notes(plot.marks)
    assert any(label.note.strong for label in labels), "the cutoff has lost its label"
    assert not any(surface.rectangle(label.box).intersects(area) for label in labels)
    around = area.adjusted(-3, -3, 3, 3)
    for line in plot.chart.layers:
        if isinstance(line, Line) and line.ink != "muted":
            corners = surface.pixels(line.x, line.y)
            x, y = np.linspace(corners[:-1], corners[1:], 100).reshape(-1, 2).T
            is_within = (around.left() < x) & (x < around.right())
            assert not (is_within & (around.top() < y) & (y < around.bottom())).any()


def test_over_many_charts_a_legend_covers_no_curve_or_label_and_is_not_clipped(app, tmp_path):
    named_all = set()
    for seed in range(8):
        names = [f"marker {number}" for number in range(1 + seed % 4)] if seed < 6 else LONG
        open_study(app, tmp_path, names, seed)
        for size in ((1366, 740), (1920, 1050)):
            app.window.resize(*size)
            for key in ("roc", "pr"):
                assert_legible(app.plot(key), names[:1])
                if fit := app.plot(key).legend.fit:
                    named = [name for name in names_in(fit.table) if name in names]
                    assert named in (names, names[:1])
                    named_all.add(named == names)
    assert named_all == {False, True}


def test_the_table_that_keys_the_curves_tells_long_names_apart(app, tmp_path):
    open_study(app, tmp_path, [f"{name} after a night of fasting" for name in LONG])
    view = app.table("scores").view
    for row in range(10):
        shown = view.cells.index(row, 0).data()
        assert f"{row:02}" in shown
        assert view.fontMetrics().horizontalAdvance(shown) < view.columnWidth(0) - 30


def test_a_chart_without_room_leaves_the_others_their_legends(app, tmp_path):
    names = [f"{name} after a night of fasting" for name in LONG[:2]]
    open_study(app, tmp_path, names)
    app.window.resize(1600, 900)
    roc, pr = app.plot("roc"), app.plot("pr")
    for plot in (roc, pr):
        assert_legible(plot, names[:1])
    assert roc.legend.fit is not None
    assert pr.legend.fit is None
    assert "AUC" not in board_of(pr).legends.shared.accessibleDescription()


def test_the_selected_one_of_ten_scores_is_named_and_has_the_widest_line(app, tmp_path):
    open_study(app, tmp_path, LONG)
    app.click_cell(app.table("scores").view, 6)
    plot = app.plot("roc")
    assert_legible(plot, [LONG[6]])
    lines = [layer for layer in plot.chart.layers if isinstance(layer, Line)]
    assert max(lines, key=lambda line: line.width).ink.name == LONG[6]


def test_inside_it_keeps_still_in_a_drag_and_a_click_selects(app, tmp_path):
    app.window.resize(1920, 1050)
    open_study(app, tmp_path, ["a", "b"])
    plot = app.plot("roc")
    plot.grab()
    before = plot.legend.fit.area
    app.drag(plot, (0.1, 0.6), (0.5, 0.8), (0.9, 0.97))
    table, area = plot.legend.fit
    assert area == before
    spec = app.state.spec
    for index in (1, 0):
        centre = QPointF(plot.box.scenePos() + area.topLeft() + table.cells[index].area.center())
        app.click(plot.viewport(), plot.mapFromScene(centre))
        assert app.state.active == index
    assert app.state.spec == spec


def test_a_legend_follows_its_corner_when_the_plot_grows(app, tmp_path):
    open_study(app, tmp_path, ["a"], seed=4)
    for size in ((1366, 740), (1920, 1050)):
        app.window.resize(*size)
        plot = app.plot("roc")
        plot.grab()
        assert (plot.box.rect().bottomRight() - plot.legend.fit.area.bottomRight()).x() < 15


def test_outside_it_names_every_score_where_that_is_free_and_a_click_selects(app, tmp_path):
    ill = np.arange(200) % 2
    risks = np.random.default_rng(0).beta(2 + ill[:, None], 3, (200, 5)).round(3)
    names = list("abcde")
    lines = [["y", *names], *([y, *row] for y, row in zip(ill, risks, strict=True))]
    path = write(tmp_path, "\n".join(",".join(map(str, line)) for line in lines))
    app.open(path, Spec(outcome="y", scores=tuple(map(Score, names)), resampling="never"))
    plot = app.plot("calibration", "calibration")
    assert_legible(plot, names)
    board = board_of(plot)
    shared = board.legends.shared
    assert shared.x() - board.views["calibration"].geometry().right() < 15
    (cell,) = [cell for cell in shared.sheet.table.cells if cell.row.name == "d"]
    app.click(shared.sheet, cell.area.center().toPoint())
    assert app.state.active == 3


def test_progress_does_not_move_the_charts(pad):
    before = pad.space.charts.geometry()
    pad.window.findChild(Activity).cancel.show()
    pad.settle()
    assert pad.space.charts.geometry() == before


def test_forty_subgroups_are_all_named(app, tmp_path):
    open_study(app, tmp_path, ["a"], sites=40)
    app.state.change(app.state.spec.with_option(GROUP, "site"))
    app.settle()
    assert_legible(app.plot("subgroups", "subgroups"), [f"site = {n}" for n in range(40)])


def test_a_forest_plots_names_never_overlap_and_zooming_gives_the_rest(app, tmp_path):
    open_study(app, tmp_path, ["a"], sites=40)
    app.state.change(app.state.spec.with_option(GROUP, "site"))
    app.settle()
    plot = app.plot("forest", "subgroups")

    def named_rows():
        (ticks,) = plot.axes["left"]._tickLevels
        heights = [plot.to_widget(0, place).y() for place, _ in ticks]
        assert np.abs(np.diff(heights)).min() >= plot.fontMetrics().capHeight() + 2
        return [name for _, name in ticks]

    assert "All" in named_rows()
    for _ in range(2):
        app.key(plot, Qt.Key.Key_Plus)
    assert len(named_rows()) == 41


@pytest.mark.parametrize(
    ("names", "telling"),
    [
        (["Logistic model with age (CV)", "Logistic model with sex (CV)"], ["age", "sex"]),
        (["troponin_at_0h_in_ng_per_litre", "troponin_at_3h_in_ng_per_litre"], ["0h", "3h"]),
        (["Logistic regression model", "Logistic regression model (CV)"], ["Logistic", "CV"]),
    ],
)
def test_shortening_keeps_what_tells_names_apart(names, telling):
    for name, short, part in zip(names, short_names(names, 16), telling, strict=True):
        assert part in short
        assert len(short) < len(name)
