"""A table in a project: its description for the JSON, and its cells as Parquet."""

import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from roc_app.core.spec import SecondFile
from roc_app.data import limits
from roc_app.data.options import ReadOptions
from roc_app.data.origin import Origin
from roc_app.data.table import Column, Removed, SetAside, Table
from roc_app.storage.data_paths import expected_path, stored_path


@dataclass(frozen=True)
class _SavedColumn:
    name: str
    aliases: tuple[str, ...]
    labels: tuple[tuple[str, str], ...]
    missing: tuple[str, ...]
    description: str = ""
    is_weight: bool = False


@dataclass(frozen=True)
class SavedTable:
    name: str
    # See data_paths.py. None for pasted cells.
    path: str | None
    sha256: str | None
    has_all_columns: bool
    columns: tuple[_SavedColumn, ...]
    set_aside: tuple[SetAside, ...]
    options: ReadOptions
    found: ReadOptions
    description: tuple[str, ...]
    notices: tuple[str, ...]
    # What the steps and the analyses call it. None for the data.
    used_as: SecondFile | None = None
    # Each reason that rows were left out in reading, with their numbers.
    removed: tuple[tuple[str, tuple[int, ...]], ...] = ()
    kept_all_numeric: bool = False


def write_cells(table: Table, package: zipfile.ZipFile, name: str) -> None:
    import pyarrow.parquet as pq

    arrays = {"row": table.row_numbers}
    for index, column in enumerate(table.columns):
        parts = {f"{index}.text": column.texts, f"{index}.number": column.numbers}
        arrays |= {key: part for key, part in parts.items() if part is not None}
    with package.open(name, "w", force_zip64=True) as part:
        pq.write_table(
            pa.table(arrays),
            part,
            compression="zstd",
            column_encoding={"row": "DELTA_BINARY_PACKED"},
            use_dictionary=False,
            write_page_checksum=True,
        )


def describe(table: Table, used_as: SecondFile | None, project: Path) -> SavedTable:
    file = table.origin.path or table.origin.expected_at
    return SavedTable(
        name=table.name,
        path=None if file is None else stored_path(file, project),
        sha256=table.origin.checksum(),
        has_all_columns=table.has_all_columns,
        kept_all_numeric=table.kept_all_numeric,
        columns=tuple(
            _SavedColumn(
                c.name, c.aliases, tuple(c.labels.items()), c.missing, c.description, c.is_weight
            )
            for c in table.columns
        ),
        # Their cells may come from columns that the project does not hold.
        set_aside=tuple(replace(row, cell="") for row in table.set_aside),
        options=table.options,
        found=table.found,
        description=table.description,
        notices=table.notices,
        used_as=used_as,
        removed=tuple((rows.reason, tuple(rows.row_numbers.tolist())) for rows in table.removed),
    )


def read_cells(parquet: bytes) -> Any:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(parquet), page_checksum_verification=True)
    # A column may be stored in two parts.
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns // 2)
    return file.read()


def restore(saved: SavedTable, stored: Any, project: Path) -> Table:
    arrays = dict(zip(stored.column_names, stored.columns, strict=True))
    columns = []
    for index, column in enumerate(saved.columns):
        texts, numbers = arrays.get(f"{index}.text"), arrays.get(f"{index}.number")
        if texts is None and numbers is None:
            raise KeyError(column.name)
        columns.append(
            Column(
                name=column.name,
                texts=None if texts is None else texts.cast(pa.large_string()),
                numbers=None if numbers is None else np.asarray(numbers, dtype=float),
                aliases=column.aliases,
                labels=dict(column.labels),
                missing=column.missing,
                description=column.description,
                is_weight=column.is_weight,
            )
        )
    return Table(
        name=saved.name,
        origin=Origin(known_checksum=saved.sha256, expected_at=expected_path(saved.path, project)),
        columns=tuple(columns),
        row_numbers=np.asarray(arrays["row"], dtype=np.int64),
        set_aside=saved.set_aside,
        removed=tuple(Removed(reason, np.array(rows)) for reason, rows in saved.removed),
        options=saved.options,
        found=saved.found,
        description=saved.description,
        notices=saved.notices,
        has_all_columns=saved.has_all_columns,
        kept_all_numeric=saved.kept_all_numeric,
    )
