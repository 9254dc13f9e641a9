"""What the pointer is over: a mark on the chart, and a card with the chart's values there."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QWidget

from roc_app.core import formats, wording
from roc_app.core.charts import readout
from roc_app.core.charts.curves import pr_points, roc_points
from roc_app.core.charts.description import Chart, Dots, Layer, Line, Plane, Track
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.charts.thinning import CurveTrack
from roc_app.gui.canvas import picking
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.widgets import AROUND, SMALL, Text

# In pixels: how near the pointer must be to a curve, and to a dot that stands apart from it.
REACH = 40
DOT_REACH = 6
_POINTS_IN = {Plane.ROC: roc_points, Plane.PR: pr_points}


@dataclass(frozen=True)
class _Reading:
    x: float
    # None for an upright through the whole chart.
    y: float | None
    lines: list[str]


class Hover:
    def __init__(self, plot: Plot, kind: ChartKind, canvas: QWidget) -> None:
        self._plot = plot
        self._kind = kind
        self._canvas = canvas
        # It is the canvas's, so that a small chart does not clip it.
        self.card = Text(scale=SMALL, wrap=False)
        self.card.setObjectName("readout")
        self.card.setParent(canvas)
        self.card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.card.hide()

    def show(self, scene: Scene, pointer: QPointF) -> None:
        plot = self._plot
        reading = None
        if plot.chart is not None and plot.is_on_data(pointer):
            reading = self._read(plot.chart, scene, pointer)
        if reading is None:
            self.hide()
            return
        plot.show_marks(plot.marks, [self._mark(reading)])
        self.card.show_text("\n".join(reading.lines))
        self.card.adjustSize()
        self._move_card(plot.mapTo(self._canvas, pointer.toPoint()))

    def hide(self) -> None:
        self.card.hide()
        self._plot.show_marks(self._plot.marks, hover=[])

    def _read(self, chart: Chart, scene: Scene, pointer: QPointF) -> _Reading | None:
        plot = self._plot
        x, y = plot.to_chart(pointer)
        point = readout.nearest_point(chart.layers, x, y, plot.box.viewPixelSize())
        on_point = None
        if point is not None and point.distance <= REACH:
            on_point = _Reading(point.x, point.y, readout.of_point(chart, point))
        tracks = chart.tracks or _tracks_in_plane(chart)
        if not tracks:
            return on_point
        hit = picking.nearest_among(plot, tracks, scene, pointer)
        x, y_of_row = hit.track.locate(hit.row)
        if point is not None and point.distance <= DOT_REACH:
            is_upright = y_of_row is None
            is_named_dot = isinstance(point.layer, Dots) and point.layer.label is not None
            is_off_the_track = not is_upright and hit.distance > point.distance + 2 * DOT_REACH
            if (is_upright and is_named_dot) or is_off_the_track:
                return on_point
        if hit.distance > REACH:
            return None
        lines = _cutoff_of(chart, hit)
        if y_of_row is None:
            return _Reading(x, None, lines + self._along_upright(chart, scene, x))
        return _Reading(x, y_of_row, lines + readout.at_point(chart, x, y_of_row))

    def _along_upright(self, chart: Chart, scene: Scene, x: float) -> list[str]:
        if not readout.named_lines(chart):
            return readout.bars_at(chart, x)
        # The lines on show pass through a grid. Zoomed in on x, they have its exact values.
        return readout.lines_at(self._kind.describe(replace(scene, zoom=(x, x))), x)

    def _mark(self, reading: _Reading) -> Layer:
        if reading.y is None or math.isnan(reading.y):
            _, heights = self._plot.box.viewRange()
            return Line([reading.x, reading.x], heights, "muted", width=0.8)
        return Dots([reading.x], [reading.y], "text", size=7, hollow=True)

    def _move_card(self, pointer: QPoint) -> None:
        """Below the pointer and to its right, or on the other side where the canvas ends."""
        card, canvas = self.card, self._canvas
        x, y = pointer.x() + AROUND, pointer.y() + 2 * AROUND
        if x + card.width() > canvas.width():
            x = pointer.x() - AROUND - card.width()
        if y + card.height() > canvas.height():
            y = pointer.y() - AROUND - card.height()
        card.move(max(x, 0), max(y, 0))
        card.raise_()


def _tracks_in_plane(chart: Chart) -> list[Track]:
    """A curve has its cutoffs, also where they cannot be picked."""
    if chart.plane is None:
        return []
    points = _POINTS_IN[chart.plane]
    return [CurveTrack.of(at, marker, points, None) for at, marker in enumerate(chart.markers)]


def _cutoff_of(chart: Chart, hit: picking.Hit) -> list[str]:
    """After the name of its curve, where the curves are not the scores."""
    marker = hit.track.marker
    are_the_scores = bool(chart.tracks) and not chart.with_cutoff
    lines = [] if are_the_scores else [chart.curves[hit.track.index].name]
    lines.append(wording.condition(marker, marker.curve.threshold(hit.row)))
    return [formats.elide(line, readout.LONGEST_NAME) for line in lines]
