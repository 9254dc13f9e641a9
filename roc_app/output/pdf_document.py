"""A report as PDF."""

import io
from pathlib import Path
from typing import BinaryIO

from fpdf import FPDF

from roc_app.output import page_style as style
from roc_app.output.document import Document
from roc_app.output.fonts import MATPLOTLIB, bold_file
from roc_app.output.page_style import SIDE_MARGIN, TEXT_WIDTH, TextStyle, clean
from roc_app.output.ruler import Ruler
from roc_app.output.table_layout import RowKind, SetRow
from roc_app.output.typesetting import (
    LEAST_TOGETHER,
    Label,
    SetFigure,
    SetTable,
    SetText,
    room_to_start,
    typeset,
)
from roc_app.progress import Progress, unwatched


def write_pdf(document: Document, file: BinaryIO, progress: Progress = unwatched) -> None:
    texts = document.texts
    ruler = Ruler(texts)
    pages = _Pages(ruler)
    # Shaping is slow, and only scripts from Hebrew to Khmer need it.
    pages.pdf.set_text_shaping(
        any("\u0590" <= character < "\u1800" for text in texts for character in text),
        direction="ltr",
    )
    pages.pdf.set_title(clean(document.title))
    pages.pdf.set_lang(style.LANGUAGE)
    blocks = typeset(document, ruler)
    for position, block in enumerate(blocks):
        progress(position / len(blocks))
        pages.make_room(room_to_start(blocks, position))
        if isinstance(block, SetText):
            pages.text(block)
        elif isinstance(block, SetFigure):
            pages.figure(block)
        else:
            pages.table(block)
    pages.add_footers(clean(document.footer))
    file.write(pages.pdf.output())


class _Pages:
    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler
        self.pdf = pdf = FPDF(format=(style.PAGE_WIDTH, style.PAGE_HEIGHT))
        pdf.set_auto_page_break(False)
        pdf.c_margin = 0
        # Else a "{nb}" in the user's text would become the number of pages.
        pdf.alias_nb_pages("")
        with MATPLOTLIB:
            for number, font in enumerate(ruler.fonts):
                for weight, entry in (("", font), ("B", bold_file(font))):
                    file = Path(entry.fname)
                    pdf.add_font(f"font{number}", weight, file, collection_font_number=entry.index)
        others = [f"font{number}" for number in range(1, len(ruler.fonts))]
        pdf.set_fallback_fonts(others, exact_match=False)
        pdf.add_page()
        self.y: float = style.TOP_MARGIN

    def has_room(self, height: float) -> bool:
        is_empty = self.y == style.TOP_MARGIN
        return is_empty or self.y + height <= style.PAGE_HEIGHT - style.BOTTOM_MARGIN

    def make_room(self, height: float) -> None:
        if not self.has_room(height):
            self.pdf.add_page()
            self.y = style.TOP_MARGIN

    def skip(self, height: float) -> None:
        if self.y > style.TOP_MARGIN:
            self.y += height

    def put(self, line: str, text_style: TextStyle, x: float, y: float) -> None:
        if line:
            self.pdf.set_font("font0", "B" if text_style.bold else "", text_style.size)
            self.pdf.set_xy(x, y)
            self.pdf.cell(TEXT_WIDTH, text_style.line, line)

    def text(self, text: SetText, label: Label | None = None) -> None:
        self.skip(text.style.before)
        if text.level:
            self.pdf.set_y(self.y)
            self.pdf.start_section(text.text, text.level - 1, strict=False)
        for position, line in enumerate(text.lines):
            remaining = len(text.lines) - position
            self.make_room(text.style.line * (remaining if remaining <= LEAST_TOGETHER else 1))
            x = SIDE_MARGIN
            if label and position == 0:
                bold = text.style._replace(bold=True)
                self.put(str(label), bold, x, self.y)
                x += self.ruler.width(str(label), bold)
            self.put(line, text.style, x, self.y)
            self.y += text.style.line
        self.y += text.style.after

    def figure(self, figure: SetFigure) -> None:
        picture = figure.picture
        self.skip(style.ABOVE_FIGURE)
        x = SIDE_MARGIN + (TEXT_WIDTH - picture.width_mm) / 2
        self.pdf.image(
            io.BytesIO(picture.png), x, self.y, picture.width_mm, alt_text=figure.caption.text
        )
        self.y += picture.height_mm
        self.text(figure.caption, figure.label)

    def table(self, table: SetTable) -> None:
        self.text(table.caption, table.label)
        first, *others = table.groups
        for row in first:
            self.row(row)
        for group, height in zip(others, table.runs[1:], strict=False):
            if not self.has_room(height):
                self.rule(style.INNER_RULE)
                self.make_room(height)
                self.row(table.rows[0])
            for row in group:
                self.row(row)
        self.rule(style.OUTER_RULE)
        self.text(table.notes)

    def row(self, row: SetRow) -> None:
        is_headings = row.kind is RowKind.HEADINGS
        if is_headings:
            self.rule(style.OUTER_RULE)
        left = SIDE_MARGIN
        for cell in row.cells:
            y = self.y + style.CELL_TOP
            if is_headings:
                y = self.y + row.height - style.CELL_TOP - len(cell.lines) * row.style.line
            for line in cell.lines:
                if cell.indent is None:
                    x = left + (cell.width - self.ruler.width(line, row.style)) / 2
                else:
                    x = left + style.CELL_SIDE + cell.indent
                self.put(line, row.style, x, y)
                y += row.style.line
            left += cell.width
        self.y += row.height
        if is_headings:
            self.rule(style.INNER_RULE)

    def rule(self, points: float) -> None:
        self.pdf.set_line_width(points * style.MM_PER_POINT)
        self.pdf.line(SIDE_MARGIN, self.y, SIDE_MARGIN + TEXT_WIDTH, self.y)

    def add_footers(self, text: str) -> None:
        """Last of all, when the number of pages is known."""
        y, total = style.PAGE_HEIGHT - style.FOOTER_MARGIN - style.FOOTER.line, self.pdf.pages_count
        for number in range(1, total + 1):
            self.pdf.page = number
            # fpdf names a font only when it changes, and this page ended in some other font.
            self.pdf.set_font("font0", "", style.BODY.size)
            self.put(text, style.FOOTER, SIDE_MARGIN, y)
            place = f"Page {number} of {total}"
            x = SIDE_MARGIN + TEXT_WIDTH - self.ruler.width(place, style.FOOTER)
            self.put(place, style.FOOTER, x, y)
