"""What each of a project's steps did to the table, or why it could not."""

from dataclasses import dataclass, replace

from roc_app.core.project import Project
from roc_app.data.table import Table
from roc_app.data.words import ROW, count_of
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched


@dataclass(frozen=True)
class Effect:
    text: str
    has_failed: bool = False


def rows_of(count: int, table: Table) -> str:
    """In the user's word for a row."""
    return (table.row_noun or ROW).counted(count)


def size_of(table: Table) -> str:
    return f"{rows_of(len(table), table)}, {count_of(len(table.columns), 'column')}"


def is_prepared(project: Project) -> bool:
    """Whether its table is the result of its present steps."""
    return tuple(stage.step for stage in project.data.stages) == project.steps


def before_step(project: Project, position: int, progress: Progress = unwatched) -> Project:
    """With its table as the step at this position finds it."""
    return replace(project, steps=project.steps[:position]).with_data_prepared(progress)


def effects_of(project: Project, progress: Progress = unwatched) -> list[Effect]:
    """One for each step."""
    data, error = as_far_as_it_goes(project, progress)
    tables = [data.data.as_read, *(stage.table for stage in data.data.stages)]
    effects = [_effect(tables[index], tables[index + 1]) for index in range(len(data.steps))]
    if error is not None:
        effects.append(Effect(str(error), has_failed=True))
    waiting = len(project.steps) - len(effects)
    return effects + [Effect("Waits for the step above")] * waiting


def as_far_as_it_goes(project: Project, progress: Progress) -> tuple[Project, InputError | None]:
    """With the steps that work, and the error of the first that does not."""
    error = None
    for count in range(len(project.steps), 0, -1):
        try:
            return before_step(project, count, progress), error
        except InputError as failure:
            error = failure
    return before_step(project, 0, progress), error


def _effect(before: Table, after: Table) -> Effect:
    removed = after.rows_outside - before.rows_outside
    if removed > 0:
        return Effect(f"{rows_of(removed, after)} removed\nLeaves {size_of(after)}")
    return Effect(size_of(after))
