"""The columns' names, from a header of one row or several.

    ID  Sepsis  CRP           PCT              titles, each over one column or more
                Day 1  Day 3  Day 1  Day 3     their parts

These are ID, Sepsis, CRP Day 1, CRP Day 3 and so on. A column also answers to each of its headings
alone, unless another column does too.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.layout import Layout, Rows
from roc_app.data.table import Column


def name_columns(
    head: Rows, layout: Layout, body: Sequence[Column], merged: Sequence[CellRange]
) -> tuple[tuple[Column, ...], list[int]]:
    """The columns that have a heading or a value, and the rows that their names come from."""
    all_rows = [] if layout.header is None else [layout.header, *layout.extra_headers]
    written = {row: _tidied(head[row], len(body)) for row in all_rows}
    # From top to bottom, without the rows of units.
    headings = sorted(row for row in all_rows if row <= all_rows[0] or row in layout.doubtful)
    spread = dict(written)
    for row in headings:
        spans = [block for block in merged if block.top == row and block.right != block.left + 1]
        spread[row] = _spread(written[row], written[headings[-1]], spans)
    name_rows = all_rows[:1]
    if _needs_all_parts(headings, written, spread):
        name_rows = headings

    used = [
        index
        for index, column in enumerate(body)
        if any(written[row][index] for row in all_rows) or not column.is_blank
    ]
    # What each column is called by its first heading alone, as version 0.1 named it.
    single_names = [
        next(filter(None, (written[row][index] for row in all_rows)), f"Column {position}")
        for position, index in enumerate(used, 1)
    ]
    times_given = Counter(single_names)
    columns = []
    for position, (index, single) in enumerate(zip(used, single_names, strict=True), 1):
        parts = list(dict.fromkeys(filter(None, (spread[row][index] for row in headings))))
        name = " ".join(parts) if name_rows == headings and parts else single
        aliases = [*(spread[row][index] for row in all_rows), " ".join(parts)]
        if name != single:
            aliases.append(single if times_given[single] == 1 else f"{single} (column {position})")
        others = tuple(alias for alias in dict.fromkeys(aliases) if alias not in ("", name))
        columns.append(replace(body[index], name=name, aliases=others))
    return tuple(columns), name_rows


def _tidied(cells: Sequence[str], width: int) -> list[str]:
    return [" ".join(cells[index].split()) if index < len(cells) else "" for index in range(width)]


def _spread(titles: list[str], parts: list[str], merged: Sequence[CellRange]) -> list[str]:
    """Each title over all its columns: those merged with it, or else the blanks to its right."""
    spread = list(titles)
    spanned = {index for block in merged for index in range(block.left + 1, block.right or 0)}
    for index in range(1, len(titles)):
        continues = index in spanned if merged else bool(parts[index - 1] and parts[index])
        if continues and not titles[index]:
            spread[index] = spread[index - 1]
    return spread


def _needs_all_parts(
    headings: list[int],
    written: dict[int, list[str]],
    spread: dict[int, list[str]],
) -> bool:
    """Whether the rows are titles over parts, and not names with explanations or details."""
    if len(headings) < 2:
        return False
    top, lowest = headings[0], headings[-1]
    titles = [title for title in spread[top] if title]
    if len(set(titles)) == len(titles):
        return False
    parts = [part for part in written[lowest] if part]
    lacks_part = any(
        title and not part for title, part in zip(written[top], written[lowest], strict=True)
    )
    if lacks_part or len(set(parts)) < len(parts):
        return True
    # The parts would do as names. Above them may be a title, or a detail such as "Site, North".
    filled = [index for index, title in enumerate(written[top]) if title]
    return len(filled) > 1 and filled != [filled[0], filled[0] + 1]
