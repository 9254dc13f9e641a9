"""Known points land on the right pixels of the window."""

import numpy as np
import pyqtgraph as pg
import pytest
from PIL import ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsView

from tests.gui.screen import each_tab, open_case, read_lines
from tests.outputs.charts import CHARTS, ROC_AXES
from tests.outputs.oracle.expected import expected
from tests.outputs.picture import Axis, Picture


def picture_of(view):
    image = ImageQt.fromqpixmap(view.viewport().grab()).convert("RGB")
    items = [item for item in view.items() if isinstance(item, pg.AxisItem) and item.isVisible()]
    axes = {item.orientation: read_axis(view, item) for item in items}
    return Picture(np.asarray(image), axes["bottom"], axes["left"])


def read_axis(view, item):
    """Where the axis paints each of its labels."""
    scratch = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(scratch) as painter:
        _, _, labels = item.generateDrawSpecs(painter)
    ticks = {}
    for box, _, text in labels:
        centre = view.viewportTransform().map(item.mapToScene(box.center()))
        ticks[text] = centre.x() if item.orientation == "bottom" else centre.y()
    return Axis(item.label.toPlainText().strip(), ticks)


@pytest.mark.parametrize("chart", CHARTS, ids=str)
def test_the_ink_is_where_the_numbers_say(app, tmp_path, chart):
    open_case(app, chart.case, tmp_path)
    page = next(page for title, page in each_tab(app, "Charts") if title == chart.tab)
    if chart.panel == "dots":
        app.use_chart_menu(app.plot("distribution"), "Dot plot by outcome")
    pictures = [picture_of(view) for view in page.findChildren(QGraphicsView) if view.isVisible()]
    picture = list(filter(chart.has_axes_of, pictures))[chart.place]
    chart.check(picture, expected(chart.case))


@pytest.fixture
def on_a_corner(app, tmp_path):
    """The ROC chart, the pixel of the cutoff 3 on its curve, and that cutoff's 2x2 table."""
    open_case(app, "counts", tmp_path)
    _, page = next(each_tab(app, "Charts"))
    views = page.findChildren(QGraphicsView)
    (view,) = [view for view in views if picture_of(view).x.title == ROC_AXES[0]]
    tp, fp, fn, tn = expected("counts")["markers"][0]["sample"].cells(3)
    ((across, down),) = picture_of(view).place(fp / (fp + tn), tp / (tp + fn))
    return view, QPoint(round(across), round(down)), (tp, fp, fn, tn)


def test_pointing_at_the_curve_gives_the_rates_there(app, on_a_corner):
    view, pixel, (tp, fp, fn, tn) = on_a_corner
    QTest.mouseMove(view.viewport(), pixel)
    app.settle()
    rates = f"rating ≥ 3\nSensitivity: {tp / (tp + fn):.1%}\n1 − specificity: {fp / (tn + fp):.1%}"
    assert app.texts(app.space.charts) == rates


def test_a_click_on_the_curve_picks_the_cutoff_drawn_there(app, on_a_corner):
    view, pixel, (tp, fp, _, _) = on_a_corner
    app.click(view.viewport(), pixel)
    lines = read_lines(app.inspector)
    assert "Fracture when rating ≥ 3" in lines
    assert f"Test + | {tp} | TP | {fp} | FP | {tp + fp}" in lines
