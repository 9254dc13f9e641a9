"""Finding columns by their names and variable labels."""

from collections.abc import Sequence
from functools import lru_cache

from roc_app.data.table import Column
from roc_app.data.words import fold

# Each key that is typed looks through every name again.
_folded = lru_cache(maxsize=1 << 17)(fold)


def labelled(column: Column) -> str:
    """Its name, with its variable label where it has one."""
    return f"{column.name} – {column.description}" if column.description else column.name


def has_words(text: str, words: Sequence[str]) -> bool:
    folded = _folded(text)
    return all(word in folded for word in words)


def columns_matching(columns: Sequence[Column], typed: str) -> Sequence[Column]:
    """Those that have every word, in any order."""
    words = fold(typed).split()
    return [c for c in columns if has_words(labelled(c), words)] if words else columns
