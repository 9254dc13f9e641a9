"""What formulas come to."""

import itertools
import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest

from roc_app.core.steps.formulas.steps import Derive
from roc_app.data.levels import read_levels
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.scores import read_score
from roc_app.data.table import Column, Table
from roc_app.errors import InputError, Question


def table_of(reading=None, **columns):
    """From each column's cells, as text. An underscore is an empty cell."""
    cells = [text.split() if isinstance(text, str) else text for text in columns.values()]
    rows = [("k", *row) for row in zip(*cells, strict=True)]
    lines = [
        ",".join("" if cell == "_" else str(cell) for cell in row)
        for row in [("key", *columns), *rows]
    ]
    options = ReadOptions(header_row=1, separator=",", **(reading or {}))
    return read_table(Pasted("\n".join(lines)), options)


def derived(formula, table):
    return Derive("result", formula).apply(table, {})


def shown(formula, table):
    column = derived(formula, table).column("result")
    return " ".join(column.labels.get(cell, cell) or "_" for cell in column.cells())


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b * 2", "5 -3.5 _"),
        ("-a ^ 2", "-1 -6.25 _"),
        ("b ^ -1", "0.5 -0.3333333333333333 0.25"),
        ("a ^ 0", "1 1 _"),
        ("abs(b / -2)", "1 1.5 2"),
        ("round(a)", "1 3 _"),
        ("round(b * 15, -1)", "30 -50 60"),
        ("min(a, b)", "1 -3 _"),
        ("max(b, a, 2.2)", "2.2 2.5 _"),
        ("mean(a, b)", "1.5 -0.25 _"),
        ("log2(b) + log10(1000) + ln(1) + log(exp(1))", "5 _ 6"),
        ("sqrt(b * b)", "2 3 4"),
        ("if(a > 2, a, b)", "2 2.5 _"),
        ('if(b > 0, b, "")', "2 _ 4"),
        ('if(a > 2, "high", "low")', "low high _"),
        ("if(missing(a), b, a)", "1 2.5 4"),
        ("a in (1, 7)", "Yes No _"),
        ("1 <= b < 4", "Yes No No"),
        ("(a > 2) + (b < 0)", "0 2 _"),
        ("2 * 3", "6 6 6"),
        ("1 < 2", "Yes Yes Yes"),
    ],
)
def test_numbers(formula, expected):
    assert shown(formula, table_of(a="1 2.5 _", b="2 -3 4")) == expected


def test_logic_has_three_values():
    first, second = zip(*itertools.product(["yes", "no", "_"], repeat=2), strict=True)
    table = table_of(a=first, b=second)
    assert shown("a and b", table) == "Yes No _ No No No _ No _"
    assert shown("a or b", table) == "Yes Yes Yes Yes No _ Yes _ _"
    assert shown("not a", table) == "No No No Yes Yes Yes _ _ _"
    assert shown("a + b", table) == "2 1 _ 1 0 _ _ _ _"
    assert shown("a = 1", table) == "Yes Yes Yes No No No _ _ _"


EXACT = {
    "a - b": lambda a, b, c: a - b,
    "a / b": lambda a, b, c: a / b,
    "a * b + 0.1": lambda a, b, c: a * b + Fraction("0.1"),
    "100 * (a - b) / b": lambda a, b, c: 100 * (a - b) / b,
    "a / (b / 100) ^ 2": lambda a, b, c: a / (b / 100) ** 2,
    "a / b - c / 3": lambda a, b, c: a / b - c / 3,
    "mean(a, b, c)": lambda a, b, c: (a + b + c) / 3,
    "3 * max(a / 3, c) - b": lambda a, b, c: 3 * max(a / 3, c) - b,
}


@pytest.mark.parametrize("formula", EXACT)
@pytest.mark.parametrize("decimals", [[1], [0, 1, 2], [2] * 50 + [3]])
def test_each_result_is_the_float_nearest_to_the_true_one(formula, decimals):
    rng = random.Random(3)
    cells = {
        name: [f"{rng.uniform(1, 30):.{rng.choice(decimals)}f}" for _ in range(1500)]
        for name in "abc"
    }
    truth = [
        float(EXACT[formula](*map(Fraction, row))) for row in zip(*cells.values(), strict=True)
    ]
    assert derived(formula, table_of(**cells)).column("result").numbers.tolist() == truth


