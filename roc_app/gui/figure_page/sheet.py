"""The figure as it will be saved, on a sheet of paper."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from roc_app.gui import theme
from roc_app.gui.widgets import AROUND

if TYPE_CHECKING:
    from roc_app.output.figure import Preview

_MARGIN = 2 * AROUND


class Sheet(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The figure")
        self.setMinimumSize(240, 200)
        self.preview: Preview | None = None
        self.image = QImage()

    @property
    def pixels(self) -> QSize:
        """The room for the figure, in the screen's own pixels."""
        return (self.size() - QSize(2 * _MARGIN, 2 * _MARGIN)) * self.devicePixelRatioF()

    @property
    def paper(self) -> QRectF:
        """Where the figure lies. Until it is drawn for a new size, the old picture is stretched."""
        size = self.image.size()
        fitted = size.scaled(self.pixels, Qt.AspectRatioMode.KeepAspectRatio)
        if (fitted - size).width() not in range(-2, 8):
            size = fitted
        ratio = self.devicePixelRatioF()
        corner = (self.size() * ratio - size) / 2
        return QRectF(QPointF(corner.width(), corner.height()) / ratio, QSizeF(size) / ratio)

    def show_preview(self, preview: "Preview") -> None:
        self.preview = preview
        height, width, _ = preview.rgba.shape
        self.image = QImage(preview.rgba.data, width, height, QImage.Format.Format_RGBA8888).copy()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface("left_out")))
            if self.preview is None:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            painter.fillRect(self.paper.adjusted(-1, -1, 1, 2), QColor(theme.surface("line")))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.paper, self.image)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()
