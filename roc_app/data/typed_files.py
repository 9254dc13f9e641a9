"""Files that name and type their own columns: SPSS, Stata, SAS and Parquet."""

import datetime
import io
import mmap
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.data import limits
from roc_app.data.assembly import without_blank_rows
from roc_app.data.measurements import SPREADSHEET_DIGITS
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text
from roc_app.errors import InputError
from roc_app.progress import Progress

TURN_BYTES = 1 << 18
# SAS and Stata count time from 1960, and may show only the time of day of such a moment.
EPOCH = datetime.datetime(1960, 1, 1)
LONGEST_DURATION = datetime.timedelta(days=3650)


class _WatchedFile(io.BufferedReader):
    """ReadStat holds the GIL as it works, so its reads pause to let the window and Cancel act."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(io.FileIO(path))
        self._progress = progress
        self._size = max(path.stat().st_size, 1)
        self._done = 0

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self._done += len(data)
        if self._done // TURN_BYTES != (self._done - len(data)) // TURN_BYTES:
            self._progress(0.7 * min(self._done / self._size, 1))
            time.sleep(0.0002)
        return data


def read_labelled(path: Path, kind: str, options: ReadOptions, progress: Progress) -> Table:
    """`kind` is sav, dta, sas7bdat or xport."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{kind}")
    settings: dict[str, object] = {"encoding": options.encoding, "output_format": "dict"}
    # Only SPSS marks missing values by codes such as 999. The others' come back as empty cells.
    if kind == "sav":
        settings["user_missing"] = True

    def read_cells(report: Progress, **choices: object) -> Any:
        with _WatchedFile(path, report) as file:
            try:
                return read(file, **settings, **choices)
            finally:
                # ReadStat takes a Cancelled in read() for a failed read, so it is raised anew.
                report(0.7)

    if _is_cut_short(path, kind):
        raise InputError("It is truncated. Copy or save it again.")
    try:
        _, about = read(path, metadataonly=True, **settings)
        limits.check_shape(about.number_rows or 0, about.number_columns)
        cells, about = read_cells(progress)
        # pyreadstat wraps a time at 24 hours, so those columns are read again as plain numbers.
        if times := [name for name, values in cells.items() if _holds_times(values)]:
            counts, _ = read_cells(
                lambda _: progress(0.7), usecols=times, disable_datetime_conversion=True
            )
            cells |= {name: _as_times(counts[name], kind) for name in times}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            raise InputError(
                "Its text is in another encoding than it says.", choice="encoding"
            ) from None
        raise InputError(f"It is damaged or truncated ({error}). Save it again.") from None
    if kind == "xport":
        _check_transport(path, about.number_rows * sum(about.variable_storage_width.values()))
    columns: list[Column] = []
    for name in about.column_names:
        progress(0.7 + 0.3 * len(columns) / len(about.column_names))
        column = Column.from_cells(cells.pop(name))
        if about.readstat_variable_types[name] == "float" and column.numbers is not None:
            column = replace(column, numbers=_as_decimals(pa.array(column.numbers, pa.float32())))
        label = about.column_names_to_labels.get(name)
        labels = about.variable_value_labels.get(name, {})
        columns.append(
            replace(
                column,
                name=name,
                aliases=(label,) if label else (),
                labels={_code(code): text for code, text in labels.items()},
                missing=_declared_missing(column, about.missing_ranges.get(name, [])),
            )
        )
    return _table(columns)


def _holds_times(values: list[object]) -> bool:
    first = next((value for value in values if value is not None), None)
    return isinstance(first, datetime.time)


def _as_times(counts: list[float | None], kind: str) -> list[object]:
    """Stata counts milliseconds, and the others seconds."""
    unit = datetime.timedelta(milliseconds=1) if kind == "dta" else datetime.timedelta(seconds=1)
    durations = [None if count is None else count * unit for count in counts]
    if kind != "sav" and max(filter(None, durations), default=unit) > LONGEST_DURATION:
        return [None if duration is None else EPOCH + duration for duration in durations]
    return list(durations)


