"""Telling, without reading each cell, that few of a long column's cells can be values.

Reading a million different notes takes seconds, and looking at how each starts takes very little.
"""

from typing import Any

import pyarrow.compute as pc

from roc_app.data.cells.spellings import LEADING_WORDS
from roc_app.data.pieces import PIECE_ROWS, by_piece
from roc_app.data.words import ABOVE_RANGE, BELOW_RANGE

# Spaces, marks and symbols, listed because Unicode's classes are slow to compile. Their case
# counts, or the sign for kelvins would match a K.
_SIGN = r"(?-i:[\x00-/:-@\[-`{-¿\x{1680}\x{2000}-\x{2bff}\x{3000}])"
_WORDED = f"{LEADING_WORDS}|{BELOW_RANGE}|{ABOVE_RANGE}".replace(" ?", " ").replace(
    " ", f"{_SIGN}*"
)
# Every cell that has a value starts so. Full-width letters and digits stand for the usual ones.
_MAY_BE_VALUE = rf"(?is)^{_SIGN}*(?:[\d<>∞！-～]|inf(?:inity)?(?:[^a-z]|$)|{_WORDED})"
_WORD = r"[a-zà-öø-ӿ]+[,.;:]?\s+"
_NO_VALUE = (
    r"(?is)^(?:"
    # A date, a range, a code or a telephone number.
    r"\+?\d+[-/][\da-z]|\(\d+\) ?\d|\d\d?\.\d\d?\.\d\d"
    # More words than a unit has.
    rf"|\d(?:[\d.,]*|.*\s){_WORD}{_WORD}[a-zà-öø-ӿ]"
    # A UUID or a hash.
    r"|[\da-f]{8}-[\da-f]{4}-|[\de]*[a-df][\da-f]{16})"
)


def count_possible_values(texts: Any) -> int:
    """At least as many as the cells that are a number in some notation, or a limit in words."""

    def in_piece(piece: Any) -> int:
        starts_well = pc.match_substring_regex(piece, _MAY_BE_VALUE)
        if not starts_well.true_count:
            return 0
        cells = piece if starts_well.true_count == len(piece) else piece.filter(starts_well)
        return int(pc.match_substring_regex(cells, _NO_VALUE).false_count)

    # Long pieces, as each compiles the patterns anew.
    return sum(by_piece(in_piece, texts, 4 * PIECE_ROWS))
