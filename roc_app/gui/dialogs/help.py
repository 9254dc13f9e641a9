"""The manual, read from the pages in docs/."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QTextBrowser, QWidget

from roc_app.bundled import bundled
from roc_app.gui.dialogs.base import ButtonRole, room_on_screen
from roc_app.gui.widgets import AROUND, button, column, named, row, style_rows

PAGES = (
    "tour",
    "data-page",
    "steps",
    "charts",
    "reading-curves",
    "results",
    "decisions",
    "subgroups",
    "validation",
    "models",
    "screening",
    "classes",
    "clusters",
    "follow-up",
    "readers",
    "more-curves",
    "files",
    "layouts",
    "cells",
    "formulas",
    "reshaping",
    "names",
    "words",
    "calculators",
    "methods",
    "references",
    "other-tools",
    "figures",
    "saving",
    "command-line",
    "python",
)
HEIGHT = 680
IMAGE_WIDTH = 720
# Beside a picture: the margins and the scroll bar.
SURROUND = 100


class _Pages(QTextBrowser):
    def __init__(self, image_width: int) -> None:
        super().__init__(openLinks=False)
        self._image_width = image_width

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        ratio = self.devicePixelRatioF()
        image = QImage(str(bundled("docs") / "images" / QUrl(name).fileName()))
        width = min(self._image_width, image.width())
        image = image.scaledToWidth(int(width * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class Help(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.paths = [bundled("docs") / f"{page}.md" for page in PAGES]
        self.titles = named(QListWidget(), "Pages")
        style_rows(self.titles, "topics")
        self.titles.addItems(
            [path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in self.paths]
        )
        self.titles.setFixedWidth(self.titles.sizeHintForColumn(0) + 2 * AROUND)
        room = room_on_screen(self)
        image_width = min(IMAGE_WIDTH, room.width() - self.titles.width() - SURROUND)
        self.page = named(_Pages(image_width), "Page")
        self.page.document().setDocumentMargin(AROUND)
        self.page.anchorClicked.connect(self._follow)
        self.titles.currentRowChanged.connect(
            lambda index: self.page.setSource(QUrl.fromLocalFile(self.paths[index]))
        )
        self.titles.setCurrentRow(0)
        buttons = QDialogButtonBox()
        buttons.addButton(button("Close", self.reject, "primary"), ButtonRole.RejectRole)
        self.setLayout(column(row(self.titles, self.page), buttons, margin=AROUND, spacing=AROUND))
        self.resize(self.titles.width() + image_width + SURROUND, min(HEIGHT, room.height()))
        self.show()

    def _follow(self, link: QUrl) -> None:
        path = bundled("docs") / link.fileName()
        if path in self.paths:
            self.titles.setCurrentRow(self.paths.index(path))
        elif path.is_file():
            self.titles.clearSelection()
            self.page.setSource(QUrl.fromLocalFile(path))
