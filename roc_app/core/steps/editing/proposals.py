"""The columns that an editor proposes, found from their values."""

from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.identifiers import is_identifier
from roc_app.core.steps.editing.values import Holds, sample_of, what_it_holds
from roc_app.core.steps.reshaping.cells import NO_ROW
from roc_app.core.steps.reshaping.ids import as_codes, first_rows, id_keys
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.table import Column, Table
from roc_app.data.words import fold, level_key
from roc_app.errors import InputError

# Ids and the like stand near the front of a wide table.
FRONT_COLUMNS = 30
MOST_WIDENED = 200
# A few repeated rows are slips, which the step then names.
NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class _Coded:
    """A column with a small number for each of its values."""

    name: str
    codes: Ints
    bound: int
    distinct: int


def _coded(table: Table, column: Column) -> _Coded | None:
    """None for measurements, which tell neither people nor tests apart."""
    keys = (level_key(cell) for cell in sample_of(column))
    if not len(column) or any("." in key and looks_like_number(key) for key in keys):
        return None
    try:
        codes, bound = as_codes(id_keys(table, column))
    except InputError:
        return None
    distinct = int(np.count_nonzero(first_rows(codes, bound) != NO_ROW))
    return _Coded(column.name, codes, bound, distinct)


def _all_differ(table: Table, column: Column) -> bool:
    coded = _coded(table, column)
    return coded is not None and coded.distinct == len(table)


def id_column(table: Table) -> str | None:
    """One that is named like an id, or else the first column if its values never repeat."""
    front = table.columns[:FRONT_COLUMNS]
    named = next((column.name for column in front if is_identifier(column.name)), None)
    return named or next((column.name for column in front[:1] if _all_differ(table, column)), None)


def shared_id(table: Table, other: Table) -> tuple[str | None, str | None]:
    """The column to match rows by, in the table and in the other."""
    names = {fold(name): name for name in table.names}
    shared = [column for column in other.columns if fold(column.name) in names][:FRONT_COLUMNS]
    best = next((column for column in shared if is_identifier(column.name)), None)
    if best is None:
        best = next((column for column in shared if _all_differ(other, column)), None)
    if best is None:
        return id_column(table), id_column(other)
    return names[fold(best.name)], best.name


@dataclass(frozen=True)
class LongLayout:
    ids: str | None
    names: str | None
    values: str | None


def long_layout(table: Table) -> LongLayout:
    """In a long table, an id and a name together tell each row from the others."""
    front = table.columns[:FRONT_COLUMNS]
    coded = filter(None, (_coded(table, column) for column in front))
    repeating = [one for one in coded if 1 < one.distinct < len(table)]
    if not repeating:
        return LongLayout(None, None, None)
    ids = max(repeating, key=lambda one: (is_identifier(one.name), one.distinct))
    few = [one for one in repeating if one is not ids and one.distinct <= MOST_WIDENED]
    names = max(few, key=lambda one: (_count_pairs(ids, one), -one.distinct), default=None)
    numeric = [column for column in front if what_it_holds(column) is Holds.NUMBERS]
    if names is None or _count_pairs(ids, names) < NEARLY_ALL * len(table):
        # With no id, each name may list the same people in the same order.
        lists = (one.name for one in repeating if _has_equal_parts(one))
        name = next(lists, None)
        return LongLayout(None, name, numeric[-1].name if name and numeric else None)
    varying = (
        column.name
        for column in numeric
        if column.name not in (ids.name, names.name)
        and not is_identifier(column.name)
        and _varies_within(column, ids)
    )
    return LongLayout(ids.name, names.name, next(varying, None))


def _has_equal_parts(column: _Coded) -> bool:
    counts = np.bincount(column.codes + 1)
    return column.distinct <= MOST_WIDENED and len(np.unique(counts[counts > 0])) == 1


def _count_pairs(first: _Coded, second: _Coded) -> int:
    pairs = np.sort((first.codes + 1) * (second.bound + 1) + second.codes)
    return 1 + int(np.count_nonzero(np.diff(pairs)))


def _varies_within(column: Column, ids: _Coded) -> bool:
    first = first_rows(ids.codes, ids.bound).take(ids.codes)
    later = np.flatnonzero((first != np.arange(len(first))) & (first != NO_ROW))[:100]
    return column.take(later).cells() != column.take(first[later]).cells()
