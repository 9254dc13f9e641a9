"""A step tried out on the table, before the user commits to it."""

from dataclasses import dataclass, replace

from roc_app.core.identifiers import is_identifier
from roc_app.core.project import Project
from roc_app.core.row_lists import shortened
from roc_app.core.steps.editing.summaries import summary_of
from roc_app.core.steps.reshaping.widen import Widen
from roc_app.core.steps.step import Step
from roc_app.data.cells.level_names import with_level_names
from roc_app.data.levels import read_levels
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text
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
    # What the user should know of the result, such as ids that found no match.
    notices: tuple[str, ...]
    new_columns: tuple[str, ...]
    # The first rows of the result, with the columns that the step concerns in front.
    preview: Table

    @property
    def step(self) -> Step:
        return self.project.steps[-1]


def try_step(before: Project, step: Step, progress: Progress = unwatched) -> Trial:
    before = before.with_data_prepared(progress)
    project = before.with_steps([*before.steps, step]).with_data_prepared(progress)
    known = set(before.table.names)
    step = project.steps[-1]
    new_columns = tuple(name for name in project.table.names if name not in known)
    if isinstance(step, Widen):
        # One may take the name of an old column, which is then the one with a new name.
        new_columns = tuple(read_levels(before.table, before.table.column(step.names)).names)
    ids = filter(is_identifier, project.table.names[:1])
    preview = preview_of(project.table, (*ids, *step.needs, *step.makes, *new_columns))
    notices = tuple(text for text in project.table.notices if text not in before.table.notices)
    return Trial(project, summary_of(before.table, project), notices, new_columns, preview)


def preview_of(table: Table, first: tuple[str, ...] = ()) -> Table:
    by_name: dict[str, Column] = {column.name: column for column in table.columns}
    names = [name for name in dict.fromkeys((*first, *by_name)) if name in by_name]
    columns = tuple(_as_shown(table, by_name[name]) for name in names[:PREVIEW_COLUMNS])
    return Table(columns=columns, row_numbers=table.row_numbers[:PREVIEW_ROWS])


def _as_shown(table: Table, column: Column) -> Column:
    """Its first cells under their levels' new names, and its unit in its heading."""
    shown = with_level_names(table, column.slice(0, PREVIEW_ROWS))
    if shown.is_derived:
        cells = (_derived_cell(cell, shown) for cell in shown.values())
        shown = Column.from_cells(list(cells))
    return replace(shown, name=column.heading)


def _derived_cell(cell: float | str | None, column: Column) -> float | str | None:
    """Its label, or its first digits."""
    if not isinstance(cell, float):
        return cell
    return column.labels.get(number_text(cell)) or shortened(cell)
