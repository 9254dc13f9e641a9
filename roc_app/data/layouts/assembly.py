"""From a grid of cells to a table: names, and the rows under them that are not blank."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.headers import name_columns
from roc_app.data.layouts.layout import Layout, Rows
from roc_app.data.options import NO_HEADER, ReadOptions
from roc_app.data.table import Column, SetAside, Table


def assemble(
    head: Rows,
    layout: Layout,
    body: Sequence[Column],
    found: ReadOptions,
    merged: Sequence[CellRange] = (),
) -> Table:
    """`body` holds the rows from `layout.first_data` on. `merged` counts from the head's corner."""
    columns, name_rows = name_columns(head, layout, body, merged)
    first_number = layout.row_number(layout.first_data)
    rows = len(body[0]) if body else 0
    notices = []
    if layout.header is None and found.header_row is None and not found.samples_in_columns:
        notices.append("No header row was found, so the first row is used as data.")
    header_row = NO_HEADER if layout.header is None else layout.row_number(layout.header)
    description = [_describe(head, layout, name_rows)]
    if found.cell_range is not None:
        description.insert(0, f"Only the cells {CellRange.parse(found.cell_range)}")
    table = Table(
        columns=columns,
        row_numbers=np.arange(first_number, first_number + rows, dtype=np.int32),
        found=replace(found, header_row=header_row),
        set_aside=tuple(
            SetAside(layout.row_number(i), next(filter(None, head[i])), "a further header row")
            for i in layout.doubtful
            if i not in name_rows
        ),
        description=tuple(description),
        notices=tuple(notices),
    )
    return without_blank_rows(table)


def _describe(head: Rows, layout: Layout, name_rows: Sequence[int]) -> str:
    numbers = [str(layout.row_number(index)) for index in name_rows]
    if not numbers:
        text = "No header row"
    else:
        text = f"Header in {'row' if len(numbers) == 1 else 'rows'} {' and '.join(numbers)}"
    skipped = [
        str(layout.row_number(index))
        for index in range(layout.first_data)
        if index not in name_rows and any(head[index])
    ]
    if len(skipped) > 4:
        return f"{text}; {len(skipped)} rows of titles, notes or units are skipped"
    if skipped:
        return f"{text}; skipped as titles, notes or units: row {', '.join(skipped)}"
    return text


def with_distinct_names(table: Table) -> Table:
    counts = Counter(table.names)
    if len(counts) == len(table.columns):
        return table
    columns = (
        replace(c, name=f"{c.name} (column {position})", aliases=(c.name, *c.aliases))
        if counts[c.name] > 1
        else c
        for position, c in enumerate(table.columns, 1)
    )
    return replace(table, columns=tuple(columns))


def without_blank_rows(table: Table) -> Table:
    # One column without gaps rules out a blank row, and Arrow knows its gaps without a search.
    if any(column.numbers is None and not column.texts.null_count for column in table.columns[:9]):
        return table
    blank = np.ones(len(table), dtype=bool)
    for column in table.columns:
        blank &= column.empty()
        if not blank.any():
            return table
    return table.take(np.flatnonzero(~blank))
