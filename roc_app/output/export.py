"""Saving anything, by the file's extension."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Feature, OwnTable
from roc_app.core.figure_spec import FIGURE_FORMATS, FigureSpec
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.core.tables import ResultTable
from roc_app.errors import InputError
from roc_app.output.long_tables import LongTable, roc_table, users_rows
from roc_app.output.summary import as_numbers, summary, unrounded
from roc_app.progress import Progress, part_of, unwatched
from roc_app.storage.project import EXTENSION, is_project, save_project
from roc_app.storage.writing import safely

if TYPE_CHECKING:
    from roc_app.output.document import Document

DOCUMENTS, TABLE_FILES = (".pdf", ".docx"), (".xlsx", ".csv")
EXTENSIONS = tuple(dict.fromkeys((*FIGURE_FORMATS, *DOCUMENTS, *TABLE_FILES, EXTENSION)))
# Those that belong to no feature.
_COMMON_TABLES = {
    "summary": "Summary of results",
    "roc": "Full ROC table",
    "rows": "Your rows, with the predicted class",
}


def table_choices(features: Sequence[Feature]) -> dict[str, str]:
    """The description of each table that can be saved, by its key."""
    leading = {key: own.description for key, own in _leading(features).items()}
    return leading | _COMMON_TABLES | {own.key: own.description for own in _own_tables(features)}


def tables_of_scores(features: Sequence[Feature]) -> list[str]:
    """The keys of those that tell of the chosen scores alone, and hold no row of the user's."""
    return [*_leading(features), "summary", "roc"]


def _own_tables(features: Sequence[Feature]) -> list[OwnTable]:
    return [feature.own_table for feature in features if feature.own_table]


def _leading(features: Sequence[Feature]) -> dict[str, OwnTable]:
    return {own.key: own for own in _own_tables(features) if own.leads}


def check_extension(path: Path) -> str:
    if path.suffix.lower() not in EXTENSIONS:
        raise InputError(
            f"Cannot tell what to save as “{path.name}”. End its name with {', '.join(EXTENSIONS)}."
        )
    return path.suffix.lower()


def uses_every_column(
    project: Project, features: Sequence[Feature], path: Path, tables: Sequence[str]
) -> bool:
    """Whether the file would hold columns that the analysis does not use."""
    if is_project(path):
        return project.file.keep == "all"
    extension = check_extension(path)
    wanted = set(tables or _usual_tables(features, extension))
    return extension in TABLE_FILES and not wanted.issubset(tables_of_scores(features))


def _usual_tables(features: Sequence[Feature], extension: str) -> list[str]:
    return ["roc"] if extension == ".csv" else [*_leading(features), *_COMMON_TABLES]


def export(
    project: Project,
    findings: Findings,
    path: Path,
    *,
    as_figure: bool = False,
    tables: Sequence[str] = (),
    progress: Progress = unwatched,
) -> None:
    """A PDF is a report unless `as_figure`. Each writer's library is imported when it is used."""
    extension, markers = check_extension(path), findings.analysis.markers
    if not markers:
        raise findings.analysis.which_score()
    if extension == EXTENSION:
        save_project(project, path, progress)
        return
    scene = Scene(findings, project.active, project.figure.look, names=project.names)
    tables = tables or _usual_tables(findings.features, extension)
    with safely(path, project.came_from) as file:
        if extension == ".xlsx":
            _write_workbook(scene, tables, file, progress)
        elif extension == ".csv":
            _write_csv(scene, tables, file, progress)
        elif extension in FIGURE_FORMATS and (as_figure or extension not in DOCUMENTS):
            from roc_app.output.figure import render_figure

            figure = project.figure if as_figure else _leading_figure(scene, project.figure)
            file.write(render_figure(scene, figure, FIGURE_FORMATS[extension]))
        else:
            from roc_app.output.report import build_report

            chosen = project.analysis
            report = build_report(
                scene, chosen.figures, chosen.report_sections, part_of(progress, 0, 2)
            )
            write_document(report, extension, file, part_of(progress, 1, 2))
        progress(1)


def _leading_figure(scene: Scene, figure: FigureSpec) -> FigureSpec:
    """Of the overall result, where there is one and no panels were chosen."""
    headline = scene.findings.headline
    if headline and figure.panels == FigureSpec().panels:
        return replace(figure, panels=headline.panels)
    return figure


def write_document(
    document: "Document", extension: str, file: BinaryIO, progress: Progress = unwatched
) -> None:
    if extension == ".pdf":
        from roc_app.output.pdf_document import write_pdf as write
    else:
        from roc_app.output.word_document import write_word as write
    write(document, file, progress)


def _result_tables(findings: Findings, wanted: Sequence[str]) -> list[LongTable]:
    tables = [summary(findings)] if "summary" in wanted else []
    for feature in findings.features:
        own = feature.own_table
        if own and not own.leads and own.key in wanted:
            tables += map(unrounded, feature.result(findings.in_development).tables())
    return tables


def _leading_tables(scene: Scene, wanted: Sequence[str]) -> dict[str, ResultTable]:
    """By their sheets' names."""
    leading = _leading(scene.findings.features)
    if leading.keys().isdisjoint(wanted):
        return {}
    tables = scene.whole.leading_tables()
    found = {leading[table.key].description: table for table in tables if table.key in wanted}
    if not found and set(wanted) <= leading.keys():
        raise InputError(leading[wanted[0]].when_missing)
    return found


def _write_workbook(
    scene: Scene, wanted: Sequence[str], file: BinaryIO, progress: Progress
) -> None:
    from roc_app.output.workbook import write_workbook

    tables, analysis = _result_tables(scene.whole, wanted), scene.analysis.in_development
    for side in scene.whole.each_sample if "summary" in wanted else ():
        tables += [unrounded(table) for _, result in side.results() for table in result.sheets()]
    for side in scene.whole.each_sample if "roc" in wanted else ():
        tables += [
            roc_table(side.analysis, index, scene.terms) for index in range(len(analysis.markers))
        ]
    rows = users_rows(scene.findings) if "rows" in wanted else None
    leading = _leading_tables(scene, wanted)
    write_workbook(leading, tables, rows, analysis, file, progress)


def _write_csv(scene: Scene, wanted: Sequence[str], file: BinaryIO, progress: Progress) -> None:
    from roc_app.output.csv_table import write_csv

    if len(set(wanted)) > 1:
        raise InputError("A CSV file holds one table. Choose one, or save as xlsx.")
    write_csv(long_table(scene, wanted[0]), file, progress)


def long_table(scene: Scene, key: str) -> LongTable:
    """One of `table_choices`. The ROC table is that of the selected score."""
    if key == "rows":
        return users_rows(scene.findings)
    if key == "roc":
        return roc_table(scene.analysis, scene.active, scene.terms, for_scripts=True)
    if key in _leading(scene.findings.features):
        ((name, leading),) = _leading_tables(scene, [key]).items()
        return LongTable.of_rows(name, *as_numbers(leading))
    (table,) = _result_tables(scene.whole, [key])
    return table
