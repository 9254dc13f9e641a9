"""All that is drawn inside the axes, in two parts, so that a drag repaints little."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsScene

from roc_app.core.charts import placement
from roc_app.core.charts.description import Layer
from roc_app.core.charts.notes import NotePlacer, Placed
from roc_app.gui.canvas.items import NoteItems, ShapeItems, note_placer
from roc_app.gui.canvas.legend import Legend
from roc_app.gui.canvas.surface import Surface


class Backdrop:
    """The chart's layers and legend, which stay as they are while the cutoff moves.

    They are in a scene of their own, which the plot paints as its background. Qt caches that as
    one picture however many curves there are, and the mouse cannot reach the items in it.
    """

    def __init__(self, owner: QObject) -> None:
        self._scene = QGraphicsScene(owner)
        self._scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._frame = _clipping_frame()
        self._scene.addItem(self._frame)
        self._shapes = ShapeItems(self._frame)
        self.legend = Legend()
        # A chart's notes make way for the cutoff's, so the overlay shows them.
        self._placer: NotePlacer | None = None
        # The legend's box, which notes keep out of.
        self.taken: list[placement.Box] = []

    def show(self, layers: Sequence[Layer], surface: Surface, *, has_legend: bool) -> None:
        self._frame.setRect(0, 0, surface.width, surface.height)
        self._shapes.show(layers, surface)
        self._placer = note_placer(layers, surface)
        self.taken = self.legend.lay_out(layers if has_legend else [], surface)

    def place_notes(self, marks: list[Layer]) -> list[Placed]:
        """Those among the marks, and its own."""
        return self._placer.place(marks, self.taken) if self._placer else []

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        area = self._frame.rect()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._scene.render(painter, area.translated(corner), area)


class Overlay:
    """What moves over the backdrop: the cutoff's marks, the hover's, and notes that dodge them."""

    def __init__(self, parent: QGraphicsItem, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        self.frame = _clipping_frame()
        self.frame.setParentItem(parent)
        self._shapes = ShapeItems(self.frame)
        self._notes = NoteItems(self.frame, z=4)
        self.focus_ring = QGraphicsRectItem(self.frame)
        self.focus_ring.setZValue(5)
        self.focus_ring.hide()

    def show(self, marks: list[Layer], hover: list[Layer], surface: Surface) -> None:
        area = QRectF(0, 0, surface.width, surface.height)
        self.frame.setRect(area)
        self.focus_ring.setRect(area.adjusted(1, 1, -1, -1))
        self.focus_ring.setPen(surface.colour("accent"))
        self._shapes.show(marks + hover, surface)
        self._notes.show(self._backdrop.place_notes(marks), surface)


def _clipping_frame() -> QGraphicsRectItem:
    frame = QGraphicsRectItem()
    frame.setPen(Qt.PenStyle.NoPen)
    frame.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
    frame.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
    return frame
