"""Naming the rows that the user has selected, so that they can be excluded."""

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.steps.editing.proposals import id_column
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.matching import find_ids
from roc_app.data.table import Table

# More rows than this are a job for a filter.
MOST_EXCLUDED = 1000


def exclusion_of(table: Table, positions: Ints) -> Exclude:
    """By id, which outlasts a changed file, if their ids pick out these rows and no others."""
    rows = np.unique(positions)
    if (name := id_column(table)) is not None:
        column = table.column(name)
        ids = tuple(dict.fromkeys(column.take(rows).cells()))
        if all(ids) and np.array_equal(np.flatnonzero(find_ids(table, column, ids).rows), rows):
            return Exclude(name, ids)
    return Exclude(None, tuple(map(str, table.row_numbers[rows].tolist())))
