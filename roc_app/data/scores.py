"""A column as a score: numbers, lab limits or ordered words, with a reason for each gap."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from roc_app.arrays import Floats, has_fractions
from roc_app.data.cells import doubts
from roc_app.data.cells.compounds import Form
from roc_app.data.cells.grades import (
    ask_about_fractions,
    numbered_grades,
    order_answer,
    rank_levels,
)
from roc_app.data.cells.meanings import (
    STAND_INS,
    Meaning,
    Meanings,
    is_number_key,
    is_settled,
    meanings_of,
    number_codes,
)
from roc_app.data.cells.numbers import Numbers, looks_like_number, read_numbers
from roc_app.data.cells.prose import count_possible_values
from roc_app.data.cells.scale import Scale
from roc_app.data.cells.uncalculated import ask_if_uncalculated
from roc_app.data.cells.units import settle_form, settle_unit
from roc_app.data.levels import BLANK, Levels, read_levels
from roc_app.data.limits import MAX_LEVELS
from roc_app.data.pieces import counted, distinct
from roc_app.data.table import Column, Table
from roc_app.data.words import (
    ROW,
    is_dash,
    is_error,
    is_missing,
    level_key,
    number_text,
    quoted,
    worded_limit,
)
from roc_app.errors import Answer, InputError, Question

MAX_WORDS = MAX_LEVELS // 20
# A column with up to this many rows is always read cell by cell.
FEW_ROWS = 1000
# So is one whose first few filled cells, within its first rows, are mostly numbers.
FIRST_ROWS, FIRST_CELLS = 100, 5
# A hash or a UUID may look like a number with a unit.
HASH_LENGTH = 32


class Gap(IntEnum):
    """Why a cell gives no value."""

    EMPTY = 0
    MISSING = 1
    ERROR = 2
    NOT_A_NUMBER = 3
    NO_PREDICTOR = 4
    OTHER_MODEL = 5


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    name: str
    # NaN in each gap.
    values: Floats
    scale: Scale
    # The reason for each NaN, in the order of the rows.
    gaps: NDArray[np.uint8]
    notices: tuple[str, ...] = ()
    # Whether it is said to be a predicted risk: "auto", "yes", "percent" or "no".
    risk: str = "auto"
    # What it was called before the user renamed it.
    former_names: tuple[str, ...] = ()
    # The cells that the user has placed below, or above, every measured value.
    placed: Meanings = field(default_factory=dict)
    # How many times the usual variance its AUC has, where the rows' scores depend on each other.
    variance_factor: float = 1
    is_cross_validated: bool = False


@dataclass(eq=False)
class _Explained:
    """A column once its missing words, codes and worded limits have been applied."""

    values: Floats
    gaps: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, dtype=np.uint8))
    labels: dict[float, str] = field(default_factory=dict)
    placed: Meanings = field(default_factory=dict)
    # The rows of each text that nothing explains, and of each dash, which may be missing or not.
    words: Counter[str] = field(default_factory=Counter)
    dashes: Counter[str] = field(default_factory=Counter)


def read_score(table: Table, column: Column, order: tuple[str, ...] = ()) -> ScoreColumn:
    """Raises a Question where a word or a likely code can be read in more than one way."""
    if column.is_derived and not order:
        return _derived(table, column)
    if order:
        return _ranked_words(table, column, read_levels(table, column, order), order)
    meanings = meanings_of(table, column)
    if words := _words_alone(column, meanings):
        ask_if_uncalculated(table, column)
        return _yes_no_words(table, column, words)
    values, scale, notices = _read_cells(table, column, meanings)
    cells = _explain_gaps(column, values, meanings)
    if Gap.ERROR in cells.gaps:
        ask_if_uncalculated(table, column)
    settled = is_settled(table, column)
    if cells.words and _holds_words(cells, settled):
        return _yes_no_words(table, column, cells.words)
    if not settled:
        _ask(table, column, cells, meanings, scale)
    if words := cells.words:
        notices.append(
            f"“{column.name}”: {(table.row_noun or ROW).counted(words.total())} taken as missing "
            "for text that is not a number ("
            f"{quoted((word for word, _ in words.most_common()), 3)})."
        )
    scale = replace(scale, labels={**scale.labels, **cells.labels})
    return ScoreColumn(
        column.name, cells.values, scale, cells.gaps, tuple(notices), placed=cells.placed
    )


def read_amounts(table: Table, column: Column, if_words: InputError) -> ScoreColumn:
    """For counts, weights and times, where no order of words would help."""
    try:
        amounts = read_score(table, column)
    except Question:
        raise
    except InputError as error:
        raise (if_words if error.choice in (None, "order") else error) from None
    if amounts.scale.words:
        raise if_words
    return amounts


def holds_categories(table: Table, name: str, refusal: InputError) -> bool:
    """Whether a column holds words, or codes with value labels.

    It raises `refusal` where the column is neither that nor numbers, and no answer would help.
    """
    try:
        column = table.column(name)
        return bool(column.labels or column.merged_levels) or read_score(table, column).scale.words
    except InputError as error:
        if isinstance(error, Question) or error.choice == "decimal":
            raise
        if error.choice != "order":
            raise refusal from None
        return True


def _words_alone(column: Column, meanings: Meanings) -> Counter[str] | None:
    """Where a long column is sure to hold words: all of them, or more than `MAX_WORDS`.

    It agrees with `_holds_words` whatever the rows' order, as it counts over the whole column
    the cells that may be values. None means that each cell must be read.
    """
    if column.texts is None or len(column) <= FEW_ROWS or _starts_with_numbers(column):
        return None
    most_values = count_possible_values(column.texts)
    if column.numbers is not None:
        most_values += int(np.count_nonzero(~np.isnan(column.numbers)))
    # Any word may have been placed among the values.
    if most_values and {Meaning.BELOW, Meaning.ABOVE} & set(meanings.values()):
        return None
    # With so many possible values, the words are unlikely to settle it.
    if 4 * most_values > len(column) - column.texts.null_count:
        return None
    cells = _Explained(np.empty(0))
    for text, rows in counted(column.texts):
        _explain_text(text.strip(), rows, meanings, cells)
        # Some of the cells that may be values were taken for words.
        if len(cells.words) > MAX_WORDS + 2 * most_values:
            return cells.words
    return None if most_values else cells.words


def _starts_with_numbers(column: Column) -> bool:
    cells = column.texts[:FIRST_ROWS].drop_null()[:FIRST_CELLS].to_pylist()
    numbers = sum(len(cell) < HASH_LENGTH and looks_like_number(cell) for cell in cells)
    return 2 * numbers > len(cells)


def _read_cells(
    table: Table, column: Column, meanings: Meanings
) -> tuple[Floats, Scale, list[str]]:
    """The numbers, how they are written, and notices of what was assumed."""
    stored = column.numbers
    scale = Scale(decimal=table.decimal_mark, given_unit=column.unit)
    if column.texts is None:
        assert stored is not None
        return stored, scale, []
    notation = table.notation
    if stored is not None and not np.isnan(stored).all() and not has_fractions(stored):
        notation = replace(notation, points_may_group=True)
    try:
        read = read_numbers(column.texts, notation)
    except InputError as error:
        raise InputError(f"“{column.name}”: {error}", choice=error.choice) from None
    if stored is not None:
        read = replace(read, values=np.where(np.isnan(stored), read.values, stored))
    codes = list(number_codes(meanings))
    named = _named_cells(meanings)
    if named and len(read.marked):
        read = _without_named_cells(column, read, named)
    if len(read.marked) or np.isnan(read.values).any():
        read, form = settle_form(column, read, codes, named)
        scale = replace(scale, form=form, unit="s" if form is Form.DURATION else "")
    if len(read.marked):
        if scale.form is None:
            scale = replace(scale, unit=settle_unit(column, read, codes))
        scale = replace(scale, labels=_rank_limits(read, scale))
    notices = [
        f"“{column.name}”: “{cell}” is read as {number_text(value)}, and so is each number "
        f"with {what}."
        for what, cell, value in read.assumed
    ]
    return read.values, scale, notices


def _named_cells(meanings: Meanings) -> set[str]:
    """Cells such as `>999` or `5 mg/dL`, which are no numbers once they have another meaning."""
    return {
        key
        for key, meaning in meanings.items()
        if meaning in STAND_INS and not is_number_key(key) and any(map(str.isdigit, key))
    }


def _without_named_cells(column: Column, read: Numbers, named: set[str]) -> Numbers:
    texts, text_of = distinct(column.texts.take(read.marked))
    is_named = np.array([level_key(text) in named for text in texts.to_pylist()])[text_of]
    read.values[read.marked[is_named]] = np.nan
    return read.only_marked(~is_named)


def _rank_limits(read: Numbers, scale: Scale) -> dict[float, str]:
    """Put `<x` one float step under x, and `>x` one over. Returns how to write those values."""
    values = read.values
    labels = {}
    for limit, side in (("<", -np.inf), (">", np.inf)):
        rows = read.marked[np.asarray(pc.equal(read.limits, limit))]
        for value in np.unique(values[rows][~np.isnan(values[rows])]).tolist():
            labels[math.nextafter(value, side)] = limit + scale.text(value)
        values[rows] = np.nextafter(values[rows], side)
    return labels


def _explain_gaps(column: Column, values: Floats, meanings: Meanings) -> _Explained:
    unread = np.flatnonzero(np.isnan(values))
    codes = number_codes(meanings)
    if not len(unread) and not codes:
        return _Explained(values)
    cells = _Explained(values.copy())
    reasons = np.full(len(values), Gap.EMPTY, dtype=np.uint8)
    if column.texts is not None and len(unread):
        texts, text_of = distinct(column.texts.take(unread).fill_null(""))
        explained = [
            _explain_text(text.strip(), rows, meanings, cells)
            for text, rows in zip(texts.to_pylist(), np.bincount(text_of).tolist(), strict=True)
        ]
        reasons[unread] = np.array([gap for gap, _ in explained], dtype=np.uint8)[text_of]
        cells.values[unread] = np.array([value for _, value in explained])[text_of]
    for meaning in dict.fromkeys(codes.values()):
        stand_in = STAND_INS[meaning]
        is_code = np.isin(values, [code for code in codes if codes[code] is meaning])
        cells.values[is_code] = stand_in
        reasons[is_code] = Gap.MISSING
        if meaning is not Meaning.MISSING:
            for text in map(number_text, np.unique(values[is_code])):
                cells.placed[text] = meaning
                cells.labels.setdefault(stand_in, f"{meaning.value} range ({text})")
    cells.gaps = reasons[np.isnan(cells.values)]
    return cells


def _explain_text(text: str, rows: int, meanings: Meanings, cells: _Explained) -> tuple[Gap, float]:
    """Why the text gives no value, or the value that it stands for. Notes it in `cells`."""
    if not text:
        return Gap.EMPTY, np.nan
    if is_error(text):
        return Gap.ERROR, np.nan
    meaning = meanings.get(level_key(text)) if meanings else None
    if meaning is Meaning.MISSING:
        return Gap.MISSING, np.nan
    if meaning in STAND_INS:
        cells.placed[text] = meaning
        cells.labels.setdefault(STAND_INS[meaning], text)
        return Gap.NOT_A_NUMBER, STAND_INS[meaning]
    if is_missing(text):
        if is_dash(text):
            cells.dashes[text] += rows
        return Gap.MISSING, np.nan
    if limit := worded_limit(text):
        cells.labels.setdefault(limit, text)
        return Gap.NOT_A_NUMBER, limit
    cells.words[text] += rows
    return Gap.NOT_A_NUMBER, np.nan


def _holds_words(cells: _Explained, settled: bool) -> bool:
    """Whether it is a column of words, and not one of numbers with words among them."""
    measured = cells.values[np.isfinite(cells.values)]
    if cells.placed and not len(measured):
        return True
    if cells.words.total() <= len(cells.values) - len(cells.gaps):
        return False
    # Most results may be "Undetermined". The numbers then still vary more than the words.
    return settled or len(np.unique(measured)) <= len(cells.words)


def _ask(table: Table, column: Column, cells: _Explained, meanings: Meanings, scale: Scale) -> None:
    values = cells.values

    def as_grades() -> list[Answer]:
        order = numbered_grades(table, column)
        return [order_answer(f"Grades: {', '.join(order)}", column, order)] if order else []

    def holds(code: str) -> bool:
        return is_number_key(code) and bool((values == float(code)).any())

    doubts.ask_about_labels(column, meanings, holds)
    if scale.form is None:
        doubts.ask_about_codes(column, values, meanings)
    # Words come last, because one of their answers ends all questions about the column.
    words = cells.words + cells.dashes
    # A lab that writes <0.01 has that way to report a result past its range.
    is_stray = words.total() == 1 and bool(scale.labels)
    if words and not is_stray and len(cells.gaps) < len(values):
        doubts.ask_about_words(column, words, values, as_grades)


def _derived(table: Table, column: Column) -> ScoreColumn:
    assert column.numbers is not None
    scale = Scale(decimal=table.decimal_mark, given_unit=column.unit)
    if column.labels:
        levels = read_levels(table, column)
        found = {code: levels.find(label) for code, label in column.labels.items()}
        names = {float(c): level.name if level else column.labels[c] for c, level in found.items()}
        scale = Scale(names, words=True)
    gaps = np.full(np.count_nonzero(np.isnan(column.numbers)), Gap.EMPTY, dtype=np.uint8)
    return ScoreColumn(column.name, column.numbers, scale, gaps)


def _yes_no_words(table: Table, column: Column, words: Counter[str]) -> ScoreColumn:
    if len(words) > MAX_WORDS:
        examples = quoted((word for word, _ in words.most_common(6)), 5)
        raise InputError(
            f"“{column.name}” holds text, not numbers ({examples}). Choose another column as "
            "the score."
        )
    levels = read_levels(table, column)
    if pair := levels.yes_no():
        return _ranked_words(table, column, levels, (pair[0].name, pair[1].name))
    if not is_settled(table, column):
        ask_about_fractions(table, column, levels)
    commonest = sorted(levels.named, key=lambda level: -level.rows)
    examples = quoted((level.name for level in commonest), 5)
    raise InputError(
        f"“{column.name}” holds words, not numbers ({examples}). Put them in order, or choose "
        "another column as the score.",
        choice="order",
        column=column.name,
    )


def _ranked_words(
    table: Table, column: Column, levels: Levels, order: tuple[str, ...]
) -> ScoreColumn:
    ranks, words = rank_levels(table, column, levels, order)
    values = levels.by_row(ranks, np.nan)
    blank = {level: np.uint8(Gap.EMPTY) for level in levels.levels if level.name == BLANK}
    gaps = levels.by_row(blank, np.uint8(Gap.MISSING))[np.isnan(values)]
    return ScoreColumn(column.name, values, Scale(words, words=True), gaps)