def test_ties_hold_beside_long_numbers_and_true_differences_stay():
    table = table_of(a="10.3 1.3 1.3000000001 5.123456789012345678", b="10.1 1.1 1.1 1")
    results = derived("a - b", table).column("result").numbers
    assert results[:3].tolist() == [0.2, 0.2, 0.2000000001]
    assert results[3] == pytest.approx(4.123456789012345678, rel=1e-15)
    assert shown("0.3 / 0.1 >= 3 and a - b = 0.2", table) == "Yes Yes No No"


def test_numbers_of_full_length_are_not_rounded():
    a, b = np.random.default_rng(1).lognormal(size=(2, 2000)) * 1e-20
    columns = (Column(name="a", numbers=a), Column(name="b", numbers=b))
    table = Table(columns=columns, row_numbers=np.arange(2000))
    assert derived("a / b", table).column("result").numbers.tolist() == (a / b).tolist()


def test_a_long_formula_does_not_overflow():
    table = table_of(a="1.000001 0.999999")
    product = derived(" * ".join("a" * 100), table).column("result").numbers
    assert product == pytest.approx([1.000001**100, 0.999999**100], rel=1e-13)


def test_rounding_is_of_the_number_as_typed():
    cells = [f"{thousandths / 1000:.3f}" for thousandths in range(-3000, 3000, 5)]
    truth = [float(Decimal(cell).quantize(Decimal("0.01"), ROUND_HALF_UP)) for cell in cells]
    assert derived("round(a, 2)", table_of(a=cells)).column("result").numbers.tolist() == truth


def test_what_cannot_be_worked_out_is_missing_and_counted():
    table = table_of(a="1 0 -2 4 _", b="0 0 2 2 0")
    assert shown("log2(a / b)", table) == "_ _ _ 1 _"
    division, logarithm = derived("log2(a / b)", table).notices
    assert "2 rows, because of a division by zero" in division
    assert "1 row, because of the logarithm" in logarithm
    assert not derived("if(b = 0, 0, a / b)", table).notices


def test_cells_are_read_as_scores_are():
    table = read_table(
        Pasted("a;b\n1,5 mg/L;2\n2,25 mg/L;999\nNA;1"), ReadOptions(missing=("999",))
    )
    assert shown("a * b", table) == "3 _ _"
    assert shown("missing(b)", table) == "No Yes No"


def test_a_result_is_no_code_for_missing():
    table = derived("a - b", table_of({"missing": ("-1", "0")}, a="1 2 5", b="2 2 1"))
    assert read_score(table, table.column("result")).values.tolist() == [-1, 0, 4]
    table = Derive("high", "result > 0").apply(table, {})
    assert read_levels(table, table.column("high")).names == ["No", "Yes"]


def test_words_compare_as_levels_do():
    table = table_of(sex="F f M NA _", other="f M m F F")
    assert shown('sex = "f"', table) == "Yes Yes No _ _"
    assert shown('sex not in ("F")', table) == "No No Yes _ _"
    assert shown("sex = other", table) == "Yes No Yes _ _"
    assert shown("missing(sex)", table) == "No No No Yes Yes"
    coded = Column(name="sex", numbers=np.array([1.0, 2.0]), labels={"1": "Male", "2": "Female"})
    table = Table(columns=(coded,), row_numbers=np.arange(2))
    for formula in ('sex = "female"', "sex = 2", 'sex = "2"'):
        assert shown(formula, table) == "No Yes"


def test_ids_too_many_to_be_levels():
    table = table_of(id=[*(f"P{number}" for number in range(5000)), "NA"])
    marks = shown('id in ("p3", "P4999")', table).split()
    assert [row for row, mark in enumerate(marks) if mark != "No"] == [3, 4999, 5000]
    assert marks[-1] == "_"
    with pytest.raises(InputError, match=r"no “Q4999”. Did you mean “P4999”"):
        derived('id != "Q4999"', table)


