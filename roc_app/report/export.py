"""Saving anything, by the file's extension."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from roc_app.analysis.findings import Findings
from roc_app.charts.model import Scene
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.report import project
from roc_app.report.figure_spec import FIGURE_FORMATS
from roc_app.report.study import Study
from roc_app.report.writing import safely

DOCUMENTS, TABLE_FILES = (".pdf", ".docx"), (".xlsx", ".csv")
TABLES = {
    "summary": "Summary of results",
    "roc": "Full ROC table",
    "rows": "Your rows, with the predicted class",
    "ranking": "Every numeric column, ranked by AUC",
}
EXTENSIONS = tuple(dict.fromkeys((*FIGURE_FORMATS, *DOCUMENTS, *TABLE_FILES, project.EXTENSION)))


def check_extension(path: Path) -> str:
    if path.suffix.lower() not in EXTENSIONS:
        raise InputError(
            f"Cannot tell what to save as “{path.name}”. End its name with {', '.join(EXTENSIONS)}."
        )
    return path.suffix.lower()


def uses_every_column(study: Study, path: Path, tables: Sequence[str]) -> bool:
    """Whether the file would hold columns that the analysis does not use."""
    if project.is_project(path):
        return study.project.keep == "all"
    extension = check_extension(path)
    wanted = tables or _usual_tables(extension)
    return extension in TABLE_FILES and not {"rows", "ranking"}.isdisjoint(wanted)


def _usual_tables(extension: str) -> list[str]:
    return ["roc"] if extension == ".csv" else ["summary", "roc", "rows"]


def export(
    study: Study,
    findings: Findings,
    path: Path,
    *,
    as_figure: bool = False,
    tables: Sequence[str] = (),
    progress: Progress = unwatched,
) -> None:
    """A PDF is a report unless `as_figure`. Each writer's library is imported when it is used."""
    extension = check_extension(path)
    if extension == project.EXTENSION:
        project.save_project(study, path, progress)
        return
    scene = Scene(
        findings, min(study.active, len(findings.analysis.markers) - 1), study.figure.look
    )
    with safely(path, study.came_from) as file:
        if extension in TABLE_FILES:
            _write_tables(scene, extension, tables, file, progress)
        elif extension in FIGURE_FORMATS and (as_figure or extension not in DOCUMENTS):
            from roc_app.report.figure import render_figure

            file.write(render_figure(scene, study.figure, FIGURE_FORMATS[extension]))
        else:
            from roc_app.report.document import build_document

            if extension == ".pdf":
                from roc_app.report.pdf_document import write_pdf as write
            else:
                from roc_app.report.word_document import write_word as write
            write(build_document(scene, study.figure, progress), file)
        progress(1)


def _write_tables(
    scene: Scene, extension: str, wanted: Sequence[str], file: BinaryIO, progress: Progress
) -> None:
    from roc_app.report import long_tables

    analysis = scene.analysis.in_development
    wanted = wanted or _usual_tables(extension)
    tables = [long_tables.summary(scene.findings)] if "summary" in wanted else []
    if "ranking" in wanted and (screening := scene.findings.screening()):
        tables.append(long_tables.ranking(screening))
    rows = long_tables.own_rows(analysis) if "rows" in wanted else None
    if extension == ".xlsx":
        from roc_app.report.workbook import write_workbook

        for side in scene.whole.each_sample if "roc" in wanted else ():
            markers, data = side.analysis.markers, side.analysis.data_name
            for number, marker in enumerate(markers, 1):
                # A sheet's name has at most 31 characters.
                title = f"ROC, {data}" if data else "ROC table"
                title += f", score {number}" if len(markers) > 1 else ""
                tables.append(long_tables.roc_table(marker, title))
        write_workbook(tables, rows, analysis, file, progress)
    elif len(set(wanted)) > 1:
        raise InputError("A CSV file holds one table. Choose one, or save as xlsx.")
    else:
        from roc_app.report.csv_table import write_csv

        write_csv(rows or (tables or [long_tables.roc_table(scene.marker)])[0], file, progress)
