"""What the user, or the file, has said that particular cells mean."""

import math
import re
from collections.abc import Iterator
from enum import Enum

from roc_app.data.table import Column, Table
from roc_app.data.words import fold, level_key
from roc_app.errors import InputError


class Meaning(Enum):
    """Each value is the name of the option that gives it."""

    MISSING = "missing"
    BELOW = "below"
    ABOVE = "above"
    KEEP = "keep"


# By the cell's `level_key`.
Meanings = dict[str, Meaning]
# What a score holds in place of such a cell.
STAND_INS = {Meaning.MISSING: math.nan, Meaning.BELOW: -math.inf, Meaning.ABOVE: math.inf}
_NUMBER_KEY = re.compile(r"-?\d+(\.\d+)?(e[+-]\d+)?")


def in_column(name: str, cell: str) -> str:
    """An option's text that holds for this column alone."""
    return f"{name}={cell}"


def meanings_of(table: Table, column: Column) -> Meanings:
    """What is said of this column wins over what is said of all."""
    if column.is_derived:
        return {}
    everywhere: Meanings = {}
    here: Meanings = {}
    for meaning in Meaning:
        for text in getattr(table.options, meaning.value):
            # A cell may itself hold "=", so the whole text always counts too.
            _add(everywhere, text, meaning)
            for cell in _cells_in(column, text):
                _add(here, cell, meaning)
    declared = dict.fromkeys(map(level_key, column.missing), Meaning.MISSING)
    return everywhere | declared | here


def is_settled(table: Table, column: Column) -> bool:
    """Whether the user wants no question about the column, under any name that it has had."""
    return any(map(table.options.is_settled, (column.name, *column.former_names)))


def is_number_key(key: str) -> bool:
    return bool(_NUMBER_KEY.fullmatch(key))


def number_codes(meanings: Meanings) -> dict[float, Meaning]:
    """The numbers that do not stand for themselves."""
    return {
        float(key): meaning
        for key, meaning in meanings.items()
        if meaning is not Meaning.KEEP and is_number_key(key)
    }


def _cells_in(column: Column, text: str) -> Iterator[str]:
    names = list(filter(None, (column.name, column.widened_from, *column.aliases)))
    for sign in re.finditer("=", text):
        if fold(text[: sign.start()]) in map(fold, names):
            yield text[sign.end() :]


def _add(meanings: Meanings, cell: str, meaning: Meaning) -> None:
    earlier = meanings.setdefault(level_key(cell), meaning)
    if earlier is not meaning:
        raise InputError(
            f"“{cell}” is given two meanings, “{earlier.value}” and “{meaning.value}”. Remove one."
        )
