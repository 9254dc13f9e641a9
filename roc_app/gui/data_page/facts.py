"""What a column holds, for its heading. No Qt, so workers can run it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from roc_app.arrays import Floats, Ints
from roc_app.core.identifiers import holds_identifiers, is_identifier
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.levels import read_levels
from roc_app.data.options import EVERY_COLUMN
from roc_app.data.scores import read_score
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of, is_missing
from roc_app.errors import InputError

SAMPLE_CELLS = 200
_DATE = re.compile(r"(\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\2(\d{4}|\d\d))([ T].*)?")


@dataclass(frozen=True)
class ColumnFacts:
    kind: str
    missing: int


def facts_of(table: Table, column: Column) -> ColumnFacts:
    table = _asking_nothing(table)
    sample = _sample(column)
    empty = int(np.count_nonzero(column.empty()))
    if empty == len(table):
        return ColumnFacts("empty", empty)
    is_number = _are_numbers(sample) and not column.labels
    if is_number and (values := _numbers(table, column)) is not None:
        kind = "id" if holds_identifiers(column.name, values) else "number"
        return ColumnFacts(kind, int(np.count_nonzero(np.isnan(values))))
    levels = None
    missing = empty
    with suppress(InputError):
        levels = read_levels(table, column).named
        missing = len(table) - sum(level.rows for level in levels)
    if is_identifier(column.name):
        return ColumnFacts("id", missing)
    if sample and all(_DATE.fullmatch(cell) for cell in sample):
        return ColumnFacts("date", missing)
    if is_number:
        return ColumnFacts("number", missing)
    if levels is None:
        return ColumnFacts("words", missing)
    return ColumnFacts(f"words, {count_of(len(levels), 'level')}" if levels else "empty", missing)


def rows_in_order(table: Table, column: Column, descending: bool) -> Ints:
    """Those with no value come last."""
    values = column.numbers if column.texts is None else None
    if values is None and _are_numbers(_sample(column)):
        values = _numbers(_asking_nothing(table), column)
    if values is not None:
        return np.argsort(-values if descending else values, kind="stable")
    order = "descending" if descending else "ascending"
    rows = pc.array_sort_indices(pc.utf8_lower(column.texts), order=order)
    return np.asarray(rows).astype(np.int64)


def _asking_nothing(table: Table) -> Table:
    """A column is described as it stands. Its questions come when it is used."""
    return replace(table, options=replace(table.options, as_is=(EVERY_COLUMN,)))


def _sample(column: Column) -> list[str]:
    """The first cells that are filled."""
    head = column.slice(0, 1000 * SAMPLE_CELLS)
    filled = np.flatnonzero(~head.empty())[:SAMPLE_CELLS]
    return [cell for cell in head.take(filled).cells() if not is_missing(cell)]


def _are_numbers(sample: list[str]) -> bool:
    numbers = sum(looks_like_number(cell) and not _DATE.fullmatch(cell) for cell in sample)
    return 2 * numbers > len(sample)


def _numbers(table: Table, column: Column) -> Floats | None:
    try:
        return read_score(table, column).values
    except InputError:
        return None
