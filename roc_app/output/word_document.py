"""A report as a Word document."""

import io
from typing import Any, BinaryIO

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from roc_app.core.tables import ResultTable
from roc_app.output import page_style as style
from roc_app.output.document import TEXT_WIDTH_MM, Document, Heading, Paragraph, Picture
from roc_app.output.page_style import clean


def write_word(document: Document, file: BinaryIO) -> None:
    word = docx.Document()
    properties, section = word.core_properties, word.sections[0]
    properties.title, properties.author, properties.comments = clean(document.title)[:255], "", ""
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = section.bottom_margin = Mm(style.MARGIN_MM)
    section.top_margin = Mm(style.MARGIN_MM - 4)
    _set_styles(word.styles)
    section.footer.paragraphs[0].text = clean(document.footer)
    for block in (Heading(document.title, 0), *document.blocks):
        if isinstance(block, Heading):
            word.add_heading(
                clean(block.text), block.level
            ).paragraph_format.page_break_before = block.new_page
        elif isinstance(block, Paragraph):
            word.add_paragraph(clean(block.text), "Note" if block.small else "Normal")
        elif isinstance(block, Picture):
            word.add_picture(io.BytesIO(block.png), Mm(block.width_mm))
            word.paragraphs[-1].paragraph_format.keep_with_next = True
            word.add_paragraph(clean(block.caption), "Note")
        else:
            _table(word, block)
    # On a failed write, python-docx would leave its zip file open.
    word.save(packed := io.BytesIO())
    file.write(packed.getbuffer())


def _set_styles(styles: Any) -> None:
    for name in ("Note", "Cell"):
        styles.add_style(name, styles["Normal"].type).base_style = styles["Normal"]
    black = (0, 0, 0)
    for name, size, colour, before, after in (
        ("Normal", style.BODY, black, 0, 6),
        ("Note", style.SMALL, style.MUTED, 2, 1),
        ("Footer", style.SMALL, style.MUTED, 0, 0),
        ("Cell", style.TABLE, black, 1.5, 1.5),
        ("Title", style.HEADINGS[0], style.ACCENT, 0, 8),
        ("Heading 1", style.HEADINGS[1], style.ACCENT, 12, 4),
        ("Heading 2", style.HEADINGS[2], style.ACCENT, 8, 3),
        ("Heading 3", style.BODY, black, 10, 3),
    ):
        font, layout = styles[name].font, styles[name].paragraph_format
        font.name, font.size, font.color.rgb = "Calibri", Pt(size), RGBColor(*colour)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1


def _table(word: Any, results: ResultTable) -> None:
    word.add_heading(clean(results.title), 3)
    table = word.add_table(0, len(results.headings), "Table Grid")
    table.autofit = False
    layout = style.table_layout(results)
    for column, share in zip(table.columns, layout.shares, strict=True):
        column.width = Mm(TEXT_WIDTH_MM * share)
    cell_style = word.styles["Cell"]
    for number, texts in enumerate((results.headings, *results.texts)):
        row = table.add_row()
        # python-docx has no names for a row that stays whole or repeats, or for a cell's shade.
        properties = row._tr.get_or_add_trPr()
        properties.append(OxmlElement("w:cantSplit"))
        if number == 0:
            properties.append(OxmlElement("w:tblHeader"))
        for cell, text in zip(row.cells, texts, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = cell_style.style_id
            paragraph.paragraph_format.keep_with_next = len(results.rows) < 18 and (
                number < len(results.rows) or bool(results.notes)
            )
            run = paragraph.add_run(style.cell_text(text))
            run.bold = number == 0
            if layout.type_size < style.TABLE:
                run.font.size = Pt(layout.type_size)
            if number == 0:
                shade = {qn("w:val"): "clear", qn("w:fill"): str(RGBColor(*style.SHADE))}
                cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shade))
    for note in results.notes:
        word.add_paragraph(clean(note), "Note")
