"""A calculator's result as text, JSON, a figure or a report."""

import textwrap
from dataclasses import replace
from pathlib import Path

from roc_app import __version__
from roc_app.calculators.calculator import Worked
from roc_app.command import saving
from roc_app.command.given import Given, with_given
from roc_app.core.feature import Data
from roc_app.core.figure_spec import FIGURE_FORMATS, FigureSpec
from roc_app.core.kinds import Switch
from roc_app.core.options import Option
from roc_app.errors import InputError
from roc_app.output.export import DOCUMENTS, write_document
from roc_app.output.plain_text import aligned
from roc_app.storage.writing import safely

EXTENSIONS = tuple(dict.fromkeys((*FIGURE_FORMATS, *DOCUMENTS)))
AS_FIGURE = Option[bool]("figure", Switch(), "make a .pdf the figure alone, and not a report")
_LOOKS = ("width", "height", "dpi", "font_size", "title", "grey", "no_caption")
_LOOK_OPTIONS = tuple(option for option in saving.OPTIONS if option.name in _LOOKS)
OPTIONS = (AS_FIGURE, saving.SIZE, *_LOOK_OPTIONS)
FIGURE = FigureSpec(panels=("curve",))
REPORT_FIGURE_MM = 100


def as_text(worked: Worked) -> str:
    opening = "\n".join(textwrap.fill(text, 100) for text in (worked.headline, *worked.notices))
    closing = [textwrap.fill(worked.paragraph, 100), "", *worked.numbered_references]
    return "\n".join([opening, "", *map(aligned, worked.tables), *closing])


def as_json(worked: Worked) -> Data:
    said = {"text": worked.paragraph, "references": [str(work) for work in worked.references]}
    return {"version": __version__, **worked.data, **said, "notices": list(worked.notices)}


def render(worked: Worked, figure: FigureSpec = FIGURE, file_format: str = "png") -> bytes:
    from roc_app.output.figure import render_charts

    caption = [worked.caption] if figure.caption else []
    return render_charts([worked.chart_to_draw()], caption, figure, file_format)


def figure_of(given: Given) -> FigureSpec:
    preset = saving.SIZE.read(given[saving.SIZE], None) if saving.SIZE in given else None
    return with_given(FIGURE.at_preset(preset), _LOOK_OPTIONS, given)


def save(worked: Worked, path: Path, given: Given) -> None:
    extension = path.suffix.lower()
    if extension not in EXTENSIONS:
        raise InputError(f"End the name “{path.name}” with one of {', '.join(EXTENSIONS)}.")
    figure = figure_of(given)
    with safely(path) as file:
        if extension in FIGURE_FORMATS and (AS_FIGURE in given or extension not in DOCUMENTS):
            file.write(render(worked, figure, FIGURE_FORMATS[extension]))
            return
        from roc_app.output.document import Block, Document, Heading, Paragraph, Picture

        blocks: list[Block] = [Paragraph(worked.headline), Paragraph(worked.paragraph)]
        blocks += [Paragraph(f"Note: {text}", small=True) for text in worked.notices]
        if worked.chart is not None:
            plain = replace(FIGURE, width_mm=REPORT_FIGURE_MM, grey=figure.grey, caption=False)
            blocks.append(Picture(render(worked, plain), REPORT_FIGURE_MM, worked.caption))
        blocks += [*worked.tables, Heading("References", 2)]
        blocks += [Paragraph(text, small=True) for text in worked.numbered_references]
        document = Document(figure.title or worked.title, f"ROC Workbench {__version__}", blocks)
        write_document(document, extension, file)
