"""A table as a journal sets it: its columns' widths, its aligned numbers, and its parts."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from roc_app.core.footnotes import MARKS
from roc_app.core.tables import ResultTable
from roc_app.output.page_style import CELL, CELL_SIDE, CELL_TOP, TEXT_WIDTH, TextStyle, cell_text
from roc_app.output.ruler import Ruler

# In points. A table that fits at none of them is split.
SIZES = (CELL.size, 7.5, 7, 6.5)
# In mm: the longest word that stays whole, and the widths past which text may as well wrap.
LONGEST_WORD, LONG_PHRASE, LONG_HEADING = 58, 110, 30
# Both margins, and a little for a word processor that measures otherwise.
_PADDING = 2 * CELL_SIDE + 0.3
_WHOLE_PART = re.compile(r"(?:[≥≤<>]\s?)?[−+-]?\d[\d,]*(?![\d,]*[^\W\d_e])")


class RowKind(Enum):
    HEADINGS = auto()
    # It heads a block, with one cell across the table.
    BLOCK = auto()
    BODY = auto()


@dataclass(frozen=True)
class SetCell:
    text: str
    lines: list[str]
    width: float
    # From its left margin. None centres it.
    indent: float | None


@dataclass(frozen=True)
class SetRow:
    kind: RowKind
    style: TextStyle
    cells: list[SetCell]

    @property
    def height(self) -> float:
        return max(len(cell.lines) for cell in self.cells) * self.style.line + 2 * CELL_TOP


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: list[str]
    has_numbers: bool

    def least(self, ruler: Ruler, style: TextStyle) -> float:
        """The width at which no word, number or interval breaks."""
        bold = style._replace(bold=True)
        widths = [ruler.width(word, style) for cell in self.cells for word in _words(cell)]
        widths += [ruler.width(word, bold) for word in _words(self.heading)]
        return min(max(widths), LONGEST_WORD) + _PADDING

    def wanted(self, ruler: Ruler, style: TextStyle) -> float:
        heading = min(ruler.width(self.heading, style._replace(bold=True)), LONG_HEADING)
        lines = [ruler.width(line, style) for cell in self.cells for line in cell.split("\n")]
        phrase = min(max([heading, *lines]), LONG_PHRASE)
        return max(phrase + _PADDING, self.least(ruler, style))

    def set_cells(self, ruler: Ruler, style: TextStyle, width: float) -> list[SetCell]:
        """Its heading's, and then the others."""
        room = width - _PADDING
        cells = self.cells
        if self.has_numbers and any(ruler.width(cell, style) > room for cell in cells):
            # Where one interval must go under its estimate, all do.
            cells = [re.sub(r"^(\S*\d%?) (?=\()", "\\1\n", cell) for cell in cells]
        lines = [ruler.lines(cell, style, room) for cell in cells]
        plain = None if self.has_numbers else 0
        indents: list[float | None] = [plain] * len(cells)
        if self.has_numbers and all(len(of_cell) == 1 for of_cell in lines):
            indents = _aligned(cells, ruler, style, room)
        heading_lines = ruler.lines(self.heading, style._replace(bold=True), room)
        return [
            SetCell(self.heading, heading_lines, width, plain),
            *map(SetCell, cells, lines, [width] * len(cells), indents),
        ]


def _words(text: str) -> list[str]:
    return re.split("[ \n]", text)


def _unbroken(text: str) -> str:
    """No line starts within an interval, at a slash, or at the mark of a footnote."""
    text = re.sub(rf" (?=/ |[{MARKS}]+$)", "\u00a0", text)
    return "\n".join(map(cell_text, text.split("\n")))


