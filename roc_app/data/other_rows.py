"""Rows under the header that are no observations: repeated headers, summaries and notes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.data.cell_range import CellRange
from roc_app.data.further_tables import further_headers, which_table
from roc_app.data.layout import Rows
from roc_app.data.meanings import is_settled
from roc_app.data.numbers import looks_like_number
from roc_app.data.options import KEEP, SKIP, ReadOptions
from roc_app.data.summaries import MOST_ROWS, find_summaries
from roc_app.data.table import Column, SetAside, Table
from roc_app.data.words import count_of, fold, is_missing
from roc_app.errors import Answer, InputError, Question

FOOT_ROWS, FOOT_COLUMNS = 25, 200
# The most rows under a last blank one that are pointed out.
APART_ROWS = 6
SUMMARY = "a summary row"
_SUMMARY = re.compile(
    r"(grand |sub ?)?(totals?|totale|totaal|sum|summe|gesamt|suma|somme|итого|合计|合計"
    r"|mean|average|avg|mittelwert|moyenne|media|median|sd|sem?|std|stdev|std\.? dev\w*\.?"
    r"|min|max|minimum|maximum|count|n)( ?[(:=].*)?"
)

# The filled cells of a row, each with its column.
Cells = Sequence[tuple[Column, str]]


def only_observations(
    table: Table, above_header: Rows, extent: CellRange, options: ReadOptions
) -> Table:
    """`extent` is the part of the sheet that the table was read from."""
    if options.samples_in_columns:
        return table
    repeats = _repeated_headers(table)
    others = further_headers(table, above_header, repeats)
    if others and not (options.pool_tables or options.asks_nothing):
        raise which_table(table, above_header, others, extent, options)
    reasons = dict.fromkeys(repeats, "repeats the header")
    if options.pool_tables:
        for other in others:
            reasons |= dict.fromkeys(other.rows, "the heading of a further table")
    table = _set_aside(table, reasons)
    foot = _foot(table)
    notes = list(takewhile(lambda row: _is_note(foot[row], row), reversed(foot)))
    if notes:
        table = _set_aside(table, dict.fromkeys(notes, "a note"))
        foot = _foot(table)
    table = _set_aside(table, _summaries(table, foot, options))
    return replace(table, notices=table.notices + _possible_summaries(table))


def _foot(table: Table) -> dict[int, Cells]:
    start = max(len(table) - FOOT_ROWS, 1)
    columns = table.columns[:FOOT_COLUMNS]
    rows = zip(*(column.slice(start, len(table)).cells() for column in columns), strict=True)
    return {
        row: [(column, cell) for column, cell in zip(columns, cells, strict=True) if cell]
        for row, cells in enumerate(rows, start)
    }


def _summaries(table: Table, foot: dict[int, Cells], options: ReadOptions) -> dict[int, str]:
    """Each row's reason. A label at the foot is enough, as a typed mean may be out of date."""
    first = next((row for row in foot if _is_labelled_summary(table, foot, row)), len(table))
    reasons = dict.fromkeys(range(first, len(table)), SUMMARY)
    doubtful = dict.fromkeys(_labelled_among_rows(table), "is labelled like a summary")
    return _with_summary_values(table, reasons, doubtful, options)


def summaries_in_column(table: Table, column: Column) -> list[int]:
    """For a column that is a group by itself, whose mean may stand beside another's observations.

    The positions count its filled cells alone.
    """
    if len(table) > MOST_ROWS or is_settled(table, column):
        return []
    alone = replace(table, columns=(column,)).take(np.flatnonzero(~column.empty()))
    try:
        return list(_with_summary_values(alone, {}, {}, table.options))
    except Question as question:
        raise Question(f"“{column.name}”: {question}", question.answers) from None


def _with_summary_values(
    table: Table, reasons: dict[int, str], doubtful: dict[int, str], options: ReadOptions
) -> dict[int, str]:
    """Adds the rows whose values tell, and settles those in doubt."""
    for summary in find_summaries(table):
        for row, statistic in summary.statistics.items():
            if summary.is_plain or row in reasons:
                reasons[row] = f"{SUMMARY} ({statistic})" if statistic else SUMMARY
            else:
                doubtful[row] = f"equals the {statistic or 'summary'} of the rows above it"
    rows = sorted(doubtful.keys() - reasons.keys())
    if options.summary_rows == SKIP:
        return reasons | dict.fromkeys(rows, SUMMARY)
    if rows and options.summary_rows is None and not options.asks_nothing:
        more = f", and {count_of(len(rows) - 1, 'more row')} may be such" if rows[1:] else ""
        raise Question(
            f"Row {table.row_numbers[rows[0]]} {doubtful[rows[0]]}{more}. Is it a summary, such as "
            "a mean, or an observation?",
            [
                Answer.of("A summary: leave it out", summary_rows=SKIP),
                Answer.of("An observation", summary_rows=KEEP),
            ],
            choice="summary_rows",
        )
    return reasons


