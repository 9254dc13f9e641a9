"""What a report says, for the PDF and Word writers alike. It holds no row-level data."""

import io
from dataclasses import dataclass, replace
from datetime import date

from PIL import Image

from roc_app import __version__
from roc_app.analysis import contents, formats, sheets, wording
from roc_app.analysis.findings import Findings
from roc_app.analysis.formats import percent
from roc_app.analysis.notices import shareable_notices
from roc_app.analysis.sheets import Sheet
from roc_app.charts.kinds import KINDS
from roc_app.charts.model import Scene
from roc_app.data.table import Table
from roc_app.progress import Progress
from roc_app.report.figure import render_figure
from roc_app.report.figure_spec import FigureSpec
from roc_app.report.methods import Methods
from roc_app.report.results_text import in_text, results
from roc_app.stats.measures import MEASURES

TEXT_WIDTH_MM = 170
_FURTHER_FIGURES = (
    ("validation",),
    ("distribution", "metrics"),
    ("calibration", "decision"),
    ("subgroups", "forest"),
    ("classes",),
)
_PLAIN_MEANINGS = {
    "sensitivity": "of the positives are flagged",
    "specificity": "of the negatives are cleared",
    "ppv": "of those flagged are positive",
    "npv": "of those cleared are negative",
}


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


Block = Heading | Paragraph | Picture | Sheet


@dataclass(frozen=True)
class Document:
    title: str
    footer: str
    blocks: list[Block]


def build_document(scene: Scene, figure: FigureSpec, progress: Progress) -> Document:
    look = replace(figure.look, development=False)
    scene, figure = scene.for_paper(look), replace(figure, look=replace(look, names=()))
    findings, analysis = scene.findings, scene.analysis
    methods = Methods(findings)
    groups = [("roc", "pr")] + [
        tuple(k for k in keys if KINDS[k].applies(scene)) for keys in _FURTHER_FIGURES
    ]
    pictures: list[Picture] = []
    for panels in filter(None, groups):
        progress(0.1 + 0.7 * len(pictures) / len(groups))
        pictures.append(_picture(scene, figure, panels, len(pictures) + 1))
    positive = wording.positive_class(analysis.cohort)
    others = f" and {len(analysis.markers) - 1} more" * (len(analysis.markers) > 1)
    title = (
        figure.title
        or f"{formats.left_to_right(scene.marker.name)}{others} as a test for {positive}"
    )
    blocks: list[Block] = [
        *_first_page(scene, pictures[0]),
        Heading("Text for a paper", new_page=len(analysis.markers) < 3),
        Heading("Methods", 2),
        *map(Paragraph, methods.paragraphs),
        Heading("Results", 2),
        *map(Paragraph, results(findings)),
        Heading("Further figures", room_mm=pictures[1].height_mm + 22),
        *pictures[1:],
        Heading("Tables", room_mm=80),
        *(part for sheet in contents.all_sheets(findings) for part in _narrow(sheet)),
        Heading("Reporting", room_mm=90),
        _stard(findings, methods),
        _provenance(findings),
        Heading("References", 2),
        *(Paragraph(reference, small=True) for reference in methods.references),
    ]
    return Document(
        title, f"ROC Workbench {__version__} · {formats.elide(analysis.table.name, 60)}", blocks
    )


def _picture(scene: Scene, figure: FigureSpec, panels: tuple[str, ...], number: int) -> Picture:
    width = TEXT_WIDTH_MM if len(panels) > 1 else 0.6 * TEXT_WIDTH_MM
    spec = FigureSpec(
        panels=panels, width_mm=width, dpi=250, grey=figure.grey, look=figure.look, caption=False
    )
    names = [KINDS[key].title for key in panels]
    lettered = [f"({letter}) {name}." for letter, name in zip("AB", names, strict=False)]
    caption = f"Figure {number}. " + (" ".join(lettered) if len(panels) > 1 else f"{names[0]}.")
    if scene.analysis.on_validation and "validation" not in panels:
        caption += " Validation data."
    notes = (
        f" In brackets: {wording.interval_name(scene.findings.settings)}. "
        f"{wording.what_if(scene.marker)}"
    )
    return Picture(
        render_figure(scene, spec, "png"), width, (caption + notes * (number == 1)).strip()
    )


