"""Names made shorter, in a way that keeps what tells them apart."""

import re
from collections import Counter
from collections.abc import Sequence

# A word with the spaces or signs before it. A long word counts as several.
_PIECES = re.compile(r"[\W_]*[^\W_]{1,10}\)?|[\W_]+")


def short_names(names: Sequence[str], letters: int) -> list[str]:
    """Each has about so many letters at most, unless it needs more to differ from the others."""
    in_pieces = [_PIECES.findall(name) for name in names]
    starts = Counter(start for pieces in in_pieces for start in _starts(pieces))
    short = [_shortened(pieces, _telling(pieces, starts), letters) for pieces in in_pieces]
    return short if len(set(short)) == len(set(names)) else list(names)


def _starts(pieces: list[str]) -> list[tuple[str, ...]]:
    return [tuple(pieces[:length]) for length in range(len(pieces) + 1)]


def _telling(pieces: list[str], starts: Counter[tuple[str, ...]]) -> set[int]:
    """The first position, and each one at which another name parts from this."""
    sharing = [starts[start] for start in _starts(pieces)]
    return {0} | {at for at in range(len(pieces)) if sharing[at + 1] < sharing[at]}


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
