"""A long table as CSV."""

import codecs
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from roc_app.arrays import Floats
from roc_app.data.pieces import in_one_piece
from roc_app.data.table import Column
from roc_app.output.long_tables import LongTable
from roc_app.output.plain_text import HARMLESS, LIKE_FORMULA, as_text_cell
from roc_app.progress import Progress

# From here on Arrow writes 1.2345678901e+10, which is no way to write an ID.
LONG_NUMBER = 1e10


def write_csv(table: LongTable, file: BinaryIO, progress: Progress) -> None:
    # Without the mark, Excel takes UTF-8 for the local code page.
    file.write(codecs.BOM_UTF8)
    headings = [as_text_cell(heading) for heading in table.headings]
    for start, columns in table.blocks():
        progress(start / table.length)
        options = pyarrow.csv.WriteOptions(include_header=start == 0)
        pyarrow.csv.write_csv(pa.table([_cells(c) for c in columns], headings), file, options)


def _numbers(values: Floats) -> Any:
    numbers = pa.array(values, from_pandas=True)
    size = np.abs(values)
    is_long = (size >= LONG_NUMBER) & (size < 2**53) & (values == np.trunc(values))
    if not is_long.any():
        return numbers
    in_full = pa.array(np.where(is_long, values, 0).astype(np.int64))
    return pc.if_else(is_long, in_full.cast(pa.string()), numbers.cast(pa.string()))


def _cells(column: Column) -> Any:
    numbers = None if column.numbers is None else _numbers(column.numbers)
    if column.texts is None or (numbers is not None and column.texts.null_count == len(column)):
        return numbers
    texts = in_one_piece(column.texts)
    risky = pc.and_not(
        pc.match_substring_regex(texts, LIKE_FORMULA), pc.match_substring_regex(texts, HARMLESS)
    )
    texts = pc.if_else(risky, pc.binary_replace_slice(texts, 0, 0, "'"), texts)
    return texts if numbers is None else pc.coalesce(numbers.cast(texts.type), texts)