def _labelled_among_rows(table: Table) -> list[int]:
    """Those with a label such as Mean in a first column that otherwise has ids or nothing."""
    if not table.columns or table.columns[0].texts is None or len(table) > MOST_ROWS:
        return []
    first = table.columns[0]
    texts = first.texts
    is_word = pc.match_substring_regex(texts, r"^\pL").fill_null(False)
    rows = np.flatnonzero(np.asarray(is_word))
    if 2 * len(rows) > len(table):
        return []
    labels = zip(rows.tolist(), texts.take(rows).to_pylist(), strict=True)
    labelled = [row for row, label in labels if len(label) > 1 and _SUMMARY.fullmatch(fold(label))]
    # Among measurements, a word such as "max" is a result.
    if labelled and any(looks_like_number(cell) and not cell.isdecimal() for cell in first.cells()):
        return []
    return labelled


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
    cells = table.take(np.array(sorted(reasons)))
    places = {row: (cells, position) for position, row in enumerate(aside)}
    kept = table.take(np.delete(np.arange(len(table)), list(reasons)))
    return replace(
        kept,
        set_aside=tuple(sorted((*table.set_aside, *aside), key=lambda row: row.number)),
        cells_aside={**table.cells_aside, **places},
    )


def _rows_holding(column: Column, text: str) -> Ints:
    if column.texts is None:
        return np.empty(0, dtype=np.int64)
    found = pc.equal(column.texts, text)
    return (
        np.flatnonzero(np.asarray(found.fill_null(False)))
        if pc.any(found).as_py()
        else np.empty(0, dtype=np.int64)
    )


def _repeated_headers(table: Table) -> list[int]:
    """Files that were joined end to end repeat their header."""
    named = [c for c in table.columns[:FOOT_COLUMNS] if not c.name.startswith("Column ")]
    if len(named) < 2:
        return []
    names = [column.name for column in named]
    # An observation may well equal a header of numbers.
    if all(map(looks_like_number, names[:2])):
        return []
    repeats = []
    # Of a tall header, any row may be the one that comes again.
    first, second = ((column.name, *column.aliases) for column in named[:2])
    candidates = np.concatenate([_rows_holding(named[0], heading) for heading in first])
    if len(candidates):
        beside = named[1].take(candidates)
        candidates = candidates[
            np.concatenate([_rows_holding(beside, name) for name in (*second, *names[2:20])])
        ]
    for row in np.unique(candidates).tolist():
        cells = [column.cell(row) for column in named]
        if cells != names and sorted(cells) == sorted(names):
            raise InputError(
                f"Row {table.row_numbers[row]} repeats the header with its columns in another "
                "order. Give every part of the file the same order."
            )
        if cells[1] in second:
            repeats.append(row)
    return repeats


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


def _is_labelled_summary(table: Table, rows: dict[int, Cells], row: int) -> bool:
    """Whether this row, and so each under it, is called a total, a mean or the like."""
    rest = [rows[later] for later in rows if later >= row]
    for column, label in ((c, cell) for c, cell in rows[row] if _SUMMARY.fullmatch(fold(cell))):
        # The label could be a patient's initials, or belong to a block beside the data.
        fits = column is table.columns[0] and _labels_stand_out(column, row, rest)
        # In the last row alone, N is more likely to mean "no" than a count.
        may_mean_no = fold(label) == "n" and len(rest) == 1
        if (fits or _follows_gap(table, row)) and not may_mean_no and _is_new(column, label, row):
            return True
    return False


def _labels_stand_out(column: Column, row: int, rest: list[Cells]) -> bool:
    above = list(filter(None, column.slice(max(row - 5, 0), row).cells()))
    labels = [cell for cells in rest for other, cell in cells if other is column]
    among_numbers = all(map(looks_like_number, above)) and not any(map(looks_like_number, labels))
    all_known = len(labels) == len(rest) and all(_SUMMARY.fullmatch(fold(text)) for text in labels)
    return not above or among_numbers or all_known


def _possible_summaries(table: Table) -> tuple[str, ...]:
    """A notice where the only blank row lies just above the last rows, as it would above totals."""
    numbers = table.row_numbers
    if (
        len(table) < 3 * APART_ROWS
        or numbers[-APART_ROWS - 1] - numbers[0] != len(table) - APART_ROWS - 1
    ):
        return ()
    for row in range(len(table) - APART_ROWS, len(table)):
        if _follows_gap(table, row):
            rest = count_of(len(table) - row, "row")
            return (
                f"Under a blank row, from row {numbers[row]} on, {rest} count as data. Check that "
                "they are no summaries.",
            )
    return ()
