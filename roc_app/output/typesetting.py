"""A document's blocks measured, numbered, and put in an order that fills its pages.

Both writers follow it, so Word and PDF look alike. All lengths are in mm.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from roc_app.core.tables import ResultTable
from roc_app.output import page_style as style
from roc_app.output.document import Block, Document, Heading, Paragraph, Picture
from roc_app.output.page_style import TEXT_HEIGHT, TEXT_WIDTH, TextStyle, cell_text
from roc_app.output.ruler import Ruler
from roc_app.output.table_layout import RowKind, SetRow, set_table

# A taller table may run over to the next page, and a figure leaves no more empty at a page's foot.
LARGEST_GAP = 0.22 * TEXT_HEIGHT
# The lines or rows that stay together at the start and at the end.
LEAST_TOGETHER = 2


@dataclass(frozen=True)
class Label:
    """The start of a caption, such as "Table 2."."""

    word: str
    number: int
    # Of the later parts of a table that is too wide for the page.
    continued: bool = False

    @property
    def ending(self) -> str:
        return " (continued). " if self.continued else ". "

    def __str__(self) -> str:
        return f"{self.word} {self.number}{self.ending}"


@dataclass(frozen=True)
class SetText:
    text: str
    style: TextStyle
    lines: list[str]
    # Of a heading.
    level: int | None = None

    @property
    def height(self) -> float:
        return self.style.before + len(self.lines) * self.style.line + self.style.after

    @property
    def runs(self) -> list[float]:
        """The heights between which a page may end."""
        if self.level is not None or len(self.lines) < 2 * LEAST_TOGETHER:
            return [self.height]
        end = LEAST_TOGETHER * self.style.line
        middle = [self.style.line] * (len(self.lines) - 2 * LEAST_TOGETHER)
        return [self.style.before + end, *middle, end + self.style.after]


@dataclass(frozen=True)
class SetFigure:
    label: Label
    picture: Picture
    caption: SetText

    @property
    def runs(self) -> list[float]:
        return [style.ABOVE_FIGURE + self.picture.height_mm + self.caption.height]


@dataclass(frozen=True)
class SetTable:
    label: Label
    caption: SetText
    rows: list[SetRow]
    # Without notes it has no lines.
    notes: SetText

    @property
    def groups(self) -> list[list[SetRow]]:
        """The rows that stay on one page."""
        if self.caption.height + sum(row.height for row in self.rows) <= LARGEST_GAP:
            return [self.rows]
        groups: list[list[SetRow]] = [[]]
        for position, row in enumerate(self.rows):
            groups[-1].append(row)
            is_inside = LEAST_TOGETHER <= position < len(self.rows) - LEAST_TOGETHER
            if is_inside and row.kind is RowKind.BODY:
                groups.append([])
        return groups

    @property
    def runs(self) -> list[float]:
        runs = [sum(row.height for row in group) for group in self.groups]
        runs[0] += self.caption.height
        runs[-1] += self.notes.runs[0]
        return runs + self.notes.runs[1:]


SetBlock = SetText | SetFigure | SetTable


def typeset(document: Document, ruler: Ruler) -> list[SetBlock]:
    setter = _Setter(ruler)
    blocks = (Heading(document.title, 0), *document.blocks)
    return _with_figures_floated([part for block in blocks for part in setter.parts_of(block)])


def is_heading(block: SetBlock) -> bool:
    return isinstance(block, SetText) and block.level is not None


def room_to_start(blocks: list[SetBlock], position: int) -> float:
    """A heading needs room for the start of what follows it too."""
    room = blocks[position].runs[0]
    if is_heading(blocks[position]) and position + 1 < len(blocks):
        room += room_to_start(blocks, position + 1)
    return room


class _Setter:
    def __init__(self, ruler: Ruler) -> None:
        self._ruler = ruler
        self._tables = count(1)
        self._figures = count(1)

    def parts_of(self, block: Block) -> Iterator[SetBlock]:
        if isinstance(block, Heading):
            yield replace(self._text(block.text, style.HEADINGS[block.level]), level=block.level)
        elif isinstance(block, Paragraph):
            yield self._text(block.text, style.SMALL if block.small else style.BODY)
        elif isinstance(block, Picture):
            yield self._figure(block)
        else:
            yield from self._table(block)

    def _text(self, text: str, text_style: TextStyle, label: Label | None = None) -> SetText:
        text = cell_text(text)
        taken = self._ruler.width(str(label), text_style._replace(bold=True)) if label else 0
        return SetText(text, text_style, self._ruler.lines(text, text_style, TEXT_WIDTH, taken))

    def _figure(self, picture: Picture) -> SetFigure:
        label = Label("Figure", next(self._figures))
        caption = self._text(picture.caption, style.FIGURE_CAPTION, label)
        # It leaves room on its page for a heading.
        tallest = max(0.9 * TEXT_HEIGHT - caption.height, LARGEST_GAP)
        scale = min(1, TEXT_WIDTH / picture.width_mm, tallest / picture.height_mm)
        return SetFigure(label, replace(picture, width_mm=scale * picture.width_mm), caption)

    def _table(self, table: ResultTable) -> Iterator[SetTable]:
        number, parts = next(self._tables), set_table(table, self._ruler)
        for position, rows in enumerate(parts):
            label = Label("Table", number, continued=position > 0)
            notes = SetText("", style.TABLE_NOTE, [])
            if table.notes and rows is parts[-1]:
                notes = self._text(" ".join(table.notes), style.TABLE_NOTE)
            yield SetTable(label, self._text(table.title, style.TABLE_CAPTION, label), rows, notes)


def _with_figures_floated(blocks: list[SetBlock]) -> list[SetBlock]:
    """A figure that would leave a large gap lets what follows it go first, as in a journal."""
    blocks, used = list(blocks), 0.0
    for position in range(len(blocks)):
        left = TEXT_HEIGHT - used
        if LARGEST_GAP < left < room_to_start(blocks, position):
            _let_pass(blocks, position)
        if left < room_to_start(blocks, position):
            used = 0
        for height in blocks[position].runs:
            used = used + height if used + height <= TEXT_HEIGHT else height
    return blocks


def _let_pass(blocks: list[SetBlock], position: int) -> None:
    """Brings the next text or table, with its headings, before the figures that stand here."""
    later = range(position, len(blocks))
    start = next((at for at in later if not is_heading(blocks[at])), position)
    passing: list[int] = []
    for at in range(start, len(blocks)):
        if isinstance(blocks[at], SetFigure):
            # A heading of nothing but figures stays with them.
            passing = []
            continue
        passing.append(at)
        if not is_heading(blocks[at]):
            moved = [blocks[one] for one in passing]
            del blocks[passing[0] : at + 1]
            place = position if is_heading(moved[0]) else start
            blocks[place:place] = moved
            return
