"""A report as PDF."""

import io
from pathlib import Path
from typing import BinaryIO

from fpdf import FPDF, FontFace
from fpdf.enums import TableBordersLayout
from fpdf.table import Table

from roc_app.core.tables import ResultTable
from roc_app.output import page_style as style
from roc_app.output.document import Block, Document, Heading, Paragraph, Picture
from roc_app.output.figure import MATPLOTLIB
from roc_app.output.fonts import bold_file, fonts_for
from roc_app.output.page_style import clean

LINE = 0.47  # mm of line for each point of type


class _Pages(FPDF):
    footer_text = ""

    def footer(self) -> None:
        self.set_y(-14)
        self.use(style.SMALL, style.MUTED)
        self.cell(self.epw - 20, 5, self.footer_text)
        self.cell(20, 5, str(self.page_no()), align="R")

    def use(
        self, size: float, colour: tuple[int, int, int] = (0, 0, 0), bold: bool = False
    ) -> None:
        self.set_font("font0", "B" if bold else "", size)
        self.set_text_color(*colour)

    def write_block(self, text: str, space_after: float) -> None:
        self.multi_cell(
            0, LINE * self.font_size_pt, clean(text), align="L", new_x="LMARGIN", new_y="NEXT"
        )
        self.ln(space_after)

    def keep(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()


def write_pdf(document: Document, file: BinaryIO) -> None:
    pdf = _Pages(format="A4")
    pdf.set_margins(style.MARGIN_MM, style.MARGIN_MM - 4)
    pdf.set_auto_page_break(True, style.MARGIN_MM)
    pdf.c_margin = 0
    # Else a "{nb}" in the user's text would become the number of pages.
    pdf.alias_nb_pages("")
    texts = [
        document.title,
        document.footer,
        *(text for b in document.blocks for text in _texts(b)),
    ]
    with MATPLOTLIB:
        fonts = fonts_for(texts)
        for number, font in enumerate(fonts):
            for weight, entry in (("", font), ("B", bold_file(font))):
                pdf.add_font(
                    f"font{number}", weight, Path(entry.fname), collection_font_number=entry.index
                )
    pdf.set_fallback_fonts([f"font{number}" for number in range(1, len(fonts))], exact_match=False)
    # Shaping is slow, and only scripts from Hebrew to Khmer need it.
    pdf.set_text_shaping(
        any("\u0590" <= character < "\u1800" for text in texts for character in text),
        direction="ltr",
    )
    pdf.set_title(clean(document.title))
    pdf.footer_text = clean(document.footer)
    pdf.add_page()
    for block in (Heading(document.title, 0), *document.blocks):
        if isinstance(block, Heading):
            _heading(pdf, block)
        elif isinstance(block, Paragraph):
            pdf.use(style.SMALL if block.small else style.BODY)
            pdf.write_block(block.text, 0.8 if block.small else 2.5)
        elif isinstance(block, Picture):
            pdf.keep(block.height_mm + 10)
            pdf.image(io.BytesIO(block.png), w=block.width_mm)
            pdf.use(style.SMALL, style.MUTED)
            pdf.write_block(block.caption, 4)
        else:
            _table(pdf, block)
    file.write(pdf.output())


def _texts(block: Block) -> list[str]:
    if isinstance(block, ResultTable):
        return [
            block.title,
            *block.headings,
            *block.notes,
            *(cell for row in block.texts for cell in row),
        ]
    return [block.caption if isinstance(block, Picture) else block.text]


def _heading(pdf: _Pages, heading: Heading) -> None:
    if heading.new_page:
        pdf.add_page()
    pdf.keep(heading.room_mm)
    pdf.use(style.HEADINGS[heading.level], style.ACCENT, bold=True)
    pdf.write_block(heading.text, 2)


def _table(pdf: _Pages, results: ResultTable) -> None:
    pdf.keep(min(18 + 5.7 * len(results.rows) + 4 * len(results.notes), 130))
    pdf.use(style.BODY, bold=True)
    pdf.write_block(results.title, 1)
    layout = style.table_layout(results)
    pdf.use(layout.type_size)
    pdf.set_draw_color(205)
    pdf.set_line_width(0.15)
    table = Table(
        pdf,
        col_widths=layout.shares,
        text_align="LEFT",
        v_align="TOP",
        borders_layout=TableBordersLayout.HORIZONTAL_LINES,
        headings_style=FontFace(emphasis="BOLD", fill_color=style.SHADE),
        line_height=LINE * layout.type_size,
        padding=(0.8, 1.2),
    )
    for row in (results.headings, *results.texts):
        table.row([style.cell_text(cell) for cell in row])
    table.render()
    pdf.ln(1)
    pdf.use(style.SMALL, style.MUTED)
    for note in results.notes:
        pdf.write_block(note, 0)
    pdf.ln(4)
