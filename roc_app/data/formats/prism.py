"""GraphPad Prism's pzfx files, which are XML.

The pzfx library is not used: it fails on the XML namespace that many of Prism's files have.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from roc_app.data import limits
from roc_app.data.formats.columns import table_of
from roc_app.data.formats.sheets import read_one_sheet
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress

# Stands for a value that the user has struck out in Prism.
EXCLUDED = "excluded in Prism"
_UNTITLED = {"RowTitlesColumn": "Row title", "XColumn": "X", "YColumn": "Y"}
# What the subcolumns hold, by the table's YFormat, where they are not replicates.
_SUMMARIES = {
    "SD": ("mean", "SD"),
    "SE": ("mean", "SEM"),
    "CV": ("mean", "CV"),
    "SDN": ("mean", "SD", "N"),
    "SEN": ("mean", "SEM", "N"),
    "CVN": ("mean", "CV", "N"),
    "low-high": ("mean", "plus error", "minus error"),
    "upper-lower-limits": ("mean", "upper limit", "lower limit"),
}


def read_prism(
    path: Path, options: ReadOptions, wanted: Sequence[str], progress: Progress
) -> Table:
    progress(0.1)
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"It is a damaged or truncated Prism file ({error}).") from None
    progress(0.7)
    tables: dict[str, Element] = {}
    for table in root:
        if _tag(table) in ("Table", "HugeTable"):
            title = _text(table.find("{*}Title")) or "Data"
            tables[f"{title} (table {len(tables) + 1})" if title in tables else title] = table
    if not tables:
        raise InputError("It is a Prism file with no data table in it.")
    readers = {title: partial(_read_table, table) for title, table in tables.items()}
    return read_one_sheet(readers, options, wanted)


def _read_table(table: Element) -> Table:
    named_cells = [(name, cells) for name, cells in _subcolumns(table) if any(cells)]
    rows = max((len(cells) for _, cells in named_cells), default=0)
    limits.check_shape(rows, len(named_cells))
    columns = []
    for name, cells in named_cells:
        padding = [None] * (rows - len(cells))
        column = Column.from_cells([*map(_value, cells), *padding])
        columns.append(replace(column, name=name, missing=(EXCLUDED,) if EXCLUDED in cells else ()))
    return table_of(columns)


def _subcolumns(table: Element) -> Iterator[tuple[str, list[str]]]:
    for column in table:
        if _tag(column) not in _UNTITLED:
            continue
        title = _text(column.find("{*}Title")) or _UNTITLED[_tag(column)]
        subcolumns = column.findall("{*}Subcolumn")
        summaries = _SUMMARIES.get(table.get("YFormat", ""), ())
        for index, subcolumn in enumerate(subcolumns):
            part = summaries[index] if index < len(summaries) else index + 1
            cells = [
                EXCLUDED if cell.get("Excluded") == "1" else _text(cell)
                for cell in subcolumn.findall("{*}d")
            ]
            yield (title if len(subcolumns) == 1 else f"{title} {part}"), cells


def _value(cell: str) -> float | str:
    # Prism writes its computer's decimal mark, and never a thousands mark. Python alone would
    # take a row's title 1_2 for twelve.
    try:
        return cell if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return cell


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
