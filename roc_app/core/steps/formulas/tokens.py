"""A formula's text, cut into names, numbers, words and signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from roc_app.core.steps.formulas.tree import KEYWORDS
from roc_app.errors import InputError

BARE_NAME = re.compile(r"[^\W\d][\w.]*")
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_SIGN = re.compile(r"<=|>=|==|!=|<>|\*\*|[-+*/^=<>(),≤≥≠−×÷]")
_USUAL_SIGN = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="} | {
    "**": "^",
    "−": "-",
    "×": "*",
    "÷": "/",
}
# Each opening mark, with those that close it. A closing mark is doubled to stand for itself.
_CLOSING = {"[": "]", '"': '"', "'": "'", "“": "”“", "”": "”", "„": "“”", "‘": "’"}
_INSTEAD = {
    "&": "Write “and”.",
    "|": "Write “or”.",
    "!": "Write “not”.",
    ";": "Put commas between a function’s values.",
    "%": "Write the number as the column holds it, without the percent sign.",
}
BRACKETS_HINT = "Put a column’s name in square brackets if it has spaces or signs: [CSF glucose]."


class Kind(Enum):
    NUMBER = auto()
    WORD = auto()
    BARE_NAME = auto()
    BRACKETED_NAME = auto()
    # A keyword counts as a sign.
    SIGN = auto()
    END = auto()


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    start: int


class FormulaError(InputError):
    """`position` counts characters from 0, so that an editor can put its cursor there."""

    def __init__(self, formula: str, position: int, problem: str) -> None:
        shown = formula if len(formula) <= 80 else f"…{formula[max(position - 30, 0) :][:60]}…"
        place = "at its end" if position >= len(formula) else f"at character {position + 1}"
        super().__init__(f"In the formula “{shown}”, {place}: {problem}")
        self.position = position


def tokens_of(formula: str) -> Iterator[Token]:
    at = 0
    while at < len(formula):
        if formula[at].isspace():
            at += 1
        else:
            token, at = _token_at(formula, at)
            yield token
    yield Token(Kind.END, "", len(formula))


def _token_at(formula: str, at: int) -> tuple[Token, int]:
    """The token, and where it ends."""
    if formula[at] in _CLOSING:
        return _enclosed(formula, at)
    if match := _NUMBER.match(formula, at):
        return Token(Kind.NUMBER, match[0], at), match.end()
    if match := _SIGN.match(formula, at):
        return Token(Kind.SIGN, _USUAL_SIGN.get(match[0], match[0]), at), match.end()
    if match := BARE_NAME.match(formula, at):
        if match[0].lower() in KEYWORDS:
            return Token(Kind.SIGN, match[0].lower(), at), match.end()
        return Token(Kind.BARE_NAME, match[0], at), match.end()
    advice = _INSTEAD.get(formula[at], BRACKETS_HINT)
    raise FormulaError(formula, at, f"“{formula[at]}” has no meaning here. {advice}")


def _enclosed(formula: str, at: int) -> tuple[Token, int]:
    marks = _CLOSING[formula[at]]
    mark = f"[{re.escape(marks)}]"
    inside = re.compile(f"((?:[^{re.escape(marks)}]|{mark}{mark})*+){mark}")
    match = inside.match(formula, at + 1)
    if match is None:
        raise FormulaError(formula, at, f"the {formula[at]} lacks its closing {marks[0]}.")
    kind = Kind.BRACKETED_NAME if formula[at] == "[" else Kind.WORD
    return Token(kind, re.sub(f"({mark}){mark}", r"\1", match[1]), at), match.end()
