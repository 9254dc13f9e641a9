"""One quick pass over a text file, which is never held whole."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import chardet
import numpy as np

from roc_app.data import limits
from roc_app.data.layout import HEAD_ROWS
from roc_app.data.options import ENCODINGS
from roc_app.errors import InputError
from roc_app.progress import Progress

BLOCK_BYTES, TAIL_BYTES, EVIDENCE_BYTES = 1 << 17, 1 << 14, 1 << 21
_LATIN = [name for name in ENCODINGS if re.match("ascii|utf|cp125[0247]", name)]


@dataclass(frozen=True)
class Survey:
    size: int
    # The first block and those with bytes past ASCII, which are all that tells encodings apart.
    evidence: bytes
    tail: bytes
    # Whether any line after the first has them. Without them, reading can skip some work.
    has_quotes: bool
    has_spaces: bool

    def encoding(self) -> str:
        # Other scripts fill whole words with high bytes. Without this, a lone µ passes for Thai.
        is_latin = self.evidence.isascii() or not re.search(rb"[\x80-\xff]{3}", self.evidence)
        found = chardet.detect(
            self.evidence,
            max_bytes=len(self.evidence),
            include_encodings=_LATIN if is_latin else ENCODINGS,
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
    evidence = bytearray()
    has_quotes = has_spaces = False
    for number, block in enumerate(_blocks(file)):
        progress(0.2 * number * BLOCK_BYTES / size)
        if not number or (len(evidence) < EVIDENCE_BYTES and not block.isascii()):
            evidence += block
        start = 0 if number else block.find(b"\n") + 1
        has_quotes = has_quotes or block.find(b'"', start) >= 0
        # In the first line only a space before a quote matters, as it would hide the quote.
        has_spaces = has_spaces or block.find(b" ", start) >= 0 or b' "' in block[:start]
    file.seek(max(size - TAIL_BYTES, 0) // 4 * 4)
    return Survey(size, bytes(evidence), file.read(), has_quotes, has_spaces)
