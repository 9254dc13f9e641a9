"""What is learnt of a text file before it is split into cells."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import chardet
import numpy as np

from roc_app.data import limits
from roc_app.data.layouts.layout import HEAD_ROWS
from roc_app.data.options import ENCODINGS
from roc_app.errors import InputError
from roc_app.progress import Progress

BLOCK_BYTES, TAIL_BYTES = 1 << 17, 1 << 14
# chardet needs its bytes in memory, and takes about a millisecond for each megabyte.
ENCODING_BYTES = 1 << 22
# chardet takes many Western European tables for these, so only the user chooses them.
_NEVER_DETECTED = ("cp1250", "cp1257", "cp1258", "cp874", "big5hkscs")


@dataclass(frozen=True)
class Survey:
    size: int
    tail: bytes
    # Whether any line after the first has them. Without them, reading can skip some work.
    has_quotes: bool
    has_spaces: bool


def find_encoding(file: BinaryIO) -> str:
    file.seek(0)
    # The byte past the limit tells chardet that the last character may be cut.
    data = file.read(ENCODING_BYTES + 1)
    found = chardet.detect(
        data,
        max_bytes=ENCODING_BYTES,
        include_encodings=ENCODINGS,
        exclude_encodings=_NEVER_DETECTED,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise InputError(
            "It is neither text nor a spreadsheet in a known format. It may be damaged. "
            "Save it again as CSV or xlsx."
        )
    return codecs.lookup(found).name


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """Each ends with a line, so that none cuts a character."""
    file.seek(0)
    while block := file.read(BLOCK_BYTES):
        yield block if b"\0" in block[:100] else block + file.readline(BLOCK_BYTES)


def count_lines(file: BinaryIO) -> int:
    lines = 0
    for block in _blocks(file):
        lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        limits.check_shape(lines - HEAD_ROWS, 1)
    return lines


def survey(file: BinaryIO, progress: Progress) -> Survey:
    size = file.seek(0, 2)
    if size > 2 * limits.MAX_ROWS:
        count_lines(file)
    has_quotes = has_spaces = False
    for number, block in enumerate(_blocks(file)):
        progress(0.2 * number * BLOCK_BYTES / size)
        start = 0 if number else block.find(b"\n") + 1
        has_quotes = has_quotes or block.find(b'"', start) >= 0
        # In the first line only a space before a quote matters, as it would hide the quote.
        has_spaces = has_spaces or block.find(b" ", start) >= 0 or b' "' in block[:start]
    file.seek(max(size - TAIL_BYTES, 0) // 4 * 4)
    return Survey(size, file.read(), has_quotes, has_spaces)