def _first_page(scene: Scene, picture: Picture) -> list[Block]:
    findings, analysis, marker, index = scene.findings, scene.analysis, scene.marker, scene.active
    cutoff, corrected, auc = analysis.cutoffs[index], findings.corrected(index), marker.result.auc
    rows = []
    for key, meaning in _PLAIN_MEANINGS.items():
        row = {"Measure": MEASURES[key].name}
        for side in findings.each_sample:
            estimate = side.analysis.cutoffs[index].estimate(key)
            row[sheets.data_heading(side.analysis)] = formats.with_interval(estimate, percent)
        if corrected and key in ("sensitivity", "specificity"):
            row["To expect in new people"] = formats.with_interval(getattr(corrected, key), percent)
        rows.append(row | {"Meaning": f"… {meaning}"})
    lead = (
        f"{wording.which_data(analysis)} {wording.class_counts(marker)}. The AUC of {marker.name} "
        f"is {in_text(auc, findings)}: that is how often it ranks a positive above a negative, "
        "where 0.5 is chance and 1 is perfect."
    ).strip()
    cautions = shareable_notices(analysis)
    left_out = (
        f" {marker.excluded:,} of the file’s rows were left out; the table “Rows” says why."
        * bool(marker.excluded)
    )
    return [
        Paragraph(lead + left_out),
        Paragraph(
            f"{wording.rule_in_words(marker, cutoff.value)}. {wording.per_thousand(marker, cutoff)}"
        ),
        picture,
        replace(sheets.two_by_two(analysis, index), notes=[wording.how_chosen(analysis, index)]),
        Sheet.by_row(
            "At this cutoff", rows, [sheets.brackets_note(findings), wording.what_if(marker)]
        ),
        *(Paragraph(f"Note: {text}", small=True) for text in cautions),
    ]


def _narrow(sheet: Sheet, most: int = 3) -> list[Sheet]:
    """A table with a column for each score, in parts that fit a page."""
    if sheet.headings[0] or len(sheet.headings) <= most + 1:
        return [sheet]
    starts = range(1, len(sheet.headings), most)
    return [
        Sheet(
            sheet.title + " (continued)" * (start > 1),
            ["", *sheet.headings[start : start + most]],
            [[row[0], *row[start : start + most]] for row in sheet.rows],
            sheet.notes if start == starts[-1] else [],
        )
        for start in starts
    ]


def _stard(findings: Findings, methods: Methods) -> Sheet:
    subgroups = (
        "Subgroup tables; state whether they were pre-specified"
        if findings.spec.group
        else "None was made"
    )
    rows = [
        ["12a", "Cutoff, and whether it was pre-specified", "Methods"],
        ["14", "Methods for estimating and comparing accuracy", "Methods"],
        ["15, 16", "Indeterminate and missing results", "Methods; the table “Rows”"],
        ["17", "Analyses of variability", subgroups],
        ["18", "Intended sample size", "For the authors to add"],
        ["19", "Flow of participants", "The table “Rows”, from the data file onwards"],
        ["23", "Cross tabulation", "The 2x2 tables"],
        ["24", "Estimates with their precision", "Results; the tables"],
    ]
    return Sheet(
        f"Analysis items of STARD 2015 {methods.cite('stard')}", ["Item", "Topic", "Where"], rows
    )


def _provenance(findings: Findings) -> Sheet:
    def about(kind: str, table: Table) -> list[list[str]]:
        sheet = f", sheet {table.found.sheet}" if table.found.sheet else ""
        checksum = table.origin.checksum() or "not available: the file changed after it was read"
        return [[kind, table.name + sheet], ["SHA-256", checksum]]

    analysis = findings.analysis
    rows = about("Data file", analysis.table)
    rows += about("Validation file", analysis.second_table) if analysis.second_table else []
    rows += [["Missing codes", ", ".join(findings.spec.reading.missing)]] * bool(
        findings.spec.reading.missing
    )
    rows += [
        ["App", f"ROC Workbench {__version__}"],
        ["Seed", str(findings.settings.seed)],
        ["Date", date.today().isoformat()],
    ]
    return Sheet("Source", ["Item", "Value"], rows)
