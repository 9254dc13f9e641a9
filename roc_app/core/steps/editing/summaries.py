"""The line that tells what a step would do."""

import numpy as np

from roc_app.core.project import Project
from roc_app.core.steps.editing.effects import rows_of, size_of
from roc_app.core.steps.editing.values import Holds, what_it_holds
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun
from roc_app.core.steps.reshaping.append import Append
from roc_app.core.steps.reshaping.cells import has_value
from roc_app.core.steps.reshaping.fill_down import FillDown
from roc_app.core.steps.reshaping.join import Join
from roc_app.data.levels import read_levels
from roc_app.data.table import Table
from roc_app.data.words import count_of

MOST_LEVELS_TOLD = 8
MOST_COLUMNS_TOLD = 3


def summary_of(before: Table, tried: Project) -> str:
    """Of the project's last step."""
    step = tried.steps[-1]
    after = tried.table
    match step:
        case Where():
            return _kept(step, before, after)
        case Exclude():
            return f"Excludes {rows_of(len(before) - len(after), before)}, leaving {len(after):,}"
        case Derive():
            return _new_values(after, step.name)
        case Join():
            return _matched(step, before, tried)
        case Append():
            return f"Adds {rows_of(len(after) - len(before), after)}, making {len(after):,}"
        case FillDown():
            filled = before.column(step.column).empty() & ~after.column(step.column).empty()
            return f"Fills {count_of(int(np.count_nonzero(filled)), 'empty cell')}"
        case RenameLevels():
            return _level_counts(after, step.column)
        case RowNoun():
            return f"The data hold {rows_of(len(after), after)}"
        case Rename() | Unit():
            return step.sentence
    return f"Turns {size_of(before)} into {size_of(after)}"


def _kept(step: Where, before: Table, after: Table) -> str:
    parts = [f"Keeps {len(after):,} of {rows_of(len(before), before)}"]
    for name in step.needs[:MOST_COLUMNS_TOLD]:
        if lacking := int(np.count_nonzero(~has_value(before, before.column(name)))):
            parts.append(f"{lacking:,} {'has' if lacking == 1 else 'have'} no {name}")
    return "; ".join(parts)


def _new_values(table: Table, name: str) -> str:
    column = table.column(name)
    lacking = int(np.count_nonzero(column.empty()))
    gaps = f"; no value for {rows_of(lacking, table)}" if lacking else ""
    if column.labels and lacking < len(table):
        return _level_counts(table, name) + gaps
    values = f"A value for {rows_of(len(table) - lacking, table)}"
    is_numeric = column.texts is None and what_it_holds(column) is Holds.NUMBERS
    if is_numeric and column.numbers is not None and lacking < len(table):
        values += f", from {np.nanmin(column.numbers):.4g} to {np.nanmax(column.numbers):.4g}"
    return values + gaps


def _level_counts(table: Table, name: str) -> str:
    levels = read_levels(table, table.column(name)).named
    counts = [
        f"“{level.name}” has {rows_of(level.rows, table)}" for level in levels[:MOST_LEVELS_TOLD]
    ]
    if len(levels) > len(counts):
        counts.append(f"and {count_of(len(levels) - len(counts), 'more level')}")
    return "; ".join(counts)


def _matched(step: Join, before: Table, tried: Project) -> str:
    matched = step.count_matches(before, tried.further[step.file].as_read)
    added = count_of(len(tried.table.columns) - len(before.columns), "column")
    return f"Finds a match for {matched:,} of {rows_of(len(before), before)}, and adds {added}"
