"""A column as a score: numbers, lab limits or ordered words, with a reason for each gap."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from roc_app.arrays import Floats, Ints, has_fractions
from roc_app.data.levels import Levels, missing_keys, read_levels
from roc_app.data.limits import MAX_LEVELS
from roc_app.data.numbers import Numbers, read_numbers
from roc_app.data.pieces import in_one_piece
from roc_app.data.scale import Scale
from roc_app.data.table import Column, Table
from roc_app.data.words import (
    ROW,
    fold,
    is_error,
    is_missing,
    level_key,
    number_text,
    quoted,
    worded_limit,
)
from roc_app.errors import InputError

# A lab's mark on an abnormal value is no unit.
_FLAGS = frozenset({"*", "**", "!", "h", "hh", "l", "ll", "↑", "↓", "†"})
_BESIDE_H_OR_L = frozenset({"s", "sec", "min", "d", "days", "ml", "dl", "μl"})


class Gap(IntEnum):
    """Why a cell gives no value."""

    EMPTY = 0
    MISSING = 1
    ERROR = 2
    NOT_A_NUMBER = 3
    NO_PREDICTOR = 4


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    name: str
    # NaN in each gap.
    values: Floats
    scale: Scale
    # The reason for each NaN, in the order of the rows.
    gaps: NDArray[np.uint8]
    notices: tuple[str, ...] = ()
    # The user's word on whether it is a predicted risk: "auto", "percent" or "no".
    risk: str = "auto"
    # What it was called before the user renamed it.
    former_names: tuple[str, ...] = ()


def read_score(table: Table, column: Column, order: tuple[str, ...] = ()) -> ScoreColumn:
    if column.is_derived and not order:
        return _derived(table, column)
    if order:
        return _ranked_words(column, read_levels(table, column), order)
    values = column.numbers
    unit = ""
    labels = {}
    notices = []
    if column.texts is not None:
        notation = table.notation
        if values is not None and not np.isnan(values).all() and not has_fractions(values):
            notation = replace(notation, points_may_group=True)
        try:
            read = read_numbers(column.texts, notation)
        except InputError as error:
            raise InputError(f"“{column.name}”: {error}", choice=error.choice) from None
        values = read.values if values is None else np.where(np.isnan(values), read.values, values)
        if len(read.marked):
            unit = _settle_unit(column, read, values)
            labels = _rank_limits(read, values, unit)
        notices += [
            f"“{column.name}”: “{cell}” is read as {number_text(value)}, and so is each number "
            f"with {what}."
            for what, cell, value in read.assumed
        ]
    assert values is not None
    values, gaps, words = _explain_gaps(table, column, values, labels)
    if words.total() > len(values) - len(gaps):
        return _yes_no_words(table, column, words)
    if words:
        notices.append(
            f"“{column.name}”: {(table.row_noun or ROW).counted(words.total())} left out for text "
            f"that is not a number ({quoted((word for word, _ in words.most_common()), 3)})."
        )
    scale = Scale(labels, unit=unit, decimal=table.decimal_mark, given_unit=column.unit)
    return ScoreColumn(column.name, values, scale, gaps, tuple(notices))


def _settle_unit(column: Column, read: Numbers, values: Floats) -> str:
    """The column's one unit. A stray suffix makes its cell no number."""
    spellings = pc.dictionary_encode(read.units)
    spelling_of = np.asarray(spellings.indices)
    units = spellings.dictionary.to_pylist()
    keys = [fold(unit) for unit in units]
    cells: Counter[str] = Counter()
    for key, count in zip(keys, np.bincount(spelling_of).tolist(), strict=True):
        cells[key] += count
    del cells[""]
    # Among other units, H and L are hours and litres.
    flags = _FLAGS - {"h", "l"} if cells.keys() & _BESIDE_H_OR_L else _FLAGS
    cells = Counter({key: count for key, count in cells.items() if key not in flags})
    numbers = np.count_nonzero(~np.isnan(values))
    heading = fold(" ".join((column.name, column.unit, *column.aliases)))
    in_heading = {key for key in cells if re.search(rf"(?<!\w){re.escape(key)}(?!\w)", heading)}
    known = in_heading | _BESIDE_H_OR_L | {"h", "l"}
    real = {k for k in cells if k in known or re.search("[/%$€£¥]", k) or 2 * cells[k] > numbers}

    def rows_with(wanted: set[str]) -> Ints:
        return read.marked.compress(np.array([key in wanted for key in keys])[spelling_of])

    values[rows_with(set(cells) - real)] = np.nan
    if not real:
        return ""
    unit = max(real, key=cells.__getitem__)
    odd = rows_with(real - {unit})
    # The cells without a unit. A zero or a limit is often written so, and does not count.
    bare = ~np.isnan(values) & (values != 0)
    bare[read.marked] = False
    # A spreadsheet stores a cell that shows 20% as 0.2, whatever the heading says.
    fractions = unit == "%" and (values[bare] <= 1).all() and (values[rows_with({unit})] > 1).any()
    if not len(odd) and (unit not in in_heading or fractions):
        odd = np.flatnonzero(bare)
    if len(odd):
        examples = quoted(column.cell(int(rows[0])) for rows in (rows_with({unit}), odd))
        raise InputError(
            f"“{column.name}” mixes units: {examples}. Give every cell the same unit, or name the "
            "odd cells as missing codes.",
            choice="missing",
        )
    return str(units[keys.index(unit)])


