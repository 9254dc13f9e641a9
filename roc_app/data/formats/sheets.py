"""Files with several named tables, which act as a workbook's sheets do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from roc_app.data.options import ReadOptions
from roc_app.data.table import Table
from roc_app.data.words import fold, quoted
from roc_app.errors import InputError


def find_sheet(names: Sequence[str], wanted: str) -> str:
    """By name, or else by position."""
    if wanted in names:
        return wanted
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    known = by_position | {fold(name): name for name in names}
    if fold(wanted) not in known:
        raise InputError(
            f"It has no sheet “{wanted}”. Its sheets are {quoted(names)}.", choice="sheet"
        )
    return known[fold(wanted)]


def read_one_sheet(
    readers: Mapping[str, Callable[[], Table]], options: ReadOptions, wanted: Sequence[str]
) -> Table:
    """Without a sheet's name, the first that has rows and the wanted columns."""
    names = tuple(readers)
    tables = []
    for name in names if options.sheet is None else [find_sheet(names, options.sheet)]:
        tables.append(replace(readers[name](), sheets=names, found=ReadOptions(sheet=name)))
        if len(tables[-1]) and tables[-1].has(wanted):
            break
    table = max(tables, key=lambda table: (len(table) > 0, table.has(wanted)))
    if options.sheet is None and len(names) > 1:
        notice = f"Read the table “{table.found.sheet}”, one of {len(names)}."
        return replace(table, notices=(*table.notices, notice))
    return table
