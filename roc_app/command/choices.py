"""A file and the given options to a study, and back. What is not given stays as it was saved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from roc_app import features
from roc_app.command import columns, per_score, reading, settings
from roc_app.command.given import Given, Use, uses_of, with_given
from roc_app.command.projects import choose_for_project
from roc_app.core.guess import guess
from roc_app.core.spec import Spec
from roc_app.core.study import Study, open_data
from roc_app.data.options import ReadOptions, Source
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.storage.project import is_project, open_project
from roc_app.storage.reconnecting import options_for, read_for, reconnect, why_apart

# Every option of an analysis, under its heading in --help.
GROUPS = {
    "columns": (*columns.OPTIONS, *per_score.SCORE_OPTIONS),
    "reading the file": reading.OPTIONS,
    "cutoff": (*per_score.CUTOFF_OPTIONS, *columns.VALIDATION_OPTIONS),
    "intervals": settings.OPTIONS,
    "models": columns.MODEL_OPTIONS,
    "further results": tuple(features.OPTIONS.values()),
}
_PLAIN_OPTIONS = (*settings.OPTIONS, *features.OPTIONS.values())


def open_study(source: Source, given: Given, progress: Progress = unwatched) -> tuple[Study, str]:
    """The study, and a sentence on what was assumed."""
    if isinstance(source, Path) and is_project(source):
        return _open_project(source, given, progress)
    if reading.DATA in given:
        raise InputError("--data gives a project another data file, but FILE is no project.")
    naming = (columns.OUTCOME, columns.SCORE, columns.PREDICTOR)
    wanted = [name for option in naming for name in given.get(option, ())]
    study = open_data(source, reading.apply(ReadOptions(), given), wanted, progress)
    return _with_choices(study, given, progress)


def _open_project(path: Path, given: Given, progress: Progress) -> tuple[Study, str]:
    def choose(study: Study) -> tuple[Study, str]:
        spec = replace(study.spec, reading=reading.apply(study.spec.reading, given))
        return _with_choices(study.with_spec(spec, progress), given, progress)

    study = open_project(path)
    if reading.DATA in given:
        file = Path(given[reading.DATA][0])
        table = read_for(study, file, reading.apply(options_for(study, file), given), progress)
        # A choice that the new data do not fit is an error here, and is not dropped.
        study = replace(study.with_table(table), choices_fit=True)
    return choose_for_project(study, choose, progress)


def _with_choices(study: Study, given: Given, progress: Progress) -> tuple[Study, str]:
    table = study.table
    spec = Spec(reading=study.spec.reading) if reading.FRESH in given else study.spec
    spec = columns.apply_outcome_and_scores(spec, given, table)
    spec = with_given(spec, _PLAIN_OPTIONS, given, table)
    spec = columns.apply_model(spec, given, table)
    spec = columns.apply_validation(spec, given, table)
    # Each column as the table names it, not by position or in another case.
    spec = spec.with_columns(lambda name: table.column(name).name)
    spec, assumed = guess(table, spec, score=not features.asks_about_every_column(spec))
    return study.with_spec(per_score.apply(spec, given, table), progress), assumed


def uses(spec: Spec) -> Iterator[Use]:
    """The options that give this spec."""
    yield from columns.uses(spec)
    yield from reading.uses(spec)
    yield from per_score.uses(spec)
    yield from uses_of(_PLAIN_OPTIONS, spec, Spec())


def with_every_column(study: Study, notify: Callable[[str], None]) -> Study:
    """A project's study, with the other columns of its files where those are found."""
    if all(table.has_all_columns for table in study.tables):
        return study
    study = reconnect(study)
    for table in study.tables:
        notify(why_apart(table))
    return study
