"""Moving cells about without reading them, and telling which of them hold a value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Ints
from roc_app.data.cells.meanings import is_number_key
from roc_app.data.levels import missing_keys
from roc_app.data.pieces import PIECE_ROWS, bytes_of, in_one_piece
from roc_app.data.table import Column, Table
from roc_app.data.words import MISSING, number_text

TEXT = pa.large_string()
# In an array of rows: there is none, so the cell is empty.
NO_ROW = -1


def texts_of(column: Column) -> Any:
    if column.texts is None:
        return pa.nulls(len(column), TEXT)
    return in_one_piece(column.texts.cast(TEXT))


def unchunked(column: Column) -> Column:
    """Arrow would otherwise join the pieces anew each time that rows are taken."""
    return column if column.texts is None else replace(column, texts=texts_of(column))


def numbers_of(column: Column) -> Any:
    return np.full(len(column), np.nan) if column.numbers is None else column.numbers


def as_texts(column: Column) -> Any:
    """Every cell as text, the numbers too."""
    if column.numbers is None:
        return texts_of(column)
    numbers = column.numbers
    # Arrow would write a long whole number with an exponent.
    is_whole = (numbers == np.rint(numbers)) & (abs(numbers) < 2**63)
    whole = pa.array(np.where(is_whole, numbers, 0).astype(np.int64), mask=~is_whole)
    others = pa.array(numbers, mask=is_whole | np.isnan(numbers))
    return pc.coalesce(whole.cast(TEXT), others.cast(TEXT), texts_of(column))


def repeated_text(name: str, text: str, rows: int) -> Column:
    return Column(name=name, texts=pa.repeat(pa.scalar(text, TEXT), rows))


def under_one_another(parts: Sequence[Column]) -> Column:
    """With the name and the labels of the first."""
    texts = numbers = None
    if any(part.texts is not None for part in parts):
        pieces = [piece for part in parts for piece in _pieces_of_text(part)]
        # Long pieces are not copied. Many short ones would slow all later work.
        is_long = sum(map(len, pieces)) > PIECE_ROWS * len(pieces)
        texts = pa.chunked_array(pieces) if is_long else pa.concat_arrays(pieces)
    if any(part.numbers is not None for part in parts):
        numbers = np.concatenate([numbers_of(part) for part in parts])
    is_derived = parts[0].is_derived and all(part.is_derived or part.is_blank for part in parts)
    return replace(parts[0], texts=texts, numbers=numbers, is_derived=is_derived)


def _pieces_of_text(column: Column) -> Any:
    """Joining them first would copy the cells twice."""
    if isinstance(column.texts, pa.ChunkedArray) and len(column):
        return column.texts.cast(TEXT).chunks
    return [texts_of(column)]


def picked(column: Column, rows: Ints) -> Column:
    """Like `Column.take`, but NO_ROW gives an empty cell."""
    texts = numbers = None
    if column.texts is not None:
        texts = column.texts.take(pa.array(rows, mask=rows == NO_ROW))
    if column.numbers is not None:
        # NO_ROW is the last position.
        numbers = np.append(column.numbers, np.nan).take(rows)
    return replace(column, texts=texts, numbers=numbers)


def emptied(column: Column, unwanted: Bools) -> Column:
    return picked(column, np.where(unwanted, NO_ROW, np.arange(len(column))))


def marked_missing(column: Column, codes: set[str]) -> Column:
    """With a word for these codes. Not empty cells, as the user may take those for a class."""
    if not codes:
        return column
    is_code = holds_code(column, codes)
    rest = emptied(column, is_code)
    return replace(rest, texts=pc.if_else(is_code, "missing", texts_of(rest)))


def starts_with(texts: Any, letters: str) -> Bools:
    """A quick sieve by the first byte. It may let through cells that are empty or not ASCII."""
    characters, starts = bytes_of(texts)
    if not len(characters):
        return np.ones(len(texts), dtype=bool)
    is_wanted = np.zeros(256, dtype=bool)
    is_wanted[list(letters.encode())] = True
    return np.asarray(is_wanted.take(characters.take(starts[:-1], mode="clip")))


def says_missing(texts: Any) -> Bools:
    """The cells such as NA and #N/A."""
    characters, starts = bytes_of(texts)
    if not len(characters):
        return np.asarray(texts.is_valid())
    # No such word ends in a digit, as most numbers and ids do.
    last = characters.take(starts[1:] - 1)
    found = ((last < ord("0")) | (last > ord("9"))) & np.asarray(texts.is_valid())
    if not found.any():
        return np.asarray(found)
    initials = "".join(word[:1] for word in MISSING)
    found &= starts_with(texts, f"{initials}{initials.upper()}#. ")
    words = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_trim_whitespace(texts.filter(found))), ".")
    is_word = pc.is_in(words, pa.array(MISSING, TEXT))
    is_error = pc.match_substring_regex(words, r"^#(n/a|nv|.+[!?])$").fill_null(False)
    found[found] = np.asarray(pc.or_(is_word, is_error))
    return np.asarray(found)


def holds_code(column: Column, codes: set[str]) -> Bools:
    """`codes` are keys, as `level_key` gives them."""
    found = np.zeros(len(column), dtype=bool)
    if codes and column.numbers is not None:
        numbers = [float(code) for code in codes if is_number_key(code) or code in ("inf", "-inf")]
        found |= np.isin(column.numbers, [n for n in numbers if number_text(n) in codes])
    if codes and column.texts is not None:
        texts = pc.utf8_lower(pc.utf8_trim_whitespace(column.texts))
        texts = pc.replace_substring_regex(texts, r"^(-?\d+)[.,]0*$", r"\1")
        found |= np.asarray(pc.is_in(texts, pa.array(codes, TEXT)))
    return found


def has_value(table: Table, column: Column) -> Bools:
    """False where the cell is empty, or holds a word or a code for missing."""
    lacking = column.empty() | holds_code(column, missing_keys(table, column))
    if column.texts is not None:
        texts = texts_of(column)
        worded = says_missing(texts)
        # Among grades such as + and 2+, a dash means negative.
        if worded.any() and pc.any(pc.ends_with(texts, "+")).as_py():
            worded &= np.asarray(pc.not_equal(texts, "-").fill_null(True))
        lacking |= worded
    return ~lacking
