"""Ids that occur on several of the rows in use, as a patient's does for each eye."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.core.analysis import Sample
from roc_app.core.identifiers import is_id_of_people, is_identifier
from roc_app.core.steps.reshaping.cells import TEXT
from roc_app.core.steps.reshaping.ids import id_keys
from roc_app.data.table import Column, Table
from roc_app.errors import InputError

# With fewer, a column such as "sample" or "patient" holds kinds, and not ids.
_FEWEST_IDS = 8
# With more rows for each than this, a name such as "site id" is taken for a subgroup's.
_MOST_ROWS_EACH = 5
# Of n rows in pairs, a random 8√n hold about 32 pairs.
_SAMPLE_PER_ROOT = 8
_ALL_ROWS_UP_TO = 20_000


@dataclass(frozen=True)
class RepeatedIds:
    column: str
    rows: int
    ids: int


def find_repeated_ids(sample: Sample, in_use: tuple[str, ...]) -> RepeatedIds | None:
    """A large table is counted in full only if a sample of its rows shows a repeat."""
    table = sample.cohort.table
    named = [c for c in table.columns if is_identifier(c.name) and c.name not in in_use]
    for column in sorted(named, key=lambda column: not is_id_of_people(column.name)):
        if len(table) > _ALL_ROWS_UP_TO and not _repeats(table, _some_cells(column)):
            continue
        has_score = np.any([~np.isnan(marker.values) for marker in sample.markers], axis=0)
        found = _repeats(table, column.take(sample.cohort.table_rows(has_score)))
        if found is None or found.ids < _FEWEST_IDS:
            continue
        if is_id_of_people(column.name) or found.rows <= _MOST_ROWS_EACH * found.ids:
            return found
    return None


def _repeats(table: Table, column: Column) -> RepeatedIds | None:
    try:
        keys = id_keys(table, column).drop_null()
    except InputError:
        # Ids that have lost their last digits only seem to repeat.
        return None
    ids = pc.count_distinct(keys).as_py()
    return RepeatedIds(column.name, len(keys), ids) if ids < len(keys) else None


def _some_cells(column: Column) -> Column:
    size = _SAMPLE_PER_ROOT * math.isqrt(len(column))
    rows = np.unique(np.random.default_rng(0).integers(len(column), size=size))
    numbers = None if column.numbers is None else column.numbers[rows]
    return Column(texts=None if column.texts is None else _texts_at(column, rows), numbers=numbers)


def _texts_at(column: Column, rows: Ints) -> object:
    """Arrow's `take` would first copy a column that is in several pieces."""
    taken = []
    start = 0
    for piece in pa.chunked_array(column.texts).chunks:
        within = rows[(start <= rows) & (rows < start + len(piece))]
        taken.append(piece.take(within - start).cast(TEXT))
        start += len(piece)
    return pa.concat_arrays(taken)
