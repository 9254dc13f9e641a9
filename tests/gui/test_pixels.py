"""Known points land on the right pixels of the window."""

import numpy as np
import pyqtgraph as pg
import pytest
from PIL import ImageQt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsView

from tests.gui.screen import each_tab, open_case
from tests.outputs.charts import CHARTS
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
    pictures = map(picture_of, page.findChildren(QGraphicsView))
    (picture,) = filter(chart.has_axes_of, pictures)
    chart.check(picture, expected(chart.case))
