"""Rows under the header that are no observations: repeated headers, summaries and notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.data.numbers import looks_like_number
from roc_app.data.table import Column, SetAside, Table
from roc_app.data.words import count_of, fold, is_missing
from roc_app.errors import InputError

FOOT_ROWS, FOOT_COLUMNS = 25, 200
# The most rows in a block of summaries.
SUMMARY_ROWS = 6
# In a longer table, columns are not added up to recognize a total.
SUMMED_ROWS = 20_000
_SUMMARY = re.compile(
    r"(grand |sub ?)?(totals?|totale|totaal|sum|summe|gesamt|suma|somme|итого|合计|合計"
    r"|mean|average|avg|mittelwert|moyenne|media|median|sd|sem?|std|stdev|std\.? dev\w*\.?"
    r"|min|max|minimum|maximum|count|n)( ?[(:=].*)?"
)

# The filled cells of a row, each with its column.
Cells = Sequence[tuple[Column, str]]


def only_observations(table: Table) -> Table:
    table = _set_aside(table, _repeated_headers(table))
    start = max(len(table) - FOOT_ROWS, 1)
    columns = table.columns[:FOOT_COLUMNS]
    foot = zip(*(column.slice(start, len(table)).cells() for column in columns), strict=True)
    rows: dict[int, Cells] = {
        row: [(column, cell) for column, cell in zip(columns, cells, strict=True) if cell]
        for row, cells in enumerate(foot, start)
    }
    reasons = {}
    while rows and _is_note(rows[last := max(rows)], last):
        del rows[last]
        reasons[last] = "a note"
    first = next((row for row in rows if _starts_summaries(table, rows, row)), len(table))
    reasons |= {row: "a summary row" for row in rows if row >= first}
    table = _set_aside(table, reasons)
    return replace(table, notices=table.notices + _possible_summaries(table))


def _set_aside(table: Table, reasons: dict[int, str]) -> Table:
    if not reasons:
        return table
    aside = [
        SetAside(
            int(table.row_numbers[row]),
            next(filter(None, (c.cell(row) for c in table.columns)), ""),
            reason,
        )
        for row, reason in sorted(reasons.items())
    ]
    kept = table.take(np.delete(np.arange(len(table)), list(reasons)))
    return replace(kept, set_aside=(*table.set_aside, *aside))


def _rows_holding(column: Column, text: str) -> Ints:
    if column.texts is None:
        return np.empty(0, dtype=np.int64)
    found = pc.equal(column.texts, text)
    return (
        np.flatnonzero(np.asarray(found.fill_null(False)))
        if pc.any(found).as_py()
        else np.empty(0, dtype=np.int64)
    )


def _repeated_headers(table: Table) -> dict[int, str]:
    """Files that were joined end to end repeat their header."""
    named = [c for c in table.columns[:FOOT_COLUMNS] if not c.name.startswith("Column ")]
    if len(named) < 2:
        return {}
    names = [column.name for column in named]
    reasons = {}
    candidates = _rows_holding(named[0], names[0])
    if len(candidates):
        second = named[1].take(candidates)
        candidates = candidates[
            np.concatenate([_rows_holding(second, name) for name in names[1:20]])
        ]
    for row in candidates.tolist():
        cells = [column.cell(row) for column in named]
        if cells != names and sorted(cells) == sorted(names):
            raise InputError(
                f"Row {table.row_numbers[row]} repeats the header with its columns in another "
                "order. Give every part of the file the same order."
            )
        if cells[:2] == names[:2]:
            reasons[row] = "repeats the header"
    return reasons


def _is_new(column: Column, word: str, row: int) -> bool:
    """Whether no row above has the word. If one has, even a word such as "Total" is a level."""
    return not len(_rows_holding(column.slice(0, row), word))


def _is_note(cells: Cells, row: int) -> bool:
    if not cells or any(looks_like_number(cell) for _, cell in cells):
        return False
    column, first = cells[0]
    is_prose = len(cells) == 1 or first.startswith(("#", "*")) or ": " in first
    return is_prose and not is_missing(first) and _is_new(column, first, row)


def _follows_gap(table: Table, row: int) -> bool:
    return bool(table.row_numbers[row] - table.row_numbers[row - 1] > 1)


def _starts_summaries(table: Table, rows: dict[int, Cells], row: int) -> bool:
    """Whether this row, and so each under it, is a total, a mean or the like."""
    cells = rows[row]
    apart = _follows_gap(table, row)
    rest = [rows[later] for later in rows if later >= row]
    is_labelled = any(_SUMMARY.fullmatch(fold(cell)) for _, cell in cells)
    if not (is_labelled or apart or len(rest) == 1):
        return False
    numbers = [(column, cell) for column, cell in cells if looks_like_number(cell)]
    adds_up = _equal_to(numbers, row, mean=False)
    averages = _equal_to(numbers, row, mean=True)
    for column, label in ((c, cell) for c, cell in cells if _SUMMARY.fullmatch(fold(cell))):
        # The label could be a patient's initials, or belong to a block beside the data.
        is_first = column is table.columns[0]
        fits = (is_first and _labels_stand_out(column, row, rest)) or adds_up or averages
        # In the last row alone, N is more likely to mean "no" than a count.
        may_mean_no = fold(label) == "n" and len(rest) == 1
        if (fits or apart) and not may_mean_no and _is_new(column, label, row):
            return True
    if len(numbers) < len(cells):
        return False
    is_block_of_summaries = apart and len(rest) <= SUMMARY_ROWS and (adds_up or averages)
    is_last_row_of_totals = len(rest) == 1 and len(cells) > 1 and adds_up
    return is_block_of_summaries or is_last_row_of_totals


def _labels_stand_out(column: Column, row: int, rest: list[Cells]) -> bool:
    above = list(filter(None, column.slice(max(row - 5, 0), row).cells()))
    labels = [cell for cells in rest for other, cell in cells if other is column]
    among_numbers = all(map(looks_like_number, above)) and not any(map(looks_like_number, labels))
    all_known = len(labels) == len(rest) and all(_SUMMARY.fullmatch(fold(text)) for text in labels)
    return not above or among_numbers or all_known


def _equal_to(cells: Cells, row: int, *, mean: bool) -> bool:
    """Whether each cell is the mean, or the sum, of the column above it."""
    if not cells or not 4 <= row <= SUMMED_ROWS:
        return False
    for column, cell in cells[:5]:
        try:
            stated = float(cell.replace(",", "."))
            above = [float(text.replace(",", ".")) for text in column.slice(0, row).cells() if text]
        except ValueError:
            return False
        exact = sum(above) / (max(len(above), 1) if mean else 1)
        places = len(cell.replace(",", ".").partition(".")[2])
        # With fewer than two decimals, a rounded value would match by chance too often.
        rounding = 0.5 / 10**places if places > 1 else 0
        if not stated or abs(exact - stated) > max(1e-9 * abs(stated), rounding):
            return False
    return True


def _possible_summaries(table: Table) -> tuple[str, ...]:
    """A notice where the only blank row lies just above the last rows, as it would above totals."""
    numbers = table.row_numbers
    if (
        len(table) < 3 * SUMMARY_ROWS
        or numbers[-SUMMARY_ROWS - 1] - numbers[0] != len(table) - SUMMARY_ROWS - 1
    ):
        return ()
    for row in range(len(table) - SUMMARY_ROWS, len(table)):
        if _follows_gap(table, row):
            rest = count_of(len(table) - row, "row")
            return (
                f"Under a blank row, from row {numbers[row]} on, {rest} count as data. Check that "
                "they are no summaries.",
            )
    return ()
