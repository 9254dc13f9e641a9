"""SPSS, Stata and SAS files, whose variables and values may have labels."""

import io
import mmap
import re
import struct
import time
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from roc_app.arrays import Floats
from roc_app.data import limits
from roc_app.data.formats.columns import as_decimals, code_text, codes_between, table_of, with_label
from roc_app.data.formats.known import SAS, SAS_TRANSPORT, SPSS, STATA, Format
from roc_app.data.formats.raw_text import MISREAD_ENCODINGS, RAW_BYTES, check_encoding, decoded
from roc_app.data.formats.times import DAY, MILLISECOND, SECOND, Clock
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress

TURN_BYTES = 1 << 18
_READERS = {
    SPSS: pyreadstat.read_sav,
    STATA: pyreadstat.read_dta,
    SAS: pyreadstat.read_sas7bdat,
    SAS_TRANSPORT: pyreadstat.read_xport,
}
_SPSS_EPOCH, _EPOCH = datetime(1582, 10, 14), datetime(1960, 1, 1)
# SAS and Stata may show only the time of day of a moment, which is then no duration.
LONGEST_DURATION = timedelta(days=3650)
# By the display format. pyreadstat's own conversion fails for the whole file on one impossible
# date, and wraps a duration at 24 hours.
_SAS_CLOCKS = {
    r"DATETIME|DATEAMPM|MDYAMPM|DTDATE|(E|B|IS)8601D[TN]": Clock(SECOND, _EPOCH),
    r"DATE|WEEKDAT[EX]|WORDDAT[EX]|(MMDDYY|DDMMYY|YYMMDD)[BCDNPS]?|MONYY|(E|B|IS)8601DA": Clock(
        DAY, _EPOCH, shows_time=False
    ),
    r"TIME|TIMEAMPM|HHMM|TOD|(E|B|IS)8601TM": Clock(SECOND),
}
_CLOCKS = {
    SPSS: {
        r"DATETIME|YMDHMS": Clock(SECOND, _SPSS_EPOCH),
        r"[AEJS]?DATE": Clock(SECOND, _SPSS_EPOCH, shows_time=False),
        r"D?TIME": Clock(SECOND),
    },
    STATA: {
        r"%-?tcHH:MM(:SS)?": Clock(MILLISECOND),
        r"%-?t[cC].*": Clock(MILLISECOND, _EPOCH),
        r"%-?t?d.*": Clock(DAY, _EPOCH, shows_time=False),
    },
    SAS: _SAS_CLOCKS,
    SAS_TRANSPORT: _SAS_CLOCKS,
}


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


def read_labelled(path: Path, kind: Format, options: ReadOptions, progress: Progress) -> Table:
    if _is_cut_short(path, kind):
        raise InputError("It is truncated. Copy or save it again.")
    if options.encoding:
        check_encoding(options.encoding)
    cells, about = _read_cells(path, kind, options.encoding, progress)
    if kind is SAS_TRANSPORT:
        _check_transport(path, about.number_rows * sum(about.variable_storage_width.values()))
    weight = _spss_weight(path, about) if kind is SPSS else None
    columns: list[Column] = []
    for name in about.column_names:
        progress(0.7 + 0.3 * len(columns) / len(about.column_names))
        column = _column(name, cells.pop(name), kind, about)
        column = replace(column, name=name, is_weight=name == weight)
        columns.append(with_label(column, about.column_names_to_labels.get(name)))
    return table_of(columns)


def _read_cells(path: Path, kind: Format, encoding: str | None, progress: Progress) -> Any:
    """Each variable's values, and what the file says of the variables."""
    settings = {"output_format": "dict", "disable_datetime_conversion": True}
    # Only SPSS marks missing values by codes such as 999. The others' come back as empty cells.
    if kind is SPSS:
        settings["user_missing"] = True
    read = partial(_READERS[kind], **settings)
    try:
        _, about = read(path, metadataonly=True, encoding=RAW_BYTES if encoding else None)
        limits.check_shape(about.number_rows or 0, about.number_columns)
        if not encoding and str(about.file_encoding).upper() in MISREAD_ENCODINGS:
            encoding = about.file_encoding
        with _WatchedFile(path, progress) as file:
            try:
                cells, about = read(file, encoding=RAW_BYTES if encoding else None)
            finally:
                # ReadStat takes a Cancelled in read() for a failed read, so it is raised anew.
                progress(0.7)
        if encoding:
            fields = {name: decoded(value, encoding) for name, value in vars(about).items()}
            return decoded(cells, encoding), SimpleNamespace(**fields)
        return cells, about
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            stated = f"the encoding {encoding}" if encoding else "the encoding that it says"
            raise InputError(f"Its text cannot be read in {stated}.", choice="encoding") from None
        raise InputError(f"It is damaged or truncated ({error}). Save it again.") from None


