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


def distinct(array: Any) -> tuple[Any, Any]:
    """The different cells, and which of them each row holds. No cell may be null."""
    encoded = pc.dictionary_encode(in_one_piece(array))
    return encoded.dictionary, np.asarray(encoded.indices)


def matches(texts: Any, pattern: str) -> Bools:
    """Which cells the regular expression is found in. An empty cell matches nothing."""
    return np.array(pc.match_substring_regex(texts, pattern).fill_null(False))


def by_piece(work: Callable[[Any], T], array: Any) -> Iterator[T]:
    """The work's result for each piece, in order. Arrow releases the GIL while it computes."""
    if len(array) <= PIECE_ROWS:
        yield work(in_one_piece(array))
        return
    starts = range(0, len(array), PIECE_ROWS)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        yield from pool.map(lambda at: work(in_one_piece(array[at : at + PIECE_ROWS])), starts)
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
