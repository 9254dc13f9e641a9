"""A pyqtgraph plot that shows a Chart, and zooms and pans."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPixmap, QResizeEvent

from roc_app.core.charts import placement
from roc_app.core.charts.description import Axis, Chart, Layer, Range
from roc_app.gui import theme
from roc_app.gui.canvas.painting import Surface

MOST_ZOOM = 2000
# In pixels.
SLACK = 6


class _Drawing(pg.GraphicsWidget):  # type: ignore[misc]
    """The layers are painted once into a picture, so a moving cutoff only repaints its marks."""

    def __init__(self, plot: "Plot") -> None:
        super().__init__(plot.box)
        self.plot = plot
        self.picture: QPixmap | None = None
        self.ink = np.empty((2, 0))
        self.taken: list[placement.Box] = []

    def redraw(self) -> None:
        self.picture = None
        self.setGeometry(self.plot.box.rect())
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        chart, surface = self.plot.chart, self.plot.surface()
        if chart is None or min(surface.width, surface.height) < 20:
            return
        ratio = self.plot.devicePixelRatioF()
        if self.picture is None or self.picture.devicePixelRatio() != ratio:
            self.picture = QPixmap(int(surface.width * ratio) + 1, int(surface.height * ratio) + 1)
            self.picture.setDevicePixelRatio(ratio)
            self.picture.fill(surface.colour("paper"))
            self.ink = placement.ink_points(chart.layers, surface.x, surface.y)
            with QPainter(self.picture) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                surface.draw(own, chart.layers)
                self.taken = surface.draw_legend(own, chart.layers, self.ink)
        painter.setClipRect(QRectF(0, 0, surface.width, surface.height))
        painter.drawPixmap(0, 0, self.picture)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        moving = self.plot.marks + self.plot.hover
        surface.draw(painter, moving)
        notes = placement.by_priority(self.plot.hover + self.plot.marks + chart.layers)
        surface.draw_notes(painter, notes, self.taken, self.ink)
        if self.plot.focused:
            painter.setPen(surface.colour(0))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(1, 1, surface.width - 2, surface.height - 2))


class Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A view box and two axes. A PlotWidget would also build menus that are never used."""

    def __init__(self) -> None:
        self.chart: Chart | None = None
        super().__init__()
        self.marks: list[Layer] = []
        self.hover: list[Layer] = []
        self.focused = False
        self.box = self.ci.addViewBox(0, 1, enableMenu=False)
        self.axes = {side: pg.AxisItem(side, linkView=self.box) for side in ("bottom", "left")}
        self.ci.setSpacing(0)
        for axis, place in zip(self.axes.values(), ((1, 1), (0, 0)), strict=True):
            self.ci.addItem(axis, *place)
            # Left on, it would show 0.1 as 100.
            axis.enableAutoSIPrefix(False)
            axis.setTickDensity(1.4)
            axis.setStyle(hideOverlappingLabels=False)
        self.box.disableAutoRange()
        self.small = QFont(self.font())
        self.small.setPointSizeF(self.font().pointSizeF() * 0.92)
        self.drawing = _Drawing(self)
        self.drawing.setZValue(10)
        self._style: tuple[object, ...] = ()
        self.box.sigResized.connect(self.drawing.redraw)
        self.box.sigRangeChanged.connect(self._on_range)

    def surface(self) -> Surface:
        (left, right), (bottom, top) = self.box.viewRange()
        return Surface(
            self.box.width(),
            self.box.height(),
            (left, right),
            (bottom, top),
            theme.colours(),
            self.small,
        )

    def to_chart(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def is_on_data(self, position: QPointF) -> bool:
        """False over the legend, the axes and the margins."""
        point = self.box.mapFromScene(self.mapToScene(position.toPoint()))
        legends = map(self.surface().rectangle, self.drawing.taken)
        # A curve runs along the frame, so a click may just miss it.
        inside = self.box.rect().adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(point)
        return inside and not any(legend.contains(point) for legend in legends)

    def to_widget(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))

    @property
    def zoom(self) -> Range | None:
        """The range of x in view, or None where the whole chart is."""
        if self.chart is None:
            return None
        view, whole = (
            np.array(self.box.viewRange()),
            np.array([self.chart.x.padded, self.chart.y.padded]),
        )
        return (
            None if (np.ptp(view, axis=1) > 0.999 * np.ptp(whole, axis=1)).all() else tuple(view[0])
        )

    def reset_zoom(self) -> None:
        if self.chart is not None:
            self.box.setRange(xRange=self.chart.x.padded, yRange=self.chart.y.padded, padding=0)

    def show_chart(self, chart: Chart) -> None:
        old, self.chart, self.hover = self.chart, chart, []
        if old is None or (old.x.padded, old.y.padded) != (chart.x.padded, chart.y.padded):
            (left, right), (bottom, top) = chart.x.padded, chart.y.padded
            self.box.setLimits(
                xMin=left,
                xMax=right,
                yMin=bottom,
                yMax=top,
                minXRange=(right - left) / MOST_ZOOM,
                minYRange=(top - bottom) / MOST_ZOOM,
            )
            self.reset_zoom()
        self.box.setMouseEnabled(x=True, y=chart.square)
        self._on_range()

    def show_focus(self, focused: bool) -> None:
        self.focused = focused
        self.drawing.update()

    def show_marks(self, marks: list[Layer], hover: list[Layer]) -> None:
        self.marks, self.hover = marks, hover
        self.drawing.update()

    def _on_range(self) -> None:
        self.drawing.redraw()
        if self.chart is None:
            return
        ink, zoomed = theme.colours(), self.zoom is not None
        style = (self.chart.x, self.chart.y, ink, zoomed)
        if style != self._style:
            self._style = style
            self.setBackground(ink.paper)
            for side, axis in (("bottom", self.chart.x), ("left", self.chart.y)):
                own = self.axes[side]
                own.setPen(ink.muted)
                own.setTextPen(ink.text)
                own.setStyle(tickFont=self.small, tickLength=3, maxTickLevel=0, tickTextOffset=4)
                # Zoomed in, a share's few fixed ticks would leave the axis bare.
                is_share = axis.ticks is not None and all(
                    text == f"{at:.1f}" for at, text in axis.ticks
                )
                own.setTicks(
                    None
                    if axis.ticks is None or (zoomed and is_share and axis.ticks)
                    else [list(axis.ticks)]
                )
            self._fit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Size the axes, and centre a square plot in the room that is left."""
        if self.chart is None:
            return
        metrics, line = QFontMetrics(self.small), self.fontMetrics().height()
        ticks = self.chart.y.ticks
        labels = ["0.000"] if ticks is None or self.zoom else ["0.0"]
        widest = max(
            map(metrics.horizontalAdvance, labels + [t for _, t in ticks or ()]), default=0
        )
        left, bottom, top, right = widest + line + 16, 2 * line + 8, 8, 18
        self.axes["left"].setWidth(left)
        self.axes["bottom"].setHeight(bottom)
        wide, tall = self.width() - left - right, self.height() - bottom - top - 2
        side = min(wide, tall)
        across, down = ((wide - side) / 2, (tall - side) / 2) if self.chart.square else (0, 0)
        self.ci.setContentsMargins(across + 6, top + down, right + across - 6, down + 2)
        self._label("bottom", self.chart.x, wide - 2 * across + 20)
        self._label("left", self.chart.y, tall - 2 * down + 20)

    def _label(self, side: str, axis: Axis, room: float) -> None:
        text = self.fontMetrics().elidedText(axis.label, Qt.TextElideMode.ElideMiddle, int(room))
        self.axes[side].setLabel(html.escape(text), color=theme.colours().text)
        # Only a resize centres the label.
        self.axes[side].resizeEvent()
