"""Working out a formula for every row of a table."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.core.steps.formulas.comparing import among, compare
from roc_app.core.steps.formulas.exact import MOST_DECIMALS, Fractions, choose
from roc_app.core.steps.formulas.matching import as_words
from roc_app.core.steps.formulas.operands import Operands, Remarks
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.reading import holds_dates, holds_numbers
from roc_app.core.steps.formulas.tree import (
    COMPARISONS,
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
from roc_app.core.steps.formulas.values import UNKNOWN, YES, Plain, Truth, Value
from roc_app.data.table import Column, Table
from roc_app.data.words import number_text
from roc_app.errors import InputError

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LOGARITHMS = {"log": np.log, "ln": np.log, "log2": np.log2, "log10": np.log10}
_EXACT_POWERS = (2, 3, 4)


@dataclass(frozen=True, eq=False)
class Worked:
    column: Column
    remarks: Remarks


def work_out(tree: Node, table: Table, *, replayed: bool = False) -> Worked:
    """The formula's column. `replayed` says that the table is not the one it was written for."""
    evaluator = _Evaluator(table, replayed)
    with np.errstate(all="ignore"):
        column = evaluator.as_column(evaluator.value(tree))
    return Worked(column, evaluator.operands.account_for(column.empty))


def decide(tree: Node, table: Table, *, replayed: bool = False) -> tuple[Any, Remarks]:
    """NO, UNKNOWN or YES for each row."""
    evaluator = _Evaluator(table, replayed)
    with np.errstate(all="ignore"):
        answers = np.broadcast_to(evaluator.truth(tree).answers, len(table))
    return answers, evaluator.operands.account_for(lambda: answers == UNKNOWN)