def _aligned(cells: list[str], ruler: Ruler, style: TextStyle, room: float) -> list[float | None]:
    """The indents that put the units of each cell's first number under one another."""
    before, after = {}, {}
    for cell in cells:
        if whole := _WHOLE_PART.match(cell):
            before[cell] = ruler.width(whole[0], style)
            after[cell] = ruler.width(cell[whole.end() :], style)
    left, right = max(before.values(), default=0), max(after.values(), default=0)
    if left + right > room:
        return [None] * len(cells)
    units_at = left + (room - left - right) / 2
    return [units_at - before[cell] if cell in before else None for cell in cells]


def _columns(table: ResultTable) -> list[_Column]:
    """Without those that are empty in every row."""
    columns: list[_Column] = []
    texts = table.texts
    for position, heading in enumerate(table.headings):
        cells = [_unbroken(row[position]) for row in texts]
        if position > 0 and cells and not any(cells):
            continue
        has_numbers = position > 0 and (
            any(not isinstance(row[position], str) for row in table.rows)
            or all(_WHOLE_PART.fullmatch(cell.partition(".")[0]) for cell in cells if cell)
        )
        columns.append(_Column(_unbroken(heading), cells, has_numbers))
    return columns


def set_table(table: ResultTable, ruler: Ruler) -> list[list[SetRow]]:
    """The rows of each part. Text wraps first, then the type shrinks, and then it is split."""
    columns = _columns(table)
    for style in (CELL._replace(size=size) for size in SIZES):
        if sum(column.least(ruler, style) for column in columns) <= TEXT_WIDTH:
            return [_rows(table, columns, ruler, style)]
    return [_rows(table, part, ruler, CELL) for part in _split(columns, ruler)]


def _split(columns: list[_Column], ruler: Ruler) -> list[list[_Column]]:
    """Into the fewest parts that fit, about equally wide. Each has the names of the rows."""
    names, *others = columns
    room = TEXT_WIDTH - min(names.wanted(ruler, CELL), LONGEST_WORD + _PADDING)
    widths = [column.least(ruler, CELL) for column in others]
    even_share = sum(widths) / (sum(widths) // room + 1)
    parts, taken = [[names]], 0.0
    for column, width in zip(others, widths, strict=True):
        if taken + width > room or taken >= even_share:
            parts.append([names])
            taken = 0
        parts[-1].append(column)
        taken += width
    return parts


def _widths(columns: list[_Column], ruler: Ruler, style: TextStyle) -> list[float]:
    widths = [column.least(ruler, style) for column in columns]
    lacking = [
        column.wanted(ruler, style) - low for column, low in zip(columns, widths, strict=True)
    ]
    # Those that lack least are served first, so that few columns wrap.
    unserved = sorted(range(len(columns)), key=lambda position: lacking[position])
    of_text = [position for position in unserved if not columns[position].has_numbers]
    for position in unserved:
        # Text takes no more than an even share, or the last column of it would be a sliver.
        sharers = len(of_text) if position in of_text else 1
        if lacking[position] <= (TEXT_WIDTH - sum(widths)) / sharers:
            widths[position] += lacking[position]
            of_text = [other for other in of_text if other != position]
    sharing = of_text or list(range(len(columns)))
    spare = (TEXT_WIDTH - sum(widths)) / len(sharing)
    return [width + spare if at in sharing else width for at, width in enumerate(widths)]


def _rows(
    table: ResultTable, columns: list[_Column], ruler: Ruler, style: TextStyle
) -> list[SetRow]:
    widths, bold = _widths(columns, ruler, style), style._replace(bold=True)
    by_column = (one.set_cells(ruler, style, w) for one, w in zip(columns, widths, strict=True))
    headings, *body = map(list, zip(*by_column, strict=True))
    rows = [SetRow(RowKind.HEADINGS, bold, headings)]
    for position, cells in enumerate(body):
        if text := table.block_headings.get(position):
            lines = ruler.lines(text, bold, TEXT_WIDTH - _PADDING)
            rows.append(
                SetRow(RowKind.BLOCK, bold, [SetCell(_unbroken(text), lines, TEXT_WIDTH, 0)])
            )
        rows.append(SetRow(RowKind.BODY, style, cells))
    return rows
