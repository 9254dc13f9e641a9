"""Reading and writing formulas."""

import random

import pytest

from roc_app.core.steps.formulas.parser import parse
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tokens import FormulaError
from roc_app.core.steps.formulas.tree import (
    COMPARISONS,
    FUNCTIONS,
    LOGIC,
    Among,
    Call,
    Name,
    Negative,
    Not,
    Number,
    Operation,
    Word,
)
from roc_app.errors import InputError

PIECES = [*"ab1 .[]\"'“”‘’(),=<-_é²\n\\", "and", "NOT", "in", "log", "e5"]


def random_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(0, 4)))


def random_constant(rng):
    numbers = [0, 1, -2, 0.1, -1e-7, 1e22, rng.uniform(-9, 9)]
    return rng.choice([Number(rng.choice(numbers)), Word(random_text(rng))])


def random_tree(rng, depth):
    def part():
        return random_tree(rng, depth - 1)

    kind = rng.randrange(9 if depth else 2)
    if kind == 0:
        return random_constant(rng)
    if kind == 1:
        return Name(random_text(rng))
    if kind == 2:
        return Negative(part())
    if kind == 3:
        return Not(part())
    if kind == 4:
        return Among(part(), tuple(random_constant(rng) for _ in range(rng.randint(1, 3))))
    if kind == 5:
        name = rng.choice(list(FUNCTIONS))
        return Call(name, tuple(part() for _ in range(FUNCTIONS[name].fewest_arguments)))
    return Operation(rng.choice([*"+-*/^", *COMPARISONS, *LOGIC]), part(), part())


def test_a_printed_tree_parses_as_itself():
    rng = random.Random(14)
    for _ in range(3000):
        tree = random_tree(rng, 4)
        assert parse(as_text(tree)) == tree, as_text(tree)


def test_any_text_parses_or_is_explained():
    rng = random.Random(15)
    parsed = 0
    for _ in range(3000):
        text = "".join(rng.choices([*PIECES, *"+*/^>!"], k=rng.randint(1, 6)))
        try:
            tree = parse(text)
        except InputError:
            continue
        parsed += 1
        assert parse(as_text(tree)) == tree
    assert parsed > 100


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a + b * c ^ 2", "a + (b * (c ^ 2))"),
        ("a - b - c", "(a - b) - c"),
        ("-2^2", "-(2^2)"),
        ("a or b and not c > 1", "a or (b and (not (c > 1)))"),
        ("18 ≤ age < 65", "18 <= age and age < 65"),
        ("=LOG(a) <> 1 AND b == “F” Or c ≠ ‘x’", 'log(a) != 1 and b = "F" or c != "x"'),
        ("a not in (1, -2)", "not (a in (1, -2))"),
    ],
)
def test_spellings_and_precedence(typed, meant):
    assert parse(typed) == parse(meant)


@pytest.mark.parametrize(
    ("formula", "position", "told"),
    [
        ("CSF glucose / blood", 4, "square brackets"),
        ("age >", 5, "is missing"),
        ("(a + b", 6, r"“\)” is missing"),
        ('sex = "F', 6, "closing"),
        ("a > 0,5", 5, "with a point"),
        ("sqr(a)", 0, "Did you mean “sqrt”"),
        ('__import__("os")', 0, "no function"),
        ("log(a, 2)", 0, "natural"),
        ("a > 1 & b", 6, "and"),
        ("a in (b)", 6, "in quotes"),
        ("(" * 40 + "a" + ")" * 40, 31, "nests"),
    ],
)
def test_an_error_says_where_and_what(formula, position, told):
    with pytest.raises(FormulaError, match=told) as caught:
        parse(formula)
    assert caught.value.position == position


@pytest.mark.parametrize("formula", ["a" * 10_001, "+".join("a" * 2000), " "])
def test_limits(formula):
    with pytest.raises(InputError, match=r"at most|empty"):
        parse(formula)
