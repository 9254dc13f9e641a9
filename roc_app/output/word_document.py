"""A report as a Word document.

python-docx has no fields or rules, and fills a long table slowly, so the body is written as XML.
Word refuses a file whose elements are out of the schema's order, so keep the order used here.
"""

import io
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from docx.shared import Mm

from roc_app.output import page_style as style
from roc_app.output.document import Document
from roc_app.output.page_style import clean
from roc_app.output.ruler import Ruler
from roc_app.output.table_layout import RowKind, SetCell, SetRow
from roc_app.output.typesetting import Label, SetFigure, SetTable, SetText, typeset
from roc_app.output.word_styles import (
    HEADING_IDS,
    elements,
    empty_document,
    spacing,
    twips,
    type_size,
)
from roc_app.progress import Progress, unwatched

_BOLD, _KEEP_WITH_NEXT = "<w:b/><w:bCs/>", "<w:keepNext/>"


def write_word(document: Document, file: BinaryIO, progress: Progress = unwatched) -> None:
    word = empty_document(clean(document.title))
    word.sections[0].footer.part.element[:] = elements(_footer(clean(document.footer)))
    blocks = typeset(document, Ruler(document.texts))
    for position, block in enumerate(blocks):
        progress(position / len(blocks))
        if isinstance(block, SetText):
            _add(word, _paragraph(_style_id(block), _run(block.text)))
        elif isinstance(block, SetFigure):
            _add_figure(word, block)
        else:
            _add(word, _table(block))
    # On a failed write, python-docx would leave its zip file open.
    word.save(packed := io.BytesIO())
    file.write(packed.getbuffer())


def _add(word: Any, xml: str) -> None:
    for element in elements(xml):
        # lxml's time to move an element grows with the square of its size, so its parts go singly.
        placed = word.element.makeelement(element.tag)
        word.element.body.sectPr.addprevious(placed)
        placed.extend(list(element))


def _style_id(text: SetText) -> str:
    if text.level is not None:
        return HEADING_IDS[text.level]
    return "Note" if text.style == style.SMALL else "Normal"


def _paragraph(style_id: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style_id}"/>{properties}</w:pPr>{runs}</w:p>'


def _run(text: str, properties: str = "") -> str:
    lines = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in text.split("\n"))
    return f"<w:r><w:rPr>{properties}</w:rPr>{'<w:br/>'.join(lines)}</w:r>"


def _field(code: str, shown: int, properties: str = "") -> str:
    def run(content: str) -> str:
        return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"

    return (
        run('<w:fldChar w:fldCharType="begin"/>')
        + run(f'<w:instrText xml:space="preserve"> {code} </w:instrText>')
        + run('<w:fldChar w:fldCharType="separate"/>')
        + _run(str(shown), properties)
        + run('<w:fldChar w:fldCharType="end"/>')
    )


def _footer(text: str) -> str:
    """A word processor fills these fields in whenever it lays out the pages."""
    place = _run("Page ") + _field("PAGE", 1) + _run(" of ") + _field("NUMPAGES", 1)
    return _paragraph("Footer", f"{_run(text)}<w:r><w:tab/></w:r>{place}")


def _caption(label: Label, text: SetText, properties: str = "") -> str:
    # The switch \c repeats the last number.
    switch = r"\c" if label.continued else r"\* ARABIC"
    number = _field(f"SEQ {label.word} {switch}", label.number, _BOLD)
    runs = _run(f"{label.word} ", _BOLD) + number + _run(label.ending, _BOLD) + _run(text.text)
    return _paragraph("Caption", runs, properties)


def _add_figure(word: Any, figure: SetFigure) -> None:
    run = word.add_paragraph(style="Figure").add_run()
    run.add_picture(io.BytesIO(figure.picture.png), Mm(figure.picture.width_mm))
    (inline,) = run.element.xpath(".//wp:inline")
    # python-docx has no name for alt text.
    inline.docPr.set("descr", figure.caption.text)
    # Without these, LibreOffice pushes the picture into the right margin.
    inline.set("distL", "0")
    inline.set("distR", "0")
    _add(word, _caption(figure.label, figure.caption))


def _rule(side: str, points: float) -> str:
    return f'<w:{side} w:val="single" w:sz="{round(8 * points)}" w:space="0" w:color="000000"/>'


def _table(table: SetTable) -> str:
    widths = [twips(cell.width) for cell in table.rows[0].cells]
    margins = {
        "top": style.CELL_TOP,
        "left": style.CELL_SIDE,
        "bottom": style.CELL_TOP,
        "right": style.CELL_SIDE,
    }
    parts = [
        _caption(table.label, table.caption, _KEEP_WITH_NEXT + spacing(table.caption.style)),
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>',
        f"<w:tblBorders>{_rule('top', style.OUTER_RULE)}{_rule('bottom', style.OUTER_RULE)}",
        '</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>',
        *(f'<w:{side} w:w="{twips(mm)}" w:type="dxa"/>' for side, mm in margins.items()),
        "</w:tblCellMar></w:tblPr><w:tblGrid>",
        *(f'<w:gridCol w:w="{width}"/>' for width in widths),
        "</w:tblGrid>",
    ]
    for group in table.groups:
        for row in group:
            has_notes_under = row is table.rows[-1] and bool(table.notes.lines)
            parts.append(_row(row, len(widths), keeps=row is not group[-1] or has_notes_under))
    parts.append("</w:tbl>")
    if table.notes.lines:
        parts.append(_paragraph("TableNote", _run(table.notes.text)))
    return "".join(parts)


def _row(row: SetRow, columns: int, *, keeps: bool) -> str:
    """`keeps` holds it on the page of what follows."""
    of_row, of_cells = "<w:cantSplit/>", ""
    if row.kind is RowKind.HEADINGS:
        of_row += "<w:tblHeader/>"
        rules = _rule("top", style.OUTER_RULE) + _rule("bottom", style.INNER_RULE)
        of_cells = f'<w:tcBorders>{rules}</w:tcBorders><w:vAlign w:val="bottom"/>'
    elif row.kind is RowKind.BLOCK:
        of_cells = f'<w:gridSpan w:val="{columns}"/>'
    cells = (
        f'<w:tc><w:tcPr><w:tcW w:w="{twips(cell.width)}" w:type="dxa"/>{of_cells}</w:tcPr>'
        f"{_cell_paragraph(cell, row.style, keeps=keeps)}</w:tc>"
        for cell in row.cells
    )
    return f"<w:tr><w:trPr>{of_row}</w:trPr>{''.join(cells)}</w:tr>"


def _cell_paragraph(cell: SetCell, text: style.TextStyle, *, keeps: bool) -> str:
    of_paragraph = _KEEP_WITH_NEXT if keeps else ""
    of_run = _BOLD if text.bold else ""
    if text.size != style.CELL.size:
        of_paragraph += spacing(text)
        of_run += type_size(text)
    if cell.indent is None:
        of_paragraph += '<w:jc w:val="center"/>'
    elif cell.indent:
        of_paragraph += f'<w:ind w:left="{twips(cell.indent)}"/>'
    return _paragraph("TableText", _run(cell.text, of_run), of_paragraph)