def _rank_limits(read: Numbers, values: Floats, unit: str) -> dict[float, str]:
    """Put `<x` one float step under x, and `>x` one over. Returns how to write those values."""
    labels = {}
    for limit, side in (("<", -np.inf), (">", np.inf)):
        rows = read.marked[np.asarray(pc.equal(read.limits, limit))]
        for value in np.unique(values[rows][~np.isnan(values[rows])]).tolist():
            labels[math.nextafter(value, side)] = limit + Scale(unit=unit).text(value)
        values[rows] = np.nextafter(values[rows], side)
    return labels


def _explain_gaps(
    table: Table, column: Column, values: Floats, labels: dict[float, str]
) -> tuple[Floats, NDArray[np.uint8], Counter[str]]:
    """Apply missing codes and worded limits. Returns the values, their gaps and the odd words."""
    coded = missing_keys(table, column)
    unread = np.flatnonzero(np.isnan(values))
    if not len(unread) and not coded:
        return values, np.empty(0, dtype=np.uint8), Counter()
    values = values.copy()
    reasons = np.full(len(values), Gap.EMPTY, dtype=np.uint8)
    words: Counter[str] = Counter()
    if column.texts is not None and len(unread):
        cells = pc.dictionary_encode(in_one_piece(column.texts.take(unread)).fill_null(""))
        cell_of = np.asarray(cells.indices)
        texts = cells.dictionary.to_pylist()
        meanings = [_meaning(text.strip(), coded) for text in texts]
        reasons[unread] = np.array([gap for gap, _ in meanings], dtype=np.uint8)[cell_of]
        values[unread] = np.array([value for _, value in meanings])[cell_of]
        for text, count, (gap, value) in zip(
            texts, np.bincount(cell_of).tolist(), meanings, strict=True
        ):
            if not math.isnan(value):
                labels.setdefault(value, text.strip())
            elif gap == Gap.NOT_A_NUMBER:
                words[text.strip()] += count
    is_code = np.isin(
        values, [float(code) for code in coded if re.fullmatch(r"-?\d+(\.\d+)?(e[+-]\d+)?", code)]
    )
    values[is_code] = np.nan
    reasons[is_code] = Gap.MISSING
    return values, reasons[np.isnan(values)], words


def _meaning(text: str, coded: set[str]) -> tuple[Gap, float]:
    if not text:
        return Gap.EMPTY, np.nan
    if is_error(text):
        return Gap.ERROR, np.nan
    if is_missing(text) or level_key(text) in coded:
        return Gap.MISSING, np.nan
    return Gap.NOT_A_NUMBER, worded_limit(text) or np.nan


def _derived(table: Table, column: Column) -> ScoreColumn:
    assert column.numbers is not None
    scale = Scale(decimal=table.decimal_mark)
    if column.labels:
        levels = read_levels(table, column)
        found = {code: levels.find(label) for code, label in column.labels.items()}
        names = {float(c): level.name if level else column.labels[c] for c, level in found.items()}
        scale = Scale(names, words=True)
    gaps = np.full(np.count_nonzero(np.isnan(column.numbers)), Gap.EMPTY, dtype=np.uint8)
    return ScoreColumn(column.name, column.numbers, scale, gaps)


def _yes_no_words(table: Table, column: Column, words: Counter[str]) -> ScoreColumn:
    examples = quoted((word for word, _ in words.most_common(6)), 5)
    if len(words) > MAX_LEVELS // 20:
        raise InputError(
            f"“{column.name}” holds text, not numbers ({examples}). Choose another column as "
            "the score."
        )
    levels = read_levels(table, column)
    if pair := levels.yes_no():
        return _ranked_words(column, levels, (pair[0].name, pair[1].name))
    raise InputError(
        f"“{column.name}” holds words, not numbers ({examples}). Put them in order, or choose "
        "another column as the score.",
        choice="order",
        column=column.name,
    )


def _ranked_words(column: Column, levels: Levels, order: tuple[str, ...]) -> ScoreColumn:
    found = [levels.find(word) for word in order]
    ranks = {level: float(rank) for rank, level in enumerate(found, 1) if level}
    if len(ranks) < sum(level is not None for level in found):
        raise InputError(
            f"The order of “{column.name}” names a word twice.", choice="order", column=column.name
        )
    if unplaced := [level.name for level in levels.named if level not in ranks]:
        raise InputError(
            f"The order of “{column.name}” lacks {quoted(unplaced)}. Give each word its place, "
            "or name it as a missing code.",
            choice="order",
            column=column.name,
        )
    values = levels.by_row(ranks, np.nan)
    gaps = np.where(levels.codes[np.isnan(values)] < 0, Gap.MISSING, Gap.EMPTY).astype(np.uint8)
    labels = {
        float(rank): level.name if level else word
        for rank, (word, level) in enumerate(zip(order, found, strict=True), 1)
    }
    return ScoreColumn(column.name, values, Scale(labels, words=True), gaps)
