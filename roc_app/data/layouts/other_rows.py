"""Rows under the header that are no observations: repeated headers, summaries and notes."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from roc_app.data.cells.meanings import is_settled
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.further_tables import further_headers, which_table
from roc_app.data.layouts.layout import Rows
from roc_app.data.layouts.summaries import MOST_ROWS, find_summaries
from roc_app.data.layouts.summary_labels import (
    Cells,
    follows_gap,
    has_label,
    is_labelled_summary,
    is_new,
    labelled_among_rows,
    rows_holding,
)
from roc_app.data.options import KEEP, SKIP, ReadOptions
from roc_app.data.table import Column, SetAside, Table
from roc_app.data.words import count_of, is_missing
from roc_app.errors import Answer, InputError, Question

FOOT_ROWS, FOOT_COLUMNS = 25, 200
# The most rows under a last blank one that are pointed out.
APART_ROWS = 6
SUMMARY = "a summary row"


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
    lower_parts = [part for row in repeats for part in _rest_of_header(table, row)]
    reasons = dict.fromkeys([*repeats, *lower_parts], "repeats the header")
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
    first = next((row for row in foot if is_labelled_summary(table, foot, row)), len(table))
    reasons = dict.fromkeys(range(first, len(table)), SUMMARY)
    doubtful = dict.fromkeys(labelled_among_rows(table), "is labelled like a summary")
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
            is_marked = row not in summary.may_be_observations or has_label(table, row)
            if (summary.is_plain and is_marked) or row in reasons:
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
    candidates = np.concatenate([rows_holding(named[0], heading) for heading in first])
    if len(candidates):
        beside = named[1].take(candidates)
        candidates = candidates[
            np.concatenate([rows_holding(beside, name) for name in (*second, *names[2:20])])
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


def _rest_of_header(table: Table, repeat: int) -> list[int]:
    """The rows of parts or units that come again with the names."""
    columns = table.columns[:FOOT_COLUMNS]
    if not any(column.aliases for column in columns):
        return []

    def is_heading(row: int) -> bool:
        return all(column.cell(row) in ("", *column.aliases) for column in columns)

    return list(takewhile(is_heading, range(repeat + 1, len(table))))


def _is_note(cells: Cells, row: int) -> bool:
    if not cells or any(looks_like_number(cell) for _, cell in cells):
        return False
    _, first = cells[0]
    is_prose = len(cells) == 1 or first.startswith(("#", "*")) or ": " in first
    # An observation whose id is "#17" has an outcome that others have too.
    return is_prose and not is_missing(first) and all(is_new(*cell, row) for cell in cells)


def _possible_summaries(table: Table) -> tuple[str, ...]:
    """A notice where the only blank row lies just above the last rows, as it would above totals."""
    numbers = table.row_numbers
    if (
        len(table) < 3 * APART_ROWS
        or numbers[-APART_ROWS - 1] - numbers[0] != len(table) - APART_ROWS - 1
    ):
        return ()
    for row in range(len(table) - APART_ROWS, len(table)):
        if follows_gap(table, row):
            rest = count_of(len(table) - row, "row")
            return (
                f"Under a blank row, from row {numbers[row]} on, {rest} count as data. Check that "
                "they are no summaries.",
            )
    return ()
