"""A step tried out on the table, before the user commits to it."""

from dataclasses import dataclass, replace

from roc_app.core.project import Project
from roc_app.core.steps.editing.summaries import summary_of
from roc_app.core.steps.step import Step
from roc_app.data.level_names import with_level_names
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 30


class Unfinished(InputError):
    """The user has yet to fill in part of a step. The message says which."""


@dataclass(frozen=True, eq=False)
class Trial:
    # It ends with the step.
    project: Project
    summary: str
    new_columns: tuple[str, ...]
    # The first rows of the result, with the columns that the step concerns in front.
    preview: Table

    @property
    def step(self) -> Step:
        return self.project.steps[-1]


def try_step(before: Project, step: Step, progress: Progress = unwatched) -> Trial:
    project = before.with_steps([*before.steps, step]).with_data_prepared(progress)
    known = set(before.table.names)
    new_columns = tuple(name for name in project.table.names if name not in known)
    step = project.steps[-1]
    preview = preview_of(project.table, (*step.needs, *step.makes, *new_columns))
    return Trial(project, summary_of(step, before.table, project), new_columns, preview)


def preview_of(table: Table, first: tuple[str, ...] = ()) -> Table:
    by_name: dict[str, Column] = {column.name: column for column in table.columns}
    names = [name for name in dict.fromkeys((*first, *by_name)) if name in by_name]
    columns = tuple(_as_shown(table, by_name[name]) for name in names[:PREVIEW_COLUMNS])
    return Table(columns=columns, row_numbers=table.row_numbers[:PREVIEW_ROWS])


def _as_shown(table: Table, column: Column) -> Column:
    """Its first cells under their levels' new names, and its unit in its heading."""
    return replace(with_level_names(table, column.slice(0, PREVIEW_ROWS)), name=column.heading)
