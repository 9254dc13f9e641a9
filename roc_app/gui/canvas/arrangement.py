"""Where the charts of one tab go, so that the areas inside their axes line up. In pixels."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QMargins, QRect, QSize

# The strip's share of the height, and the least and the most that it gets.
STRIP_SHARE = 0.27
LOWEST_STRIP, TALLEST_STRIP = 96, 200
# In the column beside the first chart: the least width for the strip, and for a square over it.
NARROWEST_STRIP, SMALLEST_SQUARE = 220, 110


class Shape(NamedTuple):
    # What its axes take around it.
    margins: QMargins
    is_square: bool


def arrange(size: QSize, charts: Sequence[Shape], strip: Shape | None) -> list[QRect]:
    """The place of each chart with its axes, and then the strip's."""
    if strip is None:
        shapes, areas = list(charts), _in_a_row(size, charts)
    elif not charts:
        shapes, areas = [strip], _in_a_row(size, [strip])
    else:
        shapes, areas = [*charts, strip], _over_the_strip(size, charts, strip)
        beside = _first_at_full_height(size, charts, strip)
        if beside and beside[0].height() > areas[0].height():
            areas = beside
    cells = [area + shape.margins for area, shape in zip(areas, shapes, strict=True)]
    whole = QRect()
    for cell in cells:
        whole = whole.united(cell)
    across = (size.width() - whole.width()) // 2 - whole.left()
    down = (size.height() - whole.height()) // 2 - whole.top()
    return [cell.translated(across, down) for cell in cells]


def _in_a_row(size: QSize, charts: Sequence[Shape]) -> list[QRect]:
    """All of one height. Those that need not be square share the width that is left."""
    around = _widest(charts)
    height = size.height() - around.top() - around.bottom()
    free = size.width() - sum(chart.margins.left() + chart.margins.right() for chart in charts)
    squares = sum(chart.is_square for chart in charts)
    if squares:
        height = min(height, free // len(charts))
    wide = (free - squares * height) // max(len(charts) - squares, 1)
    areas, x = [], 0
    for chart in charts:
        width = height if chart.is_square else wide
        areas.append(QRect(x + chart.margins.left(), 0, width, height))
        x += chart.margins.left() + width + chart.margins.right()
    return areas


def _over_the_strip(size: QSize, charts: Sequence[Shape], strip: Shape) -> list[QRect]:
    height = _strip_height(size.height() - strip.margins.bottom())
    # The strip's axis may need more room at the left than the first chart's.
    indent = max(strip.margins.left() - charts[0].margins.left(), 0)
    taken = QSize(indent, strip.margins.top() + height + strip.margins.bottom())
    areas = _in_a_row(size - taken, charts)
    row = areas[0].united(areas[-1])
    top = row.height() + _widest(charts).bottom() + strip.margins.top()
    return [*areas, QRect(row.left(), top, row.width(), height)]


def _first_at_full_height(size: QSize, charts: Sequence[Shape], strip: Shape) -> list[QRect] | None:
    """Beside it is a column with any second chart over the strip. None if that has no room."""
    first, *others = charts
    if len(others) > 1 or not all(chart.is_square for chart in charts):
        return None
    around, column = _widest([*charts, strip]), _widest([*others, strip])
    between = first.margins.right() + column.left()
    free = size.width() - first.margins.left() - between - column.right()
    side = min(size.height() - around.top() - around.bottom(), free - NARROWEST_STRIP)
    if not others:
        side = min(side, round(0.6 * free))
        return [QRect(0, 0, side, side), QRect(side + between, 0, free - side, side)]
    gap = others[0].margins.bottom() + strip.margins.top()
    small = min(side - gap - _strip_height(side), free - side)
    if small < SMALLEST_SQUARE:
        return None
    return [
        QRect(0, 0, side, side),
        QRect(side + between, 0, small, small),
        QRect(side + between, small + gap, max(small, NARROWEST_STRIP), side - small - gap),
    ]


def _strip_height(room: int) -> int:
    return min(max(round(STRIP_SHARE * room), LOWEST_STRIP), TALLEST_STRIP)


def _widest(shapes: Sequence[Shape]) -> QMargins:
    """The largest margin on each side."""
    widest = QMargins()
    for shape in shapes:
        widest = widest | shape.margins
    return widest
