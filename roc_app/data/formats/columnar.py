"""Parquet and Feather files, and pandas' data frames."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from roc_app.data import limits
from roc_app.data.formats.columns import exact_cell, from_arrow, table_of
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress

_DAMAGE = (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowKeyError, OSError, UnicodeError)


def read_parquet(path: Path, progress: Progress) -> Table:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
            progress(0.1)
            stored = file.read()
    except _DAMAGE as error:
        raise InputError(f"It is a damaged or truncated Parquet file ({error}).") from None
    return table_from_arrow(stored, progress)


def read_feather(path: Path, progress: Progress) -> Table:
    """Arrow's file form, which is Feather, or its stream form."""
    try:
        with pa.OSFile(str(path)) as file:
            is_stream = file.read_at(6, 0) != b"ARROW1"
            file.seek(0)
            if is_stream:
                reader = stored_batches = pa.ipc.open_stream(file)
            else:
                reader = pa.ipc.open_file(file)
                stored_batches = map(reader.get_batch, range(reader.num_record_batches))
            batches = []
            rows = 0
            # The format states no total of rows, so the limits are checked as they come.
            for batch in stored_batches:
                progress(0.1)
                rows += batch.num_rows
                limits.check_shape(rows, batch.num_columns)
                # Arrow trusts a file's offsets, and a damaged one would crash it later.
                batch.validate(full=True)
                batches.append(batch)
        return table_from_arrow(pa.Table.from_batches(batches, reader.schema), progress)
    except _DAMAGE as error:
        raise InputError(f"It is a damaged or truncated Feather file ({error}).") from None


def table_from_arrow(stored: Any, progress: Progress) -> Table:
    columns: list[Column] = []
    for name, values in zip(stored.column_names, stored.columns, strict=True):
        progress(0.7 + 0.3 * len(columns) / stored.num_columns)
        columns.append(replace(from_arrow(values), name=name))
    return table_of(columns)


def read_frame(frame: Any) -> Table:
    """A copy, so that later changes to the frame change no result. A named index is a column."""
    limits.check_shape(*frame.shape)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for label, series in frame.items():
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        try:
            columns.append(replace(_from_series(series), name=name.strip()))
        except UnicodeError:
            raise InputError(
                f"“{name}” holds text that is not valid Unicode. Read its file in the right "
                "encoding, or drop the column."
            ) from None
    return replace(table_of(columns), description=("A pandas DataFrame",))


def _from_series(series: Any) -> Column:
    try:
        return from_arrow(pa.array(series.copy(), from_pandas=True))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OverflowError, TypeError):
        # Such as numbers among words, very long ids, or the intervals of pandas.cut.
        cells = series.astype(object).where(series.notna(), None)
        return Column.from_cells([exact_cell(cell) for cell in cells])
