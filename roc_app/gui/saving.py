"""Asking where to save, and saving or copying off the GUI thread."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage, QImageReader
from PySide6.QtWidgets import QApplication, QWidget

from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import FigureSpec
from roc_app.errors import InputError
from roc_app.gui.dialogs import files
from roc_app.gui.preferences import Preferences
from roc_app.gui.project_saving import ProjectSaving
from roc_app.gui.state import State
from roc_app.gui.state.pages import MainPage
from roc_app.progress import Progress
from roc_app.storage.project import EXTENSION

FIGURE_KINDS = {
    ".png": "PNG image",
    ".tiff": "TIFF image",
    ".svg": "SVG, with editable text",
    ".pdf": "PDF, with editable text",
    ".eps": "EPS, with its fonts",
    ".pptx": "PowerPoint slide, with editable shapes",
}
REPORT_KINDS = {".pdf": "PDF", ".docx": "Word"}
PROJECT_KINDS = {EXTENSION: "Project, with data"}


def as_image(png: bytes) -> QImage:
    # Qt would refuse a large image, and the figure has its own limit.
    QImageReader.setAllocationLimit(0)
    image = QImage.fromData(png)
    if image.isNull():
        raise InputError("There is not enough memory for this figure. Lower its size or dpi.")
    return image


class Saving:
    def __init__(self, window: QWidget, state: State, preferences: Preferences) -> None:
        self.window = window
        self.state = state
        self.preferences = preferences
        self.figure_extension = ".png"
        self.report_extension = ".pdf"
        ask_path = partial(
            self._ask_path, window, "Save project", f"analysis{EXTENSION}", PROJECT_KINDS
        )
        self.project = ProjectSaving(window, state, preferences, ask_path)

    def _scene(self) -> Scene:
        scene = self.state.scene()
        assert scene is not None
        return scene

    def _charts_in_sight(self) -> tuple[str, ...]:
        """Those on the Curves page, while it is open. Elsewhere, those of the current figure."""
        panels = self.state.figures.shown.panels
        kinds = self._scene().chart_kinds
        on_screen = tuple(key for key in self.state.selection.charts_on_screen if key in kinds)
        if self.state.pages.current is not MainPage.CURVES:
            return panels
        return on_screen or panels

    def _figure_of(self, charts: Sequence[str]) -> FigureSpec:
        figures = self.state.figures
        turned = figures.showing(charts or self._charts_in_sight())
        return turned.current if turned else figures.shown

    def open_figure(self, charts: Sequence[str] = ()) -> None:
        """Goes to the Figure page, with these kinds of chart, or else with those in sight."""
        self.state.figures.open(charts or self._charts_in_sight())

    def offer_figure(self) -> None:
        """Shows the figure while it asks where to save it."""
        self.open_figure()
        self.save_figure()

    def copy_figure(self, charts: Sequence[str] = ()) -> None:
        """The figure of these kinds of chart, or else of those in sight."""
        scene = self._scene()
        figure = self._figure_of(charts)

        def work(progress: Progress) -> QImage:
            from roc_app.output.figure import render_figure

            findings = scene.whole.for_worker(progress)
            return as_image(render_figure(replace(scene, whole=findings), figure, "png"))

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.state.reported.emit("Copied the figure.")

        self.state.tasks.start("copy", "Drawing the figure", work, done)

    def copy_text(self) -> None:
        from roc_app.output.paper import text_for_a_paper

        scene = self._scene()
        findings = scene.renamed().whole

        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.state.reported.emit("Copied the methods and results paragraphs.")

        self.state.tasks.start(
            "copy",
            "Writing",
            lambda progress: text_for_a_paper(findings.for_worker(progress)),
            done,
        )

    def copy_command(self) -> None:
        from roc_app.command.copying import as_command

        project = self.state.shown_project()
        file = project.table.origin.path
        in_use = (source.as_read for source in project.sources_in_use.values())
        only_in_project = any(table.origin.path is None for table in in_use)
        if only_in_project and self.state.document.saved.holds_data_of(project):
            file = project.file.path
        command = as_command(str(file or "FILE"), project, file_has_steps=project.file.has_steps)
        QApplication.clipboard().setText(command)
        advice = "" if file else " Put the data in a file, and name it in place of FILE."
        self.state.reported.emit(f"Copied the command.{advice}")

    def save_figure(self, charts: Sequence[str] = ()) -> bool:
        """The figure of these kinds of chart, or else of those in sight."""
        figure = self._figure_of(charts)
        words = (
            re.findall(r"\w+", figure.name.lower())
            if len(self.state.figures.kept.specs) > 1
            else []
        )
        ending = (" ".join(words) or "figure") + self.figure_extension
        return self._save(self.window, "Save figure", ending, FIGURE_KINDS, figure=figure)

    def save_report(self, parent: QWidget) -> bool:
        return self._save(parent, "Save report", f"report{self.report_extension}", REPORT_KINDS)

    def save_tables(self, tables: Sequence[str], parent: QWidget) -> bool:
        kinds = {".xlsx": "Excel workbook"} | ({".csv": "CSV"} if len(tables) == 1 else {})
        return self._save(parent, "Save tables", "tables.xlsx", kinds, tables=tables)

    def _ask_path(
        self, parent: QWidget, title: str, ending: str, kinds: dict[str, str]
    ) -> Path | None:
        project = self.state.project_to_keep()
        name = Path(project.table.name).stem
        if len(project.analyses) > 1 and kinds is not PROJECT_KINDS:
            # So that the figures of two analyses are not offered one name.
            name = " ".join([name, *re.findall(r"\w+", project.analysis.name)])
        target = files.ask_save(parent, title, self.preferences.folder / f"{name} {ending}", kinds)
        if target is None:
            return None
        if {".tif": ".tiff"}.get(target.suffix.lower(), target.suffix.lower()) not in kinds:
            self.state.tasks.failed.emit(
                InputError(
                    f"Nothing was saved: end the name “{target.name}” with {' or '.join(kinds)}."
                )
            )
            return None
        self.preferences.folder = target.parent
        return target

    def _save(
        self,
        parent: QWidget,
        title: str,
        ending: str,
        kinds: dict[str, str],
        *,
        figure: FigureSpec | None = None,
        tables: Sequence[str] = (),
    ) -> bool:
        state = self.state
        project = self.state.shown_project()
        findings = self._scene().whole
        target = self._ask_path(parent, title, ending, kinds)
        if target is None:
            return False

        def work(progress: Progress) -> Path:
            from roc_app.output.export import export

            export(
                project.with_figure(figure) if figure else project,
                findings.for_worker(progress),
                target,
                as_figure=figure is not None,
                tables=tables,
                progress=progress,
            )
            return target

        state.tasks.start(
            ("save", target),
            f"Saving {target.name}",
            work,
            lambda saved: state.reported.emit(f"Saved {saved}"),
        )
        return True

    @property
    def is_busy(self) -> bool:
        return self.project.is_waiting or any(
            isinstance(slot, tuple) and slot[0] == "save" for slot in self.state.tasks.running
        )
