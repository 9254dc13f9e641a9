"""JSON Lines: one object on each line."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.json

from roc_app.data import limits
from roc_app.data.formats.columnar import table_from_arrow
from roc_app.data.formats.columns import exact_cell, table_of
from roc_app.data.formats.text_survey import survey
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress

BLOCK_ROWS = 10_000


def read_json_lines(path: Path, progress: Progress) -> Table:
    """An object within an object gives columns such as “scores.model”."""
    with path.open("rb") as file:
        size = survey(file).size
    progress(0.1)
    try:
        stored = pyarrow.json.read_json(path)
        stored.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        # Arrow takes one type for each column, but a lab's numbers may have a "<0.01" among them.
        return _read_mixed(path, size, progress)
    while any(pa.types.is_struct(field.type) for field in stored.schema):
        stored = stored.flatten()
    limits.check_shape(*stored.shape)
    return table_from_arrow(stored, progress)


def _read_mixed(path: Path, size: int, progress: Progress) -> Table:
    records: list[dict[str, object]] = []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if number % BLOCK_ROWS == 0:
                progress(0.1 + 0.8 * file.tell() / size)
            try:
                if line.strip():
                    records.append(dict(_cells(json.loads(line))))
            except (ValueError, AttributeError, RecursionError):
                raise InputError(
                    f"Line {number} is not a JSON object: the file may be damaged or truncated."
                ) from None
    names = dict.fromkeys(name for record in records for name in record)
    limits.check_shape(len(records), len(names))
    columns = [
        replace(Column.from_cells([record.get(name) for record in records]), name=name)
        for name in names
    ]
    return table_of(columns)


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, "(list)"
        else:
            yield prefix + key, exact_cell(value)
