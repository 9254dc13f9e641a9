"""A pyqtgraph plot that shows a Chart, and zooms and pans."""

import html
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QMargins, QMarginsF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from roc_app.core.charts.description import Axis, Chart, Layer, Range, are_alike
from roc_app.gui import theme
from roc_app.gui.canvas.axis_table import paint_table, room_for_table
from roc_app.gui.canvas.drawing import Backdrop, Overlay
from roc_app.gui.canvas.legend import Legend
from roc_app.gui.canvas.surface import Surface
from roc_app.gui.one_line import fitted_name
from roc_app.gui.turns import Turns

MOST_ZOOM = 2000
# With fewer curves, all the charts of a tab are described and drawn in one go.
MANY_CURVES = 16
# In pixels. A curve runs along the frame, so a click may miss the frame by this much.
SLACK = 6
# In pixels. Nothing is drawn in an area that is narrower or lower.
SMALLEST_AREA = 20
LEFT_MARGIN, TOP_MARGIN, RIGHT_MARGIN, BOTTOM_MARGIN = 6, 8, 12, 2


class Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A view box and two axes. A PlotWidget would also build menus that are never used."""

    # Its margins have changed, or whether it is square.
    reshaped = Signal()
    chart_changed = Signal()

    def __init__(self, turns: Turns | None = None) -> None:
        # pyqtgraph's constructor calls resizeEvent, which reads this.
        self.chart: Chart | None = None
        super().__init__()
        self._turns = turns or Turns(self)
        # What the axes, and any table under them, need around the data.
        self.margins = QMargins()
        self.is_square = False
        # An axis title that is too long keeps what tells its score from these.
        self.score_names: list[str] = []
        # False while its legend is outside.
        self._has_legend = True
        # What is drawn over the chart for the cutoff, and for the pointer.
        self.marks: list[Layer] = []
        self.hover: list[Layer] = []
        self._small_font = QFont(self.font())
        self._small_font.setPointSizeF(self.font().pointSizeF() * 0.92)
        # The marks move all the time, so an index of where items are would only slow them.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        # Qt keeps what drawBackground paints, until resetCachedContent is called.
        self.setCacheMode(self.CacheModeFlag.CacheBackground)
        # Items are laid out as a paint begins, and must not ask for a second one.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setAntialiasing(True)
        self.ci.setSpacing(0)
        self.box = self.ci.addViewBox(row=0, col=1, enableMenu=False)
        self.box.disableAutoRange()
        # These only hold other items. Told so, Qt does not call into Python to paint them.
        for holder in (self.ci, self.box, self.box.childGroup):
            holder.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.axes = {
            "bottom": self._add_axis("bottom", row=1, column=1),
            "left": self._add_axis("left", row=0, column=0),
        }
        self._axes_made_for: tuple[object, ...] = ()
        self._shown_for: tuple[object, ...] = ()
        self._backdrop = Backdrop(self)
        self._overlay = Overlay(self.box, self._backdrop)
        # What the backdrop was laid out on, or None until the next paint lays it out again.
        self._surface: Surface | None = None
        self.box.geometryChanged.connect(self._redraw)
        self.box.geometryChanged.connect(self._name_rows)
        self.box.sigRangeChanged.connect(self._follow_zoom)

    def show_chart(self, chart: Chart) -> None:
        self.hover = []
        if self.chart is not None and self._is_on_show(self.chart, chart):
            # Most changes, and most results that arrive, leave most charts as they are.
            self.chart = replace(chart, layers=self.chart.layers)
            return
        if self.chart is None or _extent(self.chart) != _extent(chart):
            # Halfway through, the view would count as zoomed, and the axes be styled for that.
            self.chart = None
            self._view_whole(chart)
        self.chart = chart
        self._shown_for = (theme.colours(), self.score_names)
        self.box.setMouseEnabled(x=not _has_rows(chart), y=chart.square or _has_rows(chart))
        self._update_view()
        self.chart_changed.emit()

    def _is_on_show(self, shown: Chart, chart: Chart) -> bool:
        return (
            self._shown_for == (theme.colours(), self.score_names)
            and _frame(shown) == _frame(chart)
            and are_alike(shown.layers, chart.layers)
        )

    def show_legend(self, is_shown: bool) -> None:
        if is_shown != self._has_legend:
            self._has_legend = is_shown
            self._redraw()

    @property
    def legend(self) -> Legend:
        return self._backdrop.legend

    def score_in_legend(self, position: QPointF) -> str | None:
        """The column of the score whose entry is there."""
        row = self.legend.row_at(self.box.mapFromScene(self.mapToScene(position.toPoint())))
        return row.score if row else None

    def show_marks(self, marks: list[Layer], hover: list[Layer]) -> None:
        if marks is self.marks and hover == self.hover:
            return
        self.marks = marks
        self.hover = hover
        self._repaint_overlay()

    def show_focus(self, focused: bool) -> None:
        self._overlay.focus_ring.setVisible(focused)
        self._repaint_overlay()

    def to_chart(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def to_widget(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))

    def is_on_data(self, position: QPointF) -> bool:
        """False over the legend, the axes and the margins."""
        point = self.box.mapFromScene(self.mapToScene(position.toPoint()))
        surface = self.measure_surface()
        if any(surface.rectangle(box).contains(point) for box in self._backdrop.taken):
            return False
        return bool(self.box.rect().adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(point))

    @property
    def zoom(self) -> Range | None:
        """The range of x in view, or None where the whole chart is."""
        if self.chart is None:
            return None
        x, y = self._view()
        if _shows_all(x, self.chart.x) and _shows_all(y, self.chart.y):
            return None
        return x

    def reset_zoom(self) -> None:
        if self.chart is not None:
            self.box.setRange(xRange=self.chart.x.padded, yRange=self.chart.y.padded, padding=0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._surface is not None and self._surface.pixel_ratio != self.devicePixelRatioF():
            # The window has moved to a screen of another scale.
            self._redraw()
        if self._surface is None and self._forget_picture not in self._turns.waiting:
            self._lay_out_backdrop()
        if self._surface is not None:
            self._overlay.show(self.marks, self.hover, self._surface)
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        super().drawBackground(painter, exposed)
        if self._surface is not None and self.chart is not None:
            self._backdrop.paint(painter, self.box.scenePos())
            self.legend.paint(painter, self.box.scenePos(), self._surface)
            under_axis = QPointF(0, self.box.height() + self.axes["bottom"].height())
            paint_table(painter, self.chart, self._surface, self.box.scenePos() + under_axis)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart is not None:
            self._fit_axes(self.chart)

    def _view(self) -> tuple[Range, Range]:
        (left, right), (bottom, top) = self.box.viewRange()
        return (left, right), (bottom, top)

    def _view_whole(self, chart: Chart) -> None:
        (left, right), (bottom, top) = _extent(chart)
        self.box.setLimits(
            xMin=left,
            xMax=right,
            yMin=bottom,
            yMax=top,
            minXRange=(right - left) / MOST_ZOOM,
            minYRange=(top - bottom) / MOST_ZOOM,
        )
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def _follow_zoom(self) -> None:
        self._update_view()
        # The axes have moved, so the curves cannot wait.
        self._turns.finish(self._forget_picture)

    def _update_view(self) -> None:
        self._redraw()
        if self.chart is None:
            return
        table_room = room_for_table(self.chart, self._small_font)
        wanted = (self.chart.x, self.chart.y, table_room, theme.colours(), self.zoom is None)
        if wanted != self._axes_made_for:
            self._axes_made_for = wanted
            self.setBackground(theme.colours().paper)
            self._style_axis("bottom", self.chart.x)
            self._style_axis("left", self.chart.y)
            self._fit_axes(self.chart)
        self._name_rows()

    def _name_rows(self) -> None:
        """As many as have room, counted from the lowest. Zooming in names the others."""
        if self.chart is None or not _has_rows(self.chart):
            return
        _, (bottom, top) = self._view()
        letter = QFontMetrics(self._small_font).ascent()
        least_gap = letter * (top - bottom) / max(self.box.height(), 1)
        named: list[tuple[float, str]] = []
        for place, name in sorted(self.chart.y.ticks or ()):
            if not named or place - named[-1][0] >= least_gap:
                named.append((place, name))
        self.axes["left"].setTicks([named])

    def _redraw(self) -> None:
        if self.chart and len(self.chart.curves or self.chart.tracks) >= MANY_CURVES:
            self._turns.add(self, self._forget_picture)
        else:
            self._forget_picture()

    def _forget_picture(self) -> None:
        """The work waits for the next paint, so that several changes in a row cost one."""
        self._surface = None
        self.resetCachedContent()

    def _repaint_overlay(self) -> None:
        self.viewport().update(self.box.sceneBoundingRect().toAlignedRect())

    def measure_surface(self) -> Surface:
        x, y = self._view()
        return Surface(
            width=self.box.width(),
            height=self.box.height(),
            x=x,
            y=y,
            palette=theme.colours(),
            font=self._small_font,
            pixel_ratio=self.devicePixelRatioF(),
        )

    def _lay_out_backdrop(self) -> None:
        surface = self.measure_surface()
        has_room = min(surface.width, surface.height) >= SMALLEST_AREA
        self._overlay.frame.setVisible(has_room)
        if self.chart is not None and has_room:
            self._surface = surface
            self._backdrop.show(self.chart.layers, surface, has_legend=self._has_legend)

    def _add_axis(self, side: str, row: int, column: int) -> pg.AxisItem:
        colours = theme.colours()
        item = pg.AxisItem(side, pen=colours.muted, textPen=colours.text, linkView=self.box)
        self.ci.addItem(item, row, column)
        # Left on, it would show 0.1 as 100.
        item.enableAutoSIPrefix(False)
        item.setTickDensity(1.4)
        item.setCacheMode(item.CacheMode.DeviceCoordinateCache)
        item.setStyle(
            hideOverlappingLabels=False,
            tickFont=self._small_font,
            tickLength=3,
            maxTickLevel=0,
            tickTextOffset=4,
        )
        return item

    def _style_axis(self, side: str, axis: Axis) -> None:
        item = self.axes[side]
        colours = theme.colours()
        if item.textPen().color() != QColor(colours.text):
            item.setPen(colours.muted)
            item.setTextPen(colours.text)
        # Zoomed in, a few fixed ticks would leave the axis bare, so pyqtgraph chooses them.
        # A table's columns need theirs.
        is_free = self.zoom is not None and self.chart is not None and self.chart.table is None
        if axis.ticks is None or (is_free and _has_plain_ticks(axis)):
            item.setTicks(None)
        else:
            item.setTicks([list(axis.ticks)])

    def _fit_axes(self, chart: Chart) -> None:
        """Sizes the axes, and centres a square plot in the room that is left."""
        line_height = self.fontMetrics().height()
        axis_width = self._widest_tick(chart.y) + line_height + 16
        axis_height = 2 * line_height + 8
        self.axes["left"].setWidth(axis_width)
        self.axes["bottom"].setHeight(axis_height)
        table_room = room_for_table(chart, self._small_font)
        left = LEFT_MARGIN + max(table_room.left() - axis_width, 0)
        right = max(RIGHT_MARGIN, table_room.right())
        bottom = BOTTOM_MARGIN + table_room.bottom()
        margins = QMarginsF(left + axis_width, TOP_MARGIN, right, bottom + axis_height).toMargins()
        if margins != self.margins or chart.square != self.is_square:
            self.margins = margins
            self.is_square = chart.square
            self.reshaped.emit()
        free_width = self.width() - axis_width - left - right
        free_height = self.height() - axis_height - TOP_MARGIN - bottom
        width, height = free_width, free_height
        if chart.square:
            width = height = min(free_width, free_height)
        beside = (free_width - width) / 2
        above = (free_height - height) / 2
        self.ci.setContentsMargins(
            left + beside, TOP_MARGIN + above, right + beside, bottom + above
        )
        self._label_axis("bottom", chart.x.label, room=int(width) + 20)
        self._label_axis("left", chart.y.label, room=int(height) + 20)

    def _widest_tick(self, axis: Axis) -> int:
        may_be_chosen_by_pyqtgraph = axis.ticks is None or self.zoom is not None
        texts = ["0.000" if may_be_chosen_by_pyqtgraph else "0.0"]
        texts += [text for _, text in axis.ticks or ()]
        return max(map(QFontMetrics(self._small_font).horizontalAdvance, texts))

    def _label_axis(self, side: str, label: str, room: int) -> None:
        metrics = self.fontMetrics()
        excess = metrics.horizontalAdvance(label) - room
        if excess > 0 and (named := [name for name in self.score_names if name in label]):
            name = max(named, key=len)
            room_for_name = metrics.horizontalAdvance(name) - excess
            label = label.replace(name, fitted_name(name, self.score_names, metrics, room_for_name))
        text = metrics.elidedText(label, Qt.TextElideMode.ElideRight, room)
        item = self.axes[side]
        # The label is read as HTML, which is slow.
        if item.labelText != html.escape(text):
            item.setLabel(html.escape(text), color=theme.colours().text)
            # Only a resize centres the label.
            item.resizeEvent()


def _extent(chart: Chart) -> tuple[Range, Range]:
    return chart.x.padded, chart.y.padded


def _frame(chart: Chart) -> tuple[object, ...]:
    """All but its layers that decides how it looks, and where its legend goes."""
    is_movable = bool(chart.tracks), bool(chart.handle)
    return chart.x, chart.y, chart.square, chart.table, _has_rows(chart), is_movable


def _has_rows(chart: Chart) -> bool:
    """As a forest plot has. The two classes along a score are not a list of rows."""
    return chart.y.write is None and not chart.tracks


def _shows_all(view: Range, axis: Axis) -> bool:
    low, high = axis.padded
    return view[1] - view[0] > 0.999 * (high - low)


def _has_plain_ticks(axis: Axis) -> bool:
    """Whether its ticks only state their own positions, as pyqtgraph's would."""
    return bool(axis.ticks) and all(text == f"{at:.1f}" for at, text in axis.ticks or ())
