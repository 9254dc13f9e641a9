"""A table's columns as a formula reads them, with the record of what gave no value."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Floats
from roc_app.core.steps.formulas.matching import keys_of, texts_of
from roc_app.core.steps.formulas.values import Plain
from roc_app.data.numbers import looks_like_number
from roc_app.data.scores import read_score
from roc_app.data.table import Column, Table
from roc_app.data.words import is_missing, quoted
from roc_app.errors import InputError, Question

_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[ T])")
_SAMPLE_SIZE = 200


@dataclass(frozen=True, eq=False)
class Measured:
    """A column's numbers. A result such as <0.5 is known only to lie in a range."""

    # NaN for such a result.
    numbers: Plain
    # The ends of each row's range, and the rows where they differ. None if there are no such rows.
    lowest: Floats | None = None
    highest: Floats | None = None
    is_limit: Bools | None = None
    notices: tuple[str, ...] = ()


def read_measured(table: Table, column: Column) -> Measured:
    if column.is_derived:
        return Measured(Plain(column.numbers))
    try:
        score = read_score(table, column)
    except InputError as error:
        if isinstance(error, Question) or holds_numbers(column):
            raise
        raise InputError(
            f"“{column.name}” holds words, not numbers ({quoted(_sample(column), 3)}). A formula "
            "can compare it with a word in quotes."
        ) from None
    values = score.values
    if score.scale.words:
        # No and yes are ranked 1 and 2.
        return Measured(Plain(values - 1))
    if not score.scale.labels:
        return Measured(Plain(values), notices=score.notices)
    below = [v for v, label in score.scale.labels.items() if v == -np.inf or label.startswith("<")]
    is_limit = np.isin(values, list(score.scale.labels))
    is_below = np.isin(values, below)
    lowest = np.where(is_below, -np.inf, values)
    highest = np.where(is_limit & ~is_below, np.inf, values)
    # A word such as <LOD names no number. It lies beyond every result that was measured.
    measured = values[~is_limit & ~np.isnan(values)]
    highest[is_limit & (values == -np.inf)] = np.nextafter(measured.min(initial=np.inf), -np.inf)
    lowest[is_limit & (values == np.inf)] = np.nextafter(measured.max(initial=-np.inf), np.inf)
    numbers = Plain(np.where(is_limit, np.nan, values))
    return Measured(numbers, lowest, highest, is_limit, score.notices)


def holds_numbers(column: Column) -> bool:
    if column.texts is None:
        return True
    cells = _sample(column)
    return 2 * sum(map(looks_like_number, cells)) >= len(cells) and not holds_dates(column)


def holds_dates(column: Column) -> bool:
    return column.texts is not None and any(map(is_date, _sample(column)))


def is_date(text: str) -> bool:
    return bool(_DATE.match(text))


def _sample(column: Column) -> list[str]:
    filled = np.flatnonzero(~column.empty())
    cells = column.take(filled[:: len(filled) // _SAMPLE_SIZE + 1]).cells()
    return [cell for cell in cells if not is_missing(cell)]


def read_days(table: Table, column: Column) -> Floats:
    """Dates as days since 1970. The time of day does not count."""
    cells = pc.dictionary_encode(texts_of(column))
    distinct = Column(texts=cells.dictionary, missing=column.missing)
    has_value = keys_of(table, distinct).is_valid().to_pylist()
    days = [
        day_of(cell, f"“{column.name}”") if is_filled else None
        for cell, is_filled in zip(distinct.cells(), has_value, strict=True)
    ]
    return np.asarray(pa.array(days, pa.float64()).take(cells.indices))


def day_of(text: str, holder: str = "The formula") -> Any:
    try:
        if is_date(text):
            return np.datetime64(text[:10], "D").astype(float)
    except ValueError:
        pass
    raise InputError(f"{holder} holds “{text}”, which is no date of the form 2020-01-31.")


def limit_question(table: Table, column: Column, rows: Bools) -> InputError:
    return InputError(
        f"The formula needs a number where “{column.name}” gives only a limit, such as "
        f"“{column.cell(int(rows.argmax()))}”."
    )
