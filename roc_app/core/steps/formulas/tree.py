"""A formula as a tree. `parser.parse` reads one from text, and `printer.as_text` writes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from roc_app.core.kinds import Relevel

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
LOGIC = ("and", "or")
KEYWORDS = (*LOGIC, "not", "in")


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Word:
    """Text in quotes."""

    text: str


@dataclass(frozen=True)
class Name:
    """A column."""

    name: str


@dataclass(frozen=True)
class Negative:
    operand: "Node"


@dataclass(frozen=True)
class Not:
    operand: "Node"


@dataclass(frozen=True)
class Operation:
    # One of + - * / ^, COMPARISONS or LOGIC.
    operator: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Among:
    """`operand in (choices)`"""

    operand: "Node"
    choices: tuple[Number | Word, ...]


@dataclass(frozen=True)
class Call:
    # A key of FUNCTIONS.
    function: str
    arguments: tuple["Node", ...]


Node: TypeAlias = Number | Word | Name | Negative | Not | Operation | Among | Call


@dataclass(frozen=True)
class Function:
    example: str
    meaning: str
    fewest_arguments: int = 1
    most_arguments: int = 1


_MANY = 100
FUNCTIONS = {
    "log": Function("log(x)", "the natural logarithm"),
    "ln": Function("ln(x)", "the natural logarithm"),
    "log2": Function("log2(x)", "the logarithm to base 2"),
    "log10": Function("log10(x)", "the logarithm to base 10"),
    "exp": Function("exp(x)", "e to the power of x"),
    "sqrt": Function("sqrt(x)", "the square root"),
    "abs": Function("abs(x)", "the number without its sign"),
    "round": Function("round(x, 1)", "x to that many decimals, with halves away from 0", 1, 2),
    "min": Function("min(a, b)", "the least of a row’s values", 2, _MANY),
    "max": Function("max(a, b)", "the greatest of a row’s values", 2, _MANY),
    "mean": Function("mean(a, b)", "the mean of a row’s values", 2, _MANY),
    "if": Function("if(condition, a, b)", "a where the condition holds, and otherwise b", 3, 3),
    "missing": Function("missing(x)", "Yes where x has no value"),
    "bands": Function("bands(x, 40, 65)", "ordered groups, each from its lower edge", 2, _MANY),
}


def parts_of(node: Node) -> tuple[Node, ...]:
    match node:
        case Negative() | Not() | Among():
            return (node.operand,)
        case Operation():
            return node.left, node.right
        case Call():
            return node.arguments
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in parts_of(node):
        yield from walk(part)


def columns_in(node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name)))


def _with_parts(node: Node, change: Callable[[Node], Node]) -> Node:
    match node:
        case Negative() | Not() | Among():
            return replace(node, operand=change(node.operand))
        case Operation():
            return Operation(node.operator, change(node.left), change(node.right))
        case Call():
            return Call(node.function, tuple(map(change, node.arguments)))
    return node


def with_columns(node: Node, rename: Callable[[str], str]) -> Node:
    if isinstance(node, Name):
        return Name(rename(node.name))
    return _with_parts(node, lambda part: with_columns(part, rename))


def with_levels(node: Node, relevel: Relevel) -> Node:
    """With each word that is compared with a column under its new name, or names."""

    def words(column: Name, word: Word) -> tuple[Word, ...]:
        return tuple(map(Word, relevel(column.name, [word.text])))

    match node:
        case Among(Name() as column, choices):
            groups = (words(column, c) if isinstance(c, Word) else (c,) for c in choices)
            return Among(column, tuple(choice for group in groups for choice in group))
        case Operation("=" | "!=", Name() as column, Word() as word) | Operation(
            "=" | "!=", Word() as word, Name() as column
        ):
            new = words(column, word)
            if len(new) > 1:
                return Among(column, new) if node.operator == "=" else Not(Among(column, new))
            return node if new == (word,) else Operation(node.operator, column, new[0])
    return _with_parts(node, lambda part: with_levels(part, relevel))
