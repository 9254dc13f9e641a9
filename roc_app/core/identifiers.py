"""Telling row numbers and IDs from measurements."""

import re

import numpy as np

from roc_app.arrays import Floats, has_fractions
from roc_app.data.table import Column, Table
from roc_app.data.words import fold

_PLAINLY_AN_ID = re.compile(
    r"((hospital|medical) )?((patient|participant|subject|sample|record|study|case|row|pat) ?)?"
    r"(id|nr|no|number|num)|row name|index|mrn|patient|subject|sample|#"
    # As in loan_id and ID_REF, and the names that pandas gives to its index.
    r"|.+ (id|uid)|id .+|index level \d+|unnamed: 0( \d+)?|level 0"
)
_OF_PEOPLE = re.compile(r"id|mrn|(.+ )?(patient|participant|subject|person|pat)( ?\w+)?")
# "Copy number" is a measurement and "Accession number" is not: only an ID never repeats.
_PERHAPS_AN_ID = re.compile(r".+ (no|nr|number|num|key|code)|column 1|x|v1|obs|idx")
_COUNT = re.compile(r"n|counts?|freq(uency)?|cnt|patients|cases|anzahl")
# The share of the rows at which a counter rises by one. It may start again for each class.
COUNTING = 0.8


def spaced(name: str) -> str:
    """`loanID` and `loan_id` as `loan id`."""
    return fold(re.sub(r"[_.]|(?<=[a-z])(?=I[Dd]\b)", " ", name))


def is_identifier(name: str) -> bool:
    return bool(_PLAINLY_AN_ID.fullmatch(spaced(name)))


def is_id_of_people(name: str) -> bool:
    return is_identifier(name) and bool(_OF_PEOPLE.fullmatch(spaced(name)))


def column_named(table: Table, name: str) -> Column | None:
    """Unlike `Table.find`, it never takes a name for a position."""
    column = table.find(name)
    if column is None or not name.strip().isdecimal():
        return column
    return column if name.strip() in (column.name, *column.aliases) else None


def columns_at_edges(table: Table, count: int) -> list[Column]:
    """So many from each end, each once. Ids and outcomes do not stand amid a wide table."""
    return list(dict.fromkeys(table.columns[:count] + table.columns[-count:]))


def is_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(spaced(name)))


def holds_identifiers(name: str, values: Floats) -> bool:
    """`values` are in the order of the file."""
    # "No" heads row numbers, and also nitric oxide.
    if has_fractions(values[:100]) or has_fractions(values):
        return False
    if is_identifier(name):
        return True
    values = values[np.isfinite(values)]
    if _PERHAPS_AN_ID.fullmatch(spaced(name)) and len(np.unique(values)) == len(values) > 20:
        return True
    return _counts_rows(values) or _counts_rows(values[::-1])


def _counts_rows(values: Floats) -> bool:
    if len(values) < 4:
        return False
    steps = np.diff(values)
    by_one = int(np.count_nonzero(steps == 1)) / len(steps)
    # Rows that were filtered out leave gaps in the count.
    never_falls = bool((steps > 0).all())
    is_even = never_falls and bool((steps == steps[0]).all())
    return is_even or by_one >= (0.5 if never_falls else COUNTING)
