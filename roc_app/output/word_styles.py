"""An empty Word document with the report's page and styles, in place of its template's.

Word refuses a file whose elements are out of the schema's order, so keep the order used here.
"""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE as RELATIONSHIP
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm

from roc_app.output import page_style as style
from roc_app.output.page_style import TextStyle

FONT = "Arial"
HEADING_IDS = {0: "Title", 1: "Heading1", 2: "Heading2"}
_KEPT_PARTS = (
    RELATIONSHIP.OFFICE_DOCUMENT,
    RELATIONSHIP.CORE_PROPERTIES,
    RELATIONSHIP.STYLES,
    RELATIONSHIP.SETTINGS,
    # Word expects these two, though no style refers to them.
    RELATIONSHIP.THEME,
    RELATIONSHIP.FONT_TABLE,
)
# Without it, Word opens the file in the mode of an old version.
_SETTINGS = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
)


def twips(mm: float) -> int:
    return round(20 * mm / style.MM_PER_POINT)


def elements(xml: str) -> list[Any]:
    return list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))


def spacing(text: TextStyle) -> str:
    """ "At least" lets a line grow for a taller script."""
    return (
        f'<w:spacing w:before="{twips(text.before)}" w:after="{twips(text.after)}" '
        f'w:line="{twips(text.line)}" w:lineRule="atLeast"/>'
    )


def type_size(text: TextStyle) -> str:
    half_points = round(2 * text.size)
    return f'<w:sz w:val="{half_points}"/><w:szCs w:val="{half_points}"/>'


def empty_document(title: str) -> Any:
    word: Any = docx.Document()
    for links in (word.part.package.rels, word.part.rels):
        for key in [key for key, link in links.items() if link.reltype not in _KEPT_PARTS]:
            del links[key]
    word.styles.element[:] = elements(_styles())
    word.settings.element[:] = elements(_SETTINGS)
    properties = word.core_properties
    properties.title = title[:255]
    properties.author = properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime.now(UTC)
    properties.language = style.LANGUAGE
    section = word.sections[0]
    section.page_width, section.page_height = Mm(style.PAGE_WIDTH), Mm(style.PAGE_HEIGHT)
    section.left_margin = section.right_margin = Mm(style.SIDE_MARGIN)
    section.top_margin, section.bottom_margin = Mm(style.TOP_MARGIN), Mm(style.BOTTOM_MARGIN)
    section.header_distance = section.footer_distance = Mm(style.FOOTER_MARGIN)
    return word


def _styles() -> str:
    together = "<w:keepNext/><w:keepLines/>"
    right_tab = f'<w:tabs><w:tab w:val="right" w:pos="{twips(style.TEXT_WIDTH)}"/></w:tabs>'
    picture = TextStyle(style.BODY.size, before=style.ABOVE_FIGURE)
    styles = [
        "<w:docDefaults><w:rPrDefault><w:rPr>"
        f'<w:rFonts w:ascii="{FONT}" w:hAnsi="{FONT}" w:cs="{FONT}"/>{type_size(style.BODY)}'
        f'<w:lang w:val="{style.LANGUAGE}"/></w:rPr></w:rPrDefault></w:docDefaults>',
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
        f"<w:qFormat/><w:pPr><w:widowControl/>{spacing(style.BODY)}</w:pPr></w:style>",
        '<w:style w:type="table" w:default="1" w:styleId="TableNormal">'
        '<w:name w:val="Normal Table"/></w:style>',
        _style("Title", style.HEADINGS[0], together),
        _style("heading 1", style.HEADINGS[1], together, '<w:outlineLvl w:val="0"/>'),
        _style("heading 2", style.HEADINGS[2], together, '<w:outlineLvl w:val="1"/>'),
        _style("caption", style.FIGURE_CAPTION, "<w:keepLines/>"),
        _style("footer", style.FOOTER, right_tab),
        _style("Figure", picture, together, '<w:jc w:val="center"/>'),
        _style("Note", style.SMALL),
        _style("Table Text", style.CELL),
        _style("Table Note", style.TABLE_NOTE),
    ]
    return "".join(styles)


def _style(name: str, text: TextStyle, before_spacing: str = "", after_spacing: str = "") -> str:
    """Word knows its own styles by these names, some of which are in lower case."""
    bold = "<w:b/><w:bCs/>" if text.bold else ""
    return (
        f'<w:style w:type="paragraph" w:styleId="{name.title().replace(" ", "")}">'
        f'<w:name w:val="{name}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>'
        f"<w:pPr>{before_spacing}{spacing(text)}{after_spacing}</w:pPr>"
        f"<w:rPr>{bold}{type_size(text)}</w:rPr></w:style>"
    )
