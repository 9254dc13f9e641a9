"""A project on the command line. Its data file may be large, so it is read only if it is needed."""

from collections.abc import Callable

from roc_app.core.study import Study
from roc_app.errors import InputError
from roc_app.progress import Progress
from roc_app.storage.reconnecting import reconnect, why_apart

Choose = Callable[[Study], tuple[Study, str]]


def choose_for_project(study: Study, choose: Choose, progress: Progress) -> tuple[Study, str]:
    """Tries the choices on the columns that the project holds, and then on those of its files."""
    try:
        chosen, assumed = choose(study)
    except InputError:
        return _choose_with_files(study, choose, progress)
    if not all(table.has(chosen.spec.columns) for table in chosen.tables):
        chosen = reconnect(chosen, progress)
    return chosen, assumed


def _choose_with_files(study: Study, choose: Choose, progress: Progress) -> tuple[Study, str]:
    study = reconnect(study, progress)
    try:
        return choose(study)
    except InputError as error:
        if error.choice is None and (reason := why_apart(study.table)):
            raise InputError(f"{error} {reason}", choice="data") from None
        raise
