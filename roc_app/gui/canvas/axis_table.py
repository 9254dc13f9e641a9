"""The table under a chart's x axis, painted in the plot's margin. Lengths are in pixels."""

import math

from PySide6.QtCore import QMarginsF, QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from roc_app.core.charts.description import Chart
from roc_app.gui.canvas.surface import Surface

# Margins grow in steps of this size, so that the plot keeps still while the texts change.
MARGIN_STEP = 24


def room_for_table(chart: Chart, font: QFont) -> QMarginsF:
    """How far it reaches past the plot's sides, and its height."""
    if chart.table is None:
        return QMarginsF()
    metrics = QFontMetricsF(font)
    left = chart.table.reach_left(metrics.horizontalAdvance)
    right = chart.table.reach_right(metrics.horizontalAdvance)
    return QMarginsF(_stepped(left), 0, _stepped(right), chart.table.lines * metrics.height())


def _stepped(length: float) -> int:
    return MARGIN_STEP * math.ceil(length / MARGIN_STEP)


def paint_table(painter: QPainter, chart: Chart, surface: Surface, corner: QPointF) -> None:
    """`corner` is under the axis, in line with the plot's left side."""
    table, ticks = chart.table, chart.x.ticks
    if table is None or ticks is None:
        return
    metrics = QFontMetricsF(surface.font)
    measure = metrics.horizontalAdvance
    places = [surface.point(place, 0).x() for place, _ in ticks]
    step = table.step(places[1] - places[0], measure)
    # Zoomed in, some ticks are out of view.
    columns = [at for at in range(0, len(places), step) if 0 <= places[at] <= surface.width]

    def write(text: str, x: float, line: int) -> None:
        painter.drawText(corner + QPointF(x, line * metrics.height() + metrics.ascent()), text)

    left = -table.reach_left(measure)
    painter.setFont(surface.font)
    painter.setPen(surface.colour("text"))
    write(table.heading, left, 0)
    for line, row in enumerate(table.rows, 1):
        painter.setPen(surface.colour(row.ink))
        write(row.name, left, line)
        for column in columns:
            cell = row.cells[column]
            write(cell, places[column] - measure(cell) / 2, line)
