"""Ids that occur on several of the rows in use, as a patient's does for each eye."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.core.cohort import Cohort
from roc_app.core.designs.reader_columns import pooling_answer, reader_study_answers
from roc_app.core.identifiers import is_id_of_people, is_identifier
from roc_app.core.spec import Spec
from roc_app.core.steps.reshaping.cells import TEXT, has_value
from roc_app.core.steps.reshaping.ids import id_keys
from roc_app.core.study_design import StudyDesign
from roc_app.core.unnamed_ids import columns_like_ids
from roc_app.data.cells.meanings import is_settled
from roc_app.data.table import Column, Table
from roc_app.errors import Answer, InputError, Question

# With fewer, a column such as "sample" holds kinds, and not ids.
_FEWEST_IDS = 8
_FEWEST_PEOPLE = 4
# With more rows for each than this, a name such as "site id" is taken for a subgroup's.
_MOST_ROWS_EACH = 5
# Of n rows in pairs, a random 8√n hold about 32 pairs.
_SAMPLE_PER_ROOT = 8
_ALL_ROWS_UP_TO = 20_000
_FIRST_CELLS = 100
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*")

DIFFERENT_PEOPLE = Answer.of("They are different people", cluster="none")


@dataclass(frozen=True)
class RepeatedIds:
    column: str
    rows: int
    ids: int

    def __str__(self) -> str:
        return f"“{self.column}” repeats: {self.rows:,} rows have {self.ids:,} ids."


def may_hide_clusters(spec: Spec) -> bool:
    """Whether something is to be judged, and the user has not said how the rows are related."""
    has_subject = bool(spec.scores or spec.options.pairs)
    return has_subject and spec.design.leaves_repeats_open


def ask_about_repeated_ids(
    found: RepeatedIds, cohort: Cohort, spec: Spec, other_file: Table | None
) -> None:
    """`other_file` is the validation data's, or the reverse. An answer holds for both."""
    table, name = cohort.table, found.column
    # Settled roles end every question about the shape. Projects of version 1 rely on that.
    roles = (table.column(role) for role in (cohort.outcome, *spec.measured))
    if all(is_settled(table, role) for role in roles) or is_settled(table, table.column(name)):
        return
    question = f"{found} Do the rows of one id belong together, as a patient’s two eyes do?"
    answers: list[Answer] = []
    if other_file is not None and not other_file.has([name]):
        question += f" If so, give the other file a column “{name}” too."
    else:
        if answers := reader_study_answers(table, cohort.outcome, StudyDesign(), spec.measured):
            answers.append(pooling_answer(name))
        else:
            answers.append(Answer.of(f"Yes, cluster by {name}", cluster=name))
        if spec.weight is None:
            answers.append(Answer.of(f"One row for each {name}", one_row_per=f"{name}=first"))
    raise Question(question, [*answers, DIFFERENT_PEOPLE])


def find_repeated_ids(
    cohort: Cohort, measured: tuple[str, ...], in_use: tuple[str, ...]
) -> RepeatedIds | None:
    """`measured` has the scores and predictors, and `in_use` every column that is named."""
    table = cohort.table
    for column, fewest_ids, most_rows_each in _candidates(cohort, in_use):
        filled = [cohort.pick(has_value(table, table.column(name))) for name in measured]
        is_used = np.any(filled, axis=0) if filled else np.ones(len(cohort.positive), dtype=bool)
        found = _repeats(table, column.take(cohort.table_rows(is_used)))
        if found and found.ids >= fewest_ids and found.rows <= most_rows_each * found.ids:
            return found
    return None


def _candidates(cohort: Cohort, in_use: tuple[str, ...]) -> Iterator[tuple[Column, int, float]]:
    """Each with the fewest ids, and the most rows for each, that make it a column of ids."""
    table = cohort.table
    named = [c for c in table.columns if is_identifier(c.name) and c.name not in in_use]
    for column in sorted(named, key=lambda column: not is_id_of_people(column.name)):
        # A large table is counted in full only if a sample of its rows shows a repeat.
        if len(table) > _ALL_ROWS_UP_TO and not _repeats(table, _some_cells(column)):
            continue
        if is_id_of_people(column.name):
            yield column, _FEWEST_PEOPLE, math.inf
        # "No" heads row numbers, and also nitric oxide.
        elif not any(map(_FRACTION.fullmatch, column.slice(0, _FIRST_CELLS).cells())):
            yield column, _FEWEST_IDS, _MOST_ROWS_EACH
    for column in columns_like_ids(table, in_use, cohort.outcome):
        yield column, _FEWEST_IDS, math.inf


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
