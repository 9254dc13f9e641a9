"""A project on the command line. Its data file may be large, so it is read only if it is needed."""

from collections.abc import Callable

from roc_app.core.assumptions import Assumptions
from roc_app.core.project import Project
from roc_app.errors import InputError
from roc_app.progress import Progress
from roc_app.storage.reconnecting import reconnect, why_apart

Choose = Callable[[Project], tuple[Project, Assumptions]]


def choose_for_project(
    project: Project, choose: Choose, progress: Progress
) -> tuple[Project, Assumptions]:
    """Tries the choices on the columns that the project holds, and then on those of its files."""
    try:
        chosen, assumed = choose(project)
    except InputError:
        return _choose_with_files(project, choose, progress)
    tables = filter(None, (chosen.table, chosen.second_table))
    if not all(table.has(chosen.spec.columns) for table in tables):
        chosen = reconnect(chosen, progress)
    return chosen, assumed


def _choose_with_files(
    project: Project, choose: Choose, progress: Progress
) -> tuple[Project, Assumptions]:
    project = reconnect(project, progress)
    try:
        return choose(project)
    except InputError as error:
        if error.choice in (None, "stacked") and (reason := why_apart(project.table)):
            raise InputError(f"{error} {reason}", choice="data") from None
        raise
