"""Rows that are called a mean, a total or the like, whatever their values."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.layouts.row_roles import HEAD_COLUMNS
from roc_app.data.layouts.summaries import MOST_ROWS, rows_with_level
from roc_app.data.table import Column, Table
from roc_app.data.words import fold

# A label among the rows stands in the column of ids, which is one of the first.
LABEL_COLUMNS = 3
# The rows above the foot that show which levels there are.
LEVEL_ROWS = 100
_CLEAR_WORDS = (
    r"totals?|totale|totaal|sum|summe|gesamt|suma|somme|итого|合计|合計|mean|average|avg|mittelwert"
    r"|moyenne|media|median|std|stdev|std\.? dev\w*\.?|minimum|maximum|count"
)
# Labels that may as well be a patient's name or initials.
_ALSO_NAMES = ("n", "sd", "se", "sem", "min", "max")
_SUMMARY = re.compile(
    rf"(grand |sub ?)?({_CLEAR_WORDS}|{'|'.join(_ALSO_NAMES)})( ?([(:=±]|\+/?-).*)?"
)

# The filled cells of a row, each with its column.
Cells = Sequence[tuple[Column, str]]


def has_label(table: Table, row: int) -> bool:
    cells = (fold(column.cell(row)) for column in table.columns[:HEAD_COLUMNS])
    # N may be the outcome.
    return any(cell != "n" and _SUMMARY.fullmatch(cell) for cell in cells)


def labelled_among_rows(table: Table) -> list[int]:
    """Those with a label such as Mean among the ids, and those such as SD that adjoin them."""
    if len(table) > MOST_ROWS:
        return []
    rows: set[int] = set()
    for column in table.columns[:LABEL_COLUMNS]:
        rows.update(_counts_among_noes(table, column))
        labelled = _clearly_labelled(table, column)
        if labelled and _may_hold_labels(column, is_first=column is table.columns[0]):
            for row in labelled:
                rows.add(row)
                rows.update(_run_of_labels(column, range(row + 1, len(table))))
                rows.update(_run_of_labels(column, range(row - 1, -1, -1)))
    return sorted(rows)


def _counts_among_noes(table: Table, column: Column) -> list[int]:
    """Rows labelled n in a column of Y and N, beside the size of a class or of both."""
    labelled = rows_holding(column, "n")
    if not 0 < len(labelled) <= 3:
        return []
    yeses, noes = (len(rows_holding(column, level)) for level in "YN")
    if min(yeses, noes) <= len(labelled):
        return []
    sizes = {str(yeses), str(noes), str(yeses + noes)}
    return [
        row
        for row in labelled.tolist()
        if any(other.cell(row) in sizes for other in table.columns[:HEAD_COLUMNS])
    ]


def _clearly_labelled(table: Table, column: Column) -> list[int]:
    """A label may name its row's group too, as "Mean controls" does."""
    if column.texts is None:
        return []
    has_word = pc.match_substring_regex(column.texts, _CLEAR_WORDS, ignore_case=True)
    rows = np.flatnonzero(np.asarray(has_word.fill_null(False)))
    if not len(rows) or 2 * len(rows) > len(table):
        return []
    others = [c.take(rows).cells() for c in table.columns[:LABEL_COLUMNS] if c is not column]
    labelled = []
    for row, cell, *groups in zip(rows.tolist(), column.take(rows).cells(), *others, strict=True):
        label = fold(cell)
        readings = [label]
        for group in map(fold, groups):
            readings += [label.removesuffix(f" {group}"), label.removeprefix(f"{group} ")]
        if any(text not in _ALSO_NAMES and _SUMMARY.fullmatch(text) for text in readings):
            labelled.append(row)
    return labelled


def _may_hold_labels(column: Column, *, is_first: bool) -> bool:
    """Among measurements a word is a result, and among repeated words it is a level."""
    others = [cell for cell in column.cells() if cell and not _SUMMARY.fullmatch(fold(cell))]
    if any(looks_like_number(cell) and not cell.isdecimal() for cell in others):
        return False
    are_ids = 2 * len(set(others)) > max(len(others), len(column) / 2)
    # Ids may start again in each group.
    return are_ids or (is_first and all(any(map(str.isdigit, cell)) for cell in others))


def _run_of_labels(column: Column, rows: range) -> list[int]:
    return list(takewhile(lambda row: _SUMMARY.fullmatch(fold(column.cell(row))), rows))


def rows_holding(column: Column, text: str) -> Ints:
    if column.texts is None:
        return np.empty(0, dtype=np.int64)
    found = pc.equal(column.texts, text)
    return (
        np.flatnonzero(np.asarray(found.fill_null(False)))
        if pc.any(found).as_py()
        else np.empty(0, dtype=np.int64)
    )


def is_new(column: Column, word: str, row: int) -> bool:
    """Whether no row above has the word. If one has, even a word such as "Total" is a level."""
    return not len(rows_holding(column.slice(0, row), word))


def follows_gap(table: Table, row: int) -> bool:
    return bool(table.row_numbers[row] - table.row_numbers[row - 1] > 1)


def is_labelled_summary(table: Table, rows: dict[int, Cells], row: int) -> bool:
    """Whether this row, and so each under it, is called a total, a mean or the like."""
    rest = [rows[later] for later in rows if later >= row]
    for column, label in ((c, cell) for c, cell in rows[row] if _SUMMARY.fullmatch(fold(cell))):
        # The label could be a patient's initials, or belong to a block beside the data.
        fits = column is table.columns[0] and _labels_stand_out(column, row, rest)
        stands_out = fits or follows_gap(table, row)
        if stands_out and not _is_last_level(column, row, rest) and is_new(column, label, row):
            return not _observations_follow(table, row)
    return False


def _observations_follow(table: Table, row: int) -> bool:
    """As they do under the first group's mean in a short table."""
    start = max(row - LEVEL_ROWS, 0)
    columns = (column.slice(start, len(table)) for column in table.columns[:HEAD_COLUMNS])
    has_level = np.any([rows_with_level(column) for column in columns], axis=0)
    with_level = (start + np.flatnonzero(has_level)).tolist()
    return sum(later >= row and not has_label(table, later) for later in with_level) > 1


def _is_last_level(column: Column, row: int, rest: list[Cells]) -> bool:
    """Rows that are sorted by their outcome may end with a run of N for "no", or of "Total"."""
    label = column.cell(row)
    if len(rest) == 1:
        return fold(label) == "n"
    is_run = (column, label) in rest[1]
    above = set(filter(None, column.slice(max(row - 5, 0), row).cells()))
    follows_a_level = len(above) == 1 and not looks_like_number(above.pop())
    if fold(label) == "n":
        return is_run or follows_a_level
    return is_run and follows_a_level


def _labels_stand_out(column: Column, row: int, rest: list[Cells]) -> bool:
    above = list(filter(None, column.slice(max(row - 5, 0), row).cells()))
    labels = [cell for cells in rest for other, cell in cells if other is column]
    among_numbers = all(map(looks_like_number, above)) and not any(map(looks_like_number, labels))
    all_known = len(labels) == len(rest) and all(_SUMMARY.fullmatch(fold(text)) for text in labels)
    are_names = all(text.isalpha() for text in above) and all(
        fold(text) in _ALSO_NAMES for text in labels
    )
    return not above or among_numbers or (all_known and not are_names)
