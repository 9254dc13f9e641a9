"""The one unit, or the one form, that a column's numbers are in."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Ints
from roc_app.data.cells.compounds import HINT, Form, read_compounds
from roc_app.data.cells.numbers import Numbers
from roc_app.data.cells.spellings import plain_texts
from roc_app.data.pieces import distinct
from roc_app.data.table import Column
from roc_app.data.words import fold, level_key, quoted
from roc_app.errors import InputError

# A lab's mark on an abnormal value is no unit.
_FLAGS = frozenset({"h", "hh", "l", "ll"})
_BESIDE_H_OR_L = frozenset({"s", "sec", "min", "d", "days", "ml", "dl", "μl"})


def settle_unit(column: Column, read: Numbers, codes: list[float]) -> str:
    """The column's one unit. A stray suffix makes its cell no number."""
    values = read.values
    spellings = pc.dictionary_encode(read.units)
    spelling_of = np.asarray(spellings.indices)
    units = spellings.dictionary.to_pylist()
    keys = [fold(unit) for unit in units]
    cells: Counter[str] = Counter()
    for key, count in zip(keys, np.bincount(spelling_of).tolist(), strict=True):
        cells[key] += count
    del cells[""]
    # Among other units, H and L are hours and litres.
    flags = _FLAGS - {"h", "l"} if cells.keys() & _BESIDE_H_OR_L else _FLAGS
    cells = Counter({key: count for key, count in cells.items() if key not in flags})
    numbers = np.count_nonzero(~np.isnan(values))
    heading = fold(" ".join((column.name, column.unit, *column.aliases)))
    in_heading = {
        key
        for key in cells
        if key in heading and re.search(rf"(?<!\w){re.escape(key)}(?!\w)", heading)
    }
    known = in_heading | _BESIDE_H_OR_L | {"h", "l"}
    real = {k for k in cells if k in known or re.search("[/%$€£¥]", k) or 2 * cells[k] > numbers}

    def rows_with(wanted: set[str]) -> Ints:
        return read.marked.compress(np.array([key in wanted for key in keys])[spelling_of])

    values[rows_with(set(cells) - real)] = np.nan
    if not real:
        return ""
    unit = max(real, key=cells.__getitem__)
    odd = rows_with(real - {unit})
    # The cells without a unit. A zero, a code or a limit is often written so, and does not count.
    bare = ~np.isnan(values) & ~np.isin(values, [0, *codes])
    bare[read.marked] = False
    # A spreadsheet stores a cell that shows 20% as 0.2, whatever the heading says.
    fractions = unit == "%" and (values[bare] <= 1).all() and (values[rows_with({unit})] > 1).any()
    if not len(odd) and (unit not in in_heading or fractions):
        odd = np.flatnonzero(bare)
    if len(odd):
        raise mixed_units(column, int(rows_with({unit})[0]), int(odd[0]))
    return str(units[keys.index(unit)])


def settle_form(
    column: Column, read: Numbers, codes: list[float], named: Collection[str]
) -> tuple[Numbers, Form | None]:
    """With the column's titres or durations read. `named` cells have another meaning."""
    may_be = np.isnan(read.values)
    may_be[read.marked] = True
    rows = np.flatnonzero(may_be & np.asarray(column.texts.is_valid()))
    texts, text_of = distinct(column.texts.take(rows))
    if not pc.any(pc.match_substring_regex(texts, HINT)).as_py():
        return read, None
    is_named = [level_key(text) in named for text in texts.to_pylist()] if named else False
    texts = plain_texts(pc.if_else(is_named, pa.scalar("", texts.type), texts))
    if (compounds := read_compounds(texts)) is None:
        return read, None
    in_form = ~np.isnan(compounds.values[text_of])
    rows, text_of = rows[in_form], text_of[in_form]
    is_odd = ~np.isnan(read.values) & ~compounds.suit(read.values) & ~np.isin(read.values, codes)
    is_odd[rows] = False
    if is_odd.any():
        if np.count_nonzero(is_odd) > len(rows):
            # A time among plain numbers is a stray.
            return read, None
        raise mixed_units(column, int(rows[0]), int(is_odd.argmax()))
    values = read.values.copy()
    values[rows] = compounds.values[text_of]
    # Only limits are left to be applied: those of bare numbers, as in <10, and those of the rest.
    bare = read.only_marked(~np.isin(read.marked, rows))
    limits = pa.concat_arrays([bare.limits, pc.utf8_slice_codeunits(texts, 0, 1).take(text_of)])
    marked = np.concatenate([bare.marked, rows])
    return Numbers(values, marked, limits, pa.nulls(len(marked), limits.type)), compounds.form


def mixed_units(column: Column, usual_row: int, odd_row: int) -> InputError:
    examples = quoted([column.cell(usual_row), column.cell(odd_row)])
    return InputError(
        f"“{column.name}” mixes units: {examples}. Give every cell the same unit, or name the "
        "odd cells as missing codes.",
        choice="missing",
    )
