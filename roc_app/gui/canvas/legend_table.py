"""A legend's entries, set in columns and painted. Lengths are in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from roc_app.core.charts import placement
from roc_app.core.charts.description import Area, Dots, Layer, LegendEntry, Line, Role, Series
from roc_app.core.charts.short_names import short_names
from roc_app.gui.canvas.items import dot_style, paint_dots
from roc_app.gui.canvas.lines import line_pen
from roc_app.gui.canvas.surface import Surface
from roc_app.gui.widgets import APART, CLOSE

# The width of the sample of a line or an area.
SAMPLE = 18
_BEFORE_NAME = CLOSE + SAMPLE + CLOSE
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class Detail(Enum):
    """What follows each name. Every row has its interval, or none has."""

    INTERVALS = auto()
    INTERVALS_BELOW = auto()
    VALUES = auto()
    NO_ESTIMATES = auto()


@dataclass(frozen=True)
class Row:
    layer: Line | Area | Dots
    name: str
    # One for each chart that has this row.
    entries: tuple[LegendEntry, ...]

    @property
    def score(self) -> str | None:
        """The column of the score that it stands for."""
        ink = self.layer.ink
        return ink.name if isinstance(ink, Series) and ink.role is Role.SCORE else None

    @property
    def is_selected(self) -> bool:
        return any(entry.is_selected for entry in self.entries)

    def figures(self, detail: Detail) -> str:
        has_intervals = detail in (Detail.INTERVALS, Detail.INTERVALS_BELOW)
        texts = (
            entry.figures(interval=has_intervals)
            for entry in self.entries
            if entry.estimate is None or detail is not Detail.NO_ESTIMATES
        )
        return "   ".join(dict.fromkeys(filter(None, texts)))


def rows_of(*charts: Sequence[Layer]) -> list[Row]:
    """A series that several charts draw has one row, with the figures of each."""
    rows: dict[object, Row] = {}
    for layers in charts:
        for layer, entry in placement.legend_entries(layers):
            key = (layer.ink, entry.name)
            row = rows.get(key, Row(layer, entry.name, ()))
            rows[key] = replace(row, entries=(*row.entries, entry))
    return list(rows.values())


def without_other_scores(rows: Sequence[Row]) -> list[Row]:
    """Of several scores, only the selected one. The list and the table of scores key the rest."""
    if not any(row.is_selected for row in rows):
        return list(rows)
    return [row for row in rows if row.is_selected or row.score is None]


def with_short_names(rows: Sequence[Row], letters: int) -> list[Row]:
    names = short_names([row.name for row in rows], letters)
    return [replace(row, name=name) for row, name in zip(rows, names, strict=True)]


@dataclass(frozen=True)
class Cell:
    row: Row
    area: QRectF
    figures: str
    # From the corner of the area.
    figures_at: QPointF


class LegendTable:
    def __init__(
        self, rows: Sequence[Row], font: QFont, detail: Detail, per_column: int | None = None
    ) -> None:
        self._font = font
        self._metrics = QFontMetricsF(font)
        self._line = self._metrics.height() + 1
        self.cells: list[Cell] = []
        self.size = QSizeF(0, 0)
        per_column = per_column or len(rows)
        for start in range(0, len(rows), per_column):
            self._add_column(rows[start : start + per_column], detail)

    def _add_column(self, rows: Sequence[Row], detail: Detail) -> None:
        width_of = self._metrics.horizontalAdvance
        figures = [row.figures(detail) for row in rows]
        if detail is Detail.INTERVALS_BELOW:
            figures_at = QPointF(_BEFORE_NAME, self._line)
        else:
            followed = (row.name for row, text in zip(rows, figures, strict=True) if text)
            figures_at = QPointF(_BEFORE_NAME + max(map(width_of, followed), default=0) + APART, 0)
        ends = [_BEFORE_NAME + width_of(row.name) for row in rows]
        ends += [figures_at.x() + width_of(text) for text in figures if text]
        width = max(ends) + CLOSE
        left = self.size.width() + APART if self.cells else 0
        top = 0.0
        for row, text in zip(rows, figures, strict=True):
            height = self._line + figures_at.y() if text else self._line
            self.cells.append(Cell(row, QRectF(left, top, width, height), text, figures_at))
            top += height
        self.size = QSizeF(left + width, max(top, self.size.height()))

    def row_at(self, point: QPointF) -> Row | None:
        return next((cell.row for cell in self.cells if cell.area.contains(point)), None)

    def paint(self, painter: QPainter, surface: Surface) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        for cell in self.cells:
            if cell.row.is_selected:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(surface.colour("text", 0.08))
                painter.drawRoundedRect(cell.area, CLOSE, CLOSE)
            line = QRectF(cell.area.topLeft(), QSizeF(cell.area.width(), self._line))
            centre = QPointF(line.left() + CLOSE + SAMPLE / 2, line.center().y())
            _paint_sample(painter, cell.row.layer, centre, surface)
            painter.setPen(surface.colour("text"))
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            painter.drawText(line.translated(_BEFORE_NAME, 0), _ONE_LINE, cell.row.name)
            painter.drawText(line.translated(cell.figures_at), _ONE_LINE, cell.figures)


def _paint_sample(
    painter: QPainter, layer: Line | Area | Dots, centre: QPointF, surface: Surface
) -> None:
    painter.save()
    painter.translate(centre)
    if isinstance(layer, Area):
        patch = QRectF(-SAMPLE / 2, -CLOSE, SAMPLE, 2 * CLOSE)
        painter.fillRect(patch, surface.colour(layer.ink, layer.opacity))
    elif isinstance(layer, Line) and layer.width:
        painter.setPen(line_pen(layer, surface))
        painter.drawLine(QPointF(1 - SAMPLE / 2, 0), QPointF(SAMPLE / 2 - 1, 0))
    elif isinstance(layer, Dots) and layer.size:
        paint_dots(painter, dot_style(layer, surface), [(0, 0)])
    painter.restore()
