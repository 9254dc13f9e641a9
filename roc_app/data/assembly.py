"""From a grid of cells to a table: names, and only the rows that are observations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roc_app.data.layout import Layout, Rows
from roc_app.data.options import NO_HEADER, ReadOptions
from roc_app.data.other_rows import only_observations
from roc_app.data.table import Column, SetAside, Table


def assemble(head: Rows, layout: Layout, body: Sequence[Column], found: ReadOptions) -> Table:
    """`body` holds the rows from `layout.first_data` on."""
    header = [] if layout.header is None else head[layout.header]
    extras = [head[index] for index in layout.extra_headers]
    columns: list[Column] = []
    for index, column in enumerate(body):
        texts = [" ".join(row[index].split()) for row in (header, *extras) if index < len(row)]
        names = [text for text in texts if text]
        if names or not column.is_blank:
            name = names[0] if names else f"Column {len(columns) + 1}"
            columns.append(replace(column, name=name, aliases=tuple(names[1:])))
    rows = len(body[0]) if body else 0
    notices = []
    if layout.header is None and found.header_row is None:
        notices.append("No header row was found, so the first row is used as data.")
    table = Table(
        columns=tuple(columns),
        row_numbers=np.arange(layout.first_data + 1, layout.first_data + 1 + rows, dtype=np.int32),
        found=replace(found, header_row=NO_HEADER if layout.header is None else layout.header + 1),
        set_aside=tuple(
            SetAside(i + 1, next(filter(None, head[i])), "a further header row")
            for i in layout.doubtful
        ),
        description=(_describe(head, layout),),
        notices=tuple(notices),
    )
    return only_observations(without_blank_rows(table))


def _describe(head: Rows, layout: Layout) -> str:
    text = "No header row" if layout.header is None else f"Header in row {layout.header + 1}"
    skipped = [str(i + 1) for i in range(layout.first_data) if i != layout.header and any(head[i])]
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
