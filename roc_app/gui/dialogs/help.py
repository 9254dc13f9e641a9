"""The manual, read from the pages in docs/."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QTextBrowser,
    QWidget,
)

from roc_app.bundled import bundled
from roc_app.gui.dialogs.base import ButtonRole, room_on_screen
from roc_app.gui.widgets import AROUND, button, column, named, row, style_rows

CONTENTS = "contents.md"
HEIGHT = 680
IMAGE_WIDTH = 940
# Beside a picture: the margins and the scroll bar.
SURROUND = 100
ABOVE_HEADING = 20


def listed_pages() -> dict[str, dict[str, str]]:
    """Under each heading of the contents page, the file and the title of each page in its list."""
    _introduction, *sections = (bundled("docs") / CONTENTS).read_text("utf-8").split("\n## ")
    groups = {}
    for section in sections:
        heading = section.partition("\n")[0]
        links = re.findall(r"^- \[(.+?)\]\((.+?)\)", section, re.MULTILINE)
        groups[heading] = {file: title for title, file in links}
    return groups


class _Pages(QTextBrowser):
    def __init__(self, image_width: int) -> None:
        super().__init__(openLinks=False)
        self._image_width = image_width

    def show_file(self, file: str) -> None:
        self.setSource(QUrl.fromLocalFile(bundled("docs") / file))
        block = self.document().begin()
        while block.isValid():
            layout = block.blockFormat()
            # Qt keeps each line of code whole, so a long command would run off the page.
            layout.setNonBreakableLines(False)
            if layout.headingLevel() > 1:
                layout.setTopMargin(ABOVE_HEADING)
            QTextCursor(block).setBlockFormat(layout)
            block = block.next()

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
        self.titles = named(QListWidget(), "Pages")
        style_rows(self.titles, "topics")
        self._rows: dict[str, int] = {}
        self._add_pages({CONTENTS: "Contents"})
        for heading, pages in listed_pages().items():
            self._add_heading(heading)
            self._add_pages(pages)
        self.titles.setFixedWidth(self.titles.sizeHintForColumn(0) + 2 * AROUND)
        room = room_on_screen(self)
        image_width = min(IMAGE_WIDTH, room.width() - self.titles.width() - SURROUND)
        self.page = named(_Pages(image_width), "Page")
        self.page.document().setDocumentMargin(AROUND)
        self.page.anchorClicked.connect(self._follow)
        self.titles.currentItemChanged.connect(self._show_chosen)
        self.titles.setCurrentRow(0)
        buttons = QDialogButtonBox()
        buttons.addButton(button("Close", self.reject, "primary"), ButtonRole.RejectRole)
        self.setLayout(column(row(self.titles, self.page), buttons, margin=AROUND, spacing=AROUND))
        self.resize(self.titles.width() + image_width + SURROUND, min(HEIGHT, room.height()))
        self.show()

    def _add_heading(self, heading: str) -> None:
        item = QListWidgetItem(heading, self.titles)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = item.font()
        font.setBold(True)
        item.setFont(font)

    def _add_pages(self, pages: dict[str, str]) -> None:
        for file, title in pages.items():
            self._rows[file] = self.titles.count()
            QListWidgetItem(title, self.titles).setData(Qt.ItemDataRole.UserRole, file)

    def _show_chosen(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            self.page.show_file(item.data(Qt.ItemDataRole.UserRole))

    def _follow(self, link: QUrl) -> None:
        file = link.fileName()
        if file in self._rows:
            self.titles.setCurrentRow(self._rows[file])
        elif (bundled("docs") / file).is_file():
            self.titles.setCurrentRow(-1)
            self.page.show_file(file)
