"""What the user has said of a column's cells still holds when a step moves them to another."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from roc_app.data.cells.meanings import Meaning, Meanings, in_column, meanings_of
from roc_app.data.table import Column, Table


def said_of(table: Table, column: Column) -> Meanings:
    """What the user has said of this column alone."""
    of_all = meanings_of(table, Column())
    here = meanings_of(table, replace(column, missing=()))
    return {cell: meaning for cell, meaning in here.items() if of_all.get(cell) is not meaning}


def with_meanings(table: Table, name: str, meanings: Mapping[str, Meaning]) -> Table:
    """As if the user had said these of the column with this name."""
    texts: dict[str, Any] = {kind.value: getattr(table.options, kind.value) for kind in Meaning}
    for cell, meaning in meanings.items():
        texts[meaning.value] += (in_column(name, cell),)
    return replace(table, options=replace(table.options, **texts))
