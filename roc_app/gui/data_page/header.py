"""The columns' headings: each one's name, label, kind, role and missing count."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView

from roc_app.gui.data_page.facts import ColumnFacts
from roc_app.gui.tables.long_table import LEFT
from roc_app.gui.theme import RADIUS, colours, surface
from roc_app.gui.widgets import APART, RIGHT, SMALL

ARROW_WIDTH = 14


@dataclass(frozen=True)
class Heading:
    name: str
    # The variable's label and its unit.
    about: str = ""
    # None for a column that is not in use.
    role: str | None = None
    # None until they are worked out.
    facts: ColumnFacts | None = None
    # False where it is none of the user's columns.
    is_column: bool = True

    @property
    def role_text(self) -> str:
        return self.role or "unused"

    @property
    def missing_text(self) -> str:
        if self.facts is None:
            return ""
        return f"{self.facts.missing:,} missing" if self.facts.missing else "none missing"

    @property
    def in_words(self) -> str:
        if not self.is_column:
            return self.name
        kind = self.facts.kind if self.facts else ""
        parts = (self.name, self.about, kind, self.missing_text, self.role_text)
        return " · ".join(filter(None, parts))


class ColumnHeader(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.heading: Callable[[int], Heading] = lambda section: Heading("")
        self._has_about_line = False
        self._has_details = True
        self.setSectionsClickable(True)
        self.setAccessibleName("Columns")

    def set_lines(self, *, about: bool, details: bool) -> None:
        self._has_about_line = about
        self._has_details = details
        self.geometriesChanged.emit()

    def width_for(self, heading: Heading) -> int:
        name = QFontMetrics(self._bold()).horizontalAdvance(heading.name) + ARROW_WIDTH
        about = QFontMetrics(self._small()).horizontalAdvance(heading.about)
        return max(name, about) + 2 * APART + 2

    def sizeHint(self) -> QSize:
        lines = 1 + int(self._has_about_line) + (3 if self._has_details else 0)
        return QSize(0, lines * self._line_height() + 2 * APART)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        heading = self.heading(section)
        ink = colours()
        painter.save()
        painter.fillRect(rect, QColor(surface("tint" if heading.role else "window")))
        painter.setPen(QColor(surface("line")))
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        line = rect.adjusted(APART, APART - 1, -APART, 0)
        line.setHeight(self._line_height())
        painter.setFont(self._bold())
        name_colour = ink.text if heading.is_column else ink.muted
        _write(painter, line.adjusted(0, 0, -ARROW_WIDTH, 0), heading.name, name_colour)
        if heading.is_column and self._has_details:
            painter.setFont(self._small())
            _write(painter, line, "▾", ink.muted, RIGHT)
            if self._has_about_line:
                line.translate(0, line.height())
                _write(painter, line, heading.about, ink.text)
            line.translate(0, line.height())
            _write(painter, line, heading.facts.kind if heading.facts else "…", ink.muted)
            line.translate(0, line.height())
            is_lacking = heading.facts is not None and heading.facts.missing > 0
            _write(painter, line, heading.missing_text, ink.text if is_lacking else ink.muted)
            line.translate(0, line.height() + 2)
            _paint_role(painter, line, heading)
        painter.restore()

    def _line_height(self) -> int:
        return self.fontMetrics().height()

    def _bold(self) -> QFont:
        font = self.font()
        font.setBold(True)
        return font

    def _small(self) -> QFont:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * SMALL)
        return font


def _paint_role(painter: QPainter, line: QRect, heading: Heading) -> None:
    ink = colours()
    if heading.role is None:
        _write(painter, line, heading.role_text, ink.muted)
        return
    box = QRect(line)
    width = painter.fontMetrics().horizontalAdvance(heading.role_text) + 2 * APART
    box.setWidth(min(width, line.width()))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(surface("accent")))
    painter.drawRoundedRect(box, RADIUS, RADIUS)
    _write(painter, box, heading.role_text, ink.paper, Qt.AlignmentFlag.AlignCenter)


def _write(
    painter: QPainter, box: QRect, text: str, colour: str, alignment: Qt.AlignmentFlag = LEFT
) -> None:
    one_line = " ".join(text.split())
    fitted = painter.fontMetrics().elidedText(one_line, Qt.TextElideMode.ElideRight, box.width())
    painter.setPen(QColor(colour))
    painter.drawText(box, alignment, fitted)
