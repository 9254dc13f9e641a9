"""The figure as it will be saved, on a sheet of paper. A click selects, and a drag moves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QWidget

from roc_app.core.figure_edits import Part, Position
from roc_app.gui import theme
from roc_app.gui.figure_page import outlines
from roc_app.gui.state import State
from roc_app.gui.widgets import AROUND

if TYPE_CHECKING:
    from roc_app.output.preview import Preview, Region

_MARGIN = 2 * AROUND
_HINT = "Click any part to change it. Drag a legend or a label to move it."
# How near to a line a click must be, in pixels.
_REACH = 6
# In points, to the right and down.
_NUDGES: dict[int, Position] = {
    Qt.Key.Key_Left: (-2, 0),
    Qt.Key.Key_Right: (2, 0),
    Qt.Key.Key_Up: (0, -2),
    Qt.Key.Key_Down: (0, 2),
}


@dataclass
class _Drag:
    region: "Region"
    start: QPointF
    # None until the mouse has gone far enough for it not to be a click.
    position: Position | None = None
    is_dropped: bool = False


class Sheet(QWidget):
    resized = Signal()
    # With a Part, or None for the bare paper.
    clicked = Signal(object)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setAccessibleName("The figure")
        self.setAccessibleDescription("The arrow keys move the selected label or legend.")
        self.setMinimumSize(240, 200)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._state = state
        self.preview: Preview | None = None
        self.image = QImage()
        self.hovered: Part | None = None
        self._selected: Part | None = None
        self._drag: _Drag | None = None

    @property
    def pixels(self) -> QSize:
        """The room for the figure, in the screen's own pixels."""
        return (self.size() - QSize(2 * _MARGIN, 2 * _MARGIN)) * self.devicePixelRatioF()

    @property
    def paper(self) -> QRectF:
        """Where the figure lies. Until it is drawn for a new size, the old picture is stretched."""
        size = self.image.size()
        spare = self.pixels - size
        if min(spare.width(), spare.height()) not in (0, 1):
            size = size.scaled(self.pixels, Qt.AspectRatioMode.KeepAspectRatio)
        ratio = self.devicePixelRatioF()
        corner = (self.size() * ratio - size) / 2
        return QRectF(QPointF(corner.width(), corner.height()) / ratio, QSizeF(size) / ratio)

    @property
    def to_widget(self) -> QTransform:
        """From the figure's points."""
        assert self.preview is not None
        paper = self.paper
        scale = self.preview.pixels_per_point * paper.width() / self.image.width()
        return QTransform(scale, 0, 0, scale, paper.left(), paper.top())

    def show_preview(self, preview: "Preview") -> None:
        self.preview = preview
        height, width, _ = preview.rgba.shape
        self.image = QImage(preview.rgba.data, width, height, QImage.Format.Format_RGBA8888).copy()
        if self._drag and self._drag.is_dropped:
            self._drag = None
        self.update()

    def select(self, part: Part | None) -> None:
        self._selected = part
        self.update()

    def regions(self, part: Part | None) -> list["Region"]:
        return [one for one in self.preview.regions if one.part == part] if self.preview else []

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface("left_out")))
            if self.preview is None:
                return
            foot = QRectF(0, self.paper.bottom(), self.width(), _MARGIN)
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, _HINT)
            edge = theme.surface("box" if self.hasFocus() else "line")
            painter.fillRect(self.paper.adjusted(-1, -1, 1, 1), QColor(edge))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.paper, self.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._drag and self._drag.position:
                self._paint_drag(painter, self._drag.region, self._drag.position)
                return
            if self.hovered != self._selected:
                outlines.paint_hover(painter, self.regions(self.hovered), self.to_widget)
            outlines.paint_selection(painter, self.regions(self._selected), self.to_widget)

    def _paint_drag(self, painter: QPainter, region: "Region", position: Position) -> None:
        """A cutting of the old picture stands in, so that a drag waits for no drawing."""
        assert region.movable is not None
        box = self.to_widget.mapRect(outlines.box_of(region))
        shift = QPointF(*region.movable.distance_to(position)) * self.to_widget.m11()
        painter.fillRect(box, QColor(255, 255, 255, 200))
        painter.setClipRect(box.translated(shift))
        painter.drawImage(self.paper.translated(shift), self.image)
        painter.setClipping(False)
        moved = self.to_widget * QTransform.fromTranslate(shift.x(), shift.y())
        outlines.paint_selection(painter, [region], moved)

    def _region_at(self, place: QPointF) -> "Region | None":
        if self.preview is None:
            return None
        point = self.to_widget.inverted()[0].map(place)
        return self.preview.region_at(point.x(), point.y(), _REACH / self.to_widget.m11())

    def _hover(self, region: "Region | None") -> None:
        part = region.part if region else None
        if part == self.hovered:
            return
        self.hovered = part
        if region is None:
            self.unsetCursor()
        elif region.movable:
            self.setCursor(Qt.CursorShape.SizeAllCursor)
        else:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            region = self._region_at(event.position())
            self._drag = _Drag(region, event.position()) if region and region.movable else None
            self.clicked.emit(region.part if region else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None or drag.is_dropped or drag.region.movable is None:
            self._hover(self._region_at(event.position()))
            return
        shift = event.position() - drag.start
        if drag.position or shift.manhattanLength() >= QApplication.startDragDistance() / 2:
            shift /= self.to_widget.m11()
            drag.position = drag.region.movable.moved(shift.x(), shift.y())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag and drag.position and self._move(drag.region.part, drag.position):
            drag.is_dropped = True
        else:
            self._drag = None
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        region = next(iter(self.regions(self._selected)), None)
        if event.key() == Qt.Key.Key_Escape:
            self._drag = None
            self.clicked.emit(None)
        elif event.key() in _NUDGES and region and region.movable:
            # The picture may be a few presses behind.
            start = self._state.figures.kept.current.edit_of(region.part).position
            position = region.movable.moved(*_NUDGES[event.key()], start)
            self._move(region.part, position, gesture=("nudge", region.part))
        else:
            super().keyPressEvent(event)

    def _move(self, part: Part, position: Position, gesture: object = None) -> bool:
        """False if it is there already."""
        figure = self._state.figures.kept.current
        self._state.change_figure(figure.edited(part, position=position), gesture)
        return position != figure.edit_of(part).position

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.resized.emit()
        return super().event(event)
