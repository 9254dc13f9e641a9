"""Telling, by its values, that a column with an unusual name holds ids that repeat.

Ages and counts repeat too. What marks an id is that its rows have more in common than chance
would give them: they are equally many, or stand together under a code, or share another column.
"""

import re
from collections.abc import Collection, Iterator

import numpy as np

from roc_app.arrays import Ints, has_fractions
from roc_app.core.identifiers import columns_at_edges, spaced
from roc_app.core.steps.reshaping.cells import NO_ROW
from roc_app.core.steps.reshaping.ids import as_codes, first_rows, id_keys
from roc_app.data.table import Column, Table
from roc_app.errors import InputError

# So many rows from the top are looked at, and so many columns from each side.
_ROWS, _EDGE_COLUMNS = 5000, 8
_FIRST_CELLS = 30
_FEWEST_IDS = 20
_MOST_ROWS_EACH = 20
# As in P017 or KX-2231, and unlike a date, a range or a number with its unit.
_CODE = re.compile(r"[^\W\d_]+[-_ /]?\d[\w/-]*|[0-9a-f-]{8,}(?<!\d-\d\d)")
_WHOLE = re.compile(r"\d+")
# Their values can behave as ids do: days come round evenly, and a postcode fixes the region.
_NEVER_AN_ID = re.compile(r"\b(age|hour|day|week|month|year|zip|postcode|icd\d*|diagnosis)s?\b")


def columns_like_ids(table: Table, in_use: Collection[str], outcome: str) -> Iterator[Column]:
    edges = columns_at_edges(table, _EDGE_COLUMNS)
    columns = dict.fromkeys([*edges, table.column(outcome)])
    for column in columns:
        if column.name in in_use or _NEVER_AN_ID.search(spaced(column.name)):
            continue
        if not _looks_like_labels(column):
            continue
        ids = _numbered(table, column)
        sizes = np.bincount(ids[ids != NO_ROW])
        sizes = sizes[sizes > 0]
        if np.count_nonzero(sizes > 1) < _FEWEST_IDS or sizes.mean() > _MOST_ROWS_EACH:
            continue
        # An id is on every row, and most rows share theirs.
        if sizes[sizes > 1].sum() < min(len(ids), _ROWS) / 2 and len(table) <= _ROWS:
            continue
        others = (_numbered(table, other) for other in columns if other is not column)
        are_equally_many = np.mean(sizes == np.median(sizes)) >= 0.95 and np.median(sizes) > 1
        stand_together = np.count_nonzero(np.diff(ids)) < len(sizes)
        if (
            are_equally_many
            or (stand_together and _holds_codes(column))
            or any(_is_fixed_by(ids, other) for other in others)
        ):
            yield column


def _looks_like_labels(column: Column) -> bool:
    head = column.slice(0, _FIRST_CELLS)
    if head.empty().any() or (head.numbers is not None and has_fractions(head.numbers)):
        return False
    return _holds_codes(column) or all(map(_WHOLE.fullmatch, head.cells()))


def _holds_codes(column: Column) -> bool:
    cells = column.slice(0, _FIRST_CELLS).cells()
    return all(_CODE.fullmatch(cell) and not cell.isdecimal() for cell in cells)


def _numbered(table: Table, column: Column) -> Ints:
    """Numbers keep their order. Words are numbered as they first occur."""
    head = column.slice(0, _ROWS)
    if head.texts is None and head.numbers is not None:
        ranks = np.unique(head.numbers, return_inverse=True)[1]
        return np.where(np.isnan(head.numbers), NO_ROW, ranks)
    try:
        codes, _bound = as_codes(id_keys(table, head))
    except InputError:
        return np.full(len(head), NO_ROW)
    return codes


def _is_fixed_by(ids: Ints, other: Ints) -> bool:
    """Whether each id has one value, as a patient has one age, and not as an age has one band."""
    known = (ids != NO_ROW) & (other != NO_ROW)
    ids, other = ids[known], other[known]
    if not len(ids):
        return False
    first = first_rows(ids, ids.max() + 1)
    if (other != other[first[ids]]).any():
        return False
    by_id = other[first[np.flatnonzero(np.bincount(ids) > 1)]]
    steps = np.diff(by_id)
    rises_and_falls = min(np.count_nonzero(steps > 0), np.count_nonzero(steps < 0))
    # A column that merely spells the same thing differently has a value for each id.
    is_respelling = len(np.unique(other)) == len(np.unique(ids))
    return bool(rises_and_falls >= max(4, len(steps) / 8)) and not is_respelling
