"""What Join and Append share: naming a second file, and keeping its cells' meaning."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.core.identifiers import is_identifier
from roc_app.core.options import Option
from roc_app.core.spec import OWN_WORKBOOK, SecondFile
from roc_app.core.steps.reshaping.cells import TEXT, numbers_of, texts_of
from roc_app.data.cells.numbers import read_numbers
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text, quoted
from roc_app.errors import InputError


def file_at(path: str, sheet: str | None = None) -> SecondFile:
    if path == OWN_WORKBOOK and sheet is None:
        raise InputError("Name a second file, or another sheet of the workbook.")
    absolute = path if path == OWN_WORKBOOK else str(Path(path).resolve())
    return SecondFile(absolute, ReadOptions(sheet=sheet))


def given_file(
    given: Mapping[Option[Any], Sequence[str]], path: Option[str], sheet: Option[str]
) -> SecondFile:
    return file_at(given[path][0], given[sheet][0] if sheet in given else None)


def file_options(
    file: SecondFile, path: Option[str], sheet: Option[str]
) -> Iterator[tuple[Option[Any], str]]:
    yield path, file.path
    if file.reading.sheet is not None:
        yield sheet, file.reading.sheet


def in_words(file: SecondFile) -> str:
    name, sheet = Path(file.path).name, file.reading.sheet
    if sheet is None:
        return f"“{name}”"
    return f"the sheet “{sheet}” of “{name}”" if name else f"the sheet “{sheet}”"


def name_beside(table: Table, other: Table) -> str:
    """What tells a table from the other: its file's name, or its sheet's within one workbook."""
    return table.found.sheet if table.found.sheet and table.name == other.name else table.name


def is_same_table(first: Table, second: Table) -> bool:
    path = first.origin.path
    return bool(path) and (path, first.found.sheet) == (second.origin.path, second.found.sheet)


def check_other_table(table: Table, other: Table) -> None:
    if is_same_table(table, other):
        sheet = f"The sheet “{table.found.sheet}”" if table.found.sheet else f"“{table.name}”"
        raise InputError(
            f"{sheet} is both the data and what is to be added to them.",
            choice="sheet" if len(table.sheets) > 1 else None,
        )


def notices_of(other: Table, name: str) -> tuple[str, ...]:
    return tuple(f"In “{name}”: {notice}" for notice in other.notices)


def write_numbers_alike(first: Table, second: Table) -> bool:
    mark = _known_mark(first)
    return first.notation == second.notation or (mark is not None and mark == _known_mark(second))


def _known_mark(table: Table) -> str | None:
    notation = table.notation
    return notation.chosen or notation.shown or ("." if notation.separator == "," else None)


def with_numbers_settled(table: Table, column: Column) -> Column:
    """Read by its own table's decimal mark, so that it means the same in any other table."""
    if column.texts is None or is_identifier(column.name):
        return column
    texts = texts_of(column)
    has_mark = pc.or_(pc.match_substring(texts, "."), pc.match_substring(texts, ","))
    if not pc.any(has_mark).as_py():
        return column
    try:
        read = read_numbers(texts, table.notation)
    except InputError as error:
        raise InputError(
            f"“{column.name}” in “{table.name}”: {error}", choice=error.choice
        ) from None
    is_settled = np.asarray(has_mark.fill_null(False)) & ~np.isnan(read.values)
    # A cell with a limit or a unit stays text, and is written so that it has only one reading.
    is_rewritten = np.zeros(len(column), dtype=bool)
    is_rewritten[read.marked] = is_settled[read.marked]
    wanted = is_settled[read.marked]
    parts = (
        read.limits.filter(wanted).to_pylist(),
        read.values[is_rewritten].tolist(),
        read.units.filter(wanted).to_pylist(),
    )
    rewritten = [_plainly(*cell) for cell in zip(*parts, strict=True)]
    texts = pc.replace_with_mask(texts, pa.array(is_rewritten), pa.array(rewritten, TEXT))
    is_bare = is_settled & ~is_rewritten
    texts = pc.if_else(is_bare, None, texts)
    numbers = np.where(is_bare, read.values, numbers_of(column))
    return replace(column, texts=None if texts.null_count == len(texts) else texts, numbers=numbers)


def without_doubtful(table: Table, in_doubt: Mapping[str, InputError]) -> Table:
    """A column whose numbers have two readings stops the work only if it is used."""
    if not in_doubt:
        return table
    notice = f"Left out, as the decimal mark is in doubt there: {quoted(in_doubt)}."
    return replace(table.without(in_doubt), notices=(*table.notices, notice))


def _plainly(limit: str, value: float, unit: str) -> str:
    number = number_text(value)
    # Three decimals could pass for thousands.
    if re.search(r"\.\d{3}$", number):
        number += "0"
    return f"{limit}{number} {unit}".strip()
