"""JMP's data tables."""

import json
import struct
from dataclasses import replace
from pathlib import Path

import jmp_convert

from roc_app.data import limits
from roc_app.data.formats.columns import code_text, from_arrow, table_of
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress

# The type of an uncompressed column of 8-byte numbers.
_PLAIN_NUMBERS = b"\x01"


def read_jmp(path: Path, progress: Progress) -> Table:
    progress(0.1)
    try:
        stored = jmp_convert.read_jmp(path)
    except jmp_convert.UnsupportedError as error:
        raise InputError(
            f"It is a JMP file with content that is not read ({error}). In JMP, export it as CSV."
        ) from None
    except jmp_convert.JmpError as error:
        raise InputError(
            f"It is a JMP file that is damaged, truncated or of an unknown version ({error}). "
            "In JMP, export it as CSV."
        ) from None
    limits.check_shape(*stored.shape)
    if stored.num_columns and _is_cut_short(
        path.read_bytes(), stored.column_names[-1], len(stored)
    ):
        raise InputError("It is truncated. Copy or save it again.")
    columns = []
    for field, values in zip(stored.schema, stored.columns, strict=True):
        column = from_arrow(values)
        labels = json.loads((field.metadata or {}).get(b"jmp:value_labels", b"{}"))
        if column.numbers is not None:
            labels = {code_text(float(code)): label for code, label in labels.items()}
        columns.append(replace(column, name=field.name, labels=labels))
    return table_of(columns)


def _is_cut_short(content: bytes, last_name: str, rows: int) -> bool:
    """jmp_convert counts back from a column's end, so a few lost bytes would shift every number."""
    name = last_name.encode()
    heading = struct.pack("<H", len(name)) + name
    found = content.rfind(heading + _PLAIN_NUMBERS)
    if found < 0:
        return False
    # After the name come the type and format, then two blocks that state their lengths.
    position = found + len(heading) + 13
    position += 8 + int.from_bytes(content[position : position + 8], "little") + 2
    position += 4 + int.from_bytes(content[position : position + 4], "little")
    return position <= len(content) < position + 8 * rows
