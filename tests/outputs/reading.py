"""Reads each kind of output into the same form: a list of paragraphs (strings) and tables."""

import io
import re
from dataclasses import dataclass
from xml.etree import ElementTree

import docx
import openpyxl
from pypdf import PdfReader


@dataclass(frozen=True)
class Table:
    """The first row holds the headings."""

    rows: list


def read_terminal(text):
    """A table's cells start where its headings do, and its notes follow it, wrapped."""
    blocks = []
    for part in text.strip().split("\n\n"):
        title, *lines = part.split("\n")
        blocks.append(title)
        if not lines:
            continue
        starts = sorted({2, *(gap.end() for gap in re.finditer(r" {2,}(?=\S)", lines[0]))})
        ends = [*starts[1:], None]
        rows = []
        while lines and (_is_row(lines[0], starts) or lines[0].startswith("  [")):
            line = lines.pop(0)
            cells = [line[start:end].strip() for start, end in zip(starts, ends, strict=True)]
            if line.startswith("  ["):
                rows.append([line.strip(" []")] + [""] * (len(starts) - 1))
            elif rows and not cells[0]:
                # The second line of a row.
                rows[-1] = [
                    "\n".join(filter(None, both)) for both in zip(rows[-1], cells, strict=True)
                ]
            else:
                rows.append(cells)
        blocks += [Table(rows), " ".join(line.strip() for line in lines)]
    return blocks


def _is_row(line, starts):
    return line[starts[1] - 2 : starts[1]] == "  "


def read_word(data):
    document, blocks = docx.Document(io.BytesIO(data)), []
    for item in document.iter_inner_content():
        if isinstance(item, docx.table.Table):
            rows = [[plain_spaces(cell.text) for cell in row.cells] for row in item.rows]
            blocks.append(Table(rows))
        elif item.style.name.startswith(("Title", "Heading")):
            blocks.append(f"# {plain_spaces(item.text)}")
        else:
            blocks.append(plain_spaces(item.text) or "[picture]")
    footer, _page = document.sections[0].footer.paragraphs[0].text.split("\t")
    return [*blocks, footer]


def plain_spaces(text):
    """Also before an interval that stands under its estimate."""
    return text.replace("\xa0", " ").replace("\n(", " (")


def word_prose(path):
    """The paragraphs of a Word file, without its tables."""
    return [plain_spaces(paragraph.text) for paragraph in docx.Document(path).paragraphs]


def read_pdf_pages(data):
    return [plain_spaces(page.extract_text()) for page in PdfReader(io.BytesIO(data)).pages]


def read_workbook(data, *, formulas=False):
    """Each sheet's name, then its parts, which empty rows divide. A lone cell is a paragraph."""
    blocks = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), data_only=not formulas):
        blocks.append(f"# {sheet.title}")
        for row in sheet.iter_rows(values_only=True):
            cells = ["" if cell is None else cell for cell in row]
            if all(cell == "" for cell in cells[1:]):
                blocks.append(str(cells[0]))
            elif isinstance(blocks[-1], Table):
                blocks[-1].rows.append(cells)
            else:
                blocks.append(Table([cells]))
    return [block for block in blocks if block]


def read_figure(data):
    """The texts of an SVG figure: a line for each axis, legend entry, label and caption."""
    texts, caption = [], []
    for part in ElementTree.fromstring(data).find("{*}g"):
        (caption if part.get("id").startswith("text_") else texts).extend(_texts(part))
    return [*texts, " ".join(caption)]


def _texts(element):
    if element.get("id", "").startswith("matplotlib.axis"):
        yield " | ".join(text for child in element for text in _texts(child))
    elif element.get("id", "").startswith("text_"):
        yield " ".join(line.text for line in element.iterfind(".//{*}text"))
    else:
        for child in element:
            yield from _texts(child)
