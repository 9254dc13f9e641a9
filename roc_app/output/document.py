"""What a report says, for the PDF and Word writers alike. It holds no row-level data."""

import io
from dataclasses import dataclass, replace
from string import ascii_uppercase

from PIL import Image

from roc_app import __version__
from roc_app.core import formats, wording
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.tables import ResultTable
from roc_app.output.figure import render_figure
from roc_app.output.paper import Paper
from roc_app.progress import Progress

TEXT_WIDTH_MM = 170
# Of a table with a column for each score.
MOST_COLUMNS = 3


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False
    # The room that it needs on its page, with the start of what follows it.
    room_mm: float = 30


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Picture:
    png: bytes
    width_mm: float
    caption: str

    @property
    def height_mm(self) -> float:
        width, height = Image.open(io.BytesIO(self.png)).size
        return self.width_mm * height / width


Block = Heading | Paragraph | Picture | ResultTable


@dataclass(frozen=True)
class Document:
    title: str
    footer: str
    blocks: list[Block]


def build_document(scene: Scene, figure: FigureSpec, progress: Progress) -> Document:
    # A report always leads with the validation data.
    look = replace(figure.look, development=False)
    scene = replace(scene, look=look).renamed()
    findings, analysis = scene.findings, scene.analysis
    paper = Paper(findings)
    first, *further = _pictures(scene, figure.grey, progress)
    appendix = [t for _, result in findings.results_once() for t in result.appendix(paper.cite)]
    blocks: list[Block] = [
        *_first_page(scene, first),
        Heading("Text for a paper", new_page=len(analysis.markers) < 3),
        Heading("Methods", 2),
        *map(Paragraph, paper.methods),
        Heading("Results", 2),
        *map(Paragraph, paper.results),
        Heading("Further figures", room_mm=further[0].height_mm + 22),
        *further,
        Heading("Tables", room_mm=80),
        *(part for table in findings.tables() for part in _narrow(table)),
        Heading("Reporting", room_mm=90),
        *appendix,
        Heading("References", 2),
        *(Paragraph(reference, small=True) for reference in paper.references),
    ]
    footer = f"ROC Workbench {__version__} · {formats.elide(analysis.table.name, 60)}"
    return Document(figure.title or _title(scene), footer, blocks)


def _title(scene: Scene) -> str:
    if headline := scene.findings.headline:
        return headline.title
    scores = formats.left_to_right(scene.marker.name)
    if others := len(scene.analysis.markers) - 1:
        scores += f" and {others} more"
    return f"{scores} as a test for {wording.positive_class(scene.analysis.cohort)}"


def _pictures(scene: Scene, grey: bool, progress: Progress) -> list[Picture]:
    figures: dict[str, list[ChartKind]] = {}
    results = scene.findings.results()
    leading = [kind for feature, result in results if result.headline() for kind in feature.charts]
    for kind in sorted(scene.chart_kinds.values(), key=lambda kind: kind not in leading):
        if kind.report_figure:
            figures.setdefault(kind.report_figure, []).append(kind)
    pictures = []
    for number, kinds in enumerate(figures.values(), 1):
        progress(0.1 + 0.7 * (number - 1) / len(figures))
        width = TEXT_WIDTH_MM if len(kinds) > 1 else 0.6 * TEXT_WIDTH_MM
        spec = FigureSpec(
            panels=tuple(kind.key for kind in kinds),
            width_mm=width,
            dpi=250,
            grey=grey,
            look=scene.look,
            caption=False,
        )
        png = render_figure(scene, spec, "png")
        pictures.append(Picture(png, width, _caption(scene, kinds, number)))
    return pictures


def _caption(scene: Scene, kinds: list[ChartKind], number: int) -> str:
    parts = [f"Figure {number}."]
    for letter, kind in zip(ascii_uppercase, kinds, strict=False):
        parts.append(f"({letter}) {kind.title}." if len(kinds) > 1 else f"{kind.title}.")
    if scene.analysis.on_validation and not any(kind.shows_both for kind in kinds):
        parts.append("Validation data.")
    captions = dict.fromkeys(kind.caption(scene) for kind in kinds if kind.caption)
    parts += captions
    if scene.look.mark_cutoff:
        parts += filter(None, (kind.about_marks(scene) for kind in kinds))
    if scene.findings.headline and not captions:
        # The report's title does not say who is positive.
        parts.append(f"Positive: {wording.positive_class(scene.analysis.cohort)}.")
    if kinds[0].key in FigureSpec().panels:
        parts += [
            wording.interval_note(scene.analysis.cohort, scene.analysis.spec.settings),
            wording.what_if(scene.marker, scene.terms),
        ]
    return " ".join(parts).strip()


def _first_page(scene: Scene, picture: Picture) -> list[Block]:
    findings = scene.findings
    results = [result for _, result in findings.results()]
    speakers = [result for result in results if result.headline()] or results
    said = [part for result in speakers for part in result.first_page(scene.active)]
    notices = [notice.text for notice in findings.notices() if not notice.private]
    return [
        *(Paragraph(part) for part in said if isinstance(part, str)),
        picture,
        *(part for part in said if isinstance(part, ResultTable)),
        *(Paragraph(f"Note: {text}", small=True) for text in notices),
    ]


def _narrow(table: ResultTable) -> list[ResultTable]:
    """A table with a column for each score, in parts that fit a page."""
    if not table.by_columns:
        return [table]
    starts, parts = range(1, len(table.headings), MOST_COLUMNS), []
    for start in starts:
        columns = slice(start, start + MOST_COLUMNS)
        part = ResultTable(
            table.title if start == starts[0] else f"{table.title} (continued)",
            [table.headings[0], *table.headings[columns]],
            [[row[0], *row[columns]] for row in table.rows],
            table.notes if start == starts[-1] else [],
        )
        parts.append(part)
    return parts
