"""What the readers of typed files share: from typed values to columns, and on to a table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Floats
from roc_app.data.layouts.assembly import without_blank_rows
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text

# From here on a float cannot hold every whole number, so long ids would run together.
EXACT_INTEGERS = 2**53
_IN_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def table_of(columns: list[Column]) -> Table:
    rows = len(columns[0]) if columns else 0
    return without_blank_rows(Table(columns=tuple(columns), row_numbers=np.arange(1, rows + 1)))


def from_arrow(values: Any) -> Column:
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_duration(values.type):
        # In seconds, as every duration is, whichever unit it happens to be stored in.
        counts = values.cast(pa.int64()).cast(pa.float64(), safe=False)
        return Column(numbers=np.asarray(counts) / _IN_A_SECOND[values.type.unit])
    if pa.types.is_float32(values.type):
        return Column(numbers=as_decimals(values))
    if pa.types.is_decimal(values.type) and (values.type.scale > 0 or _fits_a_float(values)):
        return Column(numbers=as_decimals(values))
    if pa.types.is_floating(values.type) or (
        pa.types.is_integer(values.type) and _fits_a_float(values)
    ):
        return Column(numbers=np.asarray(values.cast(pa.float64())))
    try:
        return Column(texts=values.cast(pa.large_string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, TypeError):
        return placeholder(str(values.type), len(values))


def placeholder(kind: str, rows: int) -> Column:
    """For lists, binary values and the like, which are neither scores nor levels."""
    return Column(texts=pa.repeat(pa.scalar(f"({kind})", pa.large_string()), rows))


def _fits_a_float(whole_numbers: Any) -> bool:
    ends = pc.min_max(whole_numbers).as_py().values()
    return all(abs(end or 0) < EXACT_INTEGERS for end in ends)


def exact_cell(value: object) -> object:
    """A whole number that a float would round becomes text."""
    return str(value) if isinstance(value, int) and abs(value) >= EXACT_INTEGERS else value


def as_decimals(values: Any) -> Floats:
    """A single-precision 0.7 is 0.699999988 as a double, and would miss a cutoff of 0.7."""
    return np.asarray(values.cast(pa.string()).cast(pa.float64()))


def with_label(column: Column, label: str | None) -> Column:
    """A variable's label describes the column, and is another name for it."""
    return replace(column, aliases=(label,), description=label) if label else column


def code_text(code: float | str) -> str:
    """A labelled or missing code, as its cell reads."""
    return code if isinstance(code, str) else number_text(code)


def codes_between(column: Column, low: Any, high: Any) -> list[str]:
    """The codes that a declared range of missing values covers."""
    if low == high:
        return [code_text(low)]
    if column.numbers is None:
        return []
    inside = (column.numbers >= low) & (column.numbers <= high)
    return [number_text(code) for code in np.unique(column.numbers[inside])]
