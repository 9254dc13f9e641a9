"""How Word and PDF set a document: captions, fields, rules, properties and pages."""

import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import docx
import pytest
from docx.shared import Length
from PIL import Image
from pypdf import PdfReader

from roc_app.core.tables import ResultTable, count, number
from roc_app.output.document import Document, Heading, Paragraph, Picture
from roc_app.output.export import write_document
from tests.outputs.reading import read_pdf_pages, word_prose

INTERVAL = "1,095,884 to 1,110,053"
SENTENCE = f"The cost was 1,102,914 (95% CI {INTERVAL}), which is much. "
# The schema's order for the children that the writer uses.
ORDER = {
    "pPr": "pStyle keepNext keepLines widowControl tabs spacing ind jc outlineLvl",
    "rPr": "rFonts b bCs sz szCs lang",
    "tblPr": "tblW jc tblBorders tblLayout tblCellMar",
    "tblBorders": "top bottom",
    "tcBorders": "top bottom",
    "tblCellMar": "top left bottom right",
    "tcPr": "tcW gridSpan tcBorders vAlign",
    "style": "name basedOn next qFormat pPr rPr",
}


def picture(caption, height_mm=60):
    Image.new("RGB", (100, height_mm), "grey").save(png := io.BytesIO(), "png")
    return Picture(png.getvalue(), 100, caption)


def long_table(rows):
    cells = [{"Name": f"row{at}", "Count": count(at)} for at in range(rows)]
    return ResultTable.of_blocks("Long", [("North", cells[:2]), ("South", cells[2:])], ["A note."])


WIDE = ResultTable(
    "Wide",
    ["Score", *(f"Cost{at}" for at in range(9))],
    [["A & <b>", *[f"1,102,914 ({INTERVAL})"] * 9]],
)
SAMPLE = [Heading("Results"), long_table(90), picture("One."), WIDE, picture("Two."), long_table(3)]


def written(blocks, extension):
    write_document(Document("Title", "Footer", blocks), extension, file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(scope="module")
def data():
    return written(SAMPLE, ".docx")


@pytest.fixture(scope="module")
def word(data):
    return docx.Document(io.BytesIO(data))


def test_captions_are_numbered_by_fields_above_tables_and_below_figures(word):
    items, found = list(word.iter_inner_content()), []
    for at, item in enumerate(items):
        if isinstance(item, docx.table.Table):
            found.append(items[at - 1])
            assert items[at - 1].paragraph_format.keep_with_next
        elif item._p.xpath(".//w:drawing"):
            found.append(items[at + 1])
            assert items[at + 1].text.endswith(item._p.xpath(".//wp:docPr/@descr")[0])
    assert {caption.style.name for caption in found} == {"Caption"}
    texts = [caption.text for caption in found]
    assert [text for text in texts if "Figure" in text] == ["Figure 1. One.", "Figure 2. Two."]
    assert list(dict.fromkeys(text for text in texts if "Table" in text)) == [
        "Table 1. Long",
        "Table 2. Wide",
        "Table 2 (continued). Wide",
        "Table 3. Long",
    ]
    for caption in found:
        switch = r"\c" if "continued" in caption.text else r"\* ARABIC"
        assert caption._p.xpath(".//w:instrText/text()") == [
            f" SEQ {caption.text.split()[0]} {switch} "
        ]


def test_tables_have_blocks_and_headings_that_repeat(word):
    rows = word.tables[0].rows
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in rows[:3]] == [True, False, False]
    across = [row.cells[0].text for row in rows if len(row._tr.tc_lst) == 1]
    assert across == ["North", "South"]


def test_elements_are_in_the_schemas_order_with_no_grid_shade_or_theme(word):
    for root in (word.element, word.styles.element, word.sections[0].footer.part.element):
        assert "Theme" not in root.xml
        assert "w:shd" not in root.xml
        for parent, order in ORDER.items():
            for element in root.iter(f"{{*}}{parent}"):
                names = [child.tag.partition("}")[2] for child in element]
                assert names == [name for name in order.split() if name in names]
    used = set(word.element.xpath("//w:pStyle/@w:val"))
    assert used <= {style.style_id for style in word.styles}
    assert [text.style.name for text in word.paragraphs[:2]] == ["Title", "Heading 1"]


def test_the_properties_are_the_reports_own(word, data):
    properties = word.core_properties
    assert properties.created == properties.modified
    assert abs(datetime.now(UTC) - properties.created) < timedelta(hours=1)
    assert (properties.title, properties.language) == ("Title", "en-GB")
    assert word.styles.element.xpath("//w:lang/@w:val") == ["en-GB"]
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        assert not re.search("thumbnail|app.xml|customXml", str(package.namelist()))
        assert b"python-docx" not in package.read("docProps/core.xml")


def test_pages_are_numbered(word):
    fields = word.sections[0].footer.part.element.xpath("//w:instrText/text()")
    assert fields == [" PAGE ", " NUMPAGES "]
    pages = read_pdf_pages(written(SAMPLE, ".pdf"))
    for at, page in enumerate(pages, 1):
        assert page.endswith(f"Page {at} of {len(pages)}")
    assert pages[1].startswith("Name Count")


def test_no_interval_breaks_and_a_wide_table_loses_nothing():
    blocks = [Paragraph(SENTENCE * 30), WIDE]
    text = "".join(read_pdf_pages(written(blocks, ".pdf")))
    assert text.count(INTERVAL) == 30 + 9
    assert text.count("A & <b>") == text.count("Wide") > 1
    report = io.BytesIO(written(blocks, ".docx"))
    assert INTERVAL not in docx.Document(report).element.xml
    assert word_prose(report)[1] == SENTENCE * 30


def test_numbers_line_up_at_the_decimal_point():
    table = ResultTable("T", ["", "Value"], [["a", number(1.5)], ["b", number(111.5)]])
    (set_in_word,) = docx.Document(io.BytesIO(written([table], ".docx"))).tables
    short, long = (row.cells[1].paragraphs[0] for row in set_in_word.rows[1:])
    step = short.paragraph_format.left_indent - long.paragraph_format.left_indent
    # Two digits of 8 points, in any of the usual fonts.
    assert 2 * 8 * 0.55 < Length(step).pt < 2 * 8 * 0.65


@pytest.mark.parametrize("paragraphs", range(20, 44, 3))
def test_no_heading_ends_a_page_and_no_page_is_half_empty(paragraphs):
    text = [Paragraph(SENTENCE)] * paragraphs
    blocks = [*text, Heading("First"), picture("Tall.", 150), *text, Heading("Second", 2)]
    data = written([*blocks, long_table(6), *text], ".pdf")
    for page in PdfReader(io.BytesIO(data)).pages[:-1]:
        *_, last_line, _footer = page.extract_text().split("\n")
        assert last_line not in ("First", "Second")
        heights = re.findall(rb"BT [\d.]+ ([\d.]+) Td", page.get_contents().get_data())
        # The last two are the footer's.
        assert min(map(float, heights[:-2])) < 0.33 * page.mediabox.height
