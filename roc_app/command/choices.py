"""A file and the given options to a project, and back. What is not given stays as it was saved."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from roc_app import features
from roc_app.command import (
    columns,
    design,
    models,
    per_score,
    reading,
    settings,
    steps,
    subgroups,
    terms,
)
from roc_app.command.given import Given, Use, uses_of, with_given
from roc_app.command.groups import GROUPS
from roc_app.command.projects import choose_for_project
from roc_app.core.assumptions import Assumptions
from roc_app.core.choices import Choices
from roc_app.core.guess import guess
from roc_app.core.options import Option
from roc_app.core.project import Project
from roc_app.core.shape_questions import ask_about_transposing
from roc_app.core.sources import DataSource
from roc_app.core.spec import SecondFile, Spec
from roc_app.core.steps.reshaping.widen import with_widened_scores
from roc_app.data.options import Source
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.stats.terms import CLINICAL
from roc_app.storage.project import is_project, open_project
from roc_app.storage.reconnecting import for_file, read_for, reconnect, why_apart

OPTIONS = {option.name: option for group in GROUPS.values() for option in group}
_PLAIN_OPTIONS = (*design.OPTIONS, *settings.OPTIONS, *features.OPTIONS.values())


def open_with_choices(
    source: Source,
    given: Given,
    progress: Progress = unwatched,
    at_hand: Mapping[SecondFile, DataSource] | None = None,
) -> tuple[Project, Assumptions]:
    """The project, and what was assumed. `at_hand` stand in for further files."""
    at_hand = at_hand or {}
    if isinstance(source, Path) and is_project(source):
        return _open_project(source, given, progress, at_hand)
    if reading.DATA in given:
        raise InputError("--data gives a project another data file, but FILE is no project.")
    naming = (columns.OUTCOME, columns.SCORE)
    wanted = [name for option in naming for name in given.get(option, ())]
    wanted += models.named_columns(given)
    choices = _with_reading_and_steps(Choices(), given)
    if reading.ANALYSIS in given:
        choices = choices.with_analysis_named(given[reading.ANALYSIS][0])
    project = replace(Project.read(source, choices, wanted, progress), further=at_hand)
    return _with_choices(project, given, progress)


def _open_project(
    path: Path, given: Given, progress: Progress, at_hand: Mapping[SecondFile, DataSource]
) -> tuple[Project, Assumptions]:
    def choose(project: Project) -> tuple[Project, Assumptions]:
        project = project.with_choices(_with_reading_and_steps(project, given))
        return _with_choices(project, given, progress)

    project = open_project(path)
    if reading.ANALYSIS in given:
        project = project.switched_to(given[reading.ANALYSIS][0])
    if reading.DATA in given:
        file = Path(given[reading.DATA][0])
        choices = _with_reading_and_steps(for_file(project, file), given)
        project = project.with_new_data(read_for(project, file, choices.reading, progress))
    project = replace(project, further={**project.further, **at_hand})
    return choose_for_project(project, choose, progress)


def _with_reading_and_steps(choices: Choices, given: Given) -> Choices:
    choices = replace(choices, reading=reading.apply(choices.reading, given))
    chosen = steps.steps_in(given, choices.steps)
    if any(step.with_roles(Spec()).outcome for step in steps.steps_in(given)):
        # The saved levels would not go with the outcome that this step makes.
        choices = choices.with_spec(replace(choices.spec, positive=(), negative=()))
    return choices.with_steps(chosen, as_typed=True)


def _with_choices(
    project: Project, given: Given, progress: Progress
) -> tuple[Project, Assumptions]:
    """A choice that the data do not fit is an error here, and is not dropped."""
    project = replace(project, terms=terms.given_or(project.terms, given))
    project = project.with_data_prepared(progress)
    steps.check_levels(project, given)
    table = project.table
    spec = with_roles_and_settings(Spec() if reading.FRESH in given else project.spec, given, table)
    needs_score = not features.asks_about_every_column(spec)
    spec, assumed = guess(table, spec, project.steps, score=needs_score)
    spec = subgroups.apply(per_score.apply(spec, given, table), given, table)
    return project.with_analysis(spec=spec, fits_data=True).prepared(progress), assumed


def with_roles_and_settings(spec: Spec, given: Given, table: Table) -> Spec:
    """All but the options that are aimed at one score, which may still have to be guessed."""
    spec = with_widened_scores(columns.apply_outcome_and_scores(spec, given, table), table)
    ask_about_transposing(table, spec.columns, spec.outcome)
    spec = with_given(spec, _PLAIN_OPTIONS, given, table)
    for option in given:
        if _is_idle(option, spec):
            raise InputError(f"{option.flag} needs {OPTIONS[option.needs].flag}.")
    spec = models.apply(spec, given, table)
    spec = columns.apply_validation(spec, given, table)
    # Each column as the table names it, not by position or in another case.
    return spec.with_columns(lambda name: table.column(name).name)


def _is_idle(option: Option[Any], spec: Spec) -> bool:
    return bool(option.needs) and not OPTIONS[option.needs].value_in(spec)


def uses(choices: Choices) -> Iterator[Use]:
    """The options that give the current analysis."""
    implied = Spec()
    for step in choices.steps:
        implied = step.with_roles(implied)
    yield from columns.uses(choices.spec, implied)
    yield from reading.uses(choices.reading)
    for step in choices.steps:
        yield from step.as_options()
    yield from per_score.uses(choices.spec)
    yield from subgroups.uses(choices.spec)
    # The window keeps a horizon, say, while no time is chosen.
    in_effect = [option for option in _PLAIN_OPTIONS if not _is_idle(option, choices.spec)]
    yield from uses_of(in_effect, choices.spec, Spec())
    if choices.terms != CLINICAL:
        yield terms.OPTION, choices.terms.key


def with_every_column(project: Project, notify: Callable[[str], None]) -> Project:
    """With the other columns of a saved project's files, where those are found."""
    if all(table.has_all_columns for table in project.tables):
        return project
    project = reconnect(project)
    for table in project.tables:
        notify(why_apart(table))
    return project
