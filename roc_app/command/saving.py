"""The options of what is saved, and saving it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from roc_app.command.choices import with_every_column
from roc_app.command.given import FieldOption, Given, with_given
from roc_app.command.per_score import score_position
from roc_app.core.figure_spec import PRESETS
from roc_app.core.findings import Findings
from roc_app.core.kinds import Kind, OneOf, Real, Switch, Whole
from roc_app.core.options import Option
from roc_app.core.project import Project
from roc_app.core.report_sections import EVERY_SECTION, known_sections, sections_of
from roc_app.errors import InputError
from roc_app.features import CHART_KEYS, FEATURES
from roc_app.output.export import (
    DOCUMENTS,
    check_extension,
    export,
    table_choices,
    uses_every_column,
)
from roc_app.progress import Progress, unwatched
from roc_app.storage.project import is_project, save_project


def _look(name: str, field: str, help: str, *, sets: bool = True) -> FieldOption:
    return FieldOption(name, Switch(sets=sets), help, path=f"look.{field}")


TABLE = Option[str](
    "table",
    OneOf.words(*table_choices(FEATURES)),
    "which tables to save (default: all but ranking in .xlsx, and roc in .csv)",
    repeats=True,
)
COLUMNS = Option[str](
    "columns",
    OneOf.words("all", "used"),
    "which columns a project keeps (default: those in use, and any that it holds already)",
)
OVERWRITE = Option[bool](
    "overwrite", Switch(), "replace a project that has this name, and lose what it holds"
)
NO_SECTION = "none"
_SECTIONS = {tab.key.replace(" ", "-"): tab.key for tab in known_sections(FEATURES)}
SECTION = Option[str](
    "section",
    OneOf("NAME", {EVERY_SECTION: EVERY_SECTION, NO_SECTION: NO_SECTION, **_SECTIONS}),
    f"add a section in full to the short report: {', '.join(_SECTIONS)}. "
    f"Give {EVERY_SECTION} for every section, or {NO_SECTION} to drop those saved in a project",
    repeats=True,
)
PANEL = FieldOption(
    "panel",
    OneOf("NAME", {key: key for key in CHART_KEYS}),
    f"a chart to draw: {', '.join(CHART_KEYS)}. A .pdf is then a figure, and not a report",
    repeats=True,
    path="panels",
)
SIZE = Option[str](
    "size",
    OneOf.words(*PRESETS),
    "fit the figure to one column of a journal, two columns, or a slide",
)
FIGURE = Option[str](
    "figure",
    Kind("NAME"),
    "save one of a project's figures, with its edits. A .pdf is then a figure, and not a report",
)
NAME = Option[str](
    "name",
    Kind("OLD=NEW"),
    "a label for a score, the outcome or a class, in figures and reports only (see --rename)",
    repeats=True,
)
_FIGURE_FIELDS = (
    PANEL,
    FieldOption("width", Real("MM"), "the width of the figure", path="width_mm"),
    FieldOption("height", Real("MM"), "the height of the figure", path="height_mm"),
    FieldOption("dpi", Whole(), "the resolution of a PNG or TIFF file (default 300)"),
    FieldOption("font_size", Real("POINTS"), "the size of the figure's text"),
    FieldOption("title", Kind(), "the title of the figure or the report"),
    FieldOption("grey", Switch(), "draw the figure in shades of grey"),
    FieldOption(
        "no_caption", Switch(sets=False), "leave out the caption under the figure", path="caption"
    ),
    _look("axis_percent", "percent", "label the axes in percent"),
    _look(
        "axis_rates", "rates", "name the axes true and false positive rate, recall and precision"
    ),
    _look("axis_log", "log_axis", "a logarithmic axis for the score"),
    _look("label_cutoffs", "label_cutoffs", "label some cutoffs along the curve"),
    _look("shade_area", "shade_area", "shade the area under the selected score’s curve"),
    _look("no_cutoff_marks", "mark_cutoff", "leave the cutoff off the figure", sets=False),
    _look("development", "development", "show the development data, not the validation data"),
)
CONTENT_OPTIONS = (SECTION, TABLE, COLUMNS, OVERWRITE)
FIGURE_OPTIONS = (SIZE, *_FIGURE_FIELDS, NAME, FIGURE)
OPTIONS = (*CONTENT_OPTIONS, *FIGURE_OPTIONS)


def with_figure_choices(project: Project, given: Given) -> Project:
    if FIGURE in given:
        figures = project.analysis.figures.switched_to(FIGURE.read(given[FIGURE], None))
        project = project.with_analysis(figures=figures)
    figure = project.figure
    if SIZE in given:
        figure = figure.at_preset(SIZE.read(given[SIZE], None))
    names = dict(project.names)
    for text in given.get(NAME, ()):
        name, _, shown = text.partition("=")
        if not shown:
            raise InputError(f"--name needs a name, an equals sign and a new name, not “{text}”.")
        index = score_position(name, project.spec, project.table)
        names[name if index is None else project.spec.scores[index].column] = shown
    project = replace(project, names=tuple(names.items()))
    return project.with_figure(with_given(figure, _FIGURE_FIELDS, given))


def _sections(given: Given, findings: Findings) -> tuple[str, ...]:
    keys = tuple(key for key in SECTION.read(given[SECTION], None) if key != NO_SECTION)
    on_offer = [tab.key for tab in sections_of(findings)]
    for key in keys:
        if key not in (EVERY_SECTION, *on_offer):
            word = SECTION.kind.write
            raise InputError(
                f"This analysis has no section “{word(key)}”. "
                f"It has {', '.join(map(word, on_offer))}."
            )
    return keys


def _is_figure(given: Given) -> bool:
    return PANEL in given or FIGURE in given


def has_results(path: Path, given: Given) -> bool:
    """Whether the file is a report or a whole workbook."""
    extension = check_extension(path)
    if extension == ".xlsx":
        return TABLE not in given
    return extension in DOCUMENTS and not _is_figure(given)


def save(
    project: Project,
    path: Path,
    given: Given,
    analyze: Callable[[Project], Findings],
    notify: Callable[[str], None],
    progress: Progress = unwatched,
) -> Project:
    """Returns the project as it was saved."""
    check_extension(path)
    if COLUMNS in given:
        if not is_project(path):
            raise InputError(f"--columns says what a project keeps, but “{path.name}” is none.")
        project = replace(project, file=project.file.keeping(COLUMNS.read(given[COLUMNS], None)))
    tables = TABLE.read(given.get(TABLE, ()), None)
    if uses_every_column(project, FEATURES, path, tables):
        project = with_every_column(project, notify)
    project = with_figure_choices(project, given)
    findings = analyze(project)
    if SECTION in given:
        project = project.with_analysis(report_sections=_sections(given, findings))
    if is_project(path) and findings.analysis.markers:
        return _save_project(project, path, given, progress)
    export(project, findings, path, as_figure=_is_figure(given), tables=tables, progress=progress)
    return project


def _save_project(project: Project, path: Path, given: Given, progress: Progress) -> Project:
    if OVERWRITE in given:
        # Its own file is then replaced like any other, whatever has become of it.
        project = replace(project, file=replace(project.file, path=None))
    file = save_project(project, path, progress, spares_others=OVERWRITE not in given)
    return replace(project, file=file)
