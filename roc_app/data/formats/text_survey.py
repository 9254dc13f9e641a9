"""What is learnt of a text file before it is split into cells."""

import codecs
from dataclasses import dataclass
from typing import BinaryIO

import chardet
import numpy as np

from roc_app.data import limits
from roc_app.data.layouts.layout import HEAD_ROWS
from roc_app.data.options import ENCODINGS
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched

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


def survey(file: BinaryIO, progress: Progress = unwatched) -> Survey:
    """A file with too many rows is refused."""
    size = file.seek(0, 2)
    file.seek(0)
    # Where lines end in a bare carriage return, none is set apart.
    first_line = b"".join(file.readline(BLOCK_BYTES).rpartition(b"\n")[:2])
    file.seek(len(first_line))
    has_quotes = False
    # In the first line only a space before a quote matters, as it would hide the quote.
    has_spaces = b' "' in first_line
    lines = 1
    while block := file.read(BLOCK_BYTES):
        progress(0.2 * file.tell() / size)
        has_quotes = has_quotes or b'"' in block
        has_spaces = has_spaces or b" " in block
        if size > 2 * limits.MAX_ROWS:
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            limits.check_shape(lines - HEAD_ROWS, 1)
        elif has_quotes and has_spaces:
            break
    file.seek(max(size - TAIL_BYTES, 0) // 4 * 4)
    return Survey(size, file.read(), has_quotes, has_spaces)
