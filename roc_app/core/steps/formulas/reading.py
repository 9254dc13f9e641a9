"""A table's columns as a formula reads them: as numbers, which may be limits, or as dates."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Floats
from roc_app.core.steps.formulas.values import Plain
from roc_app.core.steps.reshaping.cells import as_texts, has_value
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.options import AT_HALF, AT_LIMIT
from roc_app.data.scores import ScoreColumn, read_score
from roc_app.data.table import Column, Table
from roc_app.data.words import is_missing, quoted
from roc_app.errors import InputError, Question

_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[ T])")
_SAMPLE_SIZE = 60


@dataclass(frozen=True, eq=False)
class Limits:
    """A result such as <0.5 is known only to lie in a range."""

    rows: Bools
    # Those among them that hold a word, such as <LOD.
    words: Bools
    # The ends of each row's range. They are equal for a measured result.
    lowest: Floats
    highest: Floats


@dataclass(frozen=True, eq=False)
class Measured:
    # A limit is NaN, unless the user has said what stands in for it.
    numbers: Plain
    limits: Limits | None = None
    notices: tuple[str, ...] = ()


def read_measured(table: Table, column: Column) -> Measured:
    if column.is_derived:
        return Measured(Plain(column.numbers))
    try:
        score = read_score(table, column)
    except InputError as error:
        if isinstance(error, Question) or holds_numbers(column):
            raise
        raise _not_numbers(column) from None
    if not score.scale.words:
        return _with_limits(score, table.options.limits_as)
    if len(score.scale.labels) != 2:
        raise _not_numbers(column)
    # No and yes are ranked 1 and 2.
    return Measured(Plain(score.values - 1))


def _not_numbers(column: Column) -> InputError:
    examples = quoted(dict.fromkeys(_sample(column)), 3)
    return InputError(
        f"“{column.name}” holds {examples}, which are no numbers. A formula can compare it with a "
        'word or a date in quotes, as in sex = "F" or seen >= "2020-01-31".'
    )


def _with_limits(score: ScoreColumn, limits_as: str | None) -> Measured:
    """A score holds <x one float step under x, and a word such as <LOD as an infinity."""
    values = score.values
    labels = score.scale.labels
    under = [v for v, label in labels.items() if v == -np.inf or label.startswith("<")]
    over = [v for v, label in labels.items() if v == np.inf or label.startswith(">")]
    if not under and not over:
        return Measured(Plain(values), notices=score.notices)
    is_under = np.isin(values, under)
    is_over = np.isin(values, over)
    is_limit = is_under | is_over
    is_word = is_limit & np.isinf(values)
    # A word lies beyond any number that it is compared with, but two words are not equal.
    finite = np.nan_to_num(values, nan=np.nan)
    lowest = np.where(is_under, -np.inf, np.where(is_word, finite, values))
    highest = np.where(is_over, np.inf, np.where(is_word, finite, values))
    numbers = np.where(is_limit, np.nan, values)
    if limits_as in (AT_LIMIT, AT_HALF):
        # It names no limit, so the nearest measured result is taken for that.
        least = np.fmin.reduce(numbers)
        greatest = np.fmax.reduce(numbers)
        lower_limits = np.where(is_word, least, np.nextafter(values, np.inf))
        upper_limits = np.where(is_word, greatest, np.nextafter(values, -np.inf))
        numbers[is_under] = lower_limits[is_under] * (0.5 if limits_as == AT_HALF else 1)
        numbers[is_over] = upper_limits[is_over]
    return Measured(Plain(numbers), Limits(is_limit, is_word, lowest, highest), score.notices)


def holds_numbers(column: Column) -> bool:
    if column.texts is None:
        return True
    cells = _sample(column)
    return 2 * sum(map(looks_like_number, cells)) >= len(cells)


def holds_dates(column: Column) -> bool:
    if column.texts is None:
        return False
    cells = _sample(column)
    return 2 * sum(map(is_date, cells)) > len(cells)


def is_date(text: str) -> bool:
    return bool(_DATE.match(text))


def _sample(column: Column) -> list[str]:
    """Some cells with a value. The first rows serve, unless they have none."""
    cells = [cell for cell in column.slice(0, _SAMPLE_SIZE).cells() if not is_missing(cell)]
    if cells or column.texts is None:
        return cells
    distinct = Column(texts=pc.unique(column.texts)[:_SAMPLE_SIZE])
    return [cell for cell in distinct.cells() if not is_missing(cell)]


def read_days(table: Table, column: Column) -> Floats:
    """Dates as days since 1970. The time of day does not count."""
    texts = pc.if_else(has_value(table, column), as_texts(column), None)
    dates = pc.dictionary_encode(pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(texts), 0, 11))
    days = [day_of(text, f"“{column.name}”") for text in dates.dictionary.to_pylist()]
    return np.asarray(pa.array(days, pa.float64()).take(dates.indices))


def day_of(text: str, holder: str = "The formula") -> Any:
    if is_date(text):
        with suppress(ValueError):
            return np.datetime64(text[:10], "D").astype(float)
    raise InputError(f"{holder} holds “{text}”, which is no date of the form 2020-01-31.")
