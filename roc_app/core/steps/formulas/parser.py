"""A formula's text to its tree. Nothing here, or later, runs the text as a program."""

import difflib
import math
from collections.abc import Callable
from typing import TypeVar

from roc_app.core.steps.formulas.tokens import BRACKETS_HINT, FormulaError, Kind, Token, tokens_of
from roc_app.core.steps.formulas.tree import (
    COMPARISONS,
    FUNCTIONS,
    Among,
    Call,
    Name,
    Negative,
    Node,
    Not,
    Number,
    Operation,
    Word,
    parts_of,
)
from roc_app.errors import InputError

T = TypeVar("T")
MAX_CHARACTERS = 10_000
# Brackets within brackets, and operations on the results of operations. Python's stack sets both.
MAX_NESTING = 30
MAX_DEPTH = 120
_MOST_DIGITS = 16


def parse(formula: str) -> Node:
    if not formula.strip():
        raise InputError("The formula is empty. Write one such as a / b, or age >= 18.")
    if len(formula) > MAX_CHARACTERS:
        raise InputError(f"A formula may have at most {MAX_CHARACTERS:,} characters.")
    tree = _Parser(formula).whole()
    if _depth(tree) > MAX_DEPTH:
        raise InputError(
            f"A formula may chain at most {MAX_DEPTH} operations. Work it out in several columns."
        )
    return tree


def _depth(tree: Node) -> int:
    depth = 0
    layer = [tree]
    while layer := [part for node in layer for part in parts_of(node)]:
        depth += 1
    return depth


class _Parser:
    """One method for each rank of operator, from the loosest to the tightest."""

    def __init__(self, formula: str) -> None:
        self.formula = formula
        self.tokens = tokens_of(formula)
        self.next = next(self.tokens)
        self.nesting = 0

    def whole(self) -> Node:
        # A spreadsheet's formula starts so.
        self.accept("=")
        tree = self.either()
        if self.next.kind != Kind.END:
            raise self.unexpected("an operator, such as + or and,")
        return tree

    def either(self) -> Node:
        return self.chain(self.both, "or")

    def both(self) -> Node:
        return self.chain(self.denial, "and")

    def denial(self) -> Node:
        return Not(self.nested(self.denial)) if self.accept("not") else self.comparison()

    def comparison(self) -> Node:
        left = self.total()
        if self.accept("not"):
            self.expect("in")
            return Not(Among(left, self.listed(self.choice)))
        if self.accept("in"):
            return Among(left, self.listed(self.choice))
        operator = self.accept(*COMPARISONS)
        if operator is None:
            return left
        middle = self.total()
        first = Operation(operator, left, middle)
        # A range, as in 18 <= age < 65.
        for one_way in (("<", "<="), (">", ">=")):
            if operator in one_way and (second := self.accept(*one_way)):
                return Operation("and", first, Operation(second, middle, self.total()))
        return first

    def total(self) -> Node:
        return self.chain(self.product, "+", "-")

    def product(self) -> Node:
        return self.chain(self.signed, "*", "/")

    def signed(self) -> Node:
        if self.accept("+"):
            return self.nested(self.signed)
        if not self.accept("-"):
            return self.power()
        starts_with_number = self.next.kind == Kind.NUMBER
        operand = self.nested(self.signed)
        if starts_with_number and isinstance(operand, Number):
            return Number(-operand.value)
        return Negative(operand)

    def power(self) -> Node:
        base = self.value()
        return Operation("^", base, self.nested(self.signed)) if self.accept("^") else base

    def value(self) -> Node:
        if self.accept("("):
            inner = self.nested(self.either)
            self.expect(")")
            return inner
        if self.next.kind in (Kind.SIGN, Kind.END):
            raise self.unexpected("a column, a number or a word in quotes")
        token = self.take()
        if token.kind == Kind.NUMBER:
            if math.isinf(float(token.text)):
                raise self.error(token, f"{token.text} is too large a number.")
            if token.text.isdecimal() and len(token.text) > _MOST_DIGITS:
                raise self.error(token, "a number so long loses digits. Put an id in quotes.")
            return Number(float(token.text))
        if token.kind == Kind.WORD:
            return Word(token.text)
        if token.kind == Kind.BARE_NAME and self.is_at("("):
            return self.call(token)
        return Name(token.text)

    def call(self, token: Token) -> Call:
        name = token.text.lower()
        if name not in FUNCTIONS:
            near = difflib.get_close_matches(name, FUNCTIONS, 1)
            hint = f"Did you mean “{near[0]}”? " if near else ""
            raise self.error(
                token,
                f"there is no function “{token.text}”. {hint}The functions are "
                f"{', '.join(FUNCTIONS)}. {BRACKETS_HINT}",
            )
        function = FUNCTIONS[name]
        arguments = self.listed(self.either)
        if not function.fewest_arguments <= len(arguments) <= function.most_arguments:
            raise self.error(token, f"write it as {function.example}, for {function.meaning}.")
        return Call(name, arguments)

    def choice(self) -> Number | Word:
        token = self.next
        choice = self.signed()
        if not isinstance(choice, Number | Word):
            raise self.error(token, 'a list holds numbers, or words in quotes: in ("a", "b").')
        return choice

    def listed(self, item: Callable[[], T]) -> tuple[T, ...]:
        self.expect("(")
        items = [self.nested(item)]
        while self.accept(","):
            items.append(self.nested(item))
        self.expect(")")
        return tuple(items)

    def chain(self, operand: Callable[[], Node], *operators: str) -> Node:
        tree = operand()
        while operator := self.accept(*operators):
            tree = Operation(operator, tree, operand())
        return tree

    def nested(self, part: Callable[[], T]) -> T:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.error(self.next, f"it nests more than {MAX_NESTING} deep.")
        parsed = part()
        self.nesting -= 1
        return parsed

    def take(self) -> Token:
        token = self.next
        self.next = next(self.tokens)
        return token

    def is_at(self, *signs: str) -> bool:
        return self.next.kind == Kind.SIGN and self.next.text in signs

    def accept(self, *signs: str) -> str | None:
        return self.take().text if self.is_at(*signs) else None

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise self.unexpected(f"“{sign}”")

    def unexpected(self, wanted: str) -> FormulaError:
        if self.next.kind == Kind.END:
            return self.error(self.next, f"{wanted} is missing.")
        problem = f"{wanted} should come before “{self.next.text}”."
        if self.is_at(","):
            problem += " Write decimals with a point: 0.5."
        elif self.next.kind in (Kind.BARE_NAME, Kind.NUMBER):
            problem += f" {BRACKETS_HINT}"
        return self.error(self.next, problem)

    def error(self, token: Token, problem: str) -> FormulaError:
        return FormulaError(self.formula, token.start, problem)
