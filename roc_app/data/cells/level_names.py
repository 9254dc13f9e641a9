"""Cells and scores under the names that the user gave to their levels."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.data.levels import read_levels
from roc_app.data.scores import ScoreColumn, read_score
from roc_app.data.table import Column, Table
from roc_app.errors import InputError


def new_names(table: Table, part: Column) -> Any:
    """For some rows of a column, the new name of each one's level. Null where it has none."""
    levels = read_levels(table, part)
    places = {level: place for place, level in enumerate(levels.levels) if level.is_renamed}
    chosen = levels.by_row(places, -1)
    names = pa.array([level.name for level in levels.levels], pa.large_string())
    return names.take(pa.array(chosen, mask=chosen < 0))


def with_level_names(table: Table, part: Column) -> Column:
    """Some rows of a column for showing, with each renamed level's new name in its cells."""
    if not part.renamings:
        return part
    names = new_names(table, part)
    is_renamed = np.asarray(names.is_valid())
    return replace(
        part,
        texts=names if part.texts is None else pc.coalesce(names, part.texts.cast(names.type)),
        numbers=None if part.numbers is None else np.where(is_renamed, np.nan, part.numbers),
        renamings=(),
    )


def read_named_score(table: Table, column: Column, order: tuple[str, ...]) -> ScoreColumn:
    """Renamed codes stay numbers. Merged ones are no longer one number, so they need an order."""
    score = replace(read_score(table, column, order), former_names=column.former_names)
    if score.scale.words or not column.renamings:
        return score
    if column.merged_levels:
        raise InputError(
            f"“{column.name}” has merged levels, so it is no longer a number. Put its levels in "
            "order, or choose another column as the score.",
            choice="order",
            column=column.name,
        )
    levels = read_levels(table, column)
    first_rows = {
        level: int(np.argmax(levels.codes == place))
        for place, level in enumerate(levels.levels)
        if level.is_renamed
    }
    names = {float(score.values[row]): level.name for level, row in first_rows.items()}
    return replace(score, scale=replace(score.scale, code_names=names))
