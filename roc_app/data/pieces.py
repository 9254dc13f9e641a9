"""Long Arrow arrays, worked on in pieces and on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools

T = TypeVar("T")
PIECE_ROWS = 1 << 15


def in_one_piece(array: Any) -> Any:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def bytes_of(texts: Any) -> tuple[Any, Any]:
    """The characters of all the cells in a row, and where each cell starts, with the last's end."""
    _, offsets, data = texts.buffers()
    width = np.int64 if pa.types.is_large_string(texts.type) else np.int32
    starts = np.frombuffer(offsets, width, len(texts) + 1, texts.offset * width().itemsize)
    characters = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    return characters, starts - starts[0] if starts[0] else starts


def distinct(array: Any) -> tuple[Any, Any]:
    """The different cells, and which of them each row holds. No cell may be null."""
    encoded = pc.dictionary_encode(in_one_piece(array))
    return encoded.dictionary, np.asarray(encoded.indices)


def counted(texts: Any) -> Iterator[tuple[str, int]]:
    """Each piece's different cells with their counts. The first pieces are short."""
    start = 0
    while start < len(texts):
        stop = min(4 * start + 1000, start + 8 * PIECE_ROWS)
        cells, counts = pc.value_counts(texts[start:stop].drop_null()).flatten()
        yield from zip(cells.to_pylist(), counts.to_pylist(), strict=True)
        start = stop


def matches(texts: Any, pattern: str) -> Bools:
    """Which cells the regular expression is found in. An empty cell matches nothing."""
    found = pc.match_substring_regex(texts, pattern)
    return np.array(found.fill_null(False) if found.null_count else found)


def by_piece(work: Callable[[Any], T], array: Any, rows: int = PIECE_ROWS) -> Iterator[T]:
    """The work's result for each piece, in order. Arrow releases the GIL while it computes."""
    if len(array) <= rows:
        yield work(in_one_piece(array))
        return
    starts = range(0, len(array), rows)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        yield from pool.map(lambda at: work(in_one_piece(array[at : at + rows])), starts)
    finally:
        pool.shutdown(cancel_futures=True)


def joined(pieces: Iterable[Any], length: int, dtype: type) -> Any:
    """Like concatenating them, but each piece's memory is free for the next."""
    whole: Any = np.empty(length, dtype)
    filled = 0
    for piece in pieces:
        whole[filled : filled + len(piece)] = piece
        filled += len(piece)
    return whole