def _is_cut_short(path: Path, kind: str) -> bool:
    """ReadStat reads a truncated SAS transport or Stata file without an error, so check its end."""
    if kind == "xport":
        return path.stat().st_size % 80 != 0
    with path.open("rb") as file:
        is_tagged = file.read(11) == b"<stata_dta>"
        file.seek(max(path.stat().st_size - 12, 0))
        return is_tagged and file.read() != b"</stata_dta>"


def _check_transport(path: Path, row_bytes: int) -> None:
    """The format states no number of rows, so ReadStat reads on into whatever follows them."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = data.find(b"HEADER RECORD*******OBS") + 80
        if data.find(b"HEADER RECORD*******MEMB", start) >= 0:
            raise InputError("It holds more than one data set. Export the one that you need.")
        if data[start + row_bytes :].strip(b" \0"):
            raise InputError("It is truncated. Copy or save it again.")


def _code(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value)


def _declared_missing(column: Column, ranges: list[dict[str, Any]]) -> tuple[str, ...]:
    codes = []
    for span in ranges:
        if span["lo"] == span["hi"]:
            codes.append(_code(span["lo"]))
        elif column.numbers is not None:
            inside = (column.numbers >= span["lo"]) & (column.numbers <= span["hi"])
            codes += map(number_text, np.unique(column.numbers[inside]))
    return tuple(codes)


def read_parquet(path: Path, progress: Progress) -> Table:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
            progress(0.1)
            stored = file.read()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:
        raise InputError(f"It is a damaged or truncated Parquet file ({error}).") from None
    columns: list[Column] = []
    for name, values in zip(stored.column_names, stored.columns, strict=True):
        progress(0.7 + 0.3 * len(columns) / stored.num_columns)
        columns.append(replace(_from_arrow(values), name=name))
    return _table(columns)


def read_frame(frame: Any) -> Table:
    """A copy, so that later changes to the frame change no result. A named index is a column."""
    limits.check_shape(*frame.shape)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for label, series in frame.items():
        try:
            column = _from_arrow(pa.array(series.copy(), from_pandas=True))
        except (pa.ArrowInvalid, pa.ArrowTypeError):
            # Numbers among words, as a spreadsheet's column may have.
            column = Column.from_cells(series.astype(object).where(series.notna(), None).tolist())
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        columns.append(replace(column, name=name.strip()))
    return replace(_table(columns), description=("A pandas DataFrame",))


def _from_arrow(values: Any) -> Column:
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_float32(values.type):
        return Column(numbers=_as_decimals(values))
    if pa.types.is_decimal(values.type) and values.type.precision <= SPREADSHEET_DIGITS:
        return Column(numbers=_as_decimals(values))
    if pa.types.is_floating(values.type):
        return Column(numbers=np.asarray(values.cast(pa.float64())))
    try:
        as_numbers = pa.types.is_integer(values.type)
        if as_numbers and max(map(abs, pc.min_max(values.fill_null(0)).as_py().values())) < 2**53:
            return Column(numbers=np.asarray(values.cast(pa.float64())))
        texts = values.cast(pa.large_string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, TypeError):
        # Lists and binary values are neither scores nor levels.
        texts = pa.repeat(pa.scalar(f"({values.type})", pa.large_string()), len(values))
    return Column(texts=texts)


def _as_decimals(values: Any) -> Any:
    """A single-precision 0.7 is 0.699999988 as a double, and would miss a cutoff of 0.7."""
    return np.asarray(values.cast(pa.string()).cast(pa.float64()))


def _table(columns: list[Column]) -> Table:
    rows = len(columns[0]) if columns else 0
    return without_blank_rows(Table(columns=tuple(columns), row_numbers=np.arange(1, rows + 1)))
