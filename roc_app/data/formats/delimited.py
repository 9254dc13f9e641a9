"""Text with a separator between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools
from roc_app.data import limits
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.formats.text_survey import Survey, find_encoding, survey
from roc_app.data.layouts.assembly import assemble
from roc_app.data.layouts.cell_range import CellRange
from roc_app.data.layouts.layout import HEAD_ROWS, Layout, find_layout, rows_in_head
from roc_app.data.layouts.other_rows import only_observations
from roc_app.data.layouts.row_roles import HEAD_COLUMNS
from roc_app.data.options import ENCODINGS, SEPARATORS, Pasted, ReadOptions
from roc_app.data.pieces import PIECE_ROWS, bytes_of, in_one_piece
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress

HEAD_CHARACTERS = 1 << 21
# A file with so many columns is read in one piece, up to a size whose cells fit in memory.
MANY_COLUMNS, WHOLE_BYTES = 500, 2 * 10**8
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*')


def read_delimited(source: Path | Pasted, options: ReadOptions, progress: Progress) -> Table:
    pasted = isinstance(source, Pasted)
    cells = CellRange.parse(options.cell_range)
    with (
        io.BytesIO(source.text.encode(errors="replace"))
        if isinstance(source, Pasted)
        else source.open("rb") as file
    ):
        about = survey(file, progress)
        encoding = "utf-8" if pasted else options.encoding or find_encoding(file)
        try:
            lines = _head_lines(file, encoding, rows_in_head(options))
            declared = _DECLARED_SEPARATOR.fullmatch(lines[0]) if lines else None
            separator = options.separator or (
                declared[1] if declared else _find_separator(lines[cells.rows])
            )
            first_rows = _split(lines, separator)
            if declared:
                first_rows[0] = []
            head = [row[cells.columns] for row in first_rows[cells.rows]]
            layout = find_layout(head, options)
            skip = layout.top + layout.first_data
            tail = (
                about.tail.decode(encoding, "ignore").splitlines(True)[1:]
                if len(lines) >= HEAD_ROWS and cells.bottom is None
                else []
            )
            rows = first_rows[skip : cells.bottom] + _split(tail[-HEAD_ROWS:], separator)
            width = max([1, *map(len, first_rows + rows)])
            # Later lines may be longer than the first, so only a file far past a limit stops here.
            estimated_rows = about.size * len(lines) // max(sum(map(len, lines)), 1)
            limits.check_shape(estimated_rows // 4, width)
            file.seek(0)
            # pandas reads a path on all cores.
            stream = source if isinstance(source, Path) else file
            body = _read_body(stream, encoding, separator, slice(skip, cells.bottom), width, about)
        except UnicodeError:
            raise InputError(
                f"It is not text in the encoding {encoding}.", choice="encoding"
            ) from None
        except LookupError:
            raise InputError(f"There is no encoding “{encoding}”.", choice="encoding") from None
    progress(0.8)
    if head and body and about.has_quotes:
        _check_quotes(body, separator, len(first_rows[layout.top + (layout.header or 0)]), skip)
    body = body[cells.columns]
    head = _with_row_names(head, layout, separator, lines[cells.rows])
    table = assemble(head, layout, body, replace(options, separator=separator, encoding=encoding))
    extent = replace(cells, right=cells.right or width)
    table = only_observations(table, head[: layout.header or 0], extent, options)
    _check_alignment(table, head, layout, body, separator)
    separator_names = {character: name for name, character in SEPARATORS.items()}
    name = separator_names.get(separator, f"“{separator}”")
    described = f"Text, {ENCODINGS.get(encoding, encoding)}, separated by {name}"
    ends_with_line_break = about.tail.rstrip(b"\0").endswith((b"\n", b"\r"))
    notices: tuple[str, ...]
    if cells.bottom is None and not ends_with_line_break and _last_is_short(rows):
        notices = ("The last row is shorter than the others: the file may be truncated.",)
    else:
        notices = _short_rows(table, head, layout.top)
    return replace(
        table, description=(described, *table.description), notices=table.notices + notices
    )


def _head_lines(file: BinaryIO, encoding: str, count: int) -> list[str]:
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    lines = []
    size = 0
    for line in islice(text, count):
        lines.append(line)
        size += len(line)
        if size > HEAD_CHARACTERS and len(lines) > count - HEAD_ROWS + 10:
            break
        limits.check_shape(1, max(map(line.count, "\t;|,")))
    text.detach()
    if lines and re.match(
        r"\s*(<(!doctype|html|\?xml|table|head|meta)|MIME-Version)", lines[0], re.I
    ):
        raise InputError(
            "It is a web page or XML, whatever its name says. Open it in a spreadsheet program "
            "and save it as xlsx or CSV."
        )
    return [lines[0].removeprefix("\ufeff"), *lines[1:]] if lines else []


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error:
        raise InputError(
            "It has a cell too long for a table, or a quote that is never closed."
        ) from None


def _find_separator(lines: list[str]) -> str:
    """The separator that leaves the fewest cells holding another one."""
    # Quoted text may hold any separator, so a letter stands in for it.
    text = re.sub(r'"[^"]*"', "q", "".join(line[:1000].rstrip("\r\n") + "\n" for line in lines))

    def merit(separator: str) -> float:
        rows = [line.split(None if separator == " " else separator) for line in text.splitlines()]
        usual = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
        total = 0.0
        for row in rows:
            if len(row) > 1:
                cells = [cell.strip() for cell in row[:HEAD_COLUMNS]]
                clean = sum(not re.search("[\t;|,]", c) or looks_like_number(c) for c in cells)
                total += clean / len(cells) * (1 if len(row) == usual[0][0] else 0.8)
        return total

    merits = {separator: merit(separator) for separator in SEPARATORS.values() if separator in text}
    if not merits:
        return ","
    # Spaces and commas also turn up in titles and numbers, so they have to win clearly.
    handicap = {" ": 0.7, ",": 0.85}
    return max(merits, key=lambda separator: merits[separator] * handicap.get(separator, 1))


def _last_is_short(rows: list[list[str]]) -> bool:
    if len(rows) < 3 or not any(map(looks_like_number, rows[-1])):
        return False
    return len(rows[-1]) < min(len(row) for row in rows[-10:-1])


def _short_rows(table: Table, head: list[list[str]], top: int) -> tuple[str, ...]:
    """Some programs leave off a row's last empty cells, so only a rare short row gets a notice."""
    lengths = {
        int(number): len(head[number - top - 1])
        for number in table.row_numbers[: len(head)]
        if number <= top + len(head)
    }
    widest = max(lengths.values(), default=0)
    short = [number for number, length in lengths.items() if length < widest]
    if not short or 5 * len(short) > len(lengths):
        return ()
    return (
        f"Row {short[0]} has fewer cells than the others. Check that its values are in the right "
        "columns.",
    )


