"""A figure as a PowerPoint slide of its own size, made of shapes and text that can be edited."""

import io
from datetime import UTC, datetime
from typing import Any

import pptx
from matplotlib.figure import Figure
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Emu, Inches, Pt

from roc_app.core.figure_edits import Kind, Part
from roc_app.output.page_style import clean
from roc_app.output.preview import Drawn
from roc_app.output.shapes import TextBlock, shapes_of
from roc_app.output.slide_outlines import Freeform, add_outline, emu, hex_colour

# PowerPoint opens no slide whose side is outside these.
SHORTEST_SIDE, LONGEST_SIDE = Inches(1), Inches(56)
# In ems, at single spacing.
LINE_PITCH = 1.2
_ALIGNMENTS = {"left": PP_ALIGN.LEFT, "center": PP_ALIGN.CENTER, "right": PP_ALIGN.RIGHT}


def as_slide(figure: Figure, drawn: list[Drawn], title: str) -> bytes:
    for axes in figure.axes:
        for artist in (*axes.lines, *axes.patches, *axes.texts):
            # matplotlib's own labels start with an underscore.
            if not (label := str(artist.get_label())).startswith("_"):
                artist.set_gid(label)
    for one in drawn:
        one.artist.set_gid(_name(one.part))
    presentation = _presentation(figure, title)
    slide = presentation.slides.add_slide(presentation.slide_layouts.get_by_name("Blank"))
    freeforms: list[Freeform] = []
    for group in shapes_of(figure):
        added = [
            _add_text(slide, shape)
            if isinstance(shape, TextBlock)
            else add_outline(slide, shape, freeforms)
            for shape in group.shapes
        ]
        if group.name:
            whole = added[0] if len(added) == 1 else slide.shapes.add_group_shape(added)
            whole.name = group.name
    # Last, as python-pptx searches the whole slide for each new shape's number.
    for freeform in freeforms:
        freeform.add_points()
    output = io.BytesIO()
    presentation.save(output)
    return output.getvalue()


def _name(part: Part) -> str:
    """What PowerPoint's selection pane calls it."""
    return clean(part.name) if part.kind is Kind.SERIES else part.kind.name.capitalize()


def _presentation(figure: Figure, title: str) -> Any:
    presentation: Any = pptx.Presentation()
    presentation.slide_width, presentation.slide_height = (
        min(max(Inches(side), SHORTEST_SIDE), LONGEST_SIDE) for side in figure.get_size_inches()
    )
    # The library's template says that it is 4:3, and names its own author.
    del presentation.element.sldSz.attrib["type"]
    properties = presentation.core_properties
    properties.title = clean(title)[:255]
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    return presentation


def _add_text(slide: Any, block: TextBlock) -> Any:
    style, lines = block.style, block.lines
    left = min(line.x - line.width / 2 for line in lines)
    right = max(line.x + line.width / 2 for line in lines)
    single = LINE_PITCH * style.size
    pitch = (lines[-1].y - lines[0].y) / (len(lines) - 1) if len(lines) > 1 else single
    # A wider pitch adds its room over each line, the first too.
    top = lines[0].y + single / 2 - pitch
    box = slide.shapes.add_textbox(emu(left), emu(top), emu(right - left), emu(pitch * len(lines)))
    box.rotation = -style.angle
    frame = box.text_frame
    frame.word_wrap = False
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Emu(0)
    for number, line in enumerate(lines):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.alignment = _ALIGNMENTS[style.alignment]
        paragraph.line_spacing = round(pitch / single, 2)
        run = paragraph.add_run()
        run.text = clean(line.text)
        run.font.name = style.family
        run.font.size = Pt(style.size)
        run.font.bold = line.is_bold
        run.font.color.rgb = RGBColor.from_string(hex_colour(style.colour))
    return box