class _Evaluator:
    def __init__(self, table: Table, replayed: bool) -> None:
        self.table = table
        self.operands = Operands(table, replayed)

    def value(self, node: Node) -> Value:
        match node:
            case Number(number):
                return Plain(np.float64(number))
            case Word(text):
                return text
            case Name(name):
                return self.table.column(name)
            case Negative(operand):
                return -self.fractions(operand)
            case Not(operand):
                return ~self.truth(operand)
            case Among(operand, choices):
                return among(self.operands, self.value(operand), list(map(self.value, choices)))
            case Operation("and", left, right):
                return self.truth(left) & self.truth(right)
            case Operation("or", left, right):
                return self.truth(left) | self.truth(right)
            case Operation(sign, left, right) if sign in COMPARISONS:
                return compare(
                    self.operands, sign, self.operand(left, right), self.operand(right, left)
                )
            case Operation("^", left, right):
                return self.power(left, right)
            case Operation(sign, left, right):
                return self.arithmetic(sign, self.value(left), self.value(right))
            case Call():
                return self.call(node)

    def operand(self, node: Node, compared_with: Node) -> Value:
        """Gives a hint for sex = F, where the quotes were forgotten."""
        if isinstance(node, Name) and isinstance(compared_with, Name):
            try:
                return self.value(node)
            except InputError as error:
                word = as_text(Word(node.name))
                raise InputError(f"{error} A word goes in quotes: {word}.") from None
        return self.value(node)

    def fractions(self, node: Node) -> Fractions:
        return self.operands.fractions(self.value(node))

    def numbers(self, node: Node) -> Any:
        return self.operands.numbers(self.value(node))

    def truth(self, node: Node) -> Truth:
        truth = self.operands.truth(self.value(node))
        if truth is None:
            text = as_text(node)
            raise InputError(
                f"“{text}” is no condition: it is not yes or no. Compare it with something, as in "
                'age >= 18 or sex = "F".'
            )
        return truth

    def arithmetic(self, sign: str, left: Value, right: Value) -> Fractions:
        if sign == "-" and all(isinstance(v, Column) and holds_dates(v) for v in (left, right)):
            return Fractions(self.operands.days(left) - self.operands.days(right))
        first = self.operands.fractions(left)
        second = self.operands.fractions(right)
        result: Fractions = _ARITHMETIC[sign](first, second)
        if sign == "/":
            by_zero = second.top == 0
            if np.any(by_zero):
                by_zero = by_zero & ~np.isnan(first.top)
            top = self.operands.undefined(result.top, by_zero, "a division by zero")
            return Fractions(top, result.bottom)
        return result

    def power(self, base: Node, exponent: Node) -> Value:
        if isinstance(exponent, Number) and exponent.value in _EXACT_POWERS:
            fractions = self.fractions(base)
            return Fractions(fractions.top**exponent.value, fractions.bottom**exponent.value)
        bases = self.numbers(base)
        exponents = self.numbers(exponent)
        # NaN to the power of 0 would be 1.
        lacking = np.isnan(bases) | np.isnan(exponents)
        powers = np.where(lacking, np.nan, bases**exponents)
        impossible = ~lacking & ~np.isfinite(powers)
        return Plain(self.operands.undefined(powers, impossible, "a power that cannot be taken"))

    def call(self, node: Call) -> Value:
        first, *others = node.arguments
        match node.function:
            case "if":
                return self.either(self.truth(first), self.value(others[0]), self.value(others[1]))
            case "missing":
                return Truth.of(self.operands.missing(self.value(first)))
            case "bands":
                return self.bands(self.value(first), _constants(node))
            case "round":
                return self.fractions(first).rounded(_decimals(node))
            case "abs":
                return abs(self.fractions(first))
            case "mean":
                total = self.folded(node, operator.add)
                return total / Fractions(np.float64(len(node.arguments)))
            case "min":
                return self.folded(node, lambda a, b: _extreme(a.values < b.values, a, b))
            case "max":
                return self.folded(node, lambda a, b: _extreme(a.values > b.values, a, b))
        numbers = self.numbers(first)
        undefined = self.operands.undefined
        if node.function == "sqrt":
            return Plain(undefined(np.sqrt(numbers), numbers < 0, "the root of a negative number"))
        if node.function == "exp":
            powers = np.exp(numbers)
            return Plain(undefined(powers, np.isinf(powers), "too large a number"))
        logarithms = _LOGARITHMS[node.function](numbers)
        return Plain(undefined(logarithms, numbers <= 0, "the logarithm of zero or less"))

    def folded(self, node: Call, join: Callable[[Fractions, Fractions], Fractions]) -> Fractions:
        return reduce(lambda a, b: join(a.bounded(), b), map(self.fractions, node.arguments))

    def either(self, condition: Truth, if_so: Value, if_not: Value) -> Value:
        holds = condition.answers == YES
        unknown = condition.answers == UNKNOWN
        if isinstance(if_so, Truth) and isinstance(if_not, Truth):
            answers = np.where(holds, if_so.answers, if_not.answers)
            return Truth(np.where(unknown, UNKNOWN, answers))
        if _is_words(if_so) or _is_words(if_not):
            rows = len(self.table)
            mask = pa.array(np.broadcast_to(holds, rows), mask=np.broadcast_to(unknown, rows))
            return Column(texts=pc.if_else(mask, self.texts(if_so), self.texts(if_not)))
        chosen = choose(holds, self.operands.fractions(if_so), self.operands.fractions(if_not))
        return Fractions(np.where(unknown, np.nan, chosen.top), chosen.bottom)

    def texts(self, value: Value) -> Any:
        return as_words(self.table, self.as_column(value))

    def bands(self, value: Value, edges: Sequence[float]) -> Column:
        if any(low >= high for low, high in pairwise(edges)):
            raise InputError("The edges of bands go from low to high, as in bands(age, 40, 65).")
        ranks = np.ones(len(self.table))
        for edge in edges:
            ranks += compare(self.operands, ">=", value, Plain(np.float64(edge))).as_numbers()
        texts = [number_text(edge) for edge in edges]
        between = [f"{low} to < {high}" for low, high in pairwise(texts)]
        names = [f"< {texts[0]}", *between, f"≥ {texts[-1]}"]
        labels = {str(rank): name for rank, name in enumerate(names, 1)}
        return Column(numbers=ranks, labels=labels, is_derived=True)

    def as_column(self, value: Value) -> Column:
        rows = len(self.table)
        if isinstance(value, Column):
            return value
        if isinstance(value, str):
            return Column(texts=pa.repeat(pa.scalar(value or None, pa.large_string()), rows))
        numbers = self.operands.numbers(value)
        labels = {"0": "No", "1": "Yes"} if isinstance(value, Truth) else {}
        numbers = np.full(rows, numbers) if np.ndim(numbers) == 0 else numbers
        return Column(numbers=numbers, labels=labels, is_derived=True)


def _is_words(value: Value) -> bool:
    """An empty word stands for a missing value, among numbers too."""
    if isinstance(value, Column):
        return bool(value.is_derived and value.labels) or not holds_numbers(value)
    return isinstance(value, str) and value != ""


def _extreme(first_wins: Any, first: Fractions, second: Fractions) -> Fractions:
    """A comparison with a missing value is false, so a missing second is chosen as it is."""
    return choose(first_wins | np.isnan(first.values), first, second)


def _constants(call: Call) -> list[float]:
    """The arguments after the first."""
    constants = [node.value for node in call.arguments[1:] if isinstance(node, Number)]
    if len(constants) < len(call.arguments) - 1:
        raise InputError(f"In “{as_text(call)}”, only plain numbers may follow the first value.")
    return constants


def _decimals(call: Call) -> int:
    decimals = next(iter(_constants(call)), 0)
    if decimals != int(decimals) or abs(decimals) > MOST_DECIMALS:
        raise InputError(
            f"In “{as_text(call)}”, the decimals must be a whole number, at most {MOST_DECIMALS}."
        )
    return int(decimals)
