"""Reading the command line's file on another core, while Qt is still being imported."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from roc_app.command.given import Given
from roc_app.core.assumptions import Assumptions
from roc_app.core.project import Project
from roc_app.progress import Progress, unwatched
from roc_app.stats.terms import Terms
from roc_app.storage.project import is_project
from roc_app.storage.reconnecting import reconnect


def import_reader() -> None:
    """With it comes pandas, which pyarrow would import for a file of any other kind."""
    import_module("roc_app.data.formats.delimited")


class EarlyReading:
    def __init__(self, file: Path, given: Given) -> None:
        self.file = file
        self._progress: Progress = unwatched
        # Importing needs the GIL, so on the worker it would only take turns with Qt's import.
        import_reader()
        from roc_app.command.choices import open_with_choices

        def read() -> tuple[Project, Assumptions]:
            project, assumed = open_with_choices(file, given, self._report)
            return reconnect(project, self._report), assumed

        pool = ThreadPoolExecutor(1, "early reading")
        self._opened = pool.submit(read)
        pool.shutdown(wait=False)

    def finish(self, usual_terms: Terms, progress: Progress) -> tuple[Project, Assumptions]:
        """Waits for the project. From here on, `progress` follows the reading and can stop it."""
        self._progress = progress
        project, assumed = self._opened.result()
        return project if is_project(self.file) else replace(project, terms=usual_terms), assumed

    def _report(self, share: float) -> None:
        self._progress(share)
