"""Conditions as lines of a column, a comparison and a value, to a formula's tree and back."""

import math
import re
from dataclasses import dataclass
from enum import Enum
from functools import partial, reduce

from roc_app.core.steps.formulas.reading import is_date
from roc_app.core.steps.formulas.tree import (
    COMPARISONS,
    LOGIC,
    Among,
    Call,
    Name,
    Node,
    Not,
    Number,
    Operation,
    Word,
)
from roc_app.errors import InputError

_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_PERHAPS_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


class Comparison(Enum):
    AT_LEAST = ">="
    ABOVE = ">"
    AT_MOST = "<="
    BELOW = "<"
    EQUAL = "="
    UNEQUAL = "!="
    AMONG = "in"
    NOT_AMONG = "not in"
    MISSING = "missing"
    PRESENT = "not missing"

    @property
    def takes_limit(self) -> bool:
        return self.value in COMPARISONS

    @property
    def takes_words(self) -> bool:
        return self in (Comparison.AMONG, Comparison.NOT_AMONG)


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: Comparison
    # A number, or a date.
    limit: Number | Word | None = None
    words: tuple[str, ...] = ()

    def tree(self) -> Node:
        column = Name(self.column)
        if self.limit is not None:
            return Operation(self.comparison.value, column, self.limit)
        if not self.comparison.takes_words:
            missing = Call("missing", (column,))
            return missing if self.comparison is Comparison.MISSING else Not(missing)
        is_wanted = self.comparison is Comparison.AMONG
        if len(self.words) == 1:
            return Operation("=" if is_wanted else "!=", column, Word(self.words[0]))
        among = Among(column, tuple(map(Word, self.words)))
        return among if is_wanted else Not(among)


@dataclass(frozen=True)
class Conditions:
    lines: tuple[Condition, ...]
    # "and" or "or".
    joiner: str = "and"

    def tree(self) -> Node:
        return reduce(partial(Operation, self.joiner), (line.tree() for line in self.lines))


def conditions_in(tree: Node) -> Conditions | None:
    """None where lines cannot say the same, as when "and" is mixed with "or"."""
    joiner = tree.operator if isinstance(tree, Operation) and tree.operator in LOGIC else "and"
    parts = _joined_by(joiner, tree)
    lines = tuple(filter(None, map(_condition_in, parts)))
    return Conditions(lines, joiner) if len(lines) == len(parts) else None


def _joined_by(joiner: str, tree: Node) -> list[Node]:
    if isinstance(tree, Operation) and tree.operator == joiner:
        return _joined_by(joiner, tree.left) + _joined_by(joiner, tree.right)
    return [tree]


def _condition_in(tree: Node) -> Condition | None:
    match tree:
        case Operation(sign, Name(column), Number() as limit) if sign in COMPARISONS:
            return Condition(column, Comparison(sign), limit)
        case Operation(sign, Name(column), Word(text)) if sign in COMPARISONS and is_date(text):
            return Condition(column, Comparison(sign), Word(text))
        case Operation("=", Name(column), Word(text)):
            return Condition(column, Comparison.AMONG, words=(text,))
        case Operation("!=", Name(column), Word(text)):
            return Condition(column, Comparison.NOT_AMONG, words=(text,))
        case Among(Name(column), choices):
            return _among(column, Comparison.AMONG, choices)
        case Not(Among(Name(column), choices)):
            return _among(column, Comparison.NOT_AMONG, choices)
        case Call("missing", (Name(column),)):
            return Condition(column, Comparison.MISSING)
        case Not(Call("missing", (Name(column),))):
            return Condition(column, Comparison.PRESENT)
    return None


def _among(
    column: str, comparison: Comparison, choices: tuple[Number | Word, ...]
) -> Condition | None:
    words = tuple(choice.text for choice in choices if isinstance(choice, Word))
    return Condition(column, comparison, words=words) if len(words) == len(choices) else None


def typed_number(text: str) -> Number:
    """With a decimal point or a decimal comma."""
    text = text.strip().replace("−", "-")
    if _PERHAPS_THOUSANDS.fullmatch(text):
        raise InputError(
            f"“{text}” can be read in two ways. Type {text.replace(',', '')} or "
            f"{text.replace(',', '.')}."
        )
    if not _NUMBER.fullmatch(text) or math.isinf(value := float(text.replace(",", "."))):
        raise InputError(f"“{text}” is not a number. Type one such as 18 or 0.5, with no unit.")
    return Number(value)


def typed_date(text: str) -> Word:
    if not is_date(text.strip()):
        raise InputError("Type the date as year, month and day: 2020-01-31.")
    return Word(text.strip())