def _check_quotes(body: list[Column], separator: str, width: int, skip: int) -> None:
    """Two stray quotes, such as ditto marks, turn the rows between them into one cell."""
    for column in body:
        for row, cell in islice(_cells_with_line_breaks(column), 1000):
            pieces = re.split(f"[\n{re.escape(separator)}]", cell)
            like_rows = len(pieces) - 1 == width * cell.count("\n")
            if like_rows and any(looks_like_number(piece.strip()) for piece in pieces):
                raise InputError(
                    f"A stray quote mark in row {row + skip + 1} swallows the rows after it. "
                    "Remove it, or double it."
                )


def _cells_with_line_breaks(column: Column) -> Iterator[tuple[int, str]]:
    """Each with its row."""
    for start in range(0, len(column), PIECE_ROWS):
        piece = in_one_piece(column.texts[start : start + PIECE_ROWS])
        characters, _ = bytes_of(piece)
        # Arrow's search takes ten times as long.
        if (characters == ord("\n")).any():
            rows = pc.indices_nonzero(pc.match_substring(piece, "\n"))
            yield from ((start + row, piece[row].as_py()) for row in rows.to_pylist())


def _read_body(
    stream: Path | BinaryIO, encoding: str, separator: str, rows: slice, width: int, about: Survey
) -> list[Column]:
    """Every cell as text: a column becomes numbers only when it is used, and as a whole."""
    try:
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if separator == " " else separator,
            # Only UTF-8 is read on all cores.
            encoding="utf-8" if encoding == "ascii" else encoding,
            compression=None,
            header=None,
            nrows=rows.stop,
            # One column more than the first rows have, for a stray separator
            # at the end of a later row.
            names=range(width + 1),
            # The small type saves four bytes a cell, but holds no more than 2 GB.
            dtype=pd.ArrowDtype(pa.string() if about.size < 10**9 else pa.large_string()),
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=about.has_spaces,
            # Reading in pieces costs time for each column of each piece.
            low_memory=width < MANY_COLUMNS or about.size > WHOLE_BYTES,
        )
    except pd.errors.EmptyDataError:
        return []
    except pd.errors.ParserError as error:
        if long := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise _too_many_cells(int(long[1])) from None
        if "EOF inside string" in str(error):
            raise InputError(
                "A quote is opened and never closed: the file may be truncated."
            ) from None
        raise
    limits.check_shape(len(frame) - rows.start, width)
    # Not skiprows, which loses a row after a blank line that ends in a bare carriage return.
    return [Column(texts=pa.array(series.array)[rows]) for _, series in frame.items()]


def _with_row_names(
    head: list[list[str]], layout: Layout, separator: str, lines: list[str]
) -> list[list[str]]:
    """R's write.table gives the column of row names no heading."""
    rows = [row for row in head[layout.first_data :] if row]
    if layout.header is None or not rows:
        return head
    # A comma too many in each row may be a decimal comma. But R puts its names in quotes.
    filled_lines = filter(str.strip, lines[layout.header :])
    if separator == "," and not all(line.startswith('"') for line in filled_lines):
        return head
    one_longer = all(len(row) == len(head[layout.header]) + 1 for row in rows)
    if one_longer and any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows):
        return [["Row name", *row] if i == layout.header else row for i, row in enumerate(head)]
    return head


def _check_alignment(
    table: Table, head: list[list[str]], layout: Layout, body: list[Column], separator: str
) -> None:
    """A row with a cell too many, or too few between spaces, has values in the wrong columns."""
    if not len(table):
        return
    lengths = Counter(len(row) for row in head[layout.first_data :] if row)
    width = lengths.most_common(1)[0][0] if layout.header is None else len(head[layout.header])

    def is_empty(column: Column) -> Bools:
        return column.empty().take(table.row_numbers - layout.row_number(layout.first_data))

    for column in body[width:]:
        if not column.is_blank and not (empty := is_empty(column)).all():
            raise _too_many_cells(int(table.row_numbers[empty.argmin()]))
    if separator == " " and (short := is_empty(body[:width][-1])).any():
        raise InputError(
            f"Row {table.row_numbers[short.argmax()]} has too few cells, and with spaces between "
            "cells it is unclear which is missing. Write NA in each gap, or choose another "
            "separator.",
            choice="separator",
        )


def _too_many_cells(row: int) -> InputError:
    return InputError(
        f"Row {row} has more cells than the header. A cell may hold the separator without quotes "
        "around it, as a decimal comma would. Mend that row, or choose the separator or the "
        "header row.",
        choice="separator",
    )
