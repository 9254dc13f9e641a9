"""Names made shorter, in a way that keeps what tells them apart."""

import re
from collections.abc import Sequence

# A word with the spaces or signs before it. A long word counts as several.
_PIECES = re.compile(r"[\W_]*[^\W_]{1,10}\)?|[\W_]+")


def short_names(names: Sequence[str], letters: int) -> list[str]:
    """Each has about so many letters at most, unless it needs more to differ from the others."""
    in_pieces = [_PIECES.findall(name) for name in names]
    short = [_shortened(pieces, _telling(pieces, in_pieces), letters) for pieces in in_pieces]
    return short if len(set(short)) == len(set(names)) else list(names)


def _telling(pieces: list[str], others: Sequence[list[str]]) -> set[int]:
    """The positions at which it first differs from each other name."""
    positions = set()
    for other in others:
        differing = (at for at, piece in enumerate(pieces) if other[at : at + 1] != [piece])
        positions.add(next(differing, 0))
    return positions


def _shortened(pieces: list[str], telling: set[int], letters: int) -> str:
    kept = set(telling)
    for position in range(len(pieces)):
        if len(_joined(pieces, kept | {position})) > letters and position not in kept:
            break
        kept.add(position)
    return min("".join(pieces), _joined(pieces, kept), key=len)


def _joined(pieces: list[str], kept: set[int]) -> str:
    text = ""
    for position, piece in enumerate(pieces):
        if position in kept:
            text += piece
        elif not text.endswith("…"):
            text += "…"
    return text
