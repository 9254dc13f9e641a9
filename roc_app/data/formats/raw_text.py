"""Text that ReadStat passes on byte for byte, so that Python decodes it.

ReadStat does not know Python's names for encodings. In Hebrew and Vietnamese code pages it also
moves the last letter of each text to the start of the next.
"""

import codecs
from typing import Any

from roc_app.errors import InputError

# Every byte is one character in it.
RAW_BYTES = "ISO-8859-1"
MISREAD_ENCODINGS = ("WINDOWS-1255", "WINDOWS-1258")


def check_encoding(encoding: str) -> None:
    """The files' own keywords are ASCII, which rules out UTF-16 and its like."""
    try:
        keeps_ascii = b"text".decode(encoding, "replace") == "text"
    except LookupError:
        keeps_ascii = False
    if not keeps_ascii:
        raise InputError(f"Its text cannot be in the encoding {encoding}.", choice="encoding")


def decoded(value: Any, encoding: str) -> Any:
    """With every text in it decoded, however deep in lists and dictionaries."""
    if isinstance(value, str):
        decoder = codecs.getincrementaldecoder(encoding)()
        # This drops a last character that a column's width has cut in two.
        return decoder.decode(value.encode(RAW_BYTES), final=False)
    if isinstance(value, list):
        return [decoded(item, encoding) for item in value]
    if isinstance(value, dict):
        return {decoded(key, encoding): decoded(item, encoding) for key, item in value.items()}
    return value