def _column(name: str, cells: list[object], kind: Format, about: Any) -> Column:
    column = Column.from_cells(cells)
    spans = about.missing_ranges.get(name, [])
    missing = [code for span in spans for code in codes_between(column, span["lo"], span["hi"])]
    if (numbers := column.numbers) is not None:
        if clock := _clock(kind, about.original_variable_types[name] or "", numbers):
            is_missing = np.isin(numbers, np.array(missing, float))
            return clock.column(np.where(is_missing, np.nan, numbers))
        width = about.variable_storage_width[name]
        if about.readstat_variable_types[name] == "float":
            column = Column(numbers=as_decimals(pa.array(numbers, pa.float32())))
        elif kind in (SAS, SAS_TRANSPORT) and width < 8:
            column = Column(numbers=_before_truncation(numbers, width))
    labels = about.variable_value_labels.get(name, {})
    labels = {code_text(code): text for code, text in labels.items()}
    return replace(column, labels=labels, missing=tuple(missing))


def _clock(kind: Format, display_format: str, counts: Floats) -> Clock | None:
    for pattern, clock in _CLOCKS[kind].items():
        if re.fullmatch(rf"({pattern})[\d.]*", display_format):
            is_long = (counts > LONGEST_DURATION / clock.unit).any()
            if kind is not SPSS and clock.start is None and is_long:
                return replace(clock, start=_EPOCH)
            return clock
    return None


def _before_truncation(numbers: Floats, width: int) -> Floats:
    """The shortest decimals that SAS would cut to these. In 4 bytes, 6.1 is 6.0999985."""
    sizes = np.abs(numbers)
    rows = np.flatnonzero(np.isfinite(sizes) & (sizes != np.floor(sizes)))
    exponents = np.frexp(sizes[rows])[1]
    # The gap to the next number that could be stored. Sign and exponent take 11 of the bits.
    gaps = np.ldexp(1.0, exponents - (8 * width - 11))
    if (sizes[rows] % gaps).any():
        # They were cut in a transport file's own form: one byte for a power of 16, then digits.
        gaps = np.ldexp(1.0, 4 * np.ceil(exponents / 4).astype(int) - 8 * (width - 1))
    # No higher power of ten is exact as a float.
    for decimals in range(1, 23):
        stored = sizes[rows]
        rounded_up = np.ceil(stored * 10.0**decimals) / 10.0**decimals
        fits = rounded_up < stored + gaps
        sizes[rows[fits]] = rounded_up[fits]
        rows = rows[~fits]
        gaps = gaps[~fits]
    return np.copysign(sizes, numbers)


def _spss_weight(path: Path, about: Any) -> str | None:
    """The variable of WEIGHT BY, which pyreadstat does not report.

    The header gives the number of its record. A long string takes several records, so those of
    numeric variables are counted.
    """
    numeric = [name for name, kind in about.readstat_variable_types.items() if kind != "string"]
    with path.open("rb") as file:
        header = file.read(176)
        byte_order = "<" if header[64] else ">"
        (weight_record,) = struct.unpack_from(f"{byte_order}i", header, 76)
        numeric_records = 0
        for record in range(1, weight_record + 1):
            record_type, string_width, has_label, codes = struct.unpack(
                f"{byte_order}4i16x", file.read(32)
            )
            if record_type != 2 or numeric_records == len(numeric):
                break
            if string_width == 0:
                if record == weight_record:
                    return str(numeric[numeric_records])
                numeric_records += 1
            if has_label:
                (length,) = struct.unpack(f"{byte_order}i", file.read(4))
                file.seek((length + 3) // 4 * 4, io.SEEK_CUR)
            file.seek(8 * abs(codes), io.SEEK_CUR)
    return None


def _is_cut_short(path: Path, kind: Format) -> bool:
    """ReadStat reads a truncated SAS transport or Stata file without an error, so check its end."""
    if kind is SAS_TRANSPORT:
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
