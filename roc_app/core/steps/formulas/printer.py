"""A formula's tree to text that parses as the same tree."""

from collections.abc import Iterable
from enum import IntEnum, auto

from roc_app.core.steps.formulas.tokens import BARE_NAME
from roc_app.core.steps.formulas.tree import (
    COMPARISONS,
    KEYWORDS,
    Among,
    Call,
    Name,
    Negative,
    Node,
    Not,
    Number,
    Operation,
    Word,
)
from roc_app.data.words import number_text


class _Rank(IntEnum):
    """How tightly it binds."""

    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    VALUE = auto()


_RANKS = {
    "or": _Rank.OR,
    "and": _Rank.AND,
    **dict.fromkeys(COMPARISONS, _Rank.COMPARISON),
    "+": _Rank.SUM,
    "-": _Rank.SUM,
    "*": _Rank.PRODUCT,
    "/": _Rank.PRODUCT,
    "^": _Rank.POWER,
}
_TYPESET = {"<=": "≤", ">=": "≥", "!=": "≠", "*": "×", "-": "−"}


def as_text(tree: Node, *, typeset: bool = False) -> str:
    """`typeset` is for a sentence: ≥ for >=, and ln for log, which readers may take for log10."""

    def part(node: Node, loosest: int) -> str:
        text = as_text(node, typeset=typeset)
        return f"({text})" if _rank(node) < loosest else text

    def listed(nodes: Iterable[Node]) -> str:
        return f"({', '.join(part(node, _Rank.OR) for node in nodes)})"

    match tree:
        case Number(value):
            return number_text(value)
        case Word(text):
            return '"' + text.replace('"', '""') + '"'
        case Name(name):
            is_plain = BARE_NAME.fullmatch(name) and name.lower() not in KEYWORDS
            return name if is_plain else "[" + name.replace("]", "]]") + "]"
        case Negative(Number(value)):
            return f"-({number_text(value)})"
        case Negative(operand):
            return "-" + part(operand, _Rank.POWER)
        case Not(Among(operand, choices)):
            return f"{part(operand, _Rank.SUM)} not in {listed(choices)}"
        case Not(operand):
            return "not " + part(operand, _Rank.SUM)
        case Among(operand, choices):
            return f"{part(operand, _Rank.SUM)} in {listed(choices)}"
        case Call(function, arguments):
            return ("ln" if typeset and function == "log" else function) + listed(arguments)
        case Operation(operator, left, right):
            rank = _RANKS[operator]
            chains = rank not in (_Rank.COMPARISON, _Rank.POWER)
            sign = _TYPESET.get(operator, operator) if typeset else operator
            return f"{part(left, rank if chains else rank + 1)} {sign} {part(right, rank + 1)}"


def _rank(node: Node) -> _Rank:
    match node:
        case Operation():
            return _RANKS[node.operator]
        case Not():
            return _Rank.NOT
        case Among():
            return _Rank.COMPARISON
        case Negative():
            return _Rank.SIGN
        case Number() if node.value < 0:
            return _Rank.SIGN
    return _Rank.VALUE