def test_dates():
    table = table_of(
        seen=["2020-01-31 14:00:00", "2020-02-01", "NA"], born="2020-01-01 2019-02-01 2019-01-01"
    )
    assert shown('seen <= "2020-01-31"', table) == "Yes No _"
    assert shown("seen > born", table) == "Yes Yes _"
    assert shown("seen - born", table) == "30 365 _"
    with pytest.raises(InputError, match="01/02/2020"):
        derived('seen > "2020-01-31"', table_of(seen="01/02/2020 03/04/2020"))


def test_bands_are_in_order_as_levels_and_as_a_score():
    table = derived("bands(age, 9, 40, 100)", table_of(age="100 40 39.9 8 _"))
    column = table.column("result")
    names = ["< 9", "9 to < 40", "40 to < 100", "≥ 100"]
    assert read_levels(table, column).names == names
    score = read_score(table, column)
    assert [score.scale.text(value) for value in score.values[:4]] == names[::-1]
    assert score.scale.parse("40 to < 100") == score.values[1]


LIMITS = {"crp": "<0.5 3 12 >200", "age": "10 20 30 40"}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("crp > 10", "No No Yes Yes"),
        ("crp >= 0.5", "No Yes Yes Yes"),
        ("200 >= crp", "Yes Yes Yes No"),
        ("crp = 3", "No Yes No No"),
        ("crp > age", "No No No Yes"),
        ("bands(crp, 5) = 2", "No No Yes Yes"),
        ("crp > 0.2 and age > 18", "No Yes Yes Yes"),
        ("if(crp < 1, 0, if(crp > 200, 300, crp))", "0 3 12 300"),
        ("missing(crp)", "No No No No"),
    ],
)
def test_a_limit_answers_what_it_settles(formula, expected):
    assert shown(formula, table_of(**LIMITS)) == expected


@pytest.mark.parametrize(
    ("formula", "results"),
    [
        ("crp * 2", ["1 6 24 400", "0.5 6 24 400", "_ 6 24 _"]),
        ("crp > 0.3", ["Yes Yes Yes Yes", "No Yes Yes Yes", "_ Yes Yes Yes"]),
        ("missing(crp + 1)", ["No No No No", "No No No No", "Yes No No Yes"]),
    ],
)
def test_any_other_use_of_a_limit_asks(formula, results):
    with pytest.raises(Question, match=r"“<0\.5”") as asked:
        derived(formula, table_of(**LIMITS))
    for answer, expected in zip(asked.value.answers, results, strict=True):
        table = table_of(dict(answer.options), **LIMITS)
        assert shown(formula, table) == expected
        assert "“crp” beyond a limit" in derived(formula, table).description[-1]


def test_a_worded_limit_lies_beyond_the_measured_results():
    table = table_of(crp="<LOD 2 4 8")
    assert shown("crp >= 2", table) == "No Yes Yes Yes"
    assert shown("crp > 0", table) == "No Yes Yes Yes"
    with pytest.raises(Question, match="nearest measured result"):
        derived("crp + 1", table)
    with pytest.raises(Question):
        derived("a = b", table_of(a="<LOD 2 4", b="<LOD 2 5"))
    cycles = table_of({"above": ("Undetermined",)}, ct="22 31 Undetermined")
    assert shown("ct < 35", cycles) == "Yes Yes No"
    assert shown("crp + 0", table_of({"limits_as": "half"}, crp="<LOD 2 4 8")) == "1 2 4 8"


@pytest.mark.parametrize(
    ("formula", "told"),
    [
        ("agee > 1", "Did you mean “age”"),
        ('sex = "Femle"', "Did you mean “Female”"),
        ("sex = Male", 'in quotes: "Male"'),
        ('"sex" = "Male"', "square brackets"),
        ("sex + 1", "no numbers"),
        ("sex = 1", "no numbers"),
        ('age > "18"', "takes no quotes"),
        ("age and age > 1", "no condition"),
        ('sex = ""', "missing"),
        ("bands(age, 65, 40)", "low to high"),
        ("round(age, age)", "plain numbers"),
        ("age != 12345678901234567891", "in quotes"),
    ],
)
def test_mistakes_are_explained(formula, told):
    with pytest.raises(InputError, match=told):
        derived(formula, table_of(age="20 30 40", sex="Male Female Male"))
