"""R's rds and RData files. Nothing in them is ever run.

Only rdata's parser is used. Its conversion to pandas drops labels, leaves dates as numbers, and
fails on a workspace for the sake of any one model in it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from rdata.parser import CharFlags, RObject, RObjectType

from roc_app.data import limits
from roc_app.data.formats import times
from roc_app.data.formats.columns import (
    code_text,
    codes_between,
    from_arrow,
    placeholder,
    table_of,
    with_label,
)
from roc_app.data.formats.r_parsing import parse
from roc_app.data.formats.sheets import read_one_sheet
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress

_EPOCH = datetime(1970, 1, 1)
_CLOCKS = {
    "Date": times.Clock(times.DAY, _EPOCH, shows_time=False),
    "POSIXct": times.Clock(times.SECOND, _EPOCH),
}
# As plain numbers, which are tested many times faster.
_IN_UTF8, _IN_LATIN1 = int(CharFlags.UTF8 | CharFlags.ASCII), int(CharFlags.LATIN1)
_VECTORS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)
# The parser has no error of its own, and fails in whichever way the bytes lead it to.
_DAMAGE = (AssertionError, AttributeError, LookupError, OverflowError, TypeError, ValueError)
_SAVE_ALONE = "In R, save the data frame alone, with saveRDS or write.csv."


def read_r(path: Path, options: ReadOptions, wanted: Sequence[str], progress: Progress) -> Table:
    progress(0.1)
    try:
        parsed = parse(path.read_bytes())
        progress(0.7)
        reader = _Reader(options.encoding or parsed.extra.encoding or "utf-8")
        frames = dict(reader.frames(parsed.object))
        if not frames:
            raise InputError(f"It is an R file with no data frame in it. {_SAVE_ALONE}")
        if "" in frames:
            return reader.table(frames[""])
        readers = {name: partial(reader.table, frame) for name, frame in frames.items()}
        return read_one_sheet(readers, options, wanted)
    except InputError:
        raise
    except (NotImplementedError, RecursionError):
        raise InputError(f"It holds an R object that is not read. {_SAVE_ALONE}") from None
    except _DAMAGE:
        raise InputError(f"It is a damaged or truncated R file. {_SAVE_ALONE}") from None


class _Reader:
    def __init__(self, encoding: str) -> None:
        # For the strings that do not state their own.
        self._encoding = encoding

    def frames(self, saved: RObject) -> Iterator[tuple[str, RObject]]:
        """The data frames by name. One that was saved alone has none."""
        if self._is_frame(saved):
            yield "", saved
            return
        members = self._pairs(saved)
        if saved.info.type is RObjectType.VEC:
            names = self._strings(self._pairs(saved.attributes).get("names"))
            names = names or [""] * len(saved.value)
            for position, (name, member) in enumerate(zip(names, saved.value, strict=True), 1):
                members[name or str(position)] = member
        yield from ((name, member) for name, member in members.items() if self._is_frame(member))

    def table(self, frame: RObject) -> Table:
        attributes = self._pairs(frame.attributes)
        row_names = attributes["row.names"]
        rows = len(row_names.value)
        # Rows without names are stored as NA and their number.
        if rows == 2 and np.ma.is_masked(row_names.value):
            rows = abs(int(row_names.value[1]))
        limits.check_shape(rows, len(frame.value))
        columns = []
        if row_names.info.type is RObjectType.STR:
            columns.append(replace(self._column(row_names, rows), name="Row name"))
        for name, vector in zip(self._strings(attributes.get("names")), frame.value, strict=True):
            column = self._column(vector, rows)
            columns.append(replace(column, name=name or f"Column {len(columns) + 1}"))
        return table_of(columns)

    def _column(self, vector: RObject, rows: int) -> Column:
        if vector.info.type not in _VECTORS or len(vector.value) != rows:
            return placeholder("list or matrix", rows)
        attributes = self._pairs(vector.attributes)
        column = self._cells(vector, attributes)
        # The haven and Hmisc packages keep SPSS's and Stata's labels and missing codes like this.
        labels = {}
        if codes := attributes.get("labels"):
            names = self._strings(self._pairs(codes.attributes).get("names"))
            labels = dict(zip(map(code_text, self._values(codes)), names, strict=False))
        missing = [code_text(code) for code in self._values(attributes.get("na_values"))]
        if span := self._values(attributes.get("na_range")):
            missing += codes_between(column, *span)
        label = next(iter(self._strings(attributes.get("label"))), None)
        return with_label(replace(column, labels=labels, missing=tuple(missing)), label)

    def _cells(self, vector: RObject, attributes: dict[str, RObject]) -> Column:
        if vector.info.type is RObjectType.STR:
            return Column.from_cells(self._strings(vector))
        classes = self._strings(attributes.get("class"))
        values = vector.value
        if vector.info.type is RObjectType.LGL:
            return Column.from_cells([False, True]).take(pa.array(values.astype(int)))
        if "factor" in classes:
            levels = Column.from_cells(self._strings(attributes["levels"]))
            return levels.take(pa.array(values - 1)) if len(levels) else _empty(len(values))
        if "integer64" in classes:
            integers = values.view(np.int64)
            return from_arrow(pa.array(integers, mask=integers == np.iinfo(np.int64).min))
        numbers = np.ma.filled(values.astype(float), np.nan)
        # R's NA is a signalling NaN, which numpy warns of in arithmetic.
        numbers[np.isnan(numbers)] = np.nan
        clock = next((_CLOCKS[name] for name in classes if name in _CLOCKS), None)
        return clock.column(numbers) if clock else Column(numbers=numbers)

    def _is_frame(self, saved: RObject) -> bool:
        return "data.frame" in self._strings(self._pairs(saved.attributes).get("class"))

    def _pairs(self, link: RObject | None) -> dict[str, RObject]:
        """Attributes, and a workspace's objects, are chains of named links."""
        pairs = {}
        while link is not None and link.info.type is RObjectType.LIST:
            value, rest = link.value
            if link.tag is not None:
                symbol = link.tag.referenced_object or link.tag
                pairs[self._string(symbol.value)] = value
            link = rest
        return pairs

    def _values(self, vector: RObject | None) -> list[Any]:
        if vector is None or vector.info.type not in _VECTORS:
            return []
        if vector.info.type is RObjectType.STR:
            return self._strings(vector)
        return list(np.ma.filled(vector.value.astype(float), np.nan))

    def _strings(self, vector: RObject | None) -> list[str]:
        if vector is None or vector.info.type is not RObjectType.STR:
            return []
        return [self._string(string) for string in vector.value]

    def _string(self, string: RObject) -> str:
        """NA is empty."""
        encoding = self._encoding
        if string.info.gp & _IN_UTF8:
            encoding = "utf-8"
        elif string.info.gp & _IN_LATIN1:
            encoding = "cp1252"
        try:
            return str(string.value or b"", encoding)
        except (UnicodeError, LookupError):
            raise InputError(
                f"Its text is not in the encoding {encoding}.", choice="encoding"
            ) from None


def _empty(rows: int) -> Column:
    return Column(numbers=np.full(rows, np.nan))
