"""A column that counts people, and its table as one row for each person."""

from dataclasses import replace

import numpy as np

from roc_app.data.scores import ScoreColumn, read_amounts
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.stats.samples import as_counts

MAX_EXPANDED_ROWS = 20_000_000


def read_counts(table: Table, weight: str) -> ScoreColumn:
    column = table.column(weight)
    message = f"“{column.name}” holds words, but each row needs a count of people."
    return read_amounts(table, column, InputError(message, choice="weight"))


def one_row_each(table: Table, weight: str) -> Table:
    column = read_counts(table, weight)
    counts = column.values
    if np.isnan(counts).any() or counts.sum() > MAX_EXPANDED_ROWS:
        raise InputError(
            f"For a model, a random hold-out or a study design, every row needs a count in "
            f"“{weight}”, and the counts may add up to {MAX_EXPANDED_ROWS:,} at most.",
            choice="model",
        )
    people = table.take(np.arange(len(table)).repeat(as_counts(counts)))
    ones = Column(name=column.name, numbers=np.ones(len(people)))
    columns = tuple(ones if c.name == ones.name else c for c in people.columns)
    return replace(people, columns=columns, expanded_from=table)
