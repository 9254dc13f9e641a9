"""What an outcome's levels probably mean. It orders a question's answers, and decides nothing."""

import re

from roc_app.core.identifiers import spaced
from roc_app.data.levels import Level
from roc_app.data.words import level_key, mean_the_same

CONTROLS = re.compile(r"[ck]ontr[oô]l|ctrl|healthy|\bnormal|benign|negative|\bnon?\b")
_CENSORED = re.compile(r"\b[cz]ens(or|ur|ier)|\bcens\b")
_NO_EVENT = re.compile(
    r"\b(alive|living|surviv(ed|or)|lost|ltfu|withdr\w+|drop(ped)?[ -]?out|ongoing|none|ned|free"
    r"|end of|no (event|relapse|recurrence|progression))\b"
)
_OTHER_EVENT = re.compile(r"\b(other|competing|unrelated|non|without)\b")
_UNKNOWN = re.compile(r"unknown|unk|not known")


def seems_censored(level: Level) -> bool:
    words = spaced(level.name)
    says_no = mean_the_same(level_key(level.name), "no")
    return says_no or bool(_CENSORED.search(words) or _NO_EVENT.search(words))


def seems_unknown(level: Level) -> bool:
    return bool(_UNKNOWN.fullmatch(spaced(level.name)))


def likely_positive_first(levels: list[Level]) -> list[Level]:
    """The condition is usually the rarer level, unless its name says otherwise."""
    if any(_CENSORED.search(spaced(level.name)) for level in levels):
        return likely_event_first(levels)

    def doubts(level: Level) -> tuple[bool, bool, int]:
        says_no = mean_the_same(level_key(level.name), "no")
        is_negative = says_no or bool(CONTROLS.search(spaced(level.name)))
        return seems_unknown(level), is_negative, level.rows

    return sorted(levels, key=doubts)


def likely_censored_first(levels: list[Level]) -> list[Level]:
    """By its name; or else the lowest code, as in 0, 1, 2 and in 1, 2; or else the commonest."""

    def doubts(level: Level) -> tuple[bool, bool, int, int]:
        code = int(level.name) if level.name.isdecimal() else 0
        return seems_unknown(level), not seems_censored(level), code, -level.rows

    return sorted(levels, key=doubts)


def likely_event_first(levels: list[Level], *, has_censored: bool = True) -> list[Level]:
    """The event that is studied is usually commoner than those that compete with it.

    `has_censored` says that one of these levels means censored, whatever their names.
    """
    censored = likely_censored_first(levels)[:1] if has_censored else []

    def doubts(level: Level) -> tuple[bool, bool, bool, int]:
        is_censored = level in censored or seems_censored(level)
        is_other = bool(_OTHER_EVENT.search(spaced(level.name)))
        return seems_unknown(level), is_censored, is_other, -level.rows

    return sorted(levels, key=doubts)
